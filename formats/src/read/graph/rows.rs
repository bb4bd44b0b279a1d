//! From text to rows of fields. One way of separating them is chosen for the whole file, from its first
//! lines. Comments, blank lines and a Markdown table's rulings give no row.

use csv::StringRecord;

use super::words::{
    inside_brackets, is_comment_line, is_space_or_comma, number, unquoted, without_comment, words,
};
use crate::error::{FormatError, FormatErrorKind};

const LINES_TO_SNIFF: usize = 50;
const MOST_LINE_BYTES: usize = 4 << 20;
/// What a spreadsheet saves for a formula that failed. At the start of a line, it would pass for a comment.
const FAILED_FORMULAS: [&str; 7] = ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub(super) line: usize,
    /// Without padding or quotes, and without empty ones at the end. There is at least one.
    pub(super) fields: StringRecord,
}

impl Row {
    /// Empty beyond the last.
    pub(super) fn field(&self, index: usize) -> &str {
        self.fields.get(index).unwrap_or("")
    }
}

pub(super) struct Rows<'a> {
    text: &'a str,
    source: Source<'a>,
    row: Row,
}

enum Source<'a> {
    /// As a spreadsheet saves it.
    Delimited(Box<csv::Reader<&'a [u8]>>, StringRecord),
    Spaced(std::str::Lines<'a>),
    /// Each row is in brackets, as a program prints them. This is the text that is left.
    Bracketed(&'a str),
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment_line(line));
        let beginning = |line: &'a str| without_comment(&line[..line.floor_char_boundary(1000)]);
        let lines: Vec<&str> = lines.take(LINES_TO_SNIFF).map(beginning).collect();
        let (source, line) = match (bracketed_rows(text, &lines), delimiter(&lines)) {
            (Some(rest), _) => (Source::Bracketed(rest), 1 + newlines(&text[..offset(text, rest)])),
            (None, None) => (Source::Spaced(text.lines()), 0),
            (None, Some(delimiter)) => {
                let mut builder = csv::ReaderBuilder::new();
                builder.delimiter(delimiter).has_headers(false).flexible(true).comment(Some(b'#'));
                (Source::Delimited(Box::new(builder.from_reader(text.as_bytes())), StringRecord::new()), 0)
            }
        };
        Self { text, source, row: Row { line, fields: StringRecord::new() } }
    }

    /// Refuses a text with a line that would take too much memory as a row, or with a failed formula.
    pub(super) fn check_lines(text: &str) -> Result<(), FormatError> {
        let has_no_end = |chunk: &[u8]| !chunk.contains(&b'\n');
        if text.as_bytes().chunks_exact(MOST_LINE_BYTES).any(has_no_end) {
            let text =
                format!("a line is longer than {} MiB; write one edge on each line", MOST_LINE_BYTES >> 20);
            return Err(FormatError::new(FormatErrorKind::TooLarge, text));
        }
        let failure_at = |at: usize| FAILED_FORMULAS.iter().find(|failure| text[at..].starts_with(**failure));
        let Some((at, failure)) = text.match_indices('#').find_map(|(at, _)| Some((at, failure_at(at)?)))
        else {
            return Ok(());
        };
        let fault = format!("{failure} is a spreadsheet's error; correct that cell");
        Err(FormatError::on_line(1 + newlines(&text[..at]), fault))
    }

    pub(super) fn is_delimited(&self) -> bool {
        matches!(self.source, Source::Delimited(..))
    }

    pub(super) fn next(&mut self) -> Result<Option<&Row>, FormatError> {
        loop {
            self.row.fields.clear();
            if !self.read_row()? {
                return Ok(None);
            }
            let fields = &mut self.row.fields;
            while fields.iter().next_back() == Some("") {
                fields.truncate(fields.len() - 1);
            }
            let is_ruling = |field: &str| field.bytes().all(|byte| b"-:=+".contains(&byte));
            if !fields.iter().all(is_ruling) || !fields.is_empty() && fields.as_slice().len() < 4 {
                return Ok(Some(&self.row));
            }
        }
    }

    /// False at the end.
    fn read_row(&mut self) -> Result<bool, FormatError> {
        let Row { line, fields } = &mut self.row;
        match &mut self.source {
            Source::Spaced(lines) => {
                let Some(text) = lines.next().map(str::trim) else { return Ok(false) };
                *line += 1;
                let words = words(if is_comment_line(text) { "" } else { text }, char::is_whitespace);
                let is_comment =
                    |index: usize, word: &str| word == "#" || index >= 2 && word.starts_with('#');
                for (_, word) in words.enumerate().take_while(|&(index, word)| !is_comment(index, word)) {
                    fields.push_field(unquoted(word.strip_suffix([';', ',']).unwrap_or(word)));
                }
            }
            Source::Bracketed(rest) => {
                let Some(word) = words(rest, is_space_or_comma).next() else { return Ok(false) };
                let (skipped, later) = rest.split_at(offset(rest, word) + word.len());
                *line += newlines(skipped);
                *rest = later;
                let inside = inside_brackets(word).ok_or_else(|| {
                    FormatError::on_line(
                        *line,
                        "it is not in brackets like the others; write each edge as (A, B)",
                    )
                })?;
                words(inside, is_space_or_comma).for_each(|word| fields.push_field(unquoted(word)));
            }
            Source::Delimited(reader, record) => {
                let start = reader.position().byte() as usize;
                if !reader.read_record(record).expect("the text is UTF-8, and rows may differ") {
                    return Ok(false);
                }
                let end = reader.position();
                let is_ended = self.text.as_bytes()[end.byte() as usize - 1] == b'\n';
                *line = end.line() as usize - usize::from(is_ended);
                let first = record[0].trim_start();
                let is_quoted = || {
                    self.text[..end.byte() as usize]
                        .trim_end()
                        .rsplit('\n')
                        .next()
                        .is_some_and(|line| line.starts_with('"'))
                };
                // A comment's words may stand in quotes, if a spreadsheet has saved it again.
                if is_comment_line(first) && (!is_quoted() || first.starts_with("# ")) {
                    return Ok(true);
                }
                let written = &self.text[start..end.byte() as usize];
                let after_quotes = written.rsplit('"').next().unwrap_or(written);
                for field in record.iter() {
                    // In `Gate 1 #2` and in anything quoted, the sign is a part of the name.
                    let kept = without_comment(field);
                    let is_comment = kept.len() < field.len()
                        && after_quotes.contains(field[kept.len()..].trim())
                        && (!kept.contains(char::is_alphabetic) || field.contains(" # "));
                    let kept = if is_comment { kept } else { field };
                    fields.push_field(unquoted(kept.trim()));
                    if is_comment {
                        break;
                    }
                }
            }
        }
        Ok(true)
    }
}

fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

pub(super) fn newlines(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

/// The text of the rows, if each is in brackets: `(1, 2)` on each line, or all in one list.
fn bracketed_rows<'a>(text: &'a str, lines: &[&'a str]) -> Option<&'a str> {
    let first = *lines.first().filter(|first| first.starts_with(['(', '[', '{']))?;
    let all = text[offset(text, first)..].trim_end();
    let holds_rows = |inside: &&str| inside.trim_start().starts_with(['(', '[', '{']);
    // In `(0, 0) (0, 1)` the brackets are a part of each name.
    let is_one_group = |line: &&str| inside_brackets(line.trim_end_matches(',')).is_some();
    let is_one_line_of_groups = lines.len() == 1 && words(first, is_space_or_comma).count() > 3;
    inside_brackets(all)
        .filter(holds_rows)
        .or((lines.iter().all(is_one_group) || is_one_line_of_groups).then_some(all))
}

/// The mark that separates fields on most lines, unless spaces do.
fn delimiter(lines: &[&str]) -> Option<u8> {
    let separates = |delimiter: char, line: &str| {
        let by_spaces: Vec<&str> = words(line, char::is_whitespace).collect();
        let has_fields = words(line, |mark| mark == delimiter).nth(1).is_some();
        // `0,0 3,0` has commas inside its names, and `A B 0,5` and `A B {'a': 1, 'b': 2}` inside their data.
        let is_whole = |word: &&str| {
            !word.contains(delimiter)
                || inside_brackets(word).is_some()
                || word.split(',').all(|part| number(part).is_some())
        };
        has_fields && (delimiter == '\t' || by_spaces.len() < 2 || !by_spaces.iter().all(is_whole))
    };
    let is_on_most = |delimiter: &char| {
        let (with, without): (Vec<&str>, Vec<&str>) =
            lines.iter().partition(|line| separates(*delimiter, line));
        // Where tabs and spaces are mixed by hand, neither is a part of a name.
        let is_mixed = *delimiter == '\t'
            && without.last().is_some_and(|line| line.contains(' '))
            && with.iter().all(|line| !line.contains(' ') && !line.contains("\t\t"));
        with.len() >= without.len().max(1) && !is_mixed
    };
    ['\t', ';', ',', '|'].into_iter().find(is_on_most).map(|delimiter| delimiter as u8)
}
