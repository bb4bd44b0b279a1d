//! Accepts connections, and speaks HTTP/1 and HTTP/2 on them, with or without TLS.

use std::time::Duration;

use axum::Router;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

/// How long a caller may take to send its first byte, or to answer a ping.
const CALLER_PATIENCE: Duration = Duration::from_secs(20);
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
    builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)).await.ok()
}
