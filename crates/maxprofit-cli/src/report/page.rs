//! The one HTML file. Input reaches it only inside JSON, and the scripts show it only as text.

use std::io::{self, Write};

use serde_json::json;

use super::sheet::Sheet;

/// The scripts run as one module, in this order.
const SCRIPT: &str = concat!(
    include_str!("page/amount.js"),
    include_str!("page/text.js"),
    include_str!("page/line.js"),
    include_str!("page/lists.js"),
    include_str!("page/axis.js"),
    include_str!("page/plot.js"),
    include_str!("page/price-chart.js"),
    include_str!("page/curve-chart.js"),
    include_str!("page/control.js"),
    include_str!("page/trade-table.js"),
    include_str!("page/score.js"),
    include_str!("page/main.js"),
);

pub fn write(out: &mut dyn Write, sheets: &[Sheet], notes: &[String]) -> io::Result<()> {
    let sheets = sheets.iter().map(|sheet| json!({"name": sheet.name, "packed": sheet.packed}));
    let contents = json!({"notes": notes, "sheets": Vec::from_iter(sheets)});
    write!(
        out,
        include_str!("page/page.html"),
        style = include_str!("page/style.css"),
        version = env!("CARGO_PKG_VERSION"),
        // Only a `<` can end a script early, and JSON has it only in strings.
        contents = contents.to_string().replace('<', "\\u003c"),
        plotly = include_str!(concat!(env!("OUT_DIR"), "/plotly.packed")),
        script = SCRIPT,
    )
}
