//! How many states a layer would have if its vertices were independent. It is an upper bound, and
//! is used to compare orders and cuts.

use super::schedule::{Forbidden, SLOTS};

/// Of each pattern's own cost, as a number of states.
const PATTERN_COST: f64 = 8.0;

/// The states of a layer with `tips` vertices that must be tips, `two_way` that may be a tip or
/// one other thing, and `three_way` that may be anything.
pub(super) fn states(tips: usize, two_way: usize, three_way: usize) -> f64 {
    let mut by_tips = vec![0.0; tips + two_way + three_way + 2];
    by_tips[tips] = 1.0;
    for others in std::iter::repeat_n(1.0, two_way).chain(std::iter::repeat_n(2.0, three_way)) {
        for count in (0..by_tips.len()).rev() {
            by_tips[count] =
                others * by_tips[count] + count.checked_sub(1).map_or(0.0, |fewer| by_tips[fewer]);
        }
    }
    let mut pairings = 1.0;
    let weigh = |(count, patterns): (usize, &f64)| {
        let states = patterns * (pairings + PATTERN_COST);
        pairings *= count as f64 + 1.0;
        states
    };
    by_tips.iter().enumerate().step_by(2).map(weigh).sum()
}

pub(super) fn layer_states(Forbidden([none, one, two]): Forbidden) -> f64 {
    let count = |slots: u64| (slots & SLOTS).count_ones() as usize;
    if count(none & one & two) > 0 {
        return 0.0;
    }
    states(count(none & two), count(!one & (none ^ two)), count(!(none | one | two)))
}
