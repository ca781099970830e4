//! The best time of several runs, and the memory that one run takes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

pub struct Cost {
    pub ms: f64,
    pub megabytes: f64,
}

pub fn measure<T>(mut work: impl FnMut() -> T) -> (T, Cost) {
    HEAP.reset_peak_usage();
    let (before, start) = (HEAP.current_usage(), Instant::now());
    let answer = black_box(work());
    let (mut best, megabytes) = (start.elapsed(), (HEAP.peak_usage() - before) as f64 / 1e6);
    for _ in 0..20 {
        if start.elapsed() > Duration::from_millis(700) {
            break;
        }
        let run = Instant::now();
        black_box(work());
        best = best.min(run.elapsed());
    }
    (answer, Cost { ms: best.as_secs_f64() * 1e3, megabytes })
}

pub fn assert_close(found: maxprofit::Number, expected: f64) {
    let found = found.to_f64().expect("a profit within the range of a double");
    assert!((found - expected).abs() <= 1e-9 * expected.abs(), "{found} is not {expected}");
}
