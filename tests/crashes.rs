use std::time::Duration;

use crate::support::{LEAPCOUNT, Place, eventually, lasting_address, present};

const JOB: &str = "6x6 --method dfs --unit-nodes 3000";

#[test]
fn random_kills_change_neither_the_total_nor_the_root() {
    let place = Place::new();
    let calm = place.json(&format!("run {JOB} --db calm --listen 127.0.0.1:0 --threads 1"))["jobs"][0].take();
    assert!(calm["units_done"].as_u64().unwrap() >= 200);

    let address = lasting_address();
    let coordinator = format!("coordinator {JOB} --db stormy --listen {address} --lease-time 1s --json");
    let worker = format!("worker --coordinator {address} --threads 1");
    let lines = [&coordinator, &worker, &worker];
    let mut processes = lines.map(|line| place.start(line));
    let mut rng = fastrand::Rng::with_seed(2);
    let (mut kills, mut units_seen) = ([0; 3], 0);
    eventually("the job is done", || {
        std::thread::sleep(Duration::from_millis(rng.u64(..100)));
        let victim = rng.usize(..3);
        assert!(processes[victim].is_running(), "{}", processes[victim].log());
        processes[victim].signal("KILL");
        kills[victim] += 1;
        processes[victim] = place.start(lines[victim]);
        let status = place.run(&format!("status --coordinator {address} --json"));
        let job = (status.code == Some(0)).then(|| status.json()["jobs"][0].take())?;
        let units_done = job["units_done"].as_u64().unwrap();
        assert!(units_done >= std::mem::replace(&mut units_seen, units_done), "acknowledged units were lost");
        (job["state"] == "done").then_some(())
    });
    drop(processes);
    assert!(kills.iter().all(|&kills| kills > 0), "{kills:?}");

    let stormy = place.json("status --db stormy")["jobs"][0].take();
    assert_eq!([&stormy["solutions"], &stormy["canonical"]], ["8250272", "515743"]);
    assert_eq!([&stormy["root"], &stormy["units_done"]], [present(&calm["root"]), &calm["units_done"]]);
    let samples = place.json("samples --db calm");
    assert!(samples["samples"][0].is_object(), "{samples}");
    assert_eq!(place.json("samples --db stormy"), samples);
}

#[test]
fn a_worker_outlives_its_coordinator_and_a_frozen_workers_units_go_to_another() {
    let place = Place::new();
    let address = lasting_address();
    let coordinator = format!(
        "coordinator 6x7 --method dfs --unit-nodes 1000000 --db db --listen {address} --lease-time 1s --json"
    );
    let worker = format!("worker --coordinator {address} --threads 1 --exit-when-done");
    let has_done = |units| {
        let status = place.run(&format!("status --coordinator {address} --json"));
        (status.code == Some(0) && status.json()["workers"][0]["units_done"].as_u64() >= Some(units))
            .then_some(())
    };
    let early = place.start(&worker);
    let first = place.start(&coordinator);
    eventually("the worker works", || has_done(2));
    drop(first);
    let second = place.start(&format!("{coordinator} --exit-when-done"));
    eventually("the worker works again", || has_done(2));
    early.signal("STOP");
    assert_eq!(place.start(&worker).ends().code, Some(0));
    let ended = second.ends();
    assert_eq!(ended.json()["jobs"][0]["solutions"], "149552524");
    assert!(ended.log.contains("went silent"), "{ended:?}");
}

#[test]
fn a_signal_ends_each_command_with_75() {
    let place = Place::new();
    let (coordinator, url) = place.coordinator("9x9 --method dfs --unit-nodes 1000000000000 --db db");
    let worker = place.start(&format!("worker --coordinator {url} --threads 1"));
    let leased = || place.json("status --db db")["jobs"][0]["units_leased"].as_u64().unwrap();
    eventually("the worker is in a unit", || (leased() > 0).then_some(()));
    worker.signal("TERM");
    assert_eq!((worker.ends().code, leased()), (Some(75), 0));
    coordinator.signal("INT");
    assert_eq!(coordinator.ends().code, Some(75));
}

#[test]
fn kills_during_start_up_lose_nothing() {
    let (place, mut rng) = (Place::new(), fastrand::Rng::with_seed(3));
    let run = format!("run {JOB} --db db --listen 127.0.0.1:0");
    let mut kill_starts = |line: &str| {
        for _ in 0..30 {
            let _killed_when_dropped = place.start(line);
            std::thread::sleep(Duration::from_micros(rng.u64(..60_000)));
        }
    };
    kill_starts(&run);
    let done = place.json(&run)["jobs"][0].take();
    kill_starts("coordinator --db db --listen 127.0.0.1:0 --secure");
    assert_eq!(
        (&place.json("status --db db")["jobs"][0]["root"], &done["solutions"]),
        (present(&done["root"]), &"8250272".into())
    );
}

/// A limit on the size of files fails a write as a full disk does, and needs no root.
#[test]
fn a_failed_write_stops_the_coordinator_and_loses_nothing() {
    let place = Place::new();
    let limited = format!("trap '' XFSZ; ulimit -f 3000; exec '{LEAPCOUNT}' \"$@\"");
    let run = "run 7x7 --method dfs --unit-nodes 100 --db db --listen 127.0.0.1:0";
    let mut process = place.launch(std::process::Command::new("sh").args(["-c", &limited, "sh"]), run);
    let (url, mut acknowledged) = (process.url(), None);
    eventually("the disk is full", || {
        let status = place.run(&format!("status --coordinator {url} --json"));
        acknowledged = acknowledged
            .max((status.code == Some(0)).then(|| status.json()["jobs"][0]["units_done"].as_u64()).flatten());
        (!process.is_running()).then_some(())
    });
    process.wait().fails(2, &["\"db\": File too large", "free space"]);
    let kept = place.json("status --db db")["jobs"][0]["units_done"].as_u64();
    assert!(kept >= acknowledged && acknowledged > Some(0));
    assert!(place.json(&format!("{run} --time 1s"))["jobs"][0]["units_done"].as_u64() > kept);
}

/// Each waits for a pipe that no one writes to, so it never gets past its set-up.
#[test]
fn a_signal_or_the_time_ends_a_command_in_its_set_up() {
    let place = Place::new();
    assert!(std::process::Command::new("mkfifo").arg(place.path("pipe")).status().unwrap().success());
    for command in [
        "run --graph pipe --listen 127.0.0.1:0",
        "coordinator --graph pipe --listen 127.0.0.1:0",
        &format!("worker --token-file pipe --coordinator {}", lasting_address()),
        "count --graph pipe --db db",
        "verify pipe",
        "import pipe --db db",
    ] {
        let process = place.start(command);
        // Opening it waits for the command to do so.
        let _never_written = std::fs::File::options().write(true).open(place.path("pipe")).unwrap();
        process.signal("INT");
        process.ends().fails(75, &["interrupted"]);
    }
    place.run("run --graph pipe --time 10ms --listen 127.0.0.1:0").fails(75, &["more --time"]);
}

#[test]
fn an_interrupted_command_leaves_no_draft() {
    let place = Place::new();
    std::fs::create_dir(place.path("out")).unwrap();
    let sheet = place.start("sheet 12x12 --puzzles 50 --out out/sheet.html");
    let drafts = || std::fs::read_dir(place.path("out")).unwrap().count();
    eventually("it has begun", || (drafts() > 0).then_some(()));
    sheet.signal("INT");
    assert_eq!((sheet.ends().code, drafts()), (Some(75), 0));
}
