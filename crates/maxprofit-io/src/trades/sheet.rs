//! What lists of trades and of positions share: finding columns, keeping one symbol's rows, and finding bars.

use std::fmt::Display;
use std::ops::Range;

use crate::assemble::Scanned;
use crate::column::{Fault, MarkHint, Uniform, Values};
use crate::error::{Error, Result, quoted, some_of};
use crate::roles::names::{Role, plain};
use crate::series::Series;
use crate::table::Head;
use crate::time::Time;

/// The column with the first of `names` that the table has.
pub(super) fn named(head: &Head, names: &str) -> Option<usize> {
    let own: Vec<String> = head.names.iter().map(|name| plain(&name.text)).collect();
    names.split(' ').find_map(|name| own.iter().position(|own| own == name))
}

/// The column of symbols. vectorbt calls it `Column`.
pub(super) fn symbol_column(head: &Head) -> Option<usize> {
    (0..head.width())
        .find(|&column| head.role(column) == Some(Role::Symbol))
        .or_else(|| named(head, "column"))
}

/// Those of `rows` that belong to `series`. A list with one symbol is taken for a series that has none of its own.
pub(super) fn own_rows(
    scanned: &mut Scanned,
    column: Option<usize>,
    series: &Series,
    rows: impl Iterator<Item = usize>,
) -> Result<(Vec<usize>, Uniform<u32>)> {
    let (ids, symbols) = column.map(|column| scanned.labels(column)).unwrap_or_default();
    let mut rows: Vec<usize> = rows.collect();
    // A leading apostrophe is dropped on reading, from a symbol here as from one in a price file.
    let exact = symbols.iter().position(|symbol| symbol == series.symbol());
    let ticker = |symbol: &str| plain(symbol.split(['.', ':']).next().unwrap_or(symbol));
    let alike =
        |key: &dyn Fn(&str) -> String| symbols.iter().position(|symbol| key(symbol) == key(series.symbol()));
    let own = exact.or_else(|| alike(&plain)).or_else(|| alike(&ticker).filter(|_| symbols.len() == 1));
    let others = some_of(symbols.iter().map(|symbol| quoted(symbol)));
    // A file's name is often no symbol at all, and vectorbt numbers its columns.
    let is_named = symbols.iter().any(|symbol| symbol.contains(char::is_alphabetic));
    let is_stem = series.is_named_by_source();
    match own {
        Some(own) => rows.retain(|&row| ids.get(row) as usize == own),
        None if symbols.len() > 1 && !is_named => {
            return Err(Error::new(format!(
                "holds several lists, {others}; keep the rows of one, or name each by its symbol"
            )));
        }
        None if symbols.len() > 1 || is_named && !is_stem => {
            scanned
                .head
                .warnings
                .push(format!("has no rows for {}, only for {others}", quoted(series.symbol())));
            rows.clear();
        }
        None if is_named => scanned
            .head
            .warnings
            .push(format!("is for {others}, and was applied to {}", quoted(series.symbol()))),
        None => {}
    }
    match scanned.misshapen.iter().find(|fault| rows.binary_search(&fault.row).is_ok()) {
        Some(fault) => Err(scanned.blame(None, fault)),
        None => Ok((rows, ids)),
    }
}

/// A column of numbers, if the table has it. A bad cell among `rows` is an error.
pub(super) fn numbers(
    scanned: &mut Scanned,
    column: Option<usize>,
    hint: MarkHint,
    rows: &[usize],
) -> Result<Option<Values>> {
    let Some(column) = column else { return Ok(None) };
    let numbers = scanned.numbers(column);
    let bad = numbers.faults.iter().find(|fault| rows.binary_search(&fault.row).is_ok()).cloned();
    let values = bad.map_or_else(|| numbers.finish(hint), Err);
    values.map(|(values, _)| Some(values)).map_err(|fault| scanned.blame(column, &fault))
}

/// The bars that a row may mean, from its time or else its index. `Ok(None)` if it gives neither.
pub(super) fn locate(
    series: &Series,
    row: usize,
    time: Option<Time>,
    index: Option<f64>,
) -> Result<Option<Range<usize>>, Fault> {
    let is_bar = |&index: &f64| index >= 0.0 && index.fract() == 0.0 && index < series.len() as f64;
    let bar = index.filter(is_bar).map(|index| index as usize);
    let refuse = |cell: &dyn Display, why: String| Fault::told(row, &cell.to_string(), why);
    match (time, index) {
        (Some(time), _) if series.has_times() => {
            // Where clock times repeat, the index says which of the bars is meant.
            let agrees = |&bar: &usize| series.time(bar).is_some_and(|own| own.compare(time).is_eq());
            let bars = bar.filter(agrees).map(|bar| bar..bar + 1).or_else(|| series.bars_at(time));
            bars.map(Some).ok_or_else(|| {
                let span = series.time(0).zip(series.time(series.len().wrapping_sub(1)));
                let span =
                    span.map_or("is empty".into(), |(first, last)| format!("runs from {first} to {last}"));
                refuse(&time, format!("is outside the series, which {span}"))
            })
        }
        (_, Some(index)) => bar.map(|bar| Some(bar..bar + 1)).ok_or_else(|| {
            refuse(&index, format!("is outside the series, whose {} bars are numbered from 0", series.len()))
        }),
        (Some(time), None) => {
            Err(refuse(&time, "cannot be found, since the prices have no times; give indexes instead".into()))
        }
        (None, None) => Ok(None),
    }
}
