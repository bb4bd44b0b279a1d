//! Takes one lease from its arrival to its verdict.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use leapcount_engine::{Method, RunError, prepare};
use leapcount_proto::Client;
use leapcount_shared::{Job, Lease, Report, Session, Unit, Verdict};
use tokio::sync::{Mutex, Semaphore};
use tokio::task::spawn_blocking;

use crate::retry::until_answered;
use crate::{Refused, Spool};

const MAX_CACHED_JOBS: usize = 64;

type Prepared = Arc<(Job, Arc<dyn Method>)>;

pub(crate) struct Runner {
    client: Client,
    session: Session,
    threads: Arc<Semaphore>,
    spool: Arc<Option<Spool>>,
    jobs: Mutex<HashMap<[u8; 32], Prepared>>,
}

impl Runner {
    pub(crate) fn new(client: Client, session: Session, threads: usize, spool: Option<Spool>) -> Self {
        Self {
            client,
            session,
            threads: Arc::new(Semaphore::new(threads)),
            spool: Arc::new(spool),
            jobs: Mutex::default(),
        }
    }

    pub(crate) async fn serve(
        &self,
        Lease { name, body }: Lease,
        cancel: Arc<AtomicBool>,
    ) -> Result<(), Refused> {
        let prepared = self.prepared(name.job_hash).await?;
        let thread = self.threads.clone().acquire_owned().await.expect("the semaphore is never closed");
        let (session, spool) = (self.session, self.spool.clone());
        let compute = move || {
            let (thread, (job, method)) = (thread, &*prepared);
            let unit = Unit { key: name.key.clone(), rank: 0, body };
            let began = Instant::now();
            let outcome = method.run(&unit, &cancel)?;
            let checksum = outcome.receipt().checksum(job, &unit);
            let report = Report { session, name, outcome, checksum, took: began.elapsed() };
            drop(thread);
            spool.iter().for_each(|spool| spool.keep(&report));
            Ok(report)
        };
        let report = match spawn_blocking(compute).await.expect("a kernel does not panic") {
            Ok(report) => report,
            Err(RunError::Cancelled) => return Ok(()),
            Err(error) => return Err(Refused(format!("{error}; run the same leapcount version everywhere"))),
        };
        self.send(report).await
    }

    /// Sends what an earlier worker left in the spool.
    pub(crate) async fn drain_spool(&self) -> Result<(), Refused> {
        for report in self.spool.iter().flat_map(Spool::waiting).collect::<Vec<_>>() {
            self.send(report).await?;
        }
        Ok(())
    }

    async fn send(&self, report: Report) -> Result<(), Refused> {
        if let Verdict::Rejected(reason) =
            until_answered(|| self.client.report(report.clone()), |_| ()).await?
        {
            tracing::error!("the outcome of unit {} was rejected: {reason}", report.name.key);
        }
        self.spool.iter().for_each(|spool| spool.forget(&report));
        Ok(())
    }

    async fn prepared(&self, job_hash: [u8; 32]) -> Result<Prepared, Refused> {
        let mut jobs = self.jobs.lock().await;
        if let Some(prepared) = jobs.get(&job_hash) {
            return Ok(prepared.clone());
        }
        let job = until_answered(|| self.client.job(job_hash), |_| ()).await?;
        tracing::info!("working on {} by {}", job.puzzle(), job.method().name());
        let prepare = move || prepare(&job).map(|method| Arc::new((job, method)));
        let prepared = spawn_blocking(prepare).await.expect("preparing does not panic");
        let prepared = prepared.map_err(|error| Refused(error.to_string()))?;
        if jobs.len() == MAX_CACHED_JOBS {
            jobs.clear();
        }
        jobs.insert(job_hash, prepared.clone());
        Ok(prepared)
    }
}
