//! What one field says: a number, an empty cell, or something else.

const EMPTY_WORDS: [&str; 8] = ["x", "xx", "xxx", "none", "null", "nan", "n/a", "na"];
/// The sign of every negative number.
pub(super) const NEGATIVE: char = '1';

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Number(u32),
    /// Nothing was written.
    Blank,
    /// A sign for an empty cell or a hole: its first character, and whether that is repeated, as in `..`.
    Sign(char, bool),
    Text(Box<str>),
}

impl Entry {
    pub(super) fn of(field: &str) -> Self {
        if let Ok(number) = field.parse() {
            return Self::Number(number);
        }
        let field = field.trim().trim_matches(['"', '\'']).trim();
        let bare = field.trim_matches(['*', '`', '_', '$']).trim_end_matches(is_after_a_number);
        // A spreadsheet or data frame may save 12 as 12.0, 12,0 or 1.2E+01.
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(number);
        let is_repeated = field.chars().nth(1).is_some_and(|second| field.starts_with(second));
        match bare.replace(',', ".").parse().ok().filter(is_whole) {
            Some(number) => Self::Number(number as u32),
            None if field.is_empty() => Self::Blank,
            None if bare.parse::<f64>().is_ok_and(|number| number < 0.0 && is_whole(&-number)) => {
                Self::Sign(NEGATIVE, false)
            }
            None if field.chars().all(|mark| "-–—".contains(mark)) => Self::Sign('-', is_repeated),
            None if field.chars().all(|mark| "._?·#*■□".contains(mark))
                || EMPTY_WORDS.iter().any(|word| word.eq_ignore_ascii_case(field)) =>
            {
                Self::Sign(field.chars().next().expect("it is not empty").to_ascii_lowercase(), is_repeated)
            }
            None => Self::Text(field.chars().take(40).collect()),
        }
    }

    pub(super) fn number(&self) -> Option<u32> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Whether it stands for a place on the board.
    pub(super) fn is_cell(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Sign(..))
    }
}

/// A label's colon, or an arrow to the next number.
fn is_after_a_number(mark: char) -> bool {
    matches!(mark, ':' | '←'..='↙')
}
