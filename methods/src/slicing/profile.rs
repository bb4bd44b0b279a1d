//! What a model needs to know of a layer, as one number that each vertex adds its part to.

use std::ops::{Add, Sub};

use super::graph::Degree;

/// The frontier's vertices by how many values they can have, and the entropy of the decided edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Profile(i64);

const FIELD_BITS: u32 = 14;
const ENTROPY_SHIFT: u32 = 3 * FIELD_BITS;
/// The entropy is kept in whole parts of a bit, so that its sums are exact.
pub(crate) const PARTS_OF_A_BIT: i64 = 16;

impl Profile {
    /// The part of a vertex that has `all` edges, of which some are `decided`.
    pub(super) fn of_vertex(decided: Degree, all: Degree) -> Self {
        let values = decided.may_use(all);
        let field = match values.len() {
            _ if decided == all || decided == Degree::default() => None,
            1 => values.contains(&1).then_some(0),
            values => Some(values as u32 - 1),
        };
        // Bethe's approximation: the ways to choose at this vertex, less its half of each edge's
        // entropy, which both ends have counted.
        let edges = decided.optional as f64;
        let ways: f64 = values
            .map(|chosen| [1.0, edges, edges * (edges - 1.0) / 2.0][usize::from(chosen) - decided.forced])
            .sum();
        let share = (2 - all.forced) as f64 / all.optional.max(1) as f64;
        let surprise = |share: f64| if share > 0.0 { -share * libm::log2(share) } else { 0.0 };
        let bits = libm::log2(ways) - edges / 2.0 * (surprise(share) + surprise(1.0 - share));
        Self(
            field.map_or(0, |field| 1 << (field * FIELD_BITS))
                + (((bits * PARTS_OF_A_BIT as f64) as i64) << ENTROPY_SHIFT),
        )
    }

    /// The frontier's vertices that must be tips, those with two values, and those with three.
    #[inline(always)]
    pub(crate) fn vertices(self) -> [usize; 3] {
        [0, 1, 2].map(|field| (self.0 >> (field * FIELD_BITS)) as usize % (1 << FIELD_BITS))
    }

    /// The frontier's vertices.
    pub(crate) fn width(self) -> usize {
        self.vertices().iter().sum()
    }

    /// The logarithm of the number of ways to choose the decided edges, in [`PARTS_OF_A_BIT`].
    #[inline(always)]
    pub(crate) fn entropy(self) -> i64 {
        self.0 >> ENTROPY_SHIFT
    }
}

impl Add for Profile {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Profile {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// A kernel's forecast for one layer. It must give the same bits on every machine.
pub(crate) trait Model: Sync {
    /// The work of making the layer, in nanoseconds, and the memory that it takes.
    fn work_and_bytes(&self, profile: Profile) -> (f64, f64);
}

/// Prices sweeps that must be cut until each layer fits some memory.
pub(crate) struct Pricing<'a, M> {
    pub(crate) model: &'a M,
    pub(crate) layer_bytes: f64,
}

impl<M: Model> Pricing<'_, M> {
    /// What annealing lowers: a layer's work, and more if the layer does not fit.
    #[inline(always)]
    pub(crate) fn layer_cost(&self, profile: Profile) -> f64 {
        let (work, bytes) = self.model.work_and_bytes(profile);
        if bytes > self.layer_bytes { work * (bytes / self.layer_bytes).sqrt().sqrt() } else { work }
    }

    /// The work of all the slices that a sweep will be cut into. Each cut repeats some work, so that
    /// grows as about the 3/8 power of how many times too large its widest layers are.
    pub(crate) fn price(&self, layers: impl Iterator<Item = Profile>) -> f64 {
        let (mut work, mut fourth_powers) = (0.0, 0.0);
        for (own_work, bytes) in layers.map(|profile| self.model.work_and_bytes(profile)) {
            let square = (bytes / self.layer_bytes) * (bytes / self.layer_bytes);
            work += own_work;
            fourth_powers += if square > 0.25 { square * square } else { 0.0 };
        }
        let eighth_root = (0..5).fold(f64::max(fourth_powers, 1.0), |root, _| root.sqrt());
        work * eighth_root * eighth_root * eighth_root
    }
}
