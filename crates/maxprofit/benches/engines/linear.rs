//! The linear engine against one read of the prices, and against the scalar stack.

use maxprofit::{Prices, Rules, solve};

use crate::measure::{assert_close, measure};
use crate::plain;
use crate::series::{PLACES, SHAPES, Shape};

const BARS: usize = 10_000_000;

pub fn run() {
    let (_, read) = {
        let walk = Shape::Walk.floats(BARS);
        measure(|| plain::one_read(&walk))
    };
    println!("1e7 prices, with the trades. One read of them takes {:.1} ms.", read.ms);
    println!(
        "{:10} {:>9} {:>9} {:>9} {:>8} {:>11} {:>13}",
        "series", "k", "stack ms", "ours ms", "faster", "bytes/price", "decimals ms"
    );
    for shape in SHAPES {
        let (floats, decimals) = (shape.floats(BARS), shape.decimals(BARS));
        let rounded: Vec<f64> = decimals.iter().map(|&units| units as f64).collect();
        for k in [1, 1_000, 100_000, BARS] {
            let rules = Rules::default().with_max_trades(k);
            let (expected, stack) = measure(|| plain::stack(&floats, k));
            let (best, ours) = measure(|| solve(&floats, &rules).expect("valid prices"));
            assert_close(best.profit(), expected);
            let (best, exact) =
                measure(|| solve(Prices::decimals(&decimals, PLACES), &rules).expect("valid prices"));
            assert_close(best.profit(), plain::stack(&rounded, k) / 10f64.powi(PLACES as i32));
            let (name, faster, bytes) =
                (format!("{shape:?}"), stack.ms / ours.ms, ours.megabytes * 1e6 / BARS as f64);
            println!(
                "{name:10} {k:9} {:9.1} {:9.1} {faster:7.1}x {bytes:11.2} {:13.1}",
                stack.ms, ours.ms, exact.ms
            );
        }
    }
}
