use std::sync::atomic::AtomicBool;

use leapcount_engine::{Crew, dfs_settings, prepare, run_locally};
use leapcount_ledger::{Tiling, TilingError};
use leapcount_shared::dfs::{EndWeights, Interval, Term, Trunk};
use leapcount_shared::{Board, Clue, Finding, Grid, Job, Puzzle, Unit};

type Ledger = Vec<(Unit, Finding)>;

fn finished(side: usize, moves: &str, clues: &[(u32, u32)], closed: bool) -> (Job, Ledger) {
    let board = Board::Grid(Grid::rectangle(side, side, moves.parse().unwrap()).unwrap());
    let clues = clues.iter().map(|&(number, cell)| Clue { number, cell }).collect();
    let job = Job::new(Puzzle::new(board, clues, closed).unwrap(), dfs_settings(Some(150)));
    let mut ledger = Ledger::new();
    let method = prepare(&job).unwrap();
    let keep = |unit: &Unit, finding: &Finding| (unit.clone(), finding.clone());
    run_locally(method.as_ref(), Crew::alone(&AtomicBool::new(false)), |unit, outcome, _| {
        ledger.push(keep(unit, &outcome.finding));
    })
    .unwrap();
    ledger.sort_by(|a, b| a.0.key.cmp(&b.0.key));
    (job, ledger)
}

fn jobs() -> [(Job, Ledger); 5] {
    [
        finished(5, "3,0+2,2", &[], false),
        finished(5, "3,0+2,2", &[], true),
        finished(5, "3,0+2,2", &[(13, 12)], false),
        finished(5, "wazir", &[(1, 0), (25, 24)], false),
        finished(4, "wazir", &[], true),
    ]
}

fn check(job: &Job, ledger: &Ledger) -> Result<(), TilingError> {
    let mut tiling = Tiling::new(job);
    ledger.iter().try_for_each(|(unit, finding)| tiling.add(unit, Some(finding)))?;
    tiling.finish()
}

fn rewritten(ledger: &Ledger, rewrite: impl Fn(Interval) -> Option<Interval>) -> Ledger {
    let row = |(unit, finding): &(Unit, Finding)| {
        Some((rewrite(Interval::from_unit(unit)?)?.to_unit(0), finding.clone()))
    };
    ledger.iter().filter_map(row).collect()
}

fn trunk_count(ledger: &Ledger) -> u32 {
    Interval::from_unit(&ledger.last().unwrap().0).unwrap().trunk_index + 1
}

#[test]
fn fails_on_any_dropped_or_doubled_unit() {
    for (job, ledger) in jobs() {
        assert_eq!(check(&job, &ledger), Ok(()));
        for index in 0..ledger.len() {
            let (mut dropped, mut doubled) = (ledger.clone(), ledger.clone());
            doubled.insert(index, dropped.remove(index));
            assert!(check(&job, &dropped).is_err(), "{} without {index}", job.puzzle());
            assert!(check(&job, &doubled).unwrap_err().to_string().contains("overlaps"));
        }
    }
}

#[test]
fn fails_on_a_trunk_that_is_missing_though_the_rest_are_renumbered() {
    for (job, ledger) in jobs() {
        for gone in 0..trunk_count(&ledger) {
            let close_up = |interval: Interval| {
                let trunk_index = interval.trunk_index - u32::from(interval.trunk_index > gone);
                (interval.trunk_index != gone).then_some(Interval { trunk_index, ..interval })
            };
            assert!(check(&job, &rewritten(&ledger, close_up)).is_err(), "{} without {gone}", job.puzzle());
        }
    }
}

#[test]
fn fails_on_any_wrong_symmetry_weight() {
    let forgeries: [fn(&mut Trunk); 3] = [
        |trunk| trunk.weight *= 2,
        |trunk| trunk.weight -= 1,
        |trunk| match &mut trunk.term {
            Term::All(ends) => *ends = EndWeights::new(&[2; 25]),
            Term::FixedBy(symmetry) => symmetry.renumbering.reversed ^= true,
        },
    ];
    for (job, ledger) in jobs() {
        for (wrong, forge) in
            (0..trunk_count(&ledger)).flat_map(|index| forgeries.map(|forge| (index, forge)))
        {
            let forged = rewritten(&ledger, |mut interval| {
                if interval.trunk_index == wrong {
                    forge(&mut interval.trunk);
                }
                Some(interval)
            });
            assert!(check(&job, &forged).is_err(), "{}, trunk {wrong}", job.puzzle());
        }
    }
}
