//! The `maxprofit` binary.

use std::process::ExitCode;

fn main() -> ExitCode {
    maxprofit_cli::run(std::env::args_os()).into()
}
