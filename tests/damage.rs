//! Damage to a database is refused or harmless, and a salvage keeps nearly all the work.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use fastrand::Rng;

use crate::bad_input::files;
use crate::ledgers::facts;
use crate::support::{Place, number};

const SERVE: &str = "--listen 127.0.0.1:0";

#[derive(Debug, Default)]
struct Tally {
    refused: u32,
    harmless: u32,
    /// The largest share of the finished units that a salvage lost after one flip.
    worst_loss: f64,
}

fn copy_database(place: &Place, from: &str, to: &str) {
    let _none_yet = fs::remove_dir_all(place.path(to));
    assert!(
        Command::new("cp").arg("-R").args([place.path(from), place.path(to)]).status().unwrap().success()
    );
}

/// Flips a bit, or cuts a file short. Returns the share of sled's log that it cut off.
fn harm(place: &Place, rng: &mut Rng) -> f64 {
    let small = files(&place.path("hurt/jobs"))
        .into_keys()
        .chain(["hurt/commit", "hurt/FORMAT"].map(|name| place.path(name)));
    let in_sled = fs::read_dir(place.path("hurt/sled")).unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<PathBuf> = small.chain(in_sled.filter(|path| path.is_file())).collect();
    all.sort();
    let path = if rng.u8(..8) == 0 { rng.choice(all).unwrap() } else { place.path("hurt/sled/db") };
    let mut bytes = fs::read(&path).unwrap();
    let (is_flip, length) = (rng.u8(..4) > 0, bytes.len());
    // Anywhere, near the end, or in the header of a segment.
    let at = match rng.u8(..10) {
        0 | 1 => length - 1 - rng.usize(..length.div_ceil(200)),
        2 => (rng.usize(..length) >> 19 << 19 | rng.usize(..20)).min(length - 1),
        _ => rng.usize(..length),
    };
    if is_flip {
        bytes[at] ^= 1 << rng.u8(..8)
    } else {
        bytes.truncate(at)
    }
    fs::write(&path, &bytes).unwrap();
    if path.ends_with("sled/db") { 1.0 - bytes.len() as f64 / length as f64 } else { 0.0 }
}

/// The job is run in two sittings, so that sled has a snapshot and a log after it.
fn damage_trials(job: &str, trials: u64, finish_every: u64) -> Tally {
    let place = Place::new();
    place.run(&format!("run {job} --time 300ms --db db {SERVE}"));
    let whole = place.json(&format!("run {job} --db db {SERVE}"));
    let (units, mut tally) = (number(&whole["jobs"][0]["units_done"]), Tally::default());
    for seed in 0..trials {
        copy_database(&place, "db", "hurt");
        let cut_off = harm(&place, &mut Rng::with_seed(seed));
        let read = place.run("status --db hurt --json");
        if read.code == Some(0) {
            assert_eq!(facts(&read.json()), facts(&whole), "seed {seed}");
            assert_eq!(facts(&place.json(&format!("run --db hurt {SERVE}"))), facts(&whole), "seed {seed}");
            place.succeeds("export --db hurt --out ledger");
            tally.harmless += 1;
            continue;
        }
        read.fails(2, &["the database"]);
        tally.refused += 1;
        let is_thorough = seed % finish_every == 0;
        let before = is_thorough.then(|| files(&place.path("hurt")));
        let kept = number(&place.json("salvage --db hurt --out ledger")["units_kept"]);
        let loss = 1.0 - kept / units;
        tally.worst_loss = tally.worst_loss.max(if cut_off == 0.0 { loss } else { 0.0 });
        assert!(
            loss <= 0.01 + 4.0 * cut_off,
            "seed {seed} keeps {kept} of {units} units, with {cut_off} cut off"
        );
        if let Some(before) = before {
            place.run(&format!("run --db hurt {SERVE}")).fails(2, &["the database"]);
            assert!(files(&place.path("hurt")) == before, "seed {seed} changed the files");
            let _none_yet = fs::remove_dir_all(place.path("new"));
            place.succeeds("import ledger --db new");
            assert_eq!(place.json("status --db new")["jobs"][0]["units_done"], kept as u64);
            let finished = place.json(&format!("run --db new --time forever {SERVE}"))["jobs"][0].take();
            assert!(
                ["solutions", "root"].iter().all(|field| finished[field] == whole["jobs"][0][field]),
                "seed {seed}"
            );
        }
    }
    println!("{job}: {units} units in {} bytes; {tally:?}", whole["database_bytes"]);
    tally
}

#[test]
fn damage_is_refused_or_harmless_and_a_salvage_leads_to_the_right_root() {
    assert!(damage_trials("5x6 --method dfs --unit-nodes 60 --max-samples 20", 24, 6).refused > 8);
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn flips_and_cuts_at_2_mebibytes() {
    assert!(damage_trials("6x6 --method dfs --unit-nodes 2000", 920, 10).refused > 300);
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn flips_and_cuts_at_30_mebibytes() {
    assert!(damage_trials("6x6 --method dfs --unit-nodes 100", 65, 22).refused > 20);
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn flips_and_cuts_at_200_mebibytes() {
    assert!(damage_trials("6x6 --method dfs --unit-nodes 16", 15, 14).refused > 5);
}

#[test]
fn a_salvage_of_every_method_survives_lost_sectors_and_brings_back_no_withdrawn_outcome() {
    let place = Place::new();
    let (coordinator, url) = place.coordinator("5x5 --method dfs --unit-nodes 100 --db db");
    assert!(crate::stand_ins::lie_until_refused(&url, "mallory").contains("quarantine"));
    drop(coordinator);
    for job in
        ["estimate --samples 9600 --unit-samples 32", "bound --unit-memory 8K", "frontier --unit-memory 8K"]
    {
        place.succeeds(&format!("run 5x5 --method {job} --db db {SERVE}"));
    }
    let roots = |db: &str| {
        let jobs = place.json(&format!("run --db {db} {SERVE}"))["jobs"].take();
        jobs.as_array().unwrap().iter().map(|job| job["root"].clone()).collect::<Vec<_>>()
    };
    let finish = |db: &str| {
        // A job is paused by the first total, so some must be resumed.
        for _ in 0..2 {
            (1..=4).for_each(|id| drop(place.run(&format!("job resume {id} --db {db}"))));
            roots(db);
        }
        roots(db)
    };
    let (whole, mut redone) = (finish("db"), 0.0);
    for seed in 0..4 {
        let (mut rng, mut bytes) = (Rng::with_seed(seed), fs::read(place.path("db/sled/db")).unwrap());
        bytes.chunks_mut(4096).filter(|_| rng.u8(..4) == 0).for_each(|sector| sector.fill(0));
        copy_database(&place, "db", "hurt");
        place.write("hurt/sled/db", bytes);
        fs::remove_file(place.path("hurt/FORMAT")).unwrap();
        redone += number(&place.json("salvage --db hurt --out ledger")["units_redone"]);
        place.succeeds("verify ledger --recompute all");
        place.succeeds(&format!("import ledger --db new-{seed}"));
        assert_eq!(finish(&format!("new-{seed}")), whole, "seed {seed}");
    }
    assert!(redone > 0.0);
    place.run("salvage --db hurt --out hurt/sled/db").fails(2, &["never writes"]);
    place.run("salvage --db absent --out ledger").fails(2, &["no database"]);
}

#[test]
fn a_database_of_the_release_is_checked_and_salvaged_too() {
    let place = Place::new().with_fixture("format-2");
    let (whole, bytes) = (place.json("status --db db"), fs::read(place.path("db/sled/db")).unwrap());
    place.write("db/commit", [0; 21]);
    assert_eq!(place.json("status --db db"), whole);
    let place = Place::new().with_fixture("format-2");
    place.succeeds("salvage --db db --out whole");
    assert_eq!(facts(&place.json("verify whole")), facts(&whole));
    let last = bytes.iter().rposition(|&byte| byte != 0).unwrap();
    for at in (0..last).step_by(last / 20) {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        place.write("db/sled/db", flipped);
        place.run("status --db db").fails(2, &["damaged", "salvage"]);
        assert_eq!(place.json("salvage --db db --out ledger")["jobs_kept"], 2);
        place.succeeds("verify ledger");
    }
}
