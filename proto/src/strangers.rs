//! Tells a coordinator's refusal from that of something else which answers at its address.

use tonic::metadata::MetadataValue;
use tonic::{Code, Status};

const MARK: &str = "leapcount-stranger";

pub(crate) fn from_stranger(mut status: Status) -> Status {
    status.metadata_mut().insert(MARK, MetadataValue::from_static("1"));
    status
}

/// Whether a call of the first service failed because no coordinator that is trusted answered it.
pub fn is_from_stranger(status: &Status) -> bool {
    status.code() == Code::Unimplemented || status.metadata().contains_key(MARK)
}
