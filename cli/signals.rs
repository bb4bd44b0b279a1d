//! Ctrl-C, SIGTERM and time limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

/// Tells a command to stop, at the first signal or when its time is up.
pub(crate) struct Stop {
    flag: Arc<AtomicBool>,
    signal: CancellationToken,
    signal_or_time: CancellationToken,
}

impl Stop {
    /// The time runs from now.
    pub(crate) fn on_signal_or_after(limit: Option<Duration>) -> Self {
        let signal = interruption();
        let stop = Self { flag: Arc::default(), signal_or_time: signal.child_token(), signal };
        let (flag, signal_or_time) = (stop.flag.clone(), stop.signal_or_time.clone());
        tokio::spawn(async move {
            signal_or_time.run_until_cancelled(tokio::time::sleep(limit.unwrap_or(Duration::MAX))).await;
            flag.store(true, Ordering::Relaxed);
            signal_or_time.cancel();
        });
        stop
    }

    /// For threads to look at while they compute.
    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.flag
    }

    /// For tasks to wait on.
    pub(crate) async fn wait(&self) {
        self.signal_or_time.cancelled().await
    }

    /// Whether a signal came. Running out of time is no interruption.
    pub(crate) fn is_interrupted(&self) -> bool {
        self.signal.is_cancelled()
    }
}

/// A flag that the first signal sets.
pub(crate) fn cancel_flag() -> Arc<AtomicBool> {
    Stop::on_signal_or_after(None).flag
}

/// A token that the first signal cancels. A second signal ends the process at once, which loses
/// nothing that was acknowledged.
pub(crate) fn interruption() -> CancellationToken {
    let token = CancellationToken::new();
    let (mut signals, interrupt) = (Signals::new(), token.clone());
    tokio::spawn(async move {
        signals.next().await;
        interrupt.cancel();
        signals.next().await;
        std::process::exit(75);
    });
    token
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> Self {
        use tokio::signal::unix::{SignalKind, signal};
        Self(
            [SignalKind::interrupt(), SignalKind::terminate()]
                .map(|kind| signal(kind).expect("these can be caught")),
        )
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(not(unix))]
struct Signals;

#[cfg(not(unix))]
impl Signals {
    fn new() -> Self {
        Self
    }

    async fn next(&mut self) {
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }
}
