//! Who gets which unit, and what an outcome changes. It has no sockets, disk or clock: it is told
//! the time, and lists the [`Change`]s that must be stored before its answers are sent.

mod gallery;
mod job_run;
mod share;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use leapcount_engine::Method;
use leapcount_shared::{
    Attempt, Heartbeat, JobId, JobState, Lease, Orders, Report, Sample, Session, Submission, Unit, UnitName,
    Verdict, WorkerStatus,
};

pub(crate) use self::gallery::Gallery;
pub(crate) use self::job_run::JobRun;

/// Time since the coordinator started, from a clock that never jumps.
pub(crate) type Now = Duration;

const MAX_JOBS: usize = 1000;
const MAX_WORKERS: usize = 100_000;
/// How long a worker whose connection broke has to come back.
const RECONNECT_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Job { id: JobId, submission: Submission, state: JobState },
    Unit { id: JobId, unit: Unit, attempt: Option<Attempt> },
    Sample { id: JobId, class: [u8; 32], sample: Option<Sample> },
}

/// A request that cannot be granted. The text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(crate) String);

struct Worker {
    heartbeat: Heartbeat,
    leased: BTreeSet<UnitName>,
    units_done: u64,
    seen: Now,
    expires: Now,
}

pub(crate) struct Scheduler {
    /// Job `id` is at index `id - 1`.
    jobs: Vec<JobRun>,
    /// The newest job with each hash.
    by_hash: HashMap<[u8; 32], usize>,
    workers: BTreeMap<Session, Worker>,
    threads: usize,
    lease_time: Duration,
    /// The least service that a job counts as having had, so that none can save up a claim.
    service_floor: f64,
    pub(crate) hold: Option<String>,
    pub(crate) changes: Vec<Change>,
}

impl Scheduler {
    pub(crate) fn new(jobs: Vec<JobRun>, lease_time: Duration) -> Self {
        Self {
            by_hash: jobs
                .iter()
                .enumerate()
                .map(|(index, run)| (*run.job.hash().as_bytes(), index))
                .collect(),
            jobs,
            workers: BTreeMap::new(),
            threads: 0,
            lease_time,
            service_floor: 0.0,
            hold: None,
            changes: Vec::new(),
        }
    }

    pub(crate) fn jobs(&self) -> &[JobRun] {
        &self.jobs
    }

    pub(crate) fn job(&self, id: JobId) -> Result<&JobRun, Refusal> {
        let run = id.checked_sub(1).and_then(|index| self.jobs.get(index as usize));
        run.ok_or_else(|| Refusal(format!("there is no job {id}; `leapcount status` lists the jobs")))
    }

    pub(crate) fn job_with_hash(&self, hash: &[u8; 32]) -> Option<&JobRun> {
        self.by_hash.get(hash).map(|&index| &self.jobs[index])
    }

    fn job_of(&mut self, name: &UnitName) -> Option<&mut JobRun> {
        self.by_hash.get(&name.job_hash).map(|&index| &mut self.jobs[index])
    }

    pub(crate) fn all_over(&self) -> bool {
        self.jobs.iter().all(|run| run.state().is_over())
    }

    /// Returns the job's id, and whether it is new.
    pub(crate) fn submit(
        &mut self,
        submission: Submission,
        method: Arc<dyn Method>,
    ) -> Result<(JobId, bool), Refusal> {
        let hash = *submission.job.hash().as_bytes();
        if let Some(run) = self.job_with_hash(&hash).filter(|run| run.state() != JobState::Cancelled) {
            return Ok((run.id, false));
        }
        if self.jobs.len() == MAX_JOBS {
            return Err(Refusal(format!(
                "a database holds at most {MAX_JOBS} jobs; start another with --db"
            )));
        }
        self.by_hash.insert(hash, self.jobs.len());
        let id = self.jobs.len() as JobId + 1;
        self.jobs.push(JobRun::begin(id, submission, method, &mut self.changes));
        Ok((id, true))
    }

    pub(crate) fn control(&mut self, id: JobId, state: JobState) -> Result<(), Refusal> {
        let current = self.job(id)?.state();
        if current == state {
            return Ok(());
        }
        if current.is_over() || state == JobState::Done {
            return Err(Refusal(format!(
                "job {id} is {current}, so it cannot become {state}; submit a new job"
            )));
        }
        self.jobs[id as usize - 1].set_state(state, &mut self.changes);
        Ok(())
    }

    /// Renews a worker's leases, and grants it those that it holds from before a restart or an expiry.
    pub(crate) fn hear(&mut self, heartbeat: Heartbeat, now: Now) -> Result<(), Refusal> {
        let session = heartbeat.session;
        if heartbeat.leaving {
            self.forget(session);
            return Ok(());
        }
        let (leased, units_done) = match self.workers.remove(&session) {
            Some(worker) => {
                self.threads -= worker.heartbeat.threads as usize;
                (worker.leased, worker.units_done)
            }
            None if self.workers.len() < MAX_WORKERS => (self.adopt_held(&heartbeat), 0),
            None => {
                return Err(Refusal(format!("a coordinator takes at most {MAX_WORKERS} workers; try later")));
            }
        };
        self.threads += heartbeat.threads as usize;
        self.workers.insert(
            session,
            Worker { heartbeat, leased, units_done, seen: now, expires: now + self.lease_time },
        );
        Ok(())
    }

    /// Only for a newcomer: a known worker has lost only overdue units, which are for others to take.
    fn adopt_held(&mut self, heartbeat: &Heartbeat) -> BTreeSet<UnitName> {
        let adopt =
            |name: &&UnitName| self.job_of(name).is_some_and(|run| run.adopt(&name.key, heartbeat.session));
        heartbeat.held.iter().filter(adopt).take(most_leases(heartbeat)).cloned().collect()
    }

    /// What a worker should start and stop, given what it last said it holds. Asking twice gives
    /// the same leases.
    pub(crate) fn orders(&mut self, session: Session) -> Orders {
        let Some(mut worker) = self.workers.remove(&session) else { return Orders::default() };
        worker.leased.retain(|name| self.job_of(name).is_some_and(|run| run.keeps_lease(&name.key, session)));
        while let Some(name) = self.lease_one(&worker) {
            worker.leased.insert(name);
        }
        let held: BTreeSet<&UnitName> = worker.heartbeat.held.iter().collect();
        let body =
            |name: &UnitName| Some(self.job_with_hash(&name.job_hash)?.wanted(&name.key)?.body.clone());
        let lease = |name: &UnitName| Some(Lease { name: name.clone(), body: body(name)? });
        let orders = Orders {
            leases: worker.leased.iter().filter(|name| !held.contains(name)).filter_map(lease).collect(),
            cancel: held.iter().filter(|name| body(name).is_none()).map(|&name| name.clone()).collect(),
            all_done: worker.heartbeat.exit_when_done && self.all_over(),
        };
        self.workers.insert(session, worker);
        orders
    }

    fn lease_one(&mut self, worker: &Worker) -> Option<UnitName> {
        if self.hold.is_some() || worker.leased.len() >= most_leases(&worker.heartbeat) {
            return None;
        }
        // A spare unit hides the network's delay, but must not leave another worker idle.
        let waiting: usize =
            self.jobs.iter().filter(|run| run.state() == JobState::Running).map(JobRun::waiting).sum();
        if worker.leased.len() >= worker.heartbeat.threads as usize && waiting < 2 * self.threads {
            return None;
        }
        let floor = self.service_floor;
        let in_use = worker
            .leased
            .iter()
            .filter_map(|name| self.job_with_hash(&name.job_hash))
            .map(JobRun::needed_bytes);
        let free_bytes = in_use.fold(worker.heartbeat.memory, u64::saturating_sub);
        let is_holding = |run: &JobRun| {
            let mut held = worker.heartbeat.held.iter();
            held.any(|name| Some(&name.key) == run.next_key() && name.job_hash == *run.job.hash().as_bytes())
        };
        let ready = self.jobs.iter_mut().filter(|run| {
            run.state() == JobState::Running && run.waiting() > 0 && run.needed_bytes() <= free_bytes
        });
        let run = ready
            .filter(|run| !is_holding(run))
            .min_by(|a, b| a.service(floor).total_cmp(&b.service(floor)))?;
        self.service_floor = run.share.raise_to(floor);
        Some(UnitName { job_hash: *run.job.hash().as_bytes(), key: run.lease(worker.heartbeat.session)? })
    }

    /// Takes an outcome from whoever sends it first, even after its lease has expired.
    pub(crate) fn report(&mut self, report: Report, now: Now) -> Verdict {
        let mut worker = self.workers.get_mut(&report.session);
        if let Some(worker) = &mut worker {
            worker.heartbeat.held.retain(|name| *name != report.name);
            worker.leased.remove(&report.name);
        }
        let Some(&index) = self.by_hash.get(&report.name.job_hash) else { return Verdict::NotNeeded };
        let name = worker.as_ref().map_or("", |worker| &worker.heartbeat.name);
        let verdict = self.jobs[index].accept(report, name, now, &mut self.changes);
        if let Some(worker) = worker.filter(|_| verdict == Verdict::Accepted) {
            worker.units_done += 1;
        }
        verdict
    }

    /// Notes that a worker's connection broke.
    pub(crate) fn lose_contact(&mut self, session: Session, now: Now) {
        if let Some(worker) = self.workers.get_mut(&session) {
            worker.expires = worker.expires.min(now + RECONNECT_TIME);
        }
    }

    /// Takes back the units of workers that have gone silent, and returns those workers' names.
    pub(crate) fn expire(&mut self, now: Now) -> Vec<String> {
        self.jobs.iter_mut().for_each(|run| run.reclaim_overdue(now, self.lease_time));
        let silent: Vec<Session> = self
            .workers
            .iter()
            .filter(|(_, worker)| worker.expires <= now)
            .map(|(&session, _)| session)
            .collect();
        silent.into_iter().filter_map(|session| self.forget(session)).collect()
    }

    fn forget(&mut self, session: Session) -> Option<String> {
        let worker = self.workers.remove(&session)?;
        self.threads -= worker.heartbeat.threads as usize;
        for name in &worker.leased {
            if let Some(run) = self.job_of(name) {
                run.release(&name.key, session);
            }
        }
        Some(worker.heartbeat.name)
    }

    /// Says so if a job's units are too large for every worker.
    pub(crate) fn misfit(&self) -> Option<String> {
        let most = self.workers.values().map(|worker| worker.heartbeat.memory).max()?;
        let run =
            self.jobs.iter().find(|run| run.state() == JobState::Running && run.needed_bytes() > most)?;
        Some(format!(
            "no worker can fit a unit of job {}: it needs {} MiB, and the most that one can spare is {} MiB; \
             give a worker more --memory, or cancel the job and submit it with less --unit-memory",
            run.id,
            run.needed_bytes().div_ceil(1 << 20),
            most >> 20
        ))
    }

    /// Whether some worker waits to be told that every job is over.
    pub(crate) fn owes_farewell(&self) -> bool {
        self.workers.values().any(|worker| worker.heartbeat.exit_when_done)
    }

    pub(crate) fn worker_statuses(&self, now: Now) -> Vec<WorkerStatus> {
        let status = |worker: &Worker| WorkerStatus {
            name: worker.heartbeat.name.clone(),
            threads: worker.heartbeat.threads,
            units_leased: worker.leased.len() as u64,
            units_done: worker.units_done,
            seconds_since_seen: now.saturating_sub(worker.seen).as_secs_f64(),
        };
        let mut statuses: Vec<WorkerStatus> = self.workers.values().map(status).collect();
        statuses.sort_by(|a, b| a.name.cmp(&b.name));
        statuses
    }
}

fn most_leases(heartbeat: &Heartbeat) -> usize {
    (heartbeat.threads + heartbeat.threads.div_ceil(4)) as usize
}

#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;
