//! Runs one unit: counts its interval until the budget ends, finds a sample, and chooses where
//! to cut what is left.

use crate::dfs::units::{Interval, Remainder};
use crate::{Finding, Outcome};
use leapcount_puzzle::Path;

use super::tally::{Kernel, Stopped};
use super::tree::{Node, Tree};

/// A subtree that ends within this many nodes is not worth a unit.
const PROBE_NODES: u64 = 1 << 14;

/// The result has no meaning if the kernel was cancelled meanwhile.
pub(super) fn walk<'a>(
    kernel: &mut dyn Kernel<'a>,
    tree: &Tree<'_>,
    interval: &Interval,
    budget: u64,
) -> Outcome {
    let (stem, until) = (&interval.trunk.stem, interval.until.as_deref());
    kernel.tally().restart(budget);
    let searched =
        tree.cover(stem, &interval.from, until).iter().try_for_each(|node| kernel.search(&node.path));
    let tally = kernel.tally();
    let (count, work, witness) = (tally.found.into(), tally.nodes, tally.witness.take());
    let stop = searched.err().map(|Stopped(depth)| tally.prefix(depth));
    let remainder = stop.map(|path| {
        let from = tree.address(stem, &path).expect("a kernel stops at a node");
        let cut = choose_cut(kernel, tree.cover(stem, &from, until), PROBE_NODES.min(budget.div_ceil(8)));
        Remainder { from, cut }
    });
    let sample = witness.and_then(|witness| complete(kernel, tree, witness));
    Outcome {
        finding: Finding { count, work, detail: Remainder::to_detail(remainder.as_ref()) },
        samples: sample.map(|path| tree.solution(path)).into_iter().collect(),
    }
}

/// Halves the shallowest subtrees that hold real work, since they hold most of it.
fn choose_cut(kernel: &mut dyn Kernel<'_>, mut rest: Vec<Node>, probe_nodes: u64) -> Option<Vec<u8>> {
    let candidates = rest.get_mut(1..)?;
    candidates.sort_by_key(|node| node.address.len());
    candidates.chunk_by(|a, b| a.address.len() == b.address.len()).find_map(|level| {
        let is_large = |node: &&Node| {
            kernel.tally().restart(probe_nodes);
            kernel.search(&node.path).is_err()
        };
        let large: Vec<&Node> = level.iter().filter(is_large).collect();
        large.get(large.len() / 2).map(|node| node.address.clone())
    })
}

/// Extends a node that is known to lead to a solution. Its subtree was counted within one
/// unit, so this is cheap.
fn complete(kernel: &mut dyn Kernel<'_>, tree: &Tree<'_>, mut path: Path) -> Option<Path> {
    while path.len() < tree.height() {
        path = tree.moves(&path).into_iter().find_map(|cell| {
            kernel.tally().restart_until_found();
            let _stopped = kernel.search(&[&path[..], &[cell]].concat());
            kernel.tally().witness.take()
        })?;
    }
    Some(path)
}
