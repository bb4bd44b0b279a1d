//! Divides the units of one checkout among several machines.

use leapcount_shared::Bundle;

/// Divides a bundle into `most` of about equal work, or into fewer if it has fewer units.
pub fn deal_bundle(all: &Bundle, most: usize) -> impl Iterator<Item = Bundle> {
    let count = all.units.len().min(most);
    // Dealt like cards, since the first units are the largest.
    (0..count).map(move |first| Bundle {
        job: all.job.clone(),
        owner: all.owner.clone(),
        units: all.units.iter().skip(first).step_by(count).cloned().collect(),
    })
}
