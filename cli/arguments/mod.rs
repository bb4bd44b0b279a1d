//! The commands and their flags.

mod bundles;
mod cluster;
mod counting;
mod environment;
mod groups;
mod methods;
mod network;
mod players;
mod puzzle;
pub(crate) mod quantities;
mod rules;
mod table;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub(crate) use self::bundles::*;
pub(crate) use self::cluster::*;
pub(crate) use self::counting::*;
pub(crate) use self::environment::stays_on_error;
pub(crate) use self::groups::{DEFAULT_MAX_SAMPLES, JobArguments};
pub(crate) use self::network::{DEFAULT_ADDRESS, Serving};
pub(crate) use self::players::*;
pub(crate) use self::table::Table;
use crate::log_format::LogFormat;

/// Counts the ways to fill a grid with 1 to N, each number a leap from the last.
#[derive(Parser, Debug)]
#[command(name = "leapcount", version, max_term_width = 110)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// The form of the log, on standard error
    #[arg(long, global = true, value_name = "F", default_value = "text")]
    pub(crate) log_format: LogFormat,
}

impl Arguments {
    /// With the flags' environment variables.
    pub(crate) fn definition() -> clap::Command {
        environment::with_variables(Self::command())
    }

    pub(crate) fn read() -> Result<Self, clap::Error> {
        Self::from_arg_matches(&Self::definition().try_get_matches()?)
    }
}

#[derive(Subcommand, Debug)]
pub(crate) enum Command {
    /// Run a coordinator and local workers; run it again to resume
    Run(Run),
    /// Hand out a database's jobs to workers
    Coordinator(Coordinator),
    /// Pull units from a coordinator, run them and report
    Worker(Worker),
    /// Add a job to a running coordinator
    Submit(Submit),
    /// Pause, resume or cancel a job, or change its weight
    Job(ControlJob),
    /// Make, list and revoke workers' tokens
    #[command(subcommand)]
    Token(TokenCommand),
    /// Take units to machines with no network, and bring their outcomes back
    #[command(subcommand)]
    Bundle(BundleCommand),
    /// Show progress, totals and workers
    Status(ShowStatus),
    /// List or print the solutions that a job has kept
    Samples(Samples),
    /// Write the ledger: every unit and outcome, as text
    Export(Export),
    /// Check a ledger, from the file alone
    Verify(Verify),
    /// Make a database from a ledger
    Import(Import),
    /// Write everything that a coordinator needs to one file, even while it runs
    Backup(Backup),
    /// Make a database from a backup
    Restore(Restore),
    /// Write a ledger of all that a damaged database still holds
    Salvage(Salvage),
    /// Count a puzzle's solutions exactly
    Count(Count),
    /// Count a range of boards, as Markdown, CSV or an OEIS b-file
    Table(Table),
    /// Estimate the number of solutions, with an error bar
    Estimate(Estimate),
    /// Prove a lower bound, which climbs the longer it runs
    Bound(Bound),
    /// Enclose the number of solutions from both sides, with a stated risk
    Certify(Certify),
    /// Forecast the units, core time and memory of an exact count
    Plan(Plan),
    /// Find solutions, or finish a game
    Solve(Solve),
    /// Say whether grids are solved, unfinished, stuck or invalid
    Check(Check),
    /// Find the shortest lost game
    Worst(Worst),
    /// Make a page to print: empty grids, or puzzles with answers
    Sheet(Sheet),
    /// Serve the game, for a browser
    Play(Play),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man {
        /// Write it to this folder, with a page for each command
        #[arg(long, value_name = "DIR")]
        out: Option<std::path::PathBuf>,
    },
}
