"""A column as NumPy arrays: the one form in which any library's data goes in and comes out."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Mask = NDArray[np.bool_]

NUMBER = "number"
TIME = "datetime"
# What the compiled part takes.
WIDE = np.dtype(np.float64), np.dtype(np.int64)


class Cells(Protocol):
    """A column of a result: a `Column`, or the caller's own pandas index."""

    def __len__(self) -> int: ...
    def take(self, rows: Array, nulls: Mask | None = None) -> Cells: ...
    def to_numpy(self) -> Array: ...
    def to_column(self) -> Column: ...


Table = dict[str, Cells]


@dataclass(slots=True)
class Column:
    values: Array
    nulls: Mask | None = None
    kind: str = NUMBER
    """`NUMBER`, `TIME`, or what else the cells are, for a message."""
    words: Sequence[str] | None = None
    """Text, which the values index. Numbers that no array holds exactly are spelled out too."""
    zone: str | None = None
    """The time zone in which to show the values, which are then in UTC."""

    @classmethod
    def spelled(cls, cells: Sequence[str | None], kind: str) -> Column:
        places: dict[str | None, int] = {None: -1}
        codes = np.array([places.setdefault(cell, len(places) - 1) for cell in cells], np.int64)
        return cls(codes, codes < 0, kind, [word for word in places if word is not None])

    @classmethod
    def decimals(cls, cells: Sequence[str | None]) -> Column:
        column = cls.spelled(cells, NUMBER)
        # With a fourth place, the reader cannot take the point of 1.234 for a thousands mark.
        column.words = [
            word + "0" if word[-4:-3] == "." and word[-3:].isdigit() else word for word in column.words or ()
        ]
        return column

    @classmethod
    def blank(cls, length: int, kind: str = "None") -> Column:
        return cls(np.zeros(length, np.int64), np.ones(length, bool), kind, [])

    @staticmethod
    def zone_at(offset_seconds: int) -> str:
        hours, minutes = divmod(abs(offset_seconds) // 60, 60)
        return f"{'-' if offset_seconds < 0 else '+'}{hours:02}:{minutes:02}" if offset_seconds else "UTC"

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Array | tuple[slice, int], nulls: Mask | None = None) -> Column:
        if self.nulls is not None:
            nulls = self.nulls[rows] if nulls is None else self.nulls[rows] | nulls
        return replace(self, values=self.values[rows], nulls=nulls)

    def to_column(self) -> Column:
        return self

    def to_numpy(self) -> Array:
        """With NaN, NaT or None for a null."""
        if self.words is not None and self.nulls is None:
            return np.array(self.words, str)[self.values]
        if self.nulls is None:
            return self.values
        if self.words is not None:
            return np.array([*self.words, None], object)[np.where(self.nulls, -1, self.values)]
        return np.where(self.nulls, np.array("NaT", self.values.dtype) if self.kind == TIME else np.nan, self.values)

    def widened(self, whole_shares: bool) -> Column:
        """With numbers as an aligned array of a `WIDE` type."""
        values = self.values
        if self.nulls is None and values.dtype in WIDE and values.flags.aligned:
            return self
        if self.kind == NUMBER and self.nulls is not None and values.size and self.nulls.all():
            # The reader would ask for another column, as it does of a file.
            return Column(np.full(values.shape, np.nan))
        if self.kind != NUMBER or self.words is not None:
            return self
        if values.dtype.kind == "f":
            if whole_shares and values.itemsize < 8:
                # 51 buys 50 shares at 1.02, also where 32 bits hold a little more than that.
                distinct, places = np.unique(values, return_inverse=True)
                values = distinct.astype(str).astype(np.float64)[places].reshape(values.shape)
            with np.errstate(over="ignore"):
                return Column(Column(np.require(values, np.float64, "A"), self.nulls).to_numpy())
        if values.dtype.kind == "u" and values.max(initial=0) > np.iinfo(np.int64).max:
            digits = Column.decimals(list(map(str, values.ravel().tolist())))
            return Column(digits.values.reshape(values.shape), self.nulls, NUMBER, digits.words)
        nulls = self.nulls if self.nulls is not None and self.nulls.any() else None
        return Column(np.require(values, np.int64, "A"), nulls)

    @property
    def is_bare(self) -> bool:
        """Whether the values alone say all."""
        return self.nulls is None and self.words is None


class Field(NamedTuple):
    """A column of the caller's frame, or a level of its index."""

    label: Hashable
    column: Column
    own: Cells | None = None
    """The same cells as the caller has them, where `column` would lose something."""
    is_index: bool = False
