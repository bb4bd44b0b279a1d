use std::collections::BTreeMap;
use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use crate::support::{Place, lasting_address, present};

const RUN: &str = "run 5x5 --method dfs --unit-nodes 100 --db db --listen 127.0.0.1:0";

pub(crate) fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let read = |path: PathBuf| {
        if path.is_dir() { files(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() }
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn an_impossible_puzzle_is_refused_before_anything_is_stored() {
    let place = Place::new();
    place.write("ring", "###\n#.#\n###\n");
    place.write("binary", [0, 0, 0, 159, 1]);
    for (puzzle, words) in [
        ("0x5", &["0x5", "from 1 to 1000"][..]),
        ("5x", &["such as 6x7"]),
        ("17x16", &["272 cells", "at most 256"]),
        ("--shape ring --start 2,2", &["--start", "2,2 is a hole"]),
        ("5 --end 6,1", &["--end", "off the board"]),
        ("5 --start 1,1 --end 1,1", &["both 1 and 25"]),
        ("5 --moves 0,0", &["0,0"]),
        ("--shape absent", &["absent", "cannot be read"]),
        ("--clues binary", &["binary", "not a text file"]),
        ("--graph -", &["holds no graph"]),
        ("5 --method frontier --unit-memory 256", &["at least 8K"]),
        ("5 --method dfs --unit-nodes 0", &["0 nodes"]),
    ] {
        place.run(&format!("count {puzzle}")).fails(2, words);
        place.run(&format!("run {puzzle} --listen 127.0.0.1:0")).fails(2, words);
    }
    assert!(!place.path("leapcount-db").exists());
}

#[test]
fn a_port_in_use_and_a_missing_coordinator_are_named() {
    let place = Place::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    place.run(&format!("coordinator --db db --listen {address}")).fails(2, &[&address, "in use", "--listen"]);
    assert!(!place.path("db").exists());
    place.run(&format!("status --coordinator {}", lasting_address())).fails(75, &["no coordinator answers"]);
    place.run("worker --coordinator ftp://").fails(2, &["HOST:PORT"]);
    place.run("status --db absent").fails(2, &["no database"]);
}

#[test]
fn a_database_that_is_locked_or_for_another_puzzle_is_kept() {
    let place = Place::new();
    let root = place.json(RUN)["jobs"][0]["root"].take();
    place.run("run 6x6 --db db --listen 127.0.0.1:0").fails(2, &["another puzzle (5x5)", "another --db"]);
    let (_coordinator, _) = place.coordinator("--db db");
    place.run(RUN).fails(2, &["in use", "another --db"]);
    let jobs = place.json("status --db db")["jobs"].take();
    assert_eq!((&jobs[0]["root"], jobs.as_array().unwrap().len()), (present(&root), 1));
}

fn edit_units(db: &Path, edit: impl Fn(&sled::Db, sled::IVec, sled::IVec)) {
    let tree = sled::Config::new().path(db.join("sled")).flush_every_ms(None).open().unwrap();
    let (key, value) = tree.scan_prefix("u").nth(5).unwrap().unwrap();
    edit(&tree, key, value);
    tree.flush().unwrap();
}

#[test]
fn a_damaged_newer_or_foreign_database_is_left_untouched() {
    let edit_log = |db: &Path, edit: fn(&mut Vec<u8>)| {
        let mut bytes = fs::read(db.join("sled/db")).unwrap();
        edit(&mut bytes);
        fs::write(db.join("sled/db"), bytes).unwrap();
    };
    type Harm<'a> = &'a dyn Fn(&Path);
    let harms: [(Harm<'_>, &str); 11] = [
        (&|db| edit_log(db, |bytes| bytes.truncate(3000)), "damaged"),
        (&|db| edit_log(db, |bytes| bytes[2000..].fill(0x5a)), "damaged"),
        (&|db| edit_log(db, |bytes| bytes.fill(0)), "damaged"),
        (&|db| fs::remove_dir_all(db.join("sled")).unwrap(), "damaged"),
        (
            &|db| {
                fs::remove_dir_all(db.join("sled")).and_then(|()| fs::remove_file(db.join("commit"))).unwrap()
            },
            "damaged",
        ),
        (&|db| fs::write(db.join("commit"), "000000").unwrap(), "garbled"),
        (&|db| fs::remove_file(db.join("FORMAT")).unwrap(), "damaged"),
        (&|db| edit_units(db, |tree, key, _| drop(tree.remove(key))), "follows a gap"),
        (
            &|db| edit_units(db, |tree, key, value| drop(tree.insert([&key[..], &[0]].concat(), value))),
            "checksum",
        ),
        (&|db| fs::write(db.join("FORMAT"), "leapcount database 99\n").unwrap(), "upgrade leapcount"),
        (
            &|db| {
                [fs::remove_file(db.join("FORMAT")), fs::rename(db.join("sled"), db.join("photos"))]
                    .into_iter()
                    .for_each(Result::unwrap)
            },
            "not a leapcount database",
        ),
    ];
    for (harm, words) in harms {
        let place = Place::new();
        place.json(RUN);
        harm(&place.path("db"));
        let before = files(&place.path("db"));
        place.run(RUN).fails(2, &[words]);
        place.run("status --db db").fails(2, &[words]);
        assert!(files(&place.path("db")) == before, "{words}: the files changed");
    }
}
