"""How much of the best did a backtesting.py strategy capture?"""

import pandas as pd
from backtesting import Backtest, Strategy
from backtesting.lib import crossover
from backtesting.test import GOOG, SMA

import maxprofit as mp


class Crossover(Strategy):
    def init(self) -> None:
        self.fast = self.I(SMA, self.data.Close, 10)
        self.slow = self.I(SMA, self.data.Close, 30)

    def next(self) -> None:
        if crossover(self.fast, self.slow):
            self.buy()
        elif crossover(self.slow, self.fast):
            self.position.close()


bars = GOOG.loc[:"2008-11"]
stats = Backtest(bars, Crossover, cash=10_000, commission=0.001).run()

# The backtest fills at the next open, so the best trades get those prices too.
score = mp.score(bars, stats["_trades"], column="Open", cash=10_000, commission=0.001)
print(score)
print("\nThe largest moves, and the share of each that the strategy held:")
print(pd.DataFrame(score.missed)[["entry_time", "exit_time", "entry_price", "exit_price", "held"]].head())
