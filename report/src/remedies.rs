//! Errors of the library, with the remedies that name the command's flags.

use leapcount_shared::formats::{FormatError, FormatErrorKind};

/// Why a file cannot be read, and the flag that would help if there is one.
pub fn with_flags(error: &FormatError) -> String {
    let remedy = match error.kind() {
        FormatErrorKind::NoGrid => {
            "write one row of the board on each line, or name the --preset or --graph that pairs like A=1 belong to"
        }
        FormatErrorKind::AmbiguousHoles => {
            "write # for a hole and a dot for an empty cell, or draw the board for --shape"
        }
        FormatErrorKind::AmbiguousFormat => "add a heading such as id,source,target, or give --graph-format",
        FormatErrorKind::Directed => "moves go both ways here, so give --undirected to count it that way",
        FormatErrorKind::SeveralGraphs => "keep one, or count them all with `count --each`",
        FormatErrorKind::AmbiguousCellMark => "say so with --cell MARK",
        FormatErrorKind::UnusedCellMark => "correct --cell",
        _ => return error.to_string(),
    };
    format!("{}; {remedy}", error.cause())
}

#[cfg(test)]
mod tests {
    use leapcount_shared::formats::{Document, read_games, read_shape};

    #[test]
    fn only_the_command_names_a_flag() {
        let games = |text: &str| {
            read_games(&Document::decode(text.as_bytes()).unwrap(), None, &Default::default()).unwrap_err()
        };
        for (error, ending) in [
            (
                games("hello"),
                "no grid; write one row of the board on each line, or name the --preset or --graph that pairs like A=1 belong to",
            ),
            (
                games("1 . _\n. . .\n. . 2"),
                "two ways; write # for a hole and a dot for an empty cell, or draw the board for --shape",
            ),
            (read_shape("ab\nba", None).unwrap_err(), "'a' and 'b' is a cell; say so with --cell MARK"),
            (read_shape("##", Some(';')).unwrap_err(), "the drawing has no ';'; correct --cell"),
        ] {
            assert!(!format!("{error} {error:?}").contains("--"), "{error}");
            assert!(super::with_flags(&error).ends_with(ending), "{}", super::with_flags(&error));
        }
    }
}
