//! Runs every `console` block of the manual and of `tests/snapshots` from the project's root.
//!
//! To refresh their output: `TRYCMD=overwrite cargo test -p maxprofit-cli --test cli examples`.

#[test]
fn the_manual_and_the_snapshots_show_what_the_command_prints() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    run("", &["*.md", "docs/*.md", "crates/maxprofit-cli/tests/snapshots/*.md"]);
    run("60", &["crates/maxprofit-cli/tests/snapshots/60-columns/*.md"]);
}

fn run(columns: &str, files: &[&str]) {
    let cases = trycmd::TestCases::new();
    cases.register_bin("maxprofit", std::path::Path::new(env!("CARGO_BIN_EXE_maxprofit")));
    cases.env("NO_COLOR", "1").env("COLUMNS", columns);
    for pattern in files {
        cases.case(pattern);
    }
    cases.run();
}
