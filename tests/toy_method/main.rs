//! A method that the product has never heard of needs one folder and one line, and then runs
//! through a real coordinator, a worker, `status`, the dashboard and `verify`.
//!
//! This program is both the tests and, when they start it again, the command with that method.

mod faulty;
mod openings;
#[path = "../support.rs"]
mod support;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Command, ExitCode};

use leapcount_methods::Flag;
use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};

use crate::support::{Ended, Place, Process, eventually};

const AS_THE_COMMAND: &str = "TOY_AS_THE_COMMAND";

fn main() -> ExitCode {
    if std::env::var_os(AS_THE_COMMAND).is_some() {
        leapcount_methods::register(openings::METHOD).unwrap();
        leapcount_methods::register(faulty::METHOD).unwrap();
        return leapcount::main();
    }
    let tests: [(&str, fn()); 5] = [
        ("a_worker_outlives_a_unit_that_crashes", a_worker_outlives_a_unit_that_crashes),
        ("a_new_method_runs_through_the_whole_product", a_new_method_runs_through_the_whole_product),
        ("a_new_method_brings_its_own_flags", a_new_method_brings_its_own_flags),
        ("a_fault_in_one_thread_ends_a_count", a_fault_in_one_thread_ends_a_count),
        ("a_name_is_registered_once", a_name_is_registered_once),
    ];
    let trial = |(name, test): (&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into()).exit_code()
}

fn start_toy(place: &Place, line: &str) -> Process {
    let mut command = Command::new(std::env::current_exe().unwrap());
    place.launch(command.env(AS_THE_COMMAND, "1").env("LEAPCOUNT_PRIORITY", "normal"), line)
}

#[track_caller]
fn toy(place: &Place, line: &str) -> Ended {
    start_toy(place, line).ends()
}

fn dashboard_status(url: &str) -> Value {
    let address = url.strip_prefix("http://").unwrap();
    let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET /api/status HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
    stream.read_to_string(&mut reply).unwrap();
    serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
}

fn a_new_method_runs_through_the_whole_product() {
    // On a 10x10 board, 2 * 70 straight and 2 * 64 diagonal moves, each both ways.
    const OPENINGS: &str = "536";
    let place = Place::new();
    let coordinator =
        start_toy(&place, "coordinator 10x10 --method openings --numbers 2 --db db --listen 127.0.0.1:0");
    let url = coordinator.url();
    assert!(toy(&place, "status --db db").out.contains("  openings          0 so far\n"));
    toy(&place, &format!("worker --coordinator {url} --exit-when-done --json")).json();

    // The stock command lacks the method, and shows its job all the same.
    let status = format!("status --coordinator {url}");
    let job = place.json(&status)["jobs"][0].take();
    assert_eq!(
        [&job["method"], &job["state"], &job["openings"], &job["units_done"]],
        [&json!("openings"), &json!("done"), &json!(OPENINGS), &json!(100)]
    );
    assert!(job["confirmed"]["openings"].is_string() && job.get("at_least").is_none(), "{job}");
    let text = place.run(&status).out;
    assert!(text.starts_with("job 1: 10x10, by openings, done\n  openings          536 (exact)\n"), "{text}");
    let card = eventually("the dashboard shows the end", || {
        Some(dashboard_status(&url)["jobs"][0].take()).filter(|card| card["state"] == "done")
    });
    assert_eq!([&card["title"], &card["headline"]], ["Openings", "536 openings"]);

    assert!(support::has_null(&dashboard_status(&url)["answer"], "proven"));

    // A client of the first release sees a bound of 0.
    let released = async { leapcount_proto::Client::new(&url, Default::default()).unwrap().status().await };
    let seen = tokio::runtime::Runtime::new().unwrap().block_on(released).unwrap().jobs.remove(0);
    assert_eq!((seen.job.method_name(), seen.totals), ("bound", leapcount_methods::Totals::unknown()));

    place.json(&format!("export --coordinator {url} --out ledger"));
    drop(coordinator);
    assert_eq!(toy(&place, "status --db db --json").json()["jobs"][0]["root"], job["root"].as_str().unwrap());
    let verified = toy(&place, "verify ledger --recompute all --json").json();
    assert_eq!(
        [&verified["jobs"][0]["openings"], &verified["units_recomputed"]],
        [&json!(OPENINGS), &json!(100)]
    );

    // A ledger claims what the method says, and is held to the method's tiling rule.
    let ledger = std::fs::read_to_string(place.path("ledger")).unwrap();
    place.write("false-claim", ledger.replace(r#""openings":"536""#, r#""openings":"537""#));
    toy(&place, "verify false-claim").fails(1, &["does not have the totals that it claims"]);
    place.write(
        "gap",
        ledger.split_inclusive('\n').filter(|line| !line.contains(r#""key":"00000007""#)).collect::<String>(),
    );
    toy(&place, "verify gap").fails(1, &["unit 00000008 is not the next start"]);

    // What would need the method is refused, and not misread.
    place.run("verify ledger").fails(1, &["unknown method", "upgrade"]);
    place.run("status --db db").fails(2, &["upgrade"]);
}

fn a_new_method_brings_its_own_flags() {
    let place = Place::new();
    let help = toy(&place, "submit --help").out;
    assert!(help.contains("--numbers <N>") && help.contains("The ways to begin a game"), "{help}");
    toy(&place, "run 5x5 --method openings --numbers 13").fails(2, &["1 to 12 numbers (--numbers)"]);
    // It is not an exact count of solutions, so `count` does not offer it.
    toy(&place, "count 5x5 --method openings").fails(2, &["invalid value 'openings'"]);
}

fn a_fault_in_one_thread_ends_a_count() {
    let place = Place::new();
    let count =
        |fault: &str| toy(&place, &format!("count 5x5 --method faulty --threads 3 --json --fault {fault}"));
    assert_eq!(count("none").json()["solutions"], "12400");
    for (fault, cause) in [
        ("kernel-panics", "the kernel broke"),
        ("split-panics", "the split broke"),
        ("loses-a-unit", "do not tile"),
    ] {
        let Ended { code, out, log } = count(fault);
        let message = log.lines().last().unwrap();
        assert_eq!((code, out.as_str()), (Some(1), ""), "{log}");
        assert!(message.starts_with("leapcount: no result is given") && message.contains(cause), "{log}");
    }
}

fn a_worker_outlives_a_unit_that_crashes() {
    let place = Place::new();
    let job = "5x5 --method faulty --fault kernel-panics --spot-check 0 --lease-time 3s";
    let coordinator = start_toy(&place, &format!("coordinator {job} --db db --listen 127.0.0.1:0"));
    let url = coordinator.url();
    let worker = start_toy(&place, &format!("worker --coordinator {url} --threads 1"));
    eventually("all but the bad unit are done, and the worker stays", || {
        let status = place.json(&format!("status --coordinator {url}"));
        let has_one = |field: &str| status[field].as_array().unwrap().len() == 1;
        (has_one("set_aside") && has_one("workers") && status["jobs"][0]["units_waiting"] == 1).then_some(())
    });
    assert!(worker.log().contains("the kernel broke"));
}

fn a_name_is_registered_once() {
    let refusal = leapcount_methods::register(leapcount_methods::dfs::METHOD).unwrap_err();
    assert!(refusal.to_string().contains(r#"named "dfs" already"#));
    const OWN_SEED: Flag = Flag::new("seed", "S", "Another seed", leapcount_methods::flags::whole_number);
    let mut method = openings::METHOD;
    method.flags = &[OWN_SEED];
    assert!(leapcount_methods::register(method).unwrap_err().to_string().contains(r#"a flag "seed""#));
}
