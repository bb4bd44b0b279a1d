//! The 10×10 puzzle is refused by `count`, so this estimates and bounds it instead.

use std::time::Duration;

use leapcount_engine::{Error, Options, Puzzle};

fn main() -> Result<(), Error> {
    let puzzle = Puzzle::default();
    let options = Options::new().time(Duration::from_secs(3));
    match options.count(&puzzle) {
        Ok(count) => println!("exactly {}", count.solutions()),
        Err(Error::TooLong { forecast, .. }) => {
            println!("{forecast}");
            println!("{}", options.estimate(&puzzle)?.summary().headline());
            println!("{}", options.bound(&puzzle)?.summary().headline());
        }
        Err(other) => return Err(other),
    }
    Ok(())
}
