//! The `leapcount` command.

mod arguments;
mod commands;
mod failure;
mod memory;
mod outlook;
mod output;
mod signals;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    output::progress::start_logging();
    match commands::execute(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
