//! Results as JSON. Exact counts are decimal strings, because they pass 2^53.

use leapcount_shared::{Board, Cell, JobStatus, Status, Totals, WorkerStatus};
use num_bigint::BigUint;
use serde_json::{Value, json};

pub(crate) fn totals(totals: &Totals, closed: bool) -> Value {
    let count = |count: &Option<BigUint>| count.as_ref().map(BigUint::to_string);
    match totals {
        Totals::Exact(exact) => {
            let mut fields = json!({
                "solutions": exact.solutions.to_string(),
                "up_to_symmetry": count(&exact.up_to_symmetry),
                "canonical": count(&exact.canonical),
                "canonical_at_least": exact.canonical_at_least.to_string(),
            });
            if closed {
                fields["cycles"] = count(&exact.cycles).into();
            }
            fields
        }
    }
}

/// The fields of both objects.
pub(crate) fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

fn job(status: &JobStatus) -> Value {
    let fields = json!({
        "id": status.id,
        "method": status.job.method().name(),
        "puzzle": status.job.puzzle().to_string(),
        "state": status.state.to_string(),
        "weight": status.weight,
        "units_done": status.units_done,
        "units_leased": status.units_leased,
        "units_waiting": status.units_waiting,
        "root": status.root.to_string(),
        "work": status.work.to_string(),
        "core_seconds": status.core_seconds,
        "cores": status.cores,
        "samples_kept": status.samples_kept,
    });
    joined(fields, totals(&status.totals, status.job.puzzle().is_closed()))
}

pub(crate) fn status(status: &Status) -> Value {
    let worker =
        |WorkerStatus { name, threads, units_leased, units_done, seconds_since_seen }: &WorkerStatus| {
            json!({
                "name": name,
                "threads": threads,
                "units_leased": units_leased,
                "units_done": units_done,
                "seconds_since_seen": seconds_since_seen,
            })
        };
    json!({
        "jobs": status.jobs.iter().map(job).collect::<Value>(),
        "workers": status.workers.iter().map(worker).collect::<Value>(),
        "hold": status.hold,
    })
}

/// `[row, column]` from 1 for each cell, or the vertices' names.
pub(crate) fn path(board: &Board, path: &[Cell]) -> Value {
    let cell = |&cell: &Cell| match board {
        Board::Grid(grid) => json!([grid.place(cell).0 + 1, grid.place(cell).1 + 1]),
        Board::Graph(_) => json!(board.cell_name(cell)),
    };
    path.iter().map(cell).collect()
}
