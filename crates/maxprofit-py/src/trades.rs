//! The best trades, priced only if someone looks at them.
//!
//! Pricing millions of trades takes longer than finding them. The caller may change the array before looking,
//! so the two prices of each trade are copied out at once.

use maxprofit::{Error, Prices, Rules, Side, Solution, Span, Trade, binding};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::amounts::{Amounts, Array, Totals, totals};
use crate::input::Bars;
use crate::threads;

const TRADES_PER_TASK: usize = 1 << 14;

/// What `solve` answers for one series.
#[derive(IntoPyObject)]
pub struct Best {
    outcome: Totals,
    exact: bool,
    buy_and_hold: Totals,
    trades: Trades,
}

impl Best {
    pub fn new(bars: Bars<'_>, solution: Solution<'_>, rules: &Rules) -> Result<Self, Error> {
        let whole = binding::stays_whole(bars.prices()?, rules);
        let (outcome, buy_and_hold) = (solution.outcome(), totals(solution.buy_and_hold(), whole));
        let spans = solution.into_spans();
        let prices = match bars {
            Bars::Floats(bids, asks) => Kept::Floats(fills(&spans, bids, asks.unwrap_or(bids))),
            Bars::Integers(bids, asks) => Kept::Integers(fills(&spans, bids, asks.unwrap_or(bids))),
            Bars::Read(series) => Kept::Series(series.clone()),
        };
        let trades = Trades { spans, prices, rules: rules.clone(), whole };
        Ok(Self { outcome: totals(outcome, whole), exact: outcome.profit.is_exact(), buy_and_hold, trades })
    }
}

/// Each trade's entry price and exit price.
fn fills<T: Copy + Send + Sync>(spans: &[Span], bids: &[T], asks: &[T]) -> Vec<[T; 2]> {
    let fill = |span: &Span| match span.side {
        Side::Long => [asks[span.entry], bids[span.exit]],
        Side::Short => [bids[span.entry], asks[span.exit]],
    };
    match threads::available() {
        1 => spans.iter().map(fill).collect(),
        _ => spans.par_iter().with_min_len(TRADES_PER_TASK).map(fill).collect(),
    }
}

enum Kept {
    Floats(Vec<[f64; 2]>),
    Integers(Vec<[i64; 2]>),
    /// It never changes, so it needs no copy.
    Series(maxprofit_io::Series),
}

/// Trades that are not priced yet.
#[pyclass(frozen, module = "maxprofit._native")]
pub struct Trades {
    spans: Vec<Span>,
    prices: Kept,
    rules: Rules,
    whole: bool,
}

#[pymethods]
impl Trades {
    fn columns(&self, py: Python<'_>) -> PyResult<TradeColumns> {
        let columns = |prices: Prices<'_>, places: &[Span]| {
            let trades = binding::replay(prices, places, &self.rules);
            TradeColumns::new(self.spans.iter().copied().zip(trades), self.whole)
        };
        let in_pairs = || -> Vec<Span> {
            self.spans
                .iter()
                .enumerate()
                .map(|(nth, span)| Span::new(span.side, 2 * nth, 2 * nth + 1))
                .collect()
        };
        py.detach(|| {
            threads::run_here(|| match &self.prices {
                Kept::Floats(fills) => columns(fills.as_flattened().into(), &in_pairs()),
                Kept::Integers(fills) => columns(fills.as_flattened().into(), &in_pairs()),
                Kept::Series(series) => columns(series.prices(), &self.spans),
            })
        })
    }
}

/// A list of trades as NumPy arrays.
#[derive(IntoPyObject)]
pub struct TradeColumns {
    is_short: Array<bool>,
    entry_index: Array<i64>,
    exit_index: Array<i64>,
    entry_price: Amounts,
    exit_price: Amounts,
    shares: Amounts,
    profit: Amounts,
}

impl TradeColumns {
    /// Takes the side and the bars from each span, and the amounts from its trade.
    pub fn new(trades: impl ExactSizeIterator<Item = (Span, Trade)>, whole: bool) -> Self {
        let count = trades.len();
        let (mut is_short, [mut entries, mut exits]) =
            (Vec::with_capacity(count), [(); 2].map(|()| Vec::with_capacity(count)));
        let mut amounts = [(); 4].map(|()| Amounts::with_capacity(count, whole));
        for (span, trade) in trades {
            is_short.push(span.side == Side::Short);
            entries.push(span.entry as i64);
            exits.push(span.exit as i64);
            let numbers = [trade.entry_price, trade.exit_price, trade.shares, trade.profit];
            amounts.iter_mut().zip(numbers).for_each(|(column, number)| column.push(number));
        }
        let [entry_price, exit_price, shares, profit] = amounts;
        let (is_short, entry_index, exit_index) = (Array(is_short), Array(entries), Array(exits));
        Self { is_short, entry_index, exit_index, entry_price, exit_price, shares, profit }
    }
}
