// The best profit against the trade limit, with the chosen limit marked.

const MILESTONES = [0.5, 0.8, 0.95];
/** Past this limit the axis is logarithmic, since the first few trades matter the most. */
const LONGEST_LINEAR_CURVE = 40;

class CurveChart {
  constructor(choose) {
    this.box = byId("curve");
    this.choose = choose;
  }

  open({ lists, best }) {
    Object.assign(this, { lists, best });
    const beyond = lists.limits.filter((limit) => limit >= lists.curve.length);
    this.outcomes = new Map([...lists.curve.entries(), ...beyond.map((limit) => [limit, lists.outcome(limit)])]);
    this.isLog = lists.limits.at(-1) > LONGEST_LINEAR_CURVE;
    this.limits = [...this.outcomes.keys()].filter((limit) => limit > 0 || !this.isLog);

    const reached = MILESTONES.flatMap((share) => {
      const limit = lists.curve.findIndex((outcome) => capture(outcome, best) >= share);
      return limit < 0 ? [] : `${100 * share}% with ${counted(limit, "trade")}`;
    });
    byId("milestones").textContent = reached.length > 0 ? `Share of the best: ${reached.join(", ")}.` : "";
    byId("curve-title").textContent = `${best.finalCash ? "Log return" : "Profit"} by trade limit`;
    byId("curve-card").hidden = best.tradeCount === 0;
  }

  show(limit) {
    this.limit = limit;
    this.draw();
  }

  #height(limit) {
    const { logReturn, profit } = this.outcomes.get(limit);
    return logReturn ?? profit.toNumber();
  }

  draw() {
    if (byId("curve-card").hidden) return;
    const [color, top] = [colour("accent"), this.limits.at(-1)];
    const mode = this.isLog ? "lines" : "lines+markers";
    const through = (x) => ({ x, y: x.map((limit) => this.#height(limit)), hoverinfo: "none", cliponaxis: false });
    const solved = this.limits.filter((limit) => limit < this.lists.curve.length);
    // Between the steps of a ladder past the curve's end, nothing was solved.
    const beyond = solved.length < this.limits.length ? this.limits.slice(solved.length - 1) : [];
    const marker = { color, size: 12, line: { color: colour("card"), width: 2 } };
    const traces = [
      { ...through(solved), mode, line: { color }, fill: "tozeroy", fillcolor: colour("accent-wash") },
      { ...through(beyond), mode: "lines+markers", line: { color, width: 1, dash: "dot" } },
      { ...through([this.limit]), mode: "markers", marker, hoverinfo: "skip" },
    ];
    const steps = this.box.clientWidth > 600 || top <= 100 ? [1, 2, 5] : [1];
    const tickvals = [1, 10, 100, 1000, 10000].flatMap((power) => steps.map((step) => step * power));
    const scale = this.isLog
      ? { type: "log", range: [0, Math.log10(top)], tickvals }
      : { range: [0, top], dtick: top > 10 ? 5 : 1 };
    const xaxis = plotBottomAxis({ ...scale, tickformat: ",d", title: { text: "Most trades allowed", standoff: 6, font: { size: 12 } } });
    plot(this.box, traces, { xaxis, yaxis: plotAxis({ rangemode: "tozero" }), dragmode: false }, {
      click: ({ points }) => this.choose(points[0].x),
      hover: ({ points }) => this.#readOut(points[0].x),
      unhover: () => byId("curve-readout").replaceChildren(),
    });
  }

  #readOut(limit) {
    const outcome = this.outcomes.get(limit);
    const share = percent(capture(outcome, this.best));
    byId("curve-readout").textContent = `${counted(limit, "trade")} · ${outcome.profit} · ${share}`;
  }
}
