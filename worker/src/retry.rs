//! Repeats a call until the coordinator answers it.

use std::time::Duration;

use tokio::time::Instant;
use tonic::Code;

use crate::ending::Refused;

const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);

/// Pauses grow with the outage, and are random so that a fleet does not return all at once.
/// `on_outage` hears of the first failure.
pub(crate) async fn until_answered<T, Call: Future<Output = Result<T, tonic::Status>>>(
    mut call: impl FnMut() -> Call,
    on_outage: impl FnOnce(&tonic::Status),
) -> Result<T, Refused> {
    let mut on_outage = Some(on_outage);
    let mut since = None;
    loop {
        let status = match call().await {
            Ok(answer) => return Ok(answer),
            Err(status) => status,
        };
        match status.code() {
            Code::FailedPrecondition
            | Code::InvalidArgument
            | Code::Unauthenticated
            | Code::PermissionDenied => {
                return Err(Refused(status.message().into()));
            }
            Code::Unimplemented => {
                return Err(Refused(
                    "that address is not a leapcount coordinator; check --coordinator".into(),
                ));
            }
            _ => on_outage.take().map_or((), |tell| tell(&status)),
        }
        let pause =
            (since.get_or_insert_with(Instant::now).elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
    }
}
