//! Why a command ends other than with 0.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use leapcount_coordinator::{AdminError, Refusal, StoreError};
use leapcount_engine::{LocalError, Unsupported};
use leapcount_ledger::TilingError;
use leapcount_proto::{BadAddress, CallError};
use leapcount_server::ServerError;
use leapcount_shared::PuzzleError;
use leapcount_worker::Refused;

use crate::arguments::LogFormat;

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

    pub(crate) fn report(self, format: LogFormat) -> ExitCode {
        let (code, message) = match self {
            Self::No(message) => (1, message),
            Self::BadInput(message) => (2, message),
            Self::Interrupted(message) => (75, message),
            Self::Refused(message) => (78, message),
        };
        if format == LogFormat::Json {
            tracing::error!(exit_code = code, "{message}");
        } else {
            let _no_one_to_tell =
                writeln!(std::io::stderr(), "leapcount: {}", crate::output::printable(&message));
        }
        ExitCode::from(code)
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

failure_from!(BadInput: BadAddress, PuzzleError, Refusal, StoreError, Unsupported);
failure_from!(Refused: Refused);
failure_from!(No: TilingError);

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

impl From<LocalError> for Failure {
    fn from(error: LocalError) -> Self {
        Self::No(format!("no result is given, because {error}; test this machine's memory, then report it"))
    }
}
