//! A client that speaks in the product's own types.

use std::time::Duration;

use leapcount_shared::{
    Heartbeat, Job, JobId, JobState, Orders, Report, Sample, Status, Submission, Verdict,
};
use tonic::transport::{Channel, Endpoint};

use crate::wire;
use crate::wire::coordinator_client::CoordinatorClient;

type Reply<T> = Result<T, tonic::Status>;

const MAX_REPLY_BYTES: usize = 256 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a coordinator's address; write it as http://HOST:PORT")]
pub struct BadAddress(String);

/// Connects on first use, and again after any failure. Clones share the connection.
#[derive(Clone, Debug)]
pub struct Client(CoordinatorClient<Channel>);

impl Client {
    /// `http://` may be left out. Needs a tokio runtime.
    pub fn new(address: &str) -> Result<Self, BadAddress> {
        let url = if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
        let is_usable = |endpoint: &Endpoint| {
            let uri = endpoint.uri();
            uri.scheme_str() == Some("http")
                && uri.port().is_some()
                && uri.host().is_some_and(|host| !host.is_empty())
        };
        let endpoint =
            Endpoint::from_shared(url).ok().filter(is_usable).ok_or_else(|| BadAddress(address.into()))?;
        // Without keepalive, a connection that is dropped silently hangs for ever.
        let channel = endpoint
            .connect_timeout(Duration::from_secs(5))
            .timeout(Duration::from_secs(60))
            .http2_keep_alive_interval(Duration::from_secs(10))
            .keep_alive_timeout(Duration::from_secs(10))
            .connect_lazy();
        Ok(Self(CoordinatorClient::new(channel).max_decoding_message_size(MAX_REPLY_BYTES)))
    }

    pub async fn lease(&self, heartbeat: Heartbeat) -> Reply<Orders> {
        self.0.clone().lease(wire::LeaseRequest::from(heartbeat)).await?.into_inner().try_into()
    }

    pub async fn report(&self, report: Report) -> Reply<Verdict> {
        Ok(self.0.clone().report(wire::ReportRequest::from(report)).await?.into_inner().into())
    }

    pub async fn job(&self, job_hash: [u8; 32]) -> Reply<Job> {
        self.0
            .clone()
            .get_job(wire::GetJobRequest { job_hash: job_hash.into() })
            .await?
            .into_inner()
            .try_into()
    }

    /// The job's id, and whether it is new.
    pub async fn submit(&self, submission: Submission) -> Reply<(JobId, bool)> {
        let reply = self.0.clone().submit(wire::SubmitRequest::from(submission)).await?.into_inner();
        Ok((reply.id, reply.is_new))
    }

    pub async fn control(&self, id: JobId, state: JobState) -> Reply<()> {
        self.0
            .clone()
            .control(wire::ControlRequest { id, state: wire::JobState::from(state).into() })
            .await?;
        Ok(())
    }

    pub async fn status(&self) -> Reply<Status> {
        self.0.clone().status(wire::StatusRequest {}).await?.into_inner().try_into()
    }

    pub async fn export(&self, id: Option<JobId>) -> Reply<tonic::Streaming<wire::ExportPiece>> {
        Ok(self.0.clone().export(wire::ExportRequest { id }).await?.into_inner())
    }

    pub async fn samples(&self, id: JobId, limit: u32) -> Reply<Vec<Sample>> {
        let mut samples = Vec::new();
        loop {
            let offset = samples.len() as u32;
            let request = wire::SamplesRequest { id, offset, limit: limit.saturating_sub(offset) };
            let page = self.0.clone().samples(request).await?.into_inner().samples;
            if page.is_empty() {
                return Ok(samples);
            }
            samples.extend(page.into_iter().map(Sample::from));
        }
    }
}
