//! Counts the Hamiltonian paths of the Petersen graph, and prints one.

use leapcount_engine::{Answer, Graph, Limit, Puzzle, count, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let outer = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "e"), ("e", "a")];
    let inner = [("A", "C"), ("C", "E"), ("E", "B"), ("B", "D"), ("D", "A")];
    let spokes = [("a", "A"), ("b", "B"), ("c", "C"), ("d", "D"), ("e", "E")];
    let puzzle = Puzzle::open(Graph::new(&[outer, inner, spokes].concat(), &[], false)?);

    println!("{} paths", count(&puzzle)?.solutions());
    if let Answer::Solved(path) = solve(&puzzle, 1, Limit::default())? {
        let names: Vec<String> = path.iter().map(|&cell| puzzle.board().cell_name(cell)).collect();
        println!("such as {}", names.join(" "));
    }
    Ok(())
}
