"""What `solve` returns."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _libraries, _native
from ._bars import Bars
from ._column import Array, Column, Table
from ._display import Tabular, counted, shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a list of trades comes to. An amount past the range of a float is None."""

    trade_count: int
    profit: float | None
    final_cash: float | None
    """None for one share."""
    log_return: float | None
    """The natural log of final over starting cash. None for one share, or if all was lost."""
    capture: float | None = None
    """For the best lists of a `Score`, the strategy's share of this: in profit for one share, else in log return."""


def amounts(values: Sequence[float | None]) -> Array:
    """An array that keeps integers exact, and has NaN for None among floats."""
    if not any(isinstance(value, int) for value in values):
        return np.array(values, np.float64)
    if all(isinstance(value, int) and -(2**63) <= value < 2**63 for value in values):
        return np.array(values, np.int64)
    fit_floats = all(not isinstance(value, int) or abs(value) <= 2**53 for value in values)
    return np.array(values, np.float64 if fit_floats else object)


def outcome_table(outcomes: Sequence[Outcome | Solution]) -> Table:
    names = "trade_count", "profit", "final_cash", "log_return"
    return {name: Column(amounts([getattr(outcome, name) for outcome in outcomes])) for name in names}


class Solution(Tabular):
    """The best trades on one series. `to_pandas` and `to_polars` give one row for each.

    Attributes
    ----------
    profit, final_cash, log_return, trade_count
        As in `Outcome`.
    exact : bool
        Whether nothing was rounded on the way to the profit. If not, it is within 1e-9 relative.
    buy_and_hold : Outcome
        One long trade from the first price to the last, with the same costs and sizing.
    symbol, column
        What was solved, where the prices have a name.
    bars : int
        The number of bars, missing ones included.

    Examples
    --------
    >>> from maxprofit import solve
    >>> solve([7, 1, 5, 3, 6, 4])
    Profit 7 from 2 trades; buy and hold -3
    6 bars
    side  entry_index  exit_index  entry_price  exit_price  shares  profit
    long            1           2            1           5       1       4
    long            3           4            3           6       1       3
    """

    def __init__(self, bars: Bars, best: _native.Best, length: int) -> None:
        self.trade_count, self.profit, self.final_cash, self.log_return = best["outcome"]
        self.exact = best["exact"]
        self.buy_and_hold = Outcome(*best["buy_and_hold"])
        self.symbol, self.column, self.bars = bars.symbol, bars.column, length
        self._bars = bars
        self._trades: _native.Trades | _native.TradeColumns = best["trades"]

    @cached_property
    def trades(self) -> Array:
        """A structured array of side, entry_index, exit_index, entry_time, exit_time, entry_price, exit_price,
        shares and profit. The times are None where the prices have none.
        """
        rows: Array = _libraries.named("numpy").frame(self._table())
        return rows

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the prices and the trades with matplotlib, on `ax` or in a new figure, and returns the axes."""
        from ._plot import plot

        return plot(self._bars, self._columns(), self._heading()[0], ax)

    def _columns(self) -> _native.TradeColumns:
        trades = self._trades
        self._trades = columns = trades.columns() if isinstance(trades, _native.Trades) else trades
        return columns

    def _table(self) -> Table:
        return self._bars.trade_table(self._columns())

    def _heading(self) -> list[str]:
        def told(outcome: Outcome | Solution) -> str:
            return "past the range of a float" if outcome.profit is None else shown(outcome.profit)

        totals = [f"Profit {told(self)} from {counted(self.trade_count, 'trade')}"]
        totals += [f"final cash {shown(self.final_cash)}"] * (self.final_cash is not None)
        totals += [f"log return {shown(self.log_return)}"] * (self.log_return is not None)
        names = [shown(name) for name in dict.fromkeys([self.symbol, self.column]) if name is not None]
        return [
            f"{', '.join(totals)}; buy and hold {told(self.buy_and_hold)}",
            ", ".join([*names, counted(self.bars, "bar")]),
        ]

    def __getstate__(self) -> dict[str, Any]:
        self._columns()
        return {name: value for name, value in vars(self).items() if name != "trades"}


class Solutions(Tabular, dict[Hashable, Solution]):
    """A dict from symbol to `Solution`. `to_pandas` and `to_polars` give one row for each symbol.

    Examples
    --------
    >>> from maxprofit import solve
    >>> best = solve({"ACME": [1, 4, 2], "ZED": [5, 3, 4]})
    >>> best
    Best trades for 2 symbols
    symbol  bars  trade_count  profit  buy_and_hold_profit
      ACME     3            1       3                    1
       ZED     3            1       1                   -1
    >>> best["ZED"].profit
    1
    """

    def _table(self) -> Table:
        symbols, each = list(self), list(self.values())
        are_numbered = all(type(symbol) is int for symbol in symbols)
        return {
            "symbol": Column(np.array(symbols, np.int64)) if are_numbered else _text(symbols),
            "column": _text([best.column for best in each]),
            "bars": Column(np.array([best.bars for best in each], np.int64)),
            **outcome_table(each),
            "buy_and_hold_profit": Column(amounts([best.buy_and_hold.profit for best in each])),
        }

    def _heading(self) -> list[str]:
        return [f"Best trades for {counted(len(self), 'symbol')}"]


def _text(names: Sequence[Hashable]) -> Column:
    return Column.spelled([None if name is None else str(name) for name in names], "str")
