//! Starts a coordinator on its database and its port, with the jobs that the flags name.

use std::path::PathBuf;

use axum::http::StatusCode;
use leapcount_coordinator::{
    Coordinator, Gate, Handle, Settings, grpc_service, health_service, with_reflection,
};
use leapcount_proto::Client;
use leapcount_shared::{Board, Grid, JobState, JobStatus, Moves, Puzzle, Status, Submission};
use leapcount_web::{Audience, Joining, coordinator_site};
use tonic::service::Routes;

use super::jobs::submissions;
use super::listener::{listen, reachable, serve};
use super::security::{Door, open_door, scheme};
use crate::arguments::{DEFAULT_ADDRESS, JobArguments, Serving};
use crate::failure::{Done, Failure};
use crate::output::Output;

pub(super) struct Server {
    coordinator: Coordinator,
    pub(super) handle: Handle,
    pub(super) db: PathBuf,
    pub(super) is_resumed: bool,
}

impl Server {
    /// With `any_port`, the default port is not insisted on.
    pub(super) async fn start(serving: &Serving, any_port: bool, output: Output) -> Done<Self> {
        let wanted = submissions(&serving.job)?;
        let db = serving.db.clone().unwrap_or_else(|| default_db(wanted[0].job.puzzle()));
        let (listener, address) = listen(serving.listen.as_deref(), DEFAULT_ADDRESS, any_port).await?;
        let scheme = scheme(&serving.security, address);
        let settings = Settings {
            lease_time: serving.lease_time,
            min_free_bytes: serving.min_free,
            spot_check_rate: serving.spot_check,
        };
        let coordinator = Coordinator::start(&db, &format!("{scheme}://{}", reachable(address)), settings)?;
        let mut server = Self { handle: coordinator.handle(), coordinator, db, is_resumed: false };
        let opened = server
            .add_jobs(&serving.job, wanted)
            .await
            .and_then(|()| open_door(&serving.security, address, &server.db));
        let Door { gate, tls, public_url, join_command } = match opened {
            Ok(door) => door,
            Err(failure) => return server.stop().and(Err(failure)),
        };
        // A token goes to standard output alone, and never with --json, so that no log holds one.
        match join_command.filter(|_| !output.json) {
            Some(command) => output
                .print(Default::default, || format!("To add a machine, run this on it:\n  {command}"))?,
            None if tls.is_some() => tracing::info!(
                "`leapcount token create --owner NAME --db DIR` prints a command to join {public_url}"
            ),
            None => {}
        }
        let audience = match &gate {
            _ if serving.security.public => Audience::Anyone,
            Gate::Locked(_) => Audience::TokenHolders(gate.clone()),
            _ if address.ip().is_loopback() => Audience::ThisMachine(public_url.clone()),
            _ => Audience::Anyone,
        };
        let pages = coordinator_site(
            server.handle.clone(),
            audience,
            Joining { url: public_url, needs_token: tls.is_some() },
        );
        let health = health_service().await;
        let grpc = grpc_service(with_reflection(health.clone()), server.handle.clone(), gate);
        let routes = grpc.into_axum_router().fallback(StatusCode::NOT_FOUND).merge(pages);
        tokio::spawn(serve(listener, routes, tls.map(|acceptor| (acceptor, health.into_axum_router()))));
        tracing::info!("the dashboard is at {scheme}://{}/", reachable(address));
        let verb = if server.is_resumed { "resuming" } else { "starting" };
        tracing::info!("{verb} {:?}; listening on {scheme}://{address}", server.db);
        Ok(server)
    }

    /// For a worker in this process, whose outcomes are the coordinator's own.
    pub(super) fn own_client(&self) -> Client {
        Client::in_process(grpc_service(Routes::default(), self.handle.clone(), Gate::InProcess))
    }

    async fn add_jobs(&mut self, arguments: &JobArguments, mut wanted: Vec<Submission>) -> Done {
        let stopped = || Failure::Interrupted("the coordinator stopped".into());
        let stored = self.handle.status().await.ok_or_else(stopped)?.jobs;
        self.is_resumed = !stored.is_empty();
        if let Some(first) = stored.first() {
            let puzzle = wanted[0].job.puzzle();
            let is_known = stored.iter().any(|status| status.job.puzzle() == puzzle);
            let is_meant = |status: &&JobStatus| {
                status.state != JobState::Cancelled
                    && arguments
                        .method
                        .is_none_or(|_| status.job.method().name() == wanted[0].job.method().name())
            };
            if let Some(job) =
                stored.iter().filter(is_meant).find(|status| status.replicas < arguments.replicas)
            {
                return Err(Failure::BadInput(format!(
                    "job {} began with --replicas {}, and a job keeps its settings; drop --replicas, or give another --db",
                    job.id, job.replicas
                )));
            }
            if arguments.method.is_none() && (is_known || !arguments.puzzle.names_a_puzzle()) {
                return Ok(());
            }
            if !is_known {
                return Err(Failure::BadInput(format!(
                    "the database {:?} was made for another puzzle ({}), not the one named ({puzzle}); \
                     give another --db, or name no puzzle to resume it",
                    self.db,
                    first.job.puzzle()
                )));
            }
            wanted.retain(|submission| !is_stored(&stored, submission));
        }
        for submission in wanted {
            self.handle.submit(submission).await.ok_or_else(stopped)??;
        }
        Ok(())
    }

    pub(super) fn stop(self) -> Done<Status> {
        Ok(self.coordinator.stop()?)
    }
}

fn is_stored(stored: &[JobStatus], Submission { job, .. }: &Submission) -> bool {
    let is_same = |status: &&JobStatus| {
        status.state != JobState::Cancelled
            && (status.job.puzzle(), status.job.method().name()) == (job.puzzle(), job.method().name())
    };
    let same: Vec<&JobStatus> = stored.iter().filter(is_same).collect();
    if let Some(first) = same.first().filter(|_| same.iter().all(|status| *status.job != *job)) {
        tracing::info!("job {} keeps the settings that it began with", first.id);
    }
    !same.is_empty()
}

/// Named by the size, and by a hash unless the puzzle is a plain rectangle.
fn default_db(puzzle: &Puzzle) -> PathBuf {
    let (name, is_plain) = match puzzle.board() {
        Board::Grid(grid) => {
            let is_rectangle =
                Grid::rectangle(grid.rows(), grid.columns(), Moves::default()).as_ref() == Ok(grid);
            (
                format!("{}x{}", grid.rows(), grid.columns()),
                is_rectangle && puzzle.clues().is_empty() && !puzzle.is_closed(),
            )
        }
        Board::Graph(_) => ("graph".into(), false),
    };
    let hash = blake3::hash(&serde_json::to_vec(puzzle).expect("a puzzle has only string keys")).to_hex();
    PathBuf::from("leapcount-db").join(if is_plain { name } else { format!("{name}-{}", &hash[..10]) })
}
