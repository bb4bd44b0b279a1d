use std::sync::atomic::AtomicBool;

use leapcount_engine::{bound_settings, dfs_settings, prepare};
use leapcount_shared::{Board, Grid, Job, JobStatus, MethodSettings, Moves, Puzzle, Symmetries};

use super::*;

const LEASE_TIME: Duration = Duration::from_secs(30);

fn scheduler() -> Scheduler {
    Scheduler::new(Vec::new(), LEASE_TIME)
}

fn submit(scheduler: &mut Scheduler, side: usize, unit_nodes: u64, weight: u32) -> JobId {
    let board = Board::Grid(Grid::rectangle(side, side, Moves::default()).unwrap());
    let job = Job::new(Puzzle::new(board, Vec::new(), false).unwrap(), dfs_settings(Some(unit_nodes)));
    let method = prepare(&job).unwrap();
    scheduler.submit(Submission { job, weight, max_samples: 20 }, method).unwrap().0
}

fn ask(scheduler: &mut Scheduler, session: Session, held: &[Lease], now: Now) -> Orders {
    let held = held.iter().map(|lease| lease.name.clone()).collect();
    scheduler
        .hear(Heartbeat { session, name: "same".into(), threads: 1, held, ..Default::default() }, now)
        .unwrap();
    scheduler.orders(session)
}

fn run(scheduler: &Scheduler, session: Session, lease: &Lease) -> Report {
    let job = &scheduler.job_with_hash(&lease.name.job_hash).unwrap().job;
    let unit = Unit { key: lease.name.key.clone(), rank: 0, body: lease.body.clone() };
    let outcome = prepare(job).unwrap().run(&unit, &AtomicBool::new(false)).unwrap();
    let checksum = outcome.receipt().checksum(job, &unit);
    Report { session, name: lease.name.clone(), outcome, checksum, took: Duration::from_secs(1) }
}

fn status(scheduler: &Scheduler, id: JobId) -> JobStatus {
    scheduler.job(id).unwrap().status([0; 32].into(), Now::ZERO)
}

fn work(scheduler: &mut Scheduler, rounds: usize) {
    for _ in 0..rounds {
        for lease in ask(scheduler, 9, &[], Now::ZERO).leases {
            assert_eq!(scheduler.report(run(scheduler, 9, &lease), Now::ZERO), Verdict::Accepted);
        }
    }
}

#[test]
fn a_retried_request_gets_the_same_leases() {
    let mut scheduler = scheduler();
    submit(&mut scheduler, 6, 100, 1);
    let first = ask(&mut scheduler, 1, &[], Now::ZERO);
    assert_eq!(first.leases.len(), 2);
    assert_eq!(ask(&mut scheduler, 1, &[], Now::ZERO), first);
    assert_eq!(ask(&mut scheduler, 1, &first.leases, Now::ZERO), Orders::default());
    assert!(ask(&mut scheduler, 2, &[], Now::ZERO).leases.iter().all(|lease| !first.leases.contains(lease)));
}

#[test]
fn an_expired_lease_goes_to_another_and_the_late_outcome_counts_once() {
    let mut scheduler = scheduler();
    let id = submit(&mut scheduler, 6, 100, 1);
    let leases = ask(&mut scheduler, 1, &[], Now::ZERO).leases;
    assert!(scheduler.expire(LEASE_TIME / 2).is_empty());
    assert_eq!(scheduler.expire(LEASE_TIME), ["same"]);
    assert_eq!(ask(&mut scheduler, 2, &[], LEASE_TIME).leases, leases);
    let late = run(&scheduler, 1, &leases[0]);
    assert_eq!(scheduler.report(late.clone(), LEASE_TIME), Verdict::Accepted);
    let totals = status(&scheduler, id).totals;
    assert!((0..100).all(|_| scheduler.report(late.clone(), LEASE_TIME) == Verdict::NotNeeded));
    assert_eq!(status(&scheduler, id).totals, totals);
    assert_eq!(ask(&mut scheduler, 2, &leases, LEASE_TIME).cancel, [leases[0].name.clone()]);
}

#[test]
fn a_rejected_outcome_leaves_its_unit_to_be_done() {
    let mut scheduler = scheduler();
    let id = submit(&mut scheduler, 5, 100, 1);
    let lease = ask(&mut scheduler, 1, &[], Now::ZERO).leases.remove(0);
    let mut report = run(&scheduler, 1, &lease);
    report.outcome.finding.count += 1u32;
    assert_eq!(scheduler.report(report, Now::ZERO), Verdict::Rejected("its checksum does not match".into()));
    scheduler.expire(LEASE_TIME);
    work(&mut scheduler, 500);
    let JobStatus { state, totals, .. } = status(&scheduler, id);
    assert_eq!((state, &totals.exact().unwrap().solutions), (JobState::Done, &12400u32.into()));
}

#[test]
fn jobs_share_time_by_weight_and_a_late_job_has_no_claim_on_the_past() {
    let mut scheduler = scheduler();
    let light = submit(&mut scheduler, 6, 100, 1);
    work(&mut scheduler, 100);
    let before = status(&scheduler, light).units_done;
    let heavy = submit(&mut scheduler, 7, 100, 3);
    work(&mut scheduler, 200);
    let (light, heavy) =
        (status(&scheduler, light).units_done - before, status(&scheduler, heavy).units_done);
    assert!(heavy.abs_diff(3 * light) <= 12, "{light} against {heavy}");
}

#[test]
fn a_job_with_one_waiting_unit_is_not_starved_by_spare_leases() {
    let mut scheduler = scheduler();
    submit(&mut scheduler, 6, 100, 1);
    let mut held = ask(&mut scheduler, 1, &[], Now::ZERO).leases;
    let puzzle = scheduler.jobs[0].job.puzzle().clone();
    let job = Job::new(puzzle.clone(), MethodSettings::Bound(bound_settings(&puzzle, 1, 0).unwrap()));
    let (method, hash) = (prepare(&job).unwrap(), *job.hash().as_bytes());
    scheduler.submit(Submission { job, weight: 1, max_samples: 0 }, method).unwrap();
    scheduler.report(run(&scheduler, 1, &held.remove(0)), Now::ZERO);
    assert_eq!(ask(&mut scheduler, 1, &held, Now::ZERO).leases[0].name.job_hash, hash);
}

#[test]
fn pausing_recalls_units_and_cancelling_is_final() {
    let mut scheduler = scheduler();
    let id = submit(&mut scheduler, 6, 100, 1);
    let leases = ask(&mut scheduler, 1, &[], Now::ZERO).leases;
    scheduler.control(id, JobState::Paused).unwrap();
    let orders = ask(&mut scheduler, 1, &leases, Now::ZERO);
    assert_eq!((orders.leases.len(), orders.cancel.len()), (0, leases.len()));
    assert_eq!(submit(&mut scheduler, 6, 100, 1), id);
    scheduler.control(id, JobState::Running).unwrap();
    assert_eq!(ask(&mut scheduler, 1, &[], Now::ZERO).leases, leases);
    scheduler.control(id, JobState::Cancelled).unwrap();
    assert!(scheduler.all_over() && scheduler.control(id, JobState::Running).is_err());
    assert_eq!(submit(&mut scheduler, 6, 100, 1), id + 1);
}

#[test]
fn samples_are_capped_and_of_different_classes() {
    let mut scheduler = scheduler();
    let id = submit(&mut scheduler, 5, 20, 1);
    work(&mut scheduler, 300);
    let run = &mut scheduler.jobs[id as usize - 1];
    let group = Symmetries::of_puzzle(run.job.puzzle());
    let kept: Vec<Sample> = run.gallery.samples().cloned().collect();
    assert_eq!(kept.iter().map(|sample| group.least_image(&sample.path)).collect::<BTreeSet<_>>().len(), 20);
    for &symmetry in group.members() {
        let image = Sample { path: group.image(symmetry, &kept[0].path).collect(), ..kept[0].clone() };
        assert!(run.gallery.offer(image).is_empty());
    }
    let stored = |change: &Change| match change {
        Change::Sample { class, sample, .. } => Some((*class, sample.is_some())),
        _ => None,
    };
    let stored: HashMap<_, _> = scheduler.changes.iter().filter_map(stored).collect();
    assert_eq!(stored.values().filter(|&&is_kept| is_kept).count(), 20);
}
