//! Whether the pieces of a count are all in.
//!
//! A piece below `d` cuts is 1/3^d of its count, and those shares are added exactly, in base 3, at
//! one digit for each depth. Two pieces of depth 1 and two of depth 2 make 0.22; one more of depth
//! 2 carries to 1.00, and the count is complete.

const ANSWERS: u8 = 3;

/// The share of a count that counted slices cover, as digits in base [`ANSWERS`].
#[derive(Default)]
pub(super) struct Covered(Vec<u8>);

impl Covered {
    pub(super) fn add_slice(&mut self, mut depth: usize) {
        self.0.resize(self.0.len().max(depth + 1), 0);
        self.0[depth] += 1;
        while depth > 0 && self.0[depth] == ANSWERS {
            self.0[depth] = 0;
            depth -= 1;
            self.0[depth] += 1;
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.0.first() == Some(&1)
    }
}
