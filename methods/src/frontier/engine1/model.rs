//! How many states a layer would have if its vertices were independent. It is an upper bound, and
//! is used to compare orders and cuts. Its time is quadratic in the frontier's width.
//!
//! A *two-way* vertex may be a tip or one other thing, and a *three-way* vertex may have 0, 1 or 2
//! edges. With `x` marking a tip they are 1 + x and 2 + x, and their product counts the patterns by
//! their tips. Tips come in pairs, so only even powers count. For one vertex of each kind:
//!
//! ```text
//! (1 + x)(2 + x) = 2 + 3x + x²    3 even patterns × (1 pairing + PATTERN_COST) = 27 states
//! ```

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

/// The states of a layer, by what each of its slots may hold; zero if one may hold nothing.
pub(super) fn layer_states(Forbidden([none, one, two]): Forbidden) -> f64 {
    let count = |slots: u64| (slots & SLOTS).count_ones() as usize;
    if count(none & one & two) > 0 {
        return 0.0;
    }
    let (tips, two_way, three_way) = (none & two, !one & (none ^ two), !(none | one | two));
    states(count(tips), count(two_way), count(three_way))
}
