//! How much of a job its finished units amount to.

/// The sum of [`Method::share`](crate::Method::share) over the units that are finished for good.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShareDone(Option<f64>);

impl ShareDone {
    /// A unit that is not a leaf has passed its share on to its parts.
    pub fn add(&mut self, share: f64, is_leaf: bool) {
        *self.0.get_or_insert(0.0) += if is_leaf { share } else { 0.0 };
    }

    /// `None` until a unit with a share is finished.
    pub fn get(self) -> Option<f64> {
        self.0
    }
}
