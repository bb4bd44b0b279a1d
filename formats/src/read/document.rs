//! From bytes to text, the same way for every reader.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::limits::MAX_FILE_BYTES;
use super::workbook::workbook_text;
use crate::error::{FormatError, FormatErrorKind};

/// A file as text, with `\n` after each line. A workbook's cells are separated by tabs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// Without a byte order mark or a terminal's colour codes.
    pub text: String,
    /// A workbook does not record the empty cells at its right and bottom.
    pub(super) is_workbook: bool,
}

impl Document {
    /// Takes UTF-8, UTF-16, Windows-1252, .xlsx and .ods.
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
    let without_byte_order_mark: &Encoding = match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, _, malformed) = without_byte_order_mark.decode(bytes);
    // DOS programs end a file with Ctrl-Z.
    let text = without_colours(text.trim_end_matches('\x1a'));
    if malformed || text.contains(|mark: char| mark.is_control() && !mark.is_whitespace()) {
        return Err(FormatError::new(
            FormatErrorKind::Undecodable,
            "it is not a text file; save it as plain text, CSV, .xlsx or .ods",
        ));
    }
    Ok(text
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .chars()
        .filter(|&mark| mark != '\u{feff}')
        .map(plain)
        .collect())
}

/// East Asian input methods type full-width digits and signs.
fn plain(mark: char) -> char {
    match mark {
        '\u{a0}' | '\u{3000}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(mark) - 0xfee0) as u8),
        _ => mark,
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
