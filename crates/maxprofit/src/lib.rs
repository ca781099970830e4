//! The trades that would have earned the most on a price history, exactly.
