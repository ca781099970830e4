"""What the Python package adds to the engine's time and memory.

    python bench/python.py [calls] [arrays] [columns] [dask]

Needs a release build with the dask extra, on Linux. A missed target makes the exit status 1.
"""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import maxprofit as mp
from maxprofit import _native

Floats = NDArray[np.float64]


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    most: float | None = None


def seconds(work: Callable[[], object], calls: int = 1, tries: int = 9) -> float:
    return min(timeit.repeat(work, number=calls, repeat=tries)) / calls


def walk(bars: int, seed: int = 1) -> Floats:
    prices = np.random.default_rng(seed).normal(0, 0.01, bars)
    return np.cumsum(prices, out=prices)


def fresh_python(code: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", code]))


def calls() -> Iterator[Figure]:
    timed = "import numpy, time; start = time.perf_counter(); import maxprofit; print(time.perf_counter() - start)"
    yield Figure("import, after NumPy", 1e3 * min(fresh_python(timed) for _ in range(9)), "ms", 50)
    prices = walk(10)
    yield Figure("max_profit, 10 prices", 1e6 * seconds(partial(mp.max_profit, prices), 50, 500), "µs", 10)
    ruled = partial(mp.max_profit, prices, max_trades=2, fee=0.001)
    yield Figure("  with a limit and a fee", 1e6 * seconds(ruled, 50, 500), "µs", 10)
    yield Figure("  from a list", 1e6 * seconds(partial(mp.max_profit, prices.tolist()), 50, 500), "µs")


def arrays() -> Iterator[Figure]:
    for dtype in "float64", "int64":
        # The peak is the process's own, so each needs a new one, and prices that are made in place.
        growth = fresh_python(
            f"import numpy, maxprofit; prices = numpy.arange(10**7, dtype='{dtype}'); prices %= 100_003\n"
            "def peak(): return int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])\n"
            "before = peak(); maxprofit.solve(prices, max_trades=1000).trades; print(peak() - before)"
        )
        yield Figure(f"memory added by solving 80 MB of {dtype}", growth / 1e3, "MB", 20)
    prices = walk(10**7)
    for limit in 1000, None:
        # The compiled function is a direct call of the Rust library, which here builds no list of trades.
        bare = seconds(partial(_native.max_profit, _native.Job({"max_trades": limit}), [prices]))
        yield Figure(f"1e7 prices, max_trades={limit}: the engine", 1e3 * bare, "ms")
        profit = seconds(partial(mp.max_profit, prices, max_trades=limit))
        yield Figure("  max_profit", profit / bare, "times that")
        best = seconds(partial(mp.solve, prices, max_trades=limit))
        yield Figure(f"  solve, {mp.solve(prices, max_trades=limit).trade_count:,} trades", best / bare, "times that")


def columns() -> Iterator[Figure]:
    table = walk(10**7).reshape(5000, 2000)
    wanted = [mp.max_profit(column, max_trades=10) for column in table.T]
    for order in "CF":
        solve = partial(mp.max_profit, np.asarray(table, order=order), max_trades=10)
        assert solve().tolist() == wanted
        alone, together = seconds(partial(solve, threads=1)), seconds(solve)
        yield Figure(f"2,000 columns of 5,000, order {order}, one thread", 1e3 * alone, "ms")
        yield Figure("  all threads", together / alone, "times that", 0.8)


PARTITION = 2_000_000
WORKER_MEMORY = 400_000_000


def partition(number: int) -> Floats:
    """Each stretch can be made alone. It starts where a slower walk has got to."""
    return walk(PARTITION, number + 2) + 1000 * walk(number + 1)[-1]


def peak_memory() -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def dask() -> Iterator[Figure]:
    import dask.array as da
    from distributed import Client, LocalCluster

    def series(count: int) -> da.Array:
        return da.map_blocks(lambda block_id: partition(*block_id), chunks=((PARTITION,) * count,), meta=np.empty(0))

    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=WORKER_MEMORY, **local)
    with cluster, Client(cluster) as client:
        short, long = series(10), series(250)
        whole = mp.solve(np.concatenate(list(map(partition, range(10)))), max_trades=1000)
        assert mp.dask.solve(short, max_trades=1000).trades.tolist() == whole.trades.tolist()
        start = time.perf_counter()
        best = mp.dask.solve(long, max_trades=1000)
        elapsed = time.perf_counter() - start
        assert (best.bars, best.trade_count) == (long.size, 1000)
        times = long.nbytes / (2 * WORKER_MEMORY)
        yield Figure(f"Dask: make and solve {long.nbytes / 1e9:g} GB, {times:g} times the workers' limit", elapsed, "s")
        peak = max(client.run(peak_memory).values())
        yield Figure("  a worker's peak memory", peak / 1e6, "MB", WORKER_MEMORY / 1e6)


def main() -> int:
    groups = {group.__name__: group for group in (calls, arrays, columns, dask)}
    if not set(sys.argv[1:]) <= groups.keys():
        sys.exit(__doc__)
    misses = 0
    for figure in (figure for name, group in groups.items() if name in (sys.argv[1:] or groups) for figure in group()):
        missed = figure.most is not None and figure.value > figure.most
        target = "" if figure.most is None else f"at most {figure.most:g}" + "  MISSED" * missed
        print(f"{figure.name:58}{figure.value:8.2f} {figure.unit:12}{target}".rstrip(), flush=True)
        misses += missed
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
