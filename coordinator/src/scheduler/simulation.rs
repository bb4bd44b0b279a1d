//! The scheduler under a fake clock and a hostile network. One seed picks the faults; then the
//! faults stop, and the job must finish with the total and the outcomes of a calm run.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use leapcount_engine::{Crew, dfs_settings, prepare, run_locally};
use leapcount_shared::{Board, Grid, Job, Moves, Outcome, Puzzle, Totals, UnitKey};

use super::*;

const LEASE_TIME: Duration = Duration::from_secs(30);
const WORKERS: usize = 4;
const STORMY_STEPS: usize = 400;
const CALM_STEPS: usize = 20_000;

/// A job, and what a calm run of it gives.
struct Truth {
    submission: Submission,
    method: Arc<dyn Method>,
    outcomes: HashMap<UnitKey, (Outcome, blake3::Hash)>,
    totals: Totals,
}

impl Truth {
    fn new() -> Self {
        let board = Board::Grid(Grid::rectangle(5, 5, Moves::default()).unwrap());
        let job = Job::new(Puzzle::new(board, Vec::new(), false).unwrap(), dfs_settings(Some(200)));
        let (method, mut outcomes) = (prepare(&job).unwrap(), HashMap::new());
        let totals =
            run_locally(method.as_ref(), Crew::alone(&AtomicBool::new(false)), |unit, outcome, _| {
                outcomes.insert(unit.key.clone(), (outcome.clone(), outcome.receipt().checksum(&job, unit)));
            });
        Self {
            submission: Submission { job, weight: 1, max_samples: 3 },
            method,
            outcomes,
            totals: totals.unwrap(),
        }
    }
}

#[derive(Clone)]
enum Message {
    Heartbeat(Heartbeat),
    Orders(Session, Orders),
    Report(Report),
    Verdict(Session, UnitName),
}

struct World<'a> {
    truth: &'a Truth,
    rng: Rng,
    now: Now,
    scheduler: Scheduler,
    disk: BTreeMap<UnitKey, (Unit, Option<Attempt>)>,
    workers: Vec<Heartbeat>,
    in_flight: Vec<Message>,
}

impl World<'_> {
    fn new_worker(&mut self) -> Heartbeat {
        Heartbeat {
            session: self.rng.u64(..),
            name: "twin".into(),
            threads: self.rng.u32(1..=3),
            ..Heartbeat::default()
        }
    }

    fn commit(&mut self) {
        for change in std::mem::take(&mut self.scheduler.changes) {
            if let Change::Unit { unit, attempt, .. } = change {
                let before = self.disk.insert(unit.key.clone(), (unit, attempt));
                assert!(
                    before.is_none_or(|(_, attempt)| attempt.is_none()),
                    "a finished unit was written again"
                );
            }
        }
    }

    fn restart_coordinator(&mut self) {
        let mut run =
            JobRun::new(1, self.truth.submission.clone(), JobState::Running, self.truth.method.clone());
        self.disk.values().for_each(|(unit, attempt)| run.restore(unit.clone(), attempt.as_ref()));
        run.settle();
        self.scheduler = Scheduler::new(vec![run], LEASE_TIME);
    }

    /// Worker 0 is stalled for good: it sends heartbeats, but never an outcome.
    fn act(&mut self, is_stormy: bool) {
        let index = self.rng.usize(..WORKERS);
        let worker = &self.workers[index];
        let finished = self.rng.choice(&worker.held).filter(|_| index > 0 && self.rng.bool());
        self.in_flight.push(finished.map_or_else(
            || Message::Heartbeat(worker.clone()),
            |name| {
                let (mut outcome, checksum) = self.truth.outcomes[&name.key].clone();
                outcome.finding.count += u32::from(is_stormy && self.rng.u8(..10) == 0);
                Message::Report(Report {
                    session: worker.session,
                    name: name.clone(),
                    outcome,
                    checksum,
                    took: Duration::from_secs(1),
                })
            },
        ));
    }

    fn deliver(&mut self, message: Message, crashes_before_commit: bool) {
        match message {
            Message::Heartbeat(heartbeat) => {
                let session = heartbeat.session;
                self.scheduler.hear(heartbeat, self.now).unwrap();
                self.in_flight.push(Message::Orders(session, self.scheduler.orders(session)));
            }
            Message::Report(report) => {
                let reply = Message::Verdict(report.session, report.name.clone());
                self.scheduler.report(report, self.now);
                if crashes_before_commit {
                    return self.restart_coordinator();
                }
                self.commit();
                self.in_flight.push(reply);
            }
            Message::Orders(session, Orders { leases, cancel, .. }) => {
                for worker in self.workers.iter_mut().filter(|worker| worker.session == session) {
                    worker.held.retain(|name| {
                        !cancel.contains(name) && leases.iter().all(|lease| lease.name != *name)
                    });
                    worker.held.extend(leases.iter().map(|lease| lease.name.clone()));
                }
            }
            Message::Verdict(session, name) => {
                self.workers
                    .iter_mut()
                    .filter(|worker| worker.session == session)
                    .for_each(|worker| worker.held.retain(|held| *held != name));
            }
        }
    }

    fn step(&mut self, fault_percent: u8) {
        self.now += Duration::from_millis(self.rng.u64(..1000));
        let [lose, double, delay, jump, kill, restart, crash] =
            [1, 1, 1, 8, 8, 8, 4].map(|rarity: u32| self.rng.u32(..100 * rarity) < fault_percent.into());
        self.act(fault_percent > 0);
        if jump {
            self.now += Duration::from_secs(self.rng.u64(..100_000));
        }
        if kill {
            let victim = self.rng.usize(..WORKERS);
            self.workers[victim] = self.new_worker();
        }
        if restart {
            self.restart_coordinator();
        }
        self.scheduler.expire(self.now);
        for _ in 0..if delay { 0 } else { 3 } {
            let Some(index) = self.rng.choice(0..self.in_flight.len()) else { break };
            let message =
                if double { self.in_flight[index].clone() } else { self.in_flight.swap_remove(index) };
            if !lose {
                self.deliver(message, crash);
            }
        }
        assert!(
            self.scheduler
                .workers
                .values()
                .all(|worker| worker.leased.len() <= most_leases(&worker.heartbeat))
        );
    }
}

fn simulate(seeds: Range<u64>) {
    let truth = &Truth::new();
    for seed in seeds {
        let scheduler = Scheduler::new(Vec::new(), LEASE_TIME);
        let mut world = World {
            truth,
            rng: Rng::with_seed(seed),
            now: Now::ZERO,
            scheduler,
            disk: BTreeMap::new(),
            workers: Vec::new(),
            in_flight: Vec::new(),
        };
        world.workers = (0..WORKERS).map(|_| world.new_worker()).collect();
        world.scheduler.submit(truth.submission.clone(), truth.method.clone()).unwrap();
        world.commit();
        let fault_percent = world.rng.u8(1..40);
        (0..STORMY_STEPS).for_each(|_| world.step(fault_percent));
        let finishes = (0..CALM_STEPS).any(|_| {
            world.step(0);
            world.scheduler.all_over()
        });
        assert!(finishes, "seed {seed} never finishes");
        assert_eq!(
            world.scheduler.jobs[0].status([0; 32].into(), world.now).totals,
            truth.totals,
            "seed {seed}"
        );
        let is_stored = |(key, (_, checksum)): (&UnitKey, &(Outcome, blake3::Hash))| {
            world.disk[key].1.as_ref().unwrap().checksum == *checksum
        };
        assert!(
            world.disk.len() == truth.outcomes.len() && truth.outcomes.iter().all(is_stored),
            "seed {seed}"
        );
    }
}

#[test]
fn the_job_survives_300_storms() {
    simulate(0..300);
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn the_job_survives_100000_storms() {
    simulate(0..100_000);
}
