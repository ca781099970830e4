//! Seeded series of prices above zero.

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Walk,
    Noise,
    Flat,
    Rising,
    Narrowing,
    Widening,
}

pub const SHAPES: [Shape; 6] =
    [Shape::Walk, Shape::Noise, Shape::Flat, Shape::Rising, Shape::Narrowing, Shape::Widening];

impl Shape {
    pub fn floats(self, bars: usize) -> Vec<f64> {
        let (mut rng, mut level) = (fastrand::Rng::with_seed(1), 100.0);
        let price = |bar: usize| {
            let (sign, part) = (if bar.is_multiple_of(2) { -1.0 } else { 1.0 }, bar as f64 / bars as f64);
            match self {
                Self::Walk => {
                    level *= ((rng.f64() + rng.f64() + rng.f64() - 1.5) * 1e-3).exp();
                    level
                }
                Self::Noise => 100.0 + 100.0 * rng.f64(),
                Self::Flat => 100.0,
                Self::Rising => 100.0 + 100.0 * part,
                Self::Narrowing => 200.0 + sign * 100.0 * (1.0 - part),
                Self::Widening => 200.0 + sign * 100.0 * part,
            }
        };
        (0..bars).map(price).collect()
    }

    /// The same prices, rounded to [`PLACES`] as in a file.
    pub fn decimals(self, bars: usize) -> Vec<i64> {
        self.floats(bars).iter().map(|price| (price * 10f64.powi(PLACES as i32)).round() as i64).collect()
    }
}

pub const PLACES: u32 = 6;
