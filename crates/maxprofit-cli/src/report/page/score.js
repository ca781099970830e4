// A strategy beside what was possible, and the largest moves with how much of each it held.

function showScore({ score, line, buyAndHold }, focus) {
  byId("score-card").hidden = byId("missed-card").hidden = !score;
  if (!score) return;
  const [strategy, sameCount, best] = [score.strategy, score.best_same_count, score.best].map(readOutcome);
  const rows = [
    { name: "Strategy", ...strategy },
    { name: "Buy and hold", ...buyAndHold },
    { name: "Best with as many trades", ...sameCount, captured: percent(capture(strategy, sameCount)) },
    { name: score.limit === null ? "Best of all" : "Best under the rules", ...best, captured: percent(capture(strategy, best)) },
  ];
  const columns = [
    { title: "", kind: "words", text: (row) => row.name },
    { title: "Trades", text: (row) => grouped(row.tradeCount) },
    { title: "Profit", text: (row) => row.profit },
    ...(best.finalCash ? [{ title: "Log return", text: (row) => logText(row.logReturn) }] : []),
    { title: "Captured", text: (row) => row.captured ?? "" },
  ];
  fillTable(byId("score"), columns, rows);
  byId("verdict").textContent = score.verdict;

  const missed = readTrades(score.missed, line).map((trade, at) => ({ ...trade, held: score.missed_held[at] }));
  const held = { title: "Strategy held", text: (trade) => percent(trade.held) };
  const missedColumns = [...spanColumns(line), RETURN_COLUMN, amountColumn("Profit", "profit"), held];
  fillTable(byId("missed"), missedColumns, missed).forEach((row, at) => onChoose(row, () => focus(missed[at])));
  byId("missed-card").hidden = missed.length === 0;
}
