//! The gRPC protocol: its generated types, their conversions, and a typed client.

mod client;
mod convert;

pub use client::{BadAddress, Client};

/// The types generated from `leapcount.proto`.
#[allow(unreachable_pub, clippy::all)]
pub mod wire {
    tonic::include_proto!("leapcount.v1");
}

/// A worker and a coordinator must agree on this.
pub const PROTOCOL: u32 = 1;
