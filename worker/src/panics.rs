//! Turns a panic in the engine into an error, so that a worker can say why.

use std::panic::{AssertUnwindSafe, catch_unwind};

use leapcount_methods::toolkit::panic_message;

/// The engine panicked.
#[derive(Debug, thiserror::Error)]
#[error("a computation crashed ({0}); test this machine's memory, then report it")]
pub(crate) struct Panicked(String);

/// What `compute` was changing may be left half done, so the caller must give up after an error.
pub(crate) fn catch_panic<T>(compute: impl FnOnce() -> T) -> Result<T, Panicked> {
    catch_unwind(AssertUnwindSafe(compute)).map_err(|panic| Panicked(panic_message(&*panic).into()))
}
