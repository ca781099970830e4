// Unpacks the chart library and the chosen series, and keeps the parts of the page in step.

const contents = JSON.parse(byId("contents").textContent);

/** The text in a gzip stream that is written in base 64. */
function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).text();
}

async function readSheet({ name, packed }) {
  const sheet = JSON.parse(await unpack(packed));
  const line = new Line(sheet.line);
  const { nested, ladder } = sheet.lists;
  const cash = sheet.cash && Amount.parse(sheet.cash);
  const lists = nested ? new NestedLists(nested, line, cash) : new LadderLists(ladder, line, cash);
  return { ...sheet, name, line, lists, best: readOutcome(sheet.best), buyAndHold: readOutcome(sheet.buy_and_hold) };
}

function showHeader({ name, column, bars, missing, first_time, last_time, rules, credit, line }) {
  document.title = `${name}: the best trades in hindsight`;
  byId("name").textContent = name;
  const facts = [
    column,
    counted(bars, "bar") + (missing > 0 ? `, ${grouped(missing)} missing` : ""),
    first_time && `${spaced(first_time)} to ${spaced(last_time)}`,
  ];
  byId("facts").textContent = facts.filter(Boolean).join(" · ");
  byId("rules").replaceChildren(...rules.map((rule) => element("li", "", rule)));
  byId("credit").textContent = credit;
  byId("thinned").hidden = line.bars.length === bars - missing;
}

function showFigures({ best, buyAndHold }, outcome) {
  const wealth = ({ finalCash, logReturn }) =>
    finalCash ? [`final cash ${finalCash}`, `log return ${logText(logReturn)}`] : [];
  const show = (id, title, figure, details) => {
    const value = figureElement("dd", String(figure).length > 14 ? "value lengthy" : "value", figure);
    const rest = details.map((detail) => element("dd", "detail", detail));
    byId(id).replaceChildren(element("dt", "", title), value, ...rest);
  };
  const measure = best.finalCash ? "by log return" : "by profit";
  show("chosen", `Profit with ${counted(outcome.tradeCount, "trade")}`, outcome.profit, wealth(outcome));
  show("share", "Share of the best", percent(capture(outcome, best)), best.finalCash ? [measure] : []);
  show("best", `Best of all, ${counted(best.tradeCount, "trade")}`, best.profit, wealth(best));
  show("buy-and-hold", "Buy and hold", buyAndHold.profit, wealth(buyAndHold));
  byId("no-trades").hidden = best.tradeCount > 0;
  byId("control").hidden = best.tradeCount === 0;
}

/** Runs `act` before the next frame, once however often it is asked for, with the latest value. */
function oncePerFrame(act) {
  let frame;
  return (value) => {
    cancelAnimationFrame(frame);
    document.body.ariaBusy = true;
    frame = requestAnimationFrame(() => {
      act(value);
      document.body.ariaBusy = false;
    });
  };
}

function bindPicker(open) {
  const picker = byId("series");
  const pick = (at) => {
    picker.selectedIndex = at;
    byId("previous-series").disabled = at === 0;
    byId("next-series").disabled = at === picker.length - 1;
    document.body.ariaBusy = true;
    // A slow series must not replace one that was picked after it.
    return readSheet(contents.sheets[at]).then((sheet) => at === picker.selectedIndex && open(sheet));
  };
  for (const { name } of contents.sheets) picker.add(new Option(name));
  picker.onchange = () => pick(picker.selectedIndex);
  byId("previous-series").onclick = () => pick(picker.selectedIndex - 1);
  byId("next-series").onclick = () => pick(picker.selectedIndex + 1);
  byId("picker").hidden = picker.length < 2;
  byId("series-count").textContent = `${grouped(picker.length)} series`;
  return pick(0);
}

async function start() {
  document.head.append(element("script", "", await unpack(byId("plotly").textContent)));
  let sheet;
  const focus = ({ entry, exit }) => prices.focus(sheet.line.bars[entry], sheet.line.bars[exit]);
  const prices = new PriceChart();
  const table = new TradeTable(focus);
  const curve = new CurveChart((limit) => control.choose(limit));
  const control = new LimitControl(
    oncePerFrame((limit) => {
      const trades = sheet.lists.trades(limit);
      showFigures(sheet, sheet.lists.outcome(limit));
      table.show(trades);
      prices.show(trades);
      curve.show(limit);
    }),
  );
  byId("notes").append(...contents.notes.map((note) => element("li", "", note)));
  byId("notes-card").hidden = contents.notes.length === 0;

  await bindPicker((picked) => {
    sheet = picked;
    showHeader(sheet);
    showScore(sheet, focus);
    [prices, curve, table, control].forEach((part) => part.open(sheet));
  });
  byId("status").hidden = true;
  byId("report").hidden = false;
  const redraw = () => [prices, curve].forEach((chart) => chart.draw());
  new ResizeObserver(redraw).observe(prices.box);
  for (const query of ["(prefers-color-scheme: dark)", "print"]) matchMedia(query).onchange = redraw;
}

start().catch((error) => {
  byId("status").textContent = `This report could not open. It needs a browser from 2023 or later. (${error})`;
  throw error;
});
