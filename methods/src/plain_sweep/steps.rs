//! What deciding one edge does to a state.

use super::Stopped;

pub(super) const SLOTS: usize = 32;
/// What a slot holds unless it is a tip, which holds the slot of the other tip.
const NO_EDGE: u8 = 0xff;
const BOTH_EDGES: u8 = 0xfe;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlainEdge {
    /// Two different vertices.
    pub(crate) ends: [usize; 2],
    pub(crate) is_forced: bool,
    /// From the first end to the second. The other way, they count against.
    pub(crate) turns: u16,
}

/// `TURNS` is [`SLOTS`] if turns are kept, and otherwise 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct State<const TURNS: usize> {
    mates: [u8; SLOTS],
    /// For a tip, the turns along its piece to the other tip.
    turns: [u16; TURNS],
}

pub(super) enum Next<const TURNS: usize> {
    DeadEnd,
    Cycle { turns: u16 },
    State(State<TURNS>),
}

/// One edge, with all that its place in the order implies.
pub(super) struct Step {
    edge: PlainEdge,
    ends: [End; 2],
    /// The slots in use, as bits.
    frontier: u32,
    /// Whether every vertex has been met, and no later edge is forced.
    may_close: bool,
    /// Turns are added modulo this.
    full_circle: u16,
}

#[derive(Clone, Copy)]
struct End {
    slot: usize,
    later_edges: usize,
    later_forced_edges: usize,
}

/// The steps of these edges, in their order, for cycles through so many vertices.
pub(super) fn steps(vertices: usize, edges: &[PlainEdge], full_circle: u16) -> Result<Vec<Step>, Stopped> {
    let names = edges.iter().flat_map(|edge| edge.ends).max().map_or(0, |last| last + 1);
    let mut ends = vec![End { slot: SLOTS, later_edges: 0, later_forced_edges: 0 }; names];
    for (edge, vertex) in edges.iter().flat_map(|edge| edge.ends.map(|vertex| (edge, vertex))) {
        ends[vertex].later_edges += 1;
        ends[vertex].later_forced_edges += usize::from(edge.is_forced);
    }
    let last_forced = edges.iter().rposition(|edge| edge.is_forced).unwrap_or(0);
    let (mut steps, mut frontier, mut met) = (Vec::new(), 0u32, 0);
    for (index, &edge) in edges.iter().enumerate() {
        for vertex in edge.ends {
            let end = &mut ends[vertex];
            if end.slot == SLOTS {
                end.slot = frontier.trailing_ones() as usize;
                frontier |= 1u32.checked_shl(end.slot as u32).ok_or(Stopped::TooLarge)?;
                met += 1;
            }
            end.later_edges -= 1;
            end.later_forced_edges -= usize::from(edge.is_forced);
        }
        let (ends, may_close) =
            (edge.ends.map(|vertex| ends[vertex]), met == vertices && index >= last_forced);
        steps.push(Step { edge, ends, frontier, may_close, full_circle });
        ends.iter().filter(|end| end.later_edges == 0).for_each(|end| frontier &= !(1 << end.slot));
    }
    Ok(steps)
}

impl<const TURNS: usize> State<TURNS> {
    pub(super) const FIRST: Self = Self { mates: [NO_EDGE; SLOTS], turns: [0; TURNS] };

    fn set(&mut self, slot: usize, mate: u8, turns: u16) {
        self.mates[slot] = mate;
        if let Some(kept) = self.turns.get_mut(slot) {
            *kept = turns;
        }
    }

    /// The far tip of a vertex's piece, which may be the vertex itself, and the turns to there.
    fn far_tip(&self, slot: usize) -> Option<(usize, u16)> {
        match self.mates[slot] {
            BOTH_EDGES => None,
            NO_EDGE => Some((slot, 0)),
            mate => Some((mate.into(), self.turns.get(slot).copied().unwrap_or(0))),
        }
    }
}

impl Step {
    /// What follows if the edge is left out, and if it is taken.
    pub(super) fn next<const TURNS: usize>(&self, state: &State<TURNS>) -> [Next<TURNS>; 2] {
        [if self.edge.is_forced { Next::DeadEnd } else { self.moved_on(*state) }, self.taken(*state)]
    }

    fn taken<const TURNS: usize>(&self, mut state: State<TURNS>) -> Next<TURNS> {
        let [a, b] = self.ends.map(|end| end.slot);
        let Some(((tip_a, turns_a), (tip_b, turns_b))) = state.far_tip(a).zip(state.far_tip(b)) else {
            return Next::DeadEnd;
        };
        let backward = |turns: u16| (self.full_circle - turns) % self.full_circle;
        state.set(a, BOTH_EDGES, 0);
        state.set(b, BOTH_EDGES, 0);
        if tip_a == b {
            let is_done = |slot: usize| self.frontier >> slot & 1 == 0 || state.mates[slot] == BOTH_EDGES;
            return match self.may_close && (0..SLOTS).all(is_done) {
                true => Next::Cycle { turns: (self.edge.turns + turns_b) % self.full_circle },
                false => Next::DeadEnd,
            };
        }
        let turns = (backward(turns_a) + self.edge.turns + turns_b) % self.full_circle;
        state.set(tip_a, tip_b as u8, turns);
        state.set(tip_b, tip_a as u8, backward(turns));
        self.moved_on(state)
    }

    /// Checks that both ends can still get just two edges, and frees the slots of those that are done.
    fn moved_on<const TURNS: usize>(&self, mut state: State<TURNS>) -> Next<TURNS> {
        for End { slot, later_edges, later_forced_edges } in self.ends {
            let needed = match state.mates[slot] {
                NO_EDGE => 2,
                BOTH_EDGES => 0,
                _ => 1,
            };
            if !(later_forced_edges..=later_edges).contains(&needed) {
                return Next::DeadEnd;
            }
            if later_edges == 0 {
                state.mates[slot] = NO_EDGE;
            }
        }
        Next::State(state)
    }
}
