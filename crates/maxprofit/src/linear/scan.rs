//! The fast way to feed a [`Tracker`]: offer it only the bars that can be turns.
//!
//! Both filters here only ever drop a bar that cannot matter. The tracker still decides, so the
//! result is that of offering every bar, whatever the blocks, threads or instructions.

use std::ops::Range;

use super::Engine;
use super::measure::Measure;
use super::zigzag::{Tracker, Trend, Zigzag};
use crate::market::{BLOCK, Block, Value, greater, lesser};
use crate::tuning::vectorized;

impl<M: Measure> Engine<'_, M> {
    /// The zigzag of some blocks, given in time order.
    pub(super) fn scan(&self, blocks: &[usize], hurdle: M::Value) -> Zigzag<M::Value> {
        vectorized!(self.tuning().level, {
            let (mut tracker, mut costs) = (Tracker::<M>::new(hurdle), Block::new());
            for &block in blocks {
                self.costs.load(self.side, block, &mut costs);
                let mut bars = match tracker.trend {
                    Trend::Unknown => u64::MAX,
                    Trend::Rising => candidates::<M>(&costs, hurdle, M::discount(hurdle)(tracker.high.value)),
                    Trend::Falling => candidates::<M>(&costs, hurdle, tracker.low.value),
                };
                while bars != 0 {
                    let bar = bars.trailing_zeros() as usize;
                    tracker.offer(block * BLOCK + bar, costs.buys[bar], costs.sells[bar]);
                    bars &= bars - 1;
                }
            }
            tracker.finish()
        })
    }

    /// The blocks that can hold a turn.
    ///
    /// No swing inside a quiet block beats the hurdle, so the block acts as one bar with its lowest
    /// buy and highest sale. In a run of quiet blocks, only the turns of those bars need opening.
    pub(super) fn blocks_to_open(&self, blocks: Range<usize>, hurdle: M::Value) -> Vec<usize> {
        let (mut quiet, mut extremes, mut open) = (Tracker::<M>::new(hurdle), Block::new(), Vec::new());
        for group in blocks.start / BLOCK..blocks.end.div_ceil(BLOCK) {
            vectorized!(self.tuning().level, self.costs.load_extremes(self.side, group, &mut extremes));
            for block in blocks.start.max(group * BLOCK)..blocks.end.min((group + 1) * BLOCK) {
                let (low, high) = (extremes.buys[block % BLOCK], extremes.sells[block % BLOCK]);
                if quiet.pays(high, low) {
                    quiet.drain_into(&mut open);
                    open.push(block);
                } else {
                    quiet.offer(block, low, high);
                }
            }
        }
        quiet.drain_into(&mut open);
        open.dedup();
        open
    }
}

/// One bit for each bar of a block that may be a turn, found without a branch.
///
/// A level is pushed up by each discounted sale and down by each buy. It rises only at a new high
/// and falls only at a new low, so a turn is the last move in one direction. A bar that just touches
/// the level is kept too, which leaves ties and rounding to the tracker.
#[inline(always)]
fn candidates<M: Measure>(costs: &Block<M::Value>, hurdle: M::Value, mut level: M::Value) -> u64 {
    let discount = M::discount(hurdle);
    let mut levels = [M::Value::NEVER; BLOCK];
    for ((before, &buy), &sell) in levels.iter_mut().zip(&costs.buys).zip(&costs.sells) {
        *before = level;
        level = lesser(greater(level, discount(sell)), buy);
    }
    // Later bars take lower bits, so that a carry runs back in time.
    let (mut rises, mut falls, mut events) = (0u64, 0u64, 0u64);
    for (bar, ((&before, &buy), &sell)) in levels.iter().zip(&costs.buys).zip(&costs.sells).enumerate() {
        let (bit, sale) = (1 << (BLOCK - 1 - bar), discount(sell));
        rises |= if sale > before { bit } else { 0 };
        falls |= if buy < before { bit } else { 0 };
        events |= if (sale >= before) | (buy <= before) { bit } else { 0 };
    }
    let outdone = |moves: u64| (!events).wrapping_add(moves << 1) & moves;
    (events & !outdone(rises) & !outdone(falls)).reverse_bits()
}
