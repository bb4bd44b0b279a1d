use std::collections::HashSet;

use fastrand::Rng;
use leapcount_engine::{BigUint, Crew, Job, Options, count, naive};
use leapcount_methods::{Tuning, subsets};
use leapcount_shared::{Clue, Puzzle};

use crate::puzzles::{GO_ON, check_count, check_every_unit_is_needed, graph, random_puzzle, rectangle};

fn complete(vertices: usize) -> Puzzle {
    let edges: Vec<_> = (0..vertices).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
    Puzzle::open(graph(&edges, vertices))
}

#[test]
fn subsets_give_the_naive_totals() {
    let mut rng = Rng::with_seed(170);
    let puzzles =
        std::iter::repeat_with(|| random_puzzle(&mut rng)).filter(|puzzle| puzzle.cell_count() <= 16);
    let counts: Vec<_> = puzzles.take(300).map(|puzzle| check_count(&puzzle, "subsets")).collect();
    assert!(counts.iter().filter(|count| count.method() == "subsets").count() > 250);
}

#[test]
fn the_choice_of_method_changes_no_total() {
    let mut rng = Rng::with_seed(171);
    let methods: HashSet<String> =
        (0..600).map(|_| check_count(&random_puzzle(&mut rng), "auto").method().into()).collect();
    assert!(
        methods.contains("inspection") && methods.contains("subsets") && methods.len() > 2,
        "{methods:?}"
    );
}

#[test]
fn a_complete_graph_has_every_order_of_its_vertices() {
    let all = count(&complete(21)).unwrap();
    assert_eq!((all.solutions(), all.method()), (&(1..=21u32).product::<BigUint>(), "subsets"));
}

#[test]
fn subsets_agree_with_a_sweep_beyond_one_unit() {
    for puzzle in [rectangle(4, 5, "king", false), rectangle(3, 7, "king+knight", true)] {
        let [by_subsets, swept] = ["subsets", "frontier"].map(|method| {
            let count = Options::new().method(method).count(&puzzle).unwrap();
            assert_eq!(count.method(), method);
            count.summary().clone()
        });
        assert_eq!(by_subsets, swept);
    }
}

#[test]
fn every_range_of_subsets_is_needed() {
    let job = Job::choose(&subsets::METHOD, &complete(20), &Tuning::default(), Crew::alone(GO_ON));
    assert_eq!(check_every_unit_is_needed(&job.unwrap()), 5);
}

#[test]
fn directed_and_undirected_counts_are_those_of_the_routes() {
    let mut rng = Rng::with_seed(172);
    for _ in 0..400 {
        let puzzle = random_puzzle(&mut rng);
        let routes = |is_directed: bool| {
            let route = |path: Vec<u32>| {
                let closing = puzzle.is_closed().then(|| [path[path.len() - 1], path[0]]);
                let mut moves: Vec<[u32; 2]> = path.array_windows().copied().chain(closing).collect();
                moves.iter_mut().filter(|_| !is_directed).for_each(|ends| ends.sort_unstable());
                moves.sort_unstable();
                moves
            };
            naive::solutions(&puzzle).into_iter().map(route).collect::<HashSet<_>>().len().to_string()
        };
        let count = count(&puzzle).unwrap();
        let fields = count.summary().fields();
        assert_eq!(
            [&fields["directed"], &fields["undirected"]],
            [&routes(true), &routes(false)],
            "{puzzle:?}"
        );
    }
}

#[test]
fn each_pair_of_ends_has_its_own_solutions() {
    let mut rng = Rng::with_seed(173);
    let centred = rectangle(3, 3, "king", false).with_clues(vec![Clue { number: 5, cell: 4 }]).unwrap();
    let puzzles =
        std::iter::repeat_with(|| random_puzzle(&mut rng)).filter(|puzzle| puzzle.cell_count() <= 12);
    for puzzle in puzzles.take(80).chain([centred]) {
        let (options, cells) = (Options::new().threads(1).memory(64 << 20), puzzle.cell_count());
        let mut expected = vec![vec![BigUint::ZERO; cells]; cells];
        for path in naive::solutions(&puzzle) {
            expected[path[0] as usize][path[cells - 1] as usize] += 1u32;
        }
        assert_eq!(options.count_by_pair(&puzzle, &count(&puzzle).unwrap()).unwrap(), expected, "{puzzle:?}");
    }
}
