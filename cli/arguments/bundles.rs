//! The flags of the commands for machines with no network.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand, value_parser};
use leapcount_shared::{Author, Checkout, JobId};

use super::network::Remote;
use super::{Working, quantities};

#[derive(Subcommand, Debug)]
pub(crate) enum BundleCommand {
    /// Set units aside, and write them to files
    Checkout(CheckOut),
    /// Run a bundle with no coordinator; run it again to go on
    Run(RunBundle),
    /// Hand outcomes back; doing it twice is harmless
    Return(Return),
}

#[derive(Args, Debug)]
pub(crate) struct CheckOut {
    /// A new or empty folder, for 1.bundle, 2.bundle and so on
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,
    /// How many files; fewer if there are not that many units yet
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=Checkout::MAX_UNITS.into()))]
    pub(crate) bundles: u32,
    /// The most units in each. Without it, a job of samples deals out all that wait [default: 64]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Checkout::MAX_UNITS.into()))]
    pub(crate) units: Option<u32>,
    /// Which job's units [default: the first that is running]
    #[arg(long, value_name = "ID")]
    pub(crate) job: Option<JobId>,
    /// How long to keep them from others
    #[arg(long, value_name = "T", default_value = "24h", value_parser = quantities::time)]
    pub(crate) hold: Duration,
    /// Whose machines will run them, where no token says so
    #[arg(long, value_name = "S", default_value = Author::DEFAULT_OWNER, value_parser = quantities::owner)]
    pub(crate) owner: String,
    #[command(flatten)]
    pub(crate) remote: Remote,
}

#[derive(Args, Debug)]
pub(crate) struct RunBundle {
    /// A file that `bundle checkout` wrote
    pub(crate) file: PathBuf,
    /// Where outcomes are added [default: the bundle's name, ending in .outcomes]
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) working: Working,
}

#[derive(Args, Debug)]
pub(crate) struct Return {
    /// Files that `bundle run` wrote; or bundles, to hand back their outcomes and free their other units
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) remote: Remote,
}
