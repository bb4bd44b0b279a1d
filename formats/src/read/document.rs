//! From bytes to text, the same way for every reader.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::limits::MAX_FILE_BYTES;
use super::workbook::workbook_text;
use crate::error::{FormatError, FormatErrorKind};

/// The detector is slow, and this much beyond a file's ASCII beginning tells it enough.
const BYTES_TO_DETECT: usize = 1 << 16;

/// A file as text, with `\n` after each line. A workbook's cells are separated by tabs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// Without a byte order mark or a terminal's colour codes.
    pub text: String,
    /// A workbook does not record the empty cells at its right and bottom.
    pub(super) is_workbook: bool,
}

impl Document {
    /// Takes UTF-8, UTF-16 with a byte order mark, Windows-1252, .xlsx and .ods.
    pub fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(FormatError::new(
                FormatErrorKind::TooLarge,
                format!("it is larger than {} MiB; give a smaller file", MAX_FILE_BYTES >> 20),
            ));
        }
        let is_workbook = bytes.starts_with(b"PK\x03\x04");
        Ok(Self { text: if is_workbook { workbook_text(bytes)? } else { decode_text(bytes)? }, is_workbook })
    }
}

fn decode_text(bytes: &[u8]) -> Result<String, FormatError> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + BYTES_TO_DETECT)];
    detector.feed(sample, sample.len() == bytes.len());
    // A Western domain makes Windows-1252 the first choice after UTF-8. A byte order mark overrides both.
    let (text, _, malformed) = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes);
    let mut text = if text.contains('\x1b') { without_colours(&text) } else { text.into_owned() };
    // DOS programs end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    if malformed || text.contains(|mark: char| mark.is_control() && !mark.is_whitespace()) {
        return Err(FormatError::new(
            FormatErrorKind::Undecodable,
            "it is not a text file, or its encoding is unclear; save it as UTF-8 text, CSV, .xlsx or .ods",
        ));
    }
    // Files that were joined have byte order marks inside.
    if text.contains('\u{feff}') {
        text.retain(|mark| mark != '\u{feff}');
    }
    Ok(if text.contains('\r') { with_plain_line_ends(text) } else { text })
}

/// In place, since a second copy of the largest file would double the memory.
fn with_plain_line_ends(text: String) -> String {
    let (mut bytes, mut before) = (text.into_bytes(), 0);
    bytes.retain_mut(|byte| {
        let is_second_half = (std::mem::replace(&mut before, *byte), *byte) == (b'\r', b'\n');
        *byte = if *byte == b'\r' { b'\n' } else { *byte };
        !is_second_half
    });
    String::from_utf8(bytes).expect("only ASCII has changed")
}

/// East Asian input methods type full-width digits and signs.
pub(super) fn narrow(mark: char) -> char {
    match mark {
        '\u{a0}' | '\u{3000}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(mark) - 0xfee0) as u8),
        _ => mark,
    }
}

/// For grids and drawings. A graph's names keep their width.
pub(super) fn narrowed(text: &str) -> Cow<'_, str> {
    match text.is_ascii() || text.chars().all(|mark| narrow(mark) == mark) {
        true => text.into(),
        false => text.chars().map(narrow).collect::<String>().into(),
    }
}

/// Drops the colour codes of text that was copied from a terminal.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let after_code = |piece: &'_ str| {
        piece
            .find(|mark: char| !mark.is_ascii_digit() && mark != ';')
            .map_or(piece.len(), |end| end + usize::from(piece[end..].starts_with(['m', 'K'])))
    };
    pieces.next().into_iter().chain(pieces.map(|piece| &piece[after_code(piece)..])).collect()
}
