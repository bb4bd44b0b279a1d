//! The scheduler, its commits and its restarts, under a fake clock, a hostile network, offline
//! bundles and a lying worker. One seed picks the job and the faults; then the faults stop, and the job must finish with
//! the outcomes and the root of a calm run. Only the map under the store is a stand-in, and a few
//! storms use sled.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use leapcount_engine::{
    Crew, bound_settings, dfs_settings, estimate_settings, frontier_settings, prepare, run_locally,
};
use leapcount_ledger::RootBuilder;
use leapcount_methods::{Job, MethodKind, Tuning, covers, loops, methods, subsets};
use leapcount_proto::Engines;
use leapcount_shared::dfs::{DfsSettings, Remainder};
use leapcount_shared::estimate::{EstimateSettings, Moments};
use leapcount_shared::{
    Attempt, Author, Bundle, BundledUnit, Checkout, Heartbeat, JobStatus, Lease, MethodSettings, Orders,
    Outcome, Receipt, Session, Totals, UnitKey,
};

use super::harness::{Harness, author, in_small_slices, square};
use super::test_disk::TestDisk;
use super::*;

const STORMY_STEPS: usize = 500;
const CALM_STEPS: usize = 60_000;
/// It sends heartbeats, but never an outcome.
const STALLED: &str = "s1";
/// It shares its owner with an honest worker.
const LIAR: &str = "a2";

/// A job, and what a calm run of it gives.
struct Truth {
    submission: Submission,
    calm: BTreeMap<UnitKey, blake3::Hash>,
    totals: Totals,
    /// By key and body. A lie can make units that a calm run lacks.
    outcomes: HashMap<(UnitKey, Vec<u8>), Outcome>,
}

impl Truth {
    fn of(submission: Submission) -> Self {
        let (job, mut calm) = (&submission.job, BTreeMap::new());
        let totals = run_locally(
            prepare(job).unwrap().as_ref(),
            Crew::alone(&AtomicBool::new(false)),
            |unit, outcome, _| {
                calm.insert(unit.key.clone(), outcome.receipt().checksum(job, unit));
            },
        );
        Self { totals: totals.unwrap(), submission, calm, outcomes: HashMap::new() }
    }

    fn outcome(&mut self, harness: &Harness, lease: &Lease) -> Outcome {
        let known = self.outcomes.entry((lease.name.key.clone(), lease.body.clone()));
        known.or_insert_with(|| harness.run(lease)).clone()
    }
}

#[derive(Clone)]
enum Message {
    Heartbeat(Heartbeat),
    Orders(Session, Orders),
    Report(Report),
    Verdict(Session, UnitName),
}

struct Machine {
    identity: Heartbeat,
    held: Vec<Lease>,
}

struct World<'a> {
    truth: &'a mut Truth,
    seed: u64,
    rng: Rng,
    now: Now,
    harness: Harness,
    machines: Vec<Machine>,
    in_flight: Vec<Message>,
    /// The outcomes of each bundle that is away, the last one first.
    bundles: Vec<Vec<Report>>,
}

fn machine(author: Author, rng: &mut Rng) -> Machine {
    let (session, threads) = (rng.u64(..), rng.u32(1..=3));
    Machine {
        identity: Heartbeat { session, author, threads, memory: 1 << 30, ..Heartbeat::default() },
        held: Vec::new(),
    }
}

/// A wrong outcome that passes the cheap checks, mostly.
fn lie(outcome: &mut Outcome, method: &MethodSettings, rng: &mut Rng) {
    let finding = &mut outcome.finding;
    match method {
        _ if rng.u8(..50) == 0 => finding.detail.clear(),
        MethodSettings::Estimate(_) => {
            let moments = Moments::of(finding).unwrap();
            *finding = Moments { sum: moments.sum * 0.999.into(), ..moments }.to_finding();
        }
        MethodSettings::Dfs(_) if rng.bool() => {
            let rest = Remainder::of(finding).unwrap().map(|rest| Remainder { cut: None, ..rest });
            finding.detail = Remainder::to_detail(rest.filter(|_| rng.bool()).as_ref());
        }
        _ if outcome.samples.is_empty() => finding.work += 1,
        _ => finding.count += rng.u32(1..=16),
    }
}

impl World<'_> {
    fn act(&mut self, fault_percent: u8) {
        let Machine { identity, held } = &self.machines[self.rng.usize(..self.machines.len())];
        let name = identity.author.worker.as_str();
        let Some(lease) = self.rng.choice(held).filter(|_| name != STALLED && self.rng.bool()) else {
            let held = held.iter().map(|lease| lease.name.clone()).collect();
            return self.in_flight.push(Message::Heartbeat(Heartbeat { held, ..identity.clone() }));
        };
        let mut outcome = self.truth.outcome(&self.harness, lease);
        if name == LIAR && self.rng.u8(..50) < fault_percent {
            lie(&mut outcome, self.truth.submission.job.method(), &mut self.rng);
        }
        let mut report = self.harness.report(identity.session, identity.author.clone(), lease, outcome);
        report.outcome.finding.count += u32::from(self.rng.u32(..400) < fault_percent.into());
        self.in_flight.push(Message::Report(report));
    }

    /// Checks out a bundle, and runs it for a while.
    fn send_bundle(&mut self) {
        let author = author(self.rng.choice(["a9", "o1"]).unwrap());
        let (units, hold) = (1 << self.rng.u8(..9), Duration::from_secs(self.rng.u64(..1000)));
        let checkout = Checkout { job: None, owner: author.owner.clone(), units, hold };
        let Bundle { job, units, .. } = self.harness.books.scheduler.check_out(checkout, self.now).unwrap();
        let (mut left, mut reports) = (VecDeque::from(units), Vec::new());
        for _ in 0..self.rng.usize(..20) {
            let Some(BundledUnit { unit, is_copy }) = left.pop_front() else { break };
            let name = UnitName { job_hash: *job.hash().as_bytes(), key: unit.key.clone() };
            let lease = Lease { name, body: unit.body.clone() };
            let outcome = self.truth.outcome(&self.harness, &lease);
            let parts = self.harness.books.scheduler.jobs[0].method.split(&unit, &outcome.finding);
            left.extend(parts.into_iter().filter(|_| !is_copy).map(|unit| BundledUnit { unit, is_copy }));
            reports.push(self.harness.report(Report::FROM_BUNDLE, author.clone(), &lease, outcome));
        }
        reports.reverse();
        self.bundles.push(reports);
    }

    /// Returns one outcome of one of the bundles that are away.
    fn return_outcome(&mut self, crashes: bool) {
        self.bundles.retain(|reports| !reports.is_empty());
        if let Some(report) =
            self.rng.choice(0..self.bundles.len()).and_then(|index| self.bundles[index].pop())
        {
            self.deliver(Message::Report(report), crashes);
        }
    }

    fn held_by(&mut self, session: Session) -> Option<&mut Vec<Lease>> {
        Some(&mut self.machines.iter_mut().find(|machine| machine.identity.session == session)?.held)
    }

    fn deliver(&mut self, message: Message, crashes: bool) {
        match message {
            Message::Heartbeat(heartbeat) => {
                let session = heartbeat.session;
                if self.harness.books.scheduler.hear(heartbeat, Engines::own(), self.now).is_ok() {
                    self.in_flight.push(Message::Orders(
                        session,
                        self.harness.books.scheduler.orders(session, self.now),
                    ));
                }
            }
            Message::Report(report) if self.harness.books.scheduler.is_too_early_for(&report.name) => {}
            Message::Report(report) => {
                let reply = Message::Verdict(report.session, report.name.clone());
                self.harness.books.scheduler.report(report, self.now);
                if crashes {
                    return self.harness.crash_in_commit(self.rng.u32(..=2));
                }
                self.harness.commit_once();
                self.in_flight.push(reply);
            }
            Message::Orders(session, Orders { leases, cancel, .. }) => {
                let Some(held) = self.held_by(session) else { return };
                held.retain(|lease| !cancel.contains(&lease.name));
                for lease in leases {
                    if held.iter().all(|other| other.name != lease.name) {
                        held.push(lease);
                    }
                }
            }
            Message::Verdict(session, name) => {
                self.held_by(session).into_iter().for_each(|held| held.retain(|lease| lease.name != name));
            }
        }
    }

    fn step(&mut self, fault_percent: u8) {
        self.now += Duration::from_millis(self.rng.u64(..1000));
        let [lose, double, delay, jump, kill, restart, crash, bundle] =
            [1, 1, 1, 8, 8, 8, 4, 12].map(|rarity: u32| self.rng.u32(..100 * rarity) < fault_percent.into());
        self.act(fault_percent);
        if jump {
            self.now += Duration::from_secs(self.rng.u64(..100_000));
        }
        if kill {
            let victim = self.rng.usize(..self.machines.len());
            self.machines[victim] = machine(self.machines[victim].identity.author.clone(), &mut self.rng);
        }
        if restart {
            self.harness.restart();
        }
        if bundle {
            self.send_bundle();
        }
        self.return_outcome(crash);
        // A rebuild goes on between requests, and a restart may come between any two of its steps.
        self.harness.commit_once();
        // Later outcomes can mend a wrong root, so it is checked on the way too.
        if self.rng.u8(..100) == 0 && self.harness.books.scheduler.rebuilding().next().is_none() {
            checked_status(&mut self.harness, self.seed);
        }
        self.harness.books.scheduler.expire(self.now);
        for _ in 0..if delay { 0 } else { 3 } {
            let Some(index) = self.rng.choice(0..self.in_flight.len()) else { break };
            let message =
                if double { self.in_flight[index].clone() } else { self.in_flight.swap_remove(index) };
            if !lose {
                self.deliver(message, crash);
            }
        }
        assert!(
            self.harness
                .books
                .scheduler
                .roster
                .all()
                .all(|worker| worker.leased.len() <= worker.most_units())
        );
    }
}

/// The root that the books keep up to date must be the one that the stored units give.
fn checked_status(harness: &mut Harness, seed: u64) -> JobStatus {
    let status = harness.status(1);
    let mut root = RootBuilder::new(&status.job);
    for history in harness.stored_units(1) {
        if let Some(attempt) = history.counted() {
            root.add(&history.unit.key, attempt.checksum);
        }
    }
    assert_eq!(status.root, root.into_root(), "seed {seed} has a wrong root");
    status
}

/// Returns whether the liar was caught.
fn storm(truth: &mut Truth, disk: Arc<TestDisk>, seed: u64) -> bool {
    let mut rng = Rng::with_seed(seed);
    let (replicas, spot_check_rate, names): (_, _, &[&str]) = match rng.u8(..5) {
        0 => (1, 0.1, &["R", STALLED, "a1"]),
        1 => (1, 0.3, &["R", STALLED, "a1", LIAR, "b1"]),
        2 => (2, 0.0, &["R", STALLED, "a1", LIAR, "b1"]),
        3 => (2, 0.0, &["R", STALLED, "a1", LIAR, "b1", "c1"]),
        _ => (3, 0.0, &["R", "a1", LIAR, "b1", "c1"]),
    };
    let mut harness = Harness::new(disk, spot_check_rate, seed);
    harness.submit(Submission { replicas, ..truth.submission.clone() });
    let machines = names.iter().map(|name| machine(author(name), &mut rng)).collect();
    let fault_percent = rng.u8(1..40);
    let mut world = World {
        truth,
        seed,
        rng,
        now: Now::ZERO,
        harness,
        machines,
        in_flight: Vec::new(),
        bundles: Vec::new(),
    };
    (0..STORMY_STEPS).for_each(|_| world.step(fault_percent));
    let finishes = (0..CALM_STEPS).any(|_| {
        world.step(0);
        world.harness.books.scheduler.all_over()
    });
    assert!(finishes, "seed {seed} never finishes");
    let World { truth, mut harness, .. } = world;
    let before = checked_status(&mut harness, seed);
    harness.restart();
    let after = checked_status(&mut harness, seed);
    assert_eq!(
        (&before.totals, before.units_confirmed, after.state),
        (&after.totals, after.units_confirmed, JobState::Done),
        "seed {seed}"
    );
    let quarantined = harness.books.scheduler.quarantines.list();
    assert!(
        quarantined.iter().all(|entry| entry.author.worker == LIAR),
        "seed {seed} convicts an honest worker"
    );
    let stored: BTreeMap<UnitKey, Attempt> =
        harness.stored_units(1).map(|mut history| (history.unit.key, history.attempts.remove(0))).collect();
    for sample in harness.stored_samples(1) {
        let hashes = &stored[&sample.unit].receipt.sample_hashes;
        assert!(hashes.contains(&Receipt::hash_sample(&sample.path)), "seed {seed} keeps a stray sample");
    }
    let counted: BTreeMap<_, _> = stored.into_iter().map(|(key, attempt)| (key, attempt.checksum)).collect();
    if replicas > 1 || !names.contains(&LIAR) || !quarantined.is_empty() {
        assert!(counted == truth.calm && after.totals == truth.totals, "seed {seed} is wrong");
    }
    !quarantined.is_empty()
}

fn of_later_method(method: &MethodKind) -> Submission {
    let (usual, never) = (square(5, |_| dfs_settings(None)), AtomicBool::new(false));
    let mut tuning = Tuning::default();
    tuning.set("unit-samples", 32);
    tuning.set("samples", 32 * 80);
    Submission {
        job: Job::choose(method, usual.job.puzzle(), &tuning, Crew::alone(&never)).unwrap(),
        ..usual
    }
}

/// 20 cells make four ranges of subsets.
fn over_subsets() -> Submission {
    let (puzzle, never) = (leapcount_shared::Puzzle::rectangle(4, 5).unwrap(), AtomicBool::new(false));
    let job = Job::choose(&subsets::METHOD, &puzzle, &Tuning::default(), Crew::alone(&never)).unwrap();
    Submission { job, weight: 1, max_samples: 3, replicas: 1 }
}

fn simulate(seeds: Range<u64>, new_disk: fn() -> Arc<TestDisk>) {
    let never = AtomicBool::new(false);
    let batches = |puzzle: &_| EstimateSettings {
        unit_samples: 32,
        samples: Some(32 * 80),
        ..estimate_settings(puzzle, None, 1)
    };
    let mut truths = [
        square(5, |_| dfs_settings(Some(200))),
        square(5, |_| MethodSettings::Dfs(DfsSettings { engine: 2, ..DfsSettings::new(Some(200)) })),
        square(5, |puzzle| MethodSettings::Estimate(batches(puzzle))),
        square(5, |puzzle| {
            MethodSettings::Frontier(frontier_settings(puzzle, 1, 8 << 10, Crew::alone(&never)).unwrap().0)
        }),
        square(5, |puzzle| MethodSettings::Bound(bound_settings(puzzle, 1, 8 << 10).unwrap())),
        square(6, |puzzle| in_small_slices("frontier", puzzle)),
        square(6, |puzzle| in_small_slices("bound", puzzle)),
        of_later_method(&loops::METHOD),
        of_later_method(&covers::METHOD),
        over_subsets(),
    ]
    .map(|submission| Truth::of(Submission { max_samples: 3, ..submission }));
    for method in methods() {
        let is_of_it = |truth: &Truth| truth.submission.job.method_name() == method.name;
        assert!(truths.iter().any(is_of_it), "no storm has a {} job", method.name);
    }
    let kinds = truths.len();
    let caught =
        seeds.clone().filter(|&seed| storm(&mut truths[seed as usize % kinds], new_disk(), seed)).count();
    assert!(caught > seeds.count() / 5, "only {caught} storms caught a liar");
}

#[test]
fn the_job_survives_400_storms() {
    simulate(0..400, TestDisk::in_memory);
}

#[test]
fn the_job_survives_a_storm_of_each_kind_on_sled() {
    simulate(0..10, TestDisk::on_sled);
}

#[test]
#[ignore = "slow: cargo test --release -p leapcount-coordinator -- --ignored"]
fn the_job_survives_100000_storms() {
    simulate(0..100_000, TestDisk::in_memory);
}
