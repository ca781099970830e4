//! The method, its tables and the best path, told to someone who is learning it.

use std::io;

use maxprofit::textbook::Table;
use maxprofit::{Number, Trade};

use super::Explained;
use crate::render::figures::{Figures, amount, counted};
use crate::render::grid::{Column, Value, when};
use crate::render::page::{BOLD, DIM, GLUE, GREEN, PLAIN, Page};

/// What a cell means, its recurrence, and why.
type Step = (&'static str, &'static str, &'static str);

const LOCAL_GLOBAL: [Step; 2] = [
    (
        "local[i][j] is the best profit from at most j trades, if the last one sells on bar i.",
        "local[i][j] = max(global[i-1][j-1], local[i-1][j] + p[i] - p[i-1])",
        "Either that trade starts on bar i, after at most j-1 others, and has gained nothing yet; or it is the \
         one that sold a bar earlier, held one bar longer.",
    ),
    (
        "global[i][j] is the best profit from at most j trades by bar i, whenever they sell.",
        "global[i][j] = max(global[i-1][j], local[i][j])",
        "Either nothing sells on bar i, or the last trade does. Row 0 and column 0 of both tables are 0, and \
         each row needs only the one above, so n bars and k trades take O(nk) time.",
    ),
];

const TABLE: [Step; 1] = [(
    "dp[i][j] is the best profit from at most j trades by bar i.",
    "dp[i][j] = max(dp[i-1][j], max over b < i of p[i] - p[b] + dp[b-1][j-1])",
    "Either nothing sells on bar i; or the last trade does, bought on some bar b, after at most j-1 others that \
     ended before b. Row -1, row 0 and column 0 are 0. Each cell tries every b, so n bars and k trades take \
     O(n²k) time.",
)];

/// Columns up to this one show even if they repeat the one before.
const ALWAYS_SHOWN: usize = 3;

pub(super) fn show(explained: &Explained, page: &mut Page) -> io::Result<()> {
    for (meaning, recurrence, reason) in if explained.local.is_some() { &LOCAL_GLOBAL[..] } else { &TABLE } {
        page.say(meaning, PLAIN)?;
        page.say_after("    ", &in_one_piece(recurrence), BOLD)?;
        page.say(reason, PLAIN)?;
        page.gap()?;
    }
    let Some(last_row) = explained.total.last() else {
        return page.say("There are no bars, so the tables are empty and the profit is 0.", PLAIN);
    };
    tables(explained, page)?;
    for (nth, trade) in explained.best.trades().enumerate() {
        page.gap()?;
        let (entry, exit) = (amount(trade.entry_price), amount(trade.exit_price));
        let deal = format!("buy on bar {} at {entry}, sell on bar {} at {exit}", trade.entry, trade.exit);
        page.say(&format!("Trade {}: {deal}, gain {}.", nth + 1, amount(trade.profit)), BOLD)?;
        let steps = match &explained.local {
            Some(local) => through_local(local, &explained.total, &trade, nth + 1),
            None => vec![("  ", in_one_jump(&explained.total, &trade, nth + 1))],
        };
        steps.iter().try_for_each(|(lead, step)| page.say_after(lead, &in_one_piece(step), PLAIN))?;
    }
    let (i, j, trades) = (explained.total.len() - 1, last_row.len() - 1, explained.best.spans().len());
    let spare = match trades {
        _ if trades == j => String::new(),
        0 => " The price never rises, so no trade pays.".to_owned(),
        _ => format!(" It takes only {}; more add nothing.", counted(trades, "trade")),
    };
    page.gap()?;
    let answer = format!("{}[{i}][{j}] = {}", explained.total_name(), amount(last_row[j]));
    page.say(&format!("The answer is the last cell: {answer}.{spare}"), BOLD)
}

/// Side by side, or in several pieces where the screen is too narrow.
fn tables(explained: &Explained, page: &mut Page) -> io::Result<()> {
    let (part, prices, limit) = (&explained.part, explained.part.prices(), explained.total[0].len() - 1);
    let rows = || explained.tables().flat_map(|(_, table)| table);
    let repeats = |j: usize| j > ALWAYS_SHOWN && rows().all(|row| row[j] == row[j - 1]);
    let shown = (0..=limit).rfind(|&j| !repeats(j)).unwrap_or(0);
    let figures: Figures = rows().flatten().copied().collect();
    let cell = |name: &str, table: &Table, i: usize, j: usize| match explained.is_on_path(name, i, j) {
        true => Value::Text(format!("[{}]", figures.show(table[i][j])).into(), GREEN.bold()),
        false => Value::text(format!("{} ", figures.show(table[i][j]))),
    };

    let price_figures: Figures = (0..prices.len()).filter_map(|bar| prices.bid(bar)).collect();
    let price = |i: usize| prices.bid(i).map_or("-".to_owned(), |price| price_figures.show(price));
    let time = |i: usize| part.time(i).map(when).unwrap_or_default();
    let lead = (0..prices.len()).map(|i| price(i).len().max(5) + time(i).len() + 7).max().unwrap_or(0);
    let widest = rows().flatten().map(|&value| figures.show(value).len() + 2).max().unwrap_or(0);
    let fitting = (page.screen.width.unwrap_or(120).saturating_sub(lead) / (widest.max(6) + 2)).max(1);

    let columns_of = |(name, table)| (0..=shown).map(move |j| (name, table, j));
    let all: Vec<(&str, &Table, usize)> = explained.tables().flat_map(columns_of).collect();
    let groups = all.chunks(if all.len() <= fitting { all.len() } else { shown + 1 });
    for piece in groups.flat_map(|group| group.chunks(fitting)) {
        let titles = piece.iter().map(|(name, _, j)| Column::right(format!("{name}\nj={j} ")));
        let lead = [Column::right("bar\ni"), Column::left("time"), Column::right("price\np[i]")];
        let row = |i: usize| {
            let cells = piece.iter().map(|&(name, table, j)| cell(name, table, i, j));
            [Value::Count(i), Value::text(time(i)), Value::text(price(i))]
                .into_iter()
                .chain(cells)
                .collect::<Vec<_>>()
        };
        page.grid(&lead.into_iter().chain(titles).collect::<Vec<_>>(), || (0..prices.len()).map(row))?;
        page.gap()?;
    }
    let notes = [
        Some(
            "Brackets mark the best path. It moves down a row with each bar, and right with each new trade.",
        ),
        (shown < limit).then_some("Further columns repeat the last."),
        (prices.missing() > 0).then_some("A missing bar (-) repeats a neighbour's price."),
    ];
    page.say(&notes.into_iter().flatten().collect::<Vec<_>>().join(" "), DIM)
}

/// Keeps each sum on one line.
fn in_one_piece(formula: &str) -> String {
    formula.replace(" + ", &format!("{GLUE}+{GLUE}")).replace(" - ", &format!("{GLUE}-{GLUE}"))
}

/// `(5 - 1)`, or `(5 - (-1))`.
fn rise(trade: &Trade) -> String {
    let entry = amount(trade.entry_price);
    let entry = if trade.entry_price < Number::ZERO { format!("({entry})") } else { entry };
    format!("({} - {entry})", amount(trade.exit_price))
}

fn through_local(local: &Table, global: &Table, trade: &Trade, j: usize) -> Vec<(&'static str, String)> {
    let Trade { entry, exit, .. } = *trade;
    let [banked, held, before] = [local[entry][j], local[exit][j], global[exit - 1][j]].map(amount);
    let start = match entry {
        0 => format!("local[0][{j}] = 0, as all of row 0 is."),
        _ => format!("local[{entry}][{j}] = global[{}][{}] = {banked}, the profit so far.", entry - 1, j - 1),
    };
    let choice = format!("max(global[{}][{j}], local[{exit}][{j}]) = max({before}, {held})", exit - 1);
    vec![
        ("  Buy:  ", start),
        (
            "  Hold: ",
            format!(
                "each bar adds its price change, so local[{exit}][{j}] = {banked} + {} = {held}.",
                rise(trade)
            ),
        ),
        ("  Sell: ", format!("global[{exit}][{j}] = {choice} = {}.", amount(global[exit][j]))),
    ]
}

fn in_one_jump(dp: &Table, trade: &Trade, j: usize) -> String {
    let Trade { entry, exit, .. } = *trade;
    let banked = amount(entry.checked_sub(1).map_or(Number::ZERO, |row| dp[row][j - 1]));
    let sum = format!("p[{exit}] - p[{entry}] + dp[{}][{}]", entry as i64 - 1, j - 1);
    format!(
        "With b = {entry}, dp[{exit}][{j}] = {sum} = {} + {banked} = {}.",
        rise(trade),
        amount(dp[exit][j])
    )
}
