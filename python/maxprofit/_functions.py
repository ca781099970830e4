"""The questions that can be asked of prices alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, Unpack, overload

import numpy as np

from . import _libraries, _native
from ._bars import Bars
from ._batch import Batch
from ._column import Array, Column, Table
from ._keywords import RULES, Keywords, documented
from ._load import is_ready
from ._reader import Series
from ._solution import Solution, Solutions, amounts
from ._warnings import warn


@documented
def max_profit(prices: Any = None, **keywords: Unpack[Keywords]) -> Any:
    """The most that the rules allow.

    Returns
    -------
    int, float or None
        An exact int for integer prices and whole-number costs. None past the range of a float, where
        `Solution.log_return` still holds the answer.

    Examples
    --------
    >>> max_profit([7, 1, 5, 3, 6, 4], max_trades=1)
    5
    >>> max_profit(np.array([[1.0, 5.0], [3.5, 1.0]]))
    array([2.5, 0. ])
    >>> max_profit({"up": [1, 4], "down": [4, 1]}, side="short")
    {'up': 0, 'down': 3}
    """
    # People call this in loops, where a batch would cost twice as much as the answer.
    if is_ready(prices) and RULES.issuperset(keywords):
        (profit,) = _native.max_profit(_native.Job({**keywords}), [prices])
        if isinstance(profit, Exception):
            raise profit
        return profit
    batch = Batch(prices, keywords)
    return batch.give(batch.ask(_native.max_profit), amounts)


@overload
def solve(prices: Mapping[Any, Any], **keywords: Unpack[Keywords]) -> Solutions: ...
@overload
def solve(prices: Series | Sequence[float | Decimal | None], **keywords: Unpack[Keywords]) -> Solution: ...
@overload
def solve(prices: Any = None, **keywords: Unpack[Keywords]) -> Any: ...
@documented
def solve(prices: Any = None, **keywords: Unpack[Keywords]) -> Any:
    """The trades that would have earned the most, and among such lists one with the fewest.

    Returns
    -------
    Solution
        `Solutions` where there are several symbols.

    Examples
    --------
    >>> best = solve([7, 11, 2, 3], max_trades=1, cash=20)
    >>> best.profit, best.final_cash
    (10, 30)
    >>> best.trades[["entry_index", "exit_index", "shares"]].tolist()
    [(2, 3, 10)]
    """
    batch = Batch(prices, keywords)
    answer = batch.give(solutions(batch))
    return Solutions(answer) if batch.shape == "symbols" else answer


def solutions(batch: Batch) -> list[Solution]:
    answers = batch.ask(_native.solve)
    return [Solution(bars, best, len(bars)) for bars, best in zip(batch.series, answers, strict=True)]


@documented
def curve(prices: Any = None, **keywords: Unpack[Keywords]) -> Any:
    """The best profit with at most 0, 1, 2, ... trades, up to the fewest that reach the best.

    Under rules that cost a pass per trade, `max_trades` defaults to 100, with a warning if that cuts the curve.

    Returns
    -------
    numpy.ndarray
        Indexed by trade limit. For a 2-D array, each column's curve goes on level to the end of the longest.

    Examples
    --------
    >>> curve([7, 1, 5, 3, 6, 4]).tolist()
    [0, 5, 7]
    """

    def side_by_side(curves: list[Array]) -> Array:
        limits = np.arange(max(map(len, curves)))
        return _as_columns([profits.take(limits, mode="clip") for profits in curves])

    batch = Batch(prices, keywords)
    curves = batch.ask(_native.curve)
    warn(curve["warning"] for curve in curves)
    return batch.give([curve["profits"] for curve in curves], side_by_side)


@documented
def positions(prices: Any = None, **keywords: Unpack[Keywords]) -> Any:
    """The best position to hold from each bar to the next: 1, 0 or -1.

    Returns
    -------
    numpy.ndarray
        Of int8, in the order of the caller's rows, so that it can be assigned as a column.

    Examples
    --------
    >>> positions([7, 1, 5, 3, 6, 4], side="both").tolist()
    [-1, 1, -1, 1, -1, 0]
    """
    batch = Batch(prices, keywords)
    answers = batch.ask(_native.positions)
    if batch.shape != "columns":
        answers = [_by_row(bars, held) for bars, held in zip(batch.series, answers, strict=True)]
    return batch.give(answers, _as_columns)


def _by_row(bars: Bars, held: Array) -> Array:
    if bars.rows is None and bars.row_count in (None, len(held)):
        return held
    if bars.row_count is None:
        return held[bars.in_row_order()]
    # The reader passes over rows with neither a time nor a price.
    by_row = np.zeros(bars.row_count, np.int8)
    by_row[bars.rows_of(np.arange(len(held)))] = held
    return by_row


@documented
def label(prices: Any = None, **keywords: Unpack[Keywords]) -> Any:
    """The best position on every bar, and when it became known.

    A model that trains up to bar ``cut`` sees nothing of the future in the rows with ``known_at <= cut``.
    That column is filled with no trade limit, for one share and for long compounding without a fee.

    Returns
    -------
    frame
        The caller's kind of frame, or a structured array, in the order of the caller's rows. Its columns are
        index, time, price, position, trade, known_at and known_time. In an array, NaN stands for null.

    Examples
    --------
    >>> labels = label([10, 8, 9, 12, 11, 7], fee=2)
    >>> labels["position"].tolist()
    [0, 1, 1, 0, 0, 0]
    >>> labels["known_at"].tolist()
    [1.0, 3.0, 3.0, 5.0, 5.0, nan]
    """
    batch = Batch(prices, keywords)
    answers = batch.ask(_native.label)
    warn(labels["warning"] for labels in answers)
    return batch.give([_label_frame(*pair) for pair in zip(batch.series, answers, strict=True)], _as_columns)


def _label_frame(bars: Bars, labels: _native.Labels) -> Any:
    order = bars.in_row_order()
    trade, known_at = labels["trade"][order], labels["known_at"][order]
    table: Table = {
        "index": Column(order),
        "time": bars.times(order),
        "price": Column(bars.price()[order]),
        "position": Column(labels["position"][order]),
        "trade": Column(trade, trade < 0),
        "known_at": Column(known_at, known_at < 0),
        "known_time": bars.times(known_at, known_at < 0),
    }
    frame = _libraries.named(bars.library).frame(table)
    if bars.index is not None:
        frame.index = bars.index if len(order) == len(bars.index) else bars.index.take(bars.rows_of(order))
    return frame


def _as_columns(arrays: list[Array]) -> Array:
    return np.stack(arrays).T
