//! Why a command ends other than with 0.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use leapcount_coordinator::{Refusal, StoreError};
use leapcount_engine::{LocalError, Unsupported};
use leapcount_ledger::TilingError;
use leapcount_proto::BadAddress;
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

    /// A call to the coordinator at `address` failed.
    pub(crate) fn of_call(address: &str, status: &tonic::Status) -> Self {
        use tonic::Code::{FailedPrecondition, InvalidArgument, NotFound, PermissionDenied, Unauthenticated};
        match status.code() {
            InvalidArgument | NotFound | tonic::Code::ResourceExhausted => Self::bad_input(status.message()),
            FailedPrecondition | Unauthenticated | PermissionDenied => Self::Refused(status.message().into()),
            _ => Self::Interrupted(format!(
                "no coordinator answers at {address} ({}); check the address, and that it is running",
                status.message()
            )),
        }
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

impl From<LocalError> for Failure {
    fn from(error: LocalError) -> Self {
        Self::No(format!("no result is given, because {error}; test this machine's memory, then report it"))
    }
}
