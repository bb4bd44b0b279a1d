//! A job: a puzzle, a method, and every setting that decides its units.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::bound::units::BoundSettings;
use crate::dfs::units::DfsSettings;
use crate::estimate::units::EstimateSettings;
use crate::frontier::units::FrontierSettings;
use leapcount_puzzle::Puzzle;

/// A job's number in its database, from 1.
pub type JobId = u32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MethodSettings {
    Dfs(DfsSettings),
    Estimate(EstimateSettings),
    Frontier(FrontierSettings),
    Bound(BoundSettings),
}

impl MethodSettings {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Dfs(_) => "dfs",
            Self::Estimate(_) => "estimate",
            Self::Frontier(_) => "frontier",
            Self::Bound(_) => "bound",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Running,
    Paused,
    Cancelled,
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

#[derive(Debug, thiserror::Error)]
#[error("the job's description cannot be read ({0}); if a newer leapcount wrote it, upgrade this one")]
pub struct JobError(#[from] serde_json::Error);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    puzzle: Puzzle,
    method: MethodSettings,
}

/// A job is stored and sent as its JSON text and named by that text's hash, so its name
/// survives any change to these types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    definition: Definition,
    text: String,
    hash: blake3::Hash,
}

impl Job {
    pub fn new(puzzle: Puzzle, method: MethodSettings) -> Self {
        let definition = Definition { puzzle, method };
        let text = serde_json::to_string(&definition).expect("a definition has only string keys");
        Self::named(definition, text)
    }

    pub fn parse(text: String) -> Result<Self, JobError> {
        Ok(Self::named(serde_json::from_str(&text)?, text))
    }

    fn named(definition: Definition, text: String) -> Self {
        Self { definition, hash: Self::hash_of(&text), text }
    }

    pub fn hash_of(text: &str) -> blake3::Hash {
        blake3::derive_key("leapcount job 1", text.as_bytes()).into()
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.definition.puzzle
    }

    pub fn method(&self) -> &MethodSettings {
        &self.definition.method
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn hash(&self) -> blake3::Hash {
        self.hash
    }
}
