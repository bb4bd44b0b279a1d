//! Real-size units give the bytes that they always gave. A fleet may mix versions, and one changed
//! byte would quarantine its honest workers.
//!
//! The files in `tests/golden` were written by release 0.1.0, or with a later engine when it was
//! new, and are never made again. A change that alters them needs a new engine number or sampler name.

use std::collections::VecDeque;
use std::sync::Arc;

use leapcount_engine::{
    Crew, Method, bound_settings, dfs_settings, estimate_settings, frontier_settings, prepare,
};
use leapcount_methods::{MethodKind, Tuning, bound, covers, dfs, estimate, frontier, loops, subsets};
use leapcount_shared::bound::Task;
use leapcount_shared::dfs::{Interval, Term};
use leapcount_shared::estimate::{EstimateSettings, SamplerName};
use leapcount_shared::{Clue, Job, MethodSettings, Puzzle, Unit};

use crate::puzzles::{GO_ON, latest, rectangle};
use crate::wrapped::torus;

const LEAPS: &str = "3,0+2,2";

/// A job's text and hash, and then a line for each unit that is run.
struct Transcript {
    job: Job,
    method: Arc<dyn Method>,
    lines: Vec<String>,
}

impl Transcript {
    fn of(puzzle: Puzzle, settings: MethodSettings) -> Self {
        Self::of_job(Job::new(puzzle, settings))
    }

    fn of_job(job: Job) -> Self {
        let method = prepare(&job).unwrap();
        let lines = vec![
            job.text().into(),
            format!("job {}", job.hash()),
            format!("roots {}", digest(&method.roots())),
        ];
        Self { job, method, lines }
    }

    fn roots(&self) -> Vec<Unit> {
        self.method.roots()
    }

    /// Returns the units that follow.
    fn run(&mut self, unit: &Unit) -> Vec<Unit> {
        let outcome = self.method.run(unit, GO_ON).unwrap();
        assert_eq!(self.method.check(unit, &outcome), Ok(()));
        let parts = self.method.split(unit, &outcome.finding);
        self.lines.push(format!(
            "unit {} count {} work {} checksum {} parts {}",
            unit.key,
            outcome.finding.count,
            outcome.finding.work,
            outcome.receipt().checksum(&self.job, unit),
            digest(&parts)
        ));
        parts
    }

    /// Runs these units and all that follow from them, breadth first, leaving out the unwanted.
    fn run_tree(&mut self, units: Vec<Unit>, is_wanted: impl Fn(&Unit) -> bool) {
        let mut waiting = VecDeque::from(units);
        while let Some(unit) = waiting.pop_front() {
            if is_wanted(&unit) {
                waiting.extend(self.run(&unit));
            }
        }
    }

    #[track_caller]
    fn assert_matches(&self, name: &str) {
        let path = format!("{}/tests/golden/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        let golden = std::fs::read_to_string(&path).unwrap_or_else(|_| {
            panic!("{path} is missing; for a new engine, it would hold:\n{}\n", self.lines.join("\n"))
        });
        for (number, (line, golden_line)) in (1..).zip(self.lines.iter().zip(golden.lines())) {
            assert_eq!(line, golden_line, "{path}:{number}");
        }
        assert_eq!(self.lines.len(), golden.lines().count(), "the number of lines in {path}");
    }
}

/// How many units there are, and a hash of their keys, ranks and bodies.
fn digest(units: &[Unit]) -> String {
    let mut hasher = blake3::Hasher::new();
    for Unit { key, rank, body } in units {
        for field in [&key.0[..], &rank.to_le_bytes(), body] {
            hasher.update(&(field.len() as u64).to_le_bytes()).update(field);
        }
    }
    format!("{}:{:.16}", units.len(), hasher.finalize().to_hex())
}

fn ten_by_ten_with_a_clue_in_mid_path() -> Puzzle {
    let clues = vec![Clue { number: 1, cell: 0 }, Clue { number: 50, cell: 55 }];
    Puzzle::new(Puzzle::default().board().clone(), clues, false).unwrap()
}

#[test]
fn dfs_of_10x10_from_a_root_and_from_where_it_stopped() {
    let mut transcript = Transcript::of(Puzzle::default(), dfs_settings(None));
    let parts = transcript.run(&transcript.roots()[0]);
    transcript.run(&parts[0]);
    transcript.assert_matches("dfs-10x10");
}

#[test]
fn dfs_of_10x10_in_a_symmetric_trunk() {
    let mut transcript = Transcript::of(Puzzle::default(), dfs_settings(None));
    let is_symmetric =
        |unit: &Unit| matches!(Interval::from_unit(unit).unwrap().trunk.term, Term::FixedBy(_));
    transcript.run(&transcript.roots().into_iter().find(is_symmetric).unwrap());
    transcript.assert_matches("dfs-10x10-symmetric");
}

/// Its first units are small, so that one line of them can be followed until it has stopped growing.
#[test]
fn dfs_2_of_10x10_through_its_generations() {
    let usual = of_method(&dfs::METHOD, Puzzle::default(), &[]).job;
    let text = usual.text().replace(r#""engine":2,"unit_nodes":33554432"#, r#""engine":2,"unit_nodes":256"#);
    let mut transcript = Transcript::of_job(Job::parse(text).unwrap());
    let mut unit = transcript.roots().remove(0);
    for _ in 0..52 {
        unit = transcript.run(&unit).pop().unwrap();
    }
    transcript.assert_matches("dfs2-10x10");
}

/// The units are small, so that each root and both of its parts can be run.
fn first_units_of_every_trunk(puzzle: Puzzle, unit_nodes: u64) -> Transcript {
    let mut transcript = Transcript::of(puzzle, dfs_settings(Some(unit_nodes)));
    for root in transcript.roots() {
        for part in transcript.run(&root) {
            transcript.run(&part);
        }
    }
    transcript
}

#[test]
fn dfs_of_10x10_in_every_trunk() {
    first_units_of_every_trunk(Puzzle::default(), 1 << 15).assert_matches("dfs-10x10-trunks");
}

#[test]
fn dfs_of_closed_10x10() {
    first_units_of_every_trunk(rectangle(10, 10, LEAPS, true), 1 << 18).assert_matches("dfs-10x10-closed");
}

#[test]
fn dfs_of_10x10_with_a_clue_in_mid_path() {
    first_units_of_every_trunk(ten_by_ten_with_a_clue_in_mid_path(), 1 << 18)
        .assert_matches("dfs-10x10-clues");
}

fn first_batch(puzzle: Puzzle, settings: EstimateSettings) -> Transcript {
    let mut transcript = Transcript::of(puzzle, MethodSettings::Estimate(settings));
    transcript.run(&transcript.roots()[0]);
    transcript
}

#[test]
fn estimate_of_10x10_by_beliefs() {
    let settings = estimate_settings(&Puzzle::default(), None, 1);
    first_batch(Puzzle::default(), settings).assert_matches("estimate-10x10-beliefs");
}

#[test]
fn estimate_of_closed_10x10_by_beliefs() {
    let puzzle = rectangle(10, 10, LEAPS, true);
    let settings = EstimateSettings { unit_samples: 10_000, ..estimate_settings(&puzzle, None, 2) };
    first_batch(puzzle, settings).assert_matches("estimate-10x10-closed");
}

#[test]
fn estimate_of_10x10_by_walks() {
    let settings = estimate_settings(&Puzzle::default(), Some(SamplerName::Walk), 1);
    first_batch(Puzzle::default(), EstimateSettings { unit_samples: 30_000, ..settings })
        .assert_matches("estimate-10x10-walk");
}

#[test]
fn estimate_of_10x10_with_a_clue_in_mid_path() {
    let puzzle = ten_by_ten_with_a_clue_in_mid_path();
    let settings = EstimateSettings { unit_samples: 30_000, ..estimate_settings(&puzzle, None, 3) };
    first_batch(puzzle, settings).assert_matches("estimate-10x10-clues");
}

fn first_rungs(puzzle: Puzzle, rungs: u16) -> Transcript {
    let settings = bound_settings(&puzzle, 1, 4 << 20).unwrap();
    let mut transcript = Transcript::of(puzzle, MethodSettings::Bound(settings));
    transcript.run_tree(transcript.roots(), |unit| Task::from_unit(unit).unwrap().rung() < rungs);
    transcript
}

/// In both rungs the subgraph that wins was annealed afresh.
#[test]
fn bound_of_10x10_in_its_first_two_rungs() {
    first_rungs(Puzzle::default(), 2).assert_matches("bound-10x10");
}

/// Here the subgraph that wins the second rung was annealed from the first's.
#[test]
fn bound_of_closed_10x10_in_its_first_two_rungs() {
    first_rungs(rectangle(10, 10, LEAPS, true), 2).assert_matches("bound-10x10-closed");
}

/// The job's text holds the orders, so this pins the search for them too.
fn whole_sweep(puzzle: Puzzle, unit_bytes: u64) -> Transcript {
    let (settings, _) = frontier_settings(&puzzle, 1, unit_bytes, Crew::alone(GO_ON)).unwrap();
    let mut transcript = Transcript::of(puzzle, MethodSettings::Frontier(settings));
    transcript.run_tree(transcript.roots(), |_| true);
    transcript
}

#[test]
fn frontier_of_7x7_in_slices() {
    whole_sweep(rectangle(7, 7, LEAPS, false), 512 << 10).assert_matches("frontier-7x7-sliced");
}

/// Its pairings have more tips than the tables hold.
#[test]
fn frontier_of_7x7_in_one_piece() {
    whole_sweep(rectangle(7, 7, LEAPS, false), 256 << 20).assert_matches("frontier-7x7");
}

#[test]
fn frontier_whose_counts_outgrow_256_bits() {
    whole_sweep(rectangle(2, 128, "king+2,0+2,1", true), 256 << 20).assert_matches("frontier-2x128-closed");
}

fn by_engine_2(puzzle: Puzzle, unit_bytes: u64) -> Transcript {
    let settings = latest(&frontier::METHOD, &puzzle, 1, unit_bytes).unwrap();
    let mut transcript = Transcript::of(puzzle, settings);
    transcript.run_tree(transcript.roots(), |_| true);
    transcript
}

#[test]
fn frontier_2_of_7x8_in_slices() {
    by_engine_2(rectangle(7, 8, LEAPS, false), 4 << 20).assert_matches("frontier2-7x8-sliced");
}

/// Its counts take several words, and outgrow the model's memory in mid-sweep.
#[test]
fn frontier_2_of_a_long_board_in_little_memory() {
    by_engine_2(rectangle(6, 30, "king", true), 96 << 10).assert_matches("frontier2-6x30-king");
}

#[test]
fn frontier_2_of_9x9_down_its_first_cuts() {
    let puzzle = rectangle(9, 9, LEAPS, false);
    let settings = latest(&frontier::METHOD, &puzzle, 1, 256 << 20).unwrap();
    let mut transcript = Transcript::of(puzzle, settings);
    let mut unit = transcript.roots().remove(0);
    for _ in 0..3 {
        unit = transcript.run(&unit).remove(1);
    }
    transcript.assert_matches("frontier2-9x9");
}

#[test]
fn bound_2_of_10x10_in_its_first_rung() {
    let settings = latest(&bound::METHOD, &Puzzle::default(), 1, 16 << 20).unwrap();
    let mut transcript = Transcript::of(Puzzle::default(), settings);
    let mut first_rung = transcript.run(&transcript.roots()[0]);
    let _choice_of_the_second = first_rung.pop();
    transcript.run_tree(first_rung, |_| true);
    transcript.assert_matches("bound2-10x10");
}

fn of_method(method: &MethodKind, puzzle: Puzzle, settings: &[(&str, &str)]) -> Transcript {
    let mut tuning = Tuning::default();
    settings.iter().for_each(|(name, value)| tuning.set(name, value));
    Transcript::of_job(Job::choose(method, &puzzle, &tuning, Crew::alone(GO_ON)).unwrap())
}

#[test]
fn covers_of_10x10_down_its_first_cuts() {
    let mut transcript = of_method(&covers::METHOD, Puzzle::default(), &[]);
    let mut unit = transcript.roots().remove(0);
    for _ in 0..2 {
        unit = transcript.run(&unit).remove(1);
    }
    transcript.assert_matches("covers-10x10");
}

#[test]
fn covers_of_8x8_in_slices() {
    let mut transcript = of_method(&covers::METHOD, rectangle(8, 8, LEAPS, false), &[("unit-memory", "16M")]);
    transcript.run_tree(transcript.roots(), |_| true);
    transcript.assert_matches("covers-8x8");
}

fn three_batches(method: &MethodKind, puzzle: Puzzle) -> Transcript {
    let mut transcript = of_method(method, puzzle, &[("samples", "20001"), ("unit-samples", "8192")]);
    transcript.run_tree(transcript.roots(), |_| true);
    transcript
}

#[test]
fn estimate_2_of_10x10() {
    three_batches(&estimate::METHOD, Puzzle::default()).assert_matches("estimate2-10x10");
}

/// Its cells have too many moves for the unrolled loops, and it is resampled less often than a small board.
#[test]
fn estimate_2_of_a_large_closed_board() {
    let settings = [("samples", "100")];
    let mut transcript = of_method(&estimate::METHOD, rectangle(20, 20, "king+knight", true), &settings);
    transcript.run_tree(transcript.roots(), |_| true);
    transcript.assert_matches("estimate2-20x20-closed");
}

#[test]
fn loops_of_10x10() {
    three_batches(&loops::METHOD, Puzzle::default()).assert_matches("loops-10x10");
}

#[test]
fn subsets_of_a_dense_board() {
    let mut transcript = of_method(&subsets::METHOD, rectangle(4, 5, "king+knight", false), &[]);
    transcript.run_tree(transcript.roots(), |_| true);
    transcript.assert_matches("subsets-4x5");
}

#[test]
fn frontier_2_of_a_torus() {
    let mut transcript = of_method(&frontier::METHOD, Puzzle::open(torus(6, 6, "wazir")), &[]);
    transcript.run_tree(transcript.roots(), |_| true);
    transcript.assert_matches("frontier2-6x6-torus");
}
