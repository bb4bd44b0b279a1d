//! A sweep that keeps all its layers: a decision diagram, whose routes to its end are the cycles.
//!
//! Each node knows how many cycles lie beyond it. That ranks the cycles: at a node, those that leave
//! its edge out come first. With 3 cycles that leave it out and 2 that take it, rank 4 takes the
//! edge, and goes on as rank 1. A random rank is then an exactly uniform draw.

use std::sync::atomic::{AtomicBool, Ordering};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Stopped;
use super::steps::{Next, PlainEdge, State, steps};

/// The first two nodes of every layer, which lead only to themselves.
const DEAD_END: u32 = 0;
const CYCLE: u32 = 1;
const FIRST_NODE: u32 = 2;
const MOST_BYTES: usize = 1 << 30;

pub(crate) struct Diagram {
    /// For each edge and each node: the next layer's nodes without the edge, and with it.
    children: Vec<Vec<[u32; 2]>>,
    /// One layer more.
    counts: Vec<Counts>,
}

/// For each node, the cycles beyond it as `words` words, the lowest first.
struct Counts {
    words: usize,
    all: Vec<u32>,
}

impl Counts {
    fn of(&self, node: u32) -> &[u32] {
        &self.all[node as usize * self.words..][..self.words]
    }

    fn of_parents(&self, children: &[[u32; 2]]) -> Self {
        let may_overflow = self.all.chunks(self.words).any(|count| count[self.words - 1] >> 31 == 1);
        let words = self.words + usize::from(may_overflow);
        let mut all = Vec::with_capacity(children.len() * words);
        for &[without, with] in children {
            let mut carry = 0;
            for (&a, &b) in self.of(without).iter().zip(self.of(with)) {
                let sum = u64::from(a) + u64::from(b) + carry;
                all.push(sum as u32);
                carry = sum >> 32;
            }
            all.extend(may_overflow.then_some(carry as u32));
        }
        Self { words, all }
    }
}

impl Diagram {
    /// `edges` are in the order of the sweep.
    pub(crate) fn new(vertices: usize, edges: &[PlainEdge], cancel: &AtomicBool) -> Result<Self, Stopped> {
        let mut bytes = 0;
        let mut grow_by = |more: usize| {
            bytes += more;
            match cancel.load(Ordering::Relaxed) {
                true => Err(Stopped::Cancelled),
                false if bytes > MOST_BYTES => Err(Stopped::TooLarge),
                false => Ok(()),
            }
        };
        let (mut states, mut children) = (vec![State::<0>::FIRST], Vec::new());
        let mut nodes: FxHashMap<State<0>, u32> = FxHashMap::default();
        for step in steps(vertices, edges, 1)? {
            let mut next_states = Vec::new();
            let mut node_of = |next| match next {
                Next::DeadEnd => DEAD_END,
                Next::Cycle { .. } => CYCLE,
                Next::State(state) => *nodes.entry(state).or_insert_with(|| {
                    next_states.push(state);
                    FIRST_NODE + next_states.len() as u32 - 1
                }),
            };
            let mut layer = vec![[DEAD_END, DEAD_END], [CYCLE, DEAD_END]];
            layer.extend(states.iter().map(|state| step.next(state).map(&mut node_of)));
            grow_by(size_of_val(&layer[..]))?;
            children.push(layer);
            states = next_states;
            nodes.clear();
        }
        let mut last = vec![0; FIRST_NODE as usize + states.len()];
        last[CYCLE as usize] = 1;
        let mut counts = vec![Counts { words: 1, all: last }];
        for layer in children.iter().rev() {
            counts.push(counts[counts.len() - 1].of_parents(layer));
            grow_by(size_of_val(&counts[counts.len() - 1].all[..]))?;
        }
        counts.reverse();
        Ok(Self { children, counts })
    }

    pub(crate) fn cycles(&self) -> BigUint {
        BigUint::from_slice(self.counts[0].of(FIRST_NODE))
    }

    /// The indices of the edges of one cycle. `rank` is less than [`Self::cycles`].
    pub(crate) fn cycle(&self, mut rank: BigUint) -> Vec<usize> {
        let (mut node, mut taken, mut cycles_without) = (FIRST_NODE, Vec::new(), BigUint::ZERO);
        for (edge, (layer, next_counts)) in self.children.iter().zip(&self.counts[1..]).enumerate() {
            let [without, with] = layer[node as usize];
            cycles_without.assign_from_slice(next_counts.of(without));
            node = if rank < cycles_without {
                without
            } else {
                rank -= &cycles_without;
                taken.push(edge);
                with
            };
        }
        taken
    }
}
