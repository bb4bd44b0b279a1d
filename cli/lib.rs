//! The `leapcount` command, as a function. A program that registers a method of its own with
//! `leapcount_methods::register`, and then calls [`main`], is the whole product with that method.

#![warn(missing_docs)]

mod arguments;
mod commands;
mod courtesy;
mod drafts;
mod failure;
mod files;
mod join_lines;
mod log_format;
mod output;
mod printable;
mod puzzle_files;
mod signals;

use std::process::ExitCode;

use crate::arguments::Arguments;
use crate::failure::NEEDS_A_PERSON;

/// Reads the process's arguments, and runs the command that they name.
pub fn main() -> ExitCode {
    let code = run();
    courtesy::restore_session();
    if NEEDS_A_PERSON.contains(&code) && arguments::stays_on_error() {
        signals::wait_for_one();
    }
    code.into()
}

fn run() -> u8 {
    let arguments = match Arguments::read() {
        Ok(arguments) => arguments,
        Err(help_or_error) => {
            let _no_one_to_tell = help_or_error.print();
            return help_or_error.exit_code() as u8;
        }
    };
    let log_format = arguments.log_format;
    output::progress::start_logging(log_format);
    commands::execute(arguments).map_or_else(|failure| failure.report(log_format), |()| 0)
}
