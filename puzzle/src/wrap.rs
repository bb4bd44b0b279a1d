//! Grids whose opposite edges are joined.

use serde::{Deserialize, Serialize};

/// Which of a grid's edges are joined, so that a leap may leave by one and come back by the other.
///
/// ```
/// use leapcount_puzzle::{Grid, Puzzle, Wrap};
///
/// // 1 x . x    The first column is next to the last.
/// // x . . .
/// let cylinder = Grid::rectangle(2, 4, "wazir".parse()?)?.wrapped(Wrap::Columns)?;
/// assert_eq!(Puzzle::open(cylinder).neighbours(0), [1, 3, 4]);
/// # Ok::<(), leapcount_puzzle::PuzzleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wrap {
    /// A cylinder: the first row follows the last.
    Rows,
    /// A cylinder: the first column follows the last.
    Columns,
    /// A torus.
    Both,
}

impl Wrap {
    /// Whether the rows go round, and whether the columns do.
    pub(crate) fn axes(wrap: Option<Self>) -> [bool; 2] {
        [Self::Columns, Self::Rows].map(|other| wrap.is_some_and(|wrap| wrap != other))
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Rows => "cylinder (the first row follows the last)",
            Self::Columns => "cylinder (the first column follows the last)",
            Self::Both => "torus",
        }
    }
}
