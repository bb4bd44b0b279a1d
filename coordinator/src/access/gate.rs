//! Decides who is calling.

use leapcount_shared::Author;
use tonic::Status;

use super::Access;

/// What a service asks of its callers.
#[derive(Clone, Debug)]
pub enum Gate {
    /// Only the coordinator's own process can reach it.
    InProcess,
    /// A caller needs no token, and names its own owner.
    Open(Access),
    /// A caller needs a token, which decides its owner.
    Locked(Access),
}

/// Someone whom a [`Gate`] has let in.
#[derive(Clone, Debug)]
pub struct Caller {
    /// `None` if the caller may name its own.
    owner: Option<String>,
    pub(crate) is_operator: bool,
}

impl Caller {
    pub(crate) fn worker_owner(self, claimed: String) -> Result<String, Status> {
        self.owner.map_or_else(|| checked(claimed), Ok)
    }

    /// A bundle keeps the owner in its file, or two tokens could make its outcomes confirm themselves.
    pub(crate) fn bundle_owner(self, claimed: String) -> Result<String, Status> {
        match self.owner.filter(|_| !self.is_operator) {
            Some(owner) if owner != claimed => Err(Status::permission_denied(format!(
                "these outcomes are of owner {claimed:?}, and the token is of {owner:?}; \
                 use that owner's token, or an operator's"
            ))),
            _ => checked(claimed),
        }
    }
}

fn checked(owner: String) -> Result<String, Status> {
    Author::check_owner(&owner).map(|()| owner).map_err(Status::invalid_argument)
}

impl Gate {
    /// Fails if a token is needed and missing, or is given and not valid.
    pub fn admit(&self, token: Option<&str>) -> Result<Caller, Status> {
        let (access, token) = match (self, token) {
            (Self::InProcess, _) => {
                return Ok(Caller { owner: Some(Author::COORDINATOR.into()), is_operator: true });
            }
            (Self::Open(_), None) => return Ok(Caller { owner: None, is_operator: true }),
            (Self::Locked(_), None) => {
                return Err(Status::unauthenticated(
                    "this coordinator needs a token; use its join command, or give --token-file",
                ));
            }
            (Self::Open(access) | Self::Locked(access), Some(token)) => (access, token),
        };
        let grant = token.parse().ok().map(|token| access.grant(&token)).transpose();
        let grant = grant.map_err(|error| {
            tracing::error!("{error}");
            Status::unavailable("the coordinator cannot read its tokens")
        })?;
        let unknown = || {
            Status::unauthenticated(
                "the token is unknown or revoked; ask the operator for a new join command",
            )
        };
        grant
            .flatten()
            .map(|grant| Caller { owner: Some(grant.owner), is_operator: grant.is_operator })
            .ok_or_else(unknown)
    }

    pub(crate) fn access(&self) -> Option<&Access> {
        match self {
            Self::InProcess => None,
            Self::Open(access) | Self::Locked(access) => Some(access),
        }
    }
}
