//! Choices that change the speed and never the answer. Tests vary them to show that.

use std::ops::Range;

use fearless_simd::Level;
use rayon::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The vector instructions to use.
    pub level: Level,
    /// The fewest blocks that are worth another thread.
    pub blocks_per_task: usize,
    /// The fewest blocks that are worth sampling.
    pub blocks_to_sample: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { level: Level::new(), blocks_per_task: 2048, blocks_to_sample: 1024 }
    }
}

impl Tuning {
    /// How many blocks each task takes. A short series never touches the thread pool.
    pub fn task_size(&self, blocks: usize) -> usize {
        // Several tasks a thread, because some parts of a series take far longer than others.
        const TASKS_PER_THREAD: usize = 8;
        match (blocks >= 2 * self.blocks_per_task).then(rayon::current_num_threads) {
            None | Some(1) => blocks.max(1),
            Some(threads) => blocks.div_ceil(threads * TASKS_PER_THREAD).max(self.blocks_per_task),
        }
    }

    /// Runs `work` on consecutive ranges of blocks, and returns the results in order.
    pub fn spread<T: Send>(&self, blocks: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
        let size = self.task_size(blocks);
        if size >= blocks {
            return vec![work(0..blocks)];
        }
        (0..blocks).into_par_iter().step_by(size).map(|first| work(first..blocks.min(first + size))).collect()
    }
}

/// Compiles an expression once for each level of vector instructions, and runs the one for `$level`.
/// What it calls must be `#[inline(always)]` to share in that.
macro_rules! vectorized {
    ($level:expr, $body:expr) => {
        fearless_simd::dispatch!($level, _simd => $body)
    };
}
pub(crate) use vectorized;
