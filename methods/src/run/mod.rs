//! Running a job on this machine's threads.

mod backlog;
mod crew;
mod local;

pub use self::backlog::Backlog;
pub use self::crew::Crew;
pub use self::local::{LocalError, run_locally, run_units};
