//! Where work runs.
//!
//! Python sees Ctrl-C only on its main thread, so long work goes to a pool while the caller waits and looks.
//! Each call has a pool to itself, so that it never queues behind another. Rayon's global pool is left alone,
//! because a child of `fork` inherits it without its threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{mem, process, thread};

use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::from_panic;

const LOOK_FOR_SIGNALS: Duration = Duration::from_millis(20);
const MOST_IDLE_POOLS: usize = 8;

static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

pub struct Pool {
    threads: ThreadPool,
    /// As it was asked for; 0 means one thread for each core.
    size: usize,
    process: u32,
}

impl Pool {
    /// Takes the GIL's token because `fork` holds the GIL, and so never finds [`IDLE`] locked.
    pub fn take(_: Python<'_>, size: usize) -> PyResult<Self> {
        let (mut idle, process) = (IDLE.lock().unwrap_or_else(PoisonError::into_inner), process::id());
        // Dropping a parent's pool would wake threads that this process does not have.
        idle.extract_if(.., |pool| pool.process != process).for_each(mem::forget);
        if let Some(at) = idle.iter().rposition(|pool| pool.size == size) {
            return Ok(idle.remove(at));
        }
        let builder =
            ThreadPoolBuilder::new().num_threads(size).thread_name(|nth| format!("maxprofit-{nth}"));
        let threads = builder.build().map_err(|error| PyOSError::new_err(error.to_string()))?;
        Ok(Self { threads, size, process })
    }

    fn give_back(self, _: Python<'_>) {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        if idle.len() == MOST_IDLE_POOLS {
            idle.remove(0);
        }
        idle.push(self);
    }

    /// Runs work that borrows from the caller. Ctrl-C calls `stop`, and waits for the work to notice.
    pub fn run<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce() -> T + Send,
        stop: impl FnOnce() + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| {
            self.threads.in_place_scope(|scope| {
                let (sender, receiver) = channel();
                scope.spawn(move |_| drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
                wait(receiver).inspect_err(|_| stop())
            })
        });
        self.give_back(py);
        result
    }

    /// Runs work that cannot be stopped, such as reading a pipe. Ctrl-C leaves it to end on its own.
    pub fn run_or_leave<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> PyResult<T> {
        let (sender, receiver) = channel();
        self.threads.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
        py.detach(|| wait(receiver)).inspect(|_| self.give_back(py))
    }
}

fn wait<T>(receiver: Receiver<thread::Result<T>>) -> PyResult<T> {
    loop {
        match receiver.recv_timeout(LOOK_FOR_SIGNALS) {
            Ok(result) => return result.map_err(from_panic),
            // An interpreter that is shutting down has no signals to tell of.
            Err(RecvTimeoutError::Timeout) => {
                Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))?
            }
            Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("a thread was lost")),
        }
    }
}

/// Runs work on the calling thread.
pub fn run_here<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(from_panic)
}

/// How many threads the work under way may use. It is 1 on the calling thread.
pub fn available() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}
