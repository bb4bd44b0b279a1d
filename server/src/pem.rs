//! Certificates and keys, as PEM.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use leapcount_proto::{Fingerprint, crypto_provider};
use rustls::ServerConfig;
use rustls::client::verify_server_name;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::server::ParsedCertificate;
use tokio_rustls::TlsAcceptor;

use crate::error::ServerError;

/// What a PEM file holds. Its `Debug` shows only the name, so that a key cannot slip into a log.
#[derive(Clone)]
pub struct PemFile {
    path: PathBuf,
    content: Vec<u8>,
}

impl PemFile {
    /// `path` is not read: it names the file in errors.
    pub fn new(path: impl Into<PathBuf>, content: Vec<u8>) -> Self {
        Self { path: path.into(), content }
    }

    /// Its certificates, of which there is at least one.
    pub fn certificates(&self) -> Result<Vec<CertificateDer<'static>>, ServerError> {
        let chain = CertificateDer::pem_slice_iter(&self.content).collect::<Result<Vec<_>, _>>().ok();
        chain
            .filter(|chain| !chain.is_empty())
            .ok_or_else(|| self.error("it holds no certificate; give a PEM file"))
    }

    /// Whether its first certificate is valid for this host.
    pub(crate) fn names(&self, host: &str) -> Result<bool, ServerError> {
        let certificates = self.certificates()?;
        let parsed = ParsedCertificate::try_from(&certificates[0]).ok().zip(ServerName::try_from(host).ok());
        Ok(parsed.is_some_and(|(certificate, name)| verify_server_name(&certificate, &name).is_ok()))
    }

    fn private_key(&self) -> Result<PrivateKeyDer<'static>, ServerError> {
        PrivateKeyDer::from_pem_slice(&self.content)
            .map_err(|_| self.error("it holds no private key; give an unencrypted PEM file"))
    }

    fn error(&self, problem: impl Into<String>) -> ServerError {
        ServerError::BadPem { path: self.path.clone(), problem: problem.into() }
    }
}

impl fmt::Debug for PemFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "PEM file {:?}", self.path)
    }
}

/// Also returns the fingerprint by which tokens name the certificate.
pub(crate) fn tls_acceptor(
    chain: &PemFile,
    key: &PemFile,
) -> Result<(TlsAcceptor, Fingerprint), ServerError> {
    let (certificates, private_key) = (chain.certificates()?, key.private_key()?);
    let fingerprint = Fingerprint::of(&certificates[0]);
    let mut config = ServerConfig::builder_with_provider(crypto_provider())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(certificates, private_key))
        .map_err(|error| {
            key.error(format!("it cannot be used ({error}); give the key of {:?}", chain.path))
        })?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok((Arc::new(config).into(), fingerprint))
}
