//! Counts the closed knight's tours of a 6×6 board.

use leapcount_engine::{Grid, Puzzle, count};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let puzzle = Puzzle::closed(Grid::rectangle(6, 6, "knight".parse()?)?);
    let count = count(&puzzle)?;
    println!("{puzzle}: {} solutions, counted by {}", count.solutions(), count.method());
    println!("as sets of moves: {}", count.cycles().expect("the puzzle is closed"));
    Ok(())
}
