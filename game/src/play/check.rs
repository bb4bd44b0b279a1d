//! Judges numbers as someone wrote them down, and guesses what a slip of the pen meant.

use std::collections::BTreeSet;

use leapcount_formats::Mark;
use leapcount_puzzle::{Board, Cell, Path, Puzzle};

use super::rules::Rules;

const MOST_PROBLEMS: usize = 20;

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is a whole solution.
    Solved,
    /// It keeps the rules, and a move is left.
    Unfinished,
    /// It keeps the rules, but no move is left or the tour does not close.
    Stuck,
    /// It breaks a rule.
    Invalid,
}

/// Something wrong with a game, or a guess at how to mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// A sentence for the player.
    pub text: String,
    /// The cells to point at. There may be none.
    pub cells: Vec<Cell>,
}

/// What [`check()`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked {
    /// How the game stands.
    pub verdict: Verdict,
    /// From 1, for as long as it keeps the rules.
    pub path: Path,
    /// Empty unless the game is stuck or invalid. A long list is cut short, and says so.
    pub problems: Vec<Problem>,
}

struct Checker<'a> {
    puzzle: &'a Puzzle,
    rules: Rules<'a>,
    /// By number, with empty lists at 0 and past the last.
    cells_of: Vec<Vec<Cell>>,
    number_on: Vec<Option<u32>>,
    problems: Vec<Problem>,
}

/// Judges a game by the rules alone, with no search.
///
/// ```
/// use leapcount_formats::Mark;
/// use leapcount_game::play::{Verdict, check};
/// use leapcount_puzzle::Puzzle;
///
/// // 1 . . 2
/// // . . . 3
/// let marks = [(1, 0), (2, 3), (3, 7)].map(|(number, cell)| Mark { number, cell: Ok(cell) });
/// let checked = check(&Puzzle::rectangle(2, 4)?, &marks);
/// assert_eq!(checked.verdict, Verdict::Invalid);
/// assert_eq!(checked.problems[0].text, "3 at 2,4 is not one move from 2 at 1,4");
/// # Ok::<(), leapcount_puzzle::PuzzleError>(())
/// ```
pub fn check(puzzle: &Puzzle, marks: &[Mark]) -> Checked {
    let length = puzzle.cell_count();
    let mut checker = Checker {
        puzzle,
        rules: Rules::of(puzzle),
        cells_of: vec![Vec::new(); length + 2],
        number_on: vec![None; length],
        problems: Vec::new(),
    };
    marks.iter().for_each(|mark| checker.place(mark));
    checker.find_repeats();
    checker.find_missing();
    checker.find_wrong_moves();
    let path = checker.legal_start();
    let verdict = match puzzle.check_solution(&path) {
        _ if !checker.problems.is_empty() => Verdict::Invalid,
        Ok(()) => Verdict::Solved,
        Err(_) if !checker.rules.moves(&path).is_empty() => Verdict::Unfinished,
        Err(_) => {
            let last = format!("{} at {}", path.len(), checker.name(path[path.len() - 1]));
            let text = if path.len() == length {
                format!("{last} is not one move from 1, so the tour does not close")
            } else {
                format!("no move is left from {last}")
            };
            checker.note(text, [path[path.len() - 1]]);
            Verdict::Stuck
        }
    };
    Checked { verdict, path, problems: checker.problems }
}

impl Checker<'_> {
    fn name(&self, cell: Cell) -> String {
        self.puzzle.board().cell_name(cell)
    }

    fn note(&mut self, text: String, cells: impl IntoIterator<Item = Cell>) {
        match self.problems.len() {
            ..MOST_PROBLEMS => self.problems.push(Problem { text, cells: cells.into_iter().collect() }),
            MOST_PROBLEMS => {
                self.problems.push(Problem { text: "there are more problems".into(), cells: Vec::new() })
            }
            _ => {}
        }
    }

    fn place(&mut self, &Mark { number, ref cell }: &Mark) {
        let length = self.puzzle.cell_count();
        let cell = match cell {
            Ok(cell) => *cell,
            Err(place) => {
                return self.note(format!("{number} is at {place}, where the board has no cell"), []);
            }
        };
        if let Some(other) = self.number_on[cell as usize] {
            self.note(format!("{} is used twice, for {other} and {number}", self.name(cell)), [cell]);
        }
        self.number_on[cell as usize].get_or_insert(number);
        if !(1..=length).contains(&(number as usize)) {
            return self.note(
                format!("{number} at {} is out of range; this board takes 1 to {length}", self.name(cell)),
                [cell],
            );
        }
        self.cells_of[number as usize].push(cell);
        if let Some(clue) = self.rules.cell_of[number as usize].filter(|&clue| clue != cell) {
            self.note(
                format!("{number} is at {}, but its clue is at {}", self.name(cell), self.name(clue)),
                [cell, clue],
            );
        } else if let Some(clue) = self.rules.clue_on[cell as usize].filter(|&clue| clue != number) {
            self.note(format!("{number} is at {}, where the clue is {clue}", self.name(cell)), [cell]);
        }
    }

    fn find_repeats(&mut self) {
        for number in 1..self.cells_of.len() {
            let (cells, places) = (self.cells_of[number].clone(), |cells: &[Cell]| {
                cells.iter().take(6).map(|&cell| self.name(cell)).collect::<Vec<_>>().join(" and ")
            });
            match cells.len() {
                0 | 1 => {}
                2 => self.note(format!("{number} appears twice, at {}", places(&cells)), cells),
                times => self.note(format!("{number} appears {times} times, at {}", places(&cells)), cells),
            }
        }
    }

    /// Whether a number on this cell would be one move from each of its neighbours in the count.
    fn fits(&self, number: usize, cell: Cell, cells_of: impl Fn(usize) -> Vec<Cell>) -> bool {
        let reaches = |others: Vec<Cell>| {
            others.is_empty() || others.iter().any(|&other| self.puzzle.is_move(cell, other))
        };
        reaches(cells_of(number - 1)) && reaches(cells_of(number + 1))
    }

    fn fits_now(&self, number: usize, cell: Cell) -> bool {
        self.fits(number, cell, |number| self.cells_of[number].clone())
    }

    /// The highest number that is not a clue.
    fn last_played(&self) -> usize {
        let is_played =
            |&number: &usize| !self.cells_of[number].is_empty() && self.rules.cell_of[number].is_none();
        (1..self.cells_of.len()).rfind(is_played).unwrap_or(0)
    }

    fn find_missing(&mut self) {
        let is_full = self.number_on.iter().all(Option::is_some);
        let last = if is_full { self.puzzle.cell_count() } else { self.last_played() };
        let missing: Vec<usize> = (1..=last).filter(|&number| self.cells_of[number].is_empty()).collect();
        for run in missing.chunk_by(|a, b| a + 1 == *b).take(MOST_PROBLEMS + 1) {
            match (run, self.home_of(run[0])) {
                ([number], Some(cell)) => {
                    let instead = self.number_on[cell as usize]
                        .map_or(String::new(), |other| format!(", in place of {other}"));
                    self.note(
                        format!("{number} is missing; it fits at {}{instead}", self.name(cell)),
                        [cell],
                    );
                }
                ([number], None) => self.note(format!("{number} is missing"), []),
                _ => self.note(format!("{} to {} are missing", run[0], run[run.len() - 1]), []),
            }
        }
    }

    /// A cell where a missing number fits: one with a wrong number if there is one, or an empty one.
    fn home_of(&self, number: usize) -> Option<Cell> {
        let beside = self.cells_of[number - 1].iter().chain(&self.cells_of[number + 1]).take(8);
        let near: BTreeSet<Cell> = beside.flat_map(|&cell| self.puzzle.neighbours(cell)).copied().collect();
        let doubt = |cell: Cell| match self.number_on[cell as usize].map(|other| other as usize) {
            None => Some(1),
            Some(other) if !(1..=self.puzzle.cell_count()).contains(&other) => Some(3),
            Some(other) => {
                (self.cells_of[other].len() > 1).then(|| if self.fits_now(other, cell) { 0 } else { 2 })
            }
        };
        near.into_iter()
            .filter(|&cell| self.fits_now(number, cell))
            .filter_map(|cell| Some((doubt(cell)?, cell)))
            .max()
            .map(|(_, cell)| cell)
    }

    fn find_wrong_moves(&mut self) {
        let only = |number: usize| {
            self.cells_of[number].first().copied().filter(|_| self.cells_of[number].len() == 1)
        };
        // A game that stops short of a clue is stuck, but has broken no rule.
        let stops_short = |number: usize| {
            self.rules.cell_of[number + 1].is_some()
                && number >= self.last_played()
                && self.number_on.contains(&None)
        };
        let is_wrong = |&number: &usize| {
            only(number)
                .zip(only(number + 1))
                .is_some_and(|(a, b)| !self.puzzle.is_move(a, b) && !stops_short(number))
        };
        let wrong: Vec<usize> = (1..self.puzzle.cell_count()).filter(is_wrong).collect();
        let swap = self.mending_swap(&wrong);
        for &number in wrong.iter().take(MOST_PROBLEMS + 1) {
            let [a, b] = [number, number + 1].map(|number| self.cells_of[number][0]);
            let rule = match self.puzzle.board() {
                Board::Graph(graph) if graph.is_apart() => "is joined to",
                _ => "is not one move from",
            };
            self.note(
                format!("{} at {} {rule} {number} at {}", number + 1, self.name(b), self.name(a)),
                [a, b],
            );
        }
        if let Some(numbers @ [a, b]) = swap {
            self.note(
                format!("swapping {a} and {b} would mend that"),
                numbers.map(|number| self.cells_of[number][0]),
            );
        }
    }

    /// Two numbers whose exchange makes every wrong move right.
    fn mending_swap(&self, wrong: &[usize]) -> Option<[usize; 2]> {
        let first = *wrong.first().filter(|_| wrong.len() <= 4)?;
        let others =
            |a| (1..=self.puzzle.cell_count()).filter(|&b| self.cells_of[b].len() == 1).map(move |b| [a, b]);
        let mends = |&[a, b]: &[usize; 2]| {
            let swapped = |number| {
                self.cells_of[if number == a {
                    b
                } else if number == b {
                    a
                } else {
                    number
                }]
                .clone()
            };
            wrong.iter().all(|&number| [a, b].iter().any(|moved| (number..=number + 1).contains(moved)))
                && [a, b].iter().all(|&moved| self.fits(moved, swapped(moved)[0], swapped))
        };
        [first, first + 1].into_iter().flat_map(others).find(mends).map(|[a, b]| [a.min(b), a.max(b)])
    }

    fn legal_start(&self) -> Path {
        let mut path = Path::new();
        for (number, cells) in self.cells_of.iter().enumerate().skip(1) {
            let is_legal = |&&cell: &&Cell| {
                self.number_on[cell as usize] == Some(number as u32)
                    && self.rules.allow(number, cell)
                    && path.last().is_none_or(|&head| self.puzzle.is_move(head, cell))
            };
            let Some(&cell) = cells.iter().find(is_legal) else { break };
            path.push(cell);
        }
        path
    }
}
