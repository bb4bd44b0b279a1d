//! Conversions of the overview message.

use leapcount_shared::{Job, JobOverview, Overview, Status, Summary};

use super::status::job_status;
use super::{Checked, invalid};
use crate::extensions::{JobSummaries, OverviewReply};
use crate::wire;

impl From<Overview> for OverviewReply {
    fn from(overview: Overview) -> Self {
        let json = |summary: &Summary| serde_json::to_string(summary).expect("it has only string keys");
        let summaries = |job: &JobOverview| JobSummaries {
            computed: json(&job.summary),
            confirmed: json(&job.confirmed),
            max_samples: job.max_samples,
        };
        Self {
            summaries: overview.jobs.iter().map(summaries).collect(),
            status: Some(Status::from(overview).into()),
        }
    }
}

impl TryFrom<OverviewReply> for Overview {
    type Error = tonic::Status;

    fn try_from(OverviewReply { status, summaries }: OverviewReply) -> Checked<Self> {
        let mut status = status.unwrap_or_default();
        let jobs = std::mem::take(&mut status.jobs);
        if jobs.len() != summaries.len() {
            return Err(invalid("a job has no summary"));
        }
        let mut overview = Self::from(Status::try_from(status)?);
        overview.jobs = jobs.into_iter().zip(summaries).map(job_overview).collect::<Checked<_>>()?;
        Ok(overview)
    }
}

/// The job's method may be one that only the coordinator has.
fn job_overview((mut status, summaries): (wire::JobStatus, JobSummaries)) -> Checked<JobOverview> {
    let job = Job::parse_to_show(std::mem::take(&mut status.job))
        .map_err(|error| tonic::Status::failed_precondition(error.to_string()))?;
    let summary = |json: &str| serde_json::from_str(json).map_err(|_| invalid("a summary is malformed"));
    let mut overview = JobOverview::from(job_status(job, status)?);
    (overview.summary, overview.confirmed) = (summary(&summaries.computed)?, summary(&summaries.confirmed)?);
    overview.max_samples = summaries.max_samples;
    Ok(overview)
}
