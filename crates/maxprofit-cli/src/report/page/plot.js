// What the two charts share. Plotly reads its labels as markup, so it is given numbers and times only:
// a readout in the page takes the place of its tooltips.

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

function plotAxis(settings) {
  const quiet = { zeroline: false, automargin: true, fixedrange: true, exponentformat: "e", minexponent: 6 };
  return { ...quiet, separatethousands: true, gridcolor: colour("grid"), ticklabelstandoff: 6, ...settings };
}

function plotBottomAxis(settings) {
  const spike = { spikemode: "across", spikethickness: -1, spikedash: "solid", spikecolor: colour("muted") };
  return plotAxis({ ...spike, showspikes: true, showline: true, linecolor: colour("rule"), ...settings });
}

/** Draws a chart, and binds its `events` the first time. */
function plot(box, traces, layout, events) {
  const isNew = !box.on;
  const common = {
    width: box.clientWidth,
    height: box.clientHeight,
    margin: { l: 48, r: 12, t: 6, b: 28 },
    font: { family: getComputedStyle(box).fontFamily, size: 12, color: colour("muted") },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    showlegend: false,
    hovermode: "x",
    hoverdistance: -1,
  };
  const config = { displayModeBar: false, showTips: false, doubleClick: false, showAxisRangeEntryBoxes: false };
  Plotly.react(box, traces, { ...common, ...layout }, config);
  if (isNew) Object.entries(events).forEach(([name, act]) => box.on(`plotly_${name}`, act));
}
