//! A scheduler with a disk in memory, and workers' reports, honest or not, for the tests.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use leapcount_engine::prepare;
use leapcount_shared::{
    Author, Board, Grid, History, Job, JobStatus, Lease, MethodSettings, Moves, Outcome, Puzzle, Sample,
    Session, Unit, UnitKey,
};

use super::*;

pub(super) const LEASE_TIME: Duration = Duration::from_secs(30);

pub(super) fn square(side: usize, method: impl FnOnce(&Puzzle) -> MethodSettings) -> Submission {
    let board = Board::Grid(Grid::rectangle(side, side, Moves::default()).unwrap());
    let puzzle = Puzzle::new(board, Vec::new(), false).unwrap();
    Submission { job: Job::new(puzzle.clone(), method(&puzzle)), weight: 1, max_samples: 20, replicas: 1 }
}

/// `a1` is a worker of owner `a`, and `R` the referee.
pub(super) fn author(name: &str) -> Author {
    match name {
        "R" => Author { owner: Author::COORDINATOR.into(), worker: REFEREE_NAME.into() },
        _ => Author { owner: name[..1].into(), worker: name.into() },
    }
}

pub(super) struct Harness {
    pub(super) scheduler: Scheduler,
    pub(super) units: BTreeMap<(JobId, UnitKey), History>,
    pub(super) samples: BTreeMap<(JobId, [u8; 32]), Sample>,
    quarantined: Vec<Quarantine>,
    spot_check_rate: f64,
    rng: Rng,
}

impl Harness {
    pub(super) fn new(spot_check_rate: f64, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let scheduler = Scheduler::new(
            Quarantines::new(Vec::new()),
            SpotChecks::new(spot_check_rate, rng.u64(..)),
            LEASE_TIME,
        );
        Self {
            scheduler,
            units: BTreeMap::new(),
            samples: BTreeMap::new(),
            quarantined: Vec::new(),
            spot_check_rate,
            rng,
        }
    }

    pub(super) fn submit(&mut self, submission: Submission) -> JobId {
        let method = prepare(&submission.job).unwrap();
        let (id, _) = self.scheduler.submit(submission, method).unwrap();
        self.commit();
        id
    }

    /// One transaction, without the rebuild that may have to follow it.
    pub(super) fn write(&mut self) {
        for change in std::mem::take(&mut self.scheduler.changes) {
            match change {
                Change::Unit { id, history } => {
                    drop(self.units.insert((id, history.unit.key.clone()), history))
                }
                Change::Withdrawn { id, key } => drop(self.units.remove(&(id, key)).unwrap()),
                Change::Sample { id, class, sample: Some(sample) } => {
                    drop(self.samples.insert((id, class), sample))
                }
                Change::Sample { id, class, sample: None } => drop(self.samples.remove(&(id, class))),
                Change::Quarantine(quarantine) => self.quarantined.push(quarantine),
                Change::Job { .. } | Change::Moment { .. } | Change::MomentDropped { .. } => {}
            }
        }
    }

    pub(super) fn commit(&mut self) {
        self.write();
        while let Some(run) = self.scheduler.next_to_rebuild() {
            let (run, changes) = self.rebuild(run);
            self.scheduler.install(run, changes);
            self.write();
        }
    }

    fn rebuild(&self, run: &JobRun) -> (JobRun, Vec<Change>) {
        let (mut rebuild, mut tiling) =
            (Rebuild::of(run, &self.scheduler.quarantines), leapcount_ledger::Tiling::new(&run.job));
        for (_, history) in self.units.iter().filter(|((id, _), _)| *id == run.id) {
            tiling.add(&history.unit, history.finding()).unwrap();
            rebuild.add(history.clone());
        }
        tiling.finish().unwrap();
        rebuild.finish(
            self.samples
                .iter()
                .filter(|((id, _), _)| *id == run.id)
                .map(|(_, sample)| sample.clone())
                .collect(),
        )
    }

    /// Whatever was not written is lost.
    pub(super) fn restart(&mut self) {
        let scheduler = Scheduler::new(
            Quarantines::new(self.quarantined.clone()),
            SpotChecks::new(self.spot_check_rate, self.rng.u64(..)),
            LEASE_TIME,
        );
        for mut run in std::mem::replace(&mut self.scheduler, scheduler).jobs {
            run.rebuild_reason = None;
            let (run, changes) = self.rebuild(&run);
            self.scheduler.install(run, changes);
        }
        self.commit();
    }

    pub(super) fn status(&self, id: JobId) -> JobStatus {
        self.scheduler.job(id).unwrap().status([0; 32].into(), &self.scheduler.roster, Now::ZERO)
    }

    pub(super) fn run(&self, lease: &Lease) -> Outcome {
        let method = &self.scheduler.job_with_hash(&lease.name.job_hash).unwrap().method;
        method.run(&unit(lease), &AtomicBool::new(false)).unwrap()
    }

    pub(super) fn report(&self, session: Session, author: Author, lease: &Lease, outcome: Outcome) -> Report {
        let job = &self.scheduler.job_with_hash(&lease.name.job_hash).unwrap().job;
        let checksum = outcome.receipt().checksum(job, &unit(lease));
        Report { session, author, name: lease.name.clone(), outcome, checksum, took: Duration::from_secs(1) }
    }
}

fn unit(lease: &Lease) -> Unit {
    Unit { key: lease.name.key.clone(), rank: 0, body: lease.body.clone() }
}
