//! How much a sheet may hold. The sheets share the page in proportion to their bars, so that it stays small
//! enough to send however many there are.

use maxprofit::Prices;

/// The longest list that the page draws.
pub const MOST_TRADES: usize = 10_000;

/// The prices that a page holds for its lines, and again for its trades.
const LINE_PRICES: usize = 200_000;
const TRADE_PRICES: usize = 400_000;

/// Any less would not be worth looking at.
const FEWEST_BARS: usize = 400;
const FEWEST_TRADES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    /// For the line, besides the ends of the trades.
    pub bars: usize,
    pub trades: usize,
}

impl Room {
    pub fn of(prices: Prices<'_>, bars_in_all: usize) -> Self {
        let prices_a_bar = if prices.has_spread() { 2 } else { 1 };
        let share = |all: usize| (all as u128 * prices.len() as u128 / bars_in_all.max(1) as u128) as usize;
        Self {
            bars: (share(LINE_PRICES) / prices_a_bar).max(FEWEST_BARS),
            trades: (share(TRADE_PRICES) / prices_a_bar / 2).max(FEWEST_TRADES),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sheets_share_the_page_by_their_bars_down_to_a_floor() {
        let prices = Prices::from(&[1; 10]);
        assert_eq!(Room::of(prices, 10), Room { bars: 200_000, trades: 200_000 });
        assert_eq!(Room::of(prices.with_asks(prices).unwrap(), 100), Room { bars: 10_000, trades: 10_000 });
        assert_eq!(Room::of(prices, 1_000_000), Room { bars: 400, trades: 100 });
    }
}
