use leapcount_puzzle::{Board, Clue, Graph, Grid, Moves, Puzzle, PuzzleErrorKind, Symmetries};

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

#[test]
fn a_start_keeps_the_other_clues() {
    let end = Clue { number: 6, cell: 5 };
    let puzzle = wazir(2, 3, false).with_clues(vec![end]).unwrap().with_start("1,2").unwrap();
    assert_eq!(puzzle.clues(), [Clue { number: 1, cell: 1 }, end]);
}

#[test]
fn an_error_has_its_kind_and_names_no_flag() {
    let leaps: Vec<String> = (1..=17).map(|length| format!("{length},0")).collect();
    let started = Puzzle::default().with_start("1,1").unwrap();
    for (error, kind) in [
        (Puzzle::rectangle(0, 5).unwrap_err(), PuzzleErrorKind::BadSize),
        ("0,0".parse::<Moves>().unwrap_err(), PuzzleErrorKind::BadMove),
        (leaps.join("+").parse::<Moves>().unwrap_err(), PuzzleErrorKind::TooManyLeaps),
        (Graph::numbered(2, vec![(0, 2)]).unwrap_err(), PuzzleErrorKind::BadGraph),
        (started.with_start("corner").unwrap_err(), PuzzleErrorKind::UnknownCell),
        (started.with_start("1,2").unwrap_err(), PuzzleErrorKind::BadClue),
    ] {
        assert_eq!(error.kind(), kind);
        assert!(!format!("{error} {error:?}").contains("--"), "{error}");
    }
}
