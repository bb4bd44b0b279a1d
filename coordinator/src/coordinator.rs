//! Starts and stops the thread that runs a database.

use std::path::Path;
use std::sync::mpsc;
use std::thread::JoinHandle;

use leapcount_shared::{Overview, Status};
use tokio::sync::watch;

use crate::books::Books;
use crate::commit_loop::{CommitLoop, Phase};
use crate::handle::Handle;
use crate::settings::Settings;
use crate::store::StoreError;

/// A running coordinator.
pub struct Coordinator {
    handle: Handle,
    thread: JoinHandle<Result<Overview, StoreError>>,
}

impl Coordinator {
    /// Opens or makes the database. `address` is where readers of the database should ask instead.
    pub fn start(path: &Path, address: &str, settings: Settings) -> Result<Self, StoreError> {
        let books = Books::open(path, settings)?;
        books.publish_address(address)?;
        let (requests, inbox) = mpsc::channel();
        let (phase, phases) = watch::channel(Phase::Working);
        let commit_loop = CommitLoop::new(books, settings, phase);
        Ok(Self {
            handle: Handle::new(requests, phases),
            thread: std::thread::spawn(move || commit_loop.run(&inbox)),
        })
    }

    /// For sending it requests, from any thread.
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Closes the database. Returns the last status, or the storage error that ended the work.
    pub fn stop(self) -> Result<Status, StoreError> {
        self.stop_with_overview().map(Status::from)
    }

    /// Like [`Self::stop`], with each job's result as its method tells it.
    pub fn stop_with_overview(self) -> Result<Overview, StoreError> {
        self.handle.stop();
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
