//! Results go to standard output, and progress and logs to standard error.

pub(crate) mod json;
pub(crate) mod numbers;
pub(crate) mod progress;
pub(crate) mod text;

use std::io::{ErrorKind, Write};

use serde_json::Value;

use crate::failure::{Done, Failure};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Output {
    pub(crate) json: bool,
}

impl Output {
    /// A reader that has gone, such as `head`, is not an error.
    pub(crate) fn print(self, json: impl FnOnce() -> Value, text: impl FnOnce() -> String) -> Done {
        let result = if self.json { json().to_string() } else { printable(text().trim_end()) };
        match writeln!(std::io::stdout(), "{result}") {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::BadInput(format!("cannot write the result ({error}); send it somewhere else")))
            }
            _ => Ok(()),
        }
    }
}

/// Text from files and other machines must not drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|mark: char| mark.is_control() && mark != '\n', "\u{fffd}")
}
