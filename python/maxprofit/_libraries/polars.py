"""Polars, without the help of pyarrow."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np
import polars as pl

from .._column import TIME, Column, Field, Table
from . import numpy


def owns(given: object) -> bool:
    return isinstance(given, pl.Series | pl.DataFrame | pl.LazyFrame)


def is_frame(given: Any) -> bool:
    return isinstance(given, pl.DataFrame)


def column(given: pl.Series) -> Column:
    dtype = given.dtype
    nulls = given.is_null().to_numpy() if given.null_count() else None
    if dtype.is_float():
        return Column(given.to_numpy())
    if dtype.is_decimal() or str(dtype).endswith("Int128"):
        return Column.decimals(given.cast(pl.String).to_list())
    if dtype.is_integer():
        return Column((given if nulls is None else given.fill_null(0)).to_numpy(), nulls)
    if isinstance(dtype, pl.Date | pl.Datetime):
        return Column(given.to_numpy(), None, TIME, zone=getattr(dtype, "time_zone", None))
    if isinstance(dtype, pl.String | pl.Categorical | pl.Enum | pl.Boolean):
        text = given.cast(pl.String)
        words = text.drop_nulls().unique()
        codes = text.cast(pl.Enum(words)).to_physical().fill_null(0).cast(pl.Int64)
        return Column(codes.to_numpy(), nulls, str(dtype.base_type()), words.to_list())
    if isinstance(dtype, pl.Time | pl.Null | pl.Object):
        return numpy.from_objects(given.to_list())
    return Column.blank(len(given), str(dtype))


def fields(frame: pl.DataFrame) -> list[Field]:
    return [Field(cells.name, column(cells)) for cells in frame.get_columns()]


def frame(table: Table) -> pl.DataFrame:
    return pl.DataFrame({name: _series(cells.to_column()) for name, cells in table.items()})


def _series(given: Column) -> pl.Series:
    values = given.values
    if given.words is not None:
        if not given.words:
            return pl.Series(dtype=pl.Null).clear(len(values))
        series = pl.Series(given.words, dtype=pl.String).gather(values)
    elif values.dtype.kind == "O":
        # Integers past 64 bits, perhaps beside floats.
        is_whole = all(isinstance(value, int | None) for value in values)
        series = pl.Series(values.tolist(), dtype=pl.Int128 if is_whole else pl.Float64, strict=False)
    else:
        has_seconds = values.dtype == np.dtype("M8[s]")
        series = pl.Series(values.astype("M8[ms]") if has_seconds else values, nan_to_null=True)
    if given.zone:
        series = series.dt.replace_time_zone("UTC")
        # Polars has no name for an offset like +05:30. The instants are right in UTC too.
        with contextlib.suppress(pl.exceptions.ComputeError):
            series = series.dt.convert_time_zone(given.zone)
    if given.nulls is None:
        return series
    return pl.select(pl.when(pl.Series(~given.nulls)).then(series)).to_series()
