use std::collections::BTreeSet;

use leapcount_engine::{bound_settings, dfs_settings, estimate_settings};
use leapcount_shared::estimate::{EstimateSettings, Moments};
use leapcount_shared::{Heartbeat, Lease, MethodSettings, Orders, Outcome, Session, Symmetries};

use super::rig::{LEASE_TIME, Rig, author, square};
use super::*;

fn dfs(side: usize, unit_nodes: u64) -> Submission {
    square(side, |_| dfs_settings(Some(unit_nodes)))
}

fn bound(side: usize) -> Submission {
    square(side, |puzzle| MethodSettings::Bound(bound_settings(puzzle, 1, 12 << 10).unwrap()))
}

fn rig(spot_check_rate: f64, submission: Submission) -> Rig {
    let mut rig = Rig::new(spot_check_rate, 1);
    rig.submit(submission);
    rig
}

fn session(name: &str) -> Session {
    name.bytes().fold(0, |session, byte| session << 8 | Session::from(byte))
}

fn try_ask(rig: &mut Rig, name: &str, held: &[Lease], now: Now) -> Result<Orders, Dismissal> {
    let held = held.iter().map(|lease| lease.name.clone()).collect();
    let session = session(name);
    let heartbeat =
        Heartbeat { session, author: author(name), threads: 1, memory: 1 << 30, held, ..Default::default() };
    rig.scheduler.hear(heartbeat, now).map(|()| rig.scheduler.orders(session, now))
}

fn ask(rig: &mut Rig, name: &str, held: &[Lease], now: Now) -> Orders {
    try_ask(rig, name, held, now).unwrap()
}

fn honest(rig: &Rig, name: &str, lease: &Lease) -> Report {
    rig.report(session(name), author(name), lease, rig.run(lease))
}

/// Returns how many units the worker ran.
fn work_with(rig: &mut Rig, name: &str, rounds: usize, change: impl Fn(&mut Outcome)) -> usize {
    let mut units = 0;
    for _ in 0..rounds {
        for lease in try_ask(rig, name, &[], Now::ZERO).unwrap_or_default().leases {
            let mut outcome = rig.run(&lease);
            change(&mut outcome);
            rig.scheduler.report(rig.report(session(name), author(name), &lease, outcome), Now::ZERO);
            rig.commit();
            units += 1;
        }
    }
    units
}

fn work(rig: &mut Rig, name: &str, rounds: usize) -> usize {
    work_with(rig, name, rounds, |_| ())
}

fn inflate(by: u32) -> impl Fn(&mut Outcome) {
    move |outcome| outcome.finding.count += if outcome.samples.is_empty() { 0 } else { by }
}

fn finish(rig: &mut Rig, names: &[&str]) {
    while names.iter().map(|name| work(rig, name, 1)).sum::<usize>() > 0 {}
}

#[track_caller]
fn assert_5x5_is_done(rig: &Rig, quarantined: &[&str]) {
    let status = rig.status(1);
    assert_eq!((status.state, &status.totals.exact().unwrap().solutions), (JobState::Done, &12400u32.into()));
    let names: Vec<String> =
        rig.scheduler.trust.quarantined().into_iter().map(|entry| entry.author.worker).collect();
    assert_eq!(names, quarantined);
}

#[test]
fn a_retried_request_gets_the_same_leases() {
    let rig = &mut rig(0.0, dfs(6, 100));
    let first = ask(rig, "a1", &[], Now::ZERO);
    assert_eq!(first.leases.len(), 2);
    assert!((0..2000).all(|_| ask(rig, "a1", &[], Now::ZERO) == first));
    assert_eq!(ask(rig, "a1", &first.leases, Now::ZERO), Orders::default());
    assert!(ask(rig, "a2", &[], Now::ZERO).leases.iter().all(|lease| !first.leases.contains(lease)));
}

#[test]
fn an_expired_lease_goes_to_another_and_the_late_outcome_counts_once() {
    let rig = &mut rig(0.0, dfs(6, 100));
    let leases = ask(rig, "a1", &[], Now::ZERO).leases;
    assert!(rig.scheduler.expire(LEASE_TIME / 2).is_empty());
    assert_eq!(rig.scheduler.expire(LEASE_TIME), ["a1"]);
    assert_eq!(ask(rig, "a2", &[], LEASE_TIME).leases, leases);
    let late = honest(rig, "a1", &leases[0]);
    assert_eq!(rig.scheduler.report(late.clone(), LEASE_TIME), Verdict::Accepted);
    let totals = rig.status(1).totals;
    assert!((0..100).all(|_| rig.scheduler.report(late.clone(), LEASE_TIME) == Verdict::NotNeeded));
    assert_eq!(rig.status(1).totals, totals);
    assert_eq!(ask(rig, "a2", &leases, LEASE_TIME).cancel, [leases[0].name.clone()]);
}

#[test]
fn a_stalled_worker_loses_its_units_even_in_an_endless_job_and_gets_no_more() {
    let rig = &mut rig(0.0, dfs(8, 100));
    let stuck = ask(rig, "a1", &[], Now::ZERO).leases;
    let lease = ask(rig, "a2", &[], Now::ZERO).leases.remove(0);
    rig.scheduler.report(honest(rig, "a2", &lease), Duration::from_secs(1));
    let late = 8 * LEASE_TIME;
    ask(rig, "a1", &stuck, late);
    rig.scheduler.expire(late);
    assert_eq!(ask(rig, "a1", &stuck, late), Orders::default());
    assert_eq!(ask(rig, "a3", &[], late).leases, stuck);
}

#[test]
fn a_garbled_outcome_is_rejected_and_an_impossible_one_convicts_its_worker() {
    let rig = &mut rig(0.0, dfs(5, 100));
    let lease = ask(rig, "a1", &[], Now::ZERO).leases.remove(0);
    let mut report = honest(rig, "a1", &lease);
    report.outcome.finding.count += 1u32;
    assert_eq!(
        rig.scheduler.report(report, Now::ZERO),
        Verdict::Rejected("its checksum does not match".into())
    );
    assert!(
        ask(rig, "a1", &[], Now::ZERO).leases.iter().all(|other| *other != lease),
        "it got the unit straight back"
    );
    rig.scheduler.expire(LEASE_TIME);
    work_with(rig, "a2", 5, |outcome| outcome.finding.detail.clear());
    assert!(
        matches!(try_ask(rig, "a2", &[], Now::ZERO), Err(Dismissal::Barred(text)) if text.contains("impossible"))
    );
    finish(rig, &["a1"]);
    assert_5x5_is_done(rig, &["a2"]);
}

#[test]
fn one_owner_cannot_confirm_itself() {
    let rig = &mut rig(0.0, Submission { replicas: 2, ..dfs(5, 200) });
    finish(rig, &["a1", "a2", "R"]);
    rig.restart();
    finish(rig, &["a1", "a2", "R"]);
    let status = rig.status(1);
    assert_eq!(
        (status.state, status.units_confirmed, status.units_unsettled),
        (JobState::Running, 0, status.units_done)
    );
    assert_eq!(status.confirmed.exact().unwrap().solutions, 0u32.into());
    assert!(status.waiting_for.unwrap().contains("other than a"));
    finish(rig, &["b1"]);
    assert_5x5_is_done(rig, &[]);
    assert_eq!(rig.status(1).confirmed, rig.status(1).totals);
}

#[test]
fn a_third_owner_breaks_a_tie_and_the_referee_only_if_there_is_none() {
    for judge in ["c1", "R"] {
        let rig = &mut rig(0.0, Submission { replicas: 2, ..dfs(5, 200) });
        work_with(rig, "x1", 10, inflate(16));
        finish(rig, &["a1"]);
        assert!(rig.scheduler.trust.quarantined().is_empty());
        ask(rig, judge, &[], Now::ZERO);
        assert!(judge == "R" || work(rig, "R", 1) == 0);
        finish(rig, &[judge]);
        finish(rig, &["a1", "b1", judge]);
        assert_5x5_is_done(rig, &["x1"]);
    }
}

#[test]
fn a_lone_workers_first_outcomes_are_checked_most() {
    let rig = &mut rig(0.01, dfs(5, 10));
    work(rig, "a1", 1);
    assert!(rig.status(1).units_unsettled > 0);
    finish(rig, &["a1", "R"]);
    assert_5x5_is_done(rig, &[]);
    let status = rig.status(1);
    assert!(
        status.units_done > 500 && (2..status.units_done / 25).contains(&status.units_confirmed),
        "{status:?}"
    );
}

#[test]
fn a_liar_caught_in_one_job_reopens_another_that_was_done() {
    let rig = &mut rig(1e-9, dfs(5, 200));
    work(rig, "a2", 1);
    finish(rig, &["R"]);
    rig.scheduler.trust = Trust::new(Vec::new(), 0.0, fastrand::Rng::new());
    work_with(rig, "a2", 500, inflate(16));
    assert!(
        rig.status(1).state == JobState::Done
            && rig.status(1).totals.exact().unwrap().solutions > 12400u32.into()
    );
    rig.scheduler.trust = Trust::new(Vec::new(), 1.0, fastrand::Rng::new());
    rig.submit(dfs(5, 300));
    work_with(rig, "a2", 3, inflate(16));
    finish(rig, &["R"]);
    assert_eq!(
        (rig.status(1).state, rig.status(1).units_done),
        (JobState::Running, rig.status(1).units_confirmed)
    );
    finish(rig, &["a1", "R"]);
    assert_5x5_is_done(rig, &["a2"]);
}

#[test]
fn an_impossible_total_has_every_unconfirmed_unit_checked() {
    let rig = &mut rig(0.0, dfs(5, 200));
    let has_lied = std::cell::Cell::new(false);
    work_with(rig, "a2", 500, |outcome| {
        outcome.finding.count += u32::from(!outcome.samples.is_empty() && !has_lied.replace(true));
    });
    assert_eq!(
        (rig.status(1).state, rig.status(1).units_unsettled),
        (JobState::Running, rig.status(1).units_done)
    );
    finish(rig, &["R", "a1"]);
    assert_5x5_is_done(rig, &["a2"]);
}

#[test]
fn a_batch_far_from_the_rest_is_run_again() {
    let batches = |puzzle: &_| EstimateSettings { unit_samples: 256, ..estimate_settings(puzzle, None, 1) };
    let rig = &mut rig(1e-9, square(6, |puzzle| MethodSettings::Estimate(batches(puzzle))));
    (0..100).for_each(|_| assert!(work(rig, "a1", 1) + work(rig, "R", 1) > 0));
    assert!(rig.status(1).units_confirmed < 6);
    work_with(rig, "a1", 1, |outcome| {
        let Moments { samples, draws, sum, squares, largest } = Moments::of(&outcome.finding).unwrap();
        let [sum, squares, largest] = [sum * 8.0.into(), squares * 64.0.into(), largest * 8.0.into()];
        outcome.finding = Moments { samples, draws, sum, squares, largest }.to_finding();
    });
    finish(rig, &["R"]);
    assert_eq!(rig.scheduler.trust.quarantined().len(), 1);
}

#[test]
fn a_bound_is_proven_only_when_confirmed() {
    let rig = &mut rig(0.0, Submission { replicas: 2, ..bound(5) });
    finish(rig, &["a1"]);
    assert_eq!(rig.status(1).is_proven(), Some(false));
    finish(rig, &["b1"]);
    assert_eq!((rig.status(1).is_proven(), rig.status(1).state), (Some(true), JobState::Done));
}

#[test]
fn jobs_share_time_by_weight_and_a_late_job_has_no_claim_on_the_past() {
    let rig = &mut rig(0.0, dfs(6, 100));
    work(rig, "a1", 100);
    let before = rig.status(1).units_done;
    rig.submit(Submission { weight: 3, ..dfs(7, 100) });
    work(rig, "a1", 200);
    let (light, heavy) = (rig.status(1).units_done - before, rig.status(2).units_done);
    assert!(heavy.abs_diff(3 * light) <= 12, "{light} against {heavy}");
}

#[test]
fn a_job_with_one_waiting_unit_is_not_starved_by_spare_leases() {
    let rig = &mut rig(0.0, dfs(6, 100));
    let mut held = ask(rig, "a1", &[], Now::ZERO).leases;
    rig.submit(bound(6));
    rig.scheduler.report(honest(rig, "a1", &held.remove(0)), Now::ZERO);
    assert_eq!(ask(rig, "a1", &held, Now::ZERO).leases[0].name.job_hash, *bound(6).job.hash().as_bytes());
}

#[test]
fn pausing_recalls_units_and_cancelling_is_final() {
    let rig = &mut rig(0.0, dfs(6, 100));
    let leases = ask(rig, "a1", &[], Now::ZERO).leases;
    rig.scheduler.control(1, JobState::Paused).unwrap();
    let orders = ask(rig, "a1", &leases, Now::ZERO);
    assert_eq!((orders.leases.len(), orders.cancel.len()), (0, leases.len()));
    assert_eq!(rig.submit(dfs(6, 100)), 1);
    rig.scheduler.control(1, JobState::Running).unwrap();
    assert_eq!(ask(rig, "a1", &[], Now::ZERO).leases, leases);
    rig.scheduler.control(1, JobState::Cancelled).unwrap();
    assert!(rig.scheduler.all_over() && rig.scheduler.control(1, JobState::Running).is_err());
    assert_eq!(rig.submit(dfs(6, 100)), 2);
}

#[test]
fn samples_are_capped_and_of_different_classes() {
    let rig = &mut rig(0.0, dfs(5, 20));
    work(rig, "a1", 300);
    let run = &mut rig.scheduler.jobs[0];
    let group = Symmetries::of_puzzle(run.job.puzzle());
    let kept: Vec<Sample> = run.gallery.samples().cloned().collect();
    assert_eq!(kept.iter().map(|sample| group.least_image(&sample.path)).collect::<BTreeSet<_>>().len(), 20);
    for &symmetry in group.members() {
        let image = Sample { path: group.image(symmetry, &kept[0].path).collect(), ..kept[0].clone() };
        assert!(run.gallery.offer(image).is_empty());
    }
    assert_eq!(rig.samples.len(), 20);
}
