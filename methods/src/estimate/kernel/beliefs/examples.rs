//! Computes the worked examples that open the other files.

use leapcount_puzzle::{Board, Grid, Puzzle};

use super::choice::{CellState, MoveChoice};
use super::lanes::{LANES, Lanes, Portable, float};
use super::random::{LaneRandom, ROLLS};
use super::turns::{Link, TurnOrder};

#[test]
fn masks_select_and_count() {
    let need = Portable::new(std::array::from_fn(|lane| 2 - lane as i32));
    let (mask, half) = (need.exceeds(Portable::integer(0)), Portable::float(0.5));
    assert_eq!(mask.lanes()[..3], [-1, -1, 0]);
    assert_eq!(mask.and(half).lanes().map(float)[..3], [0.5, 0.5, 0.0]);
    assert_eq!(half.unless(mask).lanes().map(float)[..3], [0.0, 0.0, 0.5]);
    assert_eq!(need.decrement_where(mask).lanes()[..3], [1, 0, 0]);
}

#[test]
fn options_get_whole_numbers_of_rolls() {
    let mut options = [1.0, 0.0, 3.0].map(Portable::float);
    let chances = LaneRandom::new([0; 32]).choose(&mut options, Portable::integer(-1)).lanes();
    for (lane, chance) in chances.into_iter().enumerate() {
        let chosen = options.iter().position(|mask| mask.lanes()[lane] == -1).unwrap();
        assert_eq!(float(chance) * ROLLS as f32, [1_048_575.0, 0.0, 3_145_723.0][chosen]);
    }
}

#[test]
fn the_next_turn_goes_to_a_near_cell_with_few_choices() {
    let board = Board::Grid(Grid::rectangle(2, 3, "wazir".parse().unwrap()).unwrap());
    let order = TurnOrder::new(&Puzzle::new(board, Vec::new(), false).unwrap(), false);
    assert_eq!([0, 3, 4, 1, 2, 5].map(|cell| order.turn_of[cell]), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_pair_of_moves_is_as_likely_as_the_product_of_its_odds() {
    let cell = |piece| CellState { need: Portable::integer(2), piece: Portable::integer(piece) };
    let (mut cells, links) = ([0, 1, 2].map(cell), [0, 1, 2].map(|neighbour| Link { neighbour, back: 0 }));
    let (mut random, mut room) = (LaneRandom::new([0; 32]), [[Portable::integer(0); 3]; 3]);
    let odds = [1.0, 2.0, 3.0];
    let mut choice =
        MoveChoice::new(&links, cell(3), Portable::integer(9), room.each_mut().map(|room| &mut room[..]));
    choice.weigh_first(&cells, &odds.map(Portable::float));
    let first_chance = choice.draw_first(&mut random);
    choice.weigh_second();
    let chances = first_chance.mul_f32(choice.draw_second(&mut random)).lanes();
    choice.take_moves(&mut cells);
    for (lane, chance) in (0..LANES).zip(chances) {
        let taken: Vec<usize> = (0..3).filter(|&link| cells[link].need.lanes()[lane] == 1).collect();
        assert_eq!(taken.len(), 2);
        assert!((float(chance) - odds[taken[0]] * odds[taken[1]] / 11.0).abs() < 1e-5);
    }
}
