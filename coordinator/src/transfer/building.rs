//! Builds a new database for an import or a restore. It is built in a folder inside its own, and moved
//! up once it is whole, because its own may be a mount point, which cannot be replaced.

use std::fs;
use std::io::{self, BufRead};
use std::path::Path;

use leapcount_engine::Crew;
use leapcount_ledger::{Entry, Recompute, Seen, Verified, verify_ledger};
use leapcount_shared::{JobState, Sample};

use super::TransferError;
use crate::books::Books;
use crate::change::Change;
use crate::refusal::Refusal;
use crate::scheduler::KeptSamples;
use crate::settings::Settings;
use crate::store::{Fault, Folder, absent_as_none, sync_folder};

const CHANGES_PER_COMMIT: usize = 4096;
const DRAFT_FOLDER: &str = "unfinished-import";
/// All that an import makes. The format marker is last, since it makes a database of the rest.
const PARTS: [&str; 5] = ["sled", "commit", "jobs", "access", "FORMAT"];

/// Leaves nothing behind if `fill` fails. What a kill leaves is cleared by the next try.
pub(super) fn make_database<T>(
    path: &Path,
    fill: impl FnOnce(&mut Books) -> Result<T, TransferError>,
) -> Result<T, TransferError> {
    let io = |cause| TransferError::from(Fault::Io(cause).at(path));
    let (existed, draft) = (path.exists(), path.join(DRAFT_FOLDER));
    require_free(path)?;
    let folder = Folder::locked(path)?;
    require_free(path)?;
    let make = || {
        clear(path).map_err(io)?;
        let filled = fill(&mut Books::open(&draft, Settings::default())?)?;
        for part in PARTS {
            absent_as_none(fs::rename(draft.join(part), path.join(part)))
                .and_then(|_| sync_folder(path))
                .map_err(io)?;
        }
        fs::remove_dir_all(&draft).and_then(|()| sync_folder(&path.join(".."))).map_err(io)?;
        Ok(filled)
    };
    make().inspect_err(|_| {
        let _left_for_the_next_try = clear(path)
            .and_then(|()| folder.remove_lock())
            .and_then(|()| if existed { Ok(()) } else { fs::remove_dir(path) });
    })
}

fn require_free(path: &Path) -> Result<(), Refusal> {
    let was_cut_short = path.join(DRAFT_FOLDER).exists() && !path.join("FORMAT").exists();
    let is_harmless = |name: &str| {
        ["lock", "lost+found"].contains(&name)
            || was_cut_short && (name == DRAFT_FOLDER || PARTS.contains(&name))
    };
    let is_free = |entries: fs::ReadDir| {
        entries.flatten().all(|entry| is_harmless(&entry.file_name().to_string_lossy()))
    };
    if !path.exists() || path.read_dir().is_ok_and(is_free) {
        return Ok(());
    }
    Err(Refusal(format!("{path:?} already exists; give --db a new or empty folder")))
}

fn clear(path: &Path) -> io::Result<()> {
    for part in PARTS.into_iter().rev().chain([DRAFT_FOLDER]).map(|part| path.join(part)) {
        absent_as_none(if part.is_dir() { fs::remove_dir_all(part) } else { fs::remove_file(part) })?;
    }
    Ok(())
}

pub(super) fn store_ledger(
    ledger: impl BufRead,
    books: &mut Books,
    crew: Crew<'_>,
) -> Result<Verified, TransferError> {
    let (mut id, mut kept, mut changes, mut stored) = (0, None, Vec::new(), Ok(()));
    let verified = verify_ledger(ledger, Recompute::NOTHING, crew, |seen| {
        match seen {
            Seen::Quarantine(quarantine) => changes.push(Change::Quarantine(quarantine.clone())),
            Seen::Job(_, submission, state) => {
                id += 1;
                kept = Some(KeptSamples::new(id, submission.job.puzzle(), submission.max_samples));
                let state = if state == JobState::Done { JobState::Running } else { state };
                changes.push(Change::Job { id, submission: submission.clone(), state });
            }
            Seen::Unit(Entry { history, samples }) => {
                changes.push(Change::Unit { id, history: history.clone() });
                for path in samples {
                    let sample = Sample { unit: history.unit.key.clone(), path: path.clone() };
                    changes.extend(kept.as_mut().expect("a unit follows its job").offer(sample));
                }
            }
        }
        if changes.len() >= CHANGES_PER_COMMIT {
            let group = std::mem::take(&mut changes);
            stored = std::mem::replace(&mut stored, Ok(())).and_then(|()| books.write(group));
        }
    })?;
    for (id, job) in (1..).zip(&verified.jobs) {
        changes.extend(job.versions.iter().map(|version| Change::Version { id, version: version.into() }));
    }
    stored.and_then(|()| books.write(changes)).map_err(|fault| fault.at(books.path()))?;
    Ok(verified.into())
}
