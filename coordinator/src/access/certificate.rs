//! The certificate that a coordinator makes for itself.

use super::Access;
use crate::StoreError;
use crate::store::{Fault, absent_as_none};

pub(super) const IDENTITY_FILE: &str = "identity.pem";
/// Its public half, for programs that verify it by name.
pub(super) const CERTIFICATE_FILE: &str = "certificate.pem";
const CERTIFICATE_END: &str = "-----END CERTIFICATE-----";

impl Access {
    /// A self-signed certificate and its key, as PEM. It is made once, since tokens name it.
    pub fn identity(&self, host_names: Vec<String>) -> Result<String, StoreError> {
        let (pem, published) = match self.read(IDENTITY_FILE)? {
            Some(pem) => (pem, self.read(CERTIFICATE_FILE)?),
            None => (self.new_identity(host_names)?, None),
        };
        // A file that someone has rearranged must not have its key published.
        let public = pem.split_once(CERTIFICATE_END).filter(|(public, _)| !public.contains("PRIVATE KEY"));
        match (public.map(|(public, _)| format!("{public}{CERTIFICATE_END}\n")), published) {
            (Some(public), None) => self.write(CERTIFICATE_FILE, &public)?,
            // A changed certificate may still parse, and every worker would take it for a stranger's.
            (Some(public), Some(published)) if public != published => {
                return Err(Fault::damaged(format!(
                    "access/{IDENTITY_FILE} does not begin with access/{CERTIFICATE_FILE} (mend the one from the \
                     other; or, if you replaced the identity, delete {CERTIFICATE_FILE})"
                ))
                .at(&self.db));
            }
            _ => {}
        }
        Ok(pem)
    }

    fn new_identity(&self, host_names: Vec<String>) -> Result<String, StoreError> {
        // After a kill, an earlier certificate beside the new identity would pass for damage.
        absent_as_none(std::fs::remove_file(self.path(CERTIFICATE_FILE)))
            .map_err(|cause| self.fault(cause))?;
        let made = rcgen::generate_simple_self_signed(host_names);
        let made = made.map_err(|error| self.fault(std::io::Error::other(error)))?;
        let pem = made.cert.pem() + &made.signing_key.serialize_pem();
        self.write(IDENTITY_FILE, &pem).map(|()| pem)
    }
}
