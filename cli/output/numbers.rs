//! Numbers and times for people.

use std::fmt::Display;

/// `8,250,272`.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits: Vec<char> = number.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// Three digits at most: `0.52`, `730`, `1.24e8`.
pub(crate) fn rough(number: f64) -> String {
    match number {
        100_000.0.. => format!("{number:.2e}"),
        10.0.. => grouped(number.round()),
        _ => format!("{number:.2}"),
    }
}

/// In the largest unit that gives at least two of it.
pub(crate) fn time(seconds: f64) -> String {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (name, size) = units.into_iter().find(|(_, size)| seconds >= 2.0 * size).unwrap_or(("seconds", 1.0));
    match seconds / size {
        amount @ ..10.0 => format!("{amount:.1} {name}"),
        amount => format!("{} {name}", rough(amount)),
    }
}

/// `1 unit`, `1,200 units`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
