//! Ctrl-C and SIGTERM.

use tokio_util::sync::CancellationToken;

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
