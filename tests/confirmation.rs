use std::time::Duration;

use serde_json::Value;

use crate::stand_ins::{Relay, lie_until_refused};
use crate::support::{Place, eventually, lasting_address, number, present};

#[test]
fn replicas_wait_for_a_second_owner_and_say_so() {
    let place = Place::new();
    let (coordinator, url) = place
        .coordinator("5x5 --method bound --unit-memory 12K --replicas 2 --db db --exit-when-done --json");
    let _twins = [1, 2].map(|_| place.start(&format!("worker --coordinator {url} --threads 1 --owner ada")));
    let job = eventually("one owner has done its part", || {
        Some(place.json("status --db db")["jobs"][0].take()).filter(|job| job["is_exact"] == true)
    });
    assert_eq!([&job["state"], &job["at_least"], &job["confirmed"]["at_least"]], ["running", "12400", "0"]);
    let text = place.run("status --db db").out;
    assert!(text.contains("not proven") && text.contains("an owner other than ada"), "{text}");
    place
        .run(&format!("submit 5x5 --method bound --unit-memory 12K --replicas 3 --coordinator {url}"))
        .fails(2, &["--replicas 2"]);
    place.run(&format!("worker --coordinator {url} --owner coordinator")).fails(2, &["another name"]);
    let _other = place.start(&format!("worker --coordinator {url} --threads 1 --owner bo"));
    let job = coordinator.ends().json()["jobs"][0].take();
    assert_eq!((&job["is_proven"], &job["confirmed"]["at_least"]), (&true.into(), &"12400".into()));
    place.run("run --db db --replicas 3 --listen 127.0.0.1:0").fails(2, &["began with --replicas 2"]);
}

#[test]
fn the_coordinator_alone_catches_a_liar_and_the_quarantine_is_kept() {
    let place = Place::new();
    let (coordinator, url) = place
        .coordinator("6x6 --method dfs --unit-nodes 20000 --spot-check 20% --db db --exit-when-done --json");
    assert!(lie_until_refused(&url, "default").contains("another --name"));
    place.run(&format!("worker --coordinator {url} --name liar")).fails(78, &["quarantine"]);
    let _honest = place.start(&format!("worker --coordinator {url} --threads 1"));
    let status = coordinator.ends().json();
    assert_eq!([&status["jobs"][0]["solutions"], &status["quarantined"][0]["name"]], ["8250272", "liar"]);
    assert!(number(&status["jobs"][0]["units_confirmed"]) < number(&status["jobs"][0]["units_done"]));
    place.json("export --db db --out ledger");
    assert_eq!(
        place.json("verify ledger --recompute all")["jobs"][0]["confirmed"],
        *present(&status["jobs"][0]["confirmed"])
    );
    place.json("import ledger --db copy");
    assert_eq!(place.json("status --db copy")["quarantined"], status["quarantined"]);
}

/// Three workers, of which one lies and one loses its connection, while all processes are killed at random.
fn ordeal(job: &str, kills: usize, longest_pause: u64) -> Value {
    let (place, address) = (Place::new(), lasting_address());
    let relay = Relay::to(&address);
    let lines = [
        format!("coordinator {job} --replicas 2 --db db --listen {address} --lease-time 2s --json"),
        format!("worker --coordinator {address} --threads 1 --owner ada"),
        format!("worker --coordinator {} --threads 1 --owner bo", relay.address),
    ];
    let mut processes = lines.each_ref().map(|line| place.start(line));
    let liar = std::thread::spawn({
        let address = address.clone();
        move || lie_until_refused(&address, "mallory")
    });
    let job = || {
        let status = place.run(&format!("status --coordinator {address} --json"));
        (status.code == Some(0)).then(|| status.json()["jobs"][0].take())
    };
    eventually("the relay is in use", || (relay.opened() > 0).then_some(()));
    relay.go_silent();
    let mut rng = fastrand::Rng::with_seed(6);
    for kill in 0..kills {
        std::thread::sleep(Duration::from_millis(rng.u64(..longest_pause)));
        // At first the cut-off worker is spared, so that it must notice the silence itself.
        let victim = rng.usize(..if kill < kills / 4 || relay.opened() == 1 { 2 } else { 3 });
        assert!(processes[victim].is_running(), "{}", processes[victim].log());
        processes[victim].signal("KILL");
        processes[victim] = place.start(&lines[victim]);
    }
    assert_eq!(
        eventually("the coordinator answers", job)["state"],
        "running",
        "the job ended before the kills did"
    );
    while eventually("the coordinator answers", job)["state"] != "done" {
        assert!(processes.iter_mut().all(|process| process.is_running()));
        std::thread::sleep(Duration::from_millis(200));
    }
    assert!(liar.join().unwrap().contains("quarantine"));
    place.json("export --db db --out ledger");
    place.json("verify ledger --recompute 2%")["jobs"][0].take()
}

#[test]
fn kills_a_silent_connection_and_a_liar_leave_6x6_exact() {
    let job = ordeal("6x6 --method dfs --unit-nodes 3000", 40, 200);
    assert_eq!([&job["solutions"], &job["confirmed"]["canonical"]], ["8250272", "515743"]);
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn two_hundred_kills_a_silent_connection_and_a_liar_leave_7x7_exact() {
    let job = ordeal("7x7 --method dfs --unit-nodes 2000000", 200, 1000);
    assert_eq!([&job["solutions"], &job["confirmed"]["solutions"]], ["8642871600"; 2]);
}
