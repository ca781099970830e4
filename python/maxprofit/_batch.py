"""One call: its rules, its series, and its answers in the shape that the prices came in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from . import _native
from ._bars import Bars
from ._column import Array
from ._keywords import CHOICES, Choice, Keywords
from ._load import as_series, load, placed
from ._warnings import Errors, Warn, checked, report, warn

Answer = TypeVar("Answer")
Question = Callable[[_native.Job, list[Any]], list[Answer | Exception]]


def split(keywords: Keywords) -> tuple[_native.Job, Choice, Errors]:
    """Checks the keywords, and sorts them by who needs them."""
    rules: dict[str, Any] = {**keywords}
    errors = checked(rules.pop("errors", "raise"))
    choice: Any = {key: value for key in rules.keys() & CHOICES if (value := rules.pop(key)) is not None}
    return _native.Job(rules), choice, errors


class Batch:
    def __init__(self, prices: Any, keywords: Keywords, warn: Warn = warn) -> None:
        self.job, choice, self._errors = split(keywords)
        self._warn = warn
        (self._inputs, warnings, failures), self.shape = load(self.job, prices, choice)
        if warnings or failures:
            warn(warnings)
            self._report(failures, len(self._inputs))

    @cached_property
    def series(self) -> list[Bars]:
        """One for each answer."""
        if self.shape != "columns" or all(isinstance(bars.prices, _native.Series) for bars in self._inputs):
            return self._inputs
        (whole,) = self._inputs
        columns = zip(*(side.T for side in whole.quotes()), strict=True)
        return [
            replace(whole, prices=sides[0] if len(sides) == 1 else (sides[0], sides[1]), symbol=at)
            for at, sides in enumerate(columns)
        ]

    def ask(self, question: Question[Answer]) -> list[Answer]:
        """The answers, in step with `series`, which loses those that fail."""
        answers = question(self.job, [bars.prices for bars in self._inputs])
        for answer in answers:
            if isinstance(answer, Exception):
                return self._without_failures(question, answers)
        return cast("list[Answer]", answers)

    def _without_failures(self, question: Question[Answer], answers: Sequence[Answer | Exception]) -> list[Answer]:
        pairs = list(zip(self.series, answers, strict=True))
        kept = [(bars, answer) for bars, answer in pairs if not isinstance(answer, Exception)]
        failures = [self._located(question, bars, answer) for bars, answer in pairs if isinstance(answer, Exception)]
        self._report(failures, len(kept))
        self.series = [bars for bars, _ in kept]
        return [answer for _, answer in kept]

    def _located(self, question: Question[Answer], bars: Bars, error: Exception) -> Exception:
        """A bare array knows neither its name nor its dates."""
        if isinstance(bars.prices, _native.Series):
            return error
        if bars.index is not None and bars.index.dtype.kind == "M":
            try:
                (again,) = question(self.job, [as_series(self.job, bars)])
            except ValueError as unreadable:
                again = unreadable if bars.symbol is None else placed(f'"{bars.symbol}"', unreadable)
            return again if isinstance(again, Exception) else error
        if self.shape == "one":
            return error
        return placed(f"column {bars.symbol}" if self.shape == "columns" else f'"{bars.symbol}"', error)

    def _report(self, failures: Sequence[Exception], others: int) -> None:
        if self.shape == "symbols":
            report(failures, self._errors, others, self._warn)
        elif failures:
            raise failures[0]

    def give(self, answers: list[Any], side_by_side: Callable[[list[Any]], Array] | None = None) -> Any:
        """One answer, a dict of them by symbol, or an array: of objects, unless `side_by_side` makes a better one."""
        if self.shape == "one":
            return answers[0]
        if self.shape == "symbols":
            return {bars.symbol: answer for bars, answer in zip(self.series, answers, strict=True)}
        if not answers:
            return np.empty(0)
        return side_by_side(answers) if side_by_side else np.fromiter(answers, object, len(answers))
