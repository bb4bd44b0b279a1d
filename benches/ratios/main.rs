//! Speed as ratios measured side by side, on the real binary. See docs/benchmarks.md.

mod dfs;
mod estimate;
mod frontier;
mod measure;
mod scale;
mod solver;
#[path = "../../tests/stand_ins.rs"]
mod stand_ins;
#[path = "../../tests/support.rs"]
mod support;

use clap::Parser;

use crate::measure::Peers;

type Section = fn(&Peers);

const SECTIONS: [(&str, Section); 10] = [
    ("dfs", dfs::against_peer),
    ("cluster", dfs::cluster),
    ("rate", dfs::rate),
    ("scale", scale::scale),
    ("solver", solver::solver),
    ("estimate", estimate::merit),
    ("frontier", frontier::against_peers),
    ("slices", frontier::slices),
    ("records", frontier::records),
    ("bound", frontier::bound),
];

#[derive(Parser)]
struct Arguments {
    /// Which parts to run [default: all]
    #[arg(value_parser = SECTIONS.map(|(name, _)| name))]
    sections: Vec<String>,
    /// CASE=COMMAND: a shell command that counts the same case, such as 6x6='./ssham 6x6.gb'
    #[arg(long)]
    peer: Vec<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Arguments { sections, peer, bench } = Arguments::parse();
    for (name, section) in SECTIONS {
        if bench && (sections.is_empty() || sections.iter().any(|wanted| wanted == name)) {
            println!("\n{name}");
            section(&Peers(peer.clone()));
        }
    }
}
