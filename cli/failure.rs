//! Why a command ends other than with 0.

use std::fmt::Display;
use std::io::Write;

use leapcount_coordinator::{AdminError, Refusal, StoreError};
use leapcount_engine::{Error, Unsupported, UnsupportedKind};
use leapcount_proto::{BadAddress, CallError};
use leapcount_server::ServerError;
use leapcount_shared::PuzzleError;
use leapcount_worker::Refused;

use crate::log_format::LogFormat;
use crate::printable::printable;

/// The exit codes after which starting again does not help.
pub(crate) const NEEDS_A_PERSON: [u8; 2] = [2, 78];

pub(crate) type Done<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A check failed, or the answer is no.
    No(String),
    BadInput(String),
    /// It is safe to start again.
    Interrupted(String),
    Refused(String),
}

impl Failure {
    pub(crate) fn bad_input(message: impl Display) -> Self {
        Self::BadInput(message.to_string())
    }

    /// Says which of many puzzles failed.
    pub(crate) fn within(mut self, place: &str) -> Self {
        let (Self::No(message)
        | Self::BadInput(message)
        | Self::Interrupted(message)
        | Self::Refused(message)) = &mut self;
        *message = format!("{place}: {message}");
        self
    }

    /// Returns the exit code.
    pub(crate) fn report(self, format: LogFormat) -> u8 {
        let (code, message) = match self {
            Self::No(message) => (1, message),
            Self::BadInput(message) => (2, message),
            Self::Interrupted(message) => (75, message),
            Self::Refused(message) => (78, message),
        };
        if format == LogFormat::Json {
            tracing::error!(exit_code = code, "{message}");
        } else {
            let _no_one_to_tell = writeln!(std::io::stderr(), "leapcount: {}", printable(&message));
        }
        code
    }
}

macro_rules! failure_from {
    ($kind:ident: $($error:ty),+) => {
        $(impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::$kind(error.to_string())
            }
        })+
    };
}

failure_from!(BadInput: BadAddress, PuzzleError, Refusal, StoreError);
failure_from!(Refused: Refused);

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Refused(reason) => Self::Refused(reason),
            CallError::NoAnswer { .. } => Self::Interrupted(error.to_string()),
            _ => Self::bad_input(error),
        }
    }
}

impl From<AdminError> for Failure {
    fn from(error: AdminError) -> Self {
        match error {
            AdminError::Call(error) => error.into(),
            _ => Self::bad_input(error),
        }
    }
}

impl From<ServerError> for Failure {
    fn from(error: ServerError) -> Self {
        match error {
            ServerError::Stopped => Self::Interrupted(error.to_string()),
            ServerError::BadPrograms { .. } => {
                Self::BadInput(format!("{error}; mend that, or drop --programs"))
            }
            ServerError::OtherPuzzle { .. } => {
                Self::BadInput(format!("{error}; give another --db, or name no puzzle to resume it"))
            }
            ServerError::FewerReplicas { job, replicas, .. } => Self::BadInput(format!(
                "job {job} began with --replicas {replicas}, and a job keeps its settings; \
                 drop --replicas, or give another --db"
            )),
            _ => Self::bad_input(error),
        }
    }
}

/// The library names no flag or command, so this adds those that its remedy speaks of.
impl From<Unsupported> for Failure {
    fn from(error: Unsupported) -> Self {
        let flags: Vec<String> = error.settings().iter().map(|setting| format!("--{setting}")).collect();
        Self::BadInput(match error.kind() {
            UnsupportedKind::TooLargeToCount => format!("{error} with `leapcount estimate`"),
            _ if flags.is_empty() => error.to_string(),
            _ => format!("{error} ({})", flags.join(", ")),
        })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Unsupported(unsupported) => unsupported.into(),
            Error::TooLong { forecast, .. } => Self::BadInput(format!(
                "{forecast}. Add --db DIR to count in a way that can resume, or --force; or give the same puzzle to \
                 `leapcount estimate` for the number, or to `leapcount run --method auto` to use more machines too"
            )),
            Error::NoForecast => Self::No(format!("{error}; try `leapcount count`")),
            Error::Cancelled => Self::Interrupted(error.to_string()),
            _ => Self::No(error.to_string()),
        }
    }
}
