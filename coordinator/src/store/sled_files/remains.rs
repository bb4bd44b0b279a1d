//! Every version of every record that a damaged log still holds, current or not.
//!
//! A link leaves out its page's prefix. If the page's node is lost, the link is read with an older
//! one's, and may get a wrong key. So whoever uses a version must check it.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::encoding::{Kind, Link, Node, SEGMENT_BYTES, Segment, SegmentHeader};
use super::log::{Body, Log, Place};

/// The least that a disk fails to read.
const SECTOR_BYTES: u64 = 4096;

pub(crate) struct Version {
    pub(crate) key: Box<[u8]>,
    message: Place,
    /// Where the value lies in the message's body. `None` if the key was removed.
    value: Option<(u32, u32)>,
}

pub(crate) struct Remains {
    log: Log,
    /// By key, and the newest first.
    versions: Vec<Version>,
}

impl Remains {
    pub(crate) fn read(folder: &Path) -> io::Result<Self> {
        let log = Log::open(folder)?;
        let mut segments: Vec<(u64, u64)> =
            log.segments().filter_map(|offset| Some((segment_number(&log, offset)?, offset))).collect();
        segments.sort_unstable();
        let (mut versions, mut prefixes) = (Vec::new(), HashMap::<u64, Box<[u8]>>::new());
        for (number, offset) in segments {
            for (at, message) in Segment::read(&readable_bytes(&log, offset), Some(number)).messages {
                let Ok(Body::Whole(body)) = log.body(&message) else { continue };
                let mut writes = Vec::new();
                if message.kind == Kind::Node {
                    let leaf = Node::read(&body).filter(|node| node.is_leaf);
                    prefixes.remove(&message.page);
                    prefixes.extend(leaf.as_ref().map(|leaf| (message.page, leaf.prefix.into())));
                    let entries = leaf.and_then(|leaf| leaf.entries()).into_iter().flatten();
                    writes.extend(entries.map(|(key, value)| (key, Some(value))));
                } else if let (Kind::Link, Some(Link::Write(key, value))) = (message.kind, Link::read(&body))
                {
                    writes.push((key, value));
                }
                let Some(prefix) = prefixes.get(&message.page) else { continue };
                let in_body = |value: &[u8]| {
                    ((value.as_ptr().addr() - body.as_ptr().addr()) as u32, value.len() as u32)
                };
                versions.extend(writes.into_iter().map(|(key, value)| Version {
                    key: [prefix, key].concat().into(),
                    message: Place::of(&message, offset + at as u64),
                    value: value.map(in_body),
                }));
            }
        }
        versions.reverse();
        versions.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(Self { log, versions })
    }

    /// The versions of each key that begins with `prefix`, in key order. Those from before the key
    /// was last removed are left out.
    pub(crate) fn keys_with(&self, prefix: &[u8]) -> impl Iterator<Item = &[Version]> + use<'_> {
        let rest = &self.versions[self.versions.partition_point(|version| *version.key < *prefix)..];
        rest[..rest.partition_point(|version| version.key.starts_with(prefix))]
            .chunk_by(|a, b| a.key == b.key)
            .filter_map(|versions| versions.split(|version| version.value.is_none()).next())
            .filter(|versions| !versions.is_empty())
    }

    pub(crate) fn value(&self, version: &Version) -> io::Result<Vec<u8>> {
        let (start, length) = version.value.unwrap_or_default();
        Ok(self.log.body_at(version.message)?[start as usize..][..length as usize].to_vec())
    }
}

/// From its header, or else from its first message.
fn segment_number(log: &Log, offset: u64) -> Option<u64> {
    let header = log.bytes(offset, SECTOR_BYTES).ok().and_then(|bytes| SegmentHeader::read(&bytes));
    header.map(|header| header.position / SEGMENT_BYTES).or_else(|| {
        Some(Segment::read(&readable_bytes(log, offset), None).messages.first()?.1.segment_number)
    })
}

/// A segment, with zeros for the sectors that the disk cannot read.
fn readable_bytes(log: &Log, offset: u64) -> Vec<u8> {
    log.bytes(offset, SEGMENT_BYTES).unwrap_or_else(|_| {
        let sector =
            |start| log.bytes(start, SECTOR_BYTES).unwrap_or_else(|_| vec![0; SECTOR_BYTES as usize]);
        (offset..offset + SEGMENT_BYTES).step_by(SECTOR_BYTES as usize).flat_map(sector).collect()
    })
}
