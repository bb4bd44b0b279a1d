//! Finds each page's current messages, by the rules of sled's `iterator.rs` and `snapshot.rs`.
//!
//! A crash may leave the log's *tail* torn: the segments from the last position that is known to be
//! stable. The log ends at the tail's first flaw, or before a batch that runs past it. Anywhere else,
//! only a segment that was being used again can have a flaw, and nothing in such a one is current.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::Path;

use super::encoding::{
    Kind, Node, SEGMENT_BYTES, SEGMENT_HEADER_BYTES, Segment, SegmentHeader, default_root, is_sound_snapshot,
};
use super::log::{Body, Log, Place};
use crate::store::{Bytes, Fault, absent_as_none};

const ROOTS_PAGE: u64 = 0;

/// A node and its links, oldest first.
pub(super) struct Leaf {
    pub(super) low: Bytes,
    pub(super) messages: Vec<Place>,
}

struct Page {
    role: Role,
    messages: Vec<Place>,
}

enum Role {
    Leaf {
        low: Bytes,
        high: Bytes,
        next: Option<u64>,
    },
    /// An index page or the page of roots, with the first page below it.
    Above(u64),
    Unused,
}

/// The offset of each segment in the file, by its position.
type Segments = BTreeMap<u64, u64>;

/// The leaves in key order.
pub(super) fn current_leaves(log: &Log, folder: &Path) -> Result<Vec<Leaf>, Fault> {
    let in_snapshot = snapshot_position(folder)?;
    let (segments, stable) = segments(log)?;
    let tail = stable.max(in_snapshot) / SEGMENT_BYTES * SEGMENT_BYTES;
    let end = match end_of_tail(log, &segments, tail)? {
        Some(end) if end < in_snapshot => return Err(Fault::damaged("the end of its log is missing")),
        end => end.unwrap_or(in_snapshot),
    };
    let (pages, flawed) = replay(log, &segments, tail, in_snapshot..end)?;
    let current = pages.values().flat_map(|page| &page.messages);
    if let Some(segment) = current.map(|place| place.offset / SEGMENT_BYTES).find(|own| flawed.contains(own))
    {
        return Err(fails_checksum(segment * SEGMENT_BYTES));
    }
    leaves(pages).ok_or_else(|| Fault::damaged("a page of its log is missing"))
}

fn fails_checksum(offset: u64) -> Fault {
    Fault::damaged(format!("sled/db fails its checksums, in the 512 KiB from byte {offset}"))
}

/// A snapshot is what sled knew when it last opened, and its name gives the position.
fn snapshot_position(folder: &Path) -> Result<u64, Fault> {
    let names = absent_as_none(fs::read_dir(folder))?.into_iter().flatten().flatten();
    let position = |name: &str| u64::from_str_radix(name.strip_prefix("snap.")?, 16).ok();
    let snapshots = names.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        Some((position(&name)?, name))
    });
    match snapshots.max() {
        Some((_, name)) if !is_sound_snapshot(&fs::read(folder.join(&name))?) => {
            Err(Fault::damaged(format!("sled/{name} fails its checksum")))
        }
        latest => Ok(latest.map_or(0, |(position, _)| position)),
    }
}

/// Also returns the last position that a header calls stable.
fn segments(log: &Log) -> Result<(Segments, u64), Fault> {
    let (mut segments, mut stable) = (Segments::new(), 0);
    for offset in log.segments() {
        let bytes = log.bytes(offset, SEGMENT_HEADER_BYTES as u64)?;
        match SegmentHeader::read(&bytes) {
            Some(header) if segments.insert(header.position, offset).is_none() => {
                stable = stable.max(header.stable);
            }
            None if bytes.iter().all(|&byte| byte == 0) => {}
            _ => return Err(fails_checksum(offset)),
        }
    }
    Ok((segments, stable))
}

/// `None` if the tail has no segment.
fn end_of_tail(log: &Log, segments: &Segments, tail: u64) -> Result<Option<u64>, Fault> {
    let mut end = None;
    for position in (tail..).step_by(SEGMENT_BYTES as usize) {
        let Some(&offset) = segments.get(&position) else { break };
        let bytes = log.bytes(offset, SEGMENT_BYTES)?;
        let Segment { messages, mut first_flaw } = Segment::read(&bytes, Some(position / SEGMENT_BYTES));
        for (at, message) in messages {
            if first_flaw.is_none_or(|flaw| at < flaw) && matches!(log.body(&message)?, Body::Damaged) {
                first_flaw = Some(at);
            }
        }
        match first_flaw {
            Some(flaw) => return Ok(Some(position + flaw as u64)),
            None => end = Some(position + SEGMENT_BYTES),
        }
    }
    Ok(end)
}

/// Also returns the indices in the file of the segments that have a flaw before the tail.
fn replay(
    log: &Log,
    segments: &Segments,
    tail: u64,
    Range { start: in_snapshot, end }: Range<u64>,
) -> Result<(BTreeMap<u64, Page>, BTreeSet<u64>), Fault> {
    let (mut pages, mut flawed) = (BTreeMap::<u64, Page>::new(), BTreeSet::new());
    for (&position, &offset) in segments.range(..end) {
        let bytes = log.bytes(offset, SEGMENT_BYTES)?;
        let Segment { messages, first_flaw } = Segment::read(&bytes, Some(position / SEGMENT_BYTES));
        if first_flaw.is_some() && position < tail {
            flawed.insert(offset / SEGMENT_BYTES);
        }
        for (at, message) in messages {
            // sled does not look at a batch again that its snapshot has passed.
            let own_position = position + at as u64;
            let is_new_batch = message.kind == Kind::Batch && own_position >= in_snapshot;
            if own_position >= end || is_new_batch && message.number().is_none_or(|last| last >= end) {
                return Ok((pages, flawed));
            }
            let body = match log.body(&message)? {
                Body::Whole(body) => body,
                Body::Deleted => continue,
                Body::Damaged => return Err(Fault::damaged("a file in sled/blobs fails its checksum")),
            };
            let place = Place::of(&message, offset + at as u64);
            match message.kind {
                Kind::Cancelled | Kind::Cap | Kind::Batch => {}
                // A link whose page is unknown is older than the page's current node.
                Kind::Link => {
                    pages.get_mut(&message.page).into_iter().for_each(|page| page.messages.push(place))
                }
                kind => {
                    let role = role(kind, &body).unwrap_or(Role::Unused);
                    pages.insert(message.page, Page { role, messages: vec![place] });
                }
            }
        }
    }
    Ok((pages, flawed))
}

fn role(kind: Kind, body: &[u8]) -> Option<Role> {
    match kind {
        Kind::Roots => default_root(body).map(Role::Above),
        Kind::Node => match Node::read(body)? {
            Node { is_leaf: true, low, high, next, .. } => {
                Some(Role::Leaf { low: low.into(), high: high.into(), next })
            }
            index => index.first_child().map(Role::Above),
        },
        _ => None,
    }
}

/// Goes down to the first leaf, and from each to the next. Each page is taken once, so this ends.
fn leaves(mut pages: BTreeMap<u64, Page>) -> Option<Vec<Leaf>> {
    // sled numbers its pages from 0, and panics at a gap.
    if !pages.keys().copied().eq(0..pages.len() as u64) {
        return None;
    }
    let Some(Page { role: Role::Above(root), .. }) = pages.remove(&ROOTS_PAGE) else {
        return Some(Vec::new());
    };
    let (mut leaves, mut number, mut reached) = (Vec::new(), root, Bytes::default());
    loop {
        let Page { role, messages } = pages.remove(&number)?;
        number = match role {
            Role::Above(first) if leaves.is_empty() => first,
            Role::Leaf { low, high, next } if low == reached => {
                leaves.push(Leaf { low, messages });
                reached = high;
                let Some(next) = next else { return reached.is_empty().then_some(leaves) };
                next
            }
            _ => return None,
        };
    }
}
