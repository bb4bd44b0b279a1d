//! The fields that each command prints with `--json`. No case depends on timing, so a field that
//! was null must stay null, and one that had a value must have one.

use serde_json::Value;

use super::listing::{Listing, place};
use crate::support::{Place, eventually};

const LISTEN: &str = "--listen 127.0.0.1:0";

/// Runs commands in one place, and lists what they print under their own words.
struct Shell {
    place: Place,
    listing: Listing,
}

impl Shell {
    fn with_fixture(fixture: &str) -> Self {
        Self { place: place().with_fixture(fixture), listing: Listing::default() }
    }

    #[track_caller]
    fn list(&mut self, command: &str) {
        self.list_with(command, "");
    }

    /// The further flags are no part of the listing, so they may hold an address.
    #[track_caller]
    fn list_with(&mut self, command: &str, further_flags: &str) {
        self.listing.add_json(command, &self.place.json(&format!("{command} {further_flags}")));
    }

    #[track_caller]
    fn list_failure(&mut self, command: &str, code: i32) {
        self.listing.add_json(command, &self.place.run(&format!("{command} --json")).json_with_code(code));
    }
}

#[test]
fn counting_in_memory_keeps_its_fields() {
    let mut shell = Shell::with_fixture("inputs");
    shell.place.write("clues", ". . . . .\n. . . . .\n. . 13 . .\n. . . . .\n. . . . .\n");
    for command in [
        "count 5x5 --method dfs",
        "count 5x5 --method frontier",
        "count 5x5 --closed",
        "count --preset hopido --per-start",
        "count --preset connected-tight --per-start",
        "estimate 6x6 --samples 20000",
        "estimate --sampler walk --samples 3000",
        "estimate 4x4 --samples 100",
        "bound 5x5",
        "bound --clues clues",
        "plan 5x5 --method dfs",
        "plan 5x5 --method frontier",
    ] {
        shell.list(command);
    }
    shell.listing.assert_covers_the_release("json-counting");
}

#[test]
fn the_players_commands_keep_their_fields() {
    let mut shell = Shell::with_fixture("inputs");
    for command in [
        "solve",
        "solve --preset connected-tight --limit 100",
        "check plain.txt from-zero.txt",
        "worst 5x5",
        "sheet 5x5 --puzzles 1",
        "sheet --out page.html",
    ] {
        shell.list(command);
    }
    for (command, code) in [
        ("solve 4x4 --longest", 1),
        ("solve 300x300 --time 1ms", 75),
        ("check typo.txt", 1),
        ("check unfinished-dots.txt", 1),
        ("worst 1x2 --moves wazir", 1),
    ] {
        shell.list_failure(command, code);
    }
    let play = shell.place.start(&format!("play {LISTEN} --json"));
    let printed = eventually("play prints", || serde_json::from_str::<Value>(&play.out()).ok());
    shell.listing.add_json("play", &printed);
    shell.listing.assert_covers_the_release("json-players");
}

#[test]
fn finished_jobs_of_every_method_keep_their_fields() {
    let mut shell = Shell { place: place(), listing: Listing::default() };
    for method in ["dfs", "frontier", "estimate --samples 20000", "bound"] {
        shell.place.json(&format!("run 5x5 --method {method} --db db {LISTEN}"));
    }
    shell.list_with("run --db db", LISTEN);
    shell.list_with("run 5x5 --closed", LISTEN);
    for command in [
        "status --db db",
        "samples --db db",
        "export --db db --out ledger",
        "verify ledger --recompute all",
        "import ledger --db copy",
    ] {
        shell.list(command);
    }
    shell.place.write("cut-short", "{\"leapcount_ledger\":2}\n");
    shell.list_failure("verify cut-short", 1);
    shell.listing.assert_covers_the_release("json-finished-jobs");
}

#[test]
fn unfinished_jobs_keep_their_fields() {
    let mut shell = Shell::with_fixture("release-0.1.0/campaign");
    shell.list("status --db leapcount-db/10x10");
    shell.list("verify ledger");
    shell.listing.assert_covers_the_release("json-unfinished-jobs");
}

#[test]
fn the_commands_of_a_cluster_keep_their_fields() {
    // This database has a quarantine, and a job that waits for a second owner.
    let mut shell = Shell::with_fixture("format-2");
    let (coordinator, url) = shell.place.coordinator("--db db --exit-when-done --json");
    let at = format!("--coordinator {url}");
    for command in
        ["status", "submit 5x6", "job pause 3", "job resume 3", "bundle checkout --job 3 --out out"]
    {
        shell.list_with(command, &at);
    }
    shell.list("bundle run out/1.bundle");
    shell.list_with("bundle return out/1.bundle", &at);
    for command in [
        "token create --owner cy --db db",
        "token create --owner cy --db db --out cy",
        "token list --db db",
        "token revoke --owner cy --db db",
    ] {
        shell.list(command);
    }
    shell.list_with("worker --owner cy --exit-when-done", &at);
    shell.listing.add_json("coordinator", &coordinator.ends().json());
    shell.listing.assert_covers_the_release("json-cluster");
}

#[test]
fn a_status_with_a_worker_and_a_hold_keeps_its_fields() {
    let mut shell = Shell { place: place(), listing: Listing::default() };
    let (_coordinator, url) = shell.place.coordinator("5x5 --db db --min-free 1000000T");
    let _worker = shell.place.start(&format!("worker --coordinator {url}"));
    let status = eventually("the worker is known and held back", || {
        let status = shell.place.json("status --db db");
        (status["workers"][0].is_object() && status["hold"].is_string()).then_some(status)
    });
    shell.listing.add_json("status", &status);
    shell.listing.assert_covers_the_release("json-workers");
}
