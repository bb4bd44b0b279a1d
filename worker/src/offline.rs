//! Runs a bundle with no coordinator. It goes on to the units that are split from the bundle's
//! own, so that one trip can do much work.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufReader, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_engine::{Crew, LocalError, RunError, prepare, run_units};
use leapcount_shared::{Author, Bundle, Finding, Report, Unit, UnitKey};

use crate::bundle_files::{BundleError, encode_outcome, read_outcomes};
use crate::panics::catch_panic;
use crate::runner::report;

/// How far a bundle has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BundleRun {
    /// How many the file holds, with those of earlier runs.
    pub outcomes: u64,
    /// No unit is left; otherwise the run was cancelled.
    pub is_finished: bool,
}

/// Adds each outcome to the file at `out`, and goes on from those that it holds.
pub fn run_bundle(
    Bundle { job, owner, units }: Bundle,
    out: &Path,
    worker: String,
    (threads, memory): (NonZeroUsize, u64),
    cancel: &AtomicBool,
) -> Result<BundleRun, BundleError> {
    let method = prepare(&job).map_err(|error| BundleError(error.to_string()))?;
    let at_once = NonZeroUsize::new((memory / method.needed_bytes().max(1)) as usize).ok_or_else(|| {
        BundleError(format!(
            "its units need {} MiB, and {} can be spared; give more --memory",
            method.needed_bytes().div_ceil(1 << 20),
            memory >> 20
        ))
    })?;
    let unwritable = |error| BundleError(format!("cannot write {out:?} ({error}); give another --out"));
    let mut file = File::options().create(true).read(true).append(true).open(out).map_err(unwritable)?;
    let copies: HashSet<UnitKey> =
        units.iter().filter(|bundled| bundled.is_copy).map(|bundled| bundled.unit.key.clone()).collect();
    let follow = |unit: &Unit, finding: &Finding| {
        if copies.contains(&unit.key) { Vec::new() } else { method.split(unit, finding) }
    };

    let mut left: BTreeMap<UnitKey, Unit> =
        units.into_iter().map(|bundled| (bundled.unit.key.clone(), bundled.unit)).collect();
    let mut outcomes = 0;
    for earlier in read_outcomes(BufReader::new(&file)) {
        let earlier = earlier.map_err(|error| BundleError(format!("{out:?}, {error}")))?;
        let is_sound = |unit: &&Unit| {
            earlier.outcome.receipt().checksum(&job, unit) == earlier.checksum
                && method.check(unit, &earlier.outcome).is_ok()
        };
        if let Some(unit) = left.get(&earlier.name.key).filter(is_sound).cloned() {
            left.remove(&unit.key);
            left.extend(
                follow(&unit, &earlier.outcome.finding).into_iter().map(|part| (part.key.clone(), part)),
            );
            outcomes += 1;
        }
    }

    // A kill may have left half a line, which this ends.
    let mut written = if file.metadata().is_ok_and(|file| file.len() > 0) && !left.is_empty() {
        file.write_all(b"\n")
    } else {
        Ok(())
    };
    let (author, crew) = (
        Author { owner, worker },
        Crew::new(if method.shares_units() { threads } else { threads.min(at_once) }, cancel),
    );
    let ran = catch_panic(|| {
        run_units(method.as_ref(), left.into_values().collect(), crew, |unit, outcome, took| {
            let line = encode_outcome(report(
                &job,
                unit,
                outcome.clone(),
                took,
                Report::FROM_BUNDLE,
                author.clone(),
            ));
            written = std::mem::replace(&mut written, Ok(())).and_then(|()| file.write_all(&line));
            cancel.fetch_or(written.is_err(), Ordering::Relaxed);
            outcomes += 1;
            follow(unit, &outcome.finding)
        })
    });
    written.and_then(|()| file.sync_all()).map_err(unwritable)?;
    let ran = ran.map_err(|panicked| BundleError(panicked.to_string()))?;
    match ran {
        Ok(()) | Err(LocalError::Run(RunError::Cancelled)) => {
            Ok(BundleRun { outcomes, is_finished: ran.is_ok() })
        }
        Err(error) => Err(BundleError(format!("{error}; check the bundle out again"))),
    }
}
