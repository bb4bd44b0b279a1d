//! The certificate that a coordinator makes for itself.

use super::Access;
use crate::StoreError;

pub(super) const IDENTITY_FILE: &str = "identity.pem";
/// Its public half, for programs that verify it by name.
pub(super) const CERTIFICATE_FILE: &str = "certificate.pem";
const CERTIFICATE_END: &str = "-----END CERTIFICATE-----";

impl Access {
    /// A self-signed certificate and its key, as PEM. It is made once, since tokens name it.
    pub fn identity(&self, host_names: Vec<String>) -> Result<String, StoreError> {
        let pem = self.read(IDENTITY_FILE)?.map_or_else(|| self.new_identity(host_names), Ok)?;
        // A file that someone has rearranged must not have its key published.
        let public = pem.split_once(CERTIFICATE_END).filter(|(public, _)| !public.contains("PRIVATE KEY"));
        public.map_or(Ok(()), |(public, _)| {
            self.write(CERTIFICATE_FILE, &format!("{public}{CERTIFICATE_END}\n"))
        })?;
        Ok(pem)
    }

    fn new_identity(&self, host_names: Vec<String>) -> Result<String, StoreError> {
        let made = rcgen::generate_simple_self_signed(host_names);
        let made = made.map_err(|error| self.fault(std::io::Error::other(error)))?;
        let pem = made.cert.pem() + &made.signing_key.serialize_pem();
        self.write(IDENTITY_FILE, &pem).map(|()| pem)
    }
}
