//! Groups of flags that several commands share.

use std::num::NonZeroUsize;

use clap::{Args, ValueEnum, value_parser};
use leapcount_engine::estimate_settings;
use leapcount_shared::estimate::{EstimateSettings, SamplerName};
use leapcount_shared::{Puzzle, Submission};

use super::puzzle::PuzzleArguments;
use super::quantities;
use crate::memory;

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
    #[arg(long, value_name = "SIZE", value_parser = quantities::unit_memory)]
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
    /// How many different owners must agree on each unit
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=Submission::MAX_REPLICAS.into()))]
    pub(crate) replicas: u32,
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
