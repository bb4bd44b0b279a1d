//! Accepts connections, and speaks HTTP/1 and HTTP/2 on them, with or without TLS.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::Request;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::io::InspectWriter;
use tower::ServiceExt;

use crate::deadline::WithDeadline;

/// How long a caller may take to send its first byte, a request or its body, or to answer a ping.
const CALLER_PATIENCE: Duration = Duration::from_secs(20);
/// A connection is closed once it has begun no request for this long. A worker begins one every 5 s.
const LONGEST_IDLE: Duration = Duration::from_secs(60);
/// A download that outlasts that must move this much in each such time. Answers to pings are far less.
const LEAST_PROGRESS_BYTES: usize = 16 << 10;
const TLS_HANDSHAKE_BYTE: u8 = 0x16;

/// What a port serves.
#[derive(Clone)]
pub(crate) enum Site {
    Plain(Router),
    /// A caller's first byte decides which of the two routers it gets.
    Secure {
        acceptor: TlsAcceptor,
        with_tls: Router,
        without_tls: Router,
    },
}

pub(crate) async fn accept_forever(socket: TcpListener, site: Site) {
    raise_open_file_limit();
    loop {
        match socket.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(serve_connection(stream, site.clone()))),
            Err(error) => {
                tracing::warn!("cannot accept a connection ({error}); if this lasts, raise `ulimit -n`");
                sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

/// Each worker takes a file descriptor, and the usual soft limit is 1,024.
fn raise_open_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Nofile).maximum;
        let _kept_as_it_is = setrlimit(Nofile, Rlimit { current: maximum, maximum });
    }
}

/// `None` if the connection failed, which concerns only its caller.
async fn serve_connection(stream: TcpStream, site: Site) -> Option<()> {
    // Nagle's algorithm would add 40 ms to every unit.
    stream.set_nodelay(true).ok()?;
    let mut first = [0];
    timeout(CALLER_PATIENCE, stream.peek(&mut first)).await.ok()?.ok()?;
    match site {
        Site::Secure { acceptor, with_tls, .. } if first == [TLS_HANDSHAKE_BYTE] => {
            serve_http(timeout(CALLER_PATIENCE, acceptor.accept(stream)).await.ok()?.ok()?, with_tls).await
        }
        Site::Secure { without_tls: routes, .. } | Site::Plain(routes) => serve_http(stream, routes).await,
    }
}

async fn serve_http(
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
    let requests = Arc::new(Notify::new());
    let arrivals = requests.clone();
    let routes = ServiceExt::<Request<WithDeadline>>::map_request(routes, move |request: Request<_>| {
        arrivals.notify_one();
        request.map(|body| WithDeadline::new(Body::new(body), CALLER_PATIENCE))
    });
    let sent_bytes = Arc::new(AtomicUsize::new(0));
    let counter = sent_bytes.clone();
    let stream =
        InspectWriter::new(stream, move |bytes| _ = counter.fetch_add(bytes.len(), Ordering::Relaxed));
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)));
    let idleness = async {
        timeout(CALLER_PATIENCE, requests.notified()).await.ok()?;
        while timeout(LONGEST_IDLE, requests.notified()).await.is_ok() {}
        Some(())
    };
    tokio::select! {
        ended = &mut connection => return ended.ok(),
        was_used = idleness => was_used?,
    }
    // A long download goes on to its end, unless its caller stops reading.
    connection.as_mut().graceful_shutdown();
    loop {
        sent_bytes.store(0, Ordering::Relaxed);
        match timeout(LONGEST_IDLE, &mut connection).await {
            Ok(ended) => return ended.ok(),
            Err(_) if sent_bytes.load(Ordering::Relaxed) < LEAST_PROGRESS_BYTES => return None,
            Err(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::routing::get;
    use tokio::io::{AsyncReadExt, AsyncWriteExt, duplex};

    use super::*;

    const FILE_BYTES: usize = 1 << 20;

    /// Returns how many bytes arrive for a caller that rests this long after each read.
    async fn download(rest: Duration) -> usize {
        let (mut caller, stream) = duplex(4096);
        tokio::spawn(serve_http(stream, Router::new().route("/", get(async || vec![0u8; FILE_BYTES]))));
        caller.write_all(b"GET / HTTP/1.1\r\nhost: here\r\n\r\n").await.unwrap();
        let mut arrived = 0;
        while let read @ 1.. = caller.read(&mut [0; 4096]).await.unwrap() {
            arrived += read;
            sleep(rest).await;
        }
        arrived
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_download_ends_and_a_stalled_one_is_cut_off() {
        assert!(download(Duration::from_secs(5)).await > FILE_BYTES);
        assert!(download(Duration::from_secs(150)).await < FILE_BYTES / 100);
    }
}
