//! Units and outcomes as every method has them. Only the method reads `body` and `detail`.

use std::fmt;

use num_bigint::BigUint;

use leapcount_puzzle::Path;

/// Names a unit within its job. Keys sort in tree order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitKey(pub Vec<u8>);

impl fmt::Display for UnitKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
}

/// One deterministic piece of a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    /// Its name within its job.
    pub key: UnitKey,
    /// Advice to the scheduler: low ranks open up more work, high ranks finish it.
    pub rank: u64,
    /// What else the method needs to run it.
    pub body: Vec<u8>,
}

/// What running a unit established.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Finding {
    /// How many things it counted, before any weight.
    pub count: BigUint,
    /// Effort in the method's own steps, never in time, so that it too can be reproduced.
    pub work: u64,
    /// Whatever else the method needs to check, split and merge it.
    pub detail: Vec<u8>,
}

impl Finding {
    /// Reads a decimal count. The limit is above any count of 10,000 cells, and keeps the reading quick.
    pub fn parse_count(text: &str) -> Option<BigUint> {
        (text.len() <= 40_000 && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
    }
}

/// What running a unit gives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// What the unit established.
    pub finding: Finding,
    /// Solutions from inside the unit.
    pub samples: Vec<Path>,
}
