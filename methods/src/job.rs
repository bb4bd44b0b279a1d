//! A job: a puzzle, a method, and every setting that decides its units.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use leapcount_puzzle::Puzzle;
use serde::de::Error as _;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Crew, Finding, JobSettings, Method, MethodKind, MethodSettings, Outlook, Tiling, TilingRule, Totals,
    Tuning, Unit, Unsupported, UnsupportedKind, method_named,
};

/// A job's number in its database, from 1.
pub type JobId = u32;

/// Whether a job is being worked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    /// Its units are handed out.
    Running,
    /// It waits to be resumed.
    Paused,
    /// It was given up.
    Cancelled,
    /// Every unit has its outcome.
    Done,
}

impl JobState {
    /// Whether the job will never run again.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Cancelled | Self::Done)
    }
}

impl fmt::Display for JobState {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Running => "running",
            Self::Paused => "paused",
            Self::Cancelled => "cancelled",
            Self::Done => "done",
        })
    }
}

/// A job's text that is malformed, or names a method that this program lacks.
#[derive(Debug, thiserror::Error)]
#[error("the job's description cannot be read ({0}); if a newer leapcount wrote it, upgrade this one")]
pub struct JobError(#[from] serde_json::Error);

/// A job's text: `{"puzzle": …, "method": {NAME: SETTINGS}}`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition<Method> {
    puzzle: Puzzle,
    method: Method,
}

#[derive(Deserialize)]
struct ClosedMethod {
    method: MethodSettings,
}

/// A job is stored and sent as its JSON text and named by that text's hash, so its name
/// survives any change to these types.
#[derive(Clone, Debug)]
pub struct Job {
    puzzle: Puzzle,
    method_name: Box<str>,
    settings: Arc<dyn JobSettings>,
    closed_view: Box<MethodSettings>,
    has_later_settings: bool,
    text: String,
    hash: blake3::Hash,
}

impl Job {
    /// A new job of any method, with the settings that the method chooses.
    pub fn choose(
        method: &MethodKind,
        puzzle: &Puzzle,
        tuning: &Tuning,
        crew: Crew<'_>,
    ) -> Result<Self, Unsupported> {
        let settings = (method.choose)(puzzle, tuning, crew)?;
        Self::written(puzzle.clone(), BTreeMap::from([(method.name, settings)])).map_err(|error| {
            let text =
                format!("a job of {:?} cannot be read back ({}); register the method", method.name, error.0);
            Unsupported::new(UnsupportedKind::Version, text)
        })
    }

    /// A job of one of the first four methods.
    pub fn new(puzzle: Puzzle, method: MethodSettings) -> Self {
        Self::written(puzzle, method).expect("these methods read what they write")
    }

    fn written(puzzle: Puzzle, method: impl Serialize) -> Result<Self, JobError> {
        let definition = Definition { puzzle, method };
        let text = serde_json::to_string(&definition)?;
        let method = serde_json::from_value(serde_json::to_value(definition.method)?)?;
        Self::of(Definition { puzzle: definition.puzzle, method }, text, read_settings)
    }

    /// Reads a job's text. Its method must be one that this program knows.
    pub fn parse(text: String) -> Result<Self, JobError> {
        Self::of(serde_json::from_str(&text)?, text, read_settings)
    }

    /// Like [`Self::parse`], but a job of an unknown method is read too. It can be shown and not run.
    pub fn parse_to_show(text: String) -> Result<Self, JobError> {
        Self::of(serde_json::from_str(&text)?, text, |name, settings| {
            Ok(read_settings(name, settings).unwrap_or_else(|_| Arc::new(UnknownMethod)))
        })
    }

    fn of(
        Definition { puzzle, method }: Definition<BTreeMap<String, Value>>,
        text: String,
        read: fn(&str, &Value) -> serde_json::Result<Arc<dyn JobSettings>>,
    ) -> Result<Self, JobError> {
        // Read from the text itself, where a repeated key is an error, as it is for every release.
        let closed_view = match MethodSettings::deserialize(serde_json::to_value(&method)?) {
            Ok(_) => Some(serde_json::from_str::<ClosedMethod>(&text)?.method),
            Err(_) => None,
        };
        let [(method_name, settings)] = <[_; 1]>::try_from(Vec::from_iter(method))
            .map_err(|_| serde_json::Error::custom("it must name one method"))?;
        let settings = read(&method_name, &settings)?;
        Ok(Self {
            puzzle,
            method_name: method_name.into(),
            has_later_settings: closed_view.is_none(),
            closed_view: closed_view
                .or_else(|| settings.nearest_closed_settings())
                .unwrap_or(MethodSettings::LATER)
                .into(),
            settings,
            hash: Self::hash_of(&text),
            text,
        })
    }

    /// The name of the job that has this text.
    pub fn hash_of(text: &str) -> blake3::Hash {
        blake3::derive_key("leapcount job 1", text.as_bytes()).into()
    }

    /// What is counted.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Such as `dfs`.
    pub fn method_name(&self) -> &str {
        &self.method_name
    }

    /// Such as `Exact count by search`.
    pub fn method_title(&self) -> &str {
        method_named(&self.method_name).map_or(&self.method_name, |method| method.title)
    }

    /// The method's settings, through which it is reached.
    pub fn settings(&self) -> &dyn JobSettings {
        self.settings.as_ref()
    }

    /// The settings of one of the first four methods. A job of a later one appears here as a bound
    /// with engine 0, and one of a later sampler with the nearest of the first two. [`Self::method_name`]
    /// and [`Self::settings`] tell the truth about any job.
    pub fn method(&self) -> &MethodSettings {
        &self.closed_view
    }

    /// Whether [`Self::method`] only stands in for its settings.
    pub fn has_later_settings(&self) -> bool {
        self.has_later_settings
    }

    /// How much is left. `None` for a job that has no end, or where too little is known.
    pub fn outlook(&self, totals: &Totals, share_done: Option<f64>, core_seconds: f64) -> Option<Outlook> {
        (core_seconds > 0.0).then(|| self.settings.outlook(&self.puzzle, totals, share_done, core_seconds))?
    }

    /// The JSON that is stored and sent.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The job's name in any database.
    pub fn hash(&self) -> blake3::Hash {
        self.hash
    }
}

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for Job {}

/// Checks that this program can run a job, and gets ready to.
pub fn prepare(job: &Job) -> Result<Arc<dyn Method>, Unsupported> {
    job.settings.prepare(&job.puzzle)
}

impl<'a> Tiling<'a> {
    /// The check of this job's units.
    pub fn new(job: &'a Job) -> Self {
        Self::by(job.settings.tiling(&job.puzzle))
    }
}

fn read_settings(name: &str, settings: &Value) -> serde_json::Result<Arc<dyn JobSettings>> {
    let method =
        method_named(name).ok_or_else(|| serde_json::Error::custom(format!("unknown method {name:?}")))?;
    (method.read)(settings)
}

/// The settings of a job that can only be shown.
#[derive(Debug)]
struct UnknownMethod;

impl UnknownMethod {
    const REFUSAL: &str = "the job needs a method that this program lacks; upgrade leapcount";
}

impl JobSettings for UnknownMethod {
    fn choose(_: &Puzzle, _: &Tuning, _: Crew<'_>) -> Result<Self, Unsupported> {
        Err(Unsupported::new(UnsupportedKind::Version, Self::REFUSAL))
    }

    fn prepare(&self, _: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        Err(Unsupported::new(UnsupportedKind::Version, Self::REFUSAL))
    }

    fn tiling<'a>(&self, _: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        Box::new(Self)
    }
}

impl TilingRule for UnknownMethod {
    fn add(&mut self, _: &Unit, _: Option<&Finding>) -> Result<(), String> {
        Ok(())
    }

    fn finish(&mut self) -> Result<(), String> {
        Err(Self::REFUSAL.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dfs::DfsSettings;

    #[test]
    fn a_text_with_a_repeated_key_or_two_methods_is_refused() {
        let text = Job::new(Puzzle::default(), MethodSettings::Dfs(DfsSettings::new(None))).text;
        assert!(Job::parse(text.clone()).is_ok());
        for (key, earlier) in
            [("unit_nodes", r#""unit_nodes":5"#), ("dfs", r#""dfs":0"#), ("dfs", r#""bound":0"#)]
        {
            let changed = text.replace(&format!("{key:?}"), &format!("{earlier},{key:?}"));
            assert!(changed != text && Job::parse(changed).is_err(), "{earlier}");
        }
    }
}
