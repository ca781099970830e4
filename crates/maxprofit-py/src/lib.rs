//! The compiled part of the Python package, `maxprofit._native`.
//!
//! `python/maxprofit` turns whatever the caller has into plain arrays, and the answers back into frames.
//! Here keywords become a [`job`], arrays are borrowed as [`input`], and the [`questions`] run on
//! [`threads`] without the GIL. `python/maxprofit/_native.pyi` describes what crosses the border.

mod amounts;
mod chunk;
mod error;
mod frame;
mod input;
mod job;
mod questions;
mod score;
mod series;
mod threads;
mod trades;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        chunk::{solve_summary, summarize},
        frame::{key_columns, read_frame},
        job::Job,
        questions::{curve, label, max_profit, positions, solve},
        score::score,
        series::{Series, read, sample},
        trades::Trades,
    };

    /// Runs the `maxprofit` command, and gives its exit status.
    #[pyo3::pyfunction]
    fn command(py: pyo3::Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| maxprofit_cli::run(arguments))
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
