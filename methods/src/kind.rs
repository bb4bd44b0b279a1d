//! A method's entry in the registry.

use std::sync::Arc;

use leapcount_puzzle::Puzzle;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Crew, Flag, JobSettings, Tuning, Unsupported};

/// A method's name, its words and its flags, tied to the type of its settings.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MethodKind {
    /// What `--method` and a job's text call it. It can never change.
    pub name: &'static str,
    /// The heading of its jobs on the dashboard.
    pub title: &'static str,
    /// One line of help.
    pub help: &'static str,
    /// The flags that its [`JobSettings::choose`] reads.
    pub flags: &'static [Flag],
    /// Whether it counts a puzzle's solutions exactly, so that `count` may use it.
    pub is_exact: bool,
    /// Whether its [`JobSettings::plan`] forecasts its jobs, so that `plan` may use it.
    pub has_plan: bool,
    /// It can run jobs of every engine from 1 to this.
    pub latest_engine: u32,
    pub(crate) choose: fn(&Puzzle, &Tuning, Crew<'_>) -> Result<Value, Unsupported>,
    pub(crate) read: fn(&Value) -> serde_json::Result<Arc<dyn JobSettings>>,
}

impl MethodKind {
    /// A method whose jobs store `Settings`.
    pub const fn new<Settings: JobSettings + Serialize + DeserializeOwned>(
        name: &'static str,
        title: &'static str,
        help: &'static str,
        flags: &'static [Flag],
    ) -> Self {
        Self {
            name,
            title,
            help,
            flags,
            is_exact: false,
            has_plan: false,
            latest_engine: 1,
            choose: |puzzle, tuning, crew| {
                let settings = Settings::choose(puzzle, tuning, crew)?;
                Ok(serde_json::to_value(settings).expect("settings have only string keys"))
            },
            read: |settings| Ok(Arc::new(Settings::deserialize(settings)?)),
        }
    }

    /// The same method, once it has more engines than one.
    #[must_use]
    pub const fn with_engines_up_to(self, latest_engine: u32) -> Self {
        Self { latest_engine, ..self }
    }

    /// The same method, marked as one whose totals are the exact number of solutions.
    #[must_use]
    pub const fn exact(self) -> Self {
        Self { is_exact: true, ..self.planned() }
    }

    /// The same method, marked as one that can forecast its jobs.
    #[must_use]
    pub const fn planned(self) -> Self {
        Self { has_plan: true, ..self }
    }
}
