//! What a worker does while it has nothing to compute.

use std::convert::Infallible;
use std::time::Duration;

use leapcount_proto::Client;
use leapcount_shared::Heartbeat;
use tokio::time::{Instant, sleep};

use crate::runner::Runner;

/// A shorter wait is only the gap between two units.
const IDLE_AFTER: Duration = Duration::from_secs(2);
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
const ASK_INTERVAL: Duration = Duration::from_secs(30);

/// Frees the worker's memory whenever it falls idle, and logs the reason whenever that changes.
pub(crate) async fn tend_idleness(client: &Client, identity: &Heartbeat, runner: &Runner) -> Infallible {
    let is_idle = || runner.idle_time() >= IDLE_AFTER;
    loop {
        while !is_idle() {
            sleep(LOOK_INTERVAL).await;
        }
        runner.free_memory();
        let (mut told, mut next_question) = (None, Instant::now());
        while is_idle() {
            if !identity.author.is_coordinator() && Instant::now() >= next_question {
                next_question = Instant::now() + ASK_INTERVAL;
                // The lease loop reports an outage.
                if let Ok(Some(reason)) = client.why_idle(identity.session).await
                    && told.as_ref() != Some(&reason)
                {
                    tracing::info!("idle, since {reason}");
                    told = Some(reason);
                }
            }
            sleep(LOOK_INTERVAL).await;
        }
        if told.is_some() {
            tracing::info!("computing again");
        }
    }
}
