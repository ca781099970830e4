// The prices with the trades. Only what is in view is drawn, at the detail that the screen can show.

/** Past this many trades in view, markers and shading would hide the prices. */
const MOST_MARKED = 250;
const NARROWEST_VIEW = 4;
/** The share of the chart's height that shows when a scored strategy was in the market. */
const STRIP = 0.035;

class PriceChart {
  constructor() {
    this.box = byId("prices");
    byId("zoom-in").onclick = () => this.#move(0, 0.5);
    byId("zoom-out").onclick = () => this.#move(0, 2);
    byId("earlier").onclick = () => this.#move(-0.5, 1);
    byId("later").onclick = () => this.#move(0.5, 1);
    byId("reset").onclick = () => this.#zoom(...this.whole);
    byId("log").onchange = () => this.draw();
  }

  open({ line, first_bar, bars, score }) {
    this.line = line;
    this.held = score ? readSpans(score.spans) : [];
    this.view = this.whole = [first_bar, first_bar + Math.max(bars - 1, 0)];
    byId("log").disabled = line.heights[0].some((height) => height <= 0);
    if (byId("log").disabled) byId("log").checked = false;
  }

  show(trades) {
    this.trades = trades;
    const keys = {
      long: trades.some((trade) => trade.side === "long"),
      short: trades.some((trade) => trade.side === "short"),
      exit: trades.length > 0,
      strategy: this.held.length > 0,
    };
    for (const [key, isUsed] of Object.entries(keys)) byId(`key-${key}`).hidden = !isUsed;
    this.draw();
  }

  /** Zooms to the bars of one trade, with some room on either side. */
  focus(entry, exit) {
    const room = Math.max((exit - entry) / 2, 10);
    this.#zoom(entry - room, exit + room);
    byId("chart-card").scrollIntoView({ block: "nearest" });
  }

  #move(shift, scale) {
    const [from, to] = this.view;
    const middle = (from + to) / 2 + shift * (to - from);
    this.#zoom(middle - (scale * (to - from)) / 2, middle + (scale * (to - from)) / 2);
  }

  #zoom(from, to) {
    const [first, last] = this.whole;
    const width = Math.min(Math.max(to - from, NARROWEST_VIEW), last - first);
    const start = Math.max(first, Math.min((from + to - width) / 2, last - width));
    this.view = [start, start + width];
    this.draw();
  }

  draw() {
    const { line } = this;
    const [from, to] = this.view;
    const margin = (to - from) * 0.012 || 1;
    // One more point on each side carries the line to the edge.
    const first = Math.max(line.pointAt(from - margin) - 1, 0);
    const end = Math.min(line.pointAt(to + margin) + 1, line.bars.length);
    const trades = this.trades.filter((trade) => trade.exit >= first && trade.entry < end);
    const points = this.#thin(first, end, trades);
    const isMarked = trades.length <= MOST_MARKED;

    const lines = line.heights.map((heights, column) => ({
      x: points.map((point) => line.bars[point]),
      y: points.map((point) => heights[point]),
      mode: points.length > 1 ? "lines" : "markers",
      line: { color: colour(column === 0 ? "price" : "ask"), width: 1.1 },
      hoverinfo: column === 0 ? "none" : "skip",
    }));
    const traces = lines.toReversed();
    const yaxis = this.#priceAxis(lines.flatMap((trace) => trace.y));
    const shapes = [];
    for (const side of ["long", "short"]) {
      const ours = trades.filter((trade) => trade.side === side);
      const held = this.held.filter((span) => span.side === side);
      shapes.push(this.#strokes(side, ours, isMarked), this.#bands(held, STRIP, colour(side), 0.8));
      if (!isMarked) continue;
      const spans = ours.map(({ entry, exit }) => ({ entry: line.bars[entry], exit: line.bars[exit] }));
      shapes.push(this.#bands(spans, 1, colour(side), 0.07));
    }
    // Where a trade opens as the last one closes, one marker is clearer than two.
    const closed = trades.filter((trade, at) => trade.exit !== trades[at + 1]?.entry);
    if (isMarked) traces.push(this.#markers(closed, "exit"), this.#markers(trades, "entry"));
    const ticks = line.hasTimes
      ? timeTicks(line, first, end, to - from, Math.max(Math.floor(this.box.clientWidth / 95), 3))
      : { tickformat: ",d", dtick: to - from < 12 ? 1 : undefined };
    const xaxis = plotBottomAxis({ range: [from - margin, to + margin], fixedrange: false, tickangle: 0, ...ticks });

    // A finger must still be able to scroll the page, so touch screens zoom by the buttons.
    const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
    plot(this.box, traces, { xaxis, yaxis, dragmode, shapes: shapes.filter((shape) => shape.path) }, {
      relayout: (change) => "xaxis.range[0]" in change && this.#zoom(...this.box.layout.xaxis.range),
      doubleclick: () => this.#zoom(...this.whole),
      hover: ({ points }) => this.#readOut(this.line.pointAt(points[0].x)),
      unhover: () => byId("price-readout").replaceChildren(),
    });
    const [isFirst, isLast] = [from <= this.whole[0], to >= this.whole[1]];
    byId("earlier").disabled = isFirst;
    byId("later").disabled = isLast;
    byId("reset").disabled = byId("zoom-out").disabled = isFirst && isLast;
    byId("zoom-in").disabled = to - from <= NARROWEST_VIEW;
  }

  /** The lowest and highest points under each pixel, the two at the edges, and the ends of the trades. */
  #thin(first, end, trades) {
    const ends = [first, end - 1, ...trades.flatMap((trade) => [trade.entry, trade.exit])];
    const kept = new Set(ends.filter((point) => first <= point && point < end));
    const size = Math.ceil((end - first) / Math.max(this.box.clientWidth, 300));
    for (const heights of this.line.heights) {
      for (let start = first; start < end; start += size) {
        let [low, high] = [start, start];
        for (let point = start; point < Math.min(start + size, end); point++) {
          if (heights[point] < heights[low]) low = point;
          if (heights[point] > heights[high]) high = point;
        }
        kept.add(low).add(high);
      }
    }
    return [...Int32Array.from(kept).sort()];
  }

  /** Fitted to the prices alone, since a trade may end far outside the view. */
  #priceAxis(heights) {
    if (heights.length === 0) return plotAxis({ visible: false });
    const isLog = byId("log").checked;
    const [low, high] = [Math.min(...heights), Math.max(...heights)].map(isLog ? Math.log10 : Number);
    const room = 0.05 * (high - low || Math.abs(high) || 1);
    const range = [low - (this.held.length > 0 ? 2 : 1) * room, high + room];
    return plotAxis(isLog ? { range, type: "log", tickformat: ",.9~g" } : { range, type: "linear" });
  }

  #place(trade, end) {
    const buying = (trade.side === "long") === (end === "entry");
    return [this.line.bars[trade[end]], this.line.height(trade[end], buying)];
  }

  /** One path for all the trades, as a trace would make an element for each. */
  #strokes(side, trades, isBold) {
    const path = trades.map((trade) => `M${this.#place(trade, "entry")}L${this.#place(trade, "exit")}`).join("");
    return { type: "path", name: side, path, line: { color: colour(side), width: isBold ? 2 : 1.3 } };
  }

  #bands(spans, height, fillcolor, opacity) {
    const path = spans.map(({ entry, exit }) => `M${entry},0V${height}H${exit}V0Z`).join("");
    return { type: "path", path, yref: "paper", layer: "between", fillcolor, opacity, line: { width: 0 } };
  }

  #markers(trades, end) {
    const places = trades.map((trade) => this.#place(trade, end));
    const bySide = (long, short) => trades.map((trade) => (trade.side === "long" ? long : short));
    const color = bySide(colour("long"), colour("short"));
    const marker =
      end === "entry"
        ? { symbol: bySide("triangle-up", "triangle-down"), size: 11, color }
        : { size: 7, color: colour("card"), line: { color, width: 2 } };
    const [x, y] = [0, 1].map((axis) => places.map((place) => place[axis]));
    return { x, y, marker, mode: "markers", hoverinfo: "skip" };
  }

  #readOut(point) {
    const { line, trades } = this;
    const [bid, ask] = [line.price(point, false), line.price(point, true)];
    const parts = [line.hasTimes ? line.place(point) : `bar ${line.place(point)}`];
    parts.push(line.quotes.length > 1 ? `bid ${bid}, ask ${ask}` : bid);
    const at = firstAfter(trades.length, (at) => trades[at].exit < point);
    if (trades[at]?.entry <= point) parts.push(`trade ${grouped(at + 1)} earns ${trades[at].profit}`);
    byId("price-readout").textContent = parts.join(" · ");
  }
}
