//! A coordinator in another process.

use leapcount_proto::{CallError, Client};

#[derive(Clone, Debug)]
pub(super) struct Remote {
    pub(super) client: Client,
    pub(super) address: String,
}

impl Remote {
    /// Names this coordinator in the error of a call.
    pub(super) fn checked<T>(&self, reply: Result<T, tonic::Status>) -> Result<T, CallError> {
        reply.map_err(|status| CallError::new(&self.address, &status))
    }
}
