//! Gives flags their environment variables: `--idle-timeout` is `LEAPCOUNT_IDLE_TIMEOUT`.

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Command};

/// These run unattended, so every one of their flags has a variable.
const SERVICES: [&str; 3] = ["run", "coordinator", "worker"];
/// These have one in every command.
const EVERYWHERE: [&str; 6] = ["coordinator", "token", "token-file", "ca-cert", "json", "log-format"];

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
