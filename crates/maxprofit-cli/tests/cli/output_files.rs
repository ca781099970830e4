//! `-o` loses nothing: not an older file, not an input, and not the results of the good series.

use std::fs;

use crate::{Desk, Ran};

const PRICES: &str = "close\n1\n2\n";

#[test]
fn a_failed_run_leaves_the_folder_as_it_was() {
    let desk = Desk::new();
    desk.write("old.csv", "keep");
    for output in ["old.csv", "new.json"] {
        desk.run(&format!("--prices 1,x -o {output}")).fails(1, "\"x\" is not a number");
    }
    assert_eq!((desk.read("old.csv").as_str(), fs::read_dir(desk.path("")).unwrap().count()), ("keep", 1));
}

#[test]
fn results_with_errors_go_beside_an_older_file() {
    let desk = Desk::new();
    desk.write("good.csv", PRICES).write("old.csv", "keep");
    desk.run("good.csv nowhere.csv -o old.csv").fails(1, "the results are in old.partial.csv");
    desk.run("good.csv nowhere.csv -o new.csv").fails(1, "nowhere.csv");
    assert_eq!(desk.read("old.csv"), "keep");
    desk.text("good.csv -o old.csv");
    let whole = desk.text("good.csv --format csv");
    assert_eq!(["old.partial.csv", "new.csv", "old.csv"].map(|name| desk.read(name)), [&*whole; 3]);
}

#[test]
fn no_input_is_written_over() {
    let desk = Desk::new();
    desk.write("in.csv", PRICES).write("t.csv", "entry_index,exit_index\n0,1\n");
    fs::hard_link(desk.path("in.csv"), desk.path("twin.csv")).unwrap();
    for line in
        ["in.csv -o ./in.csv", "in.csv -o twin.csv", ". -o in.csv", "score in.csv --trades t.csv -o t.csv"]
    {
        desk.run(line).fails(1, "it is also an input");
    }
    let redirected = desk.command("- -o in.csv").stdin(fs::File::open(desk.path("in.csv")).unwrap()).output();
    Ran::from(redirected.unwrap()).fails(1, "it is also an input");
    assert_eq!(desk.read("in.csv"), PRICES);
}

#[test]
fn a_path_that_cannot_be_written_is_named() {
    Desk::new().run("--prices 1,2 -o nowhere/best.csv").fails(1, "cannot write nowhere/best.csv");
}

#[cfg(unix)]
#[test]
fn links_devices_and_permissions_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let desk = Desk::new();
    desk.write("target.csv", "old");
    fs::set_permissions(desk.path("target.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("target.csv", desk.path("link.csv")).unwrap();
    desk.text("--prices 1,2 -o link.csv");
    assert!(desk.path("link.csv").is_symlink());
    assert_eq!(desk.path("target.csv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(desk.text("--prices 1,2 -o /dev/stdout --format csv"), desk.read("target.csv"));
}
