//! Games written as chess squares: `a5 c4 e5`, `1. Na5 2. Nc4` or `a5-c4`. Rank 1 is the bottom row.

use leapcount_puzzle::Grid;

use super::filling::{Expected, Filling};
use crate::error::{FormatError, FormatErrorKind};
use crate::read::graph::is_whole_number;
use crate::read::limits::MOST_ENTRIES_IN_ALL;
use crate::read::notes::{shown, skipped};

const WORDS_TO_SNIFF: usize = 400;

struct Game {
    line: usize,
    squares: Vec<(usize, usize)>,
    /// Those that are written between its squares.
    numbers: Vec<u32>,
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Such as `Tour`, and unlike the faulty square `a0`.
fn is_label(word: &str) -> bool {
    !word.contains(|mark: char| mark.is_ascii_digit())
}

/// Its file and rank, from 1. A piece's letter may stand before it.
fn square(word: &str) -> Option<(usize, usize)> {
    let without_piece = word.strip_prefix(['N', 'K', 'S']).and_then(Grid::square_named);
    without_piece.or_else(|| Grid::square_named(word)).filter(|&(_, rank)| rank <= Grid::MAX_SIDE)
}

/// `None` unless squares are most of the text, and most of its numbers are in them. A blank line ends a game.
pub(super) fn tours(text: &str, expected: &Expected) -> Option<Result<Vec<Filling>, FormatError>> {
    let beginning = &text[..text.floor_char_boundary(8 * WORDS_TO_SNIFF)];
    let squares = words(beginning).filter_map(square).count();
    let numbers = words(beginning).filter(|word| is_whole_number(word)).count();
    let others = words(beginning).count() - squares - numbers;
    let is_one_clue = (squares, numbers, others) == (1, 1, 0);
    (is_one_clue || squares > others.max(1) && numbers + others <= squares + 8).then(|| read(text, expected))
}

fn read(text: &str, expected: &Expected) -> Result<Vec<Filling>, FormatError> {
    let (mut games, mut prose, mut is_in_a_game, mut entries) = (Vec::new(), Vec::new(), false, 0);
    for (line, text) in (1..).zip(text.lines()) {
        entries += 1 + text.len() / 3;
        if entries > MOST_ENTRIES_IN_ALL {
            return Err(FormatError::too_large());
        }
        let was_in_a_game =
            std::mem::replace(&mut is_in_a_game, words(text).any(|word| square(word).is_some()));
        if !is_in_a_game {
            prose.extend(words(text).next().map(|_| line));
            continue;
        }
        if !was_in_a_game {
            games.push(Game { line, squares: Vec::new(), numbers: Vec::new() });
        }
        games.last_mut().expect("one was begun").add(line, text)?;
    }
    let mut fillings: Vec<Filling> =
        games.into_iter().map(|game| game.filling(expected)).collect::<Result<_, _>>()?;
    fillings[0].notes.extend((!prose.is_empty()).then(|| skipped(&prose, "a game")));
    Ok(fillings)
}

impl Game {
    /// A label such as `Tour 7:` may stand before the squares.
    fn add(&mut self, line: usize, text: &str) -> Result<(), FormatError> {
        let is_a_label =
            |start: &str| words(start).any(is_label) && words(start).all(|word| square(word).is_none());
        let text = text.split_once(':').filter(|(start, _)| is_a_label(start)).map_or(text, |(_, rest)| rest);
        for word in words(text).skip_while(|word| is_label(word)) {
            match (square(word), word.parse()) {
                (Some(square), _) => self.squares.push(square),
                (_, Ok(number)) => self.numbers.push(number),
                _ => {
                    let fault = format!("{} is not a square; write them as a1, b3 and so on", shown(word));
                    return Err(FormatError::on_line(line, fault));
                }
            }
        }
        Ok(())
    }

    fn filling(self, expected: &Expected) -> Result<Filling, FormatError> {
        let Self { line, mut squares, mut numbers } = self;
        let first = numbers.first().map_or(1, |&first| first.min(1));
        if numbers.iter().copied().eq(first..first + numbers.len() as u32) {
            numbers = (1..=squares.len() as u32).collect();
        } else if numbers.len() != squares.len() || numbers.contains(&0) {
            let fault = "its numbers do not fit its squares; write a1=1 b3=24, or only the squares in order";
            return Err(FormatError::on_line(line, fault));
        }
        let reach =
            squares.iter().fold((1, 1), |(rows, columns), &(file, rank)| (rank.max(rows), file.max(columns)));
        let mut notes = vec!["took the words for chess squares, with a1 at the bottom left".to_owned()];
        let size @ (rows, columns) = expected.size.unwrap_or(reach);
        if squares.len() == rows * columns + 1 && squares.first() == squares.last() {
            squares.pop();
            notes.push("left out the return to the first square".into());
        }
        if expected.size.is_none() && squares.len() != rows * columns {
            let message = "the squares do not show how large their board is; name the size, such as 8x8";
            return Err(FormatError::on_line(line, message).of_kind(FormatErrorKind::AmbiguousSize));
        }
        let places = squares.into_iter().map(|(file, rank)| (rows as i64 - rank as i64, file as i64 - 1));
        Ok(Filling {
            line,
            size,
            numbers: numbers.into_iter().zip(places).collect(),
            holes: Vec::new(),
            notes,
        })
    }
}
