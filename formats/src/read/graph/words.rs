//! Cuts a line into words. Quotes and brackets hold a word together, so that `"New York"` and
//! NetworkX's `(0, 1)` and `{'weight': 3}` are one word each.

/// The words between the marks that `is_gap` accepts, with their quotes and brackets.
pub(crate) fn words(line: &str, is_gap: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(&is_gap);
        let held = held_together(rest);
        let (word, later) = rest.split_at(rest[held..].find(&is_gap).map_or(rest.len(), |end| held + end));
        rest = later;
        (!word.is_empty()).then_some(word)
    })
}

/// The length of the quoted or bracketed part that the text begins with. If it is never closed, that is
/// all of the text, but an apostrophe alone holds nothing.
fn held_together(text: &str) -> usize {
    match text.as_bytes().first() {
        Some(b'"') => text[1..].find('"').map_or(text.len(), |end| end + 2),
        Some(b'\'') => text[1..].find('\'').map_or(0, |end| end + 2),
        Some(b'(' | b'[' | b'{') => {
            let mut depth = 0;
            let closes = |byte| {
                depth += i32::from(matches!(byte, b'(' | b'[' | b'{'))
                    - i32::from(matches!(byte, b')' | b']' | b'}'));
                depth == 0
            };
            text.bytes().position(closes).map_or(text.len(), |end| end + 1)
        }
        _ => 0,
    }
}

pub(super) fn is_space_or_comma(mark: char) -> bool {
    mark.is_whitespace() || mark == ','
}

/// What is between the brackets, if the word is just one bracketed group.
pub(super) fn inside_brackets(word: &str) -> Option<&str> {
    let inside = word.strip_prefix(['(', '[', '{'])?.strip_suffix([')', ']', '}'])?;
    (held_together(word) == word.len()).then_some(inside)
}

pub(super) fn unquoted(word: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(word)
}

/// A `#` begins a comment if spaces surround it, or if it follows a space after a number.
pub(super) fn without_comment(text: &str) -> &str {
    if !text.contains('#') {
        return text;
    }
    let is_comment = |&(at, _): &(usize, &str)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let follows_a_number = before.trim_end().ends_with(|mark: char| mark.is_ascii_digit());
        before.ends_with(char::is_whitespace)
            && (follows_a_number || after.chars().next().is_none_or(char::is_whitespace))
    };
    text.match_indices('#').find(is_comment).map_or(text, |(at, _)| text[..at].trim_end())
}

pub(super) fn is_comment_line(line: &str) -> bool {
    line.starts_with(['#', '%']) || line.starts_with("//") || line.starts_with("```")
}

/// A decimal comma is taken too.
pub(super) fn number(word: &str) -> Option<f64> {
    let parsed: Option<f64> =
        word.parse().ok().or_else(|| word.split_once(',').and(word.replace(',', ".").parse().ok()));
    parsed.filter(|number| number.is_finite())
}

pub(crate) fn is_whole_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}
