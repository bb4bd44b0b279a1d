//! Games written as chess squares: `a5 c4 e5`, `1. Na5 2. Nc4` or `a5-c4`. Rank 1 is the bottom row.

use leapcount_puzzle::Grid;

use super::filling::{Expected, Filling};
use crate::error::{FormatError, FormatErrorKind};
use crate::read::limits::MOST_ENTRIES_IN_ALL;
use crate::read::notes::{shown, skipped};

const WORDS_TO_SNIFF: usize = 400;

/// Without the numbers of the moves.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|mark: char| !mark.is_alphanumeric());
    words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()))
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
    let others =
        beginning.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty()).count()
            - squares;
    (squares > 1 && 2 * squares > words(beginning).count() && others <= squares + 8)
        .then(|| read(text, expected))
}

fn read(text: &str, expected: &Expected) -> Result<Vec<Filling>, FormatError> {
    let (mut games, mut prose, mut is_in_a_game, mut entries) =
        (Vec::<(usize, Vec<_>)>::new(), Vec::new(), false, 0);
    for (line, text) in (1..).zip(text.lines()) {
        entries += 1 + text.len() / 3;
        if entries > MOST_ENTRIES_IN_ALL {
            return Err(FormatError::too_large());
        }
        let squares: Vec<(usize, usize)> = words(text).filter_map(square).collect();
        match words(text).skip_while(|word| square(word).is_none()).find(|word| square(word).is_none()) {
            Some(word) => {
                return Err(FormatError::on_line(
                    line,
                    format!("{} is not a square; write them as a1, b3 and so on", shown(word)),
                ));
            }
            None if squares.is_empty() => prose.extend(text.contains(char::is_alphanumeric).then_some(line)),
            None if !is_in_a_game => games.push((line, Vec::new())),
            None => {}
        }
        is_in_a_game = !squares.is_empty();
        games.last_mut().into_iter().for_each(|(_, game)| game.extend(&squares));
    }
    let mut fillings: Vec<Filling> =
        games.into_iter().map(|(line, game)| filling(line, game, expected)).collect::<Result<_, _>>()?;
    fillings[0].notes.extend((!prose.is_empty()).then(|| skipped(&prose, "a game")));
    Ok(fillings)
}

fn filling(
    line: usize,
    mut squares: Vec<(usize, usize)>,
    expected: &Expected,
) -> Result<Filling, FormatError> {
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
    Ok(Filling { line, size, numbers: (1..).zip(places).collect(), holes: Vec::new(), notes })
}
