//! Sets up TLS and tokens for a coordinator's port.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use leapcount_coordinator::{Access, Gate};
use leapcount_proto::{Fingerprint, Token, crypto_provider};
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use tokio_rustls::TlsAcceptor;

use super::worker::host_name;
use crate::arguments::{Security, certificates};
use crate::failure::Done;
use crate::files::{in_file, read_bytes};

pub(super) struct Door {
    pub(super) gate: Gate,
    pub(super) tls: Option<TlsAcceptor>,
    /// Where other machines reach it.
    pub(super) public_url: String,
    /// `None` if no token is needed, or the first one was revoked.
    pub(super) join_command: Option<String>,
}

pub(super) fn scheme(security: &Security, address: SocketAddr) -> &'static str {
    let is_asked = security.secure || security.tls_cert.is_some();
    if !security.insecure && (is_asked || !address.ip().to_canonical().is_loopback()) {
        "https"
    } else {
        "http"
    }
}

pub(super) fn open_door(security: &Security, address: SocketAddr, db: &Path) -> Done<Door> {
    let (access, scheme) = (Access::of(db)?, scheme(security, address));
    let host = if address.ip().is_unspecified() {
        format!("{}:{}", plain_host_name(), address.port())
    } else {
        address.to_string()
    };
    let public_url = security.public_url.clone().unwrap_or_else(|| format!("{scheme}://{host}"));
    if scheme == "http" {
        if !address.ip().is_loopback() {
            tracing::warn!("anyone who can reach {address} can manage jobs and pose as any owner");
        }
        access.publish_entrance(public_url.clone(), None)?;
        return Ok(Door { gate: Gate::Open(access), tls: None, public_url, join_command: None });
    }
    let (tls, fingerprint) = match security.tls_cert.as_deref().zip(security.tls_key.as_deref()) {
        Some((chain, key)) => acceptor((&read_bytes(chain)?, chain), (&read_bytes(key)?, key))?,
        None => {
            let pem = access.identity(vec![plain_host_name(), "localhost".into(), "127.0.0.1".into()])?;
            let file = (pem.as_bytes(), &*db.join("access/identity.pem"));
            acceptor(file, file)?
        }
    };
    access.publish_entrance(public_url.clone(), Some(fingerprint))?;
    access.renew_operator_token()?;
    let join_command = access.join_token()?.map(|token| join_command(&public_url, &token));
    Ok(Door { gate: Gate::Locked(access), tls: Some(tls), public_url, join_command })
}

pub(super) fn join_command(url: &str, token: &Token) -> String {
    // Some shells would take an IPv6 address's brackets for a pattern.
    let quote = if url.contains('[') { "'" } else { "" };
    format!("leapcount worker --coordinator {quote}{url}{quote} --token {}", token.reveal())
}

fn plain_host_name() -> String {
    host_name().replace(|mark: char| !mark.is_ascii_alphanumeric() && !"._".contains(mark), "-")
}

/// Each is a file's content and its name.
fn acceptor(
    (chain, chain_path): (&[u8], &Path),
    (key, key_path): (&[u8], &Path),
) -> Done<(TlsAcceptor, Fingerprint)> {
    let chain = certificates(chain, chain_path)?;
    let fingerprint = Fingerprint::of(&chain[0]);
    let key = PrivateKeyDer::from_pem_slice(key)
        .map_err(|_| in_file(key_path, "it holds no private key; give an unencrypted PEM file"))?;
    let mut config = ServerConfig::builder_with_provider(crypto_provider())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|error| {
            in_file(key_path, format_args!("it cannot be used ({error}); give the key of {chain_path:?}"))
        })?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok((Arc::new(config).into(), fingerprint))
}
