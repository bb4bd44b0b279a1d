//! How a count, an estimate or a bound is made.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use leapcount_methods::estimate::{DEFAULT_RISK, SAMPLES};
use leapcount_methods::flags::{LEAST_UNIT_BYTES, SEED, UNIT_MEMORY};
use leapcount_methods::{
    Crew, Job, Outcome, Outlook, Tuning, Unit, Unsupported, UnsupportedKind, all_cores, methods,
    with_stop_flag,
};

use crate::memory;

/// The limits and settings of the work. The defaults are those of the `leapcount` command: all
/// cores, half of the free memory, and ten seconds for an estimate or a bound.
///
/// ```
/// use leapcount_engine::{Options, Puzzle};
///
/// let options = Options::new().threads(1).memory(64 << 20).method("dfs");
/// let count = options.count(&Puzzle::rectangle(4, 5)?)?;
/// assert_eq!((count.solutions().to_string().as_str(), count.method()), ("144", "dfs"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Options<'a> {
    threads: Option<NonZeroUsize>,
    memory: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) precision: Option<f64>,
    risk: Option<f64>,
    pub(crate) method: Option<String>,
    pub(crate) allows_long_counts: bool,
    tuning: Tuning,
    cancel: Option<&'a AtomicBool>,
    on_progress: Option<&'a (dyn Fn(&Progress<'_>) + Sync)>,
    pub(crate) on_outcome: Option<Recorder<'a>>,
}

type Recorder<'a> = &'a (dyn Fn(&Job, &Unit, &Outcome, Duration) + Sync);

/// The work so far.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The result so far, in a few words.
    pub headline: &'a str,
    /// How many units are finished.
    pub units: u64,
    /// How much is done, from 0 to 1, if that is known.
    pub share: Option<f64>,
    /// A forecast of the rest, if there is one.
    pub outlook: Option<Outlook>,
    /// How many cores share that rest.
    pub cores: f64,
}

impl<'a> Options<'a> {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many threads to compute on; 0 means all cores. No result depends on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// The most bytes to use, from 32 MiB. A count that needs more takes longer instead.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// How long an estimate samples, or a bound climbs. A count runs until it is done.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// The seed of an estimate or a bound; 1 by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        self.setting(SEED.name, seed)
    }

    /// Ends an estimate after this many samples, whatever the time. With the same seed, that gives
    /// the same result on every machine.
    #[must_use]
    pub fn samples(self, samples: u64) -> Self {
        self.setting(SAMPLES.name, samples)
    }

    /// Samples until one standard error is about this share of the estimate, such as 0.001,
    /// whatever the time or the number of samples.
    #[must_use]
    pub fn precision(self, share: f64) -> Self {
        Self { precision: Some(share), ..self }
    }

    /// The probability with which certified bounds may be wrong; 1e-9 by default.
    #[must_use]
    pub fn risk(self, risk: f64) -> Self {
        Self { risk: Some(risk), ..self }
    }

    /// Counts or plans by this method, `dfs`, `frontier` or `subsets`, and not by the fastest. A puzzle that
    /// it cannot take goes to `dfs`.
    #[must_use]
    pub fn method(self, name: &str) -> Self {
        Self { method: Some(name.into()), ..self }
    }

    /// Goes on with a count even if it is forecast to take over an hour.
    #[must_use]
    pub fn allow_long_counts(self, is_allowed: bool) -> Self {
        Self { allows_long_counts: is_allowed, ..self }
    }

    /// Any setting of a method, with the name and value of the command's flag:
    /// `setting("unit-memory", "1G")`.
    #[must_use]
    pub fn setting(mut self, name: &str, value: impl ToString) -> Self {
        self.tuning.set(name, value);
        self
    }

    /// Ends the work soon after this flag is set. The flag is only read.
    #[must_use]
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Calls this often, from any of the threads. The work waits for it.
    #[must_use]
    pub fn on_progress(self, observe: &'a (dyn Fn(&Progress<'_>) + Sync)) -> Self {
        Self { on_progress: Some(observe), ..self }
    }

    /// Calls this with each outcome of a count, and its time.
    #[doc(hidden)]
    #[must_use]
    pub fn on_outcome(self, record: Recorder<'a>) -> Self {
        Self { on_outcome: Some(record), ..self }
    }

    pub(crate) fn thread_count(&self) -> NonZeroUsize {
        self.threads.unwrap_or_else(all_cores)
    }

    pub(crate) fn checked_risk(&self) -> Result<f64, Unsupported> {
        match self.risk.unwrap_or(DEFAULT_RISK) {
            risk @ 1e-300..1.0 => Ok(risk),
            risk => {
                let text = format!(
                    "the risk cannot be {risk}; give a probability above 0 and under 1, such as 1e-9"
                );
                Err(Unsupported::new(UnsupportedKind::Setting, text).about("risk"))
            }
        }
    }

    /// The settings of a method whose threads each take a unit, with units that fit side by side.
    pub(crate) fn tuning_for_unit_a_thread(&self, usual_bytes: u64) -> Result<Tuning, Unsupported> {
        let mut tuning = self.tuning()?;
        let bytes_a_thread = self.state_bytes()? / self.thread_count().get() as u64;
        let unit_bytes = tuning.get(&UNIT_MEMORY)?.unwrap_or(usual_bytes).min(bytes_a_thread);
        tuning.set(UNIT_MEMORY.name, unit_bytes.max(LEAST_UNIT_BYTES));
        Ok(tuning)
    }

    /// The part of the memory that a method's states may fill.
    pub(crate) fn state_bytes(&self) -> Result<u64, Unsupported> {
        match self.memory.unwrap_or_else(memory::safe_share) {
            bytes @ memory::LEAST_BYTES.. => Ok(memory::for_own_states(bytes)),
            bytes => {
                let text = format!(
                    "{bytes} bytes of memory are too few; give at least {} MiB",
                    memory::LEAST_BYTES >> 20
                );
                Err(Unsupported::new(UnsupportedKind::Setting, text))
            }
        }
    }

    /// The settings, once each is known to be some method's and to have a possible value.
    pub(crate) fn tuning(&self) -> Result<Tuning, Unsupported> {
        let flags: Vec<_> = methods().iter().flat_map(|method| method.flags).collect();
        for name in self.tuning.names() {
            let Some(flag) = flags.iter().find(|flag| flag.name == name) else {
                let text = format!("no method has a setting {name:?}; use a name such as {:?}", SEED.name);
                return Err(Unsupported::new(UnsupportedKind::Setting, text));
            };
            self.tuning.get(flag)?;
        }
        Ok(self.tuning.clone())
    }

    pub(crate) fn report(&self, progress: &Progress<'_>) {
        if let Some(observe) = self.on_progress {
            // The last unit of a timed run ends after its time.
            observe(&Progress { share: progress.share.map(|share| share.min(1.0)), ..*progress });
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Gives the work a crew with a flag of its own, which follows the caller's and the time limit.
    /// Work that ends itself early sets its flag, and that must not cancel the caller's next call.
    pub(crate) fn with_crew<T>(&self, time: Option<Duration>, work: impl FnOnce(Crew<'_>) -> T) -> T {
        let work = |stop: &AtomicBool| work(Crew::new(self.thread_count(), stop));
        // A watcher's thread would take longer than the count of a small graph.
        if self.cancel.is_none() && time.is_none() {
            return work(&AtomicBool::new(false));
        }
        let began = Instant::now();
        with_stop_flag(|| self.is_cancelled() || time.is_some_and(|time| began.elapsed() >= time), work)
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Options")
            .field("threads", &self.threads)
            .field("memory", &self.memory)
            .field("time", &self.time)
            .field("precision", &self.precision)
            .field("risk", &self.risk)
            .field("method", &self.method)
            .field("allows_long_counts", &self.allows_long_counts)
            .field("tuning", &self.tuning)
            .finish_non_exhaustive()
    }
}
