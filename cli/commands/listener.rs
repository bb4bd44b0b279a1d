//! The port: binding it, and serving gRPC and pages on it, with or without TLS.

use std::io::ErrorKind::AddrInUse;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use crate::failure::{Done, Failure};

/// A process that was just killed takes a moment to let go of its port.
const PORT_PATIENCE: Duration = Duration::from_millis(700);
/// How long a caller may take to say its first word, or to answer a ping.
const CALLER_PATIENCE: Duration = Duration::from_secs(20);
const TLS_HANDSHAKE_BYTE: u8 = 0x16;

/// With `any_port`, a `usual` address that is taken gives way to any free port.
pub(super) async fn listen(
    asked: Option<&str>,
    usual: &str,
    any_port: bool,
) -> Done<(TcpListener, SocketAddr)> {
    let wanted = asked.unwrap_or(usual);
    let bound = match TcpListener::bind(wanted).await {
        Err(_) if asked.is_none() && any_port => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await,
        Err(error) if error.kind() == AddrInUse => {
            sleep(PORT_PATIENCE).await;
            TcpListener::bind(wanted).await
        }
        bound => bound,
    };
    bound.and_then(|listener| listener.local_addr().map(|address| (listener, address))).map_err(|error| {
        Failure::BadInput(match error.kind() {
            AddrInUse => format!("{wanted} is already in use; stop what uses it, or give another --listen"),
            _ => format!("cannot listen on {wanted:?} ({error}); give --listen an address of this machine, such as {usual}"),
        })
    })
}

/// How this machine reaches a port that it listens on.
pub(super) fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}

/// With TLS, a caller without it gets only the routes beside the acceptor, and is told why.
pub(super) async fn serve(listener: TcpListener, routes: Router, tls: Option<(TlsAcceptor, Router)>) {
    let tls = tls.map(|(acceptor, in_the_clear)| (acceptor, in_the_clear.fallback(demand_tls)));
    // Each worker takes a file descriptor, and the usual soft limit is 1,024.
    #[cfg(unix)]
    {
        use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
        let _kept_as_it_is =
            setrlimit(Nofile, Rlimit { current: getrlimit(Nofile).maximum, ..getrlimit(Nofile) });
    }
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(greet(stream, routes.clone(), tls.clone()))),
            Err(error) => {
                tracing::warn!("cannot accept a connection ({error}); if this lasts, raise `ulimit -n`");
                sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

async fn greet(stream: TcpStream, routes: Router, tls: Option<(TlsAcceptor, Router)>) -> Option<()> {
    // Nagle's algorithm would add 40 ms to every unit.
    stream.set_nodelay(true).ok()?;
    let mut first = [0];
    timeout(CALLER_PATIENCE, stream.peek(&mut first)).await.ok()?.ok()?;
    match tls {
        Some((acceptor, _)) if first == [TLS_HANDSHAKE_BYTE] => {
            converse(timeout(CALLER_PATIENCE, acceptor.accept(stream)).await.ok()?.ok()?, routes).await
        }
        Some((_, in_the_clear)) => converse(stream, in_the_clear).await,
        None => converse(stream, routes).await,
    }
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    routes: Router,
) -> Option<()> {
    let mut builder = Builder::new(TokioExecutor::new());
    builder.http1().timer(TokioTimer::new()).header_read_timeout(CALLER_PATIENCE);
    builder
        .http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(CALLER_PATIENCE)
        .keep_alive_timeout(CALLER_PATIENCE);
    builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)).await.ok()
}

async fn demand_tls(headers: HeaderMap) -> Response {
    if headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"))
    {
        return tonic::Status::unauthenticated(
            "this coordinator needs TLS and a token; use its join command",
        )
        .into_http();
    }
    (StatusCode::BAD_REQUEST, "This coordinator needs TLS. Write https:// for http:// in the address.\n")
        .into_response()
}
