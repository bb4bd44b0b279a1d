//! What a job has found, in words and numbers.

pub mod numbers;
