"""Arrow, and whatever exports an Arrow stream."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa

from .._column import TIME, Column, Field, Table
from . import numpy


def owns(given: object) -> bool:
    return isinstance(given, pa.Array | pa.ChunkedArray | pa.Table | pa.RecordBatch)


def is_frame(given: Any) -> bool:
    return isinstance(given, pa.Table | pa.RecordBatch)


def from_stream(given: Any) -> Any:
    chunks = pa.chunked_array(given)
    return pa.Table.from_struct_array(chunks) if pa.types.is_struct(chunks.type) else chunks


def column(given: Any) -> Column:
    kind, types = given.type, pa.types
    if types.is_dictionary(kind):
        return column(given.cast(kind.value_type))
    if str(kind) in ("string", "string_view"):
        # In one piece, the text may pass 2 GiB.
        return column(given.cast(pa.large_string()))
    if isinstance(given, pa.ChunkedArray):
        given = given.chunk(0) if given.num_chunks == 1 else given.combine_chunks()
    nulls = given.is_null().to_numpy(zero_copy_only=False) if given.null_count else None
    if types.is_floating(kind):
        return Column(given.to_numpy(zero_copy_only=False))
    if types.is_integer(kind):
        return Column((given if nulls is None else given.fill_null(0)).to_numpy(), nulls)
    if types.is_decimal(kind):
        return Column.decimals(given.cast(pa.large_string()).to_pylist())
    if types.is_date(kind) or types.is_timestamp(kind):
        return Column(given.to_numpy(zero_copy_only=False), None, TIME, zone=getattr(kind, "tz", None))
    if types.is_large_string(kind):
        coded = given.dictionary_encode()
        codes = coded.indices.fill_null(0).to_numpy().astype(np.int64)
        return Column(codes, nulls, "string", coded.dictionary.to_pylist())
    if types.is_boolean(kind) or types.is_time(kind) or types.is_null(kind):
        return numpy.from_objects(given.to_pylist())
    return Column.blank(len(given), str(kind))


def fields(frame: Any) -> list[Field]:
    return [Field(name, column(cells)) for name, cells in zip(frame.column_names, frame.columns, strict=True)]


def frame(table: Table) -> Any:
    return pa.table({name: _array(cells.to_column()) for name, cells in table.items()})


def _array(given: Column) -> Any:
    if given.words is not None or given.values.dtype.kind == "O":
        return pa.array(given.to_numpy().tolist())
    array = pa.array(given.values, mask=given.nulls, from_pandas=True)
    return array.cast(pa.timestamp(array.type.unit, given.zone)) if given.zone else array
