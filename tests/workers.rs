use serde_json::Value;

use crate::support::{Place, eventually, lasting_address};

#[test]
fn a_worker_leaves_at_its_time_limits_with_the_right_codes() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("9x9 --method dfs --unit-nodes 1000000000000 --db db");
    let busy =
        place.json(&format!("worker --coordinator {url} --threads 1 --max-runtime 2s --idle-timeout 1s"));
    assert_eq!(
        (&busy["ending"], &place.json("status --db db")["jobs"][0]["units_leased"]),
        (&"max_runtime".into(), &0.into())
    );
    place.json(&format!("job pause 1 --coordinator {url}"));
    assert_eq!(
        place.json(&format!("worker --coordinator {url} --idle-timeout 300ms"))["ending"],
        "idle_timeout"
    );
    let variables = [
        ("LEAPCOUNT_IDLE_TIMEOUT", "300ms"),
        ("LEAPCOUNT_LOG_FORMAT", "json"),
        ("LEAPCOUNT_EXIT_WHEN_DONE", "1"),
        ("LEAPCOUNT_THREADS", ""),
    ];
    let away = place.start_with(&format!("worker --coordinator {}", lasting_address()), &variables).ends();
    away.fails(75, &["no coordinator answered"]);
    assert!(away.log.lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["message"].is_string()));
}

#[test]
fn every_flag_of_a_service_has_a_variable() {
    for command in ["worker", "coordinator", "run"] {
        let help = Place::new().run(&format!("{command} --help")).out;
        let flags: Vec<&str> =
            help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next()).collect();
        assert!(flags.len() > 10);
        for flag in flags {
            let variable = format!("LEAPCOUNT_{}", flag.to_uppercase().replace('-', "_"));
            assert!(help.split([' ', '=', ']']).any(|word| word == variable), "{command} --{flag}");
        }
    }
}

#[test]
fn completions_and_man_pages_name_the_commands() {
    let place = Place::new();
    for command in ["completions bash", "completions zsh", "completions fish", "man"] {
        assert!(place.run(command).out.contains("coordinator"), "{command}");
    }
    place.run("man --out pages");
    assert!(
        std::fs::read_to_string(place.path("pages/leapcount-worker.1"))
            .unwrap()
            .contains("LEAPCOUNT_IDLE_TIMEOUT")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_worker_computes_at_idle_priority() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("9x9 --method dfs --unit-nodes 1000000000000 --db db");
    let worker = place.start_with(&format!("worker --coordinator {url} --threads 1"), &[]);
    let busiest = || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", worker.id())).unwrap().flatten();
        let ticks_and_niceness = |thread: std::fs::DirEntry| {
            let stat = std::fs::read_to_string(thread.path().join("stat")).ok()?;
            let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
            Some((fields[11].parse::<u64>().ok()?, fields[16].to_owned()))
        };
        threads.filter_map(ticks_and_niceness).max().filter(|(ticks, _)| *ticks > 20)
    };
    assert_eq!(eventually("a thread computes", busiest).1, "19");
}
