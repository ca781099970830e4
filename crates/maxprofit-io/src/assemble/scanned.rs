//! A table after its scan: columns to take by number, and the means to say where a bad cell is.

use std::collections::HashMap;

use crate::column::{Column, Fault, Kind, Meaning, NumberColumn, TimeColumn, Times, Uniform};
use crate::error::{Error, Place, Result};
use crate::open::encoding;
use crate::options::DateOrder;
use crate::parse::unwrapped;
use crate::roles::TimeColumns;
use crate::table::{Head, Lines, Table, Want};

pub(crate) struct Scanned {
    pub head: Head,
    pub rows: usize,
    pub misshapen: Vec<Fault>,
    lines: Lines,
    /// A column may be wanted more than once, as when `--column` and `--bid` both name it.
    columns: HashMap<(usize, Kind), Vec<Column>>,
}

/// Bad cells, each with its column.
pub(crate) type Faults = Vec<(usize, Fault)>;

impl Scanned {
    pub fn new(table: Table, wants: &[Want]) -> Result<Self> {
        let scan = (table.body)(wants)?;
        let hopeless = scan.is_hopeless();
        let mut scanned = Self {
            head: table.head,
            rows: scan.rows,
            misshapen: scan.misshapen,
            lines: scan.lines,
            columns: HashMap::new(),
        };
        if hopeless {
            let cells = wants
                .iter()
                .zip(&scan.columns)
                .filter_map(|(want, column)| Some((want.column, column.faults().first()?)));
            let faults = scanned.misshapen.first().map(|fault| (usize::MAX, fault)).into_iter().chain(cells);
            if let Some((column, fault)) = faults.min_by_key(|(_, fault)| fault.row) {
                return Err(scanned.blame(column, fault));
            }
        }
        for (want, column) in wants.iter().zip(scan.columns).rev() {
            scanned.columns.entry((want.column, want.kind)).or_default().push(column);
        }
        Ok(scanned)
    }

    pub fn place(&self, row: usize) -> Place {
        Place { unit: self.head.unit(), number: self.lines.of(row) }
    }

    /// The error for a bad cell, or for a bad row if `column` is none of the table's.
    pub fn blame(&self, column: usize, fault: &Fault) -> Error {
        let error = Error::new(fault.message()).at(self.place(fault.row));
        let worth_naming = column < self.head.width() && (self.head.has_header() || self.head.width() > 1);
        if worth_naming { error.in_column(&self.head.title(column)) } else { error }
    }

    pub fn peek(&self, column: usize, kind: Kind) -> Option<&Column> {
        self.columns.get(&(column, kind))?.last()
    }

    fn take(&mut self, column: usize, kind: Kind) -> Option<Column> {
        self.columns.get_mut(&(column, kind))?.pop()
    }

    pub fn numbers(&mut self, column: usize) -> NumberColumn {
        match self.take(column, Kind::Number) {
            Some(Column::Number(numbers)) => numbers,
            _ => NumberColumn::default(),
        }
    }

    pub fn time_column(&mut self, column: usize) -> TimeColumn {
        match self.take(column, Kind::Time) {
            Some(Column::Time(times)) => times,
            _ => TimeColumn::default(),
        }
    }

    /// Each row's number in a list of words.
    pub fn labels(&mut self, column: usize) -> (Uniform<u32>, Vec<String>) {
        let Some(Column::Label(labels)) = self.take(column, Kind::Label) else { return Default::default() };
        let all = labels.words.join(&b'\n');
        let guess = std::str::from_utf8(&all).is_err().then(|| encoding::guess_legacy(&all));
        self.head.warnings.extend(guess.map(encoding::warning));
        let decoded = |word: &[u8]| {
            unwrapped(&guess.unwrap_or(encoding_rs::UTF_8).decode_without_bom_handling(word).0).to_owned()
        };
        (labels.ids, labels.words.iter().map(|word| decoded(word)).collect())
    }

    /// The times of all rows, and the cells that are none.
    pub fn times(
        &mut self,
        columns: Option<TimeColumns>,
        order: Option<DateOrder>,
        series: &Uniform<u32>,
    ) -> Result<(Option<(Times, Meaning)>, Faults)> {
        let Some(TimeColumns { time, clock }) = columns else { return Ok((None, Vec::new())) };
        let finished = self.time_column(time).finish(order, series);
        let (mut times, meaning, faults) = finished.map_err(|fault| self.blame(time, &fault))?;
        let mut faults: Faults = faults.into_iter().map(|fault| (time, fault)).collect();
        if let Some(clock) = clock.filter(|_| meaning == Meaning::Dates) {
            let (clocks, bad) = self.time_column(clock).finish_clocks();
            faults.extend(bad.into_iter().map(|fault| (clock, fault)));
            let late = times.add_clocks(&clocks);
            faults.extend(late.into_iter().map(|fault| (clock, fault)));
        }
        Ok((Some((times, meaning)), faults))
    }
}
