//! The commands, one in each file. `solve` runs when none is named.

mod solve;

use clap::{Args, Parser, Subcommand};

use crate::flags::{Inputs, OutputFlags, RuleFlags};
use crate::session::{Failure, Session};

/// Finds the trades that would have earned the most on a price history, exactly.
#[derive(Debug, Parser)]
#[command(name = "maxprofit", bin_name = "maxprofit", version, max_term_width = 110)]
#[command(args_conflicts_with_subcommands = true, arg_required_else_help = true, after_help = solve::EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: Flags,
    /// Use at most N threads; the answers never depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "Options")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// The best trades (the default)
    #[command(after_help = solve::EXAMPLES)]
    Solve(Flags),
}

/// What a command that takes prices and rules and writes results is given.
#[derive(Args, Debug)]
#[command(about = None, long_about = None)]
struct Flags {
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    inputs: Inputs,
}

impl Cli {
    pub fn run(self, session: &mut Session) -> Result<(), Failure> {
        let command = self.command.unwrap_or(Command::Solve(self.solve));
        let Some(threads) = self.threads else { return command.run(session) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build();
        let pool =
            pool.map_err(|error| Failure::Failed(format!("cannot start {threads} threads: {error}")))?;
        pool.install(|| command.run(session))
    }
}

impl Command {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        match self {
            Self::Solve(flags) => solve::run(flags, session),
        }
    }
}
