//! The commands, flags and arguments, as `--help` tells them.

use super::listing::{Listing, place};
use crate::support::Place;

/// The help indents an entry's description by this much, and its heading by less.
const DESCRIPTION_INDENT: usize = 10;

/// What the help says of one flag or argument.
struct Entry<'a> {
    /// Such as `-h, --help`, `--db <DIR>` or `[RxC]`.
    heading: &'a str,
    description: Vec<&'a str>,
}

impl Entry<'_> {
    fn is_flag(&self) -> bool {
        self.heading.starts_with('-')
    }

    /// The text of a note such as `[default: 1]`.
    fn note(&self, label: &str) -> Option<String> {
        let description = self.description.join(" ");
        Some(description.split_once(&format!("[{label}: "))?.1.split_once(']')?.0.to_owned())
    }

    fn choices(&self) -> Vec<String> {
        if let Some(choices) = self.note("possible values") {
            return choices.split(", ").map(String::from).collect();
        }
        let listed = self.description.iter().filter_map(|line| line.strip_prefix("- ")?.split(':').next());
        listed.map(String::from).collect()
    }

    fn facts(&self, usage: &str) -> Vec<String> {
        let is_optional =
            if self.is_flag() { !usage.contains(self.heading) } else { self.heading.starts_with('[') };
        let mut facts =
            vec![if self.heading.contains(['<', '[']) { "takes a value" } else { "switch" }.to_owned()];
        facts.extend(is_optional.then(|| "optional".into()));
        facts.extend(self.heading.ends_with("...").then(|| "repeats".into()));
        facts.extend(self.heading.split_once(", ").map(|(short, _)| format!("short {short}")));
        facts.extend(
            self.note("env").map(|setting| format!("variable {}", setting.split('=').next().unwrap())),
        );
        // A default of several words is an explanation, whose wording may change.
        let default = self.note("default").filter(|value| !value.contains(' '));
        facts.extend(default.map(|value| format!("default {value}")));
        facts.extend(self.choices().iter().map(|choice| format!("choice {choice}")));
        facts
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn entries(help: &str) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry<'_>> = Vec::new();
    for line in help.lines() {
        let text = line.trim();
        if indent(line) >= DESCRIPTION_INDENT {
            entries.last_mut().into_iter().for_each(|entry| entry.description.push(text));
        } else if indent(line) > 0 && text.starts_with(['-', '<', '[']) {
            entries.push(Entry { heading: text, description: Vec::new() });
        }
    }
    entries
}

fn subcommands(help: &str) -> Vec<&str> {
    let section = help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    section.filter(|line| indent(line) == 2).filter_map(|line| line.split_whitespace().next()).collect()
}

fn list_command(listing: &mut Listing, place: &Place, words: &str) {
    let command = format!("leapcount{words}");
    let help = place.succeeds(&format!("{words} --help")).out;
    let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap();
    let mut arguments = 0;
    for entry in entries(&help) {
        let name = if entry.is_flag() {
            entry.heading.split(' ').find(|word| word.starts_with("--")).unwrap().to_owned()
        } else {
            arguments += 1;
            format!("argument {arguments}")
        };
        entry.facts(usage).into_iter().for_each(|fact| listing.add(&format!("{command} {name}"), fact));
    }
    for subcommand in subcommands(&help) {
        listing.add(&command, subcommand);
        if subcommand != "help" {
            list_command(listing, place, &format!("{words} {subcommand}"));
        }
    }
}

#[test]
fn every_command_flag_and_argument_is_kept() {
    let mut listing = Listing::default();
    list_command(&mut listing, &place(), "");
    listing.assert_covers_the_release("commands");
}
