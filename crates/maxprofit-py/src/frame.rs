//! A data frame's columns, handed to the reader.

use std::borrow::Cow;

use maxprofit_io::{Frame, FrameColumn, Source, TimeUnit};
use numpy::{Element, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::bad_value;
use crate::input::view;
use crate::job::Job;
use crate::series::{Reading, options};

#[derive(FromPyObject)]
enum Values<'py> {
    Floats(PyReadonlyArray1<'py, f64>),
    Integers(PyReadonlyArray1<'py, i64>),
}

/// Numbers; times, if there is a `unit`; or text, if there are `words` for the values to index.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Column<'py> {
    name: String,
    /// The second level of the name, where pandas has two.
    lower_name: Option<String>,
    values: Values<'py>,
    nulls: Option<PyReadonlyArray1<'py, bool>>,
    words: Option<Vec<String>>,
    unit: Option<String>,
    zone: Option<String>,
}

fn borrowed<'a, T: Element + Copy>(array: &'a PyReadonlyArray1<'_, T>) -> Cow<'a, [T]> {
    let view = view(array);
    view.to_slice().map_or_else(|| view.to_vec().into(), Cow::from)
}

impl Column<'_> {
    fn cells(&self) -> PyResult<FrameColumn<'_>> {
        let cells = match (&self.values, &self.words, self.unit.as_deref()) {
            (Values::Floats(values), ..) => FrameColumn::floats(borrowed(values)),
            (Values::Integers(codes), Some(words), _) => {
                FrameColumn::categories(borrowed(codes), words.clone())
            }
            (Values::Integers(values), None, None) => FrameColumn::integers(borrowed(values)),
            (Values::Integers(ticks), None, Some(unit)) => match &self.zone {
                Some(zone) => FrameColumn::zoned_times(borrowed(ticks), time_unit(unit)?, zone),
                None => FrameColumn::times(borrowed(ticks), time_unit(unit)?),
            },
        };
        Ok(match &self.nulls {
            Some(nulls) => cells.with_nulls(borrowed(nulls)),
            None => cells,
        })
    }
}

fn time_unit(numpy_name: &str) -> PyResult<TimeUnit> {
    Ok(match numpy_name {
        "D" => TimeUnit::Days,
        "s" => TimeUnit::Seconds,
        "ms" => TimeUnit::Millis,
        "us" => TimeUnit::Micros,
        "ns" => TimeUnit::Nanos,
        other => return Err(bad_value(format!("times cannot be counted in {other}"))),
    })
}

pub fn frame<'a>(columns: &'a [Column<'_>]) -> PyResult<Frame<'a>> {
    columns.iter().try_fold(Frame::new(), |frame, column| {
        Ok(match &column.lower_name {
            Some(lower) => frame.with_levels(&column.name, lower, column.cells()?),
            None => frame.with(&column.name, column.cells()?),
        })
    })
}

/// The places of the columns that the reader would take for times, and of the one for symbols.
#[pyfunction]
pub fn key_columns(
    py: Python<'_>,
    job: &Job,
    columns: Vec<Column<'_>>,
    flags: &Bound<'_, PyDict>,
) -> PyResult<(Vec<usize>, Option<usize>)> {
    let (frame, options) = (frame(&columns)?, options(flags)?);
    job.run_on_pool(py, || frame.key_columns(&options))
}

#[pyfunction]
pub fn read_frame(
    py: Python<'_>,
    job: &Job,
    columns: Vec<Column<'_>>,
    flags: &Bound<'_, PyDict>,
) -> PyResult<Reading> {
    let (sources, options) = ([Source::frame(frame(&columns)?)], options(flags)?);
    Ok(job.run_on_pool(py, || maxprofit_io::read(&sources, &options))?.into())
}
