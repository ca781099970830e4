//! A trade limit under any rules: one sweep for each trade, each building on the one before.
//!
//! Only two layers are ever held. To find the trades, each path remembers where it stood after half
//! of them; that bar splits the problem in two, and the halves together cost half as much again.

use std::ops::Range;

use super::sweep::{Account, Layer, Step, Trail, sweep};
use crate::{Error, Number, Side, Span};

/// The most bars × trades that a call may take on.
const WORK_LIMIT: u64 = 100_000_000_000;

pub(super) fn check_work(bars: usize, trades: usize) -> Result<(), Error> {
    match (bars as u64).checked_mul(trades as u64) {
        Some(..=WORK_LIMIT) => Ok(()),
        _ => Err(Error::TooMuchWork { bars, trades, limit: WORK_LIMIT }),
    }
}

/// Marks each path with its last exit before the middle layer.
struct Middle {
    is_here: bool,
}

impl Trail for Middle {
    #[inline(always)]
    fn mark<M>(&mut self, source: &Step<M>, _: Side, _: usize) -> u32 {
        if self.is_here { source.exit } else { source.holding.mark }
    }
}

/// Sweeps `count` layers, and shows the best step of each.
fn stack<A: Account>(
    account: &A,
    bars: Range<usize>,
    start: A::Money,
    count: usize,
    mut each: impl FnMut(Step<A::Money>),
) -> Result<(), Error> {
    let mut layer = Layer::new();
    for below in 0..count {
        each(sweep(
            account,
            bars.clone(),
            start,
            Some(&mut layer),
            &mut Middle { is_here: below == count / 2 },
        )?);
        account.rules().progress.iter().for_each(|progress| progress.advance(bars.len() as u64));
    }
    Ok(())
}

fn plan(account: &impl Account, bars: usize, trades: usize, passes: u64) -> Result<(), Error> {
    check_work(bars, trades)?;
    account.rules().progress.iter().for_each(|progress| progress.plan(passes * bars as u64 * trades as u64));
    Ok(())
}

/// The best profit with at most 1, 2, … `limit` trades.
pub(super) fn profits<A: Account>(account: &A, bars: usize, limit: usize) -> Result<Vec<Number>, Error> {
    plan(account, bars, limit, 1)?;
    let mut profits = Vec::with_capacity(limit);
    stack(account, 0..bars, account.start(), limit, |best| profits.push(account.profit(best.wealth)))?;
    Ok(profits)
}

/// The best list of at most `limit` trades.
pub(super) fn trades<A: Account>(account: &A, bars: usize, limit: usize) -> Result<Vec<Span>, Error> {
    plan(account, bars, limit, 2)?;
    let mut spans = Vec::new();
    divide(account, 0..bars, account.start(), limit, &mut spans)?;
    Ok(spans)
}

/// Appends the best trades within `bars`, and returns the wealth after them.
fn divide<A: Account>(
    account: &A,
    bars: Range<usize>,
    start: A::Money,
    limit: usize,
    spans: &mut Vec<Span>,
) -> Result<A::Money, Error> {
    let mut best = None;
    stack(account, bars.clone(), start, limit, |step| best = Some(step))?;
    let Some(best) = best.filter(|best| best.trades() > 0) else { return Ok(start) };
    // A path with trades to spare leaves the lowest layers unused.
    let (trades, upper) = (best.trades() as usize, limit - limit / 2);
    if trades == 1 {
        spans.push(best.span());
        Ok(best.wealth)
    } else if trades <= upper {
        divide(account, bars, start, trades, spans)
    } else {
        let middle = best.holding.mark as usize;
        let wealth = divide(account, bars.start..middle + 1, start, trades - upper, spans)?;
        divide(account, middle + account.rules().gap()..bars.end, wealth, upper, spans)
    }
}
