//! What `solve` and `label` write, `score` reads back: today, and from files that older versions wrote.

use serde_json::Value;

use crate::Desk;

const FORMATS: [&str; 3] = ["csv", "json", "parquet"];

#[track_caller]
fn assert_captures_all(scores: &Value, what: &str) {
    assert_eq!(scores["warnings"], serde_json::json!([]), "{what}");
    let results = scores["results"].as_array().unwrap();
    assert!(!results.is_empty(), "{what}");
    for result in results {
        let capture = result["best"]["capture"].as_f64().unwrap();
        assert!((capture - 1.0).abs() < 1e-9, "{what}: {result}");
        assert!(result["missed"].as_array().unwrap().iter().all(|missed| missed["held"] == 1), "{what}");
    }
}

fn inputs() -> Desk {
    let desk = Desk::new();
    let local_clock =
        "time,close\n2021-10-31 02:00,3\n2021-10-31 02:30,1\n2021-10-31 02:00,4\n2021-10-31 02:30,2\n";
    desk.copy("symbols.csv")
        .write("local.csv", local_clock)
        .write("offsets.csv", "time,close\n2021-03-28T01:00+01:00,1\n2021-03-28T03:00+02:00,2.5\n")
        .write(
            "ticks.csv",
            "time,bid,ask\n2021-01-04T09:00:00.000000001Z,1,2\n2021-01-04T09:00:00.000000002Z,5,6\n",
        )
        .write("runaway.json", format!("{:?}", [1, 2].repeat(1100)));
    desk
}

const CASES: [&str; 8] = [
    "--sample --from 2017-01-01 --to 2018-12-31 --per year --fee 1",
    "--sample --from 2018-01-01 --cash 1000 --commission 10bp --side both --cooldown 1",
    "--prices 7,1,5,3,6,4",
    "symbols.csv",
    "local.csv",
    "offsets.csv",
    "ticks.csv",
    "runaway.json --compound",
];

#[test]
fn the_best_trades_capture_everything() {
    let desk = inputs();
    for (case, format) in
        CASES.iter().chain(&["local.csv offsets.csv"]).flat_map(|case| FORMATS.map(|format| (case, format)))
    {
        desk.text(&format!("solve {case} -o best.{format}"));
        assert_captures_all(
            &desk.json(&format!("score {case} --trades best.{format}")),
            &format!("{case} {format}"),
        );
    }
}

#[test]
fn the_best_positions_capture_everything() {
    let desk = inputs();
    for (case, format) in CASES.iter().flat_map(|case| FORMATS.map(|format| (case, format))) {
        desk.text(&format!("label {case} -o best.{format}"));
        let scores = desk.json(&format!("score {case} --positions best.{format}"));
        assert_captures_all(&scores, &format!("{case} {format}"));
    }
}

/// These files are never written again: they stand for those that users have kept.
#[test]
fn trade_lists_of_version_1_stay_readable() {
    let desk = Desk::new();
    desk.copy("symbols.csv");
    for format in FORMATS {
        desk.copy(&format!("trade-list-v1/trades.{format}"));
        assert_captures_all(&desk.json(&format!("score symbols.csv --trades trades.{format}")), format);
    }
    assert_eq!(desk.text("symbols.csv --side both --format csv"), desk.read("trades.csv"));
}

#[test]
fn parquet_holds_more_than_one_row_group() {
    let desk = Desk::new();
    desk.write("long.json", format!("{:?}", (0..270_000).map(|bar| bar % 1000).collect::<Vec<_>>()));
    desk.text("label long.json -o labels.parquet");
    let again = desk.json("labels.parquet --column price --summary");
    assert_eq!(
        (&again["results"][0]["bars"], &again["results"][0]["profit"]),
        (&270_000.into(), &(270 * 999).into())
    );
}

#[test]
fn a_trade_across_periods_is_cut_at_their_ends() {
    let desk = Desk::new();
    desk.write(
        "p.csv",
        "date,close\n2020-01-30,1\n2020-01-31,2\n2020-02-03,4\n2020-02-04,8\n2020-03-02,16\n",
    )
    .write("t.csv", "entry_time,exit_time,side\n2020-01-30,2020-02-04,long\n2020-02-04,2020-03-02,short\n");
    let scores = desk.json("score p.csv --trades t.csv --per month");
    let of_each = |pointer: &str| -> Value {
        scores["results"].as_array().unwrap().iter().map(|result| result.pointer(pointer).cloned()).collect()
    };
    assert_eq!(of_each("/strategy/profit"), serde_json::json!([1, 4, 0]));
    assert_eq!(of_each("/missed/0/entry_index"), serde_json::json!([0, 2, null]));
    assert_eq!(of_each("/side"), serde_json::json!(["both", "both", "both"]));
    assert_eq!(scores["warnings"].as_array().unwrap().len(), 1);
}
