"""One module for each library of frames. Each is imported only once the caller has used that library."""

from __future__ import annotations

import importlib
import sys
from typing import Any, Literal, Protocol, cast

from .._column import Column, Field, Table

Name = Literal["numpy", "pandas", "polars", "pyarrow"]


class Library(Protocol):
    def owns(self, given: object) -> bool:
        """Whether this is one of the library's columns or frames."""

    def is_frame(self, given: Any) -> bool: ...

    def column(self, given: Any) -> Column: ...

    def fields(self, frame: Any) -> list[Field]: ...

    def frame(self, table: Table) -> Any: ...


def named(name: Name) -> Library:
    module = f"{__name__}.{name}"
    return cast(Library, sys.modules.get(module) or importlib.import_module(module))


def adopt(given: Any) -> tuple[Name, Any]:
    """The library that can read something, and that thing as the library wants it."""
    if hasattr(given, "__dask_graph__") and given.__dask_graph__() is not None:
        raise TypeError("give Dask collections to maxprofit.dask, or call .compute() on them first")
    names: tuple[Name, ...] = "pandas", "polars", "pyarrow"
    for name in names:
        if sys.modules.get(name) and named(name).owns(given):
            is_lazy = name == "polars" and hasattr(given, "collect")
            return name, given.collect() if is_lazy else given
    if hasattr(given, "__arrow_c_stream__"):
        from .pyarrow import from_stream

        return "pyarrow", from_stream(given)
    return "numpy", given
