//! The flags of `table`.

use std::ops::RangeInclusive;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use leapcount_puzzle::Grid;
use leapcount_report::table::{FIELDS, Style};

use super::counting::Counting;
use super::rules::Rules;

const MOST_BOARDS: usize = 10_000;

#[derive(Args, Debug)]
pub(crate) struct Table {
    /// Rows by columns, each a number or a range: 5x4..9, 4..7x4..7, or 4..8 for squares
    #[arg(value_name = "BOARDS", value_parser = boards)]
    pub(crate) boards: Boards,
    /// Take every Nth size of each range
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    pub(crate) step: u16,
    /// Show only this count [default: all; in a b-file, solutions]
    #[arg(long, value_name = "F", value_parser = FIELDS)]
    pub(crate) field: Option<String>,
    /// How to print it
    #[arg(long, value_name = "F", default_value = "markdown", value_parser = styles())]
    pub(crate) format: Style,
    /// The first index of a b-file [default: the first size that varies, divided by the step]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) offset: Option<i32>,
    #[command(flatten)]
    pub(crate) counting: Counting,
    #[command(flatten)]
    pub(crate) rules: Rules,
}

#[derive(Clone, Debug)]
pub(crate) struct Boards {
    rows: RangeInclusive<usize>,
    /// `None` for squares.
    columns: Option<RangeInclusive<usize>>,
}

fn styles() -> impl TypedValueParser<Value = Style> {
    PossibleValuesParser::new(["markdown", "csv", "bfile"]).map(|name| match name.as_str() {
        "markdown" => Style::Markdown,
        "csv" => Style::Csv,
        _ => Style::BFile,
    })
}

fn boards(text: &str) -> Result<Boards, String> {
    let boards = match text.split_once(['x', 'X', '×']) {
        Some((rows, columns)) => Boards { rows: sizes(rows)?, columns: Some(sizes(columns)?) },
        None => Boards { rows: sizes(text)?, columns: None },
    };
    match boards.sizes(1).len() {
        ..=MOST_BOARDS => Ok(boards),
        count => Err(format!("{count} boards are too many; give at most {MOST_BOARDS}")),
    }
}

fn sizes(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first @ 1..), Ok(last @ ..=Grid::MAX_SIDE)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err(format!("give sizes from 1 to {}, the smaller first", Grid::MAX_SIDE)),
        _ => Err("write rows by columns, each a number or a range, such as 5x4..9".into()),
    }
}

impl Boards {
    /// Row by row.
    pub(crate) fn sizes(&self, step: usize) -> Vec<(usize, usize)> {
        let with_rows = |rows: usize| {
            self.columns.clone().unwrap_or(rows..=rows).step_by(step).map(move |columns| (rows, columns))
        };
        self.rows.clone().step_by(step).flat_map(with_rows).collect()
    }

    /// The first of the sizes that vary. `None` if rows and columns vary apart.
    pub(crate) fn first_varying(&self) -> Option<usize> {
        let is_fixed = |sizes: &RangeInclusive<usize>| sizes.start() == sizes.end();
        match &self.columns {
            Some(columns) if is_fixed(&self.rows) => Some(*columns.start()),
            Some(columns) if !is_fixed(columns) => None,
            _ => Some(*self.rows.start()),
        }
    }
}
