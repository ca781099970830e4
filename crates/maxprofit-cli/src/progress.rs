//! A progress bar that shows only on a terminal, and only once the work has taken a while.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Does `work` while another thread watches `gauge`: the steps done, and those in all or else 0.
pub fn watch<T>(doing: &'static str, gauge: impl Fn() -> (u64, u64) + Send, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (_working, ended) = mpsc::channel::<()>();
    let goes_on = move |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    thread::scope(move |scope| {
        let _until_the_end = _working;
        // Without a thread there is no bar, which is no reason to stop.
        _ = thread::Builder::new().spawn_scoped(scope, move || {
            if !goes_on(PATIENCE) {
                return;
            }
            let bar = ProgressBar::new(0).with_message(doing).with_elapsed(PATIENCE);
            while goes_on(TICK) {
                let (done, all) = gauge();
                bar.set_style(style(all > 0));
                bar.update(|state| {
                    state.set_len(all);
                    state.set_pos(done);
                });
            }
            bar.finish_and_clear();
        });
        work()
    })
}

fn style(knows_the_end: bool) -> ProgressStyle {
    let template = match knows_the_end {
        true => "{msg} {wide_bar} {percent:>3}% {elapsed:>3}",
        false => "{msg} {spinner} {elapsed}",
    };
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}
