"""Seeded series of prices above zero, and files that hold them."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]

BINARY = Path(__file__).parent.parent / "target" / "release" / "maxprofit"


def walk(bars: int) -> Floats:
    """Steps of 5 basis points, about a minute of a busy stock."""
    return 100 * np.cumprod(1 + 0.0005 * np.random.default_rng(0).standard_normal(bars))


def noise(bars: int) -> Floats:
    return 100 + 100 * np.random.default_rng(0).random(bars)


def flat(bars: int) -> Floats:
    return np.full(bars, 100.0)


def widening(bars: int) -> Floats:
    return 200 + np.linspace(0, 100, bars) * np.resize([-1, 1], bars)


def narrowing(bars: int) -> Floats:
    return widening(bars)[::-1].copy()


SHAPES: list[Callable[[int], Floats]] = [walk, noise, flat, narrowing, widening]


def minute_bars(closes: Floats) -> pl.DataFrame:
    """Time and OHLCV, to four places."""
    close = pl.col("close")
    return pl.DataFrame({"close": closes.round(4)}).select(
        time=pl.datetime(2010, 1, 1, time_unit="ms") + pl.duration(minutes=pl.int_range(pl.len()), time_unit="ms"),
        open=close.shift(fill_value=closes[0].round(4)),
        high=(close + 0.0625).round(4),
        low=(close - 0.0625).round(4),
        close=close,
        volume=pl.int_range(pl.len()).hash(1) % 1_000_000,
    )


CLOCK = "%Y-%m-%d %H:%M:%S"
