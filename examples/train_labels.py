"""Train a scikit-learn model on hindsight labels, without leaking the test period into them."""

import pandas as pd
from sklearn.linear_model import LogisticRegression

import maxprofit as mp

close = mp.sample().to_pandas().set_index("time")["price"].dropna()
labels = mp.label(close, commission=0.01, compound=True)
features = pd.DataFrame({f"change_{bars}": close.pct_change(bars) for bars in (1, 5, 20)})
rows = features.join(labels).dropna(subset=list(features))

# The last labels before the cut depend on prices after it. `known_time` leaves just those out.
cut = pd.Timestamp("2012-12-31")
train = rows[rows["known_time"] <= cut]
test = rows[(rows.index > cut) & rows["known_time"].notna()]
print(f"{len(train)} rows to train on; {len(rows[:cut]) - len(train)} more would have leaked")

model = LogisticRegression().fit(train[list(features)], train["position"])
print(f"accuracy after the cut: {model.score(test[list(features)], test['position']):.1%}")
