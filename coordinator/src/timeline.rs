//! A few hundred moments of each job's life, for plots.

use leapcount_shared::{JobStatus, Magnitude};

use crate::change::Change;
use crate::moment::Moment;

const MOST_MOMENTS: usize = 240;
/// A job that stands still gets a moment this often, so that the pause shows.
const IDLE_MILLIS: u64 = 60_000;

#[derive(Default)]
pub(crate) struct Timeline(pub(crate) Vec<Moment>);

impl Timeline {
    pub(crate) fn is_due(&self, units_done: u64, is_running: bool, unix_millis: u64) -> bool {
        self.0.last().is_none_or(|last| {
            last.units_done != units_done || is_running && unix_millis >= last.unix_millis + IDLE_MILLIS
        })
    }

    /// When it is full, the moment with the closest neighbours goes, which keeps them evenly spread.
    pub(crate) fn record(&mut self, status: &JobStatus, unix_millis: u64, changes: &mut Vec<Change>) {
        let (id, moments) = (status.id, &mut self.0);
        let moment = Moment {
            // The wall clock may be set back.
            unix_millis: unix_millis.max(moments.last().map_or(0, |last| last.unix_millis + 1)),
            units_done: status.units_done,
            core_seconds: status.core_seconds,
            log10: status.totals.rough().filter(|total| !total.is_zero()).map(Magnitude::log10),
            relative_error: status.totals.estimate().and_then(|estimate| estimate.relative_error()),
        };
        moments.push(moment);
        changes.push(Change::Moment { id, moment });
        let crowded = (1..moments.len() - 1)
            .min_by_key(|&index| moments[index + 1].unix_millis - moments[index - 1].unix_millis);
        if let Some(index) = crowded.filter(|_| moments.len() > MOST_MOMENTS) {
            changes.push(Change::MomentDropped { id, unix_millis: moments.remove(index).unix_millis });
        }
    }
}
