"""One series: what the compiled part solves, and what puts the answer back in the caller's terms."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._column import TIME, Array, Cells, Column, Mask, Table

if TYPE_CHECKING:
    from ._libraries import Name


@dataclass
class Bars:
    """Bars are numbered in time order. Rows are the caller's, in any order."""

    prices: _native.Input
    library: Name = "numpy"
    symbol: Hashable = None
    column: str | None = None
    clock: Cells | None = None
    """The caller's own time for each row."""
    index: Any = None
    """The pandas index."""
    is_from_frame: bool = False
    row_count: int | None = None
    """The rows of the frame, unless other symbols have some of them."""
    numbers: Array | None = None
    """Where these bars lie in a longer series, of which they are the summary."""

    def __len__(self) -> int:
        return len(self.prices[0] if isinstance(self.prices, tuple) else self.prices)

    @cached_property
    def rows(self) -> Array | None:
        """Each bar's row, unless they are the same."""
        return self.prices.rows() if self.is_from_frame and isinstance(self.prices, _native.Series) else None

    def rows_of(self, bars: Array) -> Array:
        return bars if self.rows is None else self.rows[bars]

    def in_row_order(self) -> Array:
        return np.arange(len(self)) if self.rows is None else np.argsort(self.rows, kind="stable")

    def quotes(self) -> list[Array]:
        """The prices, or the bids and the asks."""
        if isinstance(self.prices, _native.Series):
            return self.prices.quotes()
        return list(self.prices) if isinstance(self.prices, tuple) else [self.prices]

    def price(self) -> Array:
        """One price for each bar, and NaN where it is missing. For a bid and an ask it is their middle."""
        bids, *asks = self.quotes()
        return np.where(bids <= asks[0], bids / 2 + asks[0] / 2, np.nan) if asks else bids

    @cached_property
    def read_times(self) -> Column | None:
        """Each bar's time, as the reader understood it."""
        if not isinstance(self.prices, _native.Series) or (times := self.prices.times()) is None:
            return None
        ticks, unit, offset = times
        return Column(ticks.view(f"M8[{unit}]"), None, TIME, zone=None if offset is None else Column.zone_at(offset))

    def times(self, bars: Array, nulls: Mask | None = None) -> Cells:
        if self.clock is not None:
            return self.clock.take(self.rows_of(bars), nulls)
        return Column.blank(len(bars)) if self.read_times is None else self.read_times.take(bars, nulls)

    def trade_table(self, trades: _native.TradeColumns) -> Table:
        entries, exits = trades["entry_index"], trades["exit_index"]
        return {
            "side": Column(trades["is_short"].astype(np.int64), None, "str", ["long", "short"]),
            "entry_index": Column(entries if self.numbers is None else self.numbers[entries]),
            "exit_index": Column(exits if self.numbers is None else self.numbers[exits]),
            "entry_time": self.times(entries),
            "exit_time": self.times(exits),
            "entry_price": Column(trades["entry_price"]),
            "exit_price": Column(trades["exit_price"]),
            "shares": Column(trades["shares"]),
            "profit": Column(trades["profit"]),
        }
