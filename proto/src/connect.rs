//! The connection under a client: its address, TLS, keepalive and token.

use std::error::Error;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::CertificateDer;
use tonic::body::Body;
use tonic::codegen::http::header::AUTHORIZATION;
use tonic::codegen::http::{HeaderValue, Request, Response};
use tonic::transport::{ClientTlsConfig, Endpoint};
use tower::ServiceExt;
use tower::util::BoxCloneSyncService;

use crate::Token;
use crate::certificates::CertificateVerifier;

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

pub(crate) fn connect(
    address: &str,
    Credentials { token, authorities }: Credentials,
) -> Result<Transport, BadAddress> {
    let malformed = || BadAddress::Malformed(address.into());
    let fingerprint = token.as_ref().and_then(|token| token.fingerprint);
    let scheme = if fingerprint.is_some() || !authorities.is_empty() { "https" } else { "http" };
    let url = if address.contains("://") { address.to_owned() } else { format!("{scheme}://{address}") };
    let endpoint = Endpoint::from_shared(url).map_err(|_| malformed())?;
    let uri = endpoint.uri().clone();
    let host = uri.host().filter(|host| !host.is_empty()).ok_or_else(malformed)?.trim_matches(['[', ']']);
    let is_loopback = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    let endpoint = match uri.scheme_str() {
        Some("https") => {
            let settings = ClientTlsConfig::new().domain_name(host).timeout(Duration::from_secs(10));
            let verifier = Arc::new(CertificateVerifier::new(fingerprint, authorities));
            endpoint.tls_config_with_verifier(settings, verifier).map_err(|_| malformed())?
        }
        Some("http") if token.is_some() && !is_loopback => {
            return Err(BadAddress::InTheClear(address.into()));
        }
        Some("http") if uri.port().is_some() => endpoint,
        _ => return Err(malformed()),
    };
    // Without keepalive, a connection that is dropped silently hangs for ever.
    let channel = endpoint
        .connect_timeout(Duration::from_secs(5))
        .timeout(Duration::from_secs(60))
        .http2_keep_alive_interval(Duration::from_secs(10))
        .keep_alive_timeout(Duration::from_secs(10))
        .connect_lazy();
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
    Ok(BoxCloneSyncService::new(channel.map_request(sign).map_err(explain)))
}

/// A failed handshake will fail again, so it is a refusal and not an outage.
fn explain(error: tonic::transport::Error) -> tonic::Status {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    let tls =
        causes.filter_map(|cause| cause.downcast_ref::<std::io::Error>()?.get_ref()?.downcast_ref()).next();
    match tls {
        Some(rustls::Error::InvalidCertificate(_)) => tonic::Status::unauthenticated(
            "the coordinator's certificate is not trusted; give the token of its join command, \
             or the certificate's authority with --ca-cert",
        ),
        Some(rustls::Error::InvalidMessage(_)) => {
            tonic::Status::failed_precondition("that address does not speak TLS; write http:// for https://")
        }
        _ => tonic::Status::from_error(error.into()),
    }
}
