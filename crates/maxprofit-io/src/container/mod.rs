//! The formats that hold a table. Each gives a head and a way to scan, and knows nothing of prices.

pub(crate) mod delimited;
mod guard;
pub(crate) mod json;
pub(crate) mod list;
pub(crate) mod parquet;
pub(crate) mod xlsx;
