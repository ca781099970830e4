//! Scores replay a strategy as the model does.

use proptest::prelude::*;

use super::cases::any_case;
use super::model::Case;
use super::seeded;
use crate::{Error, Rules, Side, Sides, Span, score, solve};

fn longs(bars: &[(usize, usize)]) -> Vec<Span> {
    bars.iter().map(|&(entry, exit)| Span::new(Side::Long, entry, exit)).collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_strategy_never_beats_the_best(case in any_case(0..50usize)) {
        // The best trades on the series turned upside down lose money on this one.
        let mirror = |quote: &Option<(i64, i64)>| quote.map(|(bid, ask)| (10_000_000 - ask, 10_000_000 - bid));
        let mirrored = Case { quotes: case.quotes.iter().map(mirror).collect(), ..case.clone() }.columns();
        let (columns, rules) = (case.columns(), case.rules());
        let strategy = solve(mirrored.cents(), &rules).unwrap();
        let score = score(columns.cents(), strategy.spans(), &rules).unwrap();
        assert!(case.agrees(score.strategy.profit, case.replay(strategy.spans())));
        assert!(score.strategy.profit <= score.best_same_count.profit && score.warnings.is_empty());
        assert!(score.best_same_count.trade_count <= strategy.spans().len());
    }

    #[test]
    fn the_best_captures_everything(case in any_case(0..50usize)) {
        let (columns, rules) = (case.columns(), case.rules());
        let score = score(columns.cents(), solve(columns.cents(), &rules).unwrap().spans(), &rules).unwrap();
        assert!(score.strategy.capture(&score.best).is_none_or(|capture| (capture - 1.0).abs() < 1e-9));
    }
}

#[test]
fn missed_trades_come_largest_first_with_the_part_held() {
    let score = score(&[1, 2, 1, 3, 5, 7, 9, 1], &longs(&[(3, 4), (6, 7)]), &Rules::default()).unwrap();
    let missed: Vec<_> = score.missed.iter().map(|missed| (missed.trade.entry, missed.held)).collect();
    assert_eq!(missed, [(2, 0.25), (0, 0.0)]);
}

#[test]
fn the_side_follows_the_list_unless_it_is_set() {
    let short = [Span::new(Side::Short, 0, 1)];
    assert_eq!(score(&[2, 1], &short, &Rules::default()).unwrap().side, Sides::Short);
    let long_only = score(&[2, 1], &short, &Rules::builder().side(Sides::Long).build().unwrap()).unwrap();
    assert!(long_only.warnings[0].contains("--side long"));
}

#[test]
fn overlapping_trades_are_refused() {
    let error = score(&[1, 2, 3, 4], &longs(&[(0, 2), (1, 3)]), &Rules::default()).unwrap_err();
    assert!(matches!(error, Error::BadTrade { trade: 1, .. }));
}
