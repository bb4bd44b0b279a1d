//! Sorts the failures of a call by what its caller can do about them.

use tonic::Code;

/// Why a call to a coordinator failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// The request is wrong, or past a limit.
    #[error("{0}")]
    BadRequest(String),
    /// The caller is not let in, or speaks another protocol.
    #[error("{0}")]
    Refused(String),
    /// The same call may succeed later.
    #[error("no coordinator answers at {address} ({cause}); check the address, and that it is running")]
    #[non_exhaustive]
    NoAnswer {
        /// Where the call went.
        address: String,
        /// What the connection reported.
        cause: String,
    },
}

impl CallError {
    /// What `status` means, for a call that went to `address`.
    pub fn new(address: &str, status: &tonic::Status) -> Self {
        let message = status.message().to_owned();
        match status.code() {
            Code::InvalidArgument | Code::NotFound | Code::ResourceExhausted => Self::BadRequest(message),
            Code::FailedPrecondition | Code::Unauthenticated | Code::PermissionDenied => {
                Self::Refused(message)
            }
            _ => Self::NoAnswer { address: address.into(), cause: message },
        }
    }
}
