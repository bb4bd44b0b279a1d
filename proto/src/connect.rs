//! The connection under a client: its address, TLS, keepalive and token.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::CertificateDer;
use tonic::body::Body;
use tonic::codegen::http::header::{AUTHORIZATION, CONTENT_TYPE};
use tonic::codegen::http::{HeaderValue, Request, Response, StatusCode};
use tonic::transport::{ClientTlsConfig, Endpoint};
use tower::ServiceExt;
use tower::util::BoxCloneSyncService;

use crate::Token;
use crate::certificates::CertificateVerifier;
use crate::proxy::{is_loopback, tunnel_to};
use crate::strangers::from_stranger;

pub(crate) type Transport = BoxCloneSyncService<Request<Body>, Response<Body>, tonic::Status>;

/// Why a client cannot be made for an address.
#[derive(Debug, thiserror::Error)]
pub enum BadAddress {
    /// It is not a host and a port, with `http` or `https` if it has a scheme.
    #[error("{0:?} is not a coordinator's address; write it as http://HOST:PORT or https://HOST:PORT")]
    Malformed(String),
    /// It would send a token to another machine without TLS.
    #[error("a token is not sent to {0:?} in the clear; write https:// for http://, or give no token")]
    InTheClear(String),
}

/// How a client proves who it is, and which coordinator it believes.
#[derive(Clone, Debug, Default)]
pub struct Credentials {
    /// Sent with every call. If it names a certificate, that one is trusted.
    pub token: Option<Token>,
    /// Trusted in place of the system's authorities.
    pub authorities: Vec<CertificateDer<'static>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    ByEnvironment,
    Direct,
}

pub(crate) fn connect(
    address: &str,
    Credentials { token, authorities }: Credentials,
    route: Route,
) -> Result<Transport, BadAddress> {
    let malformed = || BadAddress::Malformed(address.into());
    let fingerprint = token.as_ref().and_then(|token| token.fingerprint);
    let scheme = if fingerprint.is_some() || !authorities.is_empty() { "https" } else { "http" };
    let url = if address.contains("://") { address.to_owned() } else { format!("{scheme}://{address}") };
    let endpoint = Endpoint::from_shared(url).map_err(|_| malformed())?;
    let uri = endpoint.uri().clone();
    let host = uri.host().filter(|host| !host.is_empty()).ok_or_else(malformed)?.trim_matches(['[', ']']);
    let endpoint = match uri.scheme_str() {
        Some("https") => {
            let settings = ClientTlsConfig::new().domain_name(host).timeout(Duration::from_secs(10));
            let verifier = Arc::new(CertificateVerifier::new(fingerprint, authorities));
            endpoint.tls_config_with_verifier(settings, verifier).map_err(|_| malformed())?
        }
        Some("http") if token.is_some() && !is_loopback(&uri) => {
            return Err(BadAddress::InTheClear(address.into()));
        }
        Some("http") if uri.port().is_some() => endpoint,
        _ => return Err(malformed()),
    };
    // Without keepalive, a connection that is dropped silently hangs for ever.
    let endpoint = endpoint
        .connect_timeout(Duration::from_secs(5))
        .timeout(Duration::from_secs(60))
        .http2_keep_alive_interval(Duration::from_secs(10))
        .keep_alive_timeout(Duration::from_secs(10));
    let (channel, proxy) = match tunnel_to(&uri).filter(|_| route == Route::ByEnvironment) {
        Some((tunnel, proxy)) => (endpoint.connect_with_connector_lazy(tunnel), Some(proxy)),
        None => (endpoint.connect_lazy(), None),
    };
    let bearer = token.map(|token| {
        let mut value =
            HeaderValue::try_from(format!("Bearer {}", token.reveal())).expect("a token is ASCII");
        value.set_sensitive(true);
        value
    });
    let sign = move |mut request: Request<Body>| {
        request.headers_mut().extend(bearer.clone().map(|bearer| (AUTHORIZATION, bearer)));
        request
    };
    let explained = channel.map_request(sign).map_err(move |error| explain(error, proxy.as_deref()));
    Ok(BoxCloneSyncService::new(explained.map_result(|reply: Result<_, _>| reply.and_then(require_grpc))))
}

/// Any other failure than those of the handshake is an outage.
fn explain(error: tonic::transport::Error, proxy: Option<&str>) -> tonic::Status {
    let causes = || std::iter::successors(error.source(), |&cause| cause.source());
    let tls =
        causes().filter_map(|cause| cause.downcast_ref::<std::io::Error>()?.get_ref()?.downcast_ref()).next();
    match (tls, proxy.zip(causes().last())) {
        (Some(rustls::Error::InvalidCertificate(_)), _) => from_stranger(tonic::Status::unauthenticated(
            "the coordinator's certificate is not trusted; give the token of its join command, \
             or the certificate's authority with --ca-cert",
        )),
        (Some(rustls::Error::InvalidMessage(_)), _) => from_stranger(tonic::Status::failed_precondition(
            "that address does not speak TLS; write http:// for https://",
        )),
        (_, Some((proxy, cause))) => {
            tonic::Status::unavailable(format!("through the proxy {proxy}: {cause}"))
        }
        _ => tonic::Status::from_error(error.into()),
    }
}

/// A coordinator refuses in gRPC's own way, so these come from another web server, or a proxy.
fn require_grpc(response: Response<Body>) -> Result<Response<Body>, tonic::Status> {
    let headers = response.headers();
    let is_grpc = headers.contains_key("grpc-status")
        || headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"));
    let code = match response.status() {
        _ if is_grpc => return Ok(response),
        StatusCode::UNAUTHORIZED => tonic::Code::Unauthenticated,
        StatusCode::FORBIDDEN => tonic::Code::PermissionDenied,
        // Version 0.1.0 also answers a later call so.
        StatusCode::NOT_FOUND => tonic::Code::Unimplemented,
        StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => tonic::Code::Unavailable,
        status if status.is_server_error() => tonic::Code::Unavailable,
        _ => tonic::Code::FailedPrecondition,
    };
    let text = format!("a web server there answers {}; check the address, and any proxy", response.status());
    if code == tonic::Code::Unavailable {
        // A proxy says this while its coordinator is away.
        return Err(tonic::Status::unavailable(text));
    }
    Err(from_stranger(tonic::Status::new(code, text)))
}

#[cfg(test)]
mod tests {
    use tonic::Code::{FailedPrecondition, Unavailable, Unimplemented};

    use super::*;
    use crate::is_from_stranger;

    #[test]
    fn a_web_page_is_a_strangers_unless_it_tells_of_an_outage() {
        let reply = |status: u16, kind| {
            require_grpc(
                Response::builder().status(status).header(CONTENT_TYPE, kind).body(Body::empty()).unwrap(),
            )
        };
        assert!(reply(200, "application/grpc").is_ok());
        for (status, code) in [
            (200, FailedPrecondition),
            (302, FailedPrecondition),
            (404, Unimplemented),
            (429, Unavailable),
            (502, Unavailable),
        ] {
            let error = reply(status, "text/html").unwrap_err();
            assert_eq!((error.code(), is_from_stranger(&error)), (code, code != Unavailable), "{status}");
        }
    }
}
