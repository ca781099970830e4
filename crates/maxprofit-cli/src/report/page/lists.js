// The best trades at each limit that the control offers. Both kinds of list have the same face:
// `limits`, rising; `curve`, an outcome for each limit from 0; `outcome(limit)`; and `trades(limit)`.

function readOutcome({ trade_count, profit, final_cash, log_return }) {
  const finalCash = final_cash === null ? null : Amount.parse(final_cash);
  return { tradeCount: trade_count, profit: Amount.parse(profit), finalCash, logReturn: log_return };
}

/** The outcomes of `profits`, which are listed by trade limit. `cash` is null for one share. */
function curveOf(profits, cash) {
  return profits.map((profit, tradeCount) => {
    if (!cash) return { tradeCount, profit, finalCash: null, logReturn: null };
    const [finalCash, gain] = [cash.plus(profit), profit.over(cash).toNumber()];
    const logReturn = Number.isFinite(gain) ? Math.log1p(gain) : finalCash.log() - cash.log();
    return { tradeCount, profit, finalCash, logReturn };
  });
}

/** An outcome as a share of the best: in profit for one share, and in log return otherwise. */
function capture(outcome, best) {
  if (best.profit.sign === 0) return null;
  if (!outcome.finalCash) return outcome.profit.over(best.profit).toNumber();
  return outcome.logReturn === null ? null : outcome.logReturn / best.logReturn;
}

/** A trade between two points of the line, not yet sized. */
function tradeOn(line, side, entry, exit) {
  const isLong = side === "long";
  return { side, entry, exit, entryPrice: line.price(entry, isLong), exitPrice: line.price(exit, !isLong) };
}

function readSpans({ positions, end_steps }) {
  const ends = runningSums(end_steps);
  const side = (position) => (position > 0 ? "long" : "short");
  return positions.map((position, at) => ({ side: side(position), entry: ends[2 * at], exit: ends[2 * at + 1] }));
}

function readTrades({ spans, shares, profits }, line) {
  return readSpans(spans).map(({ side, entry, exit }, at) => ({
    ...tradeOn(line, side, line.pointAt(entry), line.pointAt(exit)),
    shares: Amount.parse(shares[at]),
    profit: Amount.parse(profits[at]),
  }));
}

/**
 * Lists that nest: the ends of the k largest swings, in time order, pair up into the best k trades.
 * Ten thousand lists would not fit in a file, so the one on show is priced here, by the program's rules
 * for one share and for compounding.
 */
class NestedLists {
  constructor({ side, fee, commission, entries, lengths }, line, cash) {
    Object.assign(this, { line, side, cash, fee: Amount.parse(fee) });
    [this.dear, this.cheap] = [ONE.plus(Amount.parse(commission)), ONE.minus(Amount.parse(commission))];
    this.swings = entries.map((entry, at) => [line.pointAt(entry), line.pointAt(entry + lengths[at])]);
    // What a swing adds to the profit is what it would earn as a trade, even if it runs backwards.
    const totals = [ZERO, ...this.#replay(this.swings).map((swing) => swing.total)];
    this.curve = curveOf(totals, cash);
    this.limits = [...totals.keys()];
  }

  outcome(limit) {
    return this.curve[limit];
  }

  trades(limit) {
    const ends = Int32Array.from(this.swings.slice(0, limit).flat()).sort();
    return this.#replay(Array.from({ length: limit }, (_, at) => [ends[2 * at], ends[2 * at + 1]]));
  }

  #replay(spans) {
    const isLong = this.side === "long";
    let total = ZERO;
    return spans.map(([entry, exit]) => {
      const trade = tradeOn(this.line, this.side, entry, exit);
      const gain = this.#cashFlow(trade.entryPrice, isLong).plus(this.#cashFlow(trade.exitPrice, !isLong));
      trade.shares = this.cash ? this.cash.plus(total).over(trade.entryPrice.times(this.dear)) : ONE;
      trade.profit = trade.shares.times(gain).minus(this.fee);
      trade.total = total = total.plus(trade.profit);
      return trade;
    });
  }

  #cashFlow(price, buying) {
    const flow = buying ? price.negated() : price;
    return flow.times(flow.sign < 0 ? this.dear : this.cheap);
  }
}

/** Lists that the program solved one by one. */
class LadderLists {
  constructor({ steps, profits }, line, cash) {
    this.line = line;
    this.steps = new Map(steps.map((step) => [step.limit, step]));
    this.limits = [...this.steps.keys()];
    this.curve = curveOf(profits.map(Amount.parse), cash);
  }

  outcome(limit) {
    return readOutcome(this.steps.get(limit).outcome);
  }

  trades(limit) {
    return readTrades(this.steps.get(limit).trades, this.line);
  }
}
