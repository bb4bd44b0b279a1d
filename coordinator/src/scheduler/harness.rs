//! A scheduler with a disk in memory, and workers' reports, honest or not, for the tests.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use leapcount_engine::prepare;
use leapcount_shared::{
    Author, Board, Grid, Job, JobStatus, Lease, MethodSettings, Moves, Outcome, Puzzle, Session, Unit,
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

pub(super) struct Rig {
    pub(super) scheduler: Scheduler,
    pub(super) units: BTreeMap<(JobId, UnitKey), History>,
    pub(super) samples: BTreeMap<(JobId, [u8; 32]), Sample>,
    quarantined: Vec<Quarantine>,
    spot_check_rate: f64,
    dice: Rng,
}

impl Rig {
    pub(super) fn new(spot_check_rate: f64, seed: u64) -> Self {
        let mut dice = Rng::with_seed(seed);
        let scheduler = Scheduler::new(Trust::new(Vec::new(), spot_check_rate, dice.fork()), LEASE_TIME);
        Self {
            scheduler,
            units: BTreeMap::new(),
            samples: BTreeMap::new(),
            quarantined: Vec::new(),
            spot_check_rate,
            dice,
        }
    }

    pub(super) fn submit(&mut self, submission: Submission) -> JobId {
        let method = prepare(&submission.job).unwrap();
        let (id, _) = self.scheduler.submit(submission, method).unwrap();
        self.commit();
        id
    }

    /// One transaction, without the review that may have to follow it.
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
                Change::Job { .. } | Change::Moment { .. } => {}
            }
        }
    }

    pub(super) fn commit(&mut self) {
        self.write();
        while let Some(run) = self.scheduler.next_to_review() {
            let (run, changes) = self.review(run);
            self.scheduler.install(run, changes);
            self.write();
        }
    }

    fn review(&self, run: &JobRun) -> (JobRun, Vec<Change>) {
        let (mut review, mut tiling) =
            (Review::of(run, &self.scheduler.trust), leapcount_ledger::Tiling::new(&run.job));
        for (_, history) in self.units.iter().filter(|((id, _), _)| *id == run.id) {
            tiling.add(&history.unit, history.finding()).unwrap();
            review.add(history.clone());
        }
        tiling.finish().unwrap();
        review.finish(
            self.samples
                .iter()
                .filter(|((id, _), _)| *id == run.id)
                .map(|(_, sample)| sample.clone())
                .collect(),
        )
    }

    /// Whatever was not written is lost.
    pub(super) fn restart(&mut self) {
        let trust = Trust::new(self.quarantined.clone(), self.spot_check_rate, self.dice.fork());
        for mut run in std::mem::replace(&mut self.scheduler, Scheduler::new(trust, LEASE_TIME)).jobs {
            run.concern = None;
            let (run, changes) = self.review(&run);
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
