//! The coordinator: a pure scheduler, a sled store, one thread that joins them, and a gRPC service.

mod books;
mod desk;
mod restore;
mod scheduler;
mod service;
mod store;
mod transfer;

pub use books::Books;
pub use desk::{Coordinator, Handle, Settings};
pub use scheduler::Refusal;
pub use service::grpc_service;
pub use store::StoreError;
pub use transfer::{TransferError, import};
