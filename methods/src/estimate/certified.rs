//! A lower bound on a mean that assumes nothing of the draws but that none is negative.
//! docs/certifying.md has the proof.
//!
//! For any c > 0 and 0 < t < 1 that are fixed beforehand, with probability 1 − α and for every n at once:
//!
//! ```text
//! μ/c ≥ mean(X/c) − t·mean((X/c − 1)²) / (2(1 − t)) − ln(1/α) / (t·n)
//! ```
//!
//! The risk is shared out over a fixed grid of c and t, so that the best of them may be taken.

use super::units::Moments;
use crate::Magnitude;

/// The probability that a certified bound is wrong, unless another is asked for.
pub const DEFAULT_RISK: f64 = 1e-9;

/// The grid's c are 2 to the power of 0, 1/4, 1/2 and so on, and its t are 1/2, 1/4, 1/8 and so on.
const CENTRES_PER_OCTAVE: i32 = 4;
const BETS: i32 = 32;
/// The first so many octaves share half of the risk evenly, and all later ones the other half.
const EVEN_OCTAVES: f64 = 512.0;

/// The draws' true mean is at least this, but with probability `risk`. They are of a puzzle with so
/// many cells, and no draw went through more than `longest_sum` additions, if that is known.
pub(crate) fn at_least(moments: &Moments, longest_sum: Option<u64>, cells: usize, risk: f64) -> Magnitude {
    if moments.sum.is_zero() {
        return Magnitude::default();
    }
    // A weight is rounded to 24 bits, by half an epsilon, at most three times for each cell. A sum is
    // rounded to 53 bits at each addition.
    let weight_error = (2 * cells + 8) as f64 * f64::from(f32::EPSILON);
    let sum_error = (longest_sum.unwrap_or(moments.draws) as f64 + 64.0) * f64::EPSILON;
    let draws = moments.draws as f64;
    let [mean, mean_square] = [moments.sum, moments.squares].map(|sum| sum / draws.into());
    let with_centre = |index: i32| {
        let (octave, part) = (index / CENTRES_PER_OCTAVE, index % CENTRES_PER_OCTAVE);
        let centre = Magnitude::new(libm::exp2(f64::from(part) / f64::from(CENTRES_PER_OCTAVE)), octave);
        let mean = (mean / centre).to_f64() * (1.0 - sum_error);
        let spread = (mean_square / (centre * centre)).to_f64() * (1.0 + sum_error) - 2.0 * mean + 1.0;
        let surprise =
            libm::log(f64::from(CENTRES_PER_OCTAVE * BETS) / share_of_octave(octave)) - libm::log(risk);
        let with_bet = |bet: f64| mean - bet * spread / (2.0 * (1.0 - bet)) - surprise / (bet * draws);
        let best = (1..=BETS).map(|power| with_bet(libm::scalbn(1.0, -power))).fold(0.0, f64::max);
        centre * (best / (1.0 + weight_error)).into()
    };
    // With few draws the best centre lies below the mean.
    let above = mean.parts().1.max(0) * CENTRES_PER_OCTAVE;
    let centres = (above - 4 * CENTRES_PER_OCTAVE).max(0)..=above;
    centres.map(with_centre).fold(Magnitude::default(), |best, bound| if bound > best { bound } else { best })
}

fn share_of_octave(octave: i32) -> f64 {
    match f64::from(octave) {
        ..EVEN_OCTAVES => 0.5 / EVEN_OCTAVES,
        late => 0.5 * EVEN_OCTAVES / (late * (late + 1.0)),
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn the_octaves_share_no_more_than_the_whole_risk() {
        let sum: f64 = (0..1_000_000).map(share_of_octave).sum();
        assert!((0.999..=1.0).contains(&sum), "{sum}");
    }

    /// The weights have the mean 1,000 and no variance. A normal interval misses this far too often.
    #[test]
    fn a_heavy_tail_and_the_worst_moment_to_stop_do_not_break_it() {
        let (mut misses, mut useful) = (0, 0);
        for seed in 0..200 {
            let (mut rng, mut moments, mut highest) = (Rng::with_seed(seed), Moments::default(), 0.0f64);
            for draw in 0..2000 {
                moments.add_draw((1000.0 / 3.0 * (1.0 - rng.f64()).powf(-1.0 / 1.5)).into(), 1);
                if draw % 16 == 0 {
                    highest = highest.max(at_least(&moments, None, 0, 0.1).to_f64());
                }
            }
            misses += usize::from(highest > 1000.0);
            useful += usize::from(highest > 500.0);
        }
        assert!(misses <= 20 && useful > 150, "{misses} {useful}");
    }

    #[test]
    fn it_is_nearly_as_tight_as_the_normal_interval_of_its_share_of_the_risk() {
        for exponent in [0, 90, 3000] {
            let (draws, mean) = (1e8, Magnitude::new(7.0, exponent));
            let (sum, squares) = (mean * draws.into(), mean * mean * (2.0 * draws).into());
            let moments = Moments { samples: draws as u64, draws: draws as u64, sum, squares, largest: mean };
            let gap = 1.0 - (at_least(&moments, None, 0, 1e-9) / mean).to_f64();
            assert!((7.5e-4..9.2e-4).contains(&gap), "{gap}");
        }
    }
}
