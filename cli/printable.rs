//! Text that is safe to show.

/// Text from files and other machines must not drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|mark: char| mark.is_control() && mark != '\n', "\u{fffd}")
}
