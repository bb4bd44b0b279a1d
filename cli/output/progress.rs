//! A progress bar on a terminal, and occasional plain lines elsewhere.

use std::io::{IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use leapcount_engine::{Error, Options, Progress};

use crate::failure::{Done, Failure};
use crate::log_format::LogFormat;
use crate::printable::printable;

const BAR_STEPS: u64 = 1000;
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const LONGEST_BETWEEN_LINES: Duration = Duration::from_secs(60);

/// Shared with the log, so that a message does not tear the bar.
static TERMINAL: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

struct LogWriter;

impl Write for LogWriter {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let text = printable(&String::from_utf8_lossy(bytes));
        let _nobody_listens = TERMINAL.suspend(|| std::io::stderr().write_all(text.as_bytes()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub(crate) fn start_logging(format: LogFormat) {
    let log = tracing_subscriber::fmt().with_writer(|| LogWriter).with_target(false);
    match format {
        LogFormat::Json => {
            TERMINAL.set_draw_target(ProgressDrawTarget::hidden());
            log.json().flatten_event(true).init();
        }
        LogFormat::Text if std::io::stderr().is_terminal() => log.without_time().init(),
        LogFormat::Text => log.init(),
    }
}

pub(crate) struct ProgressDisplay {
    bar: Option<ProgressBar>,
    began: Instant,
    next_line: Duration,
    last_line: String,
    /// The pause before the next line, as a share of the time so far.
    pause_share: f64,
}

impl ProgressDisplay {
    pub(crate) fn new() -> Self {
        let bar = (!TERMINAL.is_hidden()).then(|| TERMINAL.add(ProgressBar::new(BAR_STEPS)));
        Self {
            bar,
            began: Instant::now(),
            next_line: FIRST_LINE_AFTER,
            last_line: String::new(),
            pause_share: 0.25,
        }
    }

    pub(crate) fn with_few_lines() -> Self {
        let mut display = Self::new();
        display.pause_share = 2.0;
        display
    }

    /// `share` is how much is done, from 0 to 1, if that is known.
    pub(crate) fn show(&mut self, share: Option<f64>, describe: impl FnOnce() -> String) {
        let elapsed = self.began.elapsed();
        if let Some(bar) = &self.bar {
            let template = if share.is_some() {
                "{bar:40} {percent}% {elapsed}\n{msg}"
            } else {
                "{spinner} {elapsed}\n{msg}"
            };
            bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
            bar.set_message(printable(&describe()));
            bar.set_position((share.unwrap_or(0.0) * BAR_STEPS as f64) as u64);
        } else if elapsed >= self.next_line {
            self.next_line =
                elapsed + elapsed.mul_f64(self.pause_share).clamp(FIRST_LINE_AFTER, LONGEST_BETWEEN_LINES);
            let text = describe();
            if text != self.last_line {
                text.lines().for_each(|line| tracing::info!("{line}"));
                self.last_line = text;
            }
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

/// Runs the work with a progress bar, until a signal comes. `interrupted` is then the message.
pub(crate) fn watched<T>(
    options: Options<'_>,
    cancel: &AtomicBool,
    describe: impl Fn(&Progress<'_>) -> String + Sync,
    interrupted: &str,
    work: impl FnOnce(&Options<'_>) -> Result<T, Error>,
) -> Done<T> {
    let display = Mutex::new(ProgressDisplay::new());
    let show = |report: &Progress<'_>| {
        display.lock().unwrap_or_else(PoisonError::into_inner).show(report.share, || describe(report));
    };
    work(&options.cancel_on(cancel).on_progress(&show)).map_err(|error| match error {
        Error::Cancelled => Failure::Interrupted(interrupted.into()),
        other => other.into(),
    })
}
