//! Numbers and times for people.

use std::fmt::Display;

use crate::Magnitude;

/// `8,250,272`.
pub fn grouped(number: impl Display) -> String {
    let digits: Vec<char> = number.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// Three digits at most: `0.52`, `730`, `1.24e8`.
pub fn rough(number: f64) -> String {
    match number {
        100_000.0.. => format!("{number:.2e}"),
        10.0.. => grouped(number.round()),
        _ => format!("{number:.2}"),
    }
}

/// Like [`rough`], for any size.
pub fn roughly(number: Magnitude) -> String {
    match number.to_f64() {
        small @ ..1e300 => rough(small),
        _ => format!("{:.2}e{}", leading(number, number.log10().floor()), number.log10().floor()),
    }
}

fn leading(number: Magnitude, power_of_ten: f64) -> f64 {
    10f64.powf(number.log10() - power_of_ten)
}

/// A value and the ends of its interval, down to the digit that the interval leaves in doubt.
pub fn with_interval(value: Magnitude, relative_radius: f64) -> [String; 3] {
    let power = if value.log10() < 6.0 { 0.0 } else { value.log10().floor() };
    let middle = leading(value, power);
    let radius = middle * relative_radius;
    // A radius that begins with 1 or 2 is worth a second digit.
    let decimals = (-(radius / 3.0).log10().floor()).clamp(0.0, 12.0) as usize;
    let step = if power == 0.0 {
        10f64.powf((radius / 3.0).log10().floor().min(middle.log10().floor())).max(1.0)
    } else {
        1.0
    };
    [middle, (middle - radius).max(0.0), middle + radius].map(|number| match (power, decimals) {
        (0.0, 0) => grouped((number / step).round() * step),
        (0.0, _) => format!("{number:.decimals$}"),
        _ => format!("{number:.decimals$}e{power}"),
    })
}

/// A lower bound, in at most five digits that are no higher: `12,400`, `6.8412e28`.
pub(crate) fn rounded_down(bound: Magnitude) -> String {
    rounded(bound, f64::floor, 1.0 - PRINTING_ERROR)
}

/// An upper bound, in at most five digits that are no lower.
pub(crate) fn rounded_up(bound: Magnitude) -> String {
    rounded(bound, f64::ceil, 1.0 + PRINTING_ERROR)
}

/// More than logarithms can lose of any number here.
const PRINTING_ERROR: f64 = 1e-10;

fn rounded(number: Magnitude, round: fn(f64) -> f64, margin: f64) -> String {
    match number.to_f64() {
        small @ ..1e6 => grouped(round(small)),
        _ => {
            let power = number.log10().floor();
            format!("{:.4}e{power}", round(leading(number, power) * margin * 1e4) / 1e4)
        }
    }
}

/// Two digits of a share: `12%`, `0.020%`, `4.7e-18%`.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0%".into(),
        tiny @ ..0.0001 => format!("{tiny:.1e}%"),
        percent => format!("{percent:.*}%", (1.0 - percent.log10().floor()).max(0.0) as usize),
    }
}

/// Like [`long_time`], for a plain number of seconds.
pub fn time(seconds: f64) -> String {
    long_time(seconds.into())
}

/// In the largest unit that gives at least two of it.
pub fn long_time(seconds: Magnitude) -> String {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (name, size) =
        units.into_iter().find(|(_, size)| seconds.to_f64() >= 2.0 * size).unwrap_or(("seconds", 1.0));
    let amount = seconds / size.into();
    if amount.to_f64() < 10.0 {
        format!("{:.1} {name}", amount.to_f64())
    } else {
        format!("{} {name}", roughly(amount))
    }
}

/// `1 unit`, `1,200 units`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_only_the_digits_that_an_interval_supports() {
        assert_eq!(with_interval(6.84123e28.into(), 0.001), ["6.841e28", "6.834e28", "6.848e28"]);
        assert_eq!(with_interval(12_437.0.into(), 0.05), ["12,400", "11,800", "13,100"]);
        assert_eq!(with_interval(87.96.into(), 0.002), ["87.96", "87.78", "88.14"]);
        assert_eq!(with_interval(Magnitude::new(1.0, 2000), 0.5), ["1.1e602", "0.6e602", "1.7e602"]);
        assert_eq!(
            [rounded_down(6.84129e28.into()), rounded_up(6.84121e28.into())],
            ["6.8412e28", "6.8413e28"]
        );
        assert_eq!([rounded_down(12_399.9.into()), rounded_up(0.0.into())], ["12,399", "0"]);
        assert_eq!([0.123, 0.0002, 4.7e-20].map(percent), ["12%", "0.020%", "4.7e-18%"]);
    }
}
