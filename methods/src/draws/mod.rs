//! What random solutions are drawn from: a [`Ranking`] of all of them, where a sweep fits, and
//! otherwise the estimator's weighted samples, which [`Evened`] thins out.

mod evened;
mod ranks;

pub use self::evened::Evened;
pub use self::ranks::RandomRanks;
pub use crate::frontier::ranking::Ranking;
