//! The units of one job that wait to be run, and which goes next.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Method, Unit, UnitKey};

/// Past this many waiting units, more parallelism is of no use.
const CROWDED: usize = 8192;

/// Hands out the lowest rank, which spreads the work and leaves small units for the end, unless
/// [its method](Self::of) asks for the highest.
///
/// When crowded it hands out the lowest key: that is depth first, so an endless job stays in bounded memory.
#[derive(Debug, Default)]
pub struct Backlog {
    by_key: BTreeMap<UnitKey, Unit>,
    by_rank: BTreeSet<(u64, UnitKey)>,
    is_highest_rank_first: bool,
}

impl Backlog {
    /// An empty backlog that goes through the ranks in the direction that the method asks for.
    pub fn of(method: &dyn Method) -> Self {
        Self { is_highest_rank_first: method.takes_highest_rank_first(), ..Self::default() }
    }

    fn place(&self, unit: &Unit) -> u64 {
        if self.is_highest_rank_first { u64::MAX - unit.rank } else { unit.rank }
    }

    /// How many units wait.
    pub fn len(&self) -> usize {
        self.by_key.len()
    }

    /// Whether no unit waits.
    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    /// The waiting unit with this key.
    pub fn get(&self, key: &UnitKey) -> Option<&Unit> {
        self.by_key.get(key)
    }

    /// Adds a unit.
    pub fn push(&mut self, unit: Unit) {
        self.by_rank.insert((self.place(&unit), unit.key.clone()));
        self.by_key.insert(unit.key.clone(), unit);
    }

    /// The next unit that `is_suitable` accepts.
    pub fn next(&self, mut is_suitable: impl FnMut(&UnitKey) -> bool) -> Option<&UnitKey> {
        if self.len() > CROWDED {
            self.by_key.keys().find(|key| is_suitable(key))
        } else {
            self.by_rank.iter().map(|(_, key)| key).find(|key| is_suitable(key))
        }
    }

    /// Takes the next unit.
    pub fn pop(&mut self) -> Option<Unit> {
        self.remove(&self.next(|_| true)?.clone())
    }

    /// Takes the unit with this key.
    pub fn remove(&mut self, key: &UnitKey) -> Option<Unit> {
        let (key, unit) = self.by_key.remove_entry(key)?;
        self.by_rank.remove(&(self.place(&unit), key));
        Some(unit)
    }
}

impl Extend<Unit> for Backlog {
    fn extend<Units: IntoIterator<Item = Unit>>(&mut self, units: Units) {
        units.into_iter().for_each(|unit| self.push(unit));
    }
}
