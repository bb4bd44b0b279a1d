//! Running a job on this machine's threads.

mod backlog;
mod crew;
mod deadline;
mod gaps;
mod local;
mod share;
mod watched;

pub use self::backlog::Backlog;
pub use self::crew::{Crew, all_cores};
pub use self::deadline::with_stop_flag;
pub use self::gaps::{Gaps, Redone};
pub use self::local::{run_locally, run_units};
pub use self::share::ShareDone;
pub use self::watched::{Standing, StopCause, run_recorded, run_watched};
