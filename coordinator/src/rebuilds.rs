//! The rebuilds that are under way. A large job is read on a thread of its own, and its repairs are
//! stored a few at a time, so that the requests that are not about it go on meanwhile.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use crate::recovery::{Rebuilt, rebuild};
use crate::scheduler::Rebuild;
use crate::store::{Fault, Reader};

/// A job of fewer units is read in some milliseconds, so it needs no thread.
const LEAST_UNITS_FOR_A_THREAD: u64 = 5000;

#[derive(Default)]
pub(crate) struct Rebuilds {
    being_read: Vec<JoinHandle<Result<Rebuilt, Fault>>>,
    /// Their repairs are not all stored.
    pub(crate) read: Vec<Rebuilt>,
    cancel: Arc<AtomicBool>,
}

impl Rebuilds {
    pub(crate) fn begin(&mut self, store: &Reader, job: Rebuild, units: u64) -> Result<(), Fault> {
        if units < LEAST_UNITS_FOR_A_THREAD {
            self.read.push(rebuild(store, job, &self.cancel)?);
        } else {
            let (store, cancel) = (store.clone(), self.cancel.clone());
            self.being_read.push(std::thread::Builder::new().spawn(move || rebuild(&store, job, &cancel))?);
        }
        Ok(())
    }

    /// Takes in the jobs whose threads have ended, or waits for them all.
    pub(crate) fn collect(&mut self, waits: bool) -> Result<(), Fault> {
        for thread in self.being_read.extract_if(.., |thread| waits || thread.is_finished()) {
            self.read.push(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(())
    }
}

/// The threads hold the store open. The next start does their work again.
impl Drop for Rebuilds {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        self.being_read.drain(..).for_each(|thread| drop(thread.join()));
    }
}
