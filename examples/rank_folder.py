"""Rank a folder of price files by what ten perfect trades would have returned.

python examples/rank_folder.py FOLDER
"""

import sys

import maxprofit as mp

if len(sys.argv) < 2:
    sys.exit(__doc__)

# With errors="warn", one bad file costs the others nothing.
series = mp.read(sys.argv[1:], errors="warn")
best = mp.solve(series, max_trades=10, commission="10bp", compound=True, errors="warn")
ranking = best.to_pandas().sort_values("log_return", ascending=False)
print(ranking[["symbol", "bars", "trade_count", "final_cash", "log_return"]].to_string(index=False))
