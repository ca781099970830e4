"""Hands frames to the command's reader, which chooses the columns and puts the rows in order."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _native
from ._bars import Bars
from ._column import NUMBER, Array, Cells, Column, Field
from ._keywords import DIALECT, Choice

if TYPE_CHECKING:
    from ._libraries import Name


class Found(NamedTuple):
    series: list[Bars]
    warnings: list[str]
    errors: list[Exception]


def read(job: _native.Job, library: Name, fields: Sequence[Field], choice: Choice, index: Any) -> Found:
    """The series of a frame. `index` is that of pandas, or None."""
    options, columns = _options(fields, choice), encode(job, fields, with_dates=True)
    time_places, symbol_place = _native.key_columns(job, columns, options)
    # An index of numbers may give times or symbols, and never prices.
    keys = {*time_places, symbol_place}
    is_idle = [field.is_index and field.column.kind == NUMBER and at not in keys for at, field in enumerate(fields)]
    reading = _native.read_frame(
        job, [column for column, idle in zip(columns, is_idle, strict=True) if not idle], options
    )

    symbols = None if symbol_place is None else fields[symbol_place].column
    labels = _labels_by_text(fields, symbols)
    clock = _clock([fields[at] for at in time_places], index)
    row_count = len(fields[0].column) if fields and (symbols is None or len(reading["series"]) == 1) else None
    found = [
        Bars(series, library, labels.get(series.symbol, series.symbol), series.column, clock, index, True, row_count)
        for series in reading["series"]
    ]
    return Found(found, reading["warnings"], reading["errors"])


def symbol_label(job: _native.Job, fields: Sequence[Field], choice: Choice) -> Hashable:
    """The label of the column that tells a frame's series apart, or None."""
    _, place = _native.key_columns(job, encode(job, fields), _options(fields, choice))
    return None if place is None else fields[place].label


def _labels_by_text(fields: Sequence[Field], symbols: Column | None) -> dict[str, Hashable]:
    """The reader spells symbols out, but a column labelled 7 should answer under 7."""
    if symbols is None:
        # The reader calls a series without a name "prices".
        return {"prices": None} | {str(field.label): field.label for field in fields}
    is_numbered = symbols.words is None and symbols.values.dtype.kind in "iu"
    return {str(number): number for number in np.unique(symbols.values).tolist()} if is_numbered else {}


def _clock(times: Sequence[Field], index: Any) -> Cells | None:
    if len(times) == 1:
        _, column, own, is_index = times[0]
        cells = column if own is None else own
        # A copy, since only an index is safe from the caller's later changes.
        return cells if is_index else cells.take(np.arange(len(cells)))
    return None if times else index_clock(index)


def index_clock(index: Any) -> Cells | None:
    if index is None or index.nlevels > 1:
        return None
    from ._libraries.pandas import Labels

    return Labels(index)


def dialect(choice: Mapping[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in choice.items() if key in DIALECT and value is not None}


def _options(fields: Sequence[Field], choice: Choice) -> _native.Options:
    labels = [field.label for field in fields]

    def name(keyword: str, label: Any) -> str:
        if isinstance(label, str) or keyword in DIALECT:
            return str(label)
        if not isinstance(label, Hashable) or (hasattr(label, "__array__") and not isinstance(label, np.generic)):
            raise TypeError(f"with a frame, {keyword} is the label of a column, not {type(label).__name__}")
        # The command counts columns from 1 and Python from 0, so a number that is no label is refused.
        if label not in labels:
            raise ValueError(f"no column {label!r} for --{keyword}; the columns are {labels}")
        return str(labels.index(label) + 1) if isinstance(label, tuple) else str(label)

    options: dict[str, Any] = {key: name(key, label) for key, label in choice.items() if key != "column"}
    if "column" in choice:
        column = choice["column"]
        options["column"] = [name("column", label) for label in (column if isinstance(column, list) else [column])]
    return options


def encode(job: _native.Job, fields: Sequence[Field], *, with_dates: bool = False) -> list[_native.Column]:
    """`with_dates` takes times that all fall on midnight for bare dates, which pandas has no type for."""
    encoded: list[_native.Column] = []
    for label, column, *_ in fields:
        upper, *lower = label if isinstance(label, tuple) and label else (label,)
        column, unit = column.widened(job.whole_shares), None
        values = column.values
        if values.dtype.kind == "M":
            values, unit = _ticks(values, with_dates and column.zone is None)
        encoded.append(
            {
                "name": str(upper),
                "lower_name": " ".join(map(str, lower)) if lower else None,
                "values": np.require(values, None, "A"),
                "nulls": column.nulls,
                "words": column.words,
                "unit": unit,
                "zone": column.zone,
            }
        )
    return encoded


def _ticks(times: Array, with_dates: bool) -> tuple[Array, str]:
    def are_dates(times: Array) -> bool:
        return bool(((times == times.astype("M8[D]")) | np.isnat(times)).all())

    unit, _ = np.datetime_data(times.dtype)
    if unit in ("Y", "M", "W", "generic") or (with_dates and are_dates(times[:64]) and are_dates(times)):
        unit = "D"
    unit = {"h": "s", "m": "s", "ps": "ns", "fs": "ns", "as": "ns"}.get(unit, unit)
    return times.astype(f"M8[{unit}]", copy=False).view(np.int64), unit
