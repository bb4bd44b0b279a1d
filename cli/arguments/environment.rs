//! Gives flags their environment variables: `--idle-timeout` is `LEAPCOUNT_IDLE_TIMEOUT`.

use std::ffi::OsString;

use clap::builder::{BoolishValueParser, TypedValueParser};
use clap::{Arg, ArgAction, Command};

use super::Arguments;

/// These run unattended, so every one of their flags has a variable.
const SERVICES: [&str; 3] = ["run", "coordinator", "worker"];
/// These have one in every command.
const EVERYWHERE: [&str; 6] = ["coordinator", "token", "token-file", "ca-cert", "json", "log-format"];

/// Docker starts a container again whatever its exit code, so there a service must not exit on an
/// error that needs a person. It is no flag, because the error may be in the flags.
pub(crate) fn stays_on_error() -> bool {
    let is_on = |value: OsString| {
        BoolishValueParser::new().parse_ref(&Command::default(), None, &value).is_ok_and(|is_on| is_on)
    };
    // A container's health check has the same variables, and must not stay.
    let names_a_service = || {
        let read = Arguments::definition().ignore_errors(true).try_get_matches();
        read.is_ok_and(|read| read.subcommand_name().is_some_and(|name| SERVICES.contains(&name)))
    };
    std::env::var_os("LEAPCOUNT_STAY_ON_ERROR").is_some_and(is_on) && names_a_service()
}

pub(super) fn with_variables(command: Command) -> Command {
    let is_service = SERVICES.contains(&command.get_name());
    // A --db that was typed must not clash with a coordinator from the environment.
    let names_db = std::env::args_os().any(|word| word.to_string_lossy().split('=').next() == Some("--db"));
    let with_variable = |flag: Arg| match flag.get_long() {
        Some("coordinator") if names_db => flag,
        Some(name) if is_service || EVERYWHERE.contains(&name) => {
            let variable = format!("LEAPCOUNT_{}", name.to_uppercase().replace('-', "_"));
            let is_switch = matches!(flag.get_action(), ArgAction::SetTrue);
            // Schedulers pass unused settings as empty variables.
            let flag = if std::env::var_os(&variable).is_some_and(|value| value.is_empty()) {
                flag
            } else {
                flag.env(variable)
            };
            if is_switch { flag.value_parser(BoolishValueParser::new()) } else { flag }
        }
        _ => flag,
    };
    command.mut_args(with_variable).mut_subcommands(with_variables)
}
