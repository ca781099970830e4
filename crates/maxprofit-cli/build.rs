//! Takes plotly.js out of the `plotly` crate and packs it for the report.
//!
//! As a build dependency, the crate is never optimised or linked, and the program carries only this script.

#[path = "src/report/pack.rs"]
mod pack;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    // The crate offers its scripts only as HTML, along with one for formulas that the report has no use for.
    let tags = plotly::Plot::offline_js_sources();
    let mut scripts = tags.split("</script>").filter_map(|tag| Some(tag.split_once('>')?.1));
    let script =
        scripts.find(|script| script.contains("* plotly.js v")).ok_or("plotly.js is not in its crate")?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("plotly.packed"), pack::pack(script))?)
}
