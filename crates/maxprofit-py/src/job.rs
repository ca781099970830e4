//! One call's keywords, checked once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use maxprofit::{Progress, Rules};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyString};

use crate::error::bad_value;
use crate::threads::{Pool, run_here};

const RULES: &str = "max_trades, fee, commission, side, min_hold, cooldown, same_bar, cash, lot and compound";
const MOST_THREADS: usize = 1024;

/// Up to this many bars, getting the GIL back can take far longer than the work.
const BARS_WITH_GIL: usize = 128;
/// Up to this many bars and steps, the work is over before another thread could help or Ctrl-C be missed.
const BARS_WITHOUT_POOL: usize = 1 << 15;
const STEPS_WITHOUT_POOL: usize = 1 << 20;

/// The rules, and the threads that may work on them.
#[pyclass(frozen, module = "maxprofit._native")]
pub struct Job {
    pub rules: Rules,
    threads: usize,
    progress: Progress,
    stopped: AtomicBool,
}

#[pymethods]
impl Job {
    /// `None` stands for a keyword's default.
    #[new]
    fn new(keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (progress, mut threads) = (Progress::default(), 0);
        let mut rules = Rules::builder().progress(&progress);
        for (name, value) in keywords {
            let given = Keyword { name: name.extract()?, value };
            rules = match given.name {
                "max_trades" => given.set(rules, Keyword::count, |rules, limit| rules.max_trades(limit))?,
                "fee" => given.set(rules, Keyword::amount, |rules, amount| rules.fee(amount))?,
                "commission" => given.set(rules, Keyword::amount, |rules, rate| rules.commission(rate))?,
                "side" => given.set(rules, Keyword::sides, |rules, sides| rules.side(sides))?,
                "min_hold" => given.set(rules, Keyword::count, |rules, bars| rules.min_hold(bars))?,
                "cooldown" => given.set(rules, Keyword::count, |rules, bars| rules.cooldown(bars))?,
                "same_bar" => given.set(rules, Keyword::switch, |rules, on| rules.same_bar(on))?,
                "cash" => given.set(rules, Keyword::amount, |rules, amount| rules.cash(amount))?,
                "lot" => given.set(rules, Keyword::shares, |rules, shares| rules.lot(shares))?,
                "compound" => given.set(rules, Keyword::switch, |rules, on| rules.compound(on))?,
                "threads" => {
                    threads = given.set(0, Keyword::threads, |_, threads| threads)?;
                    rules
                }
                other => {
                    let message = format!("unexpected keyword argument '{other}'; the rules are {RULES}");
                    return Err(PyTypeError::new_err(message));
                }
            };
        }
        Ok(Self { rules: rules.build().map_err(bad_value)?, threads, progress, stopped: false.into() })
    }

    /// Whether trades are sized in whole shares.
    #[getter]
    fn whole_shares(&self) -> bool {
        self.rules.cash().is_some() && !self.rules.compound()
    }
}

impl Job {
    pub fn pool(&self, py: Python<'_>) -> PyResult<Pool> {
        Pool::take(py, self.threads)
    }

    /// Runs work on so many bars, in the cheapest way that keeps Python responsive.
    pub fn run<T: Send>(&self, py: Python<'_>, bars: usize, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        if bars <= BARS_WITH_GIL {
            run_here(work)
        } else if self.is_brief(bars) {
            py.detach(|| run_here(work))
        } else {
            self.run_on_pool(py, work)
        }
    }

    /// For the reader, which calls on rayon however small its input.
    pub fn run_on_pool<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        self.pool(py)?.run(py, work, || {
            self.stopped.store(true, Relaxed);
            self.progress.stop();
        })
    }

    /// Whether Ctrl-C was pressed.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    fn is_brief(&self, bars: usize) -> bool {
        // The rules that can be solved in chunks are those that take one pass for any limit.
        let takes_one_pass = || maxprofit::chunk::summarize(&[0.0; 0], None, &self.rules).is_ok();
        let passes = self.rules.max_trades().unwrap_or(100).min(bars);
        bars <= BARS_WITHOUT_POOL && (bars * passes <= STEPS_WITHOUT_POOL || takes_one_pass())
    }
}

struct Keyword<'a, 'py> {
    name: &'a str,
    value: Bound<'py, PyAny>,
}

impl Keyword<'_, '_> {
    fn set<S, T>(&self, settings: S, read: fn(&Self) -> PyResult<T>, store: fn(S, T) -> S) -> PyResult<S> {
        Ok(if self.value.is_none() { settings } else { store(settings, read(self)?) })
    }

    fn wrong_type(&self, wanted: &str) -> PyErr {
        let found = self.value.get_type().name().map_or(String::new(), |name| name.to_string());
        PyTypeError::new_err(format!("{} must be {wanted}, not {found}", self.name))
    }

    fn out_of_range(&self, mend: &str) -> PyErr {
        bad_value(format!("--{} {}: {mend}", self.name.replace('_', "-"), self.value))
    }

    /// `None` past 64 bits.
    fn whole(&self) -> PyResult<Option<u64>> {
        match self.value.extract::<u64>() {
            _ if self.value.is_instance_of::<PyBool>() => Err(self.wrong_type("an integer")),
            Ok(number) => Ok(Some(number)),
            Err(error) if !error.is_instance_of::<PyOverflowError>(self.value.py()) => {
                Err(self.wrong_type("an integer"))
            }
            Err(_) if self.value.lt(0)? => Err(self.out_of_range("give a whole number that is not negative")),
            Err(_) => Ok(None),
        }
    }

    /// Of bars or trades. No series is long enough to tell the largest counts apart.
    fn count(&self) -> PyResult<usize> {
        Ok(self.whole()?.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX))
    }

    fn shares(&self) -> PyResult<u64> {
        self.whole()?.ok_or_else(|| self.out_of_range("give a number that fits 64 bits"))
    }

    fn threads(&self) -> PyResult<usize> {
        match self.count()? {
            0 => Err(self.out_of_range("give 1 or more, or None for all cores")),
            threads => Ok(threads.min(MOST_THREADS)),
        }
    }

    /// As text, since an amount counts as the decimal that it prints as.
    fn amount(&self) -> PyResult<String> {
        let value = &self.value;
        let is_a = |kind: &str| value.is_instance(&value.py().import("numbers")?.getattr(kind)?);
        if let Ok(text) = value.cast::<PyString>() {
            text.extract()
        } else if value.is_exact_instance_of::<PyFloat>() || value.is_exact_instance_of::<PyInt>() {
            value.str()?.extract()
        } else if value.is_instance_of::<PyBool>() || !is_a("Number")? {
            Err(self.wrong_type("a number or text"))
        } else if is_a("Rational")? && !is_a("Integral")? {
            Ok(value.extract::<f64>()?.to_string())
        } else {
            value.str()?.extract()
        }
    }

    fn sides(&self) -> PyResult<maxprofit::Sides> {
        let text: &str = self.value.extract().map_err(|_| self.wrong_type("'long', 'short' or 'both'"))?;
        text.parse().map_err(bad_value)
    }

    fn switch(&self) -> PyResult<bool> {
        self.value.extract().map_err(|_| self.wrong_type("True or False"))
    }
}
