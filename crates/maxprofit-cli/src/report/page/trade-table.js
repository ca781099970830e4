// The trades, a page at a time, sorted by any column.

const ROWS_A_PAGE = 25;

/** The profit as a share of what the position was worth at entry. */
function tradeReturn({ profit, shares, entryPrice }) {
  const stake = shares.times(entryPrice);
  return stake.sign > 0 ? profit.over(stake).toNumber() : null;
}

/** The columns that say when a trade ran and at what prices. `key` is what each sorts by. */
function spanColumns(line) {
  const [kind, unit] = line.hasTimes ? ["words", ""] : ["number", " bar"];
  const bars = (trade) => line.bars[trade.exit] - line.bars[trade.entry];
  return [
    { title: "Side", kind: "side", text: (trade) => trade.side, key: (trade) => Number(trade.side === "long") },
    { title: `Entry${unit}`, kind, text: (trade) => line.place(trade.entry), key: (trade) => trade.entry },
    { title: `Exit${unit}`, kind, text: (trade) => line.place(trade.exit), key: (trade) => trade.exit },
    { title: "Bars", text: (trade) => grouped(bars(trade)), key: bars },
    amountColumn("Entry price", "entryPrice"),
    amountColumn("Exit price", "exitPrice"),
  ];
}

function amountColumn(title, field) {
  return { title, text: (trade) => trade[field], key: (trade) => trade[field] };
}

const RETURN_COLUMN = {
  title: "Return",
  text: (trade) => percent(tradeReturn(trade)),
  key: (trade) => tradeReturn(trade) ?? -Number.MAX_VALUE,
};

class TradeTable {
  constructor(focus) {
    this.focus = focus;
    byId("previous-page").onclick = () => this.#turnTo(this.page - 1);
    byId("next-page").onclick = () => this.#turnTo(this.page + 1);
  }

  open({ line, best }) {
    this.columns = [
      { title: "#", text: (trade) => grouped(trade.number), key: (trade) => trade.number },
      ...spanColumns(line),
      ...(best.finalCash ? [amountColumn("Shares", "shares")] : []),
      RETURN_COLUMN,
      amountColumn("Profit", "profit"),
    ];
    [this.sorted, this.direction] = [this.columns[0], 1];
  }

  show(trades) {
    trades.forEach((trade, at) => (trade.number = at + 1));
    this.trades = trades;
    byId("trades-card").hidden = trades.length === 0;
    byId("pager").hidden = trades.length <= ROWS_A_PAGE;
    this.#sort();
  }

  #sort() {
    const compare = (left, right) => (left instanceof Amount ? left.minus(right).sign : left - right);
    const keyed = this.trades.map((trade) => [this.sorted.key(trade), trade]);
    this.rows = keyed.sort(([left], [right]) => this.direction * compare(left, right)).map(([, trade]) => trade);
    this.#turnTo(0);
  }

  #turnTo(page) {
    const [first, total] = [page * ROWS_A_PAGE, this.rows.length];
    const trades = this.rows.slice(first, first + ROWS_A_PAGE);
    const rows = fillTable(byId("trades"), this.columns, trades, (column) => this.#heading(column));
    rows.forEach((row, at) => onChoose(row, () => this.focus(trades[at])));
    const sorted = byId("trades").querySelectorAll("th")[this.columns.indexOf(this.sorted)];
    sorted.setAttribute("aria-sort", this.direction > 0 ? "ascending" : "descending");
    this.page = page;
    byId("page").textContent = `${grouped(first + 1)}–${grouped(first + trades.length)} of ${grouped(total)}`;
    byId("previous-page").disabled = page === 0;
    byId("next-page").disabled = first + trades.length >= total;
  }

  #heading(column) {
    const button = element("button", "", column.title);
    button.onclick = () => {
      const isFigure = column !== this.columns[0] && !column.kind;
      this.direction = column === this.sorted ? -this.direction : isFigure ? -1 : 1;
      this.sorted = column;
      this.#sort();
      byId("trades").querySelector("[aria-sort] button").focus();
    };
    return button;
  }
}
