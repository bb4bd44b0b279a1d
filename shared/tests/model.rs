use leapcount_shared::formats::{decode_text, read_clues, read_graph, read_shape, write_path};
use leapcount_shared::{Board, Clue, Grid, Moves, Puzzle, Symmetries};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn wazir(rows: usize, columns: usize, closed: bool) -> Puzzle {
    Puzzle::new(
        Board::Grid(Grid::rectangle(rows, columns, "wazir".parse().unwrap()).unwrap()),
        vec![],
        closed,
    )
    .unwrap()
}

#[test]
fn an_id_is_the_hash_of_the_documented_bytes_for_every_image() {
    for (closed, tour) in [(false, "open"), (true, "closed")] {
        let puzzle = wazir(2, 3, closed);
        let expected =
            blake3::hash(format!("leapcount solution 1\n{tour}\n1,1\n1,2\n1,3\n2,3\n2,2\n2,1\n").as_bytes());
        let group = Symmetries::of_board(&puzzle);
        for &symmetry in group.members() {
            let image: Vec<u32> = group.image(symmetry, &[0, 1, 2, 5, 4, 3]).collect();
            assert_eq!((puzzle.check_solution(&image), puzzle.solution_id(&image)), (Ok(()), expected));
        }
    }
}

#[test]
fn symmetries_follow_from_the_shape_and_the_clues() {
    let order = |puzzle: &Puzzle| Symmetries::of_puzzle(puzzle).members().len();
    let clued = |clues: &[(u32, u32)]| {
        let clues = clues.iter().map(|&(number, cell)| Clue { number, cell }).collect();
        Puzzle::new(Puzzle::default().board().clone(), clues, false).unwrap()
    };
    let puzzles = [
        clued(&[]),
        clued(&[(1, 0)]),
        clued(&[(1, 1)]),
        clued(&[(1, 0), (100, 99)]),
        wazir(1, 4, false),
        wazir(2, 3, true),
    ];
    assert_eq!(puzzles.each_ref().map(order), [16, 2, 1, 4, 4, 48]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_makes_a_reader_panic(text in "[#.x01-9 ,;|\t\r\npe\"é-]{0,60}", bytes: Vec<u8>) {
        for text in [decode_text(text.as_bytes()), decode_text(&bytes)].into_iter().flatten() {
            let errors = [read_shape(&text, None).err(), read_clues(&text).err(), read_graph(&text, true).err()];
            prop_assert!(errors.into_iter().flatten().all(|error| error.to_string().contains(';')));
        }
    }

    #[test]
    fn a_written_path_reads_back_as_its_clues(path in Just((0..20).collect::<Vec<u32>>()).prop_shuffle(), length in 0..=20usize) {
        let grid = Grid::rectangle(4, 5, Moves::default()).unwrap();
        let mut clues = read_clues(&write_path(&Board::Grid(grid.clone()), &path[..length])).unwrap().on(&grid).unwrap();
        clues.sort();
        prop_assert_eq!(clues.iter().map(|clue| clue.cell).collect::<Vec<_>>(), &path[..length]);
    }
}
