//! The linear engine: one side, no cooldown or minimum hold, and one share or long compounding
//! without a fee. O(n) for every trade limit.
//!
//! Some best list trades only at valleys and peaks ([`zigzag`]). Those pair up into swings, each
//! worth what one more trade adds, and the best k trades are the turns of the k largest
//! ([`swings`]). For speed, a guess at the k-th size ([`hurdle`]) lets the [`scan`] skip the rest.

mod candidates;
mod hurdle;
mod measure;
mod scan;
mod swings;
mod zigzag;

use std::marker::PhantomData;

use crate::label::Settled;
use crate::market::{BLOCK, Block, Costs, Market, Value};
use crate::rules::Sizing;
use crate::solve::Sink;
use crate::tuning::Tuning;
use crate::{Number, Rules, Side, Span, Swing};
use measure::{Difference, Measure, Ratio};
use zigzag::{Tracker, Trend, Turn, Zigzag};

/// The side that this engine would trade, or the first rule that it cannot take.
pub(crate) fn side(rules: &Rules) -> Result<Side, &'static str> {
    match (rules.side().only(), rules.sizing()) {
        _ if rules.cooldown() > 0 => Err("--cooldown"),
        _ if rules.min_hold() > 1 => Err("--min-hold"),
        (None, _) => Err("--side both"),
        (_, Sizing::WholeShares) => Err("--cash in whole shares"),
        (Some(Side::Short), Sizing::Compound) => Err("--compound on --side short"),
        (_, Sizing::Compound) if rules.fee().signum() != 0 => Err("--compound with --fee"),
        (Some(side), _) => Ok(side),
    }
}

/// What the engine answers, whichever number type it works in.
pub(crate) trait Linear {
    /// Hands over the best trades in time order, and returns their profit.
    fn solve(&self, each: &mut Sink<'_>) -> Number;
    /// What each further trade brings, best first: an entry and an exit, and the profit so far.
    fn rank_swings(&self, each: &mut dyn FnMut(Swing, Number));
    /// The bars that can matter to a longer series of which this is a part.
    fn summary(&self) -> Vec<usize>;
    /// When positions stop depending on later prices, given no trade limit.
    fn settled(&self) -> Vec<Settled>;
}

/// Asks the engine a question, unless the rules are beyond it. `bar_numbers` places the bars in a
/// longer series, for the tie rule.
pub(crate) fn ask<T>(
    market: &Market<'_>,
    bar_numbers: Option<&[usize]>,
    question: impl FnOnce(&dyn Linear) -> T,
) -> Result<T, &'static str> {
    let (side, doubles) = (side(market.rules)?, Costs::in_doubles(market));
    Ok(if market.rules.compound() {
        question(&Engine::<Ratio>::new(doubles, side, bar_numbers))
    } else if let (false, Some(integers)) = (doubles.exact, Costs::exact(market, 1)) {
        question(&Engine::<Difference<i128>>::new(integers, side, bar_numbers))
    } else {
        question(&Engine::<Difference<f64>>::new(doubles, side, bar_numbers))
    })
}

struct Engine<'a, M: Measure> {
    costs: Costs<'a, M::Value>,
    side: Side,
    limit: usize,
    bar_numbers: Option<&'a [usize]>,
    measure: PhantomData<M>,
}

impl<'a, M: Measure> Engine<'a, M> {
    fn new(costs: Costs<'a, M::Value>, side: Side, bar_numbers: Option<&'a [usize]>) -> Self {
        let limit = costs.market.rules.max_trades.unwrap_or(usize::MAX);
        Self { costs, side, limit, bar_numbers, measure: PhantomData }
    }

    fn tuning(&self) -> &Tuning {
        &self.costs.market.rules.tuning
    }

    fn break_even(&self) -> M::Value {
        M::break_even(&self.costs)
    }

    /// A zigzag that holds the `limit` largest swings, or all that pay.
    fn zigzag(&self) -> Zigzag<M::Value> {
        self.guess_hurdle()
            .map(|hurdle| self.zigzag_over(hurdle, |_| ()))
            .filter(|zigzag| zigzag.tradable().len() / 2 >= self.limit)
            .unwrap_or_else(|| self.zigzag_over(self.break_even(), |_| ()))
    }

    /// Scans the series in parts, and joins their summaries. `after_part` sees the tracker grow.
    fn zigzag_over(
        &self,
        hurdle: M::Value,
        mut after_part: impl FnMut(&mut Tracker<M>) + Send,
    ) -> Zigzag<M::Value> {
        let (blocks, mut whole) = (self.costs.market.blocks(), Tracker::<M>::new(hurdle));
        let scan = |part| self.scan(&self.blocks_to_open(part, hurdle), hurdle);
        if blocks <= self.tuning().blocks_per_task {
            return scan(0..blocks);
        }
        self.tuning().in_order(
            blocks,
            |part| self.summarize(scan(part)),
            |summary| {
                whole.append(&summary);
                after_part(&mut whole);
            },
        );
        whole.finish()
    }
}

impl<M: Measure> Linear for Engine<'_, M> {
    fn solve(&self, each: &mut Sink<'_>) -> Number {
        let mut total = M::Total::default();
        let mut book = |trades: &[[Turn<M::Value>; 2]]| {
            total = trades.iter().fold(total, |total, [entry, exit]| {
                each(Span::new(self.side, entry.bar, exit.bar));
                M::earn(&self.costs, total, (exit.value, entry.value))
            });
        };
        let zigzag = if self.limit < self.costs.market.prices.len() / 2 {
            self.zigzag()
        } else {
            self.zigzag_over(self.break_even(), |tracker| tracker.take_trades(&mut book))
        };
        book(self.keep_best(zigzag).as_chunks().0);
        M::profit(&self.costs, total)
    }

    fn rank_swings(&self, each: &mut dyn FnMut(Swing, Number)) {
        let zigzag = self.zigzag();
        let mut swings = Self::swings(&zigzag);
        self.select(&zigzag, &mut swings, self.limit);
        swings.sort_unstable_by(|left, right| self.rank(&zigzag, left, right));
        let mut total = M::Total::default();
        for swing in swings {
            total = M::earn(&self.costs, total, swing.ends(&zigzag));
            let (entry, exit) = (zigzag.turns[swing.valley].bar, zigzag.turns[swing.peak].bar);
            each(Swing { entry, exit }, M::profit(&self.costs, total));
        }
    }

    fn summary(&self) -> Vec<usize> {
        let mut bars: Vec<_> = self.summarize(self.zigzag()).turns.iter().map(|turn| turn.bar).collect();
        bars.dedup();
        bars
    }

    /// Only the pending turn is open to change. Some future moves it and some leaves it, so the
    /// positions before it are known, and none from it on.
    fn settled(&self) -> Vec<Settled> {
        let (mut tracker, mut costs, mut settled) =
            (Tracker::<M>::new(self.break_even()), Block::new(), Vec::new());
        tracker.trend = Trend::Falling;
        for at in 0..self.costs.market.prices.len() {
            if at % BLOCK == 0 {
                self.costs.load(self.side, at / BLOCK, &mut costs);
            }
            tracker.offer(at, costs.buys[at % BLOCK], costs.sells[at % BLOCK]);
            if let Some(pending) = tracker.pending().filter(|pending| pending.bar == at) {
                // Before the first price, no trade can ever open.
                settled.push(Settled { before: at + usize::from(pending.value == M::Value::NEVER), at });
            }
        }
        settled
    }
}
