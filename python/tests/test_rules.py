"""Every keyword reaches the engine, and answers come as the right kind of number."""

import functools
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import maxprofit as mp


def plain_best(bids, asks, rules):
    """Tries every next trade, in exact fractions."""
    rate, fee = Fraction(str(rules["commission"])), rules["fee"]
    start = rules["cash"] or int(rules["compound"])
    pause = rules["cooldown"] + 1 if rules["cooldown"] or not rules["same_bar"] else 0
    signs = {"long": [1], "short": [-1], "both": [1, -1]}[rules["side"]]

    @functools.cache
    def richest(first, trades_left, wealth):
        best = wealth
        for entry in range(first, len(bids)) if trades_left and (wealth > 0 or not start) else ():
            for leave in range(entry + rules["min_hold"], len(bids)):
                for sign in signs:
                    bought, sold = (asks[entry], bids[leave]) if sign == 1 else (asks[leave], bids[entry])
                    shares = wealth / ((bought if sign == 1 else sold) * (1 + rate)) if start else 1
                    if start and not rules["compound"]:
                        shares -= shares % rules["lot"]
                    after = wealth + shares * (sold * (1 - rate) - bought * (1 + rate)) - fee
                    best = max(best, richest(leave + pause, trades_left - 1, after))
        return best

    return richest(0, len(bids) if rules["max_trades"] is None else rules["max_trades"], Fraction(start)) - start


@pytest.mark.parametrize("seed", range(150))
def test_any_rules_match_a_plain_search(seed):
    pick = random.Random(seed).choice
    bids = [pick(range(1, 20)) for _ in range(6)]
    asks = [bid + pick([0, 0, 1]) for bid in bids]
    cash, compound = pick([(None, False), (None, False), (60, False), (None, True), (60, True)])
    rules = {
        "max_trades": pick([None, 0, 1, 2]),
        "fee": pick([0, 0, 1]),
        "commission": pick([0, 0.02]),
        "side": pick(["long", "short", "both"]),
        "min_hold": pick([1, 1, 2]),
        "cooldown": pick([0, 0, 1]),
        "same_bar": pick([True, False]),
        "cash": cash,
        "lot": pick([1, 3]) if cash and not compound else 1,
        "compound": compound,
    }
    dtype = pick([np.int64, np.float64])
    quotes = {"bid": np.array(bids, dtype), "ask": np.array(asks, dtype)}
    wanted = pytest.approx(float(plain_best(bids, asks, rules)), rel=1e-9)
    best = mp.solve(**quotes, **rules)
    assert mp.max_profit(**quotes, **rules) == wanted
    assert best.profit == wanted
    assert best.trades["profit"].sum() == wanted
    assert mp.curve(**quotes, **rules)[-1] == wanted
    held = np.zeros(6, np.int8)
    for trade in best.trades:
        held[trade["entry_index"] : trade["exit_index"]] = 1 if trade["side"] == "long" else -1
    assert mp.positions(**quotes, **rules).tolist() == held.tolist()


@pytest.mark.parametrize(
    ("prices", "rules", "profit"),
    [
        ([1, 5], {}, 4),
        ([1, 5], {"fee": 1.0}, 3),
        ([1, None, 5], {"cash": 10}, 40),
        ([], {}, 0),
        ([1.0, 5.0], {}, 4.0),
        ([1, 5], {"fee": 0.5}, 3.5),
        ([100, 200], {"commission": "10bp"}, 99.7),
        ([1, 5], {"compound": True}, 4.0),
        ([1.0, 5.0], {"cash": 10}, 40.0),
        ([Decimal("0.1"), Decimal("0.3")], {}, 0.2),
    ],
)
def test_only_integer_prices_and_whole_costs_give_ints(prices, rules, profit):
    best = mp.solve(prices, **rules)
    for found in mp.max_profit(prices, **rules), best.profit, mp.curve(prices, **rules)[-1].item():
        assert (found, type(found)) == (profit, type(profit))
    assert best.trades["profit"].dtype == type(profit)


def test_integers_stay_exact_past_64_bits():
    prices, gain = np.array([-(2**62) - 1, 2**62 + 2] * 3), 2**63 + 3
    best = mp.solve(prices)
    assert (best.profit, best.exact) == (3 * gain, True)
    assert best.trades["profit"].tolist() == best.to_polars()["profit"].to_list() == [gain] * 3
    assert mp.curve(prices).tolist() == [0, gain, 2 * gain, 3 * gain]
    assert mp.max_profit(np.column_stack([prices, prices * 0])).tolist() == [3 * gain, 0]


@pytest.mark.parametrize("rules", [{"compound": True}, {"cash": 100}])
def test_wealth_past_the_range_of_a_float_is_none(rules):
    best = mp.solve([1, 2] * 3000, **rules)
    assert (best.profit, best.final_cash, best.exact) == (None, None, False)
    assert best.log_return == pytest.approx(3000 * math.log(2))
    assert "log return 2079" in repr(best)
    assert not np.isinf(best.trades["profit"].astype(float)).any()
    assert len(best.to_polars()) == len(best.to_pandas()) == 3000


@pytest.mark.parametrize("rate", [0.001, "0.1%", "10bp", Decimal("0.001"), Fraction(1, 1000), np.float32(0.001)])
def test_an_amount_counts_as_the_decimal_that_it_prints_as(rate):
    assert mp.max_profit([100, 200], commission=rate) == 99.7


def test_numpy_scalars_and_huge_limits_serve_as_rules():
    assert mp.max_profit([1, 5, 2, 4], max_trades=np.int32(1), same_bar=np.False_, fee=np.int64(1)) == 3
    assert mp.max_profit([1, 5, 2, 4], max_trades=10**30) == 6
    assert mp.max_profit([1, 5, 2, 4], cooldown=10**30) == 4
    assert mp.max_profit([1, 5, 2, 4], min_hold=10**30) == 0


@pytest.mark.parametrize(
    ("rules", "error", "message"),
    [
        ({"fee": -1}, ValueError, "--fee -1: a fee is an amount of 0 or more"),
        ({"fee": math.nan}, ValueError, "--fee nan"),
        ({"commission": 1}, ValueError, "--commission 1"),
        ({"side": "up"}, ValueError, "long, short or both"),
        ({"max_trades": -1}, ValueError, "(?s)--max-trades -1.*max_trades="),
        ({"min_hold": 0}, ValueError, "--min-hold 0"),
        ({"lot": 5}, ValueError, "lots need whole shares"),
        ({"lot": 10**30, "cash": 1}, ValueError, "64 bits"),
        ({"threads": 0}, ValueError, "--threads 0"),
        ({"errors": "ignore"}, ValueError, "'raise' or 'warn'"),
        ({"max_trades": 1.5}, TypeError, "max_trades must be an integer, not float"),
        ({"cooldown": True}, TypeError, "cooldown must be an integer"),
        ({"fee": [1]}, TypeError, "fee must be a number"),
        ({"cash": True}, TypeError, "cash must be a number"),
        ({"compound": "no"}, TypeError, "True or False"),
        ({"side": 1}, TypeError, "side must be"),
        ({"k": 2}, TypeError, "'k'; the rules are max_trades"),
    ],
)
def test_bad_rules_are_refused(rules, error, message):
    with pytest.raises(error, match=message):
        mp.max_profit([1, 2], **rules)


def test_a_cut_curve_and_unknowable_labels_warn(walk):
    with pytest.warns(mp.DataWarning, match="100 trades") as caught:
        assert len(mp.curve(walk(1000), cooldown=1)) == 101
    assert caught[0].filename == __file__
    with pytest.warns(mp.DataWarning, match="known_at is empty"):
        assert np.isnan(mp.label([1, 3, 2], max_trades=1)["known_at"]).all()
