//! Finds moves to leave out, so that a sweep within a budget counts as many solutions as it can.
//!
//! It anneals ln(solutions) − rate × ln(time). The solutions are guessed from each cell's number of
//! moves, and the time comes from the sweep's model. A step takes one random move out or puts it
//! back, and now and then the order follows. Each step prices the sweep once more. At the first rate:
//!
//! ```text
//! a move between two cells with   is worth   so it goes if that divides the time by
//! 8 moves each                    0.29       1.2
//! 4 moves each                    0.94       1.8
//! ```

use crate::Crew;
use crate::bound::moves::{MoveSet, worth};
use crate::bound::subgraph::Subgraph;
use crate::slicing::{Model, Pricing, Thinning, Vertex};
use crate::toolkit::Random;

/// Of the logarithm of the count, what a step may typically lose: `COLD`, and `HOT` more at full warmth.
const HOT: f64 = 0.4;
const COLD: f64 = 0.02;
/// Warmth falls to zero from 1, or from this if there is a good subgraph to start from and to keep.
const RESTART_WARMTH: f64 = 0.6;
/// The order is first annealed on the whole graph, for this many moves a vertex.
const FIRST_MOVES_PER_VERTEX: usize = 20;
/// After that, once in so many steps, it makes so many moves, with this heat at full warmth.
const STEPS_PER_REORDER: usize = 16;
const MOVES_PER_REORDER: usize = 4;
const REORDER_HEAT: f64 = 0.2;
/// What the logarithm of the time costs at first, in the logarithm of the count. At each reorder it
/// drifts by the factor, towards where the budget is just met.
const FIRST_RATE: f64 = 1.6;
const RATE_DRIFT: f64 = 1.001;
/// The drift is slow, so each step also scales the rate by the fourth root of the time over the
/// budget, within these limits.
const LEAST_RATE_SCALE: f64 = 0.7;
const MOST_RATE_SCALE: f64 = 1.5;
/// Past its last step it goes on, cold, until the rising rate meets the budget; but not for more
/// than so many steps.
const MOST_LATE_STEPS: usize = 300_000;

pub(super) struct Annealing<'a, M> {
    pub(super) board: &'a MoveSet,
    pub(super) pricing: &'a Pricing<'a, M>,
    /// In the model's nanoseconds.
    pub(super) budget: f64,
    /// How many steps it takes to cool.
    pub(super) steps: usize,
    pub(super) start: Option<&'a Subgraph>,
}

/// Gives the whole board if that fits the budget.
pub(super) fn anneal_subgraph(
    annealing: &Annealing<'_, impl Model>,
    mut random: Random,
    crew: Crew<'_>,
) -> Subgraph {
    let &Annealing { board, pricing, budget, steps, start } = annealing;
    let network = board.solutions(|_| true).network;
    let mut thinning = Thinning::new(&network, pricing, &mut random);
    if let Some(start) = start {
        thinning.order.clone_from(&start.order);
    }
    thinning.anneal(FIRST_MOVES_PER_VERTEX * network.vertices, &mut random);
    let mut kept = KeptMoves::all(board);
    if thinning.price() <= budget {
        return Subgraph::new(&kept.is_left_out, thinning.order);
    }
    if let Some(start) = start {
        thinning.order.clone_from(&start.order);
        for index in (0..board.moves.len()).filter(|&index| start.leaves_out(index)) {
            thinning.toggle(kept.ends[index]);
            kept.toggle(index);
        }
    }
    let first_warmth = if start.is_some() { RESTART_WARMTH } else { 1.0 };
    let (mut time, mut rate) = (thinning.price(), FIRST_RATE);
    for step in (0..steps + MOST_LATE_STEPS).take_while(|_| !crew.is_cancelled()) {
        if step >= steps && time <= budget {
            break;
        }
        let warmth = first_warmth * (1.0 - step as f64 / steps as f64).max(0.0);
        if step % STEPS_PER_REORDER == 0 {
            thinning.wander(MOVES_PER_REORDER, REORDER_HEAT * warmth, &mut random);
            time = thinning.price();
            rate *= if time > budget { RATE_DRIFT } else { 1.0 / RATE_DRIFT };
        }
        let index = random.below(board.moves.len());
        thinning.toggle(kept.ends[index]);
        let (gain, new_time) = (kept.toggle(index), thinning.price());
        let scaled_rate = rate * (time / budget).sqrt().sqrt().clamp(LEAST_RATE_SCALE, MOST_RATE_SCALE);
        // Metropolis's rule: the loss that a step may make is exponentially distributed.
        let allowed_loss = -libm::log(1.0 - random.fraction()) * (COLD + HOT * warmth);
        if gain + allowed_loss > scaled_rate * libm::log(new_time / time) {
            time = new_time;
        } else {
            thinning.toggle(kept.ends[index]);
            kept.toggle(index);
        }
    }
    Subgraph::new(&kept.is_left_out, thinning.order)
}

struct KeptMoves {
    /// By move.
    ends: Vec<[Vertex; 2]>,
    is_left_out: Vec<bool>,
    /// By cell: how many of its moves are kept.
    degrees: Vec<usize>,
    /// By degree.
    worths: Vec<f64>,
}

impl KeptMoves {
    fn all(MoveSet { puzzle, moves, .. }: &MoveSet) -> Self {
        Self {
            ends: moves.iter().map(|cells| cells.map(|cell| cell as Vertex)).collect(),
            is_left_out: vec![false; moves.len()],
            degrees: puzzle.cells().map(|cell| puzzle.neighbours(cell).len()).collect(),
            worths: (0..=puzzle.cell_count()).map(worth).collect(),
        }
    }

    /// Returns what that adds to the guessed logarithm of the count.
    fn toggle(&mut self, index: usize) -> f64 {
        self.is_left_out[index] ^= true;
        let mut gain = 0.0;
        for cell in self.ends[index] {
            let degree = &mut self.degrees[usize::from(cell)];
            let before = self.worths[*degree];
            *degree = if self.is_left_out[index] { *degree - 1 } else { *degree + 1 };
            gain += self.worths[*degree] - before;
        }
        gain
    }
}
