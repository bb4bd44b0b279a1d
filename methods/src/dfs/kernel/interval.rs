//! Runs one unit: counts its interval until the budget ends, keeps one solution, and chooses where
//! to cut what is left. The cut costs a short probe of each subtree that it considers.
//!
//! Say that the subtrees left are `[0, 1, 1]`, `[0, 2]`, `[1]`, `[2]` and `[3]`. If the three
//! shallowest all outlast their probes, the cut is at the middle one, `[2]`.

use crate::dfs::units::{Interval, Remainder};
use crate::{Finding, Outcome};
use leapcount_puzzle::Path;

use super::meter::{Stopped, SubtreeCounter};
use super::tree::{Node, Tree};

/// A subtree that ends within this many nodes is not worth a unit.
const PROBE_NODES: u64 = 1 << 14;

/// The result has no meaning if the counter was cancelled meanwhile.
pub(super) fn count_interval<'a>(
    counter: &mut dyn SubtreeCounter<'a>,
    tree: &Tree<'_>,
    interval: &Interval,
    budget: u64,
) -> Outcome {
    let (stem, until) = (&interval.trunk.stem, interval.until.as_deref());
    counter.meter().restart(budget);
    let searched =
        tree.cover(stem, &interval.from, until).iter().try_for_each(|node| counter.search(&node.path));
    let meter = counter.meter();
    let (count, work, first_find) = (meter.found.into(), meter.nodes, meter.first_find.take());
    let stop = searched.err().map(|Stopped(depth)| meter.prefix(depth));
    let remainder = stop.map(|path| {
        let from = tree.address(stem, &path).expect("a counter stops at a node");
        let cut = choose_cut(counter, tree.cover(stem, &from, until), PROBE_NODES.min(budget.div_ceil(8)));
        Remainder { from, cut }
    });
    let solution = first_find.and_then(|first_find| complete(counter, tree, first_find));
    Outcome {
        finding: Finding { count, work, detail: Remainder::to_detail(remainder.as_ref()) },
        samples: solution.map(|path| tree.solution(path)).into_iter().collect(),
    }
}

/// Halves the shallowest subtrees that hold real work, since they hold most of it.
fn choose_cut(
    counter: &mut dyn SubtreeCounter<'_>,
    mut rest: Vec<Node>,
    probe_nodes: u64,
) -> Option<Vec<u8>> {
    let candidates = rest.get_mut(1..)?;
    candidates.sort_by_key(|node| node.address.len());
    candidates.chunk_by(|a, b| a.address.len() == b.address.len()).find_map(|level| {
        let is_large = |node: &&Node| {
            counter.meter().restart(probe_nodes);
            counter.search(&node.path).is_err()
        };
        let large: Vec<&Node> = level.iter().filter(is_large).collect();
        large.get(large.len() / 2).map(|node| node.address.clone())
    })
}

/// Extends a node that is known to lead to a solution. Its subtree was counted within one
/// unit, so this is cheap.
fn complete(counter: &mut dyn SubtreeCounter<'_>, tree: &Tree<'_>, mut path: Path) -> Option<Path> {
    while path.len() < tree.height() {
        path = tree.moves(&path).into_iter().find_map(|cell| {
            counter.meter().restart_until_found();
            let _stopped = counter.search(&[&path[..], &[cell]].concat());
            counter.meter().first_find.take()
        })?;
    }
    Some(path)
}
