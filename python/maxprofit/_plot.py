"""The prices, with each trade as a line from its entry to its exit."""

from __future__ import annotations

import contextlib
import zoneinfo
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes

from ._bars import Bars
from ._column import TIME, Array
from ._display import shown

if TYPE_CHECKING:
    from ._native import TradeColumns

# Told apart with any kind of colour vision.
_COLOURS = {"long": "#0072b2", "short": "#d55e00"}
_MOST_MARKED_TRADES = 200


def plot(bars: Bars, trades: TradeColumns, title: str, ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(10, 4.5), layout="constrained")
    x, prices = _x_axis(bars, ax), bars.price().astype(float)
    priced = ~np.isnan(prices)
    ax.plot(x[priced], prices[priced], color="0.6", linewidth=0.8)
    ends = np.column_stack([x[trades["entry_index"]], x[trades["exit_index"]]])
    fills = np.column_stack([trades["entry_price"], trades["exit_price"]]).astype(float)
    for side, own in ("long", ~trades["is_short"]), ("short", trades["is_short"]):
        if not own.any():
            continue
        # One broken line draws a million trades in the time that separate lines take for a thousand.
        ax.plot(_with_breaks(ends[own]), _with_breaks(fills[own]), color=_COLOURS[side], linewidth=1.4, label=side)
        for end, marker in enumerate("^v" if side == "long" else "v^"):
            if len(own) <= _MOST_MARKED_TRADES:
                ax.plot(ends[own, end], fills[own, end], marker, color=_COLOURS[side], markersize=6)
    if len(ends):
        ax.legend(frameon=False, loc="upper left")
    ax.set_title(title, loc="left", fontsize="medium")
    names = dict.fromkeys(shown(name) for name in (bars.symbol, bars.column) if name is not None)
    ax.set_ylabel(" ".join(names) or "price", parse_math=False)
    return ax


def _with_breaks(pairs: Array) -> Array:
    return np.column_stack([pairs, np.full(len(pairs), np.nan)]).ravel()


def _x_axis(bars: Bars, ax: Axes) -> Array:
    """Sets the axis up, and gives each bar's place on it."""
    every = np.arange(len(bars))
    times = bars.times(every).to_column() if bars.read_times is None else bars.read_times
    if times.kind != TIME or not len(times):
        ax.set_xlabel("bar")
        return every if bars.numbers is None else bars.numbers
    zone = _zone(bars.times(every[:1]).to_column().zone or times.zone)
    locator = dates.AutoDateLocator(zone)
    ax.xaxis_date(zone)
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, zone))
    return np.asarray(dates.date2num(times.values))


def _zone(name: str | None) -> tzinfo | None:
    if name and name[0] in "+-":
        return datetime.strptime(name, "%z").tzinfo
    with contextlib.suppress(zoneinfo.ZoneInfoNotFoundError, ValueError):
        return zoneinfo.ZoneInfo(name) if name else None
    return None
