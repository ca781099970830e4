//! The core's functions, asked of many series at once.

use maxprofit::binding::stays_whole;
use pyo3::prelude::*;

use crate::amounts::{Amount, Amounts, Array};
use crate::input::{Answers, Input, each};
use crate::job::Job;
use crate::trades::Best;

#[pyfunction]
pub fn max_profit(py: Python<'_>, job: &Job, inputs: Vec<Input<'_>>) -> PyResult<Answers<Amount>> {
    each(py, job, &inputs, |bars| {
        let prices = bars.prices()?;
        Ok(Amount::new(maxprofit::max_profit(prices, &job.rules)?, stays_whole(prices, &job.rules)))
    })
}

#[pyfunction]
pub fn solve(py: Python<'_>, job: &Job, inputs: Vec<Input<'_>>) -> PyResult<Answers<Best>> {
    each(py, job, &inputs, |bars| Best::new(bars, maxprofit::solve(bars.prices()?, &job.rules)?, &job.rules))
}

#[pyfunction]
pub fn positions(py: Python<'_>, job: &Job, inputs: Vec<Input<'_>>) -> PyResult<Answers<Array<i8>>> {
    each(py, job, &inputs, |bars| Ok(Array(maxprofit::positions(bars.prices()?, &job.rules)?)))
}

#[derive(IntoPyObject)]
pub struct Curve {
    profits: Amounts,
    warning: Option<String>,
}

#[pyfunction]
pub fn curve(py: Python<'_>, job: &Job, inputs: Vec<Input<'_>>) -> PyResult<Answers<Curve>> {
    each(py, job, &inputs, |bars| {
        let prices = bars.prices()?;
        let curve = maxprofit::curve(prices, &job.rules)?;
        let profits = Amounts::of(curve.profits().iter().copied(), stays_whole(prices, &job.rules));
        Ok(Curve { profits, warning: curve.warning() })
    })
}

/// −1 stands for no trade, and for a position that is not known yet.
#[derive(IntoPyObject)]
pub struct Labels {
    position: Array<i8>,
    trade: Array<i64>,
    known_at: Array<i64>,
    warning: Option<&'static str>,
}

#[pyfunction]
pub fn label(py: Python<'_>, job: &Job, inputs: Vec<Input<'_>>) -> PyResult<Answers<Labels>> {
    each(py, job, &inputs, |bars| {
        let labels = maxprofit::label(bars.prices()?, &job.rules)?;
        let signed = |index: Option<usize>| index.map_or(-1, |index| index as i64);
        let rows = labels.iter().map(|label| (label.position, signed(label.trade), signed(label.known_at)));
        let (position, trade, known_at) = rows.collect();
        Ok(Labels {
            position: Array(position),
            trade: Array(trade),
            known_at: Array(known_at),
            warning: labels.warning(),
        })
    })
}
