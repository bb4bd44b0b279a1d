//! Independent random solutions, each as likely as any other. docs/solver.md explains the three ways.
//!
//! | Way | For | Uniform |
//! |---|---|---|
//! | A random rank | A puzzle that can be swept in the time | Exactly |
//! | A random entry of the whole list | One with few solutions, such as a grid of clues | Exactly |
//! | Weighted samples, thinned out | Any other that the estimator takes | Nearly, and it says how nearly |

use std::ops::ControlFlow;

use leapcount_methods::draws::{Evened, RandomRanks, Ranking};
use leapcount_methods::{Crew, Error, Unsupported, UnsupportedKind, all_cores};
use leapcount_puzzle::{Path, Puzzle};
use num_bigint::BigUint;

use crate::listed::{Listed, Show};
use crate::solve::{Ending, Limit, Order, visit_unobstructed};

/// A list or a batch of solutions has at most this many cells in all.
const MOST_CELLS_HELD: usize = 16 << 20;
/// With more solutions than this, samples are quicker than a list.
const MOST_TO_LIST: f64 = 100_000.0;
/// Draws that are further than this from uniform do not deserve the name.
const LARGEST_DISTANCE: f64 = 0.1;

/// Counts the draws, and knows when there are enough.
struct Draws<'a> {
    show: Show<'a>,
    shown: u64,
    wanted: u64,
}

impl Draws<'_> {
    fn left(&self) -> u64 {
        self.wanted - self.shown
    }

    fn offer(&mut self, paths: Vec<Path>) {
        for path in paths.into_iter().take(self.left() as usize) {
            self.shown += 1;
            if (self.show)(path).is_break() {
                self.wanted = self.shown;
                return;
            }
        }
    }

    fn ended(&self, distance: Option<f64>) -> Listed {
        Listed::Drawn { shown: self.shown, is_enough: self.left() == 0, distance }
    }
}

/// `None` if there is no solution. The puzzle has no obstacle.
pub(crate) fn draw(
    puzzle: &Puzzle,
    wanted: u64,
    seed: u64,
    sweep_seconds: f64,
    limit: Limit<'_>,
    show: Show<'_>,
) -> Result<Option<Listed>, Error> {
    limit.as_flag(|flag| {
        let crew = Crew::new(all_cores(), flag);
        let mut draws = Draws { show, shown: 0, wanted };
        if let Some(ranking) = Ranking::new(puzzle, wanted, sweep_seconds, crew) {
            return by_rank(puzzle, ranking, seed, &mut draws, crew);
        }
        let is_close = |evened: &Evened| evened.distance() <= LARGEST_DISTANCE;
        let evened = Evened::new(puzzle, seed, crew).ok();
        let may_be_few = evened.as_ref().is_none_or(|evened| evened.estimate() <= MOST_TO_LIST.into());
        if may_be_few && let Some(list) = whole_list(puzzle, limit)? {
            return Ok((!list.is_empty()).then(|| from_list(&list, seed, &mut draws, limit)));
        }
        if limit.is_reached() {
            return Ok(Some(Listed::OutOfTime { shown: 0 }));
        }
        let mut evened = evened.filter(is_close).ok_or_else(no_fair_draw)?;
        while draws.left() > 0 && !crew.is_cancelled() {
            draws.offer(evened.draw(crew));
        }
        Ok(Some(draws.ended(Some(evened.distance()))))
    })
}

fn no_fair_draw() -> Unsupported {
    let text = "no fair draw can be made: the puzzle has too many solutions to list, is too wide to sweep in the \
                time, and its random samples are too uneven; allow more time, or choose a smaller board";
    Unsupported::new(UnsupportedKind::Puzzle, text).about("time")
}

fn by_rank(
    puzzle: &Puzzle,
    mut ranking: Ranking,
    seed: u64,
    draws: &mut Draws<'_>,
    crew: Crew<'_>,
) -> Result<Option<Listed>, Error> {
    let (total, mut random) = (ranking.total(), RandomRanks::new(seed));
    if total == BigUint::ZERO {
        return Ok(None);
    }
    while draws.left() > 0 {
        let batch = draws.left().min((MOST_CELLS_HELD / puzzle.cell_count()).min(1 << 16) as u64);
        let ranks: Vec<BigUint> = (0..batch).map(|_| random.below(&total)).collect();
        match ranking.solutions(&ranks, crew) {
            Err(Error::Cancelled) => break,
            paths => draws.offer(paths?.ok_or_else(no_fair_draw)?),
        }
    }
    Ok(Some(draws.ended(None)))
}

/// `None` if it is too long to hold, or to finish in the time.
fn whole_list(puzzle: &Puzzle, limit: Limit<'_>) -> Result<Option<Vec<Path>>, Error> {
    let (mut list, most) = (Vec::new(), MOST_CELLS_HELD / puzzle.cell_count());
    let ending = visit_unobstructed(puzzle, None, Order::Systematic, 0, limit, &mut |path| {
        list.push(path);
        if list.len() <= most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok((ending == Ending::Exhausted).then_some(list))
}

fn from_list(list: &[Path], seed: u64, draws: &mut Draws<'_>, limit: Limit<'_>) -> Listed {
    let mut random = RandomRanks::new(seed);
    while draws.left() > 0 && !limit.is_reached() {
        let index = usize::try_from(random.below(&list.len().into())).expect("it is under a length");
        draws.offer(vec![list[index].clone()]);
    }
    draws.ended(None)
}
