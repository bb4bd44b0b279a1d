//! Gives every solution a rank, so that a random rank is an exactly uniform draw.
//!
//! The kernel counts the solutions in slices so small that a plain sweep can keep all the layers of
//! one. A rank first chooses its slice by those counts, and then its cycle in that slice's diagram.
//! With slices of 5 and 7 cycles and two numberings of each, rank 13 is numbering 1 of cycle 6, which
//! is cycle 1 of the second slice. Only the slices that are chosen get a diagram, and the two sweeps'
//! counts of each must agree.

use std::collections::BTreeMap;

use leapcount_puzzle::{Group, Path, Puzzle, Renumbering};
use num_bigint::BigUint;
use num_integer::Integer;

use super::kernel::slicer::{LAYERS_HELD, Slicer, pricing};
use super::kernel::sweepable;
use super::terms::solutions;
use crate::plain_sweep::{Diagram, PlainEdge, Stopped};
use crate::slicing::units::{Approach, Cut, Slice, Split};
use crate::slicing::{EdgeId, Graph, Network, Vertex, find_order, forced_edges, solution_along};
use crate::{Crew, Error, Outcome};

/// The memory of the kernel's sweep of one slice.
const SLICE_BYTES: u64 = 1 << 20;
/// How many times as long as the kernel a diagram takes.
const DIAGRAM_SLOWNESS: f64 = 40.0;
/// The search for an order gets about a tenth of the time.
const ORDER_VISITS_A_SECOND: f64 = 2.5e6;

/// A puzzle's solutions, in some order.
pub struct Ranking {
    puzzle: Puzzle,
    network: Network,
    numberings: Vec<Renumbering>,
    /// None of them is empty.
    parts: Vec<Part>,
    cycles: BigUint,
    /// The last that was used, by its index.
    opened: Option<(usize, OpenPart)>,
}

struct Part {
    answers: Vec<(Cut, u8)>,
    /// Of the slice that it was counted in, which may have had fewer cuts.
    order: Vec<Vertex>,
    first_rank: BigUint,
    cycles: BigUint,
}

struct OpenPart {
    diagram: Diagram,
    /// For each of the diagram's edges, the network's, unless it is forced.
    optional: Vec<Option<EdgeId>>,
    forced: Vec<EdgeId>,
}

impl Ranking {
    /// `None` if no sweep takes the puzzle, if the model says that finding so many solutions would take
    /// one core longer than this, or if the work is cancelled.
    pub fn new(puzzle: &Puzzle, wanted: u64, most_seconds: f64, crew: Crew<'_>) -> Option<Self> {
        let network = solutions(puzzle, sweepable(puzzle).ok()?, |_, _| true).network;
        let numberings = Group::of_puzzle(puzzle).renumberings(0);
        let (parts, cycles) = (Vec::new(), BigUint::ZERO);
        let mut ranking = Self { puzzle: puzzle.clone(), network, numberings, parts, cycles, opened: None };
        let Ok(graph) = Graph::of(&ranking.network, &[])? else { return Some(ranking) };
        let visits = most_seconds.min(10.0) * ORDER_VISITS_A_SECOND;
        let order = find_order(&graph, &[], &pricing(SLICE_BYTES, 1.0), visits, 0, crew);
        let (slicer, whole) =
            (Slicer::new(ranking.network.clone(), None), Slice::whole(0, Approach { order, share: 1.0 }));
        let (cost, seconds) = (slicer.cost(&whole)?, 1e-9 * slicer.price(&whole, SLICE_BYTES, 1.0));
        let slices = (LAYERS_HELD * cost.largest_layer / SLICE_BYTES as f64).max(1.0);
        let seconds = seconds * (1.0 + DIAGRAM_SLOWNESS * (wanted as f64 / slices).min(1.0));
        if cost.is_too_wide || seconds > most_seconds || cost.stretches_over(SLICE_BYTES as f64) > 2 {
            return None;
        }
        ranking.count_in_slices(&slicer, whole, crew).map(|()| ranking)
    }

    fn count_in_slices(&mut self, slicer: &Slicer, whole: Slice, crew: Crew<'_>) -> Option<()> {
        let mut slices = vec![whole];
        while !slices.is_empty() {
            let run =
                |slice: Slice| Some((slicer.run(&slice, SLICE_BYTES, Crew::alone(crew.cancel)).ok()?, slice));
            for ran in crew.map(std::mem::take(&mut slices), run) {
                let (Outcome { finding, .. }, slice) = ran?;
                let splits = Split::all_of(&finding)?;
                slices.extend(slice.parts(&splits));
                if let Some(answers) = slice.counted_answers(&splits).filter(|_| finding.count.bits() > 0) {
                    let first_rank = self.cycles.clone();
                    self.cycles += &finding.count;
                    self.parts.push(Part {
                        answers,
                        order: slice.approach.order,
                        first_rank,
                        cycles: finding.count,
                    });
                }
            }
        }
        (!crew.is_cancelled()).then_some(())
    }

    /// The number of solutions.
    pub fn total(&self) -> BigUint {
        &self.cycles * self.numberings.len()
    }

    /// The solutions of these ranks, which are less than the total. `None` if a diagram is too large.
    pub fn solutions(&mut self, ranks: &[BigUint], crew: Crew<'_>) -> Result<Option<Vec<Path>>, Error> {
        let mut by_part: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (index, rank) in ranks.iter().enumerate() {
            let (cycle, numbering) = rank.div_rem(&self.numberings.len().into());
            let numbering = self.numberings[usize::try_from(numbering).expect("it is a remainder")];
            let part = self.parts.partition_point(|part| part.first_rank <= cycle) - 1;
            by_part.entry(part).or_default().push((index, cycle - &self.parts[part].first_rank, numbering));
        }
        let (mut paths, length) = (vec![Path::new(); ranks.len()], self.puzzle.cell_count());
        for (part, wanted) in by_part {
            let opened = match self.opened.take().filter(|(last, _)| *last == part) {
                Some((_, opened)) => opened,
                None => match self.open(&self.parts[part], crew) {
                    Ok(opened) => opened,
                    Err(Stopped::TooLarge) => return Ok(None),
                    Err(Stopped::Cancelled) => return Err(Error::Cancelled),
                },
            };
            if opened.diagram.cycles() != self.parts[part].cycles {
                return Err(Error::FailedCheck("two sweeps of one slice disagree".into()));
            }
            for (index, cycle, numbering) in wanted {
                if crew.is_cancelled() {
                    return Err(Error::Cancelled);
                }
                let chosen = opened.diagram.cycle(cycle).into_iter().filter_map(|edge| opened.optional[edge]);
                let path =
                    solution_along(&self.puzzle, &self.network, chosen.chain(opened.forced.iter().copied()))
                        .ok_or_else(|| Error::FailedCheck("a cycle of a sweep is no solution".into()))?;
                paths[index] = (0..length).map(|position| path[numbering.apply(position, length)]).collect();
            }
            self.opened = Some((part, opened));
        }
        Ok(Some(paths))
    }

    fn open(&self, Part { answers, order, .. }: &Part, crew: Crew<'_>) -> Result<OpenPart, Stopped> {
        let (Some(Ok(graph)), Some(forced)) =
            (Graph::of(&self.network, answers), forced_edges(&self.network, answers))
        else {
            unreachable!("a part has cycles")
        };
        let turn = |vertex: Vertex| order.iter().position(|&other| other == vertex);
        let mut own_order: Vec<Vertex> = graph.vertices().collect();
        own_order.sort_by_cached_key(|&vertex| turn(vertex).or_else(|| turn(graph.origin(vertex))));
        let (mut edges, mut optional) = (Vec::new(), Vec::new());
        for (from, link) in graph.links_in_order(&own_order) {
            edges.push(PlainEdge {
                ends: [from, link.to].map(usize::from),
                is_forced: link.is_forced,
                turns: 0,
            });
            optional.push((!link.is_forced).then_some(link.edge));
        }
        Ok(OpenPart { diagram: Diagram::new(own_order.len(), &edges, crew.cancel)?, optional, forced })
    }
}
