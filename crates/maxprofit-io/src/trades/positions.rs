//! A column of positions. Each is held from its row to the next, so a trade runs from one change to the next.

use maxprofit::Side;

use super::sheet::{locate, named, numbers, own_rows, refuse, symbol_column};
use super::{ListedTrade, TradeList};
use crate::assemble::Scanned;
use crate::column::{Kind, Meaning};
use crate::error::{Error, Result};
use crate::options::ReadOptions;
use crate::roles::{columns_of, find_times, mark_hint};
use crate::series::Series;
use crate::table::{Head, Look, Table, Want};

const POSITION: &str = "position positions pos signal signals side direction label labels";

fn position_column(head: &Head, others: &[usize]) -> Result<usize> {
    let mut numbers = (0..head.width()).filter(|column| {
        !others.contains(column) && (head.looks[*column] == Look::Number || head.width() == 1)
    });
    let only = numbers.next().filter(|_| numbers.next().is_none());
    named(head, POSITION).or(only).ok_or_else(|| {
        Error::new(format!("needs a column named position, of 1, 0 and -1; {}", columns_of(head)))
    })
}

pub(super) fn read(table: Table, series: &Series, options: &ReadOptions) -> Result<TradeList> {
    let head = &table.head;
    let unnamed_index = (head.width() > 1
        && head.has_header()
        && head.names[0].text.is_empty()
        && head.looks[0] == Look::Number)
        .then_some(0);
    let (index, symbol) = (
        named(head, "index bar idx").filter(|&column| head.looks[column] == Look::Number),
        symbol_column(head),
    );
    // The time at which a label became known is not the label's time.
    let taken: Vec<usize> =
        [index, symbol, named(head, "knowntime"), named(head, "period"), named(head, POSITION)]
            .into_iter()
            .flatten()
            .collect();
    let time = find_times(head, None, &taken);
    let index = index.or(unnamed_index.filter(|_| time.is_none()));
    let others: Vec<usize> =
        time.iter().flat_map(|time| time.columns()).chain(index).chain(symbol).chain(unnamed_index).collect();
    let (position, hint) = (position_column(head, &others)?, mark_hint(head, options.decimal));
    let mut wants: Vec<Want> =
        time.iter().flat_map(|time| time.columns()).map(|column| Want::new(column, Kind::Time)).collect();
    wants.extend([Some(position), index].into_iter().flatten().map(|column| Want::new(column, Kind::Number)));
    wants.extend(symbol.map(|column| Want::new(column, Kind::Label)));

    let mut scanned = Scanned::new(table, &wants)?;
    let count = scanned.rows;
    let (mut rows, ids) = own_rows(&mut scanned, symbol, series, 0..count)?;
    let (times, faults) = scanned.times(time, options.date_order, &ids)?;
    if let Some((column, fault)) = faults.iter().find(|(_, fault)| rows.binary_search(&fault.row).is_ok()) {
        return Err(scanned.blame(*column, fault));
    }
    let times = times.filter(|(_, meaning)| *meaning == Meaning::Dates).map(|(times, _)| times);
    let (positions, indexes) =
        (numbers(&mut scanned, Some(position), hint, &rows)?, numbers(&mut scanned, index, hint, &rows)?);
    if let (Some(times), Some(&first), Some(&last)) = (&times, rows.first(), rows.last())
        && times.micros[first] > times.micros[last]
    {
        rows.reverse();
    }
    // Rows that match the bars one for one need no search, and keep their order where clock times repeat.
    let same_time = |(bar, &row): (usize, &usize)| match (&times, series.time(bar)) {
        (Some(times), Some(own)) => own.compare(times.get(row)).is_eq(),
        _ => indexes.is_none(),
    };
    let bar_for_bar = rows.len() == series.len() && rows.iter().enumerate().all(same_time);
    if !bar_for_bar && times.is_none() && indexes.is_none() && !rows.is_empty() {
        return Err(Error::new(format!(
            "has {} positions for {} bars, and no times or indexes to place them by",
            rows.len(),
            series.len()
        )));
    }

    let mut held: Vec<(usize, usize, Option<Side>)> = Vec::with_capacity(rows.len());
    let mut gaps = 0;
    for (nth, &row) in rows.iter().enumerate() {
        let (own_time, own_index) = (
            times.as_ref().map(|times| times.get(row)),
            indexes.as_ref().and_then(|values| values.float(row)),
        );
        let column = time.filter(|_| own_time.is_some()).map(|time| time.time).or(index);
        let bars = if bar_for_bar { Ok(Some(nth..nth + 1)) } else { locate(series, own_time, own_index) };
        let bars = bars.and_then(|bars| bars.ok_or((String::new(), "leaves the row without a bar".into())));
        let bars = bars.map_err(|(text, why)| refuse(&scanned, row, column, &text, why))?;
        let side = match positions.as_ref().and_then(|values| values.float(row)) {
            Some(1.0) => Some(Side::Long),
            Some(-1.0) => Some(Side::Short),
            Some(0.0) => None,
            Some(other) => {
                return Err(refuse(
                    &scanned,
                    row,
                    Some(position),
                    &other.to_string(),
                    "is not a position; use 1, 0 or -1".into(),
                ));
            }
            None => {
                gaps += 1;
                None
            }
        };
        let next = held.last().map(|last| last.0 + 1).filter(|next| bars.contains(next));
        held.push((next.unwrap_or(bars.start), row, side));
    }
    held.sort_by_key(|&(bar, row, _)| (bar, times.as_ref().map(|times| times.micros[row])));

    let mut trades: Vec<ListedTrade> = Vec::new();
    for (bar, row, side) in held {
        let current = trades.last_mut().filter(|trade| trade.open);
        if current.as_ref().map(|trade| trade.side) == side {
            continue;
        }
        if let Some(trade) = current {
            (trade.exit, trade.open) = (bar, false);
        }
        // A position taken on the last bar is held for no time at all.
        trades.extend(side.filter(|_| bar + 1 < series.len()).map(|side| ListedTrade {
            side,
            entry: bar,
            exit: series.len() - 1,
            open: true,
            size: None,
            entry_price: None,
            exit_price: None,
            place: scanned.place(row).to_string(),
        }));
    }
    let mut warnings = scanned.head.warnings;
    warnings.extend(
        (gaps > 0).then(|| format!("{} without a position counted as 0", crate::error::counted(gaps, "row"))),
    );
    Ok(TradeList { trades, warnings })
}
