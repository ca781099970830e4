//! The output for people: what was read, the rules, and the parts that several commands show.

use std::io;

use maxprofit::{Number, Outcome, Rules, Sides, Trade};
use maxprofit_io::{SAMPLE_CREDIT, Series};

use super::figures::{change, count, counted, growth, in_full, trade_return};
use super::grid::{Column, Value, when};
use super::page::{BOLD, DIM, GLUE, PLAIN, Page, clipped};
use super::{Answer, fields};
use crate::job::Part;

/// The most columns that a name from the input may take.
const NAME_WIDTH: usize = 32;

pub(super) fn write(mut page: Page, rules: &Rules, answers: &[impl Answer], summary: bool) -> io::Result<()> {
    if summary {
        page.say_after("Rules: ", &in_words(rules), PLAIN)?;
        page.gap()?;
        one_row_each(&mut page, answers)?;
    } else {
        for (nth, answer) in answers.iter().enumerate() {
            if nth > 0 {
                page.gap().and_then(|()| page.gap())?;
            }
            page.say(&what_was_read(answer.part()), BOLD)?;
            page.say_after("Rules: ", &in_words(answer.rules().unwrap_or(rules)), PLAIN)?;
            page.gap()?;
            answer.show(&mut page, rules)?;
        }
    }
    let notes = [
        (!summary && answers.len() > 3)
            .then(|| format!("--summary gives these {} results a row each.", count(answers.len()))),
        answers.iter().find_map(|answer| credit(answer.part().series)).map(str::to_owned),
    ];
    for note in notes.into_iter().flatten() {
        page.gap()?;
        page.say(&note, DIM)?;
    }
    page.finish()
}

/// Where the prices came from, if they came with the program.
pub fn credit(series: &Series) -> Option<&'static str> {
    (series.source() == "--sample").then_some(SAMPLE_CREDIT)
}

fn what_was_read(part: &Part) -> String {
    let (prices, mut text) = (part.prices(), clipped(part.series.symbol(), 2 * NAME_WIDTH));
    text.extend(part.window.period.as_ref().map(|period| format!(", {period}")));
    text += &format!(": {}", counted(prices.len(), "bar"));
    text.extend(part.series.column().map(|name| format!(" of column {}", clipped(name, NAME_WIDTH))));
    if let Some((first, last)) = part.time(0).zip(part.time(prices.len().saturating_sub(1))) {
        let [first, last] = [first, last].map(|time| when(time).replace(' ', GLUE));
        text += &format!(", {first} to {last}");
    }
    text.extend(
        Some(prices.missing()).filter(|&bars| bars > 0).map(|bars| format!(", {} missing", count(bars))),
    );
    text
}

fn in_words(rules: &Rules) -> String {
    let limit = rules.max_trades().map(|limit| format!("at most {}", counted(limit, "trade")));
    let phrases = limit.or(Some("any number of trades".into())).into_iter().chain(terms(rules));
    phrases.map(|rule| rule.replace(' ', GLUE)).collect::<Vec<_>>().join(", ")
}

/// A phrase for each rule but the limit on trades.
pub fn terms(rules: &Rules) -> Vec<String> {
    let (fee, rate) = (Number::from(rules.fee()), Number::from(rules.commission()));
    let side = match rules.side() {
        Sides::Both => "long or short".to_owned(),
        side => format!("{side} only"),
    };
    let sizing = match (rules.cash().map(in_full), rules.lot()) {
        (None, _) => "one share".to_owned(),
        (Some(cash), _) if rules.compound() => format!("compounding from {cash}"),
        (Some(cash), 1) => format!("all in from {cash} in whole shares"),
        (Some(cash), lot) => format!("all in from {cash} in lots of {}", count(lot as usize)),
    };
    let rules = [
        Some(side),
        Some(sizing),
        (fee != 0).then(|| format!("a fee of {}", in_full(fee))),
        (rate != 0).then(|| format!("{}% commission", in_full(rate * Number::from(100)))),
        (fee == 0 && rate == 0).then(|| "no fees".into()),
        (rules.min_hold() > 1).then(|| format!("held at least {}", counted(rules.min_hold(), "bar"))),
        (rules.cooldown() > 0).then(|| format!("a cooldown of {}", counted(rules.cooldown(), "bar"))),
        (rules.cooldown() == 0 && !rules.same_bar()).then(|| "no entry on an exit bar".into()),
    ];
    rules.into_iter().flatten().collect()
}

fn one_row_each(page: &mut Page, answers: &[impl Answer]) -> io::Result<()> {
    let name = |name: &str| Value::text(clipped(name, NAME_WIDTH));
    let row = |answer| -> (Vec<Column>, Vec<Value>) {
        let part = Answer::part(answer);
        let (prices, period) = (part.prices(), part.window.period.as_deref());
        let read = [
            (Column::left("Symbol"), name(part.series.symbol())),
            (Column::left("Period"), Value::maybe(period, name)),
            (Column::left("Column").spare(8), Value::maybe(part.series.column(), name)),
            (Column::left("From").spare(9), Value::maybe(part.time(0), Value::Time)),
            (
                Column::left("To").spare(9),
                Value::maybe(part.time(prices.len().saturating_sub(1)), Value::Time),
            ),
            (Column::right("Bars").spare(6), Value::Count(prices.len())),
            (
                Column::right("Missing").spare(7),
                Value::maybe(Some(prices.missing()).filter(|&bars| bars > 0), Value::Count),
            ),
        ];
        read.into_iter().chain(Answer::summary(answer)).unzip()
    };
    let columns = answers.first().map(|first| row(first).0).unwrap_or_default();
    let rows: Vec<Vec<Value>> = answers.iter().map(|answer| row(answer).1).collect();
    page.grid(&columns, || rows.iter())
}

/// The columns that a summary has for the best list.
pub fn best_in_brief(best: &Outcome) -> Vec<(Column, Value)> {
    vec![
        (Column::right("Trades"), Value::Count(best.trade_count)),
        (Column::right("Profit"), Value::Gain(best.profit)),
    ]
}

impl Page<'_> {
    /// Some outcomes, one under the other, each with its name and what the strategy captured of it.
    pub fn outcomes(&mut self, rules: &Rules, rows: &[(String, Outcome, Value)]) -> io::Result<()> {
        let columns = [
            Column::left(""),
            Column::right("Trades"),
            Column::right("Profit").spare(rules.cash().map_or(0, |_| 1)),
            Column::right("Final cash").paired(),
            Column::right("Return"),
            Column::right("Log return").spare(2),
            Column::right("Strategy captured"),
        ];
        let row = |(name, outcome, captured): &(String, Outcome, Value)| {
            [
                Value::text(name.clone()),
                Value::Count(outcome.trade_count),
                Value::Gain(outcome.profit),
                Value::maybe(outcome.final_cash, Value::Amount),
                Value::maybe(rules.cash(), |start| Value::text(growth(outcome, start.into()))),
                Value::maybe(outcome.log_return, |log| Value::text(format!("{:.4}", log + 0.0))),
                captured.clone(),
            ]
        };
        self.grid(&columns, || rows.iter().map(row))
    }

    /// Trades whose bars count from the start of `series`, each with what a strategy held of it, if any.
    pub fn trades<I>(&mut self, series: &Series, rules: &Rules, trades: impl Fn() -> I) -> io::Result<()>
    where
        I: ExactSizeIterator<Item = (Trade, Value)>,
    {
        let end = |name: &'static str| match series.has_times() {
            true => Column::left(name),
            false => Column::right(format!("{name} bar")),
        };
        let columns = [
            Column::right("#").spare(3),
            Column::left("Side").spare(if rules.side() == Sides::Both { 0 } else { 5 }),
            end("Entry"),
            end("Exit"),
            Column::right("Bars").spare(6),
            Column::right("Entry price").spare(2),
            Column::right("Exit price").paired().spare(2),
            Column::right("Shares").spare(4),
            Column::right("Profit"),
            Column::right("Return").spare(1),
            Column::right("Held"),
        ];
        let bar = |bar: usize| series.time(bar).map_or(Value::Count(bar), Value::Time);
        let row = |(nth, (trade, held)): (usize, (Trade, Value))| {
            [
                Value::Count(nth + 1),
                Value::text(fields::side(trade.side)),
                bar(trade.entry),
                bar(trade.exit),
                Value::Count(trade.exit - trade.entry),
                Value::Amount(trade.entry_price),
                Value::Amount(trade.exit_price),
                Value::maybe(rules.cash(), |_| Value::Amount(trade.shares)),
                Value::Gain(trade.profit),
                Value::maybe(rules.cash().and_then(|_| trade_return(&trade)), |gain| {
                    Value::text(change(gain))
                }),
                held,
            ]
        };
        self.list(&columns, "trade", || trades().enumerate().map(row))
    }
}
