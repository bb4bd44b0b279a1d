use std::collections::HashSet;
use std::io::{Read, Write};
use std::net::TcpStream;

use num_bigint::BigUint;
use serde_json::Value;

use crate::support::{Place, eventually, has_null, present};

#[test]
fn the_main_job_says_so_far_and_a_second_run_goes_on() {
    let place = Place::new();
    let run = "run --time 2s --unit-nodes 200000 --unit-samples 4096 --listen 127.0.0.1:0";
    let first = place.run(run);
    assert_eq!(first.code, Some(0), "{first:?}");
    for words in [
        "10x10",
        "solutions so far",
        "To go on",
        "years left",
        "By estimate, 10x10 has about 6.",
        "leapcount worker --coordinator",
    ] {
        assert!(first.out.contains(words), "{words} is not in {}", first.out);
    }
    let grid = first.out.split_once("One solution:\n").unwrap().1.split_once("\n\n").unwrap().0;
    place.write("grid", grid);
    assert_eq!(place.json("check grid 10x10")["grids"][0]["verdict"], "solved");
    let before = place.json("status --db leapcount-db/10x10")["jobs"][0].take();
    let after = place.json(run)["jobs"][0].take();
    let count = |job: &Value, field: &str| job[field].as_str().unwrap().parse::<BigUint>().unwrap();
    assert!(
        BigUint::ZERO < count(&before, "solutions")
            && count(&before, "solutions") < count(&after, "solutions")
    );
    assert!(after["state"] == "running" && has_null(&after, "canonical"), "{after}");
    assert_eq!(count(&after, "canonical_at_least"), (count(&after, "solutions") + 15u32) / 16u32);
}

#[test]
fn jobs_are_submitted_paused_resumed_and_cancelled() {
    let place = Place::new();
    let (coordinator, url) =
        place.coordinator("8x8 --method dfs --unit-nodes 100000 --db db --exit-when-done --json");
    let at = format!("--coordinator {url}");
    let submit = format!("submit 5x6 --closed --method dfs --weight 3 {at}");
    assert_eq!([&place.json(&submit)["id"], &place.json(&submit)["id"]], [2, 2]);
    place.json(&format!("job pause 2 {at}"));
    let worker = place.start(&format!("worker {at} --threads 1 --name spare --exit-when-done"));
    let status = || place.json(&format!("status {at}"));
    eventually("job 1 advances", || (status()["jobs"][0]["units_done"].as_u64() > Some(3)).then_some(()));
    assert_eq!(
        (&status()["jobs"][1]["units_done"], &status()["workers"][0]["name"]),
        (&0.into(), &"spare".into())
    );
    place.json(&format!("job resume 2 {at}"));
    eventually("job 2 is done", || (status()["jobs"][1]["state"] == "done").then_some(()));
    place.run(&format!("job pause 2 {at}")).fails(2, &["job 2 is done"]);
    place.run(&format!("job pause 7 {at}")).fails(2, &["no job 7"]);

    let mut browser = TcpStream::connect(url.trim_start_matches("http://")).unwrap();
    browser.write_all(b"GET /nothing HTTP/1.0\r\n\r\n").unwrap();
    let mut page = String::new();
    browser.read_to_string(&mut page).unwrap();
    assert!(page.starts_with("HTTP/1.0 404 "), "{page}");

    place.json(&format!("job cancel 1 {at}"));
    assert_eq!(worker.ends().code, Some(0));
    let jobs = coordinator.ends().json()["jobs"].take();
    assert_eq!([&jobs[0]["state"], &jobs[1]["cycles"], &jobs[1]["canonical"]], ["cancelled", "296", "78"]);
    assert_eq!(place.json("status --db db --watch")["jobs"][1]["root"], *present(&jobs[1]["root"]));
}

#[test]
fn samples_are_capped_listed_and_printed() {
    let place = Place::new();
    place.json("run 5x5 --method dfs --unit-nodes 30 --max-samples 12 --db db --listen 127.0.0.1:0");
    let samples = place.json("samples --db db")["samples"].take();
    let ids: HashSet<&str> =
        samples.as_array().unwrap().iter().map(|sample| sample["id"].as_str().unwrap()).collect();
    assert_eq!(ids.len(), 12);
    let (_coordinator, url) = place.coordinator("--db db");
    assert_eq!(place.json(&format!("samples --coordinator {url}"))["samples"], samples);
    let printed = place.run(&format!("samples {} --db db", &samples[3]["id"].as_str().unwrap()[..12])).out;
    let grid: Vec<Vec<&str>> =
        printed.lines().skip(1).map(|line| line.split_whitespace().collect()).collect();
    for (number, cell) in (1..).zip(samples[3]["path"].as_array().unwrap()) {
        let [row, column] = [0, 1].map(|axis| cell[axis].as_u64().unwrap() as usize - 1);
        assert_eq!(grid[row][column], format!("{number}"));
    }
    place.run("samples xyz --db db").fails(1, &["no sample"]);
}

#[test]
fn a_disk_that_runs_low_pauses_the_work() {
    let place = Place::new();
    let status = place.json("run 5x5 --time 1s --min-free 1000000T --listen 127.0.0.1:0");
    assert_eq!(status["jobs"][0]["units_done"], 0);
    assert!(status["hold"].as_str().unwrap().contains("free some space"));
    assert_eq!(place.json("run 5x5 --listen 127.0.0.1:0")["jobs"][0]["solutions"], "12400");
}

#[test]
fn slices_wait_for_a_worker_with_the_memory_and_survive_a_restart() {
    let place = Place::new();
    let (coordinator, url) = place.coordinator("7x8 --method frontier --db db");
    let _small = place.start(&format!("worker --coordinator {url} --memory 32M"));
    let status = || place.json("status --db db");
    assert!(
        eventually("status explains", || Some(status()["hold"].as_str()?.to_owned()))
            .contains("no worker can fit a unit of job 1")
    );
    place.json(&format!("submit 7x7 --method frontier --unit-memory 300K --coordinator {url}"));
    eventually("slices are counted", || {
        (status()["jobs"][1]["share_done"].as_f64() > Some(0.0)).then_some(())
    });
    assert_eq!(status()["jobs"][0]["units_done"], 0);
    drop(coordinator);
    let jobs = place.json("run --db db --memory 1G --listen 127.0.0.1:0")["jobs"].take();
    assert_eq!([&jobs[0]["canonical"], &jobs[1]["solutions"]], ["290038712371", "8642871600"]);
    assert!(jobs[1]["samples_kept"].as_u64() > Some(10));
}

#[test]
fn a_puzzle_with_no_units_is_done_at_once() {
    let job = Place::new().json("run 1x2 --closed --listen 127.0.0.1:0")["jobs"][0].take();
    assert_eq!([&job["state"], &job["solutions"], &job["cycles"]], ["done", "0", "0"]);
}
