//! The `leapcount` command.

mod arguments;
mod commands;
mod failure;
mod files;
mod memory;
mod output;
mod signals;

use std::process::ExitCode;

use crate::arguments::Arguments;

fn main() -> ExitCode {
    let arguments = Arguments::read();
    let log_format = arguments.log_format;
    output::progress::start_logging(log_format);
    match commands::execute(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(log_format),
    }
}
