//! What happens at each step of a sweep. It is worked out once for an order, and a vertex with `d`
//! later neighbours has about d²/2 choices.
//!
//! The *frontier* is the vertices that are not yet swept but have a swept neighbour. Each has a
//! *slot* of two bits in a *pattern*, which holds how many of its edges are chosen: 00, 01 or 10.
//! A slot is named by its low bit, so adding the slot to a pattern gives its vertex one more edge.
//!
//! Sweeping a vertex chooses the edges that it still needs, and empties its slot for another
//! vertex. A choice thus adds a constant to the pattern, and `undo` is minus that constant. For the
//! square 0-1-2-3-0, in that order:
//!
//! ```text
//! swept  chooses   slots hold  pattern after   undo
//!   0    0-1, 0-3   0  3  1    00 01 01 =  5   -4 - 1
//!   1    1-2        2  3  1    01 01 00 = 20   +1 - 16
//!   2    2-3        2  3  .    00 10 00 =  8   +16 - 4
//!   3    nothing    .  3  .    00 00 00 =  0   +2 × 4
//! ```

use crate::frontier::engine1::units::Cut;

use super::adjacency::{Adjacency, Edge};

pub(super) type Pattern = u64;

pub(crate) const MAX_SLOTS: usize = 31;
/// The low bit of every slot. In a pattern, these bits are the tips of the path pieces.
pub(super) const SLOTS: Pattern = 0x1555_5555_5555_5555;
/// Set while an odd number of twisted edges is chosen. It is tested like one more slot.
const TWIST: Pattern = 1 << 62;

/// For 0, 1 and 2 chosen edges, the slots that may not have that many.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forbidden(pub(super) [Pattern; 3]);

impl Forbidden {
    #[inline(always)]
    pub(super) fn allows(self, pattern: Pattern) -> bool {
        let [none, one, two] = self.0;
        // Each has a slot's low bit set if the slot holds that number. The masks ignore high bits.
        let (has_none, has_one, has_two) = (!(pattern | pattern >> 1), pattern, pattern >> 1);
        (has_none & none) | (has_one & one) | (has_two & two) == 0
    }
}

/// One set of edges that the swept vertex may choose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    /// What the pattern afterwards must look like, so that `undo` borrows from no other slot.
    pub(super) after: Forbidden,
    /// Added to that pattern, with wrapping, this gives the one before. Adding keeps patterns in
    /// order, so layers are merged and never searched.
    pub(super) undo: Pattern,
    /// The two slots that the choice links, lower first, unless it takes no edge. Two edges link
    /// two neighbours; one edge links a neighbour with the swept vertex, which was a tip.
    pub(super) linked: Option<[Pattern; 2]>,
    /// The vertices that the chosen edges lead to.
    pub(super) neighbours: [Option<u16>; 2],
}

pub(super) struct Step {
    pub(super) vertex: u16,
    pub(super) choices: Vec<Choice>,
    /// The pattern after this step in which the cycle is complete, if there can be one.
    pub(super) complete: Option<Pattern>,
}

pub(super) struct Schedule {
    pub(super) steps: Vec<Step>,
    /// The pattern once every vertex is swept.
    pub(super) last_pattern: Pattern,
    /// Each vertex's slot, as its low bit.
    slots: Vec<Pattern>,
    /// Each vertex's place in the order.
    turns: Vec<usize>,
    /// For each vertex, the turns of its neighbours, in order.
    neighbour_turns: Vec<Vec<usize>>,
}

impl Schedule {
    /// `None` unless `order` is an order of the vertices that needs at most [`MAX_SLOTS`].
    pub(super) fn new(network: &Adjacency, order: &[u16]) -> Option<Self> {
        let turns: Vec<usize> = (0..network.len())
            .map(|vertex| order.iter().position(|&other| usize::from(other) == vertex))
            .collect::<Option<_>>()?;
        let mut slots = vec![0; network.len()];
        let (mut in_use, mut steps) = (0, Vec::new());
        let last_pattern = if network.is_twisted { TWIST } else { 0 };
        for (turn, vertex) in order.iter().map(|&vertex| usize::from(vertex)).enumerate() {
            let later: Vec<_> =
                network.edges.get(vertex)?.iter().filter(|edge| turns[edge.to] > turn).collect();
            for new in later.iter().map(|edge| edge.to).chain([vertex]) {
                if slots[new] == 0 {
                    let free: Pattern = SLOTS & !in_use;
                    // The lowest free slot. With none free, the shift is by 64 and fails.
                    slots[new] = 1u64.checked_shl(free.trailing_zeros())?;
                    in_use |= slots[new];
                }
            }
            in_use ^= slots[vertex];
            let edges: Vec<(Pattern, Edge)> = later.iter().map(|&&edge| (slots[edge.to], edge)).collect();
            // No vertex is still untouched, and every one on the frontier has two edges.
            let complete = (!slots.contains(&0)).then_some(in_use << 1 | last_pattern);
            steps.push(Step { vertex: vertex as u16, choices: choices(slots[vertex], &edges), complete });
        }
        let sorted_turns = |edges: &Vec<Edge>| {
            let mut turns: Vec<usize> = edges.iter().map(|edge| turns[edge.to]).collect();
            turns.sort_unstable();
            turns
        };
        let neighbour_turns = network.edges.iter().map(sorted_turns).collect();
        (steps.len() == network.len()).then_some(Self { steps, last_pattern, slots, turns, neighbour_turns })
    }

    /// What a cycle, given as its vertices in order, answers to a cut.
    pub(super) fn answer(&self, cycle: &[usize], cut: Cut) -> Option<u8> {
        let place = cycle.iter().position(|&vertex| vertex == usize::from(cut.vertex))?;
        let is_swept = |step: usize| self.turns[cycle[(place + step) % cycle.len()]] < usize::from(cut.swept);
        Some(u8::from(is_swept(1)) + u8::from(is_swept(cycle.len() - 1)))
    }

    pub(super) fn has_cut(&self, cut: Cut) -> bool {
        self.cuts().any(|known| known == cut)
    }

    /// The cuts that can have more than one answer, each once.
    pub(super) fn cuts(&self) -> impl Iterator<Item = Cut> {
        (0..self.turns.len()).flat_map(move |vertex| {
            let earlier = self.neighbour_turns[vertex].iter().filter(move |&&turn| turn < self.turns[vertex]);
            earlier.map(move |&turn| Cut { vertex: vertex as u16, swept: turn as u16 + 1 })
        })
    }

    /// For each number of swept vertices, what each vertex's own edges and the answers rule out.
    ///
    /// A vertex begins with no edge, ends with two, and passes through each of its answers. A number
    /// is ruled out if it does not fit one of those. With three neighbours:
    ///
    /// ```text
    /// neighbours swept                    1       2       3
    /// edges that may be chosen            0 or 1  1 or 2  2
    /// if the first two give the answer 2  1       2       2
    /// ```
    pub(super) fn forbidden(&self, answers: &[(Cut, u8)]) -> Vec<Forbidden> {
        // A slot is empty unless a frontier vertex holds it, and the sweep begins untwisted.
        let mut layers = vec![Forbidden([0, SLOTS, SLOTS]); self.steps.len() + 1];
        layers[0].0[1] |= TWIST;
        for (vertex, neighbours) in self.neighbour_turns.iter().enumerate() {
            let decided_by = |swept: usize| neighbours.partition_point(|&turn| turn < swept) as i32;
            let own = answers.iter().filter(|(cut, _)| usize::from(cut.vertex) == vertex);
            let own = own.map(|&(cut, answer)| EdgesSoFar {
                decided: decided_by(cut.swept.into()),
                chosen: answer.into(),
            });
            let at_start = EdgesSoFar { decided: 0, chosen: 0 };
            let at_end = EdgesSoFar { decided: neighbours.len() as i32, chosen: 2 };
            let known: Vec<EdgesSoFar> = own.chain([at_start, at_end]).collect();
            // The vertex is on the frontier from its first neighbour's turn until its own.
            let first = neighbours.first().map_or(usize::MAX, |turn| turn + 1);
            let slot = self.slots[vertex];
            for (swept, layer) in layers.iter_mut().enumerate().take(self.turns[vertex] + 1).skip(first) {
                let decided = decided_by(swept);
                for (chosen, forbidden) in (0..).zip(&mut layer.0) {
                    let is_possible = known.iter().all(|&known| EdgesSoFar { decided, chosen }.fits(known));
                    *forbidden = if is_possible { *forbidden & !slot } else { *forbidden | slot };
                }
            }
        }
        layers
    }
}

/// One vertex's edges at some moment of the sweep.
#[derive(Clone, Copy)]
struct EdgesSoFar {
    /// The edges to swept vertices.
    decided: i32,
    /// How many of those the cycle uses.
    chosen: i32,
}

impl EdgesSoFar {
    /// Whether both can be true, in either order: each edge decided between them adds 0 or 1.
    fn fits(self, other: Self) -> bool {
        let between = self.decided - other.decided;
        (between.min(0)..=between.max(0)).contains(&(self.chosen - other.chosen))
    }
}

/// Every way for the vertex in `slot` to take none, one or two of its edges to later vertices,
/// each of which comes with its far end's slot.
fn choices(slot: Pattern, edges: &[(Pattern, Edge)]) -> Vec<Choice> {
    let mut choices = Vec::new();
    let mut add = |taken: &[(Pattern, Edge)]| {
        let choice = Choice::taking(slot, taken);
        if taken.iter().filter(|(_, edge)| edge.is_twisted).count() == 1 {
            choices.extend(choice.with_twist_flipped());
        } else {
            choices.push(choice);
        }
    };
    add(&[]);
    for (index, &first) in edges.iter().enumerate() {
        add(&[first]);
        // Two parallel edges would be a loop of their own.
        edges[..index].iter().filter(|second| second.0 != first.0).for_each(|&second| add(&[first, second]));
    }
    choices
}

impl Choice {
    fn taking(slot: Pattern, taken: &[(Pattern, Edge)]) -> Self {
        let gained: Pattern = taken.iter().map(|(slot, _)| slot).sum();
        let edges_before = 2 - taken.len() as u64;
        let other = taken.get(1).map_or(slot, |&(slot, _)| slot);
        Self {
            // A neighbour that gained an edge cannot have none.
            after: Forbidden([gained, 0, 0]),
            // Refills the swept vertex's slot, and takes back what the neighbours gained.
            undo: (edges_before * slot).wrapping_sub(gained),
            linked: taken.first().map(|&(first, _)| [first.min(other), first.max(other)]),
            neighbours: [0, 1].map(|index| taken.get(index).map(|(_, edge)| edge.to as u16)),
        }
    }

    /// Flipping a bit adds no constant, so it takes two choices: one sets it, and one clears it.
    fn with_twist_flipped(self) -> [Self; 2] {
        let gained = self.after.0[0];
        [
            Self { after: Forbidden([gained | TWIST, 0, 0]), undo: self.undo.wrapping_sub(TWIST), ..self },
            Self { after: Forbidden([gained, TWIST, 0]), undo: self.undo.wrapping_add(TWIST), ..self },
        ]
    }
}
