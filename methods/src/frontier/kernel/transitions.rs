//! Which patterns lead to which in one step.
//!
//! Patterns that agree on the step's untouched axes form a *group*, and every group has the same
//! transitions among its touched axes. They are worked out once, as a table. For a vertex v whose
//! one remaining edge leads to w:
//!
//! ```text
//! after   before       edge        the pairings
//! w = 1   v = 2, w = 1 not chosen  Keep
//!         v = 1, w = 0 chosen      Move(v, w)
//! w = 2   v = 2, w = 2 not chosen  Keep
//!         v = 1, w = 1 chosen      Join(v, w)
//! ```

use super::layout::{Axis, Layout, Schedule, TWIST};
use super::pairings::Relink;
use crate::slicing::{Link, Vertex};

/// A set of the step's vertices. Those that are swept later have lower bits, and the tips' places
/// are in the same order.
pub(super) type TipSet = u64;

/// What the untouched axes of one group give.
#[derive(Clone, Copy, Default)]
pub(super) struct PatternGroup {
    /// Added to a transition's `source`, it gives a pattern's index in the layer before.
    pub(super) source: u64,
    pub(super) tips: TipSet,
    /// The vertices that still need an edge.
    pub(super) unfinished: u32,
}

/// One setting of the touched axes after the step.
pub(super) struct Target {
    /// Its place within a group.
    pub(super) place: usize,
    pub(super) tips: TipSet,
    /// Whether the cycle is complete, if the untouched vertices need no edge either.
    pub(super) may_close: bool,
    pub(super) transitions: Vec<Transition>,
}

/// One set of chosen edges that leads to a target.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub(super) source: u64,
    pub(super) tips: TipSet,
    /// The two vertices that the chosen edges link, lower first. Both are empty if none is chosen.
    ends: [TipSet; 2],
}

impl Transition {
    /// `before` and `after` are all the tips.
    #[inline(always)]
    pub(super) fn relink(self, before: TipSet, after: TipSet) -> Relink {
        let [a, b] = self.ends;
        let place = |tips: TipSet, tip: TipSet| (tips & (tip - 1)).count_ones() as usize;
        match (before & a != 0, before & b != 0) {
            _ if a == 0 => Relink::Keep,
            (false, false) => Relink::Insert(place(after, a), place(after, b)),
            (true, true) => Relink::Join(place(before, a), place(before, b)),
            (true, false) => Relink::Move(place(before, a), place(after, b)),
            (false, true) => Relink::Move(place(before, b), place(after, a)),
        }
    }
}

pub(super) struct Transitions<'a> {
    after: &'a Layout,
    /// For each untouched axis, what each of its values adds to a group.
    untouched: Vec<Vec<PatternGroup>>,
    /// The groups of any one chunk in order, without what the chunk's own axes add.
    groups_in_chunk: Vec<PatternGroup>,
    /// The targets with an even and with an odd number of tips. Tips come in pairs, so a group
    /// needs only one list.
    targets: [Vec<Target>; 2],
    pub(super) group_patterns: usize,
}

impl<'a> Transitions<'a> {
    pub(super) fn of(schedule: &'a Schedule, index: usize) -> Self {
        let (step, before, after) =
            (&schedule.steps[index], &schedule.layouts[index], &schedule.layouts[index + 1]);
        let ends = step.links.iter().map(|link| link.to).chain([step.vertex]);
        let mut vertices: Vec<Vertex> = after
            .axes
            .iter()
            .map(|axis| axis.vertex)
            .chain(ends.clone())
            .filter(|&vertex| vertex != TWIST)
            .collect();
        vertices.sort_unstable_by_key(|&vertex| std::cmp::Reverse(schedule.turns[usize::from(vertex)]));
        vertices.dedup();
        let bit =
            |vertex: Vertex| vertices.iter().position(|&other| other == vertex).map_or(0, |place| 1 << place);
        let (untouched_axes, touched_axes) = after.axes.split_at(after.untouched_axes);

        let additions = |axis: &Axis| {
            let source = before.axis(axis.vertex).expect("an untouched axis was there before");
            let addition = |value| PatternGroup {
                source: source.offset(value),
                tips: if axis.is_tip(value) { bit(axis.vertex) } else { 0 },
                unfinished: u32::from(axis.vertex != TWIST && value < 2),
            };
            axis.values.clone().map(addition).collect()
        };
        let untouched: Vec<Vec<PatternGroup>> = untouched_axes.iter().map(additions).collect();
        let groups_in_chunk =
            untouched[after.chunk_axes..].iter().fold(vec![PatternGroup::default()], |groups, values| {
                groups.iter().flat_map(|group| values.iter().map(|value| group.plus(*value))).collect()
            });

        let mut touched: Vec<Vertex> = ends.chain(touched_axes.iter().map(|axis| axis.vertex)).collect();
        touched.sort_unstable();
        touched.dedup();
        let describe = |vertex| Touched {
            vertex,
            bit: bit(vertex),
            before: before.axis(vertex),
            after: after.axis(vertex),
        };
        let touched: Vec<Touched<'_>> = touched.into_iter().map(describe).collect();
        let choices: Vec<Choice> =
            edge_sets(&step.links).iter().map(|links| Choice::new(step.vertex, links, &touched)).collect();
        let group_patterns = touched_axes.iter().map(|axis| axis.values.len()).product();
        let mut targets = [Vec::new(), Vec::new()];
        for place in 0..group_patterns {
            let target = target(place, step.may_close, &touched, &choices);
            if !target.transitions.is_empty() {
                targets[target.tips.count_ones() as usize % 2].push(target);
            }
        }
        Self { after, untouched, groups_in_chunk, targets, group_patterns }
    }

    /// The groups of one chunk of the layer after the step, in order.
    #[inline(always)]
    pub(super) fn groups(&self, chunk: usize) -> impl Iterator<Item = PatternGroup> {
        let own = self.after.axes[..self.after.chunk_axes].iter().zip(&self.untouched);
        let own = own.fold(PatternGroup::default(), |group, (axis, values)| {
            group.plus(values[usize::from(axis.value_in(chunk) - axis.values.start())])
        });
        self.groups_in_chunk.iter().map(move |group| group.plus(own))
    }

    #[inline(always)]
    pub(super) fn targets(&self, group: PatternGroup) -> &[Target] {
        &self.targets[group.tips.count_ones() as usize % 2]
    }
}

impl PatternGroup {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self {
            source: self.source + other.source,
            tips: self.tips | other.tips,
            unfinished: self.unfinished + other.unfinished,
        }
    }
}

/// A vertex of the step, or the twist. A vertex with no axis before has no edge yet, and one with
/// no axis after has both.
struct Touched<'a> {
    vertex: Vertex,
    bit: TipSet,
    before: Option<&'a Axis>,
    after: Option<&'a Axis>,
}

/// Every set of at most two of the links that has all the forced ones, and no two to one vertex.
fn edge_sets(links: &[Link]) -> Vec<Vec<Link>> {
    let mut sets = vec![Vec::new()];
    for (index, &first) in links.iter().enumerate() {
        sets.push(vec![first]);
        sets.extend(
            links[..index].iter().filter(|second| second.to != first.to).map(|&second| vec![first, second]),
        );
    }
    let forced = |links: &[Link]| links.iter().filter(|link| link.is_forced).count();
    sets.retain(|set| forced(set) == forced(links));
    sets
}

struct Choice {
    /// What it adds to each touched vertex, or to the twist.
    gains: Vec<u8>,
    ends: [TipSet; 2],
}

impl Choice {
    fn new(vertex: Vertex, links: &[Link], touched: &[Touched<'_>]) -> Self {
        let gain = |own: &Touched<'_>| {
            let adds = |link: &&Link| {
                own.vertex == vertex || own.vertex == link.to || own.vertex == TWIST && link.is_twisted
            };
            links.iter().filter(adds).count() as u8
        };
        let gains: Vec<u8> = touched.iter().map(gain).collect();
        let ends = touched
            .iter()
            .zip(&gains)
            .filter(|&(_, &gain)| gain == 1)
            .fold(0, |ends, (own, _)| ends | own.bit);
        let lower: TipSet = ends & ends.wrapping_neg();
        Self { gains, ends: [lower, ends ^ lower] }
    }
}

fn target(place: usize, may_close: bool, touched: &[Touched<'_>], choices: &[Choice]) -> Target {
    let value = |axis: &Axis| axis.values.start() + (place / axis.stride as usize % axis.values.len()) as u8;
    let values: Vec<u8> = touched.iter().map(|own| own.after.map_or(2, value)).collect();
    let transition = |choice: &Choice| {
        let mut transition = Transition { source: 0, tips: 0, ends: choice.ends };
        for ((own, &value), &gain) in touched.iter().zip(&values).zip(&choice.gains) {
            let value = if own.vertex == TWIST { (value + gain) % 2 } else { value.checked_sub(gain)? };
            transition.source += match own.before {
                Some(axis) => axis.values.contains(&value).then(|| axis.offset(value))?,
                None => (value == 0).then_some(0)?,
            };
            transition.tips |= if value == 1 { own.bit } else { 0 };
        }
        Some(transition)
    };
    Target {
        place,
        tips: touched.iter().zip(&values).filter(|&(_, &value)| value == 1).map(|(own, _)| own.bit).sum(),
        may_close: may_close
            && touched.iter().zip(&values).all(|(own, &value)| own.vertex == TWIST || value == 2),
        transitions: choices.iter().filter_map(transition).collect(),
    }
}
