//! Rebuilds the scheduler's state from the stored units, checking every one. No total is stored,
//! so none can disagree with its units.

use leapcount_engine::prepare;
use leapcount_ledger::{RootBuilder, RootIndex, Tiling};
use leapcount_shared::{Attempt, Job, JobId, Submission, Unit, UnitKey};

use crate::scheduler::JobRun;
use crate::store::{Fault, Store};

pub(crate) fn restore(store: &Store, last_commit: u64) -> Result<(Vec<JobRun>, Vec<RootIndex>), Fault> {
    if store.last_commit() < last_commit {
        return Err(Fault::damaged(format!(
            "only {} of its {last_commit} commits can be read",
            store.last_commit()
        )));
    }
    let restore_job = |(id, (submission, state))| {
        let Submission { job, .. } = &submission;
        let method = prepare(job).map_err(|error| Fault::Newer(error.to_string()))?;
        let mut run = JobRun::new(id, submission, state, method);
        let job = run.job.clone();
        let mut root = RootBuilder::indexing(&job);
        audit(store, id, &job, |unit, attempt| {
            if let Some(attempt) = &attempt {
                root.add(&unit.key, attempt.checksum);
            }
            run.restore(unit, attempt.as_ref());
        })?;
        run.settle();
        for sample in store.samples(id) {
            let sample = sample?;
            job.puzzle()
                .check_solution(&sample.path)
                .map_err(|flaw| Fault::damaged(format!("a sample is wrong: {flaw}")))?;
            run.gallery.offer(sample);
        }
        Ok((run, root.into_index().expect("the builder was indexing")))
    };
    (1..).zip(store.jobs()?).map(restore_job).collect()
}

/// Checks a job's checksums and tiling, and shows each unit to `visit`.
pub(crate) fn audit(
    store: &Store,
    id: JobId,
    job: &Job,
    mut visit: impl FnMut(Unit, Option<Attempt>),
) -> Result<(), Fault> {
    let in_job = |fault: &dyn std::fmt::Display| Fault::damaged(format!("in job {id}, {fault}"));
    let mut tiling = Tiling::new(job);
    for entry in store.units(id, &UnitKey::default(), None) {
        let (unit, attempt) = entry?;
        if attempt.as_ref().is_some_and(|attempt| attempt.receipt.checksum(job, &unit) != attempt.checksum) {
            return Err(in_job(&format_args!("unit {} fails its checksum", unit.key)));
        }
        tiling
            .add(&unit, attempt.as_ref().map(|attempt| &attempt.receipt.finding))
            .map_err(|error| in_job(&error))?;
        visit(unit, attempt);
    }
    tiling.finish().map_err(|error| in_job(&error))
}
