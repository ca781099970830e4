//! A file of many blocks reads the same on one thread as on several, whatever its last row settles.

use crate::*;

const ROWS: usize = 70_000;

/// Rows whose date order and decimal mark are open, with quoted line breaks among them.
fn undecided() -> String {
    let row = |row: usize| {
        let note = if row.is_multiple_of(997) { "\"two;\r\nlines\"" } else { "" };
        format!(
            "01/02/2024 {:02}:{:02}:{:02};{note};{}.{:03}\n",
            row / 3600,
            row / 60 % 60,
            row % 60,
            1 + row % 7,
            row % 1000
        )
    };
    format!("Time;Note;Close\n{}", (0..ROWS).map(row).collect::<String>())
}

fn on_any_threads(text: &str) -> Reading {
    let [one, several] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| file(text, ""))
    });
    assert_eq!(
        (&one.series, &one.warnings, &one.errors),
        (&several.series, &several.warnings, &several.errors)
    );
    several
}

#[test]
fn the_last_row_settles_all_before_it() {
    for (last, time, price) in [
        ("13/02/2024 00:00:00;;1.23456", "2024-02-01T00:00:01", "2.001"),
        ("01/13/2024 00:00:00;;1.234,5", "2024-01-02T00:00:01", "2001"),
        ("13/01/2024 00:00:00;;1.2345678901234567890123", "2024-02-01T00:00:00", "1"),
    ] {
        let series = on_any_threads(&(undecided() + last)).series.remove(0);
        let second = (series.time(1).unwrap().to_string(), series.prices().bid(1).unwrap().to_string());
        assert_eq!((series.len(), second), (ROWS + 1, (time.into(), price.into())));
    }
}

#[test]
fn a_late_fault_names_its_line() {
    let text = undecided() + "13/02/2024 00:00:00;;1.5\n13/02/2024 00:00:01;;x\n";
    let error = on_any_threads(&text).errors.remove(0).to_string();
    assert!(error.starts_with(&format!("f.csv, line {}, column \"Close\"", text.lines().count())), "{error}");
}
