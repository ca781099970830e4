//! The commands, one in each file. `solve` runs when none is named.

mod completions;
mod curve;
mod explain;
mod label;
pub mod score;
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
    /// The best profit for every trade limit
    #[command(after_help = curve::EXAMPLES)]
    Curve(Flags),
    /// The best position on every bar, and when it became known
    #[command(after_help = label::EXAMPLES)]
    Label(Flags),
    /// How much of the best a strategy captured
    #[command(after_help = score::EXAMPLES)]
    Score(score::ScoreFlags),
    /// The tables of a textbook method, filled in and explained
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::ExplainFlags),
    /// A script that completes these commands and flags in your shell
    #[command(after_help = completions::EXAMPLES)]
    Completions { shell: clap_complete::Shell },
}

// Not a doc comment, which clap would take for the help of each command that has these flags.
#[derive(Args, Debug)]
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
            Self::Curve(flags) => curve::run(flags, session),
            Self::Label(flags) => label::run(flags, session),
            Self::Score(flags) => score::run(flags, session),
            Self::Explain(flags) => explain::run(flags, session),
            Self::Completions { shell } => completions::run(*shell, session),
        }
    }
}
