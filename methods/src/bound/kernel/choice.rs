//! Chooses each rung's subgraph, and an order for each of its terms.
//!
//! A rung anneals several candidates that fit its budget, and takes the one that seems to give the
//! most solutions for its time. These guesses decide how high the bound is, and never whether it holds.

use super::ImageCounter;
use super::annealing::{Annealing, anneal_subgraph};
use crate::Crew;
use crate::bound::subgraph::Subgraph;
use crate::bound::units::Chosen;
use crate::frontier::kernel::slicer::pricing;
use crate::slicing::{Graph, Vertex, profiles};
use crate::toolkit::Random;

/// In the model's nanoseconds. A smaller rung would take longer to choose than to count.
const FIRST_BUDGET: f64 = 2.5e8;
const BUDGET_GROWTH: f64 = 4.0;
/// Candidates differ by a factor of 100, so a rung tries as many as the square root of its budget
/// over this, within the limits.
const NANOSECONDS_PER_ATTEMPT: f64 = 1.5e8;
const LEAST_ATTEMPTS: f64 = 2.0;
const MOST_ATTEMPTS: f64 = 40.0;
/// Annealing steps for each of the puzzle's moves: so many, and more for each attempt of the rung.
const BASE_STEPS: usize = 200;
const STEPS_PER_ATTEMPT: usize = 20;
/// On 10×10, the count grows as about this power of the time.
const COUNT_PER_TIME: f64 = 0.8;

impl ImageCounter {
    pub(super) fn choose(&self, rung: u16, before: Option<&Subgraph>, crew: Crew<'_>) -> Chosen {
        let subgraph = self.best_candidate(rung, before, crew);
        let slicers = (0..=u16::MAX).map_while(|term| self.slicer(&subgraph, term));
        let orders = slicers
            .map(|slicer| {
                slicer.first_order(&subgraph.order, self.settings.unit_bytes, self.settings.seed, crew)
            })
            .collect();
        Chosen { subgraph, orders }
    }

    fn best_candidate(&self, rung: u16, before: Option<&Subgraph>, crew: Crew<'_>) -> Subgraph {
        let budget = (0..rung).fold(FIRST_BUDGET, |budget, _| budget * BUDGET_GROWTH);
        let attempts =
            (budget / NANOSECONDS_PER_ATTEMPT).sqrt().clamp(LEAST_ATTEMPTS, MOST_ATTEMPTS) as usize;
        let steps = self.board.moves.len() * (BASE_STEPS + STEPS_PER_ATTEMPT * attempts);
        let pricing = pricing(self.settings.unit_bytes, 1.0);
        let mut best: Option<(f64, Subgraph)> = None;
        for number in 0..attempts {
            // Every other attempt begins from the best so far, and the rest begin afresh.
            let start = best.as_ref().map(|(_, best)| best).or(before).filter(|_| number % 2 == 0);
            let annealing = Annealing { board: &self.board, pricing: &pricing, budget, steps, start };
            let random = Random::new([self.settings.seed, rung.into(), number as u64]);
            let candidate = anneal_subgraph(&annealing, random, crew);
            if candidate.is_whole() || crew.is_cancelled() {
                return candidate;
            }
            let merit = self.board.rough_count(&candidate).log10()
                - COUNT_PER_TIME * libm::log10(self.price_of_terms(&candidate).max(budget));
            if best.as_ref().is_none_or(|(most, _)| merit > *most) {
                best = Some((merit, candidate));
            }
        }
        best.expect("a rung makes an attempt").1
    }

    /// A subgraph that is nearly its own image has overlaps that cost as much as itself.
    fn price_of_terms(&self, subgraph: &Subgraph) -> f64 {
        let price = |graph: Graph| {
            let order: Vec<Vertex> =
                subgraph.order.iter().copied().filter(|&vertex| !graph.links_of(vertex).is_empty()).collect();
            pricing(self.settings.unit_bytes, 1.0).price(profiles(&graph, &order).into_iter().flatten())
        };
        let networks = (0..=u16::MAX).map_while(|term| self.network(subgraph, term));
        networks.filter_map(|network| Graph::of(&network, &[])?.ok()).map(price).sum()
    }
}
