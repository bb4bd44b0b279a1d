//! The bytes of segments, messages and pages, as sled's `serialization.rs` and `logger.rs` write them.
//! Every function takes any bytes, and gives `None` for those that sled cannot have written.

pub(super) const SEGMENT_BYTES: u64 = 512 << 10;
pub(super) const SEGMENT_HEADER_BYTES: usize = 20;
/// No message begins in a segment's last 32 bytes.
const LAST_MESSAGE_OFFSET: usize = SEGMENT_BYTES as usize - 32;

/// A *position* counts the bytes of the log from its beginning, wherever they lie in the file.
#[derive(Clone, Copy)]
pub(super) struct SegmentHeader {
    pub(super) position: u64,
    /// All before this position was written when the segment was begun.
    pub(super) stable: u64,
}

impl SegmentHeader {
    pub(super) fn read(bytes: &[u8]) -> Option<Self> {
        let (crc, fields) = bytes.get(..SEGMENT_HEADER_BYTES)?.split_first_chunk()?;
        let field = |at: usize| {
            let masked = i64::from_le_bytes(*fields[at..].first_chunk().expect("there are two fields"));
            u64::try_from(masked ^ i64::MAX).unwrap_or(0)
        };
        let is_sound = !u32::from_le_bytes(*crc) == crc32fast::hash(fields);
        is_sound.then(|| Self { position: field(0), stable: field(8) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// It says nothing.
    Cancelled,
    /// It pads the rest of its segment.
    Cap,
    /// It gives the last position of a batch, which counts whole or not at all.
    Batch,
    /// It frees a page, or is sled's counter.
    Bookkeeping,
    /// It names the root of each tree.
    Roots,
    Node,
    Link,
}

pub(super) struct Message<'a> {
    pub(super) kind: Kind,
    /// The body is then the number of the file that holds the real one.
    pub(super) is_in_blob: bool,
    pub(super) page: u64,
    pub(super) segment_number: u64,
    pub(super) crc: u32,
    /// With its header.
    pub(super) length: usize,
    pub(super) body: &'a [u8],
}

impl<'a> Message<'a> {
    /// The one that `bytes` begin with, if it is of this segment, or of any for `None`.
    pub(super) fn read(bytes: &'a [u8], segment: Option<u64>) -> Option<Self> {
        let mut rest = Cursor(bytes);
        let crc = u32::from_le_bytes(rest.take(4)?.try_into().ok()?);
        let (kind, is_in_blob) = match rest.byte()? {
            1 => (Kind::Cancelled, false),
            2 => (Kind::Cap, false),
            3 => (Kind::Batch, false),
            4 | 5 => (Kind::Bookkeeping, false),
            code @ (6 | 7) => (Kind::Roots, code == 7),
            code @ (8 | 9) => (Kind::Node, code == 9),
            code @ (10 | 11) => (Kind::Link, code == 11),
            _ => return None,
        };
        let (body_length, segment_number, page) = (rest.number()?, rest.number()?, rest.number()?);
        if segment.is_some_and(|number| number != segment_number) {
            return None;
        }
        let header = &bytes[..bytes.len() - rest.0.len()];
        let body = rest.take(body_length)?;
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(body);
        hasher.update(&header[4..]);
        let length = header.len() + body.len();
        (hasher.finalize() == !crc).then_some(Self {
            kind,
            is_in_blob,
            page,
            segment_number,
            crc,
            length,
            body,
        })
    }

    /// A batch's last position, or a blob's number.
    pub(super) fn number(&self) -> Option<u64> {
        self.body.try_into().ok().map(u64::from_le_bytes)
    }
}

/// All that can be read of a segment.
pub(super) struct Segment<'a> {
    /// Each with its offset in the segment.
    pub(super) messages: Vec<(usize, Message<'a>)>,
    /// The first offset at which a message should begin, and none does.
    pub(super) first_flaw: Option<usize>,
}

impl<'a> Segment<'a> {
    /// After a flaw it tries each offset. Without a `number`, the first message gives it.
    pub(super) fn read(bytes: &'a [u8], mut number: Option<u64>) -> Self {
        let (mut segment, mut offset) =
            (Self { messages: Vec::new(), first_flaw: None }, SEGMENT_HEADER_BYTES);
        while offset <= LAST_MESSAGE_OFFSET {
            match bytes.get(offset..).and_then(|rest| Message::read(rest, number)) {
                Some(message) if message.kind == Kind::Cap => break,
                Some(message) => {
                    let start = offset;
                    (number, offset) = (Some(message.segment_number), offset + message.length);
                    segment.messages.push((start, message));
                }
                None => {
                    segment.first_flaw.get_or_insert(offset);
                    offset += if offset < bytes.len() { 1 } else { LAST_MESSAGE_OFFSET };
                }
            }
        }
        segment
    }
}

/// A blob's file is a CRC, the message's kind and its body.
pub(super) fn blob_body(file: &[u8]) -> Option<&[u8]> {
    let (crc, content) = file.split_first_chunk()?;
    content.get(1..).filter(|_| u32::from_le_bytes(*crc) == crc32fast::hash(content))
}

/// A snapshot's file is its content, 8 bytes that sled ignores, and a CRC.
pub(super) fn is_sound_snapshot(file: &[u8]) -> bool {
    let Some((content, trailer)) = file.split_last_chunk::<12>() else { return false };
    !content.is_empty() && trailer[8..] == crc32fast::hash(content).to_le_bytes()
}

/// The root page of the only tree that the store uses.
pub(super) fn default_root(body: &[u8]) -> Option<u64> {
    let mut rest = Cursor(body);
    std::iter::from_fn(|| Some((rest.bytes()?, rest.number()?)))
        .find_map(|(name, root)| (name == b"__sled__default").then_some(root))
}

/// A page that holds the keys from `low` up to `high`, or to the end if that is empty.
pub(super) struct Node<'a> {
    pub(super) next: Option<u64>,
    pub(super) low: &'a [u8],
    pub(super) high: &'a [u8],
    /// The page and its links leave this out of every key.
    pub(super) prefix: &'a [u8],
    pub(super) is_leaf: bool,
    data: Cursor<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn read(body: &'a [u8]) -> Option<Self> {
        let mut rest = Cursor(body);
        let (next, _merging_child, _is_merging) = (rest.number()?, rest.number()?, rest.byte()?);
        let (prefix_length, low, high) = (rest.byte()?, rest.bytes()?, rest.bytes()?);
        let (prefix, is_leaf) = (low.get(..prefix_length.into())?, rest.byte()? == 0);
        Some(Self { next: (next > 0).then_some(next), low, high, prefix, is_leaf, data: rest })
    }

    /// A leaf's keys and values.
    pub(super) fn entries(&self) -> Option<Vec<(&'a [u8], &'a [u8])>> {
        let (keys, mut rest) = self.keys()?;
        keys.into_iter().map(|key| Some((key, rest.bytes()?))).collect()
    }

    /// Of a page that is no leaf.
    pub(super) fn first_child(&self) -> Option<u64> {
        self.keys()?.1.number()
    }

    fn keys(&self) -> Option<(Vec<&'a [u8]>, Cursor<'a>)> {
        let mut rest = self.data;
        let keys = (0..rest.number()?).map(|_| rest.bytes()).collect::<Option<_>>()?;
        Some((keys, rest))
    }
}

pub(super) enum Link<'a> {
    /// A key, and its value unless it is removed.
    Write(&'a [u8], Option<&'a [u8]>),
    /// A step in merging two pages. It changes no entry.
    Merge,
}

impl<'a> Link<'a> {
    pub(super) fn read(body: &'a [u8]) -> Option<Self> {
        let mut rest = Cursor(body);
        match rest.byte()? {
            0 => Some(Self::Write(rest.bytes()?, Some(rest.bytes()?))),
            1 => Some(Self::Write(rest.bytes()?, None)),
            2..=4 => Some(Self::Merge),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// The first byte says how many follow.
    fn number(&mut self) -> Option<u64> {
        Some(match u64::from(self.byte()?) {
            small @ ..=240 => small,
            first @ ..=248 => 240 + 256 * (first - 241) + u64::from(self.byte()?),
            249 => 2288 + 256 * u64::from(self.byte()?) + u64::from(self.byte()?),
            first => {
                self.take(first - 247)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
            }
        })
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.take(length)
    }
}
