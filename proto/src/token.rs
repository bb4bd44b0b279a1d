//! The text that lets a machine in: a secret, and the fingerprint of the coordinator's certificate.

use std::fmt;
use std::str::FromStr;

const PREFIX: &str = "lc1_";

/// The first half of the BLAKE3 hash of a certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub [u8; 16]);

impl Fingerprint {
    /// Of a certificate in DER.
    pub fn of(certificate: &[u8]) -> Self {
        Self(*blake3::hash(certificate).as_bytes().first_chunk().expect("a hash has 32 bytes"))
    }
}

/// What lets a machine in.
///
/// It has no `Display`, and its `Debug` shows only the id, so that it cannot slip into a log.
#[derive(Clone, PartialEq, Eq)]
pub struct Token {
    /// Random bytes, which are all that lets its holder in.
    pub secret: [u8; 16],
    /// The coordinator's certificate, if it serves TLS.
    pub fingerprint: Option<Fingerprint>,
}

/// A text is not a token.
#[derive(Debug, thiserror::Error)]
#[error("that is not a whole leapcount token; copy it again, or make one with `leapcount token create`")]
pub struct BadToken;

impl Token {
    /// The number of hex digits in an id.
    pub const ID_LENGTH: usize = 12;

    /// What the coordinator keeps in place of the secret.
    pub fn hash(&self) -> String {
        hex::encode(blake3::derive_key("leapcount token 1", &self.secret))
    }

    /// A name that is safe to show.
    pub fn id(&self) -> String {
        self.hash()[..Self::ID_LENGTH].into()
    }

    /// The whole text, secret and all, which `parse` reads back.
    pub fn reveal(&self) -> String {
        let fingerprint = self.fingerprint.map(|Fingerprint(bytes)| format!("_{}", hex::encode(bytes)));
        format!("{PREFIX}{}{}", hex::encode(self.secret), fingerprint.unwrap_or_default())
    }
}

impl FromStr for Token {
    type Err = BadToken;

    fn from_str(text: &str) -> Result<Self, BadToken> {
        let bytes = |text: &str| hex::FromHex::from_hex(text).map_err(|_| BadToken);
        let text = text.trim().strip_prefix(PREFIX).ok_or(BadToken)?;
        Ok(match text.split_once('_') {
            Some((secret, print)) => {
                Self { secret: bytes(secret)?, fingerprint: Some(Fingerprint(bytes(print)?)) }
            }
            None => Self { secret: bytes(text)?, fingerprint: None },
        })
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "token {}", self.id())
    }
}
