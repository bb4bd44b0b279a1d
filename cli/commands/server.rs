//! Starts a coordinator on its database and its port, with the jobs that the flags name.

use std::io::ErrorKind::AddrInUse;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use axum::http::StatusCode;
use axum::serve::ListenerExt;
use leapcount_coordinator::{Coordinator, Handle, Settings, grpc_service};
use leapcount_shared::{Board, Grid, JobState, JobStatus, Moves, Puzzle, Status, Submission};
use tokio::net::TcpListener;

use super::jobs::submissions;
use crate::arguments::{DEFAULT_ADDRESS, JobArguments, Serving};
use crate::failure::{Done, Failure};

/// A coordinator that was just killed takes a moment to let go of its port.
const PORT_PATIENCE: Duration = Duration::from_millis(700);

pub(super) struct Server {
    coordinator: Coordinator,
    pub(super) handle: Handle,
    pub(super) listening_on: SocketAddr,
    /// How this machine reaches the coordinator.
    pub(super) url: String,
    pub(super) db: PathBuf,
    pub(super) is_resumed: bool,
}

impl Server {
    /// With `any_port`, the default port is not insisted on.
    pub(super) async fn start(serving: &Serving, any_port: bool) -> Done<Self> {
        let wanted = submissions(&serving.job)?;
        let db = serving.db.clone().unwrap_or_else(|| default_db(wanted[0].job.puzzle()));
        let listener = listen(serving.listen.as_deref(), any_port).await?;
        let listening_on = listener.local_addr().expect("a bound socket has an address");
        let url = format!("http://{}", reachable(listening_on));
        let settings = Settings { lease_time: serving.lease_time, min_free_bytes: serving.min_free };
        let coordinator = Coordinator::start(&db, &url, settings)?;
        let mut server =
            Self { handle: coordinator.handle(), coordinator, listening_on, url, db, is_resumed: false };
        if let Err(failure) = server.add_jobs(&serving.job, wanted).await {
            return server.stop().and(Err(failure));
        }
        let routes = grpc_service(server.handle.clone()).into_axum_router().fallback(StatusCode::NOT_FOUND);
        // Nagle's algorithm would add 40 ms to every unit.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::spawn(axum::serve(listener, routes).into_future());
        if !listening_on.ip().is_loopback() {
            tracing::warn!(
                "anyone who can reach {listening_on} can report outcomes and manage jobs; use a network you trust"
            );
        }
        Ok(server)
    }

    async fn add_jobs(&mut self, arguments: &JobArguments, mut wanted: Vec<Submission>) -> Done {
        let stopped = || Failure::Interrupted("the coordinator stopped".into());
        let stored = self.handle.status().await.ok_or_else(stopped)?.jobs;
        self.is_resumed = !stored.is_empty();
        if let Some(first) = stored.first() {
            let puzzle = wanted[0].job.puzzle();
            let is_known = stored.iter().any(|status| status.job.puzzle() == puzzle);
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

async fn listen(address: Option<&str>, any_port: bool) -> Done<TcpListener> {
    let wanted = address.unwrap_or(DEFAULT_ADDRESS);
    let bound = match TcpListener::bind(wanted).await {
        Err(_) if address.is_none() && any_port => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await,
        Err(error) if error.kind() == AddrInUse => {
            tokio::time::sleep(PORT_PATIENCE).await;
            TcpListener::bind(wanted).await
        }
        bound => bound,
    };
    bound.map_err(|error| {
        Failure::BadInput(match error.kind() {
            AddrInUse => format!("{wanted} is already in use; stop what uses it, or give another --listen"),
            _ => format!("cannot listen on {wanted:?} ({error}); give --listen an address of this machine, such as {DEFAULT_ADDRESS}"),
        })
    })
}

fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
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
