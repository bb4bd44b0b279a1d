//! The flags of the commands for players.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};

use super::puzzle::PuzzleArguments;
use super::quantities;

/// The solver remembers each solution that it has shown.
const MOST_SOLUTIONS: u64 = 10_000_000;

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Grid,
    Csv,
    Markdown,
    /// A picture with the path drawn
    Svg,
}

// What the commands that search for paths and print them have in common.
#[derive(Args, Debug)]
pub(crate) struct PathSearch {
    /// How to print it
    #[arg(long, value_name = "F", default_value = "grid")]
    pub(crate) format: Format,
    /// Give up after this long
    #[arg(long, value_name = "T", default_value = "1m", value_parser = quantities::time)]
    pub(crate) time: Duration,
}

#[derive(Args, Debug)]
pub(crate) struct Solve {
    /// Another seed gives another solution
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Print up to this many different solutions
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=MOST_SOLUTIONS))]
    pub(crate) limit: u64,
    /// Leave out solutions that are earlier ones mirrored, turned or reversed
    #[arg(long)]
    pub(crate) canonical: bool,
    /// If there is no solution, print the longest game
    #[arg(long)]
    pub(crate) longest: bool,
    #[command(flatten)]
    pub(crate) path_search: PathSearch,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
#[command(mut_arg("size", |size| size.long("size").index(None)))]
pub(crate) struct Check {
    /// Grids, lists of cells or directions, as text, .xlsx or .ods; a size such as 6x6 may follow
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<PathBuf>,
    /// How long to look for a way to win each unfinished game
    #[arg(long, value_name = "T", default_value = "10s", value_parser = quantities::time)]
    pub(crate) time: Duration,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Worst {
    #[command(flatten)]
    pub(crate) path_search: PathSearch,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Sheet {
    /// How many copies of the board
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u32).range(1..=240))]
    pub(crate) grids: u32,
    /// Make this many clue puzzles instead, each with one solution, and an answer page
    #[arg(long, value_name = "N", conflicts_with = "grids", value_parser = value_parser!(u32).range(1..=240))]
    pub(crate) puzzles: Option<u32>,
    /// Another seed gives other puzzles
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Give up on a puzzle after this long
    #[arg(long, value_name = "T", default_value = "10m", value_parser = quantities::time)]
    pub(crate) time: Duration,
    /// Where to write the page, as HTML [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArguments,
}

#[derive(Args, Debug)]
pub(crate) struct Play {
    /// 0.0.0.0:7200 lets phones on your network play too [default: 127.0.0.1:7200]
    #[arg(long, value_name = "ADDR")]
    pub(crate) listen: Option<String>,
}
