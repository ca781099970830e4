//! The trading rules as flags.

use std::num::{IntErrorKind, ParseIntError};

use clap::Args;
use maxprofit::{Progress, Rules, Sides};

use crate::job::Failure;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// Make at most N trades [default: no limit]
    #[arg(short = 'k', long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    max_trades: Option<usize>,
    /// Pay this once for each trade
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    fee: Option<String>,
    /// Pay this share of the value on buying and on selling: 0.001, 0.1% or 10bp
    #[arg(long, value_name = "RATE", allow_hyphen_values = true)]
    commission: Option<String>,
    /// Which trades are allowed: long, short or both [default: long]
    #[arg(long, value_parser = sides)]
    side: Option<Sides>,
    /// Hold each trade for at least this many bars [default: 1]
    #[arg(long, value_name = "BARS", value_parser = count, allow_negative_numbers = true)]
    min_hold: Option<usize>,
    /// Sit out this many bars after each trade
    #[arg(long, value_name = "BARS", value_parser = count, allow_negative_numbers = true)]
    cooldown: Option<usize>,
    /// Never open a trade on the bar on which the last one closed
    #[arg(long)]
    no_same_bar: bool,
    /// Start with this, and put all wealth into each trade, in whole shares [default: trade one share]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    cash: Option<String>,
    /// With --cash, trade multiples of N shares
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    lot: Option<usize>,
    /// Put all wealth into each trade, in any fraction of a share; start with --cash, or 1
    #[arg(long)]
    compound: bool,
}

impl RuleFlags {
    /// These flags, with these sides unless `--side` is given.
    pub fn or_side(&self, sides: Sides) -> Self {
        Self { side: self.side.or(Some(sides)), ..self.clone() }
    }

    pub fn build(&self, progress: &Progress) -> Result<Rules, Failure> {
        let mut rules = Rules::builder()
            .max_trades(self.max_trades)
            .fee(self.fee.as_deref().unwrap_or("0"))
            .commission(self.commission.as_deref().unwrap_or("0"))
            .min_hold(self.min_hold.unwrap_or(1))
            .cooldown(self.cooldown.unwrap_or(0))
            .same_bar(!self.no_same_bar)
            .lot(self.lot.unwrap_or(1) as u64)
            .compound(self.compound)
            .progress(progress);
        if let Some(side) = self.side {
            rules = rules.side(side);
        }
        if let Some(cash) = &self.cash {
            rules = rules.cash(cash);
        }
        rules.build().map_err(|error| Failure::Usage(error.to_string()))
    }
}

/// A count too large to hold is as good as the largest, since no series is that long.
pub fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().or_else(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow if text.bytes().all(|byte| byte.is_ascii_digit()) => Ok(usize::MAX),
        _ => Err("give a whole number that is not negative"),
    })
}

fn sides(text: &str) -> Result<Sides, &'static str> {
    text.parse().map_err(|_| "choose long, short or both")
}
