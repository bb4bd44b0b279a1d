//! The settings that a user may choose for a new job. The command offers each as a flag.

use std::collections::BTreeMap;

use crate::{Unsupported, UnsupportedKind};

/// The seed of a method that draws at random.
pub const SEED: Flag = Flag::new(
    "seed",
    "S",
    "The same seed and number of samples give the same estimate on any machine",
    whole_number,
)
.with_default("1");

/// The seed of the search for an order of cells.
pub(crate) const ORDER_SEED: Flag =
    Flag::new("order-seed", "S", "Another seed gives a sweep another order of cells", whole_number)
        .with_default("1");

/// The bytes that one unit may need, in a method that trades memory for time.
pub const UNIT_MEMORY: Flag = Flag::new(
    "unit-memory",
    "SIZE",
    "The memory of a sweep's unit; a larger slice is cut again [default for a job: 256M]",
    unit_memory,
);

/// A job's units do not depend on any machine, so their default size is a constant.
pub const JOB_UNIT_BYTES: u64 = 256 << 20;
/// A smaller size has surely lost its suffix, and would make millions of slices.
pub const LEAST_UNIT_BYTES: u64 = 8 << 10;

/// Reads a value as people type it, or says how to write it.
type Parser = fn(&str) -> Result<u64, String>;

/// One setting of a method. Methods that list the same flag share it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Flag {
    /// Such as `unit-nodes`.
    pub name: &'static str,
    /// What stands for the value in the help.
    pub value_name: &'static str,
    /// One line of help.
    pub help: &'static str,
    /// As a user would type it.
    pub default: Option<&'static str>,
    /// The name and the help of each value, if there are only a few.
    pub choices: &'static [(&'static str, &'static str)],
    parser: Parser,
}

impl Flag {
    /// A flag whose value is a number.
    pub const fn new(
        name: &'static str,
        value_name: &'static str,
        help: &'static str,
        parser: Parser,
    ) -> Self {
        Self { name, value_name, help, default: None, choices: &[], parser }
    }

    /// A flag whose value is the index of one of its choices.
    pub const fn choice(
        name: &'static str,
        help: &'static str,
        choices: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self { choices, ..Self::new(name, "NAME", help, |_| Err("name one of its choices".into())) }
    }

    /// The same flag, with the value that it has unless it is set.
    #[must_use]
    pub const fn with_default(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    /// The error says how to write the value.
    pub fn parse(&self, text: &str) -> Result<u64, String> {
        match self.choices.iter().position(|&(name, _)| name == text) {
            Some(index) => Ok(index as u64),
            None => (self.parser)(text),
        }
    }
}

/// The values that a user gave to flags, as they were typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tuning(BTreeMap<String, String>);

impl Tuning {
    /// Gives the flag of this name a value, which is checked when a method reads it.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.0.insert(name.into(), value.to_string());
    }

    /// The flag's value, or else its default, if it has one.
    pub fn get(&self, flag: &Flag) -> Result<Option<u64>, Unsupported> {
        let Some(text) = self.0.get(flag.name).map(String::as_str).or(flag.default) else { return Ok(None) };
        flag.parse(text).map(Some).map_err(|remedy| {
            Unsupported::new(UnsupportedKind::Setting, format!("{} cannot be {text:?}; {remedy}", flag.name))
        })
    }

    /// The names of the flags that are set.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// Reads plain digits.
pub fn whole_number(text: &str) -> Result<u64, String> {
    text.parse().map_err(|error: std::num::ParseIntError| error.to_string())
}

/// Reads `512M` or `8G`, in powers of 1,024.
pub fn size(text: &str) -> Result<u64, String> {
    let upper = text.to_ascii_uppercase();
    let number = upper.trim_end_matches(char::is_alphabetic);
    let unit = upper[number.len()..].trim_end_matches('B').trim_end_matches('I');
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit);
    let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
    let bytes = number.zip(power).map(|(number, power)| (number * 1024f64.powi(power as i32)) as u64);
    bytes.ok_or_else(|| "write a size such as 512M or 8G".into())
}

fn unit_memory(text: &str) -> Result<u64, String> {
    Some(size(text)?)
        .filter(|&bytes| bytes >= LEAST_UNIT_BYTES)
        .ok_or_else(|| "give at least 8K, such as 256M".into())
}

/// Reads `5000`, `5,000` or `5e3`.
pub fn count(text: &str) -> Result<u64, String> {
    let text = text.replace([',', '_'], "");
    let whole = |number: &f64| number.fract() == 0.0 && (1.0..1e19).contains(number);
    let count = text.parse().ok().or_else(|| Some(text.parse().ok().filter(whole)? as u64));
    count
        .filter(|&count| count > 0)
        .ok_or_else(|| "write a whole number above zero, such as 100000 or 1e8".into())
}
