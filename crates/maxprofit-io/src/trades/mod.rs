//! A strategy's trades, placed on the bars of a series. They come through the same stages as prices.

mod list;
mod positions;
mod sheet;

use maxprofit::Side;

use crate::error::{Error, Place, Result, printable};
use crate::open::{self, Progress, Purpose};
use crate::options::ReadOptions;
use crate::series::Series;
use crate::source::Source;
use crate::table::Table;

/// One trade of a strategy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ListedTrade {
    /// Long, unless the list says otherwise.
    pub side: Side,
    /// The bar on which it opens.
    pub entry: usize,
    /// The bar on which it closes, which may be the same.
    pub exit: usize,
    /// Whether the list leaves it open. `exit` is then the last bar.
    pub open: bool,
    /// The number of shares, without a sign, if the list has it.
    pub size: Option<f64>,
    /// The price at which the list says that it opened.
    pub entry_price: Option<f64>,
    /// The price at which the list says that it closed.
    pub exit_price: Option<f64>,
    /// Where it is written, like `trades.csv, line 4`. Safe to print.
    pub place: String,
}

impl ListedTrade {
    fn new(side: Side, entry: usize, exit: usize, open: bool, place: Place) -> Self {
        Self {
            side,
            entry,
            exit,
            open,
            size: None,
            entry_price: None,
            exit_price: None,
            place: place.to_string(),
        }
    }
}

/// A strategy's trades on one series.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TradeList {
    /// In time order, and without overlaps.
    pub trades: Vec<ListedTrade>,
    /// What to know about how the list was read. Safe to print.
    pub warnings: Vec<String>,
}

/// Reads a list of trades: from `solve`, backtesting.py, vectorbt, or any table of entry and exit times or indexes.
///
/// A time between bars means the bar before it. Of a list with several symbols, the rows of this series are
/// kept. Trades that overlap or lie outside the series are errors. The options that choose price columns are
/// ignored, and those for the dialect apply only if the list cannot be read without them.
///
/// ```
/// use maxprofit_io::{ReadOptions, Source, read, read_trades};
///
/// let options = ReadOptions::default();
/// let oil = read(&[Source::sample()], &options).series.remove(0);
/// let file = Source::bytes("mine.csv", &b"entry_time,exit_time,side\n1986-01-03,1986-01-11,short\n"[..]);
/// let trade = read_trades(&file, &oil, &options)?.trades.remove(0);
/// assert_eq!((trade.side, trade.entry, trade.exit), (maxprofit::Side::Short, 1, 6));
/// # Ok::<(), maxprofit_io::Error>(())
/// ```
pub fn read_trades(source: &Source, series: &Series, options: &ReadOptions) -> Result<TradeList, Error> {
    read_with(source, options, Purpose::Trades, &|table, options| list::read(table, series, options))
}

/// Reads a column of 1, 0 and -1 by time, by index or bar for bar, such as `label` writes, as trades.
///
/// A position is held from its row to the next. Otherwise like [`read_trades`].
///
/// ```
/// use maxprofit_io::{ReadOptions, Source, read, read_positions};
///
/// let options = ReadOptions::default();
/// let series = read(&[Source::list("7,1,5,3")], &options).series.remove(0);
/// let trades = read_positions(&Source::list("0,1,-1,0"), &series, &options)?.trades;
/// assert_eq!(trades.iter().map(|trade| (trade.entry, trade.exit)).collect::<Vec<_>>(), [(1, 2), (2, 3)]);
/// # Ok::<(), maxprofit_io::Error>(())
/// ```
pub fn read_positions(source: &Source, series: &Series, options: &ReadOptions) -> Result<TradeList, Error> {
    read_with(source, options, Purpose::Positions, &|table, options| positions::read(table, series, options))
}

type Reader<'a> = &'a dyn Fn(Table, &ReadOptions) -> Result<TradeList>;

fn read_with(source: &Source, given: &ReadOptions, purpose: Purpose, reader: Reader) -> Result<TradeList> {
    let attempt = |options: &ReadOptions| {
        let mut result = None;
        open::tables(
            source,
            &source.label(),
            options,
            purpose,
            &Progress::new(None, &|_, _| {}),
            &mut |label, table| {
                let list = match result {
                    None => table.and_then(|table| reader(table, options)),
                    Some(_) => Err(Error::new(
                        "is one of several files in its archive; a list of trades must be alone",
                    )),
                };
                result = Some(list.map_err(|error| error.of(&label.source)).map(|mut list| {
                    list.trades.iter_mut().for_each(|trade| {
                        trade.place = printable(&format!("{}, {}", label.source, trade.place))
                    });
                    list.warnings
                        .iter_mut()
                        .for_each(|warning| *warning = printable(&format!("{}: {warning}", label.source)));
                    list
                }));
            },
        );
        result.unwrap_or_else(|| Ok(TradeList::default()))
    };
    // The flags describe the price file, which another program may have written.
    let plain = ReadOptions { decimal: None, delimiter: None, encoding: None, sheet: None, ..given.clone() };
    if plain == *given || open::size(source).is_none() {
        return attempt(given);
    }
    attempt(&plain).or_else(|error| attempt(given).map_err(|_| error))
}
