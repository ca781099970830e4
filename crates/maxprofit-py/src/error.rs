//! The command's messages as Python exceptions.

use std::any::Any;
use std::fmt::Display;
use std::io;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// The flags whose keywords cannot be had by dropping the dashes in front.
const KEYWORDS: [(&str, &str); 8] = [
    ("-k", "max_trades="),
    ("--max-trades", "max_trades="),
    ("--min-hold", "min_hold="),
    ("--no-same-bar", "same_bar=False"),
    ("--time-column", "time="),
    ("--symbol-column", "by="),
    ("--date-order", "date_order="),
    ("--max-unpack-ratio", "max_unpack_ratio="),
];

/// A `ValueError`, with a note on the keyword for each flag that it names.
pub fn bad_value(message: impl Display) -> PyErr {
    let message = message.to_string();
    let words: Vec<&str> = message.split(|c: char| c != '-' && !c.is_alphanumeric()).collect();
    let error = PyValueError::new_err(message.clone());
    for (flag, keyword) in KEYWORDS.iter().filter(|(flag, _)| words.contains(flag)) {
        // A note that cannot be added leaves the error as good as it was.
        let _ = Python::attach(|py| error.add_note(py, format!("In Python, {flag} is {keyword}")));
    }
    error
}

/// An `OSError` of the fitting kind if the bytes never arrived, and a `ValueError` if they are at fault.
pub fn unreadable(error: &maxprofit_io::Error) -> PyErr {
    match error.io_kind() {
        Some(kind) => io::Error::new(kind, error.to_string()).into(),
        None => bad_value(error),
    }
}

/// PyO3's own exception for a panic would pass by `except Exception`.
pub fn from_panic(panic: Box<dyn Any + Send>) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    PyRuntimeError::new_err(format!(
        "maxprofit failed ({}); unless another thread changed the prices meanwhile, this is a bug",
        text.unwrap_or("no reason given")
    ))
}
