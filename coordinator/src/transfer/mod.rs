//! Takes a database out as a ledger or a backup, and makes one from either.

mod backup;
mod building;
mod error;
mod export;
mod import;
mod pieces;
mod salvage;

pub use self::backup::restore;
pub use self::error::TransferError;
pub(crate) use self::export::{Contents, Export};
pub use self::import::import;
pub use self::pieces::Pieces;
pub(crate) use self::pieces::in_pieces;
pub use self::salvage::{Salvaged, salvage};
