//! The commands and their flags.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use leapcount_engine::estimate_settings;
use leapcount_shared::estimate::{EstimateSettings, SamplerName};
use leapcount_shared::{JobId, Puzzle, Submission};

use crate::puzzle_arguments::PuzzleArguments;
use crate::{memory, quantities};

pub(crate) const DEFAULT_ADDRESS: &str = "127.0.0.1:7100";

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

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JobMethod {
    /// Exact, by depth-first search
    Dfs,
    /// Exact, by a sweep that counts without listing
    Frontier,
    /// An unbiased estimate
    Estimate,
    /// A proven lower bound
    Bound,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CountMethod {
    /// The fastest engine for the puzzle
    Auto,
    /// Depth-first search
    Dfs,
    /// A sweep that counts without listing
    Frontier,
}

#[derive(Args, Debug)]
pub(crate) struct Threads {
    /// How many threads to compute on [default: all cores]
    #[arg(long, value_name = "N", value_parser = quantities::threads)]
    threads: Option<NonZeroUsize>,
}

impl Threads {
    pub(crate) fn get(&self) -> NonZeroUsize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
    }
}

#[derive(Args, Debug)]
pub(crate) struct Memory {
    /// The most memory to use [default: half of what the machine or its cgroup has free]
    #[arg(long, value_name = "SIZE", value_parser = quantities::memory)]
    memory: Option<u64>,
}

impl Memory {
    pub(crate) fn get(&self) -> u64 {
        self.memory.unwrap_or_else(memory::safe_share)
    }
}

/// The settings that decide a job's units.
#[derive(Args, Debug, Default)]
pub(crate) struct Tuning {
    /// The size of a DFS unit, in nodes; the default takes a second or two
    #[arg(long, value_name = "N")]
    pub(crate) unit_nodes: Option<u64>,
    /// The memory of a sweep's unit; a larger slice is cut again [default for a job: 256M]
    #[arg(long, value_name = "SIZE", value_parser = quantities::size)]
    pub(crate) unit_memory: Option<u64>,
    /// Another seed gives a sweep another order of cells
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(crate) order_seed: u64,
}

#[derive(ValueEnum, Clone, Copy, Debug)]
enum Sampler {
    /// Chooses moves by belief propagation
    Beliefs,
    /// Plays random games: far slower, but independent, and it takes any clues
    Walk,
}

#[derive(Args, Debug)]
pub(crate) struct Sampling {
    /// End an estimate after this many samples
    #[arg(long, value_name = "N", value_parser = quantities::count)]
    samples: Option<u64>,
    /// The same seed and number of samples give the same estimate on any machine
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(crate) seed: u64,
    /// How to draw samples [default: the best for the puzzle]
    #[arg(long, value_name = "NAME")]
    sampler: Option<Sampler>,
    /// The number of samples in a unit
    #[arg(long, value_name = "N", value_parser = quantities::count)]
    pub(crate) unit_samples: Option<u64>,
}

impl Sampling {
    pub(crate) fn settings(&self, puzzle: &Puzzle) -> EstimateSettings {
        let sampler = self.sampler.map(|sampler| match sampler {
            Sampler::Beliefs => SamplerName::Beliefs,
            Sampler::Walk => SamplerName::Walk,
        });
        let usual = estimate_settings(puzzle, sampler, self.seed);
        EstimateSettings {
            samples: self.samples,
            unit_samples: self.unit_samples.unwrap_or(usual.unit_samples),
            ..usual
        }
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Job")]
pub(crate) struct JobArguments {
    /// How to count [default: dfs; with no puzzle either, the 10x10 campaign of several methods]
    #[arg(long, value_name = "M")]
    pub(crate) method: Option<JobMethod>,
    /// The job's share of the workers' time, against the other jobs' weights
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=Submission::MAX_WEIGHT.into()))]
    pub(crate) weight: u32,
    /// How many sample solutions to keep
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(..=i64::from(Submission::MAX_SAMPLES)))]
    pub(crate) max_samples: u32,
    #[command(flatten)]
    pub(crate) tuning: Tuning,
    #[command(flatten)]
    pub(crate) sampling: Sampling,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Serving {
    /// The database's folder [default: one for each puzzle, under leapcount-db]
    #[arg(long, value_name = "DIR")]
    pub(crate) db: Option<PathBuf>,
    /// Where workers connect [default: 127.0.0.1:7100]
    #[arg(long, value_name = "ADDR")]
    pub(crate) listen: Option<String>,
    /// How long a silent worker keeps its units
    #[arg(long, value_name = "T", default_value = "30s", value_parser = quantities::time)]
    pub(crate) lease_time: Duration,
    /// Pause while the database's disk has less free space than this
    #[arg(long, value_name = "SIZE", default_value = "256M", value_parser = quantities::size)]
    pub(crate) min_free: u64,
    #[command(flatten)]
    pub(crate) job: JobArguments,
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
pub(crate) struct Remote {
    /// The coordinator's address
    #[arg(long, value_name = "URL", default_value = DEFAULT_ADDRESS)]
    pub(crate) coordinator: String,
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

/// Where to read jobs from.
#[derive(Args, Debug)]
pub(crate) struct Origin {
    #[command(flatten)]
    pub(crate) remote: Remote,
    /// A database's folder, whether or not a coordinator holds it
    #[arg(long, value_name = "DIR", conflicts_with = "coordinator")]
    pub(crate) db: Option<PathBuf>,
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
