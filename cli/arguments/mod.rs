//! The commands and their flags.

mod groups;
mod puzzle;
pub(crate) mod quantities;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use leapcount_shared::JobId;

pub(crate) use self::groups::{
    CountMethod, DEFAULT_ADDRESS, JobArguments, JobMethod, Origin, Serving, Tuning,
};
use self::groups::{Memory, Remote, Sampling, Threads};
use self::puzzle::PuzzleArguments;

/// Counts the ways to fill a grid with 1 to N, each number a leap from the last.
#[derive(Parser, Debug)]
#[command(name = "leapcount", version, max_term_width = 110)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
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
    /// Pause, resume or cancel a job
    Job(ControlJob),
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
    /// Count a puzzle's solutions exactly, in memory
    Count(Count),
    /// Estimate the number of solutions, with an error bar
    Estimate(Estimate),
    /// Prove a lower bound, which climbs the longer it runs
    Bound(Bound),
    /// Forecast the units, core time and memory of an exact count
    Plan(Plan),
}

#[derive(Args, Debug)]
pub(crate) struct Run {
    /// Stop after this long, or `forever` [default: 1m if no puzzle is named, else until done]
    #[arg(long, value_name = "T", value_parser = quantities::time)]
    pub(crate) time: Option<Duration>,
    #[command(flatten)]
    pub(crate) threads: Threads,
    #[command(flatten)]
    pub(crate) memory: Memory,
    #[command(flatten)]
    pub(crate) serving: Serving,
}

#[derive(Args, Debug)]
pub(crate) struct Coordinator {
    /// Print the result and exit when every job is done or cancelled
    #[arg(long)]
    pub(crate) exit_when_done: bool,
    #[command(flatten)]
    pub(crate) serving: Serving,
}

#[derive(Args, Debug)]
pub(crate) struct Worker {
    #[command(flatten)]
    pub(crate) remote: Remote,
    #[command(flatten)]
    pub(crate) threads: Threads,
    #[command(flatten)]
    pub(crate) memory: Memory,
    /// The name that status shows [default: the host's name]
    #[arg(long, value_name = "S", value_parser = quantities::name)]
    pub(crate) name: Option<String>,
    /// Keep outcomes here until the coordinator has them [default: in memory only]
    #[arg(long, value_name = "DIR")]
    pub(crate) state_dir: Option<PathBuf>,
    /// Exit when every job is done or cancelled
    #[arg(long)]
    pub(crate) exit_when_done: bool,
}

#[derive(Args, Debug)]
pub(crate) struct Submit {
    #[command(flatten)]
    pub(crate) remote: Remote,
    #[command(flatten)]
    pub(crate) job: JobArguments,
}

#[derive(ValueEnum, Clone, Copy, Debug)]
pub(crate) enum JobAction {
    Pause,
    Resume,
    Cancel,
}

#[derive(Args, Debug)]
pub(crate) struct ControlJob {
    pub(crate) action: JobAction,
    pub(crate) id: JobId,
    #[command(flatten)]
    pub(crate) remote: Remote,
}

#[derive(Args, Debug)]
pub(crate) struct ShowStatus {
    #[command(flatten)]
    pub(crate) origin: Origin,
    /// Keep showing progress until every job is over
    #[arg(long)]
    pub(crate) watch: bool,
}

#[derive(Args, Debug)]
pub(crate) struct Samples {
    #[command(flatten)]
    pub(crate) origin: Origin,
    /// Which job's samples
    #[arg(long, value_name = "ID", default_value_t = 1)]
    pub(crate) job: JobId,
    /// Show at most this many
    #[arg(long, value_name = "N")]
    pub(crate) limit: Option<u32>,
    /// Print each solution, and not only its id
    #[arg(long)]
    pub(crate) print: bool,
    /// Print the solutions whose ids begin with this
    pub(crate) id: Option<String>,
}

#[derive(Args, Debug)]
pub(crate) struct Export {
    #[command(flatten)]
    pub(crate) origin: Origin,
    /// Only this job [default: all]
    #[arg(long, value_name = "ID")]
    pub(crate) job: Option<JobId>,
    /// Where to write it; - is standard output
    #[arg(long, value_name = "FILE")]
    pub(crate) out: PathBuf,
}

#[derive(Args, Debug)]
pub(crate) struct Verify {
    /// A file that `export` wrote
    pub(crate) file: PathBuf,
    /// Run this share of the units again, such as 1%, or all
    #[arg(long, value_name = "SHARE", value_parser = quantities::share_or_all)]
    pub(crate) recompute: Option<f64>,
    #[command(flatten)]
    pub(crate) threads: Threads,
}

#[derive(Args, Debug)]
pub(crate) struct Import {
    /// A file that `export` wrote
    pub(crate) file: PathBuf,
    /// A new folder for the database
    #[arg(long, value_name = "DIR")]
    pub(crate) db: PathBuf,
}

#[derive(Args, Debug)]
pub(crate) struct Count {
    /// How to count
    #[arg(long, value_name = "M", default_value = "auto")]
    pub(crate) method: CountMethod,
    /// Go on even if the forecast is over an hour
    #[arg(long)]
    pub(crate) force: bool,
    /// Also count from each starting cell
    #[arg(long)]
    pub(crate) per_start: bool,
    #[command(flatten)]
    pub(crate) memory: Memory,
    #[command(flatten)]
    pub(crate) threads: Threads,
    #[command(flatten)]
    pub(crate) tuning: Tuning,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Estimate {
    /// Sample for this long [default: 10s]
    #[arg(long, value_name = "T", value_parser = quantities::time, conflicts_with_all = ["samples", "precision"])]
    pub(crate) time: Option<Duration>,
    /// Sample until one standard error is about this share of the estimate, such as 0.1%
    #[arg(long, value_name = "P", value_parser = quantities::share, conflicts_with = "samples")]
    pub(crate) precision: Option<f64>,
    #[command(flatten)]
    pub(crate) sampling: Sampling,
    #[command(flatten)]
    pub(crate) threads: Threads,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Plan {
    /// How the count would be made
    #[arg(long, value_name = "M", default_value = "auto")]
    pub(crate) method: CountMethod,
    #[command(flatten)]
    pub(crate) tuning: Tuning,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Bound {
    /// Climb for this long, unless the count becomes exact first
    #[arg(long, value_name = "T", default_value = "10s", value_parser = quantities::time)]
    pub(crate) time: Duration,
    /// Another seed leaves out other moves
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(crate) seed: u64,
    #[command(flatten)]
    pub(crate) threads: Threads,
    #[command(flatten)]
    pub(crate) memory: Memory,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}
