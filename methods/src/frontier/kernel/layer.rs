//! The counts after some number of steps, and how one chunk of the next layer is made from them.

use std::sync::atomic::{AtomicU64, Ordering};

use super::adder::{Adder, Source};
use super::completable::Completable;
use super::instructions::{Instructions, Work};
use super::layout::PLACE_BITS;
use super::packed::{Packed, Packer};
use super::pairings::Relink;
use super::transitions::Transitions;

/// A chunk is charged as it grows, since each thread might otherwise fill all the room that is left.
const BYTES_PER_CHARGE: usize = 16 << 10;

/// The packed counts of consecutive patterns. One with no count takes no memory.
#[derive(Default)]
pub(super) struct Chunk {
    /// Where each pattern's bytes begin, and where the last one's end.
    starts: Box<[u32]>,
    bytes: Box<[u8]>,
}

impl Chunk {
    /// A chunk of this many patterns, of which only the first has counts.
    pub(super) fn with_first(mut first: Packer, patterns: usize) -> Self {
        let starts = [0].into_iter().chain(std::iter::repeat_n(first.length as u32, patterns));
        Self { starts: starts.collect(), bytes: first.take(u64::MAX) }
    }

    pub(super) fn memory(&self) -> u64 {
        (size_of_val(&*self.starts) + self.bytes.len()) as u64
    }
}

pub(super) struct Layer(pub(super) Vec<Chunk>);

impl Layer {
    /// `None` if all the pattern's counts are zero.
    #[inline(always)]
    pub(super) fn counts(&self, index: u64) -> Option<Packed<'_>> {
        let chunk = &self.0[(index >> PLACE_BITS) as usize];
        let &[start, end] = chunk.starts.get(index as u32 as usize..)?.first_chunk()?;
        (start < end)
            .then(|| Packed { bytes: &chunk.bytes[start as usize..], length: (end - start) as usize })
    }

    pub(super) fn memory(&self) -> u64 {
        self.0.iter().map(Chunk::memory).sum()
    }
}

/// What one thread works in.
pub(super) struct Workspace {
    pub(super) adder: Adder,
    pub(super) packer: Packer,
    pub(super) entries: u64,
}

/// Makes one chunk of the next layer. It gives `None` once `used` is seen to pass `room`.
pub(super) struct FillChunk<'a> {
    pub(super) before: &'a Layer,
    pub(super) transitions: &'a Transitions<'a>,
    pub(super) completable: Option<&'a Completable>,
    pub(super) chunk: usize,
    pub(super) patterns: usize,
    /// What the chunks that are filled together may take, and have taken so far.
    pub(super) room: u64,
    pub(super) used: &'a AtomicU64,
    /// The most that the packer keeps for its next chunk.
    pub(super) most_kept: u64,
    pub(super) workspace: &'a mut Workspace,
}

impl Work for FillChunk<'_> {
    type Output = Option<Chunk>;

    #[inline(always)]
    fn run(self, cpu: impl Instructions) -> Option<Chunk> {
        let Self { before, transitions, completable, chunk, patterns, room, used, most_kept, .. } = self;
        let Workspace { adder, packer, entries } = self.workspace;
        let mut starts: Vec<u32> = Vec::new();
        let mut sources = Vec::new();
        let mut charged = 0;
        packer.length = 0;
        for (number, group) in transitions.groups(chunk).enumerate() {
            for target in transitions.targets(group) {
                let place = number * transitions.group_patterns + target.place;
                if completable.is_some_and(|completable| !completable.has(chunk * patterns + place)) {
                    continue;
                }
                let tips = group.tips | target.tips;
                let is_complete = target.may_close && group.unfinished == 0;
                sources.clear();
                for transition in &target.transitions {
                    let Some(counts) = before.counts(group.source + transition.source) else { continue };
                    let tips_before = group.tips | transition.tips;
                    sources.push(match transition.relink(tips_before, tips) {
                        // The last two tips may close their loop. Either way, there is one pairing.
                        Relink::Join(..) if is_complete => Source { counts, tips: 0, relink: Relink::Keep },
                        relink => Source { counts, tips: tips_before.count_ones() as usize, relink },
                    });
                }
                if !sources.is_empty() {
                    if starts.is_empty() {
                        starts.reserve_exact(patterns + 1);
                    }
                    starts.resize(place + 1, packer.length as u32);
                    *entries += adder.add(&sources, tips.count_ones() as usize, packer, cpu) as u64;
                    if packer.length > u32::MAX as usize {
                        return None;
                    }
                    if packer.length - charged >= BYTES_PER_CHARGE {
                        let more = (packer.length - std::mem::replace(&mut charged, packer.length)) as u64;
                        if used.fetch_add(more, Ordering::Relaxed) + more > room {
                            return None;
                        }
                    }
                }
            }
        }
        if packer.length == 0 {
            return Some(Chunk::default());
        }
        starts.resize(patterns + 1, packer.length as u32);
        let chunk = Chunk { starts: starts.into(), bytes: packer.take(most_kept) };
        used.fetch_add(chunk.memory() - charged as u64, Ordering::Relaxed);
        Some(chunk)
    }
}
