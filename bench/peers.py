"""maxprofit and its peers on the same work, turn about, with the answers compared."""

import json
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import series
from methods import by_persistence, by_stack, by_table
from zigzag import peak_valley_pivots

import maxprofit as mp

ROUNDS = 7


def compare(work: str, ours: Callable[[], object], **peers: Callable[[], object]) -> None:
    """Prints a row of a Markdown table for each peer. One that returns a number must agree with ours."""
    answer = ours()
    for name, peer in peers.items():
        if isinstance(other := peer(), float):
            np.testing.assert_allclose(answer, other, rtol=1e-9, err_msg=f"{work}: {name}")
        times = [[timeit.timeit(each, number=1) for each in (peer, ours)] for _ in range(ROUNDS)]
        theirs, mine = 1e3 * np.min(times, axis=0)
        print(f"| {work} | {name.replace('_', ' ')} | {theirs:.1f} | {mine:.1f} | {theirs / mine:.2f} |", flush=True)


def in_memory() -> None:
    walk, noise = series.walk(10_000_000), series.noise(10_000_000)
    for name, prices, limit in ("walk", walk, 1), ("walk", walk, 1000), ("walk", walk, 10**5), ("noise", noise, 10**5):
        peers = {"stack": lambda prices=prices, limit=limit: by_stack(prices, limit)}
        if limit == 1000:
            peers["GUDHI"] = lambda: by_persistence(walk, 1000)
            peers["one_read"] = lambda: [walk.max()]
        compare(
            f"1e7 prices, {name}, k = {limit:,}",
            lambda prices=prices, limit=limit: mp.solve(prices, max_trades=limit).profit,
            **peers,
        )
    compare(
        "1e7 prices, no limit, profit alone",
        lambda: mp.max_profit(walk),
        NumPy=lambda: float(np.diff(walk).clip(min=0).sum()),
    )
    compare(
        "1e7 prices, positions at 10bp",
        lambda: mp.positions(walk, commission="10bp", compound=True),
        zigzag=lambda: peak_valley_pivots(walk, 1001 / 999 - 1, 999 / 1001 - 1),
    )
    compare(
        "1e6 prices, k = 1,000, cooldown 1",
        lambda: mp.solve(walk[:1_000_000], max_trades=1000, cooldown=1).profit,
        table=lambda: by_table(walk[:1_000_000], 1000),
    )
    symbols = walk.reshape(2000, -1)
    compare(
        "2,000 symbols of 5,000 bars, k = 10",
        lambda: mp.max_profit(symbols.T, max_trades=10).sum(),
        stack=lambda: sum(by_stack(prices, 10) for prices in symbols),
    )


def command(file: Path) -> float:
    printed = subprocess.check_output([series.BINARY, file, "-k", "1000", "--format", "json"])
    return float(json.loads(printed)["results"][0]["profit"])


def from_files(folder: Path) -> None:
    bars, csv, parquet = series.minute_bars(series.walk(5_000_000)), folder / "prices.csv", folder / "prices.parquet"
    bars.write_csv(csv, datetime_format=series.CLOCK)
    bars.write_parquet(parquet)

    def solved(query: pl.LazyFrame) -> float:
        return by_stack(query.select("time", "close").collect()["close"].to_numpy(), 1000)

    compare(
        "5e6 rows of CSV, k = 1,000",
        lambda: command(csv),
        Polars_and_stack=lambda: solved(pl.scan_csv(csv).with_columns(pl.col("time").str.to_datetime(series.CLOCK))),
        DuckDB_and_stack=lambda: by_stack(duckdb.read_csv(csv).select("time, close").fetchnumpy()["close"], 1000),
    )
    compare("the same in Parquet", lambda: command(parquet), Polars_and_stack=lambda: solved(pl.scan_parquet(parquet)))


if __name__ == "__main__":
    print("| work | peer | peer, ms | maxprofit, ms | ratio |\n| --- | --- | ---: | ---: | ---: |")
    in_memory()
    with tempfile.TemporaryDirectory() as folder:
        from_files(Path(folder))
