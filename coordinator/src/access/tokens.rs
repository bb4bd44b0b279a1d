//! Tokens. Each is a file named by the hash of its secret.

use std::fs;

use leapcount_proto::{Fingerprint, Token};
use leapcount_shared::Author;
use serde::{Deserialize, Serialize};

use super::Access;
use crate::StoreError;
use crate::store::{absent_as_none, sync_folder};

const TOKENS_FOLDER: &str = "tokens";
pub(super) const JOIN_TOKEN_FILE: &str = "join-token";
pub(super) const OPERATOR_TOKEN_FILE: &str = "operator-token";

/// What a token allows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    /// The owner of every outcome that is reported with it.
    pub owner: String,
    /// It may manage jobs and tokens too.
    pub is_operator: bool,
}

/// A token as it is listed, without its secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TokenEntry {
    /// The same as [`Token::id`].
    pub id: String,
    /// What it allows.
    pub grant: Grant,
}

/// Which tokens to revoke.
#[derive(Clone, Debug)]
pub enum Revocation {
    /// The one with this id.
    Id(String),
    /// All of this owner.
    Owner(String),
}

pub(super) fn is_token_file(name: &str) -> bool {
    let is_hash = |hash: &str| hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.split_once('/').is_some_and(|(folder, hash)| folder == TOKENS_FOLDER && is_hash(hash))
}

impl Access {
    /// Only a hash of the secret is stored, so the token cannot be shown again.
    pub fn create_token(&self, grant: &Grant) -> Result<Token, StoreError> {
        let mut token = Token { secret: [0; 16], fingerprint: self.fingerprint()? };
        getrandom::fill(&mut token.secret)
            .map_err(|error| self.fault(std::io::Error::other(error.to_string())))?;
        self.write_json(&format!("{TOKENS_FOLDER}/{}", token.hash()), grant)?;
        Ok(token)
    }

    /// `None` if the token is unknown or revoked.
    pub(super) fn grant(&self, token: &Token) -> Result<Option<Grant>, StoreError> {
        self.read_json(&format!("{TOKENS_FOLDER}/{}", token.hash()))
    }

    /// The tokens that are valid, in order of owner.
    pub fn tokens(&self) -> Result<Vec<TokenEntry>, StoreError> {
        Ok(self.token_files()?.into_iter().map(|(_, entry)| entry).collect())
    }

    /// Returns the tokens that it revoked.
    pub fn revoke(&self, which: &Revocation) -> Result<Vec<TokenEntry>, StoreError> {
        let is_named = |(_, entry): &(String, TokenEntry)| match which {
            Revocation::Id(id) => entry.id == *id,
            Revocation::Owner(owner) => entry.grant.owner == *owner,
        };
        let remove = |(name, entry): (String, TokenEntry)| {
            let removed =
                fs::remove_file(self.path(&name)).and_then(|()| sync_folder(&self.path(TOKENS_FOLDER)));
            removed.map(|()| entry).map_err(|cause| self.fault(cause))
        };
        self.token_files()?.into_iter().filter(is_named).map(remove).collect()
    }

    pub(super) fn token_file_names(&self) -> Result<Vec<String>, StoreError> {
        let folder =
            absent_as_none(fs::read_dir(self.path(TOKENS_FOLDER))).map_err(|cause| self.fault(cause))?;
        let name = |file: fs::DirEntry| format!("{TOKENS_FOLDER}/{}", file.file_name().display());
        Ok(folder.into_iter().flatten().flatten().map(name).filter(|name| is_token_file(name)).collect())
    }

    fn token_files(&self) -> Result<Vec<(String, TokenEntry)>, StoreError> {
        let mut files = Vec::new();
        for name in self.token_file_names()? {
            let id = name[TOKENS_FOLDER.len() + 1..][..Token::ID_LENGTH].to_owned();
            files.extend(self.read_json(&name)?.map(|grant| (name, TokenEntry { id, grant })));
        }
        files.sort_by_key(|(_, entry)| (entry.grant.owner.clone(), entry.id.clone()));
        Ok(files)
    }

    /// The token of the join command. It is made once, and is `None` after it is revoked.
    pub fn join_token(&self) -> Result<Option<Token>, StoreError> {
        match self.kept_token(JOIN_TOKEN_FILE)? {
            Some(token) if self.grant(&token)?.is_none() => Ok(None),
            kept => self.keep_token(JOIN_TOKEN_FILE, kept, Author::DEFAULT_OWNER, false).map(Some),
        }
    }

    /// Makes sure that whoever can read the database has a token to manage it with.
    pub fn renew_operator_token(&self) -> Result<(), StoreError> {
        let kept = self.operator_token()?;
        let is_valid = kept.as_ref().map(|token| self.grant(token)).transpose()?.flatten().is_some();
        self.keep_token(OPERATOR_TOKEN_FILE, kept.filter(|_| is_valid), "operator", true).map(drop)
    }

    /// `None` until a coordinator has asked for tokens.
    pub fn operator_token(&self) -> Result<Option<Token>, StoreError> {
        self.kept_token(OPERATOR_TOKEN_FILE)
    }

    fn kept_token(&self, name: &str) -> Result<Option<Token>, StoreError> {
        self.read(name)?.map(|text| text.parse().map_err(|_| self.damaged(name))).transpose()
    }

    /// Writes it with the fingerprint of today's certificate.
    fn keep_token(
        &self,
        name: &str,
        kept: Option<Token>,
        owner: &str,
        is_operator: bool,
    ) -> Result<Token, StoreError> {
        let token = match kept {
            Some(token) => Token { fingerprint: self.fingerprint()?, ..token },
            None => self.create_token(&Grant { owner: owner.into(), is_operator })?,
        };
        self.write(name, &(token.reveal() + "\n"))?;
        Ok(token)
    }

    fn fingerprint(&self) -> Result<Option<Fingerprint>, StoreError> {
        Ok(self.entrance()?.and_then(|entrance| entrance.fingerprint).map(Fingerprint))
    }
}
