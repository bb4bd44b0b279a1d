//! The flags of the commands that count in memory.

use std::time::Duration;

use clap::Args;
use leapcount_engine::Options;

use super::groups::{Memory, Threads};
use super::methods::{AUTO, EstimateMethod, ExactMethods, MethodFlags, count_methods};
use super::puzzle::PuzzleArguments;
use super::quantities;

#[derive(Args, Debug)]
pub(crate) struct Count {
    /// How to count
    #[arg(long, value_name = "M", default_value = AUTO, value_parser = count_methods())]
    method: String,
    /// Go on even if the forecast is over an hour
    #[arg(long)]
    force: bool,
    /// Also count from each starting cell
    #[arg(long)]
    pub(crate) per_start: bool,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    flags: MethodFlags<ExactMethods>,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Estimate {
    /// Sample for this long [default: 10s]
    #[arg(long, value_name = "T", value_parser = quantities::time, conflicts_with_all = ["samples", "precision"])]
    time: Option<Duration>,
    /// Sample until one standard error is about this share of the estimate, such as 0.1%
    #[arg(long, value_name = "P", value_parser = quantities::share, conflicts_with = "samples")]
    precision: Option<f64>,
    #[command(flatten)]
    flags: MethodFlags<EstimateMethod>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Plan {
    /// How the count would be made
    #[arg(long, value_name = "M", default_value = AUTO, value_parser = count_methods())]
    method: String,
    #[command(flatten)]
    flags: MethodFlags<ExactMethods>,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Bound {
    /// Climb for this long, unless the count becomes exact first
    #[arg(long, value_name = "T", default_value = "10s", value_parser = quantities::time)]
    time: Duration,
    /// Another seed leaves out other moves
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

fn with_method(options: Options<'static>, method: &str) -> Options<'static> {
    if method == AUTO { options } else { options.method(method) }
}

impl Count {
    pub(crate) fn options(&self) -> Options<'static> {
        with_method(self.flags.options(), &self.method)
            .threads(self.threads.get().get())
            .memory(self.memory.get())
            .allow_long_counts(self.force)
    }
}

impl Estimate {
    pub(crate) fn options(&self) -> Options<'static> {
        let options = self.flags.options().threads(self.threads.get().get());
        match (self.time, self.precision) {
            (Some(time), _) => options.time(time),
            (None, Some(precision)) => options.precision(precision),
            (None, None) => options,
        }
    }
}

impl Plan {
    pub(crate) fn options(&self) -> Options<'static> {
        with_method(self.flags.options(), &self.method)
    }
}

impl Bound {
    pub(crate) fn options(&self) -> Options<'static> {
        Options::new()
            .time(self.time)
            .seed(self.seed)
            .threads(self.threads.get().get())
            .memory(self.memory.get())
    }
}
