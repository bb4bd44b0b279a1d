//! A second copy of each job's text and settings, outside sled. Only a salvage reads them: without
//! its text, no unit of a job could be checked.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use leapcount_shared::{JobId, JobState, Submission};
use prost::Message;

use super::records::JobRecord;

pub(super) const JOBS_FOLDER: &str = "jobs";

/// A file is the job's record, after its length, and then its text.
pub(crate) fn keep_job_copy(
    database: &Path,
    id: JobId,
    submission: &Submission,
    state: JobState,
) -> io::Result<()> {
    let mut bytes = JobRecord::of(submission, state).encode_length_delimited_to_vec();
    bytes.extend(submission.job.text().bytes());
    let path = database.join(JOBS_FOLDER).join(id.to_string());
    if fs::read(&path).is_ok_and(|kept| kept == bytes) {
        return Ok(());
    }
    fs::create_dir_all(database.join(JOBS_FOLDER))?;
    fs::write(path, bytes)
}

/// The records and texts that can be read. Neither is checked.
pub(super) fn job_copies(database: &Path) -> BTreeMap<JobId, (JobRecord, Vec<u8>)> {
    let read = |file: fs::DirEntry| {
        let bytes = fs::read(file.path()).ok()?;
        let mut rest = bytes.as_slice();
        let record = JobRecord::decode_length_delimited(&mut rest).ok()?;
        Some((file.file_name().to_str()?.parse().ok()?, (record, rest.to_vec())))
    };
    fs::read_dir(database.join(JOBS_FOLDER)).into_iter().flatten().flatten().filter_map(read).collect()
}
