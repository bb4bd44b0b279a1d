//! What happens at each step of a sweep.
//!
//! The *frontier* is the vertices that are not yet swept but have a swept neighbour. Each has a
//! slot, and a *pattern* holds two bits for each slot: how many of the vertex's edges are chosen.
//! Sweeping a vertex chooses the edges that it still needs.

use crate::frontier::units::Cut;

use super::network::{Edge, Network};

pub(super) type Pattern = u64;

pub(crate) const MAX_SLOTS: usize = 31;
/// The low bit of every slot. In a pattern, these bits are the tips of the path pieces.
pub(super) const SLOTS: Pattern = 0x1555_5555_5555_5555;
/// Set while an odd number of twisted edges is chosen.
const TWIST: Pattern = 1 << 62;

/// For 0, 1 and 2 chosen edges, the slots that may not have that many.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forbidden(pub(super) [Pattern; 3]);

impl Forbidden {
    #[inline(always)]
    pub(super) fn allows(self, pattern: Pattern) -> bool {
        let [none, one, two] = self.0;
        !(pattern | pattern >> 1) & none | pattern & one | pattern >> 1 & two == 0
    }
}

/// One set of edges that the swept vertex may choose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    /// What the pattern afterwards must look like.
    pub(super) after: Forbidden,
    /// Added to that pattern, this gives the one before. Adding keeps patterns in order, so
    /// layers are merged and never searched.
    pub(super) undo: Pattern,
    /// The two slots that the choice links, lower first, unless it takes no edge.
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
    pub(super) last_pattern: Pattern,
    /// Each vertex's slot, as its low bit.
    slots: Vec<Pattern>,
    turns: Vec<usize>,
    /// For each vertex, the turns of its neighbours, in order.
    neighbour_turns: Vec<Vec<usize>>,
}

impl Schedule {
    /// `None` unless `order` is an order of the vertices that needs at most [`MAX_SLOTS`].
    pub(super) fn new(network: &Network, order: &[u16]) -> Option<Self> {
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
                    slots[new] = 1u64.checked_shl(free.trailing_zeros())?;
                    in_use |= slots[new];
                }
            }
            in_use ^= slots[vertex];
            let edges: Vec<(Pattern, Edge)> = later.iter().map(|&&edge| (slots[edge.to], edge)).collect();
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
    pub(super) fn forbidden(&self, answers: &[(Cut, u8)]) -> Vec<Forbidden> {
        let mut layers = vec![Forbidden([0, SLOTS, SLOTS]); self.steps.len() + 1];
        layers[0].0[1] |= TWIST;
        for (vertex, neighbours) in self.neighbour_turns.iter().enumerate() {
            let edges_by = |swept: usize| neighbours.partition_point(|&turn| turn < swept) as i32;
            let own = answers.iter().filter(|(cut, _)| usize::from(cut.vertex) == vertex);
            let own = own.map(|(cut, answer)| (edges_by(cut.swept.into()), i32::from(*answer)));
            let known: Vec<(i32, i32)> = own.chain([(0, 0), (neighbours.len() as i32, 2)]).collect();
            let first = neighbours.first().map_or(usize::MAX, |turn| turn + 1);
            for (swept, layer) in layers.iter_mut().enumerate().take(self.turns[vertex] + 1).skip(first) {
                let edges = edges_by(swept);
                for (chosen, forbidden) in (0..).zip(&mut layer.0) {
                    let fits = |&(then, answer): &(i32, i32)| {
                        ((edges - then).min(0)..=(edges - then).max(0)).contains(&(chosen - answer))
                    };
                    *forbidden = *forbidden & !self.slots[vertex]
                        | if known.iter().all(fits) { 0 } else { self.slots[vertex] };
                }
            }
        }
        layers
    }
}

fn choices(slot: Pattern, edges: &[(Pattern, Edge)]) -> Vec<Choice> {
    let mut choices = Vec::new();
    let mut add = |taken: &[(Pattern, Edge)]| {
        let gained: Pattern = taken.iter().map(|(slot, _)| slot).sum();
        let other = taken.get(1).map_or(slot, |&(slot, _)| slot);
        let choice = Choice {
            after: Forbidden([gained, 0, 0]),
            undo: ((2 - taken.len() as u64) * slot).wrapping_sub(gained),
            linked: taken.first().map(|&(first, _)| [first.min(other), first.max(other)]),
            neighbours: [0, 1].map(|index| taken.get(index).map(|(_, edge)| edge.to as u16)),
        };
        if taken.iter().filter(|(_, edge)| edge.is_twisted).count() == 1 {
            choices.push(Choice {
                after: Forbidden([gained | TWIST, 0, 0]),
                undo: choice.undo.wrapping_sub(TWIST),
                ..choice
            });
            choices.push(Choice {
                after: Forbidden([gained, TWIST, 0]),
                undo: choice.undo.wrapping_add(TWIST),
                ..choice
            });
        } else {
            choices.push(choice);
        }
    };
    add(&[]);
    for (index, &first) in edges.iter().enumerate() {
        add(&[first]);
        edges[..index].iter().filter(|second| second.0 != first.0).for_each(|&second| add(&[first, second]));
    }
    choices
}
