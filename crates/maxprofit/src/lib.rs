//! The trades that would have earned the most on a price history, exactly.
#![allow(dead_code, unused_imports)]

mod error;
mod number;
mod prices;
mod trade;

pub use error::Error;
pub use number::{Decimal, Number};
pub use prices::{Prices, Units};
pub use trade::{Outcome, Side, Span, Trade};
