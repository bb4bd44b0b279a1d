//! Speed as ratios measured side by side, on the real binary. See docs/benchmarks.md.

mod dfs;
mod estimate;
mod frontier;
mod measure;
mod probes;
mod release;
mod scale;
mod solver;
#[path = "../../tests/stand_ins.rs"]
mod stand_ins;
#[path = "../../tests/support.rs"]
mod support;
mod workbench;

use std::path::PathBuf;

use clap::Parser;

use crate::measure::Peers;

type Section = fn(&Peers);

const SECTIONS: [(&str, Section); 16] = [
    ("dfs", dfs::against_peer),
    ("cluster", dfs::cluster),
    ("rate", dfs::rate),
    ("scale", scale::scale),
    ("scale-release", scale::scale_of_release),
    ("solver", solver::solver),
    ("workbench", workbench::workbench),
    ("estimate", estimate::merit),
    ("frontier", frontier::against_peers),
    ("slices", frontier::slices),
    ("sweeps", frontier::against_first_engine),
    ("nine-1G", |peers| probes::nine_by_nine("1G", peers)),
    ("nine-16G", |peers| probes::nine_by_nine("16G", peers)),
    ("covers", probes::covers),
    ("bound", frontier::bound),
    ("release", release::against_release),
];

#[derive(Parser)]
struct Arguments {
    /// Which parts to run [default: all]
    #[arg(value_parser = SECTIONS.map(|(name, _)| name))]
    sections: Vec<String>,
    /// CASE=COMMAND: a shell command that counts the same case, such as 6x6='./ssham 6x6.gb'
    #[arg(long)]
    peer: Vec<String>,
    /// A released `leapcount`, for the sections `release`, `scale-release`, `sweeps` and `estimate`
    #[arg(long, value_name = "PROGRAM")]
    release: Option<PathBuf>,
    /// Of the probes. Those of another seed are independent, so that runs can be pooled
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Arguments { sections, peer, release, seed, bench } = Arguments::parse();
    let peers = Peers { commands: peer, release, seed };
    for (name, section) in SECTIONS {
        if bench && (sections.is_empty() || sections.iter().any(|wanted| wanted == name)) {
            println!("\n{name}");
            section(&peers);
        }
    }
}
