//! The flags of the commands that count in memory.

use std::time::Duration;

use clap::Args;

use super::groups::{CountMethod, Memory, Sampling, Threads, Tuning};
use super::puzzle::PuzzleArguments;
use super::quantities;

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
