//! Turns .xlsx and .ods files into tab-separated text.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Cursor, Read};

use calamine::{Data, Ods, Reader, Xlsx};

use super::limits::{MAX_FILE_BYTES, MOST_ENTRIES};
use crate::error::{FormatError, FormatErrorKind, library_message};

const MOST_CELLS: usize = 4 << 20;

type Worksheet = BTreeMap<(u32, u32), String>;

fn unreadable(error: impl Display) -> FormatError {
    FormatError::new(
        FormatErrorKind::Undecodable,
        format!(
            "it is not a readable .xlsx or .ods file ({}); save it again, or as CSV",
            library_message(error)
        ),
    )
}

pub(super) fn workbook_text(bytes: &[u8]) -> Result<String, FormatError> {
    let sheets = if check_archive(bytes)? { ods_sheets(bytes)? } else { xlsx_sheets(bytes)? };
    let (mut texts, mut cells) = (Vec::new(), 0);
    for sheet in sheets.iter().filter(|sheet| !sheet.is_empty()) {
        let (last_row, last_column) =
            sheet.keys().fold((0, 0), |(rows, columns), &(row, column)| (rows.max(row), columns.max(column)));
        cells += (last_row as usize + 1) * (last_column as usize + 1);
        if last_column as usize >= MOST_ENTRIES || cells > MOST_CELLS {
            return Err(FormatError::too_large());
        }
        let line = |row| {
            (0..=last_column)
                .map(|column| sheet.get(&(row, column)).map_or("", String::as_str))
                .collect::<Vec<_>>()
                .join("\t")
                + "\n"
        };
        texts.push((0..=last_row).map(line).collect::<String>());
    }
    Ok(texts.join("\n"))
}

/// Refuses an archive that unpacks to too much, and says whether it is an .ods file.
fn check_archive(bytes: &[u8]) -> Result<bool, FormatError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut room = MAX_FILE_BYTES as u64;
    for index in 0..archive.len() {
        let unpacked = std::io::copy(
            &mut archive.by_index(index).map_err(unreadable)?.take(room + 1),
            &mut std::io::sink(),
        );
        room = room.checked_sub(unpacked.map_err(unreadable)?).ok_or_else(|| {
            FormatError::new(
                FormatErrorKind::TooLarge,
                format!(
                    "it unpacks to more than {} MiB; keep only the grid, or save it as CSV",
                    MAX_FILE_BYTES >> 20
                ),
            )
        })?;
    }
    let Ok(mut content) = archive.by_name("content.xml") else { return Ok(false) };
    let mut xml = String::new();
    content.read_to_string(&mut xml).map_err(unreadable)?;
    if ods_area(&xml) > MOST_CELLS { Err(FormatError::too_large()) } else { Ok(true) }
}

/// About the number of cells that calamine will make. A few bytes can repeat a cell millions of
/// times, which is harmless only for the empty ones at a sheet's end.
fn ods_area(xml: &str) -> usize {
    let reach = |text: &str, element: &str, attribute: &str| {
        let repeats = |part: &str| part.split_once(attribute)?.1.split(['"', '\'']).nth(1)?.parse().ok();
        let add = |(all, used): (usize, usize), part: &str| {
            let all = all.saturating_add(repeats(part).unwrap_or(1));
            (all, if ["value", "formula"].iter().any(|word| part.contains(word)) { all } else { used })
        };
        text.split(element).skip(1).fold((0, 0), add).1
    };
    let area = |sheet: &str| {
        let columns = sheet.split("<table:table-row").map(|row| {
            reach(&row.replace("<table:covered-", "<table:"), "<table:table-cell", "number-columns-repeated")
        });
        reach(sheet, "<table:table-row", "number-rows-repeated").saturating_mul(columns.max().unwrap_or(0))
    };
    xml.split("</table:table>").map(area).fold(0, usize::saturating_add)
}

fn put(sheet: &mut Worksheet, place: (u32, u32), value: &Data) -> Result<(), FormatError> {
    let text = match value {
        Data::Empty => return Ok(()),
        // Shown as its serial number, a date would pass for an entry.
        Data::DateTime(_) => "date".into(),
        other => other.to_string().replace(|mark: char| mark.is_control() || "|;&\u{a0}".contains(mark), " "),
    };
    sheet.insert(place, text);
    if sheet.len() > MOST_CELLS { Err(FormatError::too_large()) } else { Ok(()) }
}

/// Cell by cell, since a whole range would take memory for every empty cell.
fn xlsx_sheets(bytes: &[u8]) -> Result<Vec<Worksheet>, FormatError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let mut cells = match workbook.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            cells => cells.map_err(unreadable)?,
        };
        let mut sheet = Worksheet::new();
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            put(&mut sheet, cell.get_position(), &cell.get_value().clone().into())?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn ods_sheets(bytes: &[u8]) -> Result<Vec<Worksheet>, FormatError> {
    let read = |(_, range): (String, calamine::Range<Data>)| {
        let (mut sheet, (top, left)) = (Worksheet::new(), range.start().unwrap_or_default());
        range.used_cells().try_for_each(|(row, column, value)| {
            put(&mut sheet, (top + row as u32, left + column as u32), value)
        })?;
        Ok(sheet)
    };
    Ods::new(Cursor::new(bytes)).map_err(unreadable)?.worksheets().into_iter().map(read).collect()
}
