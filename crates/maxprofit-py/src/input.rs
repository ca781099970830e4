//! Prices borrowed from Python, and the loop over them.
//!
//! An input is a series from the reader, or an array with one series in each column. A column that lies in one
//! piece is solved where it is. Others are copied a few neighbours at a time, which uses all of each cache line.

use maxprofit::{Error, Prices};
use numpy::ndarray::{ArrayView, ArrayView2, Axis, Dimension};
use numpy::{
    Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray, PyReadonlyArray1, PyReadonlyArray2,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rayon::prelude::*;

use crate::error::bad_value;
use crate::job::Job;
use crate::series::Series;
use crate::threads;

const COLUMNS_COPIED_TOGETHER: usize = 16;

/// One series. Arrays come as bids and perhaps asks.
#[derive(Clone, Copy)]
pub enum Bars<'a> {
    Floats(&'a [f64], Option<&'a [f64]>),
    Integers(&'a [i64], Option<&'a [i64]>),
    Read(&'a maxprofit_io::Series),
}

impl<'a> Bars<'a> {
    pub fn prices(self) -> Result<Prices<'a>, Error> {
        let (bids, asks) = match self {
            Self::Floats(bids, asks) => (Prices::from(bids), asks.map(Prices::from)),
            Self::Integers(bids, asks) => (Prices::from(bids), asks.map(Prices::from)),
            Self::Read(series) => (series.prices(), None),
        };
        asks.map_or(Ok(bids), |asks| bids.with_asks(asks))
    }

    fn explain(self, error: &Error) -> String {
        match self {
            Self::Read(series) => series.blame(error, None).to_string(),
            _ => error.to_string(),
        }
    }
}

pub enum Input<'py> {
    Floats(Array<'py, f64>, Option<Array<'py, f64>>),
    Integers(Array<'py, i64>, Option<Array<'py, i64>>),
    Read(maxprofit_io::Series),
}

pub enum Array<'py, T: Element> {
    Column(PyReadonlyArray1<'py, T>),
    Columns(PyReadonlyArray2<'py, T>),
}

impl<'py, T: Element> Array<'py, T> {
    fn borrow(array: &Bound<'py, PyAny>) -> Option<Self> {
        match array.cast::<PyArray1<T>>() {
            Ok(column) => column.try_readonly().ok().map(Self::Column),
            Err(_) => array.cast::<PyArray2<T>>().ok()?.try_readonly().ok().map(Self::Columns),
        }
    }

    /// An array alone, or a pair of bids and asks of one shape.
    fn quotes(given: &Bound<'py, PyAny>) -> Option<(Self, Option<Self>)> {
        let Ok(pair) = given.cast::<PyTuple>() else { return Some((Self::borrow(given)?, None)) };
        let (bids, asks) = (Self::borrow(&pair.get_item(0).ok()?)?, Self::borrow(&pair.get_item(1).ok()?)?);
        (bids.view().dim() == asks.view().dim()).then_some((bids, Some(asks)))
    }

    fn view(&self) -> ArrayView2<'_, T> {
        match self {
            Self::Column(column) => view(column).insert_axis(Axis(1)),
            Self::Columns(columns) => view(columns),
        }
    }
}

/// NumPy calls any empty array aligned, wherever it points, and Rust does not.
pub fn view<'a, T: Element, D: Dimension>(array: &'a PyReadonlyArray<'_, T, D>) -> ArrayView<'a, T, D> {
    // Only a shape without elements fits an empty slice.
    ArrayView::from_shape(array.dims(), &[]).unwrap_or_else(|_| array.as_array())
}

impl<'py> FromPyObject<'_, 'py> for Input<'py> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let series = || given.cast::<Series>().ok().map(|series| Self::Read(series.get().0.clone()));
        Array::quotes(&given)
            .map(|(bids, asks)| Self::Floats(bids, asks))
            .or_else(|| Array::quotes(&given).map(|(bids, asks)| Self::Integers(bids, asks)))
            .or_else(series)
            .ok_or_else(|| PyTypeError::new_err("prices must be float64 or int64, in one or two dimensions"))
    }
}

/// An input, or some of its columns, as another thread can hold it.
#[derive(Clone, Copy)]
enum View<'a> {
    Floats(ArrayView2<'a, f64>, Option<ArrayView2<'a, f64>>),
    Integers(ArrayView2<'a, i64>, Option<ArrayView2<'a, i64>>),
    Read(&'a maxprofit_io::Series),
}

impl<'a> View<'a> {
    fn of(input: &'a Input<'_>) -> Self {
        match input {
            Input::Floats(bids, asks) => Self::Floats(bids.view(), asks.as_ref().map(Array::view)),
            Input::Integers(bids, asks) => Self::Integers(bids.view(), asks.as_ref().map(Array::view)),
            Input::Read(series) => Self::Read(series),
        }
    }

    /// Bars and series.
    fn shape(self) -> (usize, usize) {
        match self {
            Self::Floats(bids, _) => bids.dim(),
            Self::Integers(bids, _) => bids.dim(),
            Self::Read(series) => (series.len(), 1),
        }
    }

    /// Groups of neighbouring columns: small enough to keep all threads busy.
    fn tasks(self, threads: usize) -> impl Iterator<Item = Self> {
        fn narrow<T>(mut all: ArrayView2<'_, T>, first: usize, width: usize) -> ArrayView2<'_, T> {
            all.slice_axis_inplace(Axis(1), (first..all.ncols().min(first + width)).into());
            all
        }
        let (_, columns) = self.shape();
        let width = (columns / (4 * threads)).clamp(1, COLUMNS_COPIED_TOGETHER);
        (0..columns).step_by(width).map(move |first| match self {
            Self::Floats(bids, asks) => {
                Self::Floats(narrow(bids, first, width), asks.map(|asks| narrow(asks, first, width)))
            }
            Self::Integers(bids, asks) => {
                Self::Integers(narrow(bids, first, width), asks.map(|asks| narrow(asks, first, width)))
            }
            Self::Read(_) => self,
        })
    }

    fn each<R>(self, work: impl Fn(Bars<'_>) -> R) -> Vec<R> {
        match self {
            Self::Floats(bids, asks) => each_column(bids, asks, |bids, asks| work(Bars::Floats(bids, asks))),
            Self::Integers(bids, asks) => {
                each_column(bids, asks, |bids, asks| work(Bars::Integers(bids, asks)))
            }
            Self::Read(series) => vec![work(Bars::Read(series))],
        }
    }
}

fn each_column<T: Copy + Default, R>(
    bids: ArrayView2<'_, T>,
    asks: Option<ArrayView2<'_, T>>,
    work: impl Fn(&[T], Option<&[T]>) -> R,
) -> Vec<R> {
    let (mut bid_copy, mut ask_copy) = (Vec::new(), Vec::new());
    let (bids, asks) =
        (in_one_piece(bids, &mut bid_copy), asks.map(|asks| in_one_piece(asks, &mut ask_copy)));
    (0..bids.len()).map(|column| work(bids[column], asks.as_ref().map(|asks| asks[column]))).collect()
}

/// Each column as a slice: of the array if it can be, and otherwise of `copy`.
fn in_one_piece<'a, 'b: 'a, T: Copy + Default>(
    array: ArrayView2<'b, T>,
    copy: &'a mut Vec<T>,
) -> Vec<&'a [T]> {
    let (rows, columns) = array.dim();
    let in_place = (0..columns).map(|column| array.index_axis_move(Axis(1), column).to_slice());
    if let Some(slices) = in_place.collect() {
        return slices;
    }
    *copy = vec![T::default(); rows * columns];
    for row in 0..rows {
        for column in 0..columns {
            copy[column * rows + row] = array[[row, column]];
        }
    }
    (0..columns).map(|column| &copy[column * rows..][..rows]).collect()
}

/// One answer for each series. A series that fails has its exception for an answer.
pub struct Answers<T>(pub Vec<Result<T, PyErr>>);

impl<'py, T: IntoPyObject<'py>> IntoPyObject<'py> for Answers<T> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let convert = |answer: PyResult<T>| match answer {
            Ok(answer) => answer.into_bound_py_any(py),
            Err(error) => error.into_bound_py_any(py),
        };
        self.0.into_iter().map(convert).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
    }
}

/// Does the work on every series of the inputs, side by side.
pub fn each<T: Send>(
    py: Python<'_>,
    job: &Job,
    inputs: &[Input<'_>],
    work: impl Fn(Bars<'_>) -> Result<T, Error> + Sync,
) -> PyResult<Answers<T>> {
    let views: Vec<View<'_>> = inputs.iter().map(View::of).collect();
    let bars = views.iter().map(|view| view.shape()).map(|(bars, series)| bars.saturating_mul(series));
    let answer = |bars: Bars<'_>| work(bars).map_err(|error| bars.explain(&error));
    let run = |task: View<'_>| if job.is_stopped() { Vec::new() } else { task.each(answer) };
    let answers: Vec<_> = job.run(py, bars.fold(0, usize::saturating_add), || {
        let threads = threads::available();
        let tasks = views.iter().flat_map(|view| view.tasks(threads));
        match threads {
            1 => tasks.flat_map(run).collect(),
            _ => tasks.collect::<Vec<_>>().into_par_iter().with_max_len(1).flat_map_iter(run).collect(),
        }
    })?;
    Ok(Answers(answers.into_iter().map(|answer| answer.map_err(bad_value)).collect()))
}
