//! A strategy's score on each of many series.

use maxprofit::{Rules, Score, Span, binding};
use maxprofit_io::{Source, Strategy};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;

use crate::amounts::{Array, Totals, totals};
use crate::error::unreadable;
use crate::frame::{Column, frame};
use crate::input::Answers;
use crate::job::Job;
use crate::series::{File, Series, options};
use crate::trades::TradeColumns;

#[derive(FromPyObject)]
pub enum List<'py> {
    File(File<'py>),
    Frame(Vec<Column<'py>>),
}

#[derive(IntoPyObject)]
pub struct Scored {
    strategy: Totals,
    buy_and_hold: Totals,
    best_same_count: Totals,
    best: Totals,
    /// Of `best_same_count` and of `best`.
    captures: (Option<f64>, Option<f64>),
    missed: TradeColumns,
    held: Array<f64>,
    warnings: Vec<String>,
}

impl Scored {
    fn new(score: Score, series: &maxprofit_io::Series, rules: &Rules) -> Self {
        let whole = binding::stays_whole(series.prices(), rules);
        let missed = score.missed.iter().map(|missed| missed.trade);
        Self {
            strategy: totals(score.strategy, whole),
            buy_and_hold: totals(score.buy_and_hold, whole),
            best_same_count: totals(score.best_same_count, whole),
            best: totals(score.best, whole),
            captures: (score.strategy.capture(&score.best_same_count), score.strategy.capture(&score.best)),
            missed: TradeColumns::new(
                missed.map(|trade| (Span::new(trade.side, trade.entry, trade.exit), trade)),
                whole,
            ),
            held: score.missed.iter().map(|missed| missed.held).collect(),
            warnings: score.warnings,
        }
    }
}

/// There is one list for each series, or one for all.
#[pyfunction]
pub fn score(
    py: Python<'_>,
    job: &Job,
    series: Vec<Bound<'_, Series>>,
    lists: Vec<List<'_>>,
    are_positions: bool,
    flags: &Bound<'_, PyDict>,
) -> PyResult<Answers<Scored>> {
    let sources = lists.iter().map(|list| match list {
        List::File(file) => Ok(file.source()),
        List::Frame(columns) => frame(columns).map(Source::frame),
    });
    let (options, new) =
        (options(flags)?, if are_positions { Strategy::positions } else { Strategy::trades });
    let mut strategies = sources.map(|source| Ok(new(source?, &options))).collect::<PyResult<Vec<_>>>()?;
    let series: Vec<_> = series.iter().map(|series| &series.get().0).collect();
    let scores: Vec<_> = job.run_on_pool(py, || {
        let turns = series.into_iter().zip((0..strategies.len()).cycle());
        let lists: Vec<_> = turns.map(|(series, nth)| (series, strategies[nth].on(series))).collect();
        let lists = lists.into_par_iter().filter(|_| !job.is_stopped());
        lists
            .map(|(series, list)| {
                Ok(Scored::new(series.score(&list?, &job.rules, None)?, series, &job.rules))
            })
            .collect()
    })?;
    Ok(Answers(scores.into_iter().map(|score| score.map_err(|error| unreadable(&error))).collect()))
}
