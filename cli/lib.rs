//! The `leapcount` command, as a function. A program that registers a method of its own with
//! `leapcount_methods::register`, and then calls [`main`], is the whole product with that method.

#![warn(missing_docs)]

mod arguments;
mod commands;
mod drafts;
mod failure;
mod files;
mod log_format;
mod output;
mod printable;
mod puzzle_files;
mod signals;

use std::process::ExitCode;

use crate::arguments::Arguments;

/// Reads the process's arguments, and runs the command that they name.
pub fn main() -> ExitCode {
    let arguments = Arguments::read();
    let log_format = arguments.log_format;
    output::progress::start_logging(log_format);
    match commands::execute(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(log_format).into(),
    }
}
