//! Which certificates a client accepts: the one that its token names, or one that an authority signed.

use std::sync::{Arc, OnceLock};

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, ring, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use crate::Fingerprint;

/// The ciphers of both ends.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with a C compiler alone")]
pub fn crypto_provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

#[derive(Debug)]
pub(crate) struct CertificateVerifier {
    fingerprint: Option<Fingerprint>,
    /// Empty for the system's own authorities.
    authorities: Vec<CertificateDer<'static>>,
    by_authority: OnceLock<Option<Arc<WebPkiServerVerifier>>>,
    provider: Arc<CryptoProvider>,
}

impl CertificateVerifier {
    pub(crate) fn new(fingerprint: Option<Fingerprint>, authorities: Vec<CertificateDer<'static>>) -> Self {
        Self { fingerprint, authorities, by_authority: OnceLock::new(), provider: crypto_provider() }
    }

    fn load_authorities(&self) -> Option<Arc<WebPkiServerVerifier>> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(match self.authorities.as_slice() {
            [] => rustls_native_certs::load_native_certs().certs,
            given => given.into(),
        });
        WebPkiServerVerifier::builder_with_provider(roots.into(), self.provider.clone()).build().ok()
    }
}

impl ServerCertVerifier for CertificateVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.fingerprint == Some(Fingerprint::of(certificate)) || self.authorities.contains(certificate) {
            return Ok(ServerCertVerified::assertion());
        }
        let verifier = self.by_authority.get_or_init(|| self.load_authorities());
        verifier.as_ref().ok_or(CertificateError::UnknownIssuer)?.verify_server_cert(
            certificate,
            chain,
            name,
            ocsp,
            now,
        )
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
