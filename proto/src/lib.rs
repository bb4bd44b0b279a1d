//! The gRPC protocol: its generated types, their conversions, and a typed client.

mod call_error;
mod client;
mod connect;
mod convert;
mod token;
mod trust;

pub use call_error::CallError;
pub use client::Client;
pub use connect::{BadAddress, Credentials};
pub use token::{BadToken, Fingerprint, Token};
pub use trust::crypto_provider;

/// The types generated from `leapcount.proto`.
#[allow(unreachable_pub, clippy::all)]
pub mod wire {
    tonic::include_proto!("leapcount.v1");

    /// For gRPC reflection.
    pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
}

/// A worker and a coordinator must agree on this.
pub const PROTOCOL: u32 = 1;
