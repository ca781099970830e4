"""Strategies in each form that they come in."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import maxprofit as mp

DAYS = pd.date_range("2024-01-01 16:00", periods=6, tz="Asia/Tokyo")
PRICES = pd.Series([7, 1, 5, 3, 6, 4], DAYS)
TRADES = pd.DataFrame({"entry_time": DAYS[[1]], "exit_time": DAYS[[2]]})
HELD = [0, 1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    "strategy",
    [
        {"trades": TRADES},
        {"trades": TRADES.set_index("entry_time")},
        {"trades": TRADES + pd.Timedelta("1h")},
        {"trades": pl.from_pandas(TRADES.astype("datetime64[us, UTC]"))},
        {"trades": TRADES.to_dict("records")},
        {"trades": {"EntryBar": [1], "ExitBar": [2]}},
        {"trades": [(1, 2, "long")]},
        {"trades": np.array([[1, 2]])},
        {"trades": [("2024-01-02", "2024-01-03")]},
        {"trades": mp.solve(PRICES[:3])},
        {"trades": mp.solve(PRICES[:3]).trades},
        {"trades": mp.solve([7, 1, 5]).to_polars()},
        {"positions": pd.Series(HELD, DAYS)},
        {"positions": pd.Series(HELD, DAYS)[2::-1]},
        {"positions": mp.label(PRICES[:3])},
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_any_form_gives_the_same_score(strategy, step):
    score = mp.score(PRICES[::step], **strategy)
    assert score.strategy == mp.Outcome(1, 4, None, None)
    assert score.buy_and_hold.profit == -3
    assert (score.best_same_count.profit, score.best_same_count.capture) == (5, 0.8)
    assert (score.best.profit, score.best.capture) == (7, 4 / 7)
    assert score.missed[["entry_time", "exit_index", "held"]].tolist() == [(DAYS[1], 4, 1 / 3)]


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pl.Series, lambda held: np.array(held) > 0])
@pytest.mark.parametrize("step", [1, -1])
def test_positions_without_times_go_row_for_row(form, step):
    assert mp.score(PRICES[::step], positions=form(HELD[::step])).strategy.profit == 4


def test_the_best_trades_capture_everything(tmp_path):
    oil, rules = mp.sample(), {"commission": "10bp", "cash": 1000}
    mp.solve(oil, max_trades=20, side="both", **rules).to_pandas().to_csv(tmp_path / "best.csv")
    score = mp.score(oil, tmp_path / "best.csv", **rules)
    assert score.best_same_count.capture == pytest.approx(1)
    assert list(score.to_pandas()["trade_count"])[:3] == list(score.to_polars()["trade_count"])[:3] == [20, 1, 20]


def test_each_symbol_is_scored_on_its_own_rows():
    trades = {"symbol": ["A", "B"], "entry_index": [1, 0], "exit_index": [2, 1], "side": ["long", "short"]}
    scores = mp.score({"A": PRICES, "B": PRICES.to_numpy()}, trades)
    assert {symbol: score.strategy.profit for symbol, score in scores.items()} == {"A": 4, "B": 6}
    assert [score.strategy.profit for score in mp.score(np.outer(PRICES, [1, 2]), [(1, 2)])] == [4, 8]


def test_strategies_may_come_by_symbol():
    frame = pd.DataFrame({"date": DAYS.repeat(2), "ticker": ["A", "B"] * 6, "close": np.outer(PRICES, [1, -1]).ravel()})
    frame = frame[::-1]
    for strategies in {"trades": mp.solve(frame)}, {"positions": mp.positions(frame)}, {"positions": mp.label(frame)}:
        assert [score.best.capture for score in mp.score(frame, **strategies).values()] == [1, 1]


def test_a_keyword_settles_the_order_of_day_and_month():
    prices = pd.Series([7, 1, 5, 3], ["02/01/2024", "01/01/2024", "01/02/2024", "03/03/2024"])
    with pytest.raises(ValueError, match="date_order="):
        mp.solve(prices)
    for order, exit_index in ("dmy", 1), ("mdy", 2):
        with pytest.warns(mp.DataWarning, match="out of time order"):
            score = mp.score(prices, [("01/01/2024", "01/02/2024")], date_order=order)
        assert (score.strategy.profit, score.missed["exit_index"][0]) == (4, exit_index)


def test_no_trades_capture_nothing():
    score = mp.score(PRICES, [])
    assert (score.strategy.profit, score.best_same_count.capture, score.best.capture) == (0, None, 0)
    assert len(score.missed) == 0
    assert "No share" in repr(score)


def test_oddities_warn():
    with pytest.warns(mp.DataWarning, match="still open"):
        assert mp.score(PRICES, [(1, None)]).strategy.profit == 3
    with pytest.warns(mp.DataWarning, match="breaks --min-hold 2"):
        mp.score(PRICES, TRADES, min_hold=2)


@pytest.mark.parametrize(
    ("strategy", "error", "message"),
    [
        ({"trades": [(0, 3), (2, 4)]}, ValueError, "row 1: trades overlap"),
        ({"trades": [(0, 6)]}, ValueError, "outside the series"),
        ({"trades": pd.DataFrame({"a": [1]})}, ValueError, "needs the columns entry_time and exit_time"),
        ({"trades": "nowhere.csv"}, FileNotFoundError, "nowhere"),
        ({"trades": HELD}, TypeError, "a trade must be"),
        ({"trades": 5}, TypeError, "trades must be"),
        ({"positions": 5}, TypeError, "positions must be"),
        ({"positions": [0, 2, 0, 0, 0, 0]}, ValueError, "not a position"),
        ({"positions": [0, 1]}, ValueError, "2 positions for 6 bars"),
        ({}, TypeError, "either trades or positions"),
    ],
)
def test_a_bad_strategy_is_refused(strategy, error, message):
    with pytest.raises(error, match=message):
        mp.score(PRICES, **strategy)
