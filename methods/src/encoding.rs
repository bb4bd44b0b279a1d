//! The bytes of units' bodies and outcomes' details.

use serde::{Deserialize, Serialize};

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("these types have no unsized sequences")
}

/// Accepts only the one encoding of a value, so that equal outcomes have equal checksums.
pub(crate) fn decode<T: Serialize + for<'a> Deserialize<'a>>(bytes: &[u8]) -> Option<T> {
    let is_canonical =
        |value: &T| postcard::to_extend(value, Vec::with_capacity(bytes.len())).is_ok_and(|own| own == bytes);
    postcard::from_bytes(bytes).ok().filter(is_canonical)
}
