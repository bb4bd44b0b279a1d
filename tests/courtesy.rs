use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Place, eventually, lasting_address};

#[test]
fn an_idle_worker_says_why() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("9x9 --method frontier --unit-memory 1G --db db");
    let worker = |flags: &str| place.start(&format!("worker --coordinator {url} --threads 1 {flags}"));
    worker("--memory 64M").logs("can spare 36 MiB; give it more --memory");
    place.json("job pause 1 --db db");
    let waiting = worker("");
    waiting.logs("idle, since job 1 is paused");
    place.json(&format!("submit 10x10 --method dfs --coordinator {url}"));
    waiting.logs("computing again");
}

#[test]
fn the_state_folder_follows_the_xdg_rules() {
    let place = Place::new();
    let worker = format!(r#""$LEAPCOUNT" worker --coordinator {} --idle-timeout 1ms"#, lasting_address());
    place.paste(&format!("XDG_STATE_HOME=relative {worker} --priority normal")).ends();
    assert!(!place.path("relative").exists());
    let mode = |name: &str| fs::metadata(place.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([".local/state", ".local/state/leapcount"].map(mode), [0o700; 2]);
    place.paste(&format!("XDG_STATE_HOME=$HOME/absolute {worker} --priority normal")).ends();
    assert_eq!(mode("absolute/leapcount"), 0o700);
}

#[cfg(target_os = "linux")]
#[test]
fn a_worker_lowers_its_session_only_while_the_rest_of_it_is_quiet() {
    let place = Place::new();
    place.write(
        "session.sh",
        format!(
            r#""$LEAPCOUNT" worker --coordinator {} --max-runtime 60s & worker=$!
            echo $worker >worker
            awaits() {{ while [ ! -e "$1" ] && [ -e session.sh ]; do sleep 0.2; done; }}
            awaits be-busy
            while [ ! -e rest ] && [ -e session.sh ]; do :; done
            awaits leave
            kill $worker; wait $worker; cat /proc/self/autogroup"#,
            lasting_address()
        ),
    );
    let session = place.paste("exec setsid sh session.sh");
    session.logs("offers");
    let flag = fs::read_to_string("/proc/sys/kernel/sched_autogroup_enabled");
    if !flag.is_ok_and(|flag| flag.trim() == "1") || session.log().contains("its control group") {
        return eprintln!("this system does not share its cores between sessions");
    }
    let becomes = |nice: &str| {
        let autogroup = || fs::read_to_string(format!("/proc/{}/autogroup", session.id())).unwrap();
        eventually(nice, || autogroup().trim().ends_with(nice).then_some(()))
    };
    becomes("nice 19");
    place.write("be-busy", "");
    becomes("nice 0");
    session.logs("another program is busy in this session");
    place.write("rest", "");
    becomes("nice 19");
    let signal = |name| place.paste(&format!("kill -{name} $(cat worker)")).ends();
    signal("TSTP");
    becomes("nice 0");
    // An earlier CONT would be lost.
    let stat = format!("/proc/{}/stat", fs::read_to_string(place.path("worker")).unwrap().trim());
    eventually("it stops", || fs::read_to_string(&stat).unwrap().contains(") T ").then_some(()));
    signal("CONT");
    becomes("nice 19");
    place.write("leave", "");
    assert!(session.ends().out.trim().ends_with("nice 0"));
}
