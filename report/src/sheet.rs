//! Pages to print, as one HTML file that needs no other.

use leapcount_shared::formats::{Picture, escape_markup};
use leapcount_shared::{Board, Clue, Moves, Path, Puzzle, Wrap};

/// How many blank grids or answers fill a page.
pub const GRIDS_A_PAGE: usize = 12;
const PUZZLES_A_PAGE: usize = 6;
/// A larger board is too small to write in, once it is printed.
pub const MAX_CELLS: usize = 2500;

/// Fits both A4 and US Letter.
const STYLE: &str = "@page { margin: 10mm }
body { margin: 0; font: 11pt system-ui, sans-serif; color: #112; background: #fff }
section { box-sizing: border-box; width: 188mm; height: 256mm; margin: 0 auto; display: flex; flex-direction: column; break-inside: avoid }
section + section { break-before: page }
h1 { margin: 0; font-size: 14pt }
p { margin: 1mm 0 3mm; color: #445 }
div { flex: 1; min-height: 0; display: grid; gap: 3mm }
figure { margin: 0; min-height: 0; min-width: 0; display: flex; flex-direction: column; text-align: center; font-size: 9pt }
svg { flex: 1; min-height: 0; width: 100%; height: auto }
@media screen { section { margin: 10mm auto } }";

/// Copies of the puzzle, with its clues.
pub fn blank(puzzle: &Puzzle, grids: usize) -> String {
    let picture = Picture { board: puzzle.board(), clues: puzzle.clues(), path: &[] };
    document(&pages(&puzzle.to_string(), &rules(puzzle), &vec![picture; grids], GRIDS_A_PAGE, false))
}

/// Each puzzle is its clues and its one solution. The answers are on pages of their own.
pub fn with_answers(puzzle: &Puzzle, made: &[(Vec<Clue>, Path)]) -> String {
    let board = puzzle.board();
    let questions: Vec<Picture<'_>> =
        made.iter().map(|(clues, _)| Picture { board, clues, path: &[] }).collect();
    let answers: Vec<Picture<'_>> = made.iter().map(|(clues, path)| Picture { board, clues, path }).collect();
    let task = format!("{} Each puzzle has exactly one solution.", rules(puzzle));
    document(
        &(pages("Puzzles", &task, &questions, PUZZLES_A_PAGE, true)
            + &pages("Answers", "", &answers, GRIDS_A_PAGE, true)),
    )
}

/// The rules in a sentence.
pub fn rules(puzzle: &Puzzle) -> String {
    let rule = match puzzle.board() {
        Board::Graph(graph) if graph.is_apart() => "so that no line joins two consecutive numbers".into(),
        Board::Graph(_) => "so that a line joins each number to the next".into(),
        Board::Grid(grid) if *grid.moves() == Moves::default() => {
            "each 3 cells straight or 2 cells diagonally from the last".into()
        }
        Board::Grid(grid) => format!("each one move ({}) from the last", grid.moves()),
    };
    let closing = if puzzle.is_closed() { " The same rule holds from the last number to 1." } else { "" };
    let wrapping = match puzzle.board().wrap() {
        None => "",
        Some(Wrap::Rows) => " The first row follows the last.",
        Some(Wrap::Columns) => " The first column follows the last.",
        Some(_) => " The first row and column follow the last.",
    };
    format!("Fill in 1 to {}, {rule}.{wrapping}{closing}", puzzle.cell_count())
}

fn pages(title: &str, task: &str, pictures: &[Picture<'_>], a_page: usize, are_numbered: bool) -> String {
    let on_a_page = pictures.len().min(a_page);
    let columns = [2, 6, 12].iter().position(|&most| on_a_page <= most).map_or(3, |index| index + 1);
    let layout = format!(
        "grid-template: repeat({}, minmax(0, 1fr)) / repeat({columns}, minmax(0, 1fr))",
        on_a_page.div_ceil(columns)
    );
    let figure = |(number, picture): (usize, &Picture<'_>)| {
        let caption = if are_numbered { format!("<figcaption>{number}</figcaption>") } else { String::new() };
        format!("<figure>{}{caption}</figure>\n", picture.svg())
    };
    let figures: Vec<String> = (1..).zip(pictures).map(figure).collect();
    let [title, task] = [title, task].map(escape_markup);
    figures
        .chunks(a_page)
        .map(|page| {
            format!(
                "<section><h1>{title}</h1><p>{task}</p><div style=\"{layout}\">\n{}</div></section>\n",
                page.concat()
            )
        })
        .collect()
}

fn document(pages: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>leapcount sheet</title>\n<style>\n{STYLE}\n</style>\n{pages}</html>\n"
    )
}
