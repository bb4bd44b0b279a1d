//! Sets up TLS and tokens for a coordinator's port.

use std::net::SocketAddr;
use std::path::Path;

use leapcount_coordinator::{Access, Gate};
use leapcount_proto::Token;
use tokio_rustls::TlsAcceptor;

use crate::error::ServerError;
use crate::pem::{PemFile, tls_acceptor};

/// When callers need TLS, and with it a token.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Tls {
    /// Unless the port is on loopback, with a certificate that the coordinator makes.
    #[default]
    OffLoopback,
    /// Always, with a certificate that the coordinator makes.
    Always,
    /// Always, with this certificate.
    WithCertificate {
        /// The server's certificate first, then those that vouch for it.
        chain: PemFile,
        /// Its private key, unencrypted.
        key: PemFile,
    },
    /// Never: anyone who reaches the port can manage jobs and pose as any owner.
    Never,
}

impl Tls {
    fn is_used_at(&self, address: SocketAddr) -> bool {
        match self {
            Self::OffLoopback => !address.ip().to_canonical().is_loopback(),
            Self::Always | Self::WithCertificate { .. } => true,
            Self::Never => false,
        }
    }

    pub(crate) fn scheme_at(&self, address: SocketAddr) -> &'static str {
        if self.is_used_at(address) { "https" } else { "http" }
    }
}

/// How a port treats its callers.
pub(crate) struct Security {
    pub(crate) gate: Gate,
    pub(crate) acceptor: Option<TlsAcceptor>,
    /// `None` if no token is needed, or the first one was revoked.
    pub(crate) join_token: Option<Token>,
}

impl Security {
    /// Also records the URL and the certificate in the database, since new tokens need both.
    pub(crate) fn set_up(
        tls: &Tls,
        address: SocketAddr,
        public_url: &str,
        database: &Path,
    ) -> Result<Self, ServerError> {
        let access = Access::of(database)?;
        if !tls.is_used_at(address) {
            if !address.ip().is_loopback() {
                tracing::warn!("anyone who can reach {address} can manage jobs and pose as any owner");
            }
            access.publish_entrance(public_url.into(), None)?;
            return Ok(Self { gate: Gate::Open(access), acceptor: None, join_token: None });
        }
        let (acceptor, fingerprint) = if let Tls::WithCertificate { chain, key } = tls {
            tls_acceptor(chain, key)?
        } else {
            let pem = access.identity(vec![plain_host_name(), "localhost".into(), "127.0.0.1".into()])?;
            let identity = PemFile::new(database.join("access/identity.pem"), pem.into());
            tls_acceptor(&identity, &identity)?
        };
        access.publish_entrance(public_url.into(), Some(fingerprint))?;
        access.renew_operator_token()?;
        Ok(Self { join_token: access.join_token()?, gate: Gate::Locked(access), acceptor: Some(acceptor) })
    }
}

/// The `HOST:PORT` by which other machines most likely reach `address`.
pub(crate) fn public_host(address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        format!("{}:{}", plain_host_name(), address.port())
    } else {
        address.to_string()
    }
}

/// It goes into a certificate, and into a command that people paste.
fn plain_host_name() -> String {
    leapcount_worker::host_name()
        .replace(|mark: char| !mark.is_ascii_alphanumeric() && !"._".contains(mark), "-")
}
