//! `export`, `verify` and `import`.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use leapcount_coordinator::TransferError;
use leapcount_engine::Crew;
use leapcount_ledger::{LedgerError, Seen, Verified};
use leapcount_shared::{JobId, Status};
use serde_json::json;

use super::in_memory::cancel_flag;
use super::inspect::Source;
use crate::arguments::{Export, Import, Verify};
use crate::failure::{Done, Failure};
use crate::output::numbers::{counted, grouped};
use crate::output::progress::Progress;
use crate::output::{Output, json, text};

pub(super) async fn export(Export { origin, job, out }: Export, output: Output) -> Done {
    let (source, _) = Source::open(&origin).await?;
    if out == Path::new("-") {
        return write_ledger(source, job, std::io::stdout()).await;
    }
    // An earlier file of that name stays whole until the new one is.
    let unwritable = |error| Failure::BadInput(format!("cannot write {out:?} ({error}); give another --out"));
    let folder = out.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft =
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(unwritable)?;
    write_ledger(source, job, &mut draft).await?;
    draft.as_file().sync_all().map_err(unwritable)?;
    draft.persist(&out).map_err(|error| unwritable(error.error))?;
    output.print(
        || json!({ "out": out.to_string_lossy() }),
        || format!("wrote {out:?}; `leapcount verify` checks it"),
    )
}

async fn write_ledger(source: Source, job: Option<JobId>, mut out: impl Write) -> Done {
    match source {
        Source::Stored(mut books) => books.export(job, BufWriter::new(out)).map_err(Failure::bad_input),
        Source::Live { client, address } => {
            let failed = |status| Failure::of_call(&address, &status);
            let mut pieces = client.export(job).await.map_err(failed)?;
            while let Some(piece) = pieces.message().await.map_err(failed)? {
                out.write_all(&piece.text)
                    .map_err(|error| Failure::bad_input(TransferError::Write(error)))?;
            }
            Ok(())
        }
    }
}

fn open(path: &Path) -> Done<Box<dyn BufRead>> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin().lock()));
    }
    let unreadable = |error| {
        Failure::BadInput(format!("{}: it cannot be read ({error}); check the file's name", path.display()))
    };
    Ok(Box::new(BufReader::new(File::open(path).map_err(unreadable)?)))
}

fn failure(path: &Path, error: &LedgerError) -> Failure {
    let message = format!("{}: {error}", path.display());
    match error {
        LedgerError::Unreadable(_) => Failure::BadInput(message),
        LedgerError::Invalid { .. } => Failure::No(format!("the ledger fails. {message}")),
        LedgerError::Cancelled => Failure::Interrupted(error.to_string()),
    }
}

pub(super) fn verify(Verify { file, recompute, threads }: &Verify, output: Output) -> Done {
    let (cancel, mut progress, mut units) = (cancel_flag(), Progress::new(), 0u64);
    let verified = leapcount_ledger::verify(
        open(file)?,
        recompute.unwrap_or(0.0),
        Crew::new(threads.get(), &cancel),
        |seen| {
            units += u64::from(matches!(seen, Seen::Unit(_)));
            if units.is_multiple_of(16) {
                progress.show(None, || format!("{} read", counted(units, "unit")));
            }
        },
    );
    drop(progress);
    let Verified { jobs, units_recomputed } = match verified {
        Ok(verified) => verified,
        Err(error) => {
            if output.json && matches!(error, LedgerError::Invalid { .. }) {
                output.print(
                    || json!({ "valid": false, "jobs": [], "problem": error.to_string() }),
                    String::new,
                )?;
            }
            return Err(failure(file, &error));
        }
    };
    let status = Status { jobs, ..Status::default() };
    let units_done: u64 = status.jobs.iter().map(|job| job.units_done).sum();
    let doubt = match units_done - units_recomputed {
        0 => format!(
            "All {} were run again, and gave the same outcomes.",
            counted(units_done, "finished unit")
        ),
        rest => format!(
            "{} of {} were run again. Not proved: that the other {} were counted right; --recompute all proves that.",
            grouped(units_recomputed),
            counted(units_done, "finished unit"),
            grouped(rest)
        ),
    };
    output.print(
        || json!({ "valid": true, "jobs": json::status(&status)["jobs"], "units_recomputed": units_recomputed }),
        || {
            format!(
                "{}\nThe ledger is valid. Proved: the units tile the search, the checksums and kept samples \
                 are right, and the units give these totals and roots.\n{doubt}",
                text::jobs(&status)
            )
        },
    )
}

pub(super) fn import(Import { file, db }: &Import, output: Output) -> Done {
    let jobs = match leapcount_coordinator::import(open(file)?, db, Crew::alone(&cancel_flag())) {
        Ok(verified) => verified.jobs.len(),
        Err(TransferError::Ledger(error)) => return Err(failure(file, &error)),
        Err(error) => return Err(Failure::bad_input(error)),
    };
    output.print(
        || json!({ "db": db.to_string_lossy(), "jobs": jobs }),
        || format!("made {db:?} with {}", counted(jobs, "job")),
    )
}
