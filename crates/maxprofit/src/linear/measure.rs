//! The size of a swing: a difference for one share, and a ratio when wealth compounds.

use std::cmp::Ordering;
use std::marker::PhantomData;

use crate::Number;
use crate::market::{Costs, Value};
use crate::number::Wide;

/// A swing's peak and valley.
pub(super) type Ends<V> = (V, V);

pub(super) trait Measure: Send + Sync + Sized {
    type Value: Value;

    /// The size that a swing must beat to be worth a trade.
    fn break_even(costs: &Costs<'_, Self::Value>) -> Self::Value;

    /// Never falls as the peak rises or the valley drops, rounding included.
    fn size(peak: Self::Value, valley: Self::Value) -> Self::Value;

    /// Maps a sale to a value that is at or above every buy from which it beats the hurdle, and
    /// not above the sale itself.
    fn discount(hurdle: Self::Value) -> impl Fn(Self::Value) -> Self::Value;

    /// Orders two swings whose rounded sizes are equal, so that one inside another is never larger.
    fn break_tie(left: Ends<Self::Value>, right: Ends<Self::Value>) -> Ordering;

    /// Adds a swing's worth to a profit.
    fn earn(
        costs: &Costs<'_, Self::Value>,
        swings: impl Iterator<Item = Ends<Self::Value>>,
        after: Number,
    ) -> Number;
}

pub(super) struct Difference<V>(PhantomData<V>);

impl<V: Value> Measure for Difference<V> {
    type Value = V;

    fn break_even(costs: &Costs<'_, V>) -> V {
        costs.fee
    }

    #[inline(always)]
    fn size(peak: V, valley: V) -> V {
        peak - valley
    }

    #[inline(always)]
    fn discount(hurdle: V) -> impl Fn(V) -> V {
        move |sale| sale - hurdle
    }

    fn break_tie(left: Ends<V>, right: Ends<V>) -> Ordering {
        let lost = |(peak, valley): Ends<V>| peak.lost_in_difference(valley);
        lost(left).partial_cmp(&lost(right)).unwrap_or(Ordering::Equal)
    }

    fn earn(costs: &Costs<'_, V>, swings: impl Iterator<Item = Ends<V>>, after: Number) -> Number {
        let gains = swings.map(|(peak, valley)| peak - valley - costs.fee);
        if costs.exact {
            gains.fold(after, |profit, gain| profit + costs.exact_money(gain.integer()))
        } else {
            after + costs.rounded_money(gains.map(V::float).sum::<f64>().into())
        }
    }
}

pub(super) struct Ratio;

impl Measure for Ratio {
    type Value = f64;

    fn break_even(_: &Costs<'_, f64>) -> f64 {
        1.0
    }

    #[inline(always)]
    fn size(peak: f64, valley: f64) -> f64 {
        peak / valley
    }

    #[inline(always)]
    fn discount(hurdle: f64) -> impl Fn(f64) -> f64 {
        let factor = hurdle.recip().next_up().min(1.0);
        move |sale| sale * factor
    }

    fn break_tie(left: Ends<f64>, right: Ends<f64>) -> Ordering {
        // The wide ratio differs only where the plain one overflowed.
        let key = |(peak, valley): Ends<f64>| (Wide::from(peak) / Wide::from(valley), peak, -valley);
        key(left).partial_cmp(&key(right)).unwrap_or(Ordering::Equal)
    }

    fn earn(costs: &Costs<'_, f64>, swings: impl Iterator<Item = Ends<f64>>, after: Number) -> Number {
        let start = costs.market.rules.start().map_or(Wide::ONE, Number::wide);
        let grow = |profit, (peak, valley): Ends<f64>| {
            profit + (start + profit) * (Wide::from(peak - valley) / Wide::from(valley))
        };
        swings.fold(after.wide(), grow).into()
    }
}
