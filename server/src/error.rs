//! Why a server cannot start.

use std::path::PathBuf;

use leapcount_coordinator::{Refusal, StoreError};
use leapcount_shared::{JobId, Puzzle};

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// The database cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The coordinator will not take a wanted job.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The coordinator stopped before it had taken the wanted jobs.
    #[error("the coordinator stopped")]
    Stopped,
    /// It was only to resume jobs, and one is not there.
    #[doc(hidden)]
    #[error("the database lacks a job")]
    LacksJob,
    /// The database has no job of the wanted puzzle.
    #[error("the database {database:?} was made for another puzzle ({stored}), not the one named ({wanted})")]
    #[non_exhaustive]
    OtherPuzzle {
        /// Its folder.
        database: PathBuf,
        /// The puzzle of its first job.
        stored: Box<Puzzle>,
        /// The puzzle that it lacks.
        wanted: Box<Puzzle>,
    },
    /// A stored job has fewer replicas than are wanted.
    #[error("job {job} began with its replicas set to {replicas}, and a job keeps its settings")]
    #[non_exhaustive]
    FewerReplicas {
        /// The stored job.
        job: JobId,
        /// How many owners must agree on each of its units.
        replicas: u32,
    },
    /// A certificate or a key cannot be used.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    BadPem {
        /// The file at fault.
        path: PathBuf,
        /// The cause and the remedy.
        problem: String,
    },
    /// The folder of programs for other machines cannot be used.
    #[doc(hidden)]
    #[error("{path:?} {problem}")]
    BadPrograms { path: PathBuf, problem: String },
}
