"""The examples and the manual run as they are written."""

import doctest
import re
import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(monkeypatch, capsys):
    def example(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return runpy.run_path(str(ROOT / "examples" / name), run_name="__main__"), capsys.readouterr().out

    return example


def test_the_replay_ends_with_the_equity_of_backtesting_py(run):
    names, printed = run("score_backtest.py")
    assert names["score"].strategy.final_cash == pytest.approx(names["stats"]["Equity Final [$]"])
    assert "The strategy captured" in printed


def test_the_training_labels_do_not_depend_on_later_prices(run):
    names, printed = run("train_labels.py")
    train, past = names["train"], names["close"][: names["cut"]]
    labels_then = names["mp"].label(past, commission=0.01, compound=True)
    assert 0 < len(train) < len(past)
    assert train["position"].equals(labels_then.loc[train.index, "position"])
    assert "accuracy" in printed


def test_a_folder_is_ranked(run, tmp_path):
    for symbol, prices in {"CALM": "10\n11\n10\n", "WILD": "10\n20\n5\n9\n"}.items():
        (tmp_path / f"{symbol}.csv").write_text("close\n" + prices)
    _, printed = run("rank_folder.py", tmp_path)
    assert re.findall("CALM|WILD", printed) == ["WILD", "CALM"]


def test_the_manual_prints_what_it_says():
    pages = "".join((ROOT / page).read_text("utf-8") for page in ("README.md", "docs/python.md"))
    blocks = re.findall(r"```pycon\n(.*?)```", pages, re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert (failed, tried > 10) == (0, True)
