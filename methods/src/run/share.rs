//! How much of a job its finished units amount to.

use crate::{Method, Unit};

/// The sum of [`Method::share`] over the work that is finished.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShareDone(Option<f64>);

impl ShareDone {
    /// A unit that is not a leaf has passed its share on to its parts.
    pub fn add(&mut self, share: f64, is_leaf: bool) {
        *self.0.get_or_insert(0.0) += if is_leaf { share } else { 0.0 };
    }

    /// A finished unit has done all of its share that it did not pass on to its parts.
    pub fn add_finished(&mut self, method: &dyn Method, share: f64, parts: &[Unit]) {
        let own = share - parts.iter().filter_map(|part| method.share(part)).sum::<f64>();
        // What rounding leaves is no work, and would make the time left absurd.
        self.add(own, own > share * 1e-9);
    }

    /// `None` until a unit with a share is finished.
    pub fn get(self) -> Option<f64> {
        self.0
    }
}
