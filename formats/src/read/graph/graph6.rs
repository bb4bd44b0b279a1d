//! nauty's formats, which pack six bits into each character from `?` to `~`, after the number of vertices.
//!
//! | Format | Begins with | Its bits |
//! |---|---|---|
//! | graph6 | | The upper triangle of the matrix, column by column |
//! | sparse6 | `:` | Pairs of a bit, which moves on to the next vertex, and a number: a neighbour, or a later vertex |
//! | digraph6 | `&` | The whole matrix, row by row |
//!
//! So `Bw` is 3 vertices and the bits 111000: a triangle. Vertices are numbered from 0.

use super::collector::Collector;
use crate::error::{FormatError, FormatErrorKind};

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];

struct Packed<'a> {
    prefix: Option<char>,
    vertices: usize,
    data: &'a [u8],
}

fn without_header(line: &str) -> &str {
    HEADERS.into_iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line)
}

pub(super) fn is_one_word(line: &str) -> bool {
    let line = without_header(line);
    line.strip_prefix([':', '&', ';']).unwrap_or(line).bytes().all(|byte| matches!(byte, b'?'..=b'~'))
}

pub(super) fn has_signature(line: &str) -> bool {
    line.starts_with(">>") && is_one_word(line) || line.len() > 1 && Packed::of(line).is_ok()
}

impl<'a> Packed<'a> {
    fn of(line: &'a str) -> Result<Self, String> {
        let line = without_header(line);
        let prefix = line.chars().next().filter(|mark| ":&;".contains(*mark));
        if !is_one_word(line) || prefix == Some(';') {
            return Err(
                "it is not graph6 or sparse6; write each graph whole, in the characters from ? to ~".into()
            );
        }
        let bytes = &line.as_bytes()[usize::from(prefix.is_some())..];
        let (marks, digits) = match bytes {
            [b'~', b'~', ..] => (2, 6),
            [b'~', ..] => (1, 3),
            _ => (0, 1),
        };
        let (size, data) =
            bytes[marks..].split_at_checked(digits).ok_or("it has no size; complete the line")?;
        let vertices = size.iter().fold(0u128, |number, byte| number << 6 | u128::from(byte - b'?'));
        let needed = match prefix {
            None => (vertices * vertices.saturating_sub(1) / 2).div_ceil(6),
            Some('&') => (vertices * vertices).div_ceil(6),
            Some(_) => data.len() as u128,
        };
        if needed != data.len() as u128 {
            return Err(format!(
                "{vertices} vertices need {needed} characters after the size, but it has {}; complete the line",
                data.len()
            ));
        }
        Ok(Self { prefix, vertices: vertices.try_into().unwrap_or(usize::MAX), data })
    }

    fn bits(&self) -> impl Iterator<Item = bool> {
        self.data.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - b'?') >> bit & 1 == 1))
    }

    /// The places of the bits that are set.
    fn ones(&self) -> impl Iterator<Item = usize> {
        let bytes = self.data.iter().enumerate().filter(|(_, byte)| **byte != b'?');
        bytes.flat_map(|(index, byte)| {
            (0..6).filter(move |bit| (byte - b'?') >> (5 - bit) & 1 == 1).map(move |bit| 6 * index + bit)
        })
    }

    fn add_to(&self, collector: &mut Collector) -> Result<(), FormatError> {
        collector.all_numbered(0, self.vertices)?;
        let (vertices, is_directed) = (self.vertices, self.prefix == Some('&'));
        // What is beyond the last vertex only pads the last character.
        let mut join = |from: usize, to: usize| match from.max(to) < vertices {
            true => collector.join(from as u32, to as u32, is_directed),
            false => Ok(()),
        };
        match self.prefix {
            None => self.ones().try_for_each(|place| {
                let column = (8 * place + 1).isqrt().div_ceil(2);
                join(place - column * (column - 1) / 2, column)
            }),
            Some('&') => self.ones().try_for_each(|place| join(place / vertices, place % vertices)),
            Some(_) => {
                let width = (usize::BITS - vertices.saturating_sub(1).leading_zeros()) as usize;
                let (mut bits, mut current) = (self.bits(), 0);
                while current < vertices
                    && let Some(moves_on) = bits.next()
                    && let Some(other) =
                        (0..width).try_fold(0, |number, _| Some(number << 1 | usize::from(bits.next()?)))
                {
                    current += usize::from(moves_on);
                    if other > current { current = other } else { join(other, current)? }
                }
                Ok(())
            }
        }
    }
}

/// `None` for a blank line or a comment.
pub(super) fn code_of(line: &str) -> Option<&str> {
    Some(without_header(line.trim())).filter(|code| !code.is_empty() && !code.starts_with(['#', '%']))
}

pub(super) fn is_whole(code: &str) -> bool {
    Packed::of(code).is_ok()
}

pub(super) fn read_code(line: usize, code: &str, collector: &mut Collector) -> Result<(), FormatError> {
    Packed::of(code).map_err(|fault| FormatError::on_line(line, fault))?.add_to(collector)
}

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), FormatError> {
    let mut codes = (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, code_of(text)?)));
    let Some((line, code)) = codes.next() else { return Ok(()) };
    match codes.next() {
        Some((second, _)) if is_whole(code) => {
            Err(FormatError::on_line(second, "a second graph begins here; keep one")
                .of_kind(FormatErrorKind::SeveralGraphs))
        }
        _ => read_code(line, code, collector),
    }
}
