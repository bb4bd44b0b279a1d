//! Finding solutions, or proving that there is none. docs/solver.md has the background.
//!
//! A puzzle with no simple `obstacles` becomes a `ring`, in which one cycle must visit every vertex.
//! Two methods then take turns: `patch` is quick but proves nothing, and `search` is complete but
//! may take exponential time. Each turn of the search may fail half as often again as the last.
//! A search that has failed for long tries a `sweep`, which settles a narrow puzzle however few its
//! solutions are. Turns are counted in failures and never in time, so the seed alone decides the answer.

mod edges;
mod flow;
mod limit;
mod numbers;
mod obstacles;
mod patch;
mod ring;
mod search;
mod sweep;

use std::collections::HashSet;
use std::ops::ControlFlow;

use leapcount_methods::toolkit::Random;
use leapcount_methods::{Error, Receipt, Unsupported, UnsupportedKind};
use leapcount_puzzle::{Clue, Path, Puzzle};

use self::edges::Edges;
pub use self::limit::{Ending, Limit};
use self::numbers::{Inference, Numbers, Unnumbered};
pub(crate) use self::obstacles::distances;
pub use self::obstacles::obstacle;
use self::ring::{Ring, Vertex};
use self::search::Search;

/// The most cells of a puzzle whose clues are not one run from the start or to the end.
const MAX_CLUED_CELLS: usize = 1024;
/// The budget of the search's first turn.
const FIRST_FAILURES: u64 = 100;
/// The budget of the turn after which a sweep is first tried, and how it grows between tries.
const FAILURES_BEFORE_A_SWEEP: u64 = 3000;
const GROWTH_BETWEEN_SWEEPS: u64 = 8;
/// A sweep may cost about as much as the search has so far.
const SWEEP_SECONDS_A_FAILURE: f64 = 1e-4;

/// What [`solve()`] found out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// One of the solutions.
    Solved(Path),
    /// It is proved that there is none.
    Impossible,
    /// The limit was reached first.
    Unknown,
}

/// Finds one solution. The same seed gives the same solution on any machine. It fails only for
/// scattered clues on more than 1,024 cells.
///
/// ```
/// use leapcount_game::{Answer, Limit, solve};
/// use leapcount_puzzle::Puzzle;
///
/// let puzzle = Puzzle::rectangle(10, 10)?;
/// let Answer::Solved(path) = solve(&puzzle, 1, Limit::default())? else { panic!("it has many") };
/// assert_eq!(puzzle.check_solution(&path), Ok(()));
///
/// // No leap reaches the middle of 3x3.
/// assert_eq!(solve(&Puzzle::rectangle(3, 3)?, 1, Limit::default())?, Answer::Impossible);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(puzzle: &Puzzle, seed: u64, limit: Limit<'_>) -> Result<Answer, Unsupported> {
    solve_without(puzzle, None, seed, limit)
}

/// Finds a solution that does not agree with `banned`.
pub(crate) fn solve_without(
    puzzle: &Puzzle,
    banned: Option<Clue>,
    seed: u64,
    limit: Limit<'_>,
) -> Result<Answer, Unsupported> {
    let mut found = None;
    let ending = visit_solutions(puzzle, banned, seed, limit, &mut |path| {
        found = Some(path);
        ControlFlow::Break(())
    })?;
    Ok(match (found, ending) {
        (Some(path), _) => Answer::Solved(path),
        (None, Ending::Exhausted) => Answer::Impossible,
        _ => Answer::Unknown,
    })
}

/// Shows each solution once. It keeps 32 bytes for each.
pub fn for_each_solution(
    puzzle: &Puzzle,
    seed: u64,
    limit: Limit<'_>,
    mut visit: impl FnMut(Path) -> ControlFlow<()>,
) -> Result<Ending, Unsupported> {
    visit_solutions(puzzle, None, seed, limit, &mut visit)
}

type Visit<'a> = &'a mut dyn FnMut(Path) -> ControlFlow<()>;

fn visit_solutions(
    puzzle: &Puzzle,
    banned: Option<Clue>,
    seed: u64,
    limit: Limit<'_>,
    visit: Visit<'_>,
) -> Result<Ending, Unsupported> {
    if obstacle(puzzle).is_some() {
        return Ok(Ending::Exhausted);
    }
    match visit_unobstructed(puzzle, banned, Order::Varied, seed, limit, visit) {
        Ok(ending) => Ok(ending),
        Err(Error::Unsupported(reason)) => Err(reason),
        // The released signature has no room for a failed check, so the question stays open.
        Err(fault) => {
            tracing::error!("{fault}");
            Ok(Ending::OutOfTime)
        }
    }
}

/// In which order solutions are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// Unlike ones come first. Each must be remembered.
    Varied,
    /// That of one complete search, which needs no memory.
    Systematic,
}

/// For a puzzle that is known to have no [`obstacle`].
pub(crate) fn visit_unobstructed(
    puzzle: &Puzzle,
    banned: Option<Clue>,
    order: Order,
    seed: u64,
    limit: Limit<'_>,
    visit: Visit<'_>,
) -> Result<Ending, Error> {
    if puzzle.cell_count() == 1 {
        return Ok(if banned.is_none() && visit(vec![0]).is_break() {
            Ending::Stopped
        } else {
            Ending::Exhausted
        });
    }
    let ring = &Ring::new(puzzle);
    let Ok(edges) = Edges::new(ring) else { return Ok(Ending::Exhausted) };
    let finder = Finder { ring, banned, order, seen: HashSet::new(), visit, limit };
    let (random, banned) = (Random::new([seed, 0, 0]), banned.map(|clue| (clue.cell, clue.position())));
    match puzzle.cell_count() {
        _ if ring.is_one_run() && banned.is_none() => finder.find(edges, Unnumbered::default(), random),
        ..128 => finder.find(edges, Numbers::<2>::new(ring, banned), random),
        128..320 => finder.find(edges, Numbers::<5>::new(ring, banned), random),
        320..=MAX_CLUED_CELLS => finder.find(edges, Numbers::<17>::new(ring, banned), random),
        cells => Err(Error::Unsupported(Unsupported::new(
            UnsupportedKind::Puzzle,
            format!(
                "this puzzle has {cells} cells, and scattered clues are solved on at most {MAX_CLUED_CELLS}; \
                 keep only a run of numbers from the start and one to the end"
            ),
        ))),
    }
}

struct Finder<'a, 'b> {
    ring: &'a Ring<'a>,
    banned: Option<Clue>,
    order: Order,
    seen: HashSet<blake3::Hash>,
    visit: Visit<'b>,
    limit: Limit<'a>,
}

impl Finder<'_, '_> {
    /// Patches for as long as that gives new solutions, then searches for a while, and so on.
    fn find(
        mut self,
        edges: Edges<'_>,
        numbers: impl Inference,
        mut random: Random,
    ) -> Result<Ending, Error> {
        let Ok(mut search) = Search::new(edges, numbers, &mut random) else { return Ok(Ending::Exhausted) };
        let (limit, mut failures) = (self.limit, FIRST_FAILURES);
        let (is_systematic, mut next_sweep) = (self.order == Order::Systematic, FAILURES_BEFORE_A_SWEEP);
        let can_patch = self.ring.is_one_run() && !is_systematic;
        // A systematic search cannot hand over once it has shown a solution, so the sweep is asked first.
        if is_systematic && let Some(ending) = self.sweep(FAILURES_BEFORE_A_SWEEP)? {
            return Ok(ending);
        }
        loop {
            let mut misses = 0;
            // On a large board, patching has far better chances than searching.
            while can_patch && misses <= self.ring.len() / 64 && !limit.is_reached() {
                let before = self.seen.len();
                // Taking every numbering of one cycle would fill a short list with lookalikes.
                let pick = Some(random.below(2 * self.ring.len()));
                if patch::patch(&search.edges, &mut random, limit)
                    .is_some_and(|links| self.offer(&links, pick).is_break())
                {
                    return Ok(Ending::Stopped);
                }
                misses = if self.seen.len() > before { 0 } else { misses + 1 };
            }
            let offer = |links: &[[Vertex; 2]]| self.offer(links, None);
            if let Some(ending) = search.run(failures, is_systematic, &mut random, limit, offer) {
                return Ok(ending);
            }
            if failures >= next_sweep && self.seen.is_empty() {
                next_sweep *= GROWTH_BETWEEN_SWEEPS;
                if let Some(ending) = self.sweep(failures)? {
                    return Ok(ending);
                }
            }
            failures += failures / 2;
        }
    }

    /// `None` if a sweep would take longer than so many failures.
    fn sweep(&mut self, failures: u64) -> Result<Option<Ending>, Error> {
        let seconds = failures as f64 * SWEEP_SECONDS_A_FAILURE;
        sweep::visit_all(self.ring.puzzle, seconds, self.limit, |path| self.show(path))
    }

    /// Shows the cycle's new solutions, or with `pick` at most one of them.
    fn offer(&mut self, links: &[[Vertex; 2]], pick: Option<usize>) -> ControlFlow<()> {
        let banned = self.banned;
        let numberings = self.ring.numberings(links, pick).filter(|path| is_allowed(path, banned));
        numberings.take(if pick.is_some() { 1 } else { usize::MAX }).try_for_each(|path| self.show(path))
    }

    fn show(&mut self, path: Path) -> ControlFlow<()> {
        let is_wanted = is_allowed(&path, self.banned)
            && (self.order == Order::Systematic || self.seen.insert(Receipt::hash_sample(&path)));
        if is_wanted { (self.visit)(path) } else { ControlFlow::Continue(()) }
    }
}

fn is_allowed(path: &Path, banned: Option<Clue>) -> bool {
    banned.is_none_or(|clue| path[clue.position()] != clue.cell)
}
