//! What can go wrong with a job. No text here names a flag or a command.

use crate::Magnitude;

/// Why a count, an estimate, a bound or a plan gives no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No method takes this puzzle with these settings.
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
    /// The count is forecast to take over an hour, and a long count was not allowed.
    #[error("{forecast}; estimate the number, or allow a long count")]
    #[non_exhaustive]
    TooLong {
        /// The forecast time, on the threads that were given.
        seconds: Magnitude,
        /// The same as a sentence, with the puzzle and the method.
        forecast: String,
    },
    /// Nothing could be measured to base a plan on.
    #[error("no sample reached a solution, so there is no forecast")]
    NoForecast,
    /// The caller's flag was set.
    #[error("interrupted")]
    Cancelled,
    /// The work failed one of its own checks, or a thread panicked. That is a fault in the
    /// machine or in leapcount.
    #[error("no result is given, because {0}; test this machine's memory, then report it")]
    FailedCheck(String),
}

impl Error {
    #[doc(hidden)]
    pub fn too_long(seconds: Magnitude, forecast: String) -> Self {
        Self::TooLong { seconds, forecast }
    }
}

impl From<LocalError> for Error {
    fn from(error: LocalError) -> Self {
        match error {
            LocalError::Run(RunError::Cancelled) => Self::Cancelled,
            fault => Self::FailedCheck(fault.to_string()),
        }
    }
}

/// A job that this program cannot run. The text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct Unsupported {
    kind: UnsupportedKind,
    text: String,
    settings: Vec<&'static str>,
}

/// What stands in the way of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnsupportedKind {
    /// The board has too many cells for any exact count. It may still be estimated.
    TooLargeToCount,
    /// The method does not take a puzzle of this size, or with these clues.
    Puzzle,
    /// A setting is unknown or out of range.
    Setting,
    /// The job needs a method or an engine that this version lacks.
    Version,
}

impl Unsupported {
    /// `text` names the cause and the remedy.
    pub fn new(kind: UnsupportedKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), settings: Vec::new() }
    }

    pub(crate) fn of_engine(method: &str, engine: u32) -> Self {
        Self::new(
            UnsupportedKind::Version,
            format!("the job needs {method} engine {engine}; upgrade leapcount"),
        )
    }

    /// Adds a setting that the remedy speaks of: its name, and perhaps a space and a value.
    #[must_use]
    pub fn about(mut self, setting: &'static str) -> Self {
        self.settings.push(setting);
        self
    }

    /// What stands in the way.
    pub fn kind(&self) -> UnsupportedKind {
        self.kind
    }

    /// The settings that the remedy speaks of, such as `sampler walk`.
    pub fn settings(&self) -> &[&'static str] {
        &self.settings
    }
}

/// Why a unit has no outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunError {
    /// The caller's flag was set.
    #[error("the unit was cancelled")]
    Cancelled,
    /// The method cannot read the unit.
    #[error("the unit does not belong to its job")]
    Malformed,
}

/// Why an outcome cannot be the outcome of its unit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Rejection(pub(crate) String);

impl Rejection {
    /// `reason` calls the outcome "it": "its count is too large".
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

/// Outcomes that each look right, but cannot all be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the outcomes contradict each other: {0}")]
pub struct Inconsistent(pub(crate) String);

impl Inconsistent {
    /// `reason` says what should hold and does not.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

/// Why units that ran on this machine's threads give no result.
#[derive(Debug, thiserror::Error)]
pub enum LocalError {
    /// A unit was cancelled, or is malformed.
    #[error(transparent)]
    Run(#[from] RunError),
    /// An outcome is impossible.
    #[error("an outcome failed its check: {0}")]
    Rejected(#[from] Rejection),
    /// The total is impossible.
    #[error(transparent)]
    Inconsistent(#[from] Inconsistent),
}
