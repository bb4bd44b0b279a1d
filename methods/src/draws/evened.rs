//! Nearly uniform draws, by rejection. The estimator finds each solution with some probability, and
//! its *weight* is one over that. Keeping it with probability weight / *ceiling* makes all solutions
//! equally likely, but for those whose weight is above the ceiling, which come too seldom.
//!
//! ```text
//! solution   found with   weight   kept with, under a ceiling of 4   drawn with
//! A          1/2          2        1/2                               1/4
//! B          1/4          4        1                                 1/4
//! C          1/8          8        1                                 1/8
//! ```
//!
//! The distance from uniform, in total variation, is at most the share of all weight that lies above
//! the ceiling: here 1/6. A pilot sets the ceiling, and all the samples estimate that share.

use leapcount_puzzle::{Group, Path, Puzzle, Renumbering};

use crate::estimate::kernel::{Finder, batch_key};
use crate::toolkit::Random;
use crate::{Crew, Magnitude, Unsupported};

/// The share of the pilot's weight that is left above the ceiling.
const EXCESS: f64 = 0.001;
/// A batch's samples have about this many cells in all.
const BATCH_CELLS: usize = 400_000;
const PILOT_BATCHES: u64 = 64;

/// An endless source of independent draws.
pub struct Evened {
    finder: Finder,
    numberings: Vec<Renumbering>,
    seed: u64,
    batch_samples: u64,
    batches: u64,
    /// Of the pilot. It is zero if no sample reached a solution.
    estimate: Magnitude,
    ceiling: Magnitude,
    /// Of all weights so far, in units of the ceiling.
    sum: f64,
    sum_above: f64,
    largest: f64,
}

impl Evened {
    /// Runs the pilot, which takes about a second.
    pub fn new(puzzle: &Puzzle, seed: u64, crew: Crew<'_>) -> Result<Self, Unsupported> {
        let mut evened = Self {
            finder: Finder::new(puzzle)?,
            numberings: Group::of_puzzle(puzzle).renumberings(0),
            seed,
            batch_samples: (BATCH_CELLS / puzzle.cell_count()).min(4096) as u64,
            batches: PILOT_BATCHES,
            estimate: Magnitude::default(),
            ceiling: Magnitude::default(),
            sum: 0.0,
            sum_above: 0.0,
            largest: 0.0,
        };
        let weights_of = |batch| evened.batch(batch, crew).into_iter().map(|(weight, _)| weight).collect();
        let weights = crew.map::<_, Vec<Magnitude>>((0..PILOT_BATCHES).collect(), weights_of).concat();
        let sum = weights.iter().fold(Magnitude::default(), |sum, &weight| sum + weight);
        if !weights.is_empty() {
            evened.estimate = sum / ((PILOT_BATCHES * evened.batch_samples) as f64).into();
            evened.ceiling =
                sum * ceiling(weights.iter().map(|&weight| (weight / sum).to_f64()).collect()).into();
        }
        weights.into_iter().for_each(|weight| _ = evened.weigh(weight));
        Ok(evened)
    }

    /// Of the number of solutions, from the pilot.
    pub fn estimate(&self) -> Magnitude {
        self.estimate
    }

    /// An estimate of how far the draws are from uniform, from 0 to 1: no set of solutions has a
    /// probability that is further than this from its share. The largest weight's share is added, to
    /// stand for heavier ones that no sample has met.
    pub fn distance(&self) -> f64 {
        if self.sum > 0.0 { ((self.sum_above + self.largest) / self.sum).min(1.0) } else { 1.0 }
    }

    /// The next draws, which may be none. The pilot must have found a solution.
    pub fn draw(&mut self, crew: Crew<'_>) -> Vec<Path> {
        let (mut random, mut draws) = (Random::new([self.seed, self.batches, 0]), Vec::new());
        for (weight, path) in self.batch(self.batches, crew) {
            if random.fraction() < self.weigh(weight) {
                let (numbering, length) = (self.numberings[random.below(self.numberings.len())], path.len());
                draws.push((0..length).map(|position| path[numbering.apply(position, length)]).collect());
            }
        }
        self.batches += 1;
        draws
    }

    fn batch(&self, index: u64, crew: Crew<'_>) -> Vec<(Magnitude, Path)> {
        self.finder.find(batch_key("leapcount draws 1", self.seed, index), self.batch_samples, crew.cancel)
    }

    /// Adds a weight to the sums, and returns it in units of the ceiling.
    fn weigh(&mut self, weight: Magnitude) -> f64 {
        let weight = (weight / self.ceiling).to_f64().min(1e100);
        self.sum += weight;
        self.sum_above += (weight - 1.0).max(0.0);
        self.largest = self.largest.max(weight);
        weight
    }
}

/// The level that leaves [`EXCESS`] above it, of weights that add up to 1.
fn ceiling(mut weights: Vec<f64>) -> f64 {
    weights.sort_by(|a, b| b.total_cmp(a));
    let mut heavier = 0.0;
    // Cutting the k heaviest down to a level takes off their sum less k times that level.
    let level = |(index, weight): (usize, f64)| {
        heavier += weight;
        (heavier - EXCESS) / (index + 1) as f64
    };
    weights.into_iter().enumerate().map(level).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_ceiling_leaves_a_thousandth_above_it() {
        for weights in [vec![0.5, 0.3, 0.2], vec![0.25; 4], vec![0.3002, 0.3, 0.3001, 0.0997]] {
            let ceiling = super::ceiling(weights.clone());
            let above: f64 = weights.iter().map(|weight| (weight - ceiling).max(0.0)).sum();
            assert!((above - 0.001).abs() < 1e-12, "{weights:?}");
        }
    }
}
