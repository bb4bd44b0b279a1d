//! Counts the covers of one graph, within a block of memory that it uses again for the next.
//!
//! A step only adds counts, so a long count can be cut into *limbs* that go through it separately.
//! A layer is one array for each limb, the lowest first. Limbs have spare bits, and are carried only
//! when a pass might overflow them.

use num_bigint::BigUint;

use super::cache::CACHE_LINE;
use super::instructions::run_pass;
use super::layout::Layout;
use super::pass::Pass;
use super::rearrange::Rearrangement;
use super::schedule::{MOST_GROWTH_BITS, Operation, growth_bits, schedule};
use super::steps::steps;
use crate::Crew;
use crate::slicing::{Graph, Vertex};

/// One bit is kept for what a carry adds.
const MOST_BITS: u32 = 63;
/// Each limb is worth 2 to this power times the one before.
pub(super) const LIMB_BITS: u32 = MOST_BITS - MOST_GROWTH_BITS - 1;

pub(super) enum Unswept {
    TooLarge,
    Cancelled,
}

pub(super) struct Sweeper {
    /// The layer is at one end, and the next is made at the other. Pages that no layer reaches cost nothing.
    memory: Vec<u64>,
    is_at_start: bool,
    states: usize,
    /// For each limb: the bits of its largest count.
    limbs: Vec<u32>,
    room: Vec<u64>,
}

impl Sweeper {
    pub(super) fn new(bytes: u64) -> Self {
        let memory = vec![0; (bytes / 8) as usize];
        Self { memory, is_at_start: true, states: 0, limbs: Vec::new(), room: Vec::new() }
    }

    pub(super) fn count(
        &mut self,
        graph: &Graph,
        order: &[Vertex],
        crew: Crew<'_>,
    ) -> Result<BigUint, Unswept> {
        let steps = steps(graph, order);
        let operations = schedule(&steps);
        let most_held = operations
            .windows(2)
            .map(|two| two[0].layout().states().saturating_add(two[1].layout().states()))
            .max();
        if most_held > Some(self.memory.len()) {
            return Err(Unswept::TooLarge);
        }
        (self.states, self.limbs) = (0, vec![1]);
        self.next_layer(1, 1)?.1[0] = 1;
        let mut layout = &Layout::default();
        for operation in &operations {
            if crew.is_cancelled() {
                return Err(Unswept::Cancelled);
            }
            let states = operation.layout().states();
            match operation {
                Operation::Rearrange { to, is_odd } => {
                    self.rearrange(&Rearrangement::new(layout, to, *is_odd), states)?
                }
                Operation::Pass { steps: taken, .. } => {
                    self.carry(growth_bits(&steps[taken.clone()]))?;
                    self.pass(&Pass::new(layout, &steps[taken.clone()]), states)?;
                }
            }
            layout = operation.layout();
        }
        let limbs = self.next_layer(0, 0)?.0;
        Ok(limbs.iter().rev().fold(BigUint::ZERO, |count, &limb| (count << LIMB_BITS) + limb))
    }

    /// The present layer, and the room for the next one, which becomes the present one.
    fn next_layer(&mut self, states: usize, limbs: usize) -> Result<(&[u64], &mut [u64]), Unswept> {
        let (old, new) = (self.states * self.limbs.len(), states * limbs);
        let memory = aligned(&mut self.memory);
        let length = memory.len() / CACHE_LINE * CACHE_LINE;
        let (at_start, at_end) = if self.is_at_start { (old, new) } else { (new, old) };
        let end_begins =
            length.checked_sub(at_end.next_multiple_of(CACHE_LINE)).filter(|&begin| begin >= at_start);
        let (start, end) = memory.split_at_mut(end_begins.ok_or(Unswept::TooLarge)?);
        let (start, end) = (&mut start[..at_start], &mut end[..at_end]);
        (self.states, self.is_at_start) = (states, !self.is_at_start);
        Ok(if self.is_at_start { (end, start) } else { (start, end) })
    }

    fn rearrange(&mut self, rearrangement: &Rearrangement, states: usize) -> Result<(), Unswept> {
        let old_states = self.states;
        let (source, target) = self.next_layer(states, self.limbs.len())?;
        for (source, target) in source.chunks(old_states).zip(target.chunks_mut(states)) {
            rearrangement.run(source, target);
        }
        Ok(())
    }

    fn pass(&mut self, pass: &Pass, states: usize) -> Result<(), Unswept> {
        let (old_states, mut room) = (self.states, std::mem::take(&mut self.room));
        room.resize(room.len().max(pass.room() + CACHE_LINE), 0);
        let (source, target) = self.next_layer(states, self.limbs.len())?;
        let run =
            |(source, target)| bits(run_pass(pass, source, target, &mut aligned(&mut room)[..pass.room()]));
        self.limbs = source.chunks(old_states).zip(target.chunks_mut(states)).map(run).collect();
        self.room = room;
        Ok(())
    }

    /// Makes room in every limb for its counts to grow by so many bits.
    fn carry(&mut self, growth_bits: u32) -> Result<(), Unswept> {
        if self.limbs.iter().all(|bits| bits + growth_bits <= MOST_BITS) {
            return Ok(());
        }
        let (states, old_limbs) = (self.states, self.limbs.len());
        let top_bits = self.limbs[old_limbs - 1].max(u64::BITS - LIMB_BITS) + 1;
        let limbs = old_limbs + usize::from(top_bits + growth_bits > MOST_BITS);
        let (source, target) = self.next_layer(states, limbs)?;
        let mut joined = vec![0; limbs];
        for state in 0..states {
            let mut rest = 0;
            for limb in 0..limbs {
                rest += source.get(limb * states + state).unwrap_or(&0);
                let own = if limb + 1 < limbs { rest % (1 << LIMB_BITS) } else { rest };
                target[limb * states + state] = own;
                joined[limb] |= own;
                rest >>= LIMB_BITS;
            }
        }
        self.limbs = joined.into_iter().map(bits).collect();
        Ok(())
    }
}

fn bits(count: u64) -> u32 {
    u64::BITS - count.leading_zeros()
}

/// Without its counts before the first cache line.
fn aligned(counts: &mut [u64]) -> &mut [u64] {
    let skipped = counts.as_ptr().align_offset(8 * CACHE_LINE).min(CACHE_LINE - 1);
    &mut counts[skipped..]
}
