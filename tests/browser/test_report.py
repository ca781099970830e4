"""At every limit the page shows what `solve` gives."""

import random
import re
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

ROWS_A_PAGE = 25


def walk(bars, seed=1, start=50):
    """Prices in cents' steps, with many ties."""
    rng, cents = random.Random(seed), 100 * start
    for _ in range(bars):
        cents += rng.randint(-9, 9)
        yield Decimal(cents).scaleb(-2)


def write_csv(path, header, rows):
    path.write_text(header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


@pytest.fixture
def quotes(tmp_path):
    """Bids and asks, with missing bars, repeated times, fractions of a second and an offset that changes."""

    def row(bar, bid):
        time = datetime(2021, 3, 27) + timedelta(hours=bar // 2, milliseconds=bar // 2 % 3)
        prices = ("", "") if bar % 17 == 0 else (bid, bid + Decimal(bar % 3) / 100)
        return (time.isoformat() + ("+01:00" if bar < 100 else "+00:00"), *prices)

    return write_csv(tmp_path / "quotes.csv", "time,bid,ask", map(row, range(600), walk(600)))


def number(text):
    return Decimal(text.replace(",", ""))


def assert_same(text, wanted, exact=True):
    """A rounded figure must be right to its last digit. JSON has null past the range of a double."""
    shown = number(text)
    if wanted is None:
        assert shown > Decimal("1e308")
    else:
        assert abs(shown - wanted) <= (0 if exact else Decimal("0.501").scaleb(shown.as_tuple().exponent))


def assert_shows(report, best):
    """The figures, the first page of the table and the whole chart agree with a result of `solve`."""
    page, trades, exact = report.page, best["trades"], best["exact"]
    assert f"with {len(trades):,} trade" in page.text_content("#chosen dt")
    assert_same(report.figure("chosen"), best["profit"], exact)
    assert_same(report.figure("buy-and-hold"), best["buy_and_hold"]["profit"], exact)
    if best["log_return"] is not None:
        cash, log_return = (text.split()[-1] for text in page.locator("#chosen .detail").all_text_contents())
        assert_same(cash, best["final_cash"], exact=False)
        assert log_return == f"{best['log_return']:.4f}"

    for row, trade in zip(report.table("trades"), trades[:ROWS_A_PAGE], strict=True):
        assert row["Side"] == trade["side"]
        for end in ("entry", "exit"):
            if time := trade[f"{end}_time"]:
                assert row[end.title()] == time.replace("T", " ")
            else:
                assert row[f"{end.title()} bar"] == str(trade[f"{end}_index"])
            assert_same(row[f"{end.title()} price"], trade[f"{end}_price"], exact)
        assert_same(row.get("Shares", "1"), trade["shares"], exact)
        assert_same(row["Profit"], trade["profit"], exact)

    chart, fields = report.chart(), ("entry_index", "entry_price", "exit_index", "exit_price")
    for side in ("long", "short"):
        drawn = re.findall(r"[^ML,]+", chart["paths"].get(side, ""))
        wanted = [trade[field] for trade in trades if trade["side"] == side for field in fields]
        assert list(map(float, drawn)) == list(map(float, wanted))
    assert {trade[end] for trade in trades for end in ("entry_index", "exit_index")} <= set(chart["bars"])


def assert_shows_its_limit(report, series=0):
    assert_shows(report, report.ask("solve", "-k", report.limit())[series])


@pytest.mark.parametrize(
    "rules", ["--side short --fee 0.01 --commission 1bp", "--compound --cash 1000 --commission 2bp"]
)
def test_nested_lists_offer_every_limit(open_report, quotes, rules):
    report = open_report(quotes, *rules.split(), also=["-k", 4])
    assert report.limit() == 4
    assert_shows_its_limit(report)
    for limit in (0, 1, 7, 38):
        report.slide_to(limit)
        assert report.limit() == limit
        assert_shows_its_limit(report)
    report.type_limit(99999)
    assert_shows(report, report.ask("solve")[0])


def test_other_rules_offer_a_ladder_with_the_given_limit_and_the_best(open_report, quotes):
    report = open_report(quotes, "--side", "both", "--cash", 5000, "--cooldown", 1, also=["-k", 7])
    assert report.limit() == 7
    for notch, limit in enumerate([1, 2, 3, 5, 7, 10, 20, 50, 100, report.ask("solve")[0]["trade_count"]]):
        report.slide_to(notch)
        assert report.limit() == limit
        assert_shows_its_limit(report)


def test_wealth_past_the_range_of_a_double(open_report):
    report = open_report("--prices", "1e-20,3e20," * 20 + "1", "--compound", also=["-k", 20])
    assert_shows_its_limit(report)
    assert report.figure("chosen") == "3.4868e+809"


def test_a_long_series_is_thinned_around_its_trades(open_report, tmp_path):
    report = open_report(write_csv(tmp_path / "long.csv", "close", zip(walk(250_000, start=0))))
    assert report.page.is_visible("#thinned")
    for asked, given in [(777, 777), (10_001, 10_000)]:
        report.type_limit(asked)
        assert report.limit() == given
        assert_shows_its_limit(report)


def test_each_series_can_be_picked_and_its_name_stays_text(open_report, tmp_path):
    series = {
        "</script><img src=x onerror=alert(1)>": ["0.1", "0.3", "-7", "123456789012.3456789"],
        "<b>falling</b><!--": [3, 2, 1],
        "one bar": [5],
    }
    rows = [
        (f"2020-01-0{day}", symbol, price) for symbol, prices in series.items() for day, price in enumerate(prices, 1)
    ]
    report = open_report(write_csv(tmp_path / "s.csv", "date,symbol,<i>x</i>", rows), "--commission", "1%")
    for at, best in enumerate(report.ask("solve")):
        report.pick(at)
        assert report.page.text_content("h1") == best["symbol"]
        assert report.page.text_content("#facts").startswith("<i>x</i>")
        assert report.page.is_visible("#no-trades") == (best["trade_count"] == 0)
        assert_shows(report, best)


def test_periods_keep_the_bar_numbers_of_the_whole_series(open_report, quotes):
    report = open_report(quotes, "--per", "week", "--min-hold", 3)
    report.pick(1)
    assert report.page.text_content("h1") == "quotes, 2021-W13"
    assert_shows_its_limit(report, series=1)


def test_the_table_pages_and_sorts_and_the_chart_zooms(open_report):
    report = open_report("--sample", also=["-k", 30])
    page, trades, whole = report.page, report.ask("solve", "-k", 30)[0]["trades"], report.chart()["view"]
    page.click("#next-page")
    assert [row["Entry"] for row in report.table("trades")] == [t["entry_time"] for t in trades[ROWS_A_PAGE:]]

    page.click("#trades th >> text=Profit")
    largest = max(trades, key=lambda trade: trade["profit"])
    assert report.table("trades")[0]["Entry"] == largest["entry_time"]
    page.click("#trades tbody tr")
    first, last = report.chart()["view"]
    assert whole[0] < first < largest["entry_index"] < largest["exit_index"] < last < whole[1]

    page.click("#reset")
    box = page.locator("#prices").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 100, steps=2)
    page.mouse.up()
    page.wait_for_selector("#reset:enabled")
    first, last = report.chart()["view"]
    assert last - first < (whole[1] - whole[0]) / 5


def test_the_score_is_that_of_the_score_command(open_report, quotes, tmp_path):
    rows = [("long", 3, 40), ("short", 45, 200), ("long", 300, 420)]
    trades = write_csv(tmp_path / "trades.csv", "side,entry_index,exit_index", rows)
    report = open_report(quotes, "--fee", "0.05", also=["--trades", trades])
    score, shown = report.ask("score", "--trades", trades)[0], report.table("score")
    for row, name in zip(shown, ["strategy", "buy_and_hold", "best_same_count", "best"], strict=True):
        assert number(row["Trades"]) == score[name]["trade_count"]
        assert number(row["Profit"]) == score[name]["profit"]
        assert row["Captured"] == (f"{score[name]['capture']:.1%}" if "capture" in score[name] else "")
    assert [number(row["Profit"]) for row in report.table("missed")] == [m["profit"] for m in score["missed"]]
    assert_shows(report, report.ask("solve", "--side", "both", "-k", len(rows))[0])
