//! Amounts, outcomes and trades as the page reads them.
//!
//! Bars count from the start of the whole series, and are written as steps, which pack well.

use maxprofit::{Number, Outcome, Trade};
use serde_json::{Value, json};

/// As text, since a browser's numbers would lose digits. A `~` marks one that was rounded.
pub fn amount(number: Number) -> String {
    format!("{}{number}", if number.is_exact() { "" } else { "~" })
}

pub fn outcome(outcome: &Outcome) -> Value {
    json!({
        "trade_count": outcome.trade_count,
        "profit": amount(outcome.profit),
        "final_cash": outcome.final_cash.map(amount),
        "log_return": outcome.log_return,
    })
}

/// Each number less the one before it.
pub fn steps(numbers: impl Iterator<Item = i64>) -> Vec<i64> {
    numbers.scan(0, |last, number| Some(number - std::mem::replace(last, number))).collect()
}

pub fn ends(trades: &[Trade]) -> impl Iterator<Item = usize> {
    trades.iter().flat_map(|trade| [trade.entry, trade.exit])
}

/// The position of each trade, and the steps from entry to exit to entry.
pub fn spans(trades: &[Trade]) -> Value {
    json!({
        "positions": Vec::from_iter(trades.iter().map(|trade| trade.side.position())),
        "end_steps": steps(ends(trades).map(|bar| bar as i64)),
    })
}

/// The page takes their prices and times from its line.
pub fn trades(trades: &[Trade]) -> Value {
    json!({
        "spans": spans(trades),
        "shares": Vec::from_iter(trades.iter().map(|trade| amount(trade.shares))),
        "profits": Vec::from_iter(trades.iter().map(|trade| amount(trade.profit))),
    })
}
