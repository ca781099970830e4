//! Finds the table in a JSON document, however it is wrapped.
//!
//! Every array, and every object keyed by time, is a run of rows. Runs of plain values that are equally long
//! are the columns of one table. Among tables, the names of the column table choose, as they do among columns;
//! and tables that look alike are the series of several symbols.

use std::borrow::Cow;

use super::value::Value;
use crate::error::{Error, Result, quoted, some_of};
use crate::open::{Context, Purpose};
use crate::roles::names::{self, Role, plain};
use crate::table::Look;

/// Rows, with what the wrapper says about them.
#[derive(Clone, Default)]
pub(super) struct Run<'a> {
    /// The key under which the rows lie.
    pub name: Cow<'a, str>,
    pub symbol: Option<Cow<'a, str>>,
    /// The time of each row, if the rows are keyed or indexed by it.
    pub keys: Vec<Value<'a>>,
    pub rows: Vec<Value<'a>>,
    /// The names of the cells of rows that are arrays.
    pub header: Vec<Value<'a>>,
}

pub(super) enum Found<'a> {
    /// One run after another.
    Rows(Vec<Run<'a>>),
    /// One run beside another.
    Columns(Vec<Run<'a>>),
}

fn role(name: &str) -> Option<Role> {
    names::field(name).map(|field| field.role)
}

fn is_keyed(entries: &[(Value, Value)]) -> bool {
    // pandas keys rows by their number where there are no times.
    let is_time = |(key, _): &(Value, Value)| match key.cell().look() {
        Look::Number => key.text().len() >= 8 || entries[0].0.text() == "0" || entries[0].1.is_scalar(),
        look => look == Look::Date,
    };
    !entries.is_empty() && entries.iter().take(8).all(is_time)
}

fn holds_rows(value: Value) -> bool {
    let entries = value.entries();
    value.is_array() || is_keyed(&entries) || entries.iter().any(|&(_, value)| holds_rows(value))
}

/// Whether an item of an array is a row, rather than a wrapper of more rows.
fn is_row(item: Value) -> bool {
    let is_field = |&(key, value): &(Value, Value)| {
        value.is_scalar()
            && (role(&key.text()).is_some_and(Role::is_price)
                || ["c", "p"].contains(&&*key.text())
                || plain(&key.text()).starts_with("entry"))
    };
    match item.is_array() {
        true => item.items().first().is_none_or(|first| first.is_scalar()),
        false => item.entries().iter().any(is_field) || !holds_rows(item),
    }
}

/// The symbol that an object gives, itself or in an object such as `meta`.
fn symbol_in<'a>(entries: &[(Value<'a>, Value<'a>)], deeper: bool) -> Option<Cow<'a, str>> {
    let is_symbol = |(key, value): &&(Value, Value)| {
        value.is_scalar() && !value.cell().is_empty() && role(&key.text()) == Some(Role::Symbol)
    };
    let inside = || {
        entries
            .iter()
            .filter(|(key, _)| deeper && plain(&key.text()).starts_with("meta"))
            .find_map(|(_, value)| symbol_in(&value.entries(), false))
    };
    entries.iter().find(is_symbol).map(|(_, value)| value.text()).or_else(inside)
}

fn collect<'a>(value: Value<'a>, mut run: Run<'a>, runs: &mut Vec<Run<'a>>) {
    if value.is_array() {
        let items = value.items();
        if items.last().is_none_or(|&last| is_row(last) && is_row(items[0])) {
            run.keys = if run.keys.len() == items.len() { run.keys } else { Vec::new() };
            runs.push(Run { rows: items, ..run });
        } else {
            items.into_iter().for_each(|item| {
                collect(
                    item,
                    Run { name: run.name.clone(), symbol: run.symbol.clone(), ..Run::default() },
                    runs,
                )
            });
        }
        return;
    }
    let entries = value.entries();
    if is_keyed(&entries) {
        (run.keys, run.rows) = entries.into_iter().unzip();
        return runs.push(run);
    }
    let beside = |names: &[&str]| {
        entries.iter().find(|(key, value)| value.is_array() && names.contains(&&*plain(&key.text())))
    };
    let (header, symbol) =
        (beside(&["columns", "columnnames", "fields", "headers"]), symbol_in(&entries, true).or(run.symbol));
    let index = beside(&["index"]).filter(|_| beside(&["data"]).is_some());
    for entry @ &(key, value) in entries.iter().filter(|(_, value)| !value.is_scalar()) {
        if Some(entry) != header && Some(entry) != index {
            // Only the likely holders of the rows get these, since a wrapper may have very many keys.
            let is_data = ["data", "rows", "values", "item", "items"].contains(&&*plain(&key.text()));
            let [keys, header] = [index, header]
                .map(|list| list.filter(|_| is_data).map_or_else(Vec::new, |(_, list)| list.items()));
            collect(
                value,
                Run { name: key.text(), symbol: symbol.clone(), keys, header, rows: Vec::new() },
                runs,
            );
        }
    }
}

impl Run<'_> {
    fn is_column(&self) -> bool {
        self.rows.iter().take(8).all(|row| row.is_scalar())
    }

    /// The keys of a row that is an object, or the number of cells of one that is an array.
    fn form(&self) -> (Vec<Cow<'_, str>>, usize) {
        (self.rows[0].entries().iter().map(|(key, _)| key.text()).collect(), self.rows[0].items().len())
    }

    fn has_numbers(&self) -> bool {
        fn any(value: Value) -> bool {
            match value.is_scalar() {
                true => value.cell().look() == Look::Number,
                false => {
                    value.items().into_iter().chain(value.entries().into_iter().map(|entry| entry.1)).any(any)
                }
            }
        }
        self.rows.iter().take(8).chain(self.rows.last()).any(|&row| any(row))
    }

    /// The lower, the more surely these are the prices.
    fn rank(&self, given: &[String]) -> (bool, Option<Role>) {
        if given.iter().any(|given| plain(given) == plain(&self.name)) {
            return (false, None);
        }
        let inside = self
            .form()
            .0
            .iter()
            .chain(&self.header.iter().map(|name| name.text()).collect::<Vec<_>>())
            .filter_map(|key| role(key))
            .min();
        let named =
            role(&self.name).filter(|&role| role <= Role::Price).or(inside.filter(|&role| role <= Role::Ask));
        (named.is_none(), named)
    }
}

pub(super) fn find<'a>(roots: Vec<Value<'a>>, context: &Context) -> Result<Found<'a>> {
    let &[root] = &roots[..] else { return Ok(Found::Rows(vec![Run { rows: roots, ..Run::default() }])) };
    let mut runs = Vec::new();
    collect(root, Run::default(), &mut runs);
    let wanted: &[&str] = match context.purpose {
        Purpose::Prices => &[],
        Purpose::Trades => &["trades"],
        Purpose::Positions => &["labels", "positions"],
    };
    if runs.iter().any(|run| wanted.contains(&&*run.name)) {
        runs.retain(|run| wanted.contains(&&*run.name));
        return Ok(Found::Rows(runs));
    }
    let had_runs = !runs.is_empty();
    runs.retain(|run| !run.rows.is_empty());
    let given = &context.options.columns;
    let has_numbers = runs.iter().any(Run::has_numbers);
    let candidates = || runs.iter().filter(|run| run.has_numbers() || !has_numbers);
    let Some(best) =
        candidates().min_by_key(|run| (run.rank(given), std::cmp::Reverse(run.rows.len()))).cloned()
    else {
        // An object of plain values is a line of JSON Lines, or a message from a server.
        let rows = if had_runs { Vec::new() } else { roots };
        return if had_runs && !root.is_array() {
            Err(Error::new("has no rows of prices"))
        } else {
            Ok(Found::Rows(vec![Run { rows, ..Run::default() }]))
        };
    };
    let aligned = |run: &Run| {
        run.is_column()
            && run.rows.len() == best.rows.len()
            && run.keys == best.keys
            && run.symbol == best.symbol
    };
    let (rank, form) = (best.rank(given), best.form());
    let rivals: Vec<&Run> =
        candidates().filter(|run| run.rank(given) == rank && run.is_column() == best.is_column()).collect();
    if best.is_column() && rivals.iter().all(|run| aligned(run)) {
        let is_short_time =
            |run: &&Run| run.is_column() && !aligned(run) && role(&run.name) == Some(Role::Time);
        if let Some(times) = runs.iter().find(is_short_time).filter(|_| best.keys.is_empty()) {
            let (times, prices) = (quoted(&times.name), quoted(&best.name));
            return Err(Error::new(format!("the lists {times} and {prices} differ in length")));
        }
        return Ok(Found::Columns(runs.iter().filter(|run| aligned(run)).cloned().collect()));
    }
    let alike = rivals.iter().all(|run| run.form() == form || !rank.0 && run.rows[0].is_object());
    if !alike
        || rivals.len() > 1
            && best.is_column()
            && best.keys.is_empty()
            && rivals.iter().any(|run| role(&run.name).is_some())
    {
        let names = some_of(rivals.iter().map(|run| quoted(&run.name)));
        return Err(Error::new(format!(
            "cannot tell which of the lists {names} holds the prices; choose with --column"
        )));
    }
    // Without symbols of their own, their keys tell them apart; pages of one series have the same key.
    let by_key =
        rivals.iter().any(|run| run.name != best.name) && rivals.iter().all(|run| run.symbol == best.symbol);
    let told_apart = |run: &Run<'a>| Run {
        symbol: if by_key { Some(run.name.clone()) } else { run.symbol.clone() },
        ..run.clone()
    };
    Ok(Found::Rows(rivals.into_iter().map(told_apart).collect()))
}
