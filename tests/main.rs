//! The real binary, driven as users drive it: real processes, real sled and real gRPC.

mod bad_input;
mod bounds;
mod cluster;
mod crashes;
mod estimates;
mod known_counts;
mod ledgers;
mod support;
