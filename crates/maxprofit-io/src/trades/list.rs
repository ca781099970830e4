//! A table with one row for each trade.

use maxprofit::Side;

use super::sheet::{locate, named, numbers, own_rows, refuse, symbol_column};
use super::{ListedTrade, TradeList};
use crate::assemble::{Scanned, kept_rows};
use crate::column::{Kind, Meaning, TimeColumn, Uniform};
use crate::error::{Error, Result};
use crate::options::ReadOptions;
use crate::parse::is_missing;
use crate::roles::names::plain;
use crate::roles::{columns_of, mark_hint};
use crate::series::Series;
use crate::table::{Head, Look, Table, Want};
use crate::time::Time;

/// Names for the entry and for the exit, the best first.
const TIMES: [&str; 2] = [
    "entrytime entrytimestamp entrydatetime entrydate entryts opentime opendatetime opendate openedat opened \
     starttime startdate datein",
    "exittime exittimestamp exitdatetime exitdate exitts closetime closedatetime closedate closedat closed \
     endtime enddate dateout",
];
const INDEXES: [&str; 2] = ["entryindex entrybar entryidx", "exitindex exitbar exitidx"];
/// Times if they hold dates, else indexes.
const EITHER: [&str; 2] = ["entry entries start from", "exit exits end to"];
const PRICES: [&str; 2] =
    ["entryprice avgentryprice openprice openrate", "exitprice avgexitprice closeprice closerate"];
const SIDE: &str = "side direction longshort tradetype positionside type position";
const SIZE: &str = "size shares quantity qty units";

struct Columns {
    times: [Option<usize>; 2],
    indexes: [Option<usize>; 2],
    prices: [Option<usize>; 2],
    size: Option<usize>,
    side: Option<usize>,
    is_short: Option<usize>,
    status: Option<usize>,
    symbol: Option<usize>,
}

fn side_of(word: &str) -> Option<Side> {
    match word.to_lowercase().as_str() {
        "long" | "buy" | "l" | "b" | "1" | "+1" | "1.0" => Some(Side::Long),
        "short" | "sell" | "s" | "-1" | "-1.0" => Some(Side::Short),
        _ => None,
    }
}

impl Columns {
    fn find(head: &Head) -> Result<Self> {
        let either = EITHER.map(|names| named(head, names));
        let counts = |column: &usize| {
            head.cells(*column)
                .all(|cell| cell.rough(crate::DecimalMark::Point).is_none_or(|number| number < 1e7))
        };
        let are_indexes =
            either[0].is_some_and(|column| head.looks[column] == Look::Number && counts(&column));
        let ends = |names: [&str; 2], fallback: bool| {
            [0, 1].map(|end| named(head, names[end]).or(either[end].filter(|_| fallback)))
        };
        let (times, indexes) = (ends(TIMES, !are_indexes), ends(INDEXES, are_indexes));
        if times.contains(&None) && indexes.contains(&None) {
            let wanted = "entry_time and exit_time, or entry_index and exit_index";
            return Err(Error::new(format!(
                "a list of trades needs the columns {wanted}; {}",
                columns_of(head)
            )));
        }
        // A `type` may as well be `limit` or `market`.
        let tells_side = |&column: &usize| {
            !["type", "position"].contains(&&*plain(&head.names[column].text))
                || head.cells(column).any(|cell| side_of(&cell.text()).is_some())
        };
        Ok(Self {
            times: if times.contains(&None) { [None; 2] } else { times },
            indexes: if indexes.contains(&None) { [None; 2] } else { indexes },
            prices: PRICES.map(|names| named(head, names)),
            size: named(head, SIZE),
            side: named(head, SIDE).filter(tells_side),
            is_short: named(head, "isshort"),
            status: named(head, "status"),
            symbol: symbol_column(head),
        })
    }

    fn wants(&self) -> Vec<Want> {
        let of = |kind, columns: &[Option<usize>]| {
            columns.iter().flatten().map(|&column| Want::new(column, kind)).collect::<Vec<_>>()
        };
        let numbers = [self.indexes[0], self.indexes[1], self.prices[0], self.prices[1], self.size];
        [
            of(Kind::Time, &self.times),
            of(Kind::Number, &numbers),
            of(Kind::Label, &[self.side, self.is_short, self.status, self.symbol]),
        ]
        .concat()
    }
}

/// The entry times of all rows and then their exit times. Both columns decide their date order together.
fn times(
    scanned: &mut Scanned,
    columns: [usize; 2],
    options: &ReadOptions,
    rows: &[usize],
) -> Result<Vec<Option<Time>>> {
    let (mut both, count) = (scanned.time_column(columns[0]), scanned.rows);
    both.append(scanned.time_column(columns[1]));
    let blame = |fault: &crate::column::Fault| {
        scanned.blame(
            columns[fault.row / count],
            &crate::column::Fault { row: fault.row % count, ..fault.clone() },
        )
    };
    let ends: Uniform<u32> = (0..2 * count).map(|row| (row / count) as u32).collect();
    let (times, meaning, faults) = both.finish(options.date_order, &ends).map_err(|fault| blame(&fault))?;
    if let Some(fault) = faults
        .iter()
        .find(|fault| fault.why != TimeColumn::MISSING && rows.binary_search(&(fault.row % count)).is_ok())
    {
        return Err(blame(fault));
    }
    Ok((0..2 * count)
        .map(|row| (meaning == Meaning::Dates && times.has(row)).then(|| times.get(row)))
        .collect())
}

pub(super) fn read(table: Table, series: &Series, options: &ReadOptions) -> Result<TradeList> {
    if table.head.sample.is_empty() && !table.head.has_header() {
        return Ok(TradeList::default());
    }
    let mut columns = Columns::find(&table.head)?;
    // Backtests on prices without dates write bar numbers as their times.
    if let [Some(entry), _] = columns.times
        && table.head.looks[entry] == Look::Number
        && table.head.cells(entry).all(|cell| {
            cell.rough(crate::DecimalMark::Point).is_none_or(|number| number < 1e4 || !series.has_times())
        })
    {
        columns.indexes = if columns.indexes[0].is_some() { columns.indexes } else { columns.times };
        columns.times = [None; 2];
    }
    let hint = mark_hint(&table.head, options.decimal);
    let mut scanned = Scanned::new(table, &columns.wants())?;
    let dated = columns.times[0].filter(|&column| scanned.head.looks[column] == Look::Date);
    let end = if dated.is_some() && columns.indexes[0].is_none() {
        kept_rows(&mut scanned, dated, |_| false).end
    } else {
        scanned.rows
    };
    let (rows, _) = own_rows(&mut scanned, columns.symbol, series, 0..end)?;

    let times = columns.times[0]
        .zip(columns.times[1])
        .map(|(entry, exit)| times(&mut scanned, [entry, exit], options, &rows))
        .transpose()?;
    let mut read = |column| numbers(&mut scanned, column, hint, &rows);
    let indexes = [read(columns.indexes[0])?, read(columns.indexes[1])?];
    let (prices, sizes) = ([read(columns.prices[0])?, read(columns.prices[1])?], read(columns.size)?);
    let [sides, shorts, statuses] = [columns.side, columns.is_short, columns.status]
        .map(|column| column.map(|column| scanned.labels(column)));

    let mut listed = Vec::new();
    for &row in &rows {
        let word = |labels: &Option<(Uniform<u32>, Vec<String>)>| {
            labels.as_ref().map_or(String::new(), |(ids, words)| words[ids.get(row) as usize].to_lowercase())
        };
        let number =
            |values: &Option<crate::column::Values>| values.as_ref().and_then(|values| values.float(row));
        let bars = |end: usize| {
            let time = times.as_ref().and_then(|times| times[end * scanned.rows + row]);
            let column = if time.is_some() { columns.times[end] } else { columns.indexes[end] };
            locate(series, time, number(&indexes[end]))
                .map_err(|(text, why)| refuse(&scanned, row, column, &text, why))
        };
        let no_entry = || {
            refuse(
                &scanned,
                row,
                columns.times[0].or(columns.indexes[0]),
                "",
                "leaves the trade without an entry".into(),
            )
        };
        let entry = bars(0)?.ok_or_else(no_entry)?;
        let exit = if word(&statuses) == "open" { None } else { bars(1)? };
        let (side, size) = (word(&sides), number(&sizes));
        let side = match side_of(&side) {
            Some(side) => side,
            None if !is_missing(&side) => {
                return Err(refuse(
                    &scanned,
                    row,
                    columns.side,
                    &side,
                    "is not a side; use long or short".into(),
                ));
            }
            None if size.is_some_and(|size| size < 0.0) || ["true", "1"].contains(&&*word(&shorts)) => {
                Side::Short
            }
            None => Side::Long,
        };
        let (open, last) = (exit.is_none(), series.len() - 1..series.len());
        let trade = ListedTrade {
            side,
            entry: entry.start,
            exit: 0,
            open,
            size: size.map(f64::abs),
            entry_price: number(&prices[0]),
            exit_price: number(&prices[1]).filter(|_| !open),
            place: scanned.place(row).to_string(),
        };
        listed.push((row, entry, exit.unwrap_or(last), trade));
    }

    listed.sort_by_key(|(_, entry, exit, _)| (entry.start, exit.start));
    let mut trades: Vec<ListedTrade> = Vec::new();
    for (row, entry, exit, mut trade) in listed {
        // Of several bars with one time, take the first that keeps the trades apart.
        trade.entry = trades.last().map_or(0, |before| before.exit).clamp(entry.start, entry.end - 1);
        trade.exit = trade.entry.clamp(exit.start, exit.end - 1);
        let when = |bar: usize| series.time(bar).map_or(format!("bar {bar}"), |time| time.to_string());
        let why = match trades.last() {
            _ if trade.exit < trade.entry => {
                format!("the trade closes on {}, before it opens on {}", when(trade.exit), when(trade.entry))
            }
            Some(before) if trade.entry < before.exit => format!(
                "trades overlap: this one opens on {}, before the one of {} closes on {}",
                when(trade.entry),
                before.place,
                when(before.exit)
            ),
            _ => {
                trades.push(trade);
                continue;
            }
        };
        return Err(Error::new(why).at(scanned.place(row)));
    }
    Ok(TradeList { trades, warnings: scanned.head.warnings })
}
