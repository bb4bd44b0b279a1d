//! Results as JSON. Exact counts are decimal strings, because they pass 2^53.

use leapcount_shared::{
    Board, Cell, JobStatus, Magnitude, OwnerStatus, Puzzle, Quarantine, Status, Totals, WorkerStatus,
};
use num_bigint::BigUint;
use serde_json::{Value, json};

use crate::outlook::job_outlook;

/// `None` past the range of a double.
pub fn number(value: Magnitude) -> Option<f64> {
    Some(value.to_f64()).filter(|number| number.is_finite())
}

pub fn totals(totals: &Totals, puzzle: &Puzzle) -> Value {
    let count = |count: &Option<BigUint>| count.as_ref().map(BigUint::to_string);
    match totals {
        Totals::Bound(bound) => json!({
            "at_least": bound.at_least.to_string(),
            "is_exact": bound.is_exact(),
            "left_out": bound.left_out.iter().map(|cells| path(puzzle.board(), cells)).collect::<Value>(),
            "all_slices_counted": bound.is_complete,
        }),
        Totals::Estimate(estimate) => {
            let error =
                estimate.mean().zip(estimate.relative_error()).map(|(mean, error)| mean * error.into());
            json!({
                "estimate": estimate.mean().and_then(number),
                "std_error": error.filter(|_| estimate.mean().and_then(number).is_some()).and_then(number),
                "log10_estimate": estimate.mean().map(Magnitude::log10),
                "relative_error": estimate.relative_error(),
                "samples": estimate.moments.samples,
                "seed": estimate.seed,
                "warning": crate::text::warning(estimate),
            })
        }
        Totals::Exact(exact) => {
            let mut fields = json!({
                "solutions": exact.solutions.to_string(),
                "up_to_symmetry": count(&exact.up_to_symmetry),
                "canonical": count(&exact.canonical),
                "canonical_at_least": exact.canonical_at_least.to_string(),
            });
            if puzzle.is_closed() {
                fields["cycles"] = count(&exact.cycles).into();
            }
            fields
        }
    }
}

/// The fields of both objects.
pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

pub fn job(status: &JobStatus) -> Value {
    let outlook = job_outlook(status);
    let fields = json!({
        "id": status.id,
        "method": status.job.method().name(),
        "puzzle": status.job.puzzle().to_string(),
        "state": status.state.to_string(),
        "weight": status.weight,
        "units_done": status.units_done,
        "replicas": status.replicas,
        "units_confirmed": status.units_confirmed,
        "units_unsettled": status.units_unsettled,
        "waiting_for": status.waiting_for,
        "confirmed": totals(&status.confirmed, status.job.puzzle()),
        "units_leased": status.units_leased,
        "units_waiting": status.units_waiting,
        "root": status.root.to_string(),
        "work": status.work.to_string(),
        "core_seconds": status.core_seconds,
        "cores": status.cores,
        "share_done": outlook.map(|outlook| outlook.share_done),
        "core_seconds_left": outlook.and_then(|outlook| number(outlook.core_seconds_left)),
        "samples_kept": status.samples_kept,
    });
    let proof = status.is_proven().map_or(Value::Null, |is_proven| json!({ "is_proven": is_proven }));
    joined(joined(fields, totals(&status.totals, status.job.puzzle())), proof)
}

pub fn status(status: &Status) -> Value {
    let worker = |worker: &WorkerStatus| {
        json!({
            "name": worker.author.worker,
            "owner": worker.author.owner,
            "threads": worker.threads,
            "units_leased": worker.units_leased,
            "units_done": worker.units_done,
            "units_per_minute": worker.units_per_minute,
            "seconds_since_seen": worker.seconds_since_seen,
        })
    };
    let owner = |owner: &OwnerStatus| json!({ "name": owner.name, "units_done": owner.units_done, "core_seconds": owner.core_seconds });
    let quarantine = |Quarantine { author, reason }: &Quarantine| json!({ "name": author.worker, "owner": author.owner, "reason": reason });
    json!({
        "jobs": status.jobs.iter().map(job).collect::<Value>(),
        "workers": status.workers.iter().map(worker).collect::<Value>(),
        "owners": status.owners.iter().map(owner).collect::<Value>(),
        "quarantined": status.quarantined.iter().map(quarantine).collect::<Value>(),
        "hold": status.hold,
    })
}

/// `[row, column]` from 1 for each cell, or the vertices' names.
pub fn path(board: &Board, path: &[Cell]) -> Value {
    let cell = |&cell: &Cell| match board {
        Board::Grid(grid) => json!([grid.place(cell).0 + 1, grid.place(cell).1 + 1]),
        Board::Graph(_) => json!(board.cell_name(cell)),
    };
    path.iter().map(cell).collect()
}

/// Rows of counts, with `null` in a hole; for a graph, an object by the vertices' names.
pub fn by_cell(board: &Board, counts: &[BigUint]) -> Value {
    match board {
        Board::Grid(grid) => {
            let count = |row, column| Some(counts[grid.cell_at(row, column)? as usize].to_string());
            (0..grid.rows())
                .map(|row| (0..grid.columns()).map(|column| count(row, column)).collect::<Value>())
                .collect()
        }
        Board::Graph(graph) => {
            graph.names().iter().zip(counts).map(|(name, count)| (name.clone(), count.to_string())).collect()
        }
    }
}
