//! What ten times the bars cost, for each way through the engines and each shape of series.

use maxprofit::{Prices, solve};

use crate::general::rule_sets;
use crate::measure::measure;
use crate::series::{PLACES, SHAPES};

/// Both sizes fit the last-level cache.
const SIZES: [usize; 2] = [20_000, 200_000];

pub fn run() {
    println!("From 2e4 to 2e5 bars: times the time / times the memory (ms at 2e5)");
    println!("{:36}{}", "", SHAPES.map(|shape| format!("{:>20}", format!("{shape:?}"))).concat());
    for (name, rules) in rule_sets() {
        for (limit, label) in [(None, ""), (Some(10), ", k = 10")] {
            let rules = rules.with_max_trades(limit);
            let cells = SHAPES.map(|shape| {
                let [small, large] = SIZES.map(|bars| {
                    let prices = shape.decimals(bars);
                    measure(|| {
                        solve(Prices::decimals(&prices, PLACES), &rules).expect("valid prices").profit()
                    })
                    .1
                });
                let memory = large.megabytes.max(1e-3) / small.megabytes.max(1e-3);
                format!("{:>20}", format!("{:.1}/{memory:.1} ({:.1})", large.ms / small.ms, large.ms))
            });
            println!("{:36}{}", format!("{name}{label}"), cells.concat());
        }
    }
}
