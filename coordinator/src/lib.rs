//! The coordinator: a pure scheduler, a sled store, one thread that joins them, and a gRPC service.

mod access;
mod admin;
mod books;
mod desk;
mod discovery;
mod handle;
mod restore;
mod scheduler;
mod service;
mod store;
mod timeline;
mod transfer;

pub use access::{Access, Caller, Entrance, Gate, Grant, Revocation, TokenEntry};
pub use admin::{Admin, AdminError, Reading};
pub use books::Books;
pub use desk::{Coordinator, Settings};
pub use discovery::{health_service, with_reflection};
pub use handle::Handle;
pub use scheduler::{REFEREE_NAME, Refusal};
pub use service::grpc_service;
pub use store::StoreError;
pub use timeline::Moment;
pub use transfer::{TransferError, import};
