//! Ctrl-C, SIGTERM and time limits.
//!
//! A signal ends the process at once, unless the command has asked to wind down first. That loses
//! nothing that was acknowledged, so a command asks only when its set-up is over.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::courtesy::restore_session;
use crate::drafts::remove_drafts;
use crate::failure::Failure;
use crate::log_format::LogFormat;

/// For a command that has little to say once it is interrupted, and may be slow to notice.
const SHORT_WIND_DOWN: Duration = Duration::from_millis(700);

static SIGNAL: LazyLock<CancellationToken> = LazyLock::new(CancellationToken::new);
static WIND_DOWN: Mutex<Duration> = Mutex::new(Duration::ZERO);
static LOG_FORMAT: OnceLock<LogFormat> = OnceLock::new();

/// Call it once, in the runtime. A second signal always ends the process.
pub(crate) fn listen(log_format: LogFormat) {
    LOG_FORMAT.get_or_init(|| log_format);
    let mut signals = Signals::new();
    tokio::spawn(async move {
        signals.next().await;
        SIGNAL.cancel();
        let wind_down = *WIND_DOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let _either_way = tokio::time::timeout(wind_down, signals.next()).await;
        exit_now("interrupted; it is safe to start again")
    });
}

/// For a process whose command has ended.
pub(crate) fn wait_for_one() {
    if let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() {
        runtime.block_on(async { Signals::new().next().await });
    }
}

fn exit_now(message: &str) -> ! {
    remove_drafts();
    restore_session();
    let code =
        Failure::Interrupted(message.into()).report(*LOG_FORMAT.get().expect("signals are listened to"));
    std::process::exit(code.into())
}

/// Ends the process with this message if the guard is still held a moment after `time`.
pub(crate) fn exit_after(time: Duration, message: &'static str) -> AbortOnDropHandle<()> {
    AbortOnDropHandle::new(tokio::spawn(async move {
        tokio::time::sleep(time.saturating_add(SHORT_WIND_DOWN)).await;
        exit_now(message)
    }))
}

fn wind_down_within(time: Duration) -> CancellationToken {
    *WIND_DOWN.lock().unwrap_or_else(PoisonError::into_inner) = time;
    SIGNAL.clone()
}

/// A token that the first signal cancels. The command then has all the time that it needs.
pub(crate) fn interruption() -> CancellationToken {
    wind_down_within(Duration::MAX)
}

/// The same, as a flag.
pub(crate) fn patient_flag() -> Arc<AtomicBool> {
    Stop::on_signal_or_after(None).flag
}

/// Like [`interruption`], but the process ends a moment later, if it has not by itself.
pub(crate) fn brief_interruption() -> CancellationToken {
    wind_down_within(SHORT_WIND_DOWN)
}

/// The same, as a flag.
pub(crate) fn cancel_flag() -> Arc<AtomicBool> {
    Stop::on(brief_interruption(), None).flag
}

/// A flag that is set after this long. A signal still ends the process at once.
pub(crate) fn time_flag(time: Duration) -> Arc<AtomicBool> {
    Stop::on(CancellationToken::new(), Some(time)).flag
}

/// Tells a command to stop, at the first signal or when its time is up.
pub(crate) struct Stop {
    flag: Arc<AtomicBool>,
    signal: CancellationToken,
    signal_or_time: CancellationToken,
}

impl Stop {
    /// The time runs from now.
    pub(crate) fn on_signal_or_after(limit: Option<Duration>) -> Self {
        Self::on(interruption(), limit)
    }

    /// The same, but the process ends a moment after a signal, if it has not by itself.
    pub(crate) fn briefly_on_signal_or_after(limit: Option<Duration>) -> Self {
        Self::on(brief_interruption(), limit)
    }

    fn on(signal: CancellationToken, limit: Option<Duration>) -> Self {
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
