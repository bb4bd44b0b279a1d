//! The certificate that a coordinator makes for itself.

use super::Access;
use crate::StoreError;

const IDENTITY_FILE: &str = "identity.pem";

impl Access {
    /// A self-signed certificate and its key, as PEM. It is made once, since tokens name it.
    pub fn identity(&self, host_names: Vec<String>) -> Result<String, StoreError> {
        if let Some(pem) = self.read(IDENTITY_FILE)? {
            return Ok(pem);
        }
        let made = rcgen::generate_simple_self_signed(host_names);
        let made = made.map_err(|error| self.fault(std::io::Error::other(error)))?;
        let pem = made.cert.pem() + &made.signing_key.serialize_pem();
        self.write(IDENTITY_FILE, &pem)?;
        Ok(pem)
    }
}
