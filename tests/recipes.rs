//! The recipes' own logic, with stand-ins for the schedulers. `deploy/drills` runs the real ones.

use crate::support::{Place, eventually};

const SLURM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/slurm");

#[test]
fn a_slurm_task_requeues_only_itself() {
    for (array, task) in [("SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=3", "7_3"), ("", "7")] {
        let place = Place::new();
        place.fake_command("scontrol", r#"echo "$*""#);
        place.fake_command("worker", "sleep 0.2; kill -USR1 $PPID; exec sleep 60");
        let ended =
            place.paste(&format!("LEAPCOUNT=worker SLURM_JOB_ID=7 {array} bash {SLURM}/worker.sbatch"));
        assert_eq!(ended.ends().out, format!("requeue {task}\n"));
    }
}

#[test]
fn offline_rounds_end_when_one_brings_nothing_back() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("7x7 --method dfs --db db");
    for (code, rounds, words) in [(1, 1, "sbatch failed"), (0, 2, "set LONG_ROUND higher")] {
        place.fake_command("sbatch", &format!("echo submitted; exit {code}"));
        let ended = place.paste(&format!("LEAPCOUNT_COORDINATOR={url} {SLURM}/offline.sh 100")).ends();
        assert_eq!((ended.code, ended.out.matches("submitted").count()), (Some(1), rounds), "{ended:?}");
        assert!(ended.log.contains(words), "{ended:?}");
        assert_eq!(place.json("status --db db")["jobs"][0]["units_leased"], 0);
    }
}

#[test]
fn a_containers_service_stays_after_an_error_that_needs_a_person() {
    let place = Place::new();
    let start = |line| place.start_with(line, &[("LEAPCOUNT_STAY_ON_ERROR", "1")]);
    start("status --db absent").ends().fails(2, &["absent"]);
    for (line, words) in
        [("coordinator --no-such-flag", "unexpected"), ("--json worker --token bad", "not a whole")]
    {
        let mut service = start(line);
        service.logs(words);
        std::thread::sleep(std::time::Duration::from_millis(300));
        assert!(service.is_running());
        eventually("a signal ends it", || {
            service.signal("TERM");
            std::thread::sleep(std::time::Duration::from_millis(100));
            (!service.is_running()).then_some(())
        });
    }
}
