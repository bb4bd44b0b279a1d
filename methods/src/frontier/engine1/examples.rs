//! Computes the worked examples that open the other files.

use std::sync::atomic::AtomicBool;

use super::adjacency::Adjacency;
use super::annealer::Annealer;
use super::model::states;
use super::pairings::TipEdit;
use super::schedule::Schedule;
use super::slices::Slicer;
use super::sweep::Sweep;
use crate::Crew;
use crate::frontier::engine1::units::Cut;
use crate::slicing::Network;

const ORDER: [u16; 4] = [0, 1, 2, 3];
const SQUARE: [(usize, usize); 4] = [(0, 1), (1, 2), (2, 3), (3, 0)];
const ALL_JOINED: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
const FROM_3_TO_0_AND_1: Cut = Cut { vertex: 3, swept: 2 };
const BYTES: u64 = 1 << 20;
static NEVER: AtomicBool = AtomicBool::new(false);

fn network(vertices: usize, edges: &[(usize, usize)]) -> Adjacency {
    let mut network = Adjacency::new(vertices);
    edges.iter().for_each(|&(a, b)| network.join(a, b, false));
    network
}

fn live_patterns(edges: &[(usize, usize)]) -> Vec<Vec<u64>> {
    let schedule = Schedule::new(&network(4, edges), &ORDER).unwrap();
    let sweep = Sweep::new(&schedule, &schedule.forbidden(&[]), BYTES, Crew::alone(&NEVER)).unwrap();
    sweep.layers.into_iter().map(|layer| layer.patterns).collect()
}

fn cycles(network: Adjacency, answers: &[(Cut, u8)]) -> u32 {
    let slicer = Slicer::new(network, &ORDER, None).unwrap();
    slicer.count(answers, BYTES, Crew::alone(&NEVER)).unwrap().finding.count.try_into().unwrap()
}

#[test]
fn a_row_of_three_closes_into_one_cycle() {
    let mut row = Network::new(3);
    (0..2).for_each(|cell| row.join(cell, cell + 1, false));
    assert_eq!(row.close_paths(&[0, 1, 2], &[0, 1, 2]), 2);
    assert_eq!(cycles(Adjacency::from(&row), &[]), 1);
}

#[test]
fn the_square_has_one_pattern_in_each_layer() {
    assert_eq!(live_patterns(&SQUARE), [[0], [5], [20], [8], [0]]);
}

#[test]
fn four_joined_vertices_have_three_cycles() {
    // Vertices 1, 2 and 3 hold the slots from the lowest up.
    let layers: [&[u64]; 5] =
        [&[0], &[0b00_01_01, 0b01_00_01, 0b01_01_00], &[0b01_01_00, 0b10_10_00], &[0b10_00_00], &[0]];
    assert_eq!(live_patterns(&ALL_JOINED), layers);
    assert_eq!(cycles(network(4, &ALL_JOINED), &[]), 3);
}

#[test]
fn a_cut_divides_the_cycles() {
    let part = |answer| cycles(network(4, &ALL_JOINED), &[(FROM_3_TO_0_AND_1, answer)]);
    assert_eq!([0, 1, 2].map(part), [0, 2, 1]);
}

#[test]
fn an_answer_narrows_what_a_vertex_may_hold() {
    let schedule = Schedule::new(&network(4, &ALL_JOINED), &ORDER).unwrap();
    let allowed = |answers: &[(Cut, u8)]| {
        let layers = schedule.forbidden(answers);
        [1, 2, 3]
            .map(|swept| (0..3).filter(|&edges| layers[swept].0[edges] & 0b01_00_00 == 0).collect::<Vec<_>>())
    };
    assert_eq!(allowed(&[]), [vec![0, 1], vec![1, 2], vec![2]]);
    assert_eq!(allowed(&[(FROM_3_TO_0_AND_1, 2)]), [[1], [2], [2]]);
}

#[test]
fn edits_shuffle_four_tips() {
    let edited = |edit: TipEdit| {
        let mut target = [0u32; 3];
        edit.add(4, &[5, 7, 11], &mut target);
        target
    };
    assert_eq!(edited(TipEdit::Move(0, 1)), [7, 5, 11]);
    assert_eq!(edited(TipEdit::Join(1, 2)), [18, 0, 0]);
}

#[test]
fn the_model_prices_layers_and_orders() {
    assert_eq!(states(0, 1, 1), 27.0);
    let annealer = Annealer::new(&network(4, &SQUARE));
    assert_eq!([annealer.states(&ORDER), annealer.states(&[0, 2, 1, 3])], [54.0, 45.0]);
}
