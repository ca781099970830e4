//! The one pass over every price: the lowest ask and the highest bid of each block.
//!
//! It runs at the speed of memory. Afterwards the prices can be checked, a number type chosen, and
//! most blocks left closed.

use rayon::prelude::*;

use super::{BLOCK, greater, lesser};
use crate::prices::{Columns, Prices, Quotes, Raw};
use crate::tuning::{Tuning, vectorized};

pub(super) struct Survey {
    extremes: Extremes,
    /// The lowest bid and the highest ask, as stored. With no prices, the first is the greater.
    pub lowest: f64,
    pub highest: f64,
}

/// Each block's lowest ask, then each block's highest bid.
enum Extremes {
    Floats(Vec<f64>),
    Narrow(Vec<i64>),
    Broad(Vec<i128>),
}

impl Survey {
    pub fn new(prices: Prices<'_>, tuning: &Tuning) -> Self {
        match prices.columns {
            Columns::Floats(quotes) => Self::of(quotes, tuning, Extremes::Floats),
            Columns::Narrow(quotes) => Self::of(quotes, tuning, Extremes::Narrow),
            Columns::Broad(quotes) => Self::of(quotes, tuning, Extremes::Broad),
        }
    }

    fn of<T: Raw>(quotes: Quotes<'_, T>, tuning: &Tuning, store: fn(Vec<T>) -> Extremes) -> Self {
        let blocks = quotes.bids.len().div_ceil(BLOCK);
        let mut extremes = vec![T::default(); 2 * blocks];
        let (lows, highs) = extremes.split_at_mut(blocks);
        let size = tuning.task_size(blocks);
        let task = |(task, (lows, highs)): (usize, (&mut [T], &mut [T]))| {
            vectorized!(tuning.level, survey(&quotes, task * size * BLOCK, lows, highs))
        };
        let all = if size >= blocks {
            task((0, (lows, highs)))
        } else {
            let tasks = lows.par_chunks_mut(size).zip(highs.par_chunks_mut(size)).enumerate();
            tasks.map(task).reduce(|| Bounds::NONE, Bounds::join)
        };
        Self { extremes: store(extremes), lowest: all.low.float(), highest: all.high.float() }
    }

    /// One bar for each block, whose bid is above its ask.
    pub fn extremes(&self) -> Prices<'_> {
        fn view<T: Raw>(extremes: &[T]) -> Prices<'_> {
            let (lows, highs) = extremes.split_at(extremes.len() / 2);
            Prices {
                columns: T::columns(Quotes { bids: highs, asks: Some(lows), marks_gaps: false }),
                places: 0,
            }
        }
        match &self.extremes {
            Extremes::Floats(extremes) => view(extremes),
            Extremes::Narrow(extremes) => view(extremes),
            Extremes::Broad(extremes) => view(extremes),
        }
    }
}

#[derive(Clone, Copy)]
struct Bounds<T> {
    low: T,
    high: T,
}

impl<T: Raw> Bounds<T> {
    const NONE: Self = Self { low: T::HIGHEST, high: T::LOWEST };

    /// Passes over NaN in `other`.
    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self { low: lesser(self.low, other.low), high: greater(self.high, other.high) }
    }
}

/// Fills in the blocks from bar `first` on, and returns their lowest bid and highest ask.
#[inline(always)]
fn survey<T: Raw>(quotes: &Quotes<'_, T>, first: usize, lows: &mut [T], highs: &mut [T]) -> Bounds<T> {
    let mut all = Bounds::NONE;
    let blocks = quotes.bids[first..].chunks(BLOCK).zip(quotes.asks()[first..].chunks(BLOCK));
    for ((low, high), (bids, asks)) in lows.iter_mut().zip(highs).zip(blocks) {
        let plain = <&[T; BLOCK]>::try_from(bids).ok().filter(|_| quotes.asks.is_none());
        let (inner, outer) = match plain {
            Some(prices) => match bounds(prices) {
                bounds if bounds.low != T::LOWEST => (bounds, bounds),
                _ => bar_by_bar(quotes, bids, asks),
            },
            None => bar_by_bar(quotes, bids, asks),
        };
        (*low, *high, all) = (inner.low, inner.high, all.join(outer));
    }
    all
}

#[inline(always)]
fn bounds<T: Raw>(prices: &[T; BLOCK]) -> Bounds<T> {
    const LANES: usize = 8;
    let (mut lows, mut highs) = ([T::HIGHEST; LANES], [T::LOWEST; LANES]);
    for row in prices.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            lows[lane] = lesser(lows[lane], row[lane]);
            highs[lane] = greater(highs[lane], row[lane]);
        }
    }
    for width in [4, 2, 1] {
        for lane in 0..width {
            lows[lane] = lesser(lows[lane], lows[lane + width]);
            highs[lane] = greater(highs[lane], highs[lane + width]);
        }
    }
    Bounds { low: lows[0], high: highs[0] }
}

/// The lowest ask and highest bid, then the lowest bid and highest ask, of the bars that are open.
#[inline(always)]
fn bar_by_bar<T: Raw>(quotes: &Quotes<'_, T>, bids: &[T], asks: &[T]) -> (Bounds<T>, Bounds<T>) {
    let open = bids.iter().zip(asks).filter(|&(&bid, &ask)| quotes.is_open(bid, ask));
    open.fold((Bounds::NONE, Bounds::NONE), |(inner, outer), (&bid, &ask)| {
        (inner.join(Bounds { low: ask, high: bid }), outer.join(Bounds { low: bid, high: ask }))
    })
}
