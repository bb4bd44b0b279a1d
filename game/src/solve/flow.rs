//! A test that local rules miss: can every vertex get its two edges at all, if half edges are
//! allowed and cycles may close early?
//!
//! Each vertex sends one unit, and receives one, for each edge that it lacks. An open edge carries
//! at most one unit each way. That is a bipartite flow, found by augmenting paths. Each path costs
//! one breadth-first search, and the flow is kept between checks, so few are needed.
//!
//! For example, let a, b and c each lack two edges, and have open edges only to x and y. They must
//! send six units, but x and y can receive only four, so the test fails.

use std::collections::VecDeque;

use super::edges::{Conflict, Edges, Kept, State};
use super::ring::{Edge, Vertex};

#[derive(Default)]
pub(super) struct Flow {
    /// For each edge, whether it carries a unit from its lower end, and from its higher.
    carries: Vec<[bool; 2]>,
}

impl Flow {
    fn arc(&mut self, from: Vertex, (to, edge): (Vertex, Edge)) -> &mut bool {
        &mut self.carries[edge as usize][usize::from(from > to)]
    }

    /// Each vertex must send and receive one unit for each edge that it lacks.
    pub(super) fn check(&mut self, edges: &Edges<'_>) -> Kept {
        let ring = edges.ring;
        self.carries.resize(ring.ends.len(), [false; 2]);
        let mut to_send: Vec<u32> = ring.vertices().map(|vertex| 2 - edges.chosen(vertex)).collect();
        let mut to_receive = to_send.clone();
        for (edge, (carries, &[a, b])) in (0..).zip(self.carries.iter_mut().zip(&ring.ends)) {
            for (carries, (from, to)) in
                carries.iter_mut().zip([(a as usize, b as usize), (b as usize, a as usize)])
            {
                *carries &= edges.state(edge) == State::Open && to_send[from] > 0 && to_receive[to] > 0;
                to_send[from] -= u32::from(*carries);
                to_receive[to] -= u32::from(*carries);
            }
        }
        for vertex in ring.vertices() {
            (0..to_send[vertex as usize]).try_for_each(|_| self.send(edges, vertex, &mut to_receive))?;
        }
        Ok(())
    }

    /// Sends one more unit from `start`, by rerouting others.
    fn send(&mut self, edges: &Edges<'_>, start: Vertex, to_receive: &mut [u32]) -> Kept {
        // For each sender that must look elsewhere: who displaced it, by which spoke, and its own old spoke.
        let mut displaced = vec![None; to_receive.len()];
        let mut queue = VecDeque::from([start]);
        while let Some(from) = queue.pop_front() {
            for &spoke @ (to, edge) in edges.ring.spokes(from) {
                if edges.state(edge) != State::Open || *self.arc(from, spoke) {
                    continue;
                }
                if to_receive[to as usize] > 0 {
                    to_receive[to as usize] -= 1;
                    *self.arc(from, spoke) = true;
                    let mut sender = from;
                    while let Some((earlier, taken, given_up)) = displaced[sender as usize] {
                        *self.arc(sender, given_up) = false;
                        *self.arc(earlier, taken) = true;
                        sender = earlier;
                    }
                    return Ok(());
                }
                for &(other, back) in edges.ring.spokes(to) {
                    if other != start && displaced[other as usize].is_none() && *self.arc(other, (to, back)) {
                        displaced[other as usize] = Some((from, spoke, (to, back)));
                        queue.push_back(other);
                    }
                }
            }
        }
        Err(Conflict(start))
    }
}
