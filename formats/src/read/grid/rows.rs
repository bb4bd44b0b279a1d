//! Takes one line apart: is it a row of entries, part of a frame, or prose?

use crate::read::entry::Entry;
use crate::read::limits::MOST_ENTRIES;

const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];
const BRACKETS: [char; 6] = ['[', ']', '(', ')', '{', '}'];

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) entries: Vec<Entry>,
    /// The text, if only spaces separate the entries, for their columns may matter.
    pub(super) spaced: Option<String>,
}

#[derive(Debug)]
pub(super) enum Piece {
    Row(Row),
    /// A frame's horizontal line.
    Ruling,
    /// A blank line, or the place between two nested lists.
    Gap,
    /// A title, a remark or a row of totals.
    Prose,
    /// Prose that is laid out like a row: one word, in a field other than the first.
    WordedRow,
    /// Follows a line that lists a whole square board, so that the next line is another game.
    EndOfList,
}

/// A line of nested lists or of pairs gives several pieces.
pub(super) fn pieces(line: usize, text: &str) -> Vec<Piece> {
    let text = without_latex(&text.replace(BARS, "|"));
    let Some(groups) = bracketed(&text).or_else(|| bare_pairs(&text)) else {
        return vec![piece(line, &text)];
    };
    let is_whole_list = groups.len() >= 25 && groups.len().isqrt().pow(2) == groups.len();
    groups.iter().map(|group| piece(line, group)).chain(is_whole_list.then_some(Piece::EndOfList)).collect()
}

/// Leaves `&` between the entries of a LaTeX array.
fn without_latex(text: &str) -> String {
    if !text.contains('\\') {
        return text.into();
    }
    if ["\\begin", "\\end"].iter().any(|word| text.contains(word)) && !text.contains('&') {
        return "array".into();
    }
    let mut parts = text.split('\\');
    let bare = parts
        .next()
        .into_iter()
        .chain(parts.map(|part| part.trim_start_matches(|mark: char| mark.is_ascii_alphabetic())));
    let bare = bare.collect::<String>().replace(['{', '}'], "");
    if bare.trim().is_empty() { "+".into() } else { bare }
}

/// The innermost bracketed groups, such as the rows of `array([[1, 2], [3, 4]])`. An empty one
/// stands between two lists.
fn bracketed(text: &str) -> Option<Vec<String>> {
    let (mut groups, mut opened, mut closings) = (Vec::new(), None, 0);
    for (index, bracket) in text.match_indices(BRACKETS) {
        if "[({".contains(bracket) {
            groups.extend((std::mem::take(&mut closings) > 1).then(String::new));
            opened = Some(index + 1);
        } else {
            closings += 1;
            groups.extend(
                opened.take().map(|start| text[start..index].trim_end_matches([',', ' ']).to_owned()),
            );
        }
    }
    // `[64][55][12]` draws a box around each cell, and `(1)` highlights one.
    let has_several = |group: &String| group.trim().contains([',', ' ', ';', '\t']);
    groups.iter().any(has_several).then_some(groups)
}

/// `2,4 2,1 5,1` or `2,4 -> 2,1`.
fn bare_pairs(text: &str) -> Option<Vec<String>> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let words = text.split_whitespace().filter(|word| !["->", "→", "-", ">"].contains(word));
    let pair = |word: &str| {
        word.split_once(',').filter(|(a, b)| is_number(a) && is_number(b)).map(|_| word.to_owned())
    };
    // Tabs and `,0` are a spreadsheet's whole numbers with a decimal comma.
    words
        .map(pair)
        .collect::<Option<Vec<_>>>()
        .filter(|pairs| pairs.len() > 1 && !pairs.iter().all(|pair| pair.ends_with(",0")))
}

fn piece(line: usize, text: &str) -> Piece {
    let text = text.replace("][", "|").replace("] [", "|").replace(BRACKETS, " ");
    if text.bytes().all(|byte| byte == b' ') {
        return Piece::Gap;
    }
    if is_ruling(text.trim()) {
        return Piece::Ruling;
    }
    let is_tabbed = text.contains('\t')
        && (text.trim().contains('\t') || !text.trim().contains(' ') || text.contains(char::is_alphabetic));
    let separator = ['|', '&', ';']
        .into_iter()
        .find(|&mark| text.contains(mark))
        .or(is_tabbed.then_some('\t'))
        .or(text.contains(',').then_some(','));
    let by_spaces = || {
        let words = text.split(|mark: char| mark.is_whitespace() || "|;,".contains(mark));
        words.filter(|word| !word.is_empty()).take(MOST_ENTRIES * MOST_ENTRIES).map(Entry::of).collect()
    };
    let entries: Vec<Entry> = match separator {
        None => by_spaces(),
        Some(separator) => {
            let framed = text.trim().strip_prefix('|').and_then(|inside| inside.strip_suffix('|'));
            let fields = || framed.unwrap_or(&text).split(separator).take(MOST_ENTRIES * MOST_ENTRIES);
            // In `| 1 2 3 |` and `1 2 3;` the separator only frames or ends the row.
            let is_row = |field: &str| {
                let mut words = field.split_whitespace();
                words.clone().nth(1).is_some()
                    && words.all(|word| Entry::of(word.trim_end_matches(',')).is_cell())
            };
            if fields().any(is_row) { by_spaces() } else { fields().map(Entry::of).collect() }
        }
    };
    let cells = entries.iter().filter(|entry| entry.is_cell()).count();
    let texts: Vec<&str> = entries
        .iter()
        .filter_map(|entry| if let Entry::Text(text) = entry { Some(&**text) } else { None })
        .collect();
    let is_labelled_blanks = matches!(texts[..], [label] if label.len() <= 2 && entries.len() > 2);
    let is_total =
        texts.iter().any(|text| ["total", "sum"].iter().any(|word| text.to_lowercase().starts_with(word)))
            && matches!(entries[0], Entry::Text(_));
    if !is_total && (cells >= 2 * texts.len() || is_labelled_blanks) {
        Piece::Row(Row { line, entries, spaced: separator.is_none().then_some(text) })
    } else if separator.is_some()
        && entries[0] == Entry::Blank
        && matches!(texts[..], [word] if !word.contains(' '))
    {
        Piece::WordedRow
    } else {
        Piece::Prose
    }
}

/// A frame's horizontal line, such as `+--+--+`, `├──┼──┤` or Markdown's `|:-:|:-:|`. Dashes
/// with spaces between may be empty cells, so they count as a row for now.
fn is_ruling(text: &str) -> bool {
    let is_drawn = |mark: char| "+=:~".contains(mark) || ('\u{2500}'..='\u{257f}').contains(&mark);
    let is_solid = text.len() > 2
        && !text.contains(' ')
        && (text.contains("---") || text.bytes().all(|byte| byte == b'_'));
    text.chars().all(|mark| is_drawn(mark) || "-_| ".contains(mark)) && (is_solid || text.contains(is_drawn))
}
