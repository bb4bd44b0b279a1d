//! A depth-first search with a fault in it, to show that `count` notices.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use leapcount_methods::dfs::DfsSettings;
use leapcount_methods::{
    Crew, Finding, Flag, JobSettings, Merger, Method, MethodKind, Outcome, Rejection, RunError, TilingRule,
    Tuning, Unit, Unsupported,
};
use leapcount_shared::Puzzle;
use serde::{Deserialize, Serialize};

pub(crate) const METHOD: MethodKind =
    MethodKind::new::<Fault>("faulty", "Faulty", "A faulty search", &[FAULT]).exact();

const FAULT: Flag = Flag::choice(
    "fault",
    "What goes wrong",
    &[("none", ""), ("kernel-panics", ""), ("split-panics", ""), ("loses-a-unit", "")],
);
const FAULTS: [Fault; 4] = [Fault::None, Fault::KernelPanics, Fault::SplitPanics, Fault::LosesAUnit];
/// Small units keep every thread busy when the fault strikes.
const UNIT_NODES: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Fault {
    None,
    KernelPanics,
    SplitPanics,
    LosesAUnit,
}

impl JobSettings for Fault {
    fn choose(_: &Puzzle, tuning: &Tuning, _: Crew<'_>) -> Result<Self, Unsupported> {
        Ok(FAULTS[tuning.get(&FAULT)?.unwrap_or_default() as usize])
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        Ok(Arc::new(Faulty { search: DfsSettings::new(Some(UNIT_NODES)).prepare(puzzle)?, fault: *self }))
    }

    fn tiling<'a>(&self, puzzle: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        DfsSettings::new(Some(UNIT_NODES)).tiling(puzzle)
    }
}

struct Faulty {
    search: Arc<dyn Method>,
    fault: Fault,
}

impl Faulty {
    /// Each fault strikes in one unit alone.
    fn strikes(&self, fault: Fault, unit: &Unit) -> bool {
        self.fault == fault && *unit == self.search.roots()[1]
    }
}

impl Method for Faulty {
    fn roots(&self) -> Vec<Unit> {
        let mut roots = self.search.roots();
        roots.pop_if(|_| self.fault == Fault::LosesAUnit);
        roots
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        assert!(!self.strikes(Fault::KernelPanics, unit), "the kernel broke");
        self.search.run(unit, cancel)
    }

    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        self.search.check(unit, outcome)
    }

    fn split(&self, unit: &Unit, finding: &Finding) -> Vec<Unit> {
        assert!(!self.strikes(Fault::SplitPanics, unit), "the split broke");
        self.search.split(unit, finding)
    }

    fn merger(&self) -> Box<dyn Merger> {
        self.search.merger()
    }
}
