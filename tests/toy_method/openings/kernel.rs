//! Lists the openings one by one.

use std::sync::atomic::AtomicBool;

use leapcount_methods::{Finding, Merger, Method, Outcome, Rejection, RunError, Unit};
use leapcount_shared::{Cell, Puzzle};

use super::summary::Sum;
use super::units::{start_of, unit_of};

pub(super) struct Openings {
    pub(super) puzzle: Puzzle,
    pub(super) numbers: usize,
}

impl Openings {
    fn beginning_with(&self, path: &[Cell]) -> u64 {
        if path.len() == self.numbers {
            return 1;
        }
        let moves = self.puzzle.neighbours(path[path.len() - 1]).iter().filter(|next| !path.contains(next));
        moves.map(|&next| self.beginning_with(&[path, &[next]].concat())).sum()
    }
}

impl Method for Openings {
    fn roots(&self) -> Vec<Unit> {
        self.puzzle.cells().map(unit_of).collect()
    }

    fn run(&self, unit: &Unit, _: &AtomicBool) -> Result<Outcome, RunError> {
        let start =
            start_of(unit).filter(|start| self.puzzle.cells().contains(start)).ok_or(RunError::Malformed)?;
        let count = self.beginning_with(&[start]);
        Ok(Outcome {
            finding: Finding { count: count.into(), work: count, detail: Vec::new() },
            samples: Vec::new(),
        })
    }

    fn share(&self, _: &Unit) -> Option<f64> {
        Some(1.0 / self.puzzle.cell_count() as f64)
    }

    fn check(&self, _: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        if outcome.samples.is_empty() { Ok(()) } else { Err(Rejection::new("it should keep no solution")) }
    }

    fn split(&self, _: &Unit, _: &Finding) -> Vec<Unit> {
        Vec::new()
    }

    fn merger(&self) -> Box<dyn Merger> {
        Box::new(Sum::default())
    }
}
