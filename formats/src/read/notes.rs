//! Words for notes and errors.

/// Such as `1 edge` or `3 edges`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The beginning of a user's text, in quotes and with nothing that could drive a terminal.
pub(super) fn shown(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

/// Names lines that were left out, of which `lines` has at least one, in order.
pub(super) fn skipped(lines: &[usize], what: &str) -> String {
    const MOST_NAMED: usize = 10;
    let named: Vec<String> = lines.iter().take(MOST_NAMED).map(usize::to_string).collect();
    match lines.len() {
        1 => format!("skipped line {}, which is no part of {what}", named[0]),
        ..=MOST_NAMED => format!("skipped lines {}, which are no part of {what}", named.join(", ")),
        all => format!(
            "skipped lines {} and {} more, which are no part of {what}",
            named.join(", "),
            all - MOST_NAMED
        ),
    }
}
