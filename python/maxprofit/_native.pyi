"""The compiled part, from crates/maxprofit-py."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict, final, type_check_only

from ._column import Array

VERSION: str

# An aligned float64 or int64 array with a series in each column, a pair of them for bids and asks, or a series.
Input: TypeAlias = Array | tuple[Array, Array] | Series
# Trade count, profit, final cash and log return.
Totals: TypeAlias = tuple[int, float | None, float | None, float | None]
# A path, or a name and content.
File: TypeAlias = str | tuple[str, bytes]
TradeList: TypeAlias = File | list[Column]
Options: TypeAlias = Mapping[str, Any]

@final
class Job:
    def __new__(cls, keywords: dict[str, Any]) -> Job: ...
    @property
    def whole_shares(self) -> bool: ...

@final
class Series:
    @property
    def symbol(self) -> str: ...
    @property
    def column(self) -> str | None: ...
    def __len__(self) -> int: ...
    def named(self, symbol: str) -> Series: ...
    def quotes(self) -> list[Array]: ...
    def times(self) -> tuple[Array, str, int | None] | None: ...
    def rows(self) -> Array | None: ...

@final
class Trades:
    def columns(self) -> TradeColumns: ...

@type_check_only
class Column(TypedDict):
    name: str
    lower_name: str | None
    values: Array
    nulls: Array | None
    words: Sequence[str] | None
    unit: str | None
    zone: str | None

@type_check_only
class Reading(TypedDict):
    series: list[Series]
    warnings: list[str]
    errors: list[Exception]

@type_check_only
class TradeColumns(TypedDict):
    is_short: Array
    entry_index: Array
    exit_index: Array
    entry_price: Array
    exit_price: Array
    shares: Array
    profit: Array

@type_check_only
class Best(TypedDict):
    outcome: Totals
    exact: bool
    buy_and_hold: Totals
    trades: Trades

@type_check_only
class Curve(TypedDict):
    profits: Array
    warning: str | None

@type_check_only
class Labels(TypedDict):
    position: Array
    trade: Array
    known_at: Array
    warning: str | None

@type_check_only
class Scored(TypedDict):
    strategy: Totals
    buy_and_hold: Totals
    best_same_count: Totals
    best: Totals
    captures: tuple[float | None, float | None]
    missed: TradeColumns
    held: Array
    warnings: list[str]

# Each of these gives one answer for each series. A series that fails has its exception for an answer.
def max_profit(job: Job, inputs: list[Input]) -> list[float | Exception | None]: ...
def solve(job: Job, inputs: list[Input]) -> list[Best | Exception]: ...
def curve(job: Job, inputs: list[Input]) -> list[Curve | Exception]: ...
def positions(job: Job, inputs: list[Input]) -> list[Array | Exception]: ...
def label(job: Job, inputs: list[Input]) -> list[Labels | Exception]: ...
def score(
    job: Job, series: list[Series], lists: list[TradeList], are_positions: bool, options: Options
) -> list[Scored | Exception]: ...
def summarize(job: Job, input: Input, numbers: Array | None) -> list[Array | Exception]: ...
def solve_summary(job: Job, input: Input, numbers: Array) -> list[Best | Exception]: ...
def key_columns(job: Job, columns: list[Column], options: Options) -> tuple[list[int], int | None]: ...
def read_frame(job: Job, columns: list[Column], options: Options) -> Reading: ...
def read(job: Job, files: list[File], options: Options) -> Reading: ...
def sample(job: Job) -> Reading: ...
def command(arguments: list[str]) -> int: ...
