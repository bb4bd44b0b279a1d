//! Rows whose entries are told apart by their columns, and not by separators.

use super::rows::Row;
use crate::read::entry::Entry;
use crate::read::limits::MOST_ENTRIES;

/// Cuts rows by their columns where spaces alone would miscount: numbers that touch, or cells left
/// blank. Returns whether there were blanks.
pub(super) fn align(rows: &mut [Row]) -> bool {
    let Some(lines) = rows
        .iter()
        .map(|row| row.spaced.as_deref().filter(|text| text.is_ascii() && !text.contains('\t')))
        .collect::<Option<Vec<&str>>>()
    else {
        return false;
    };
    let words = |line: &str| -> Vec<(usize, usize)> {
        let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
        line.split_ascii_whitespace().map(|word| (offset(word), offset(word) + word.len())).collect()
    };
    let spans: Vec<(usize, usize)> = lines.iter().flat_map(|line| words(line)).collect();
    let is_even = rows.iter().all(|row| row.entries.len() == rows[0].entries.len());
    let cut = |by_ends: bool| {
        let edges = || spans.iter().map(|&(start, end)| if by_ends { end } else { start });
        let (first, last) = (edges().min()?, edges().max()?);
        let width = edges().fold(0, |width, edge| gcd(width, edge - first));
        let is_fused = spans.iter().any(|(start, end)| end - start > width);
        if !(2..=12).contains(&width) || is_even && is_fused || (last - first) / width > MOST_ENTRIES {
            return None;
        }
        let entry = |line: &str, edge: usize| {
            let (start, end) =
                if by_ends { (edge.saturating_sub(width), edge) } else { (edge, edge + width) };
            Entry::of(&line[start.min(line.len())..end.min(line.len())])
        };
        let cut: Vec<Vec<Entry>> = lines
            .iter()
            .map(|line| (first..=last).step_by(width).map(|edge| entry(line, edge)).collect())
            .collect();
        let has = |is_kind: fn(&Entry) -> bool| cut.iter().flatten().any(is_kind);
        let has_blanks = has(|entry| *entry == Entry::Blank);
        // Whoever writes dots for empty cells leaves none blank, so a blank is a lost entry.
        let has_lost_entry = has_blanks && has(|entry| matches!(entry, Entry::Sign(..)));
        let is_sound = !has_lost_entry
            && !has(|entry| matches!(entry, Entry::Text(_)))
            && spans
                .iter()
                .all(|&(start, end)| if by_ends { start + width >= first } else { end <= last + width });
        is_sound.then_some((cut, has_blanks))
    };
    let Some((cut, has_blanks)) = cut(true).or_else(|| cut(false)) else { return false };
    // Even rows with all their gaps at the ends are only indented unevenly.
    let has_inner_blanks = |row: &Vec<Entry>| {
        row.split(|entry| *entry == Entry::Blank).filter(|run| !run.is_empty()).count() > 1
    };
    if is_even && !cut.iter().any(has_inner_blanks) && rows[0].entries.len() > 1 {
        return false;
    }
    rows.iter_mut().zip(cut).for_each(|(row, entries)| row.entries = entries);
    has_blanks
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// In a row that is one short, parts `60100` into 60 and the last number.
pub(super) fn split_fused(rows: &mut [Row]) {
    let width = rows.iter().map(|row| row.entries.len()).max().unwrap_or(0);
    let last = (rows.len() * width).to_string();
    for row in rows.iter_mut().filter(|row| row.entries.len() + 1 == width) {
        let parts = |(index, entry): (usize, &Entry)| {
            let text = entry.number()?.to_string();
            let before = text.strip_suffix(&last).map(|rest| [rest, &last]);
            let parts = before.or(text.strip_prefix(&last).map(|rest| [&last, rest]))?;
            Some((index, [parts[0].parse().ok()?, parts[1].parse().ok()?].map(Entry::Number)))
        };
        if let Some((index, parts)) = row.entries.iter().enumerate().find_map(parts) {
            row.entries.splice(index..=index, parts);
        }
    }
}
