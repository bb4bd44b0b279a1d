//! Repeats a call until the coordinator answers it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use leapcount_proto::is_from_stranger;
use tokio::time::Instant;
use tonic::Code;

use crate::ending::Refused;

const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);

/// A stranger at the address shows a mistake only until the coordinator has answered once. From then
/// on it is an outage, such as a hotel's sign-in page or a proxy that is being set up.
#[derive(Default)]
pub(crate) struct Retry {
    was_answered: AtomicBool,
}

impl Retry {
    /// Pauses grow with the outage, and are random so that a fleet does not return all at once.
    /// `on_outage` hears of each failure that differs from the one before.
    pub(crate) async fn until_answered<T, Call: Future<Output = Result<T, tonic::Status>>>(
        &self,
        mut call: impl FnMut() -> Call,
        on_outage: impl Fn(&str),
    ) -> Result<T, Refused> {
        let (mut since, mut last_cause) = (None, String::new());
        loop {
            let status = match call().await {
                Ok(answer) => {
                    self.was_answered.store(true, Ordering::Relaxed);
                    return Ok(answer);
                }
                Err(status) => status,
            };
            let cause = self.cause_of_outage(&status)?;
            if cause != std::mem::replace(&mut last_cause, cause.into()) {
                on_outage(cause);
            }
            let pause =
                (since.get_or_insert_with(Instant::now).elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
        }
    }

    fn cause_of_outage<'a>(&self, status: &'a tonic::Status) -> Result<&'a str, Refused> {
        match status.code() {
            _ if is_from_stranger(status) && self.was_answered.load(Ordering::Relaxed) => {
                Ok("something else answers at its address, and is not trusted")
            }
            Code::FailedPrecondition
            | Code::InvalidArgument
            | Code::Unauthenticated
            | Code::PermissionDenied => Err(Refused(status.message().into())),
            Code::Unimplemented => {
                Err(Refused("that address is not a leapcount coordinator; check --coordinator".into()))
            }
            _ => Ok(status.message()),
        }
    }
}
