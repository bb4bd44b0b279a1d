//! What the exact methods share.

pub(crate) mod burnside;
