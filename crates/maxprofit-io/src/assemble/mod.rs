//! From a table to its series: scan the chosen columns, split the rows by symbol, and put them in time order.

mod checks;
mod notes;
mod order;
mod part;
mod scanned;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use notes::kept_rows;
pub(crate) use order::Rows;
pub(crate) use part::Quotes;
pub(crate) use scanned::Scanned;

use self::part::Part;
use crate::column::{Fault, Kind, NumberColumn};
use crate::error::{Error, Result, counted, quoted, some_of};
use crate::options::ReadOptions;
use crate::roles::{self, Pick, Plan};
use crate::series::Series;
use crate::table::{Head, Look, Origin, Table, Want};

/// What a table is called.
#[derive(Clone)]
pub(crate) struct Label {
    /// The source, as messages name it.
    pub source: Arc<str>,
    /// The symbol of a series for which the data gives none.
    pub stem: String,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub series: Vec<Series>,
    pub warnings: Vec<String>,
    pub errors: Vec<Error>,
    /// The symbols that `--symbol` passed over.
    pub unwanted: Vec<String>,
    /// The entries of `--symbol` that found a series.
    pub matched: Vec<usize>,
}

/// A price column, or a pair of them, that is being read.
struct Chosen {
    pick: Pick,
    /// What sets this column's series apart from the others of the table.
    name: Option<String>,
    /// The bad cells, with their columns.
    faults: Vec<(usize, Fault)>,
}

fn wants(head: &Head, plan: &Plan) -> Vec<Want> {
    let picks = plan.choices.iter().flat_map(|choice| choice.0.iter().flatten());
    let prices = picks.flat_map(|pick| {
        pick.columns().map(|column| Want { column, kind: Kind::Number, zero_with: pick.zero_with.clone() })
    });
    let times =
        plan.times.iter().flat_map(|times| times.columns()).map(|column| Want::new(column, Kind::Time));
    let mut wants: Vec<Want> =
        times.chain(plan.symbol.map(|column| Want::new(column, Kind::Label))).chain(prices).collect();
    // Without times, only the first column can show that the last row is a total.
    if plan.times.is_none() && head.may_have_notes() && wants.iter().all(|want| want.column != 0) {
        wants.push(Want::new(0, if head.looks[0] == Look::Number { Kind::Number } else { Kind::Label }));
    }
    wants
}

/// Takes each choice's first set that is not empty, with its columns.
fn choose(
    plan: &Plan,
    scanned: &mut Scanned,
    warnings: &mut Vec<String>,
) -> Result<Vec<(Pick, Vec<NumberColumn>)>> {
    let (mut chosen, mut empty) = (Vec::new(), Vec::new());
    // A list may be empty or all gaps, and so may a frame: there is no other column that could have been meant.
    let may_be_blank = scanned.head.width() == 1 || scanned.rows == 0;
    for choice in &plan.choices {
        let before = chosen.len();
        for pick in &choice.0.iter().flat_map(|set| set.iter().map(Some).chain([None])).collect::<Vec<_>>() {
            let Some(pick) = pick else {
                if chosen.len() > before {
                    break;
                }
                continue;
            };
            let columns: Vec<NumberColumn> = pick.columns().map(|column| scanned.numbers(column)).collect();
            let has_number = || (0..columns[0].len()).any(|row| columns[0].has_value(row));
            if may_be_blank || if pick.on_trial { has_number() } else { !columns[0].is_blank() } {
                chosen.push(((*pick).clone(), columns));
            }
        }
        empty.extend(
            choice
                .columns()
                .next()
                .filter(|_| chosen.len() == before)
                .map(|column| scanned.head.title(column)),
        );
    }
    if chosen.is_empty() {
        let (columns, others) = (some_of(empty), roles::columns_of(&scanned.head));
        return Err(Error::new(format!(
            "there are no prices in column {columns}; choose another with --column; {others}"
        )));
    }
    if !empty.is_empty() {
        warnings.push(format!(
            "left out {} without any price: {}",
            counted(empty.len(), "column"),
            some_of(empty)
        ));
    }
    Ok(chosen)
}

fn column_name(head: &Head, pick: &Pick) -> Option<String> {
    let name = |column: usize| match &head.names[column].text {
        text if text.is_empty() => (column + 1).to_string(),
        text => text.clone(),
    };
    (head.has_header() || head.width() > 1).then(|| pick.columns().map(name).collect::<Vec<_>>().join("/"))
}

/// The ticker, the column's name, or both: as much as tells the table's series apart.
fn series_names(head: &Head, picks: &[&Pick]) -> Vec<Option<String>> {
    let ticker = |pick: &Pick| head.names[pick.price].ticker.clone();
    let tickers: std::collections::HashSet<_> = picks.iter().map(|pick| ticker(pick)).collect();
    let name = |pick: &&Pick| {
        let column = column_name(head, pick)
            .filter(|_| tickers.len() < picks.len() || pick.is_symbol && ticker(pick).is_none());
        joined(ticker(pick).as_deref(), column.as_deref())
    };
    picks.iter().map(name).collect()
}

fn joined(symbol: Option<&str>, column: Option<&str>) -> Option<String> {
    symbol
        .zip(column)
        .map(|(symbol, column)| format!("{symbol}:{column}"))
        .or(symbol.or(column).map(str::to_owned))
}

/// Reads all series of a table.
pub(crate) fn read(table: Table, label: &Label, options: &ReadOptions) -> Result<Outcome> {
    if table.head.sample.is_empty() && table.head.may_have_notes() {
        return Err(Error::new("has no rows of prices"));
    }
    let mut plan = roles::plan(&table.head, options)?;
    let wants = wants(&table.head, &plan);
    let mut scanned = Scanned::new(table, &wants)?;
    let mut outcome = Outcome { warnings: std::mem::take(&mut plan.warnings), ..Outcome::default() };
    let picked = choose(&plan, &mut scanned, &mut outcome.warnings)?;

    let has_price = |row| picked.iter().any(|(_, columns)| columns[0].has_value(row));
    let kept = notes::kept_rows(&mut scanned, plan.times.map(|times| times.time), has_price);
    let (ids, symbols) = plan.symbol.map(|column| scanned.labels(column)).unwrap_or_default();
    let (times, mut row_faults) = scanned.times(plan.times, options.date_order, &ids)?;

    let names = series_names(&scanned.head, &picked.iter().map(|(pick, _)| pick).collect::<Vec<_>>());
    let (mut chosen, mut quotes) = (Vec::new(), Vec::new());
    for ((pick, columns), name) in picked.into_iter().zip(names) {
        let (finished, faults) = Quotes::finish(&pick, columns, plan.hint, &mut scanned);
        quotes.push(finished);
        chosen.push(Chosen { pick, name, faults });
    }
    outcome.warnings.append(&mut scanned.head.warnings);

    // The first bad row of each series, which a column's own bad cell may precede.
    row_faults.extend(std::mem::take(&mut scanned.misshapen).into_iter().map(|fault| (usize::MAX, fault)));
    let first_faults = |faults: &[(usize, Fault)]| {
        let mut first = std::collections::HashMap::<u32, (usize, Error)>::new();
        for (column, fault) in faults.iter().filter(|(_, fault)| kept.has(fault.row)) {
            let id = ids.get(fault.row);
            if first
                .get(&id)
                .is_none_or(|(row, _)| fault.row < *row || fault.row == *row && *column == usize::MAX)
            {
                first.insert(id, (fault.row, scanned.blame(*column, fault)));
            }
        }
        first
    };
    let bad_rows = first_faults(&row_faults);
    let bad_cells: Vec<_> = chosen.iter().map(|chosen| first_faults(&chosen.faults)).collect();

    let head = &scanned.head;
    let unnamed = head.symbol.as_deref().unwrap_or(&label.stem);
    let mut jobs = Vec::new();
    for (id, rows) in kept.by_series(&ids, symbols.len()) {
        let symbol = symbols.get(id as usize).map(String::as_str);
        let mut series = Vec::new();
        for (at, chosen) in chosen.iter().enumerate() {
            let full = joined(symbol, chosen.name.as_deref()).unwrap_or_else(|| unnamed.to_owned());
            let is_called = |wanted: &String| {
                let names = [Some(&*full), symbol, head.names[chosen.pick.price].ticker.as_deref()];
                names.iter().flatten().any(|name| name.to_lowercase() == wanted.trim().to_lowercase())
            };
            let matched: Vec<usize> =
                (0..options.symbols.len()).filter(|&nth| is_called(&options.symbols[nth])).collect();
            let fault =
                [bad_rows.get(&id), bad_cells[at].get(&id)].into_iter().flatten().min_by_key(|(row, _)| *row);
            match (fault, &quotes[at]) {
                _ if matched.is_empty() && !options.symbols.is_empty() => outcome.unwanted.push(full),
                (Some((_, error)), _) | (_, Err(error)) => outcome.errors.push(error.clone()),
                _ if symbol == Some("") => {
                    let row = rows.as_ref().map_or(0, |rows| rows[0] as usize);
                    let fault = Fault { row, text: "".into(), why: "leaves the row without a symbol".into() };
                    outcome.errors.push(scanned.blame(plan.symbol.unwrap_or(0), &fault));
                }
                _ => series.push((at, full)),
            }
            outcome.matched.extend(matched);
        }
        jobs.extend((!series.is_empty()).then_some((rows, series)));
    }

    let whole = Part::new(times, quotes.into_iter().map(Result::ok).collect(), kept.end);
    let finish = |mut part: Part, wanted: Vec<(usize, String)>| {
        let disorder = part.put_in_order().map(|row| scanned.place(row));
        let rows = Some(Arc::new(part.rows)).filter(|_| true);
        let times = part.times.map(Arc::new);
        let one = |(at, symbol): (usize, String)| {
            let (pick, quotes) = (&chosen[at].pick, part.quotes[at].take()?);
            let series =
                Series::new(symbol, column_name(head, pick), label.source.clone(), quotes, times.clone());
            let rows = rows.clone()?;
            let findings =
                checks::inspect(&series, head.role(pick.price), disorder, |bar| scanned.place(rows.get(bar)));
            let series = if head.origin == Origin::Typed { series.with_rows(rows) } else { series };
            Some(findings.map(|findings| (series, findings)))
        };
        wanted.into_iter().filter_map(one).collect::<Vec<_>>()
    };
    let results = match jobs.pop_if(|(rows, _)| rows.is_none()) {
        Some((_, wanted)) => finish(whole, wanted),
        None => jobs
            .into_par_iter()
            .flat_map_iter(|(rows, wanted)| finish(whole.select(rows.unwrap_or_default()), wanted))
            .collect(),
    };

    let mut findings = Vec::new();
    for result in results {
        match result {
            Ok((series, found)) => {
                findings.push((quoted(series.symbol()), found));
                outcome.series.push(series);
            }
            Err(error) => outcome.errors.push(error),
        }
    }
    outcome.errors.dedup();
    outcome.warnings.extend(checks::warnings(&findings));
    Ok(outcome)
}
