// Words, figures and the elements that hold them. Everything reaches the page as text, never as markup.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const grouped = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const spaced = (time) => time.replace("T", " ");

/** Reads 0% or 100% only if it is that. */
function percent(share) {
  if (!Number.isFinite(share)) return "n/a";
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share >= 0.9995 && share < 1 - 1e-9) return ">99.9%";
  if (Math.abs(share) >= 1e7) return `${(100 * share).toExponential(1)}%`;
  return share.toLocaleString("en-US", { style: "percent", minimumFractionDigits: 1 });
}

const logText = (logReturn) => (logReturn === null ? "n/a" : logReturn.toFixed(4));

/** An exact amount that is rounded for show keeps all its digits in the tooltip. */
function figureElement(tag, className, figure, text = String(figure)) {
  const made = element(tag, className, text);
  const full = figure.exact && figure.toFixed(figure.places);
  if (full && !text.startsWith(full)) made.title = full;
  return made;
}

/** Fills a table and returns its rows. A column has a `title`, a `text(item)` and perhaps a `kind`. */
function fillTable(table, columns, items, heading = (column) => column.title) {
  const cells = columns.map(({ kind = "number", text }) => {
    const figures = items.map(text);
    const texts = figures[0] instanceof Amount ? written(figures) : figures;
    return figures.map((figure, at) => figureElement("td", kind === "side" ? figure : kind, figure, texts[at]));
  });
  const headings = columns.map((column) => element("th", column.kind ?? "number", heading(column)));
  const rows = items.map((_, row) => element("tr", "", ...cells.map((column) => column[row])));
  table.replaceChildren(element("thead", "", element("tr", "", ...headings)), element("tbody", "", ...rows));
  return rows;
}

/** Lets a row be chosen by pointer or keyboard. */
function onChoose(row, act) {
  row.tabIndex = 0;
  row.onclick = act;
  row.onkeydown = (event) => event.key === "Enter" && act();
}
