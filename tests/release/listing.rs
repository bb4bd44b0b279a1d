//! Facts about a program, as `data/release-0.1.0/*.tsv` lists them: each line holds a subject and
//! then its facts.
//!
//! With `RELEASED_PROGRAM=/path/to/leapcount`, the tests run that program and write the listings from it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

use crate::support::{Place, data};

fn released_program() -> Option<PathBuf> {
    env::var_os("RELEASED_PROGRAM").map(PathBuf::from)
}

/// A place that runs the program to be listed.
pub(super) fn place() -> Place {
    released_program().map_or_else(Place::new, Place::running)
}

#[derive(Default)]
pub(super) struct Listing(BTreeMap<String, BTreeSet<String>>);

impl Listing {
    pub(super) fn add(&mut self, subject: &str, fact: impl Into<String>) {
        self.0.entry(subject.into()).or_default().insert(fact.into());
    }

    /// Each object is a subject, and its facts are the types of its fields.
    pub(super) fn add_json(&mut self, subject: &str, object: &Value) {
        for (name, value) in object.as_object().unwrap_or_else(|| panic!("{subject} gave {object}")) {
            self.add_field(subject, name, value);
        }
    }

    fn add_field(&mut self, subject: &str, name: &str, value: &Value) {
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(number) if number.is_f64() => "float",
            Value::Number(_) => "integer",
            Value::String(_) => "string",
            Value::Array(items) => {
                for item in items {
                    // A job's fields depend on its method.
                    let method = item["method"].as_str().unwrap_or("");
                    self.add_field(subject, &format!("{name}[{method}]"), item);
                }
                "array"
            }
            Value::Object(_) => {
                self.add_json(&format!("{subject} .{name}"), value);
                "object"
            }
        };
        self.add(subject, format!("{name}: {kind}"));
    }

    #[track_caller]
    pub(super) fn assert_covers_the_release(&self, name: &str) {
        let path = data(&format!("release-0.1.0/{name}.tsv"));
        if released_program().is_some() {
            fs::write(&path, self.text()).unwrap();
        }
        let released = fs::read_to_string(&path).unwrap();
        assert!(!released.is_empty(), "{path:?} lists nothing");
        let mut lost = Vec::new();
        for line in released.lines() {
            let (subject, facts) = line.split_once('\t').unwrap();
            let is_lost = |fact: &&str| !self.0.get(subject).is_some_and(|kept| kept.contains(*fact));
            lost.extend(facts.split('\t').filter(is_lost).map(|fact| format!("{subject}: {fact}")));
        }
        assert!(lost.is_empty(), "the release had these, and this build lacks them:\n{}", lost.join("\n"));
    }

    fn text(&self) -> String {
        let line = |(subject, facts): (&String, &BTreeSet<String>)| {
            format!("{subject}\t{}\n", Vec::from_iter(facts.iter().map(String::as_str)).join("\t"))
        };
        self.0.iter().map(line).collect()
    }
}
