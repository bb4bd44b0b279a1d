//! The ways in which a worker's work ends.

use crate::panics::Panicked;

/// Why a worker left of its own accord.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every job is done or cancelled.
    AllDone,
    /// Its caller stopped it.
    Stopped,
    /// The idle timeout passed, while the coordinator had nothing to hand out.
    NoWork,
    /// The idle timeout passed, while the coordinator could not be reached.
    NoCoordinator,
}

/// This worker cannot work for its coordinator, and trying again will not help.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refused(pub(crate) String);

impl From<Panicked> for Refused {
    fn from(panicked: Panicked) -> Self {
        Self(panicked.to_string())
    }
}

/// Why a session with the coordinator cannot go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Halt {
    #[error(transparent)]
    Refused(#[from] Refused),
    /// The fault may be that one unit's, and the worker sound.
    #[error(transparent)]
    UnitCrashed(#[from] Panicked),
}
