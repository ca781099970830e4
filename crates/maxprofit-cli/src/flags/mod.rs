//! The groups of flags that commands share. Each becomes valid options once, before any work.

mod inputs;
mod output;
mod rules;
mod strategy;

pub use self::inputs::Inputs;
pub use self::output::{Format, Output, OutputFlags};
pub use self::rules::{RuleFlags, count};
pub use self::strategy::StrategyFlags;
