//! The samples that a job keeps: one for each class of symmetric solutions, and of the classes
//! those with the lowest hashes. That is a fair draw, and the same in any order of arrival.

use std::collections::BTreeMap;

use leapcount_shared::{Cell, Group, JobId, Puzzle, Receipt, Sample};

use crate::change::Change;

type Class = [u8; 32];

pub(crate) struct KeptSamples {
    id: JobId,
    symmetries: Group,
    capacity: usize,
    samples: BTreeMap<Class, Sample>,
}

impl KeptSamples {
    pub(crate) fn new(id: JobId, puzzle: &Puzzle, capacity: u32) -> Self {
        Self {
            id,
            symmetries: Group::of_puzzle(puzzle),
            capacity: capacity as usize,
            samples: BTreeMap::new(),
        }
    }

    pub(crate) fn capacity(&self) -> u32 {
        self.capacity as u32
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Sample> {
        self.samples.values()
    }

    pub(super) fn class_of(&self, path: &[Cell]) -> Class {
        *Receipt::hash_sample(&self.symmetries.least_image(path)).as_bytes()
    }

    /// Returns what must be stored.
    pub(crate) fn offer(&mut self, sample: Sample) -> Vec<Change> {
        let class = self.class_of(&sample.path);
        let is_better = match self.samples.get(&class) {
            Some(kept) => sample.unit < kept.unit,
            None => {
                self.samples.len() < self.capacity
                    || self.samples.keys().next_back().is_some_and(|last| class < *last)
            }
        };
        if !is_better {
            return Vec::new();
        }
        self.samples.insert(class, sample.clone());
        let evicted = (self.samples.len() > self.capacity).then(|| self.samples.pop_last()).flatten();
        let evicted = evicted.map(|(class, _)| Change::Sample { id: self.id, class, sample: None });
        [Change::Sample { id: self.id, class, sample: Some(sample) }].into_iter().chain(evicted).collect()
    }
}
