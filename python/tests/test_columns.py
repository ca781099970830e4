"""Lists, arrays and columns, in all the forms that people have them."""

import array
import collections
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import maxprofit as mp

PRICES = [7, 1, 5, 3, 6, 4]
GAPPED = [7, 1, None, 3, 6, 4]
DAYS = pd.date_range("2020-04-17", periods=2)


def unaligned(values):
    raw = np.zeros(8 * len(values) + 1, np.uint8)[1:].view(np.float64)
    raw[:] = values
    return raw


def read_only(values):
    values = np.array(values, float)
    values.flags.writeable = False
    return values


FORMS = [
    tuple,
    collections.deque,
    iter,
    unaligned,
    read_only,
    pd.Index,
    pd.array,
    pd.arrays.SparseArray,
    pl.Series,
    pa.array,
    lambda values: array.array("i", values),
    lambda values: [Fraction(value) for value in values],
    lambda values: list(np.array(values, np.uint8)),
    lambda values: np.repeat(values, 3)[::3],
    lambda values: np.array(values[::-1], float)[::-1],
    lambda values: np.array(list(zip(values, values, strict=True)), "i1,f8")["f1"],
    *(lambda values, dtype=dtype: np.array(values, dtype) for dtype in [*"bhilqBHILQefdgO", ">f8", ">i8", ">f4"]),
]

GAPPED_FORMS = [
    list,
    pl.Series,
    pa.array,
    lambda values: np.array(values, float),
    lambda values: np.array(values, object),
    lambda values: [pd.NA if value is None else Decimal(value) for value in values],
    lambda values: np.ma.masked_equal([value or 99 for value in values], 99),
    lambda values: np.ma.masked_equal([value or 99.0 for value in values], 99),
    lambda values: pa.chunked_array([values[:2], [], values[2:]], pa.uint16()),
    lambda values: pa.array([9, *values], pa.float32())[1:],
    lambda values: pa.array(values).dictionary_encode(),
    lambda values: pa.array(values, pa.decimal128(10, 3)),
    lambda values: pl.concat([pl.Series(values[:3]), pl.Series(values[3:])], rechunk=False),
    *(lambda values, to=to: pl.Series(values).cast(to) for to in [pl.Float32, pl.UInt8, pl.Int128, pl.Decimal(10, 3)]),
    *(
        lambda values, dtype=dtype: pd.Series(values, dtype=dtype)
        for dtype in ["Int64", "UInt8", "Float32", "float64", "object", "category", "int64[pyarrow]"]
    ),
]


@pytest.mark.parametrize("form", FORMS)
def test_any_form_gives_the_same_trades(form, spans):
    best = mp.solve(form(PRICES))
    assert (best.profit, spans(best)) == (7, [("long", 1, 2), ("long", 3, 4)])


@pytest.mark.parametrize("form", GAPPED_FORMS)
def test_a_null_is_a_missing_bar(form, spans):
    best = mp.solve(form(GAPPED))
    assert (best.profit, best.bars, spans(best)) == (5, 6, [("long", 1, 4)])


@pytest.mark.parametrize(
    "nothing",
    [[], [5], [None, None], np.empty(0), pd.Series([], dtype=object), pl.Series([None]), pa.chunked_array([], "i8")],
)
def test_too_few_prices_earn_nothing(nothing):
    assert mp.max_profit(nothing) == 0
    assert len(mp.solve(nothing).trades) == 0
    assert mp.curve(nothing).tolist() == [0]
    assert len(mp.positions(nothing)) == len(mp.label(nothing)) == len(nothing)


def test_whole_numbers_may_all_be_missing():
    assert mp.max_profit(pd.Series([None, None], DAYS, "Int64")) == mp.max_profit(bid=[None] * 2, ask=[1, 2]) == 0


def test_an_empty_array_may_point_anywhere():
    nothing = np.frombuffer(bytes(9), np.float64, count=0, offset=1)
    assert mp.max_profit(nothing) == mp.max_profit(nothing.view([("close", "f8")])) == 0


@pytest.mark.parametrize(
    ("prices", "profit"),
    [
        ([-1, 2**63], 2**63 + 1),
        ([10**30, None, 10**30 + 1], 1),
        ([-(2**63), None, 0], 2**63),
        (np.array([2**64 - 2, 2**64 - 1], np.uint64), 1),
        (pd.Series([2**62, None, 2**62 + 1], dtype="Int64"), 1),
        (pl.Series([2**62, None, 2**62 + 1]), 1),
        (pa.array([2**62, None, 2**62 + 1]), 1),
        ([Decimal("1.001"), Decimal("NaN"), Decimal("1.004")], 0.003),
        ([Decimal("1E+2"), 100.1], 0.1),
    ],
)
def test_no_digit_is_lost(prices, profit):
    assert mp.max_profit(prices) == profit


@pytest.mark.parametrize("form", [np.asarray, list, pd.Series, pl.Series, lambda close: pd.DataFrame({"close": close})])
def test_whole_shares_count_a_short_float_as_its_decimal(form):
    assert np.float32(1.1).item() > 1.1
    assert mp.solve(form(np.array([1.1, 2], np.float32)), cash=55).trades["shares"].tolist() == [50]


@pytest.mark.parametrize("form", [np.asarray, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize("dtype", [np.float64, np.int64])
def test_wide_numbers_are_not_copied(form, dtype):
    prices = form(np.arange(100_000, dtype=dtype))
    mp.solve(prices)
    tracemalloc.start()
    try:
        assert mp.solve(prices).profit == 99_999
        assert tracemalloc.get_traced_memory()[1] < 50_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "layout",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        lambda table: np.repeat(table, 2, axis=1)[:, ::2],
        lambda table: table[::-1].copy()[::-1],
        lambda table: np.ma.masked_equal((table * 100).astype(int), 10_050),
        lambda table: table.astype(np.float32),
    ],
)
@pytest.mark.parametrize("shape", [(40, 3), (300, 141), (0, 2), (5, 1)])
def test_each_column_of_an_array_is_a_series(layout, shape, walk):
    table = layout(walk(*shape))
    columns = [table[:, at].copy() for at in range(shape[1])]
    assert mp.max_profit(table, max_trades=3).tolist() == [mp.max_profit(one, max_trades=3) for one in columns]
    assert [best.profit for best in mp.solve(table)] == [mp.max_profit(one) for one in columns]
    assert mp.positions(table).T.tolist() == [mp.positions(one).tolist() for one in columns]
    assert mp.label(table[:, :3])["position"].tolist() == mp.positions(table[:, :3]).tolist()


def test_columns_of_lists_quotes_and_curves():
    rows = [[1, 5], [3, None], [2, 4], [6, 3]]
    assert mp.curve(rows).tolist() == [[0, 0], [5, 0], [6, 0]]
    bids = np.array([[1, 5], [9, 8]])
    assert mp.max_profit(bid=bids, ask=bids + 0.5).tolist() == [7.5, 2.5]
    assert mp.max_profit(np.empty((4, 0))).shape == (0,)


def test_quotes_buy_at_the_ask_and_sell_at_the_bid():
    best = mp.solve(bid=[9, None, 30, 19], ask=pl.Series([10, 11, 29, 20]))
    assert best.trades[["entry_price", "exit_price", "profit"]].tolist() == [(10, 19, 9)]


@pytest.mark.parametrize(
    "prices",
    [
        None,
        5,
        np.float64(5),
        np.array(5.0),
        "7,1,5",
        b"715",
        {7, 1},
        {"2020-01-01": 7.0},
        ["7", "1"],
        [7, object()],
        [True, False],
        [[1, 2], [3]],
        np.array([True]),
        np.array([1j]),
        np.array(["2020-01-01"], "M8[D]"),
        np.array([1], "m8[s]"),
        pd.Series(["7", "1"]),
        pl.Series([[1], [2]]),
        pa.array([True]),
    ],
)
def test_what_is_no_series_of_numbers_is_a_type_error(prices):
    with pytest.raises(TypeError, match="prices"):
        mp.max_profit(prices)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"prices": np.array([1, np.inf])}, ValueError, "^bar 1: a price must be finite"),
        ({"prices": [1, 10**200]}, ValueError, "1e150"),
        ({"prices": np.zeros((2, 2, 2))}, ValueError, "one or two dimensions"),
        ({"prices": np.array([[1, 2], [3, 0]]), "cash": 9}, ValueError, "^column 1, bar 1: the price is 0"),
        ({"prices": {"A": [1, 2], "B": [0, 1]}, "cash": 9}, ValueError, '^"B", bar 0: the price is 0'),
        ({"prices": pd.Series([18.3, -37], DAYS), "cash": 9}, ValueError, r"bar 1 \(2020-04-18\): the price is -37"),
        ({"bid": [1, 2], "ask": [1]}, ValueError, "do not pair up"),
        ({"bid": pd.Series([1, 2]), "ask": pd.Series([1, 2], DAYS)}, ValueError, "different indexes"),
        ({"bid": [1, 2]}, TypeError, "both bid and ask"),
        ({"prices": [1, 2], "ask": [1, 2]}, TypeError, "in place of prices"),
        ({"prices": [1, 2], "column": "close"}, TypeError, "needs prices to be a frame"),
    ],
)
def test_bad_prices_are_refused_with_their_place(keywords, error, message):
    for ask in mp.solve, mp.max_profit:
        with pytest.raises(error, match=message):
            ask(**keywords)
