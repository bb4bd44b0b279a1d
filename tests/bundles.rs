use std::fs;

use serde_json::json;

use crate::support::{Place, eventually, number, present};

#[test]
fn bundles_alone_finish_a_job_through_kills_and_double_returns() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("6x6 --method dfs --unit-nodes 3000 --db db");
    let at = format!("--coordinator {url}");
    assert_eq!(
        place.json(&format!("bundle checkout --out a --bundles 2 --units 100 {at}"))["bundles"],
        json!(["a/1.bundle", "a/2.bundle"])
    );
    assert_eq!(place.run(&format!("bundle checkout --out b {at}")).code, Some(1));
    place.json(&format!("bundle return a/2.bundle {at}"));
    assert_eq!(place.json(&format!("bundle checkout --out b {at}"))["bundles"], json!(["b/1.bundle"]));
    place.run(&format!("bundle checkout --out a {at}")).fails(2, &["not empty"]);

    let killed = place.start("bundle run a/1.bundle --threads 1");
    eventually("there are outcomes", || {
        fs::metadata(place.path("a/1.outcomes")).ok().filter(|file| file.len() > 2000)
    });
    drop(killed);
    place.write("a/1.outcomes", &fs::read(place.path("a/1.outcomes")).unwrap()[..1900]);
    let early = place.json(&format!("bundle return a/1.outcomes {at}"))["accepted"].take();
    let outcomes = [1, 2]
        .map(|number| place.json(&format!("bundle run a/{number}.bundle"))["outcomes"].as_u64().unwrap());
    let all = format!("bundle return a/1.outcomes a/2.outcomes {at}");
    assert_eq!(place.json(&all)["not_needed"], *present(&early));
    assert_eq!(
        place.json(&all),
        json!({ "accepted": 0, "not_needed": outcomes[0] + outcomes[1], "rejected": 0, "damaged": 0 })
    );
    let job = place.json(&format!("status --watch {at}"))["jobs"][0].take();
    assert_eq!(
        (&job["solutions"], &job["units_done"]),
        (&"8250272".into(), &(outcomes[0] + outcomes[1]).into())
    );
    assert!(job["units_confirmed"].as_u64() > Some(0), "no spot check was made");
}

#[test]
fn returned_outcomes_are_checked_and_a_second_owners_bundle_confirms_them() {
    let place = Place::new();
    let (_coordinator, url) =
        place.coordinator("6x6 --method frontier --unit-memory 40K --replicas 2 --db db");
    for owner in ["ada", "bo"] {
        place
            .json(&format!("bundle checkout --out {owner} --units 1000 --owner {owner} --coordinator {url}"));
        place.json(&format!("bundle run {owner}/1.bundle"));
        let outcomes = fs::read_to_string(place.path(&format!("{owner}/1.outcomes"))).unwrap();
        place.write("edited", outcomes.lines().next().unwrap().replace(r#""count":""#, r#""count":"1"#));
        let edited = place.run(&format!("bundle return edited --coordinator {url}"));
        assert!(edited.code == Some(1) && edited.log.contains("checksum"), "{edited:?}");
        place.json(&format!("bundle return {owner}/1.outcomes --coordinator {url}"));
    }
    assert_eq!(place.json("status --db db")["jobs"][0]["confirmed"]["canonical"], "515743");
    place.run("bundle run ada/1.outcomes").fails(2, &["not a whole bundle"]);
    place
        .run(&format!("bundle return db/FORMAT --coordinator {url}"))
        .fails(2, &["line 1", "not a whole outcome"]);
    place.write("later", r#"{"leapcount_bundle":2}"#);
    place.run("bundle run later").fails(2, &["upgrade"]);
}

#[test]
fn an_endless_bundle_stops_at_its_time_and_a_lost_one_keeps_no_worker_waiting() {
    let place = Place::new();
    let (coordinator, url) = place.coordinator("5x5 --db db --lease-time 1s --exit-when-done --json");
    place.json(&format!("bundle checkout --out lost --coordinator {url}"));
    place.json(&format!("submit 10x10 --method dfs --coordinator {url}"));
    place.json(&format!("bundle checkout --out endless --job 2 --coordinator {url}"));
    assert_eq!(place.json("bundle run endless/1.bundle --max-runtime 300ms")["is_finished"], false);
    place.json(&format!("job cancel 2 --coordinator {url}"));
    place.json(&format!("worker --coordinator {url} --exit-when-done"));
    assert_eq!(coordinator.ends().json()["jobs"][0]["solutions"], "12400");
}

#[test]
fn one_file_cannot_confirm_itself_through_another_token() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("5x5 --replicas 2 --db db --secure");
    let [ada, bo] = ["ada", "bo"].map(|owner| {
        place.json(&format!("token create --db db --owner {owner} --out {owner}"));
        format!("--coordinator {url} --token-file {owner}")
    });
    place.json(&format!("bundle checkout --out a {ada}"));
    place.json("bundle run a/1.bundle");
    place
        .write("a/1.outcomes", [&[0; 9][..], b"\n", &fs::read(place.path("a/1.outcomes")).unwrap()].concat());
    assert_eq!(place.json(&format!("bundle return a/1.bundle {ada}"))["accepted"], 12);
    place.run(&format!("bundle return a/1.bundle {bo}")).fails(78, &["that owner's token"]);
    assert_eq!(
        place.json(&format!(
            "bundle return a/1.bundle --coordinator {url} --token-file db/access/operator-token"
        ))["accepted"],
        0
    );
    let (_other, url) = place.coordinator("6x6 --db other");
    place.run(&format!("bundle return a/1.bundle --coordinator {url}")).fails(2, &["no such job"]);
}

#[test]
fn nearly_all_the_batches_of_a_round_are_pooled() {
    for method in ["estimate", "loops"] {
        let place = Place::new();
        let (_coordinator, url) =
            place.coordinator(&format!("5x5 --method {method} --unit-samples 16 --spot-check 0 --db db"));
        let pooled_share = |round: &str, flags: &str| {
            place.json(&format!("bundle checkout --out {round} --bundles 2 {flags} --coordinator {url}"));
            for bundle in [1, 2] {
                // Each stops after the same number of lines, as machines of one speed would.
                let (running, file) = (
                    place.start(&format!("bundle run {round}/{bundle}.bundle --threads 1")),
                    format!("{round}/{bundle}.outcomes"),
                );
                let lines = eventually("the bundle has run", || {
                    let text = fs::read_to_string(place.path(&file)).ok()?;
                    let lines: Vec<&str> = text.split_inclusive("}\n").take(200).collect();
                    (lines.len() == if flags.is_empty() { 200 } else { 8 }).then(|| lines.concat())
                });
                drop(running);
                place.write(&file, lines);
            }
            place.json(&format!("bundle return {round}/1.bundle {round}/2.bundle --coordinator {url}"));
            let job = place.json("status --db db")["jobs"][0].take();
            number(&job["samples"]) / 16.0 / number(&job["units_done"])
        };
        let shares = [pooled_share("a", "--units 8"), pooled_share("b", ""), pooled_share("c", "")];
        assert!(shares.iter().all(|&share| share > 0.95), "{method}: {shares:?}");
    }
}

#[test]
fn a_damaged_line_costs_that_line_only() {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("5x5 --method dfs --unit-nodes 100 --db db");
    place.json(&format!("bundle checkout --out a --coordinator {url}"));
    let outcomes = place.json("bundle run a/1.bundle --threads 1")["outcomes"].take();
    let text = fs::read_to_string(place.path("a/1.outcomes")).unwrap();
    let mut lines: Vec<String> = text.lines().map(|line| format!("{line}\n")).collect();
    lines[0] = lines[0].replace("count", "c0unt");
    lines[1] = lines[1].replace(r#""job":""#, r#""job":"~"#);
    lines[2] = "\0".repeat(300) + "\n";
    place.write("a/1.outcomes", lines.concat());
    place.write("again", lines.concat());
    assert_eq!(place.json("bundle run a/1.bundle --out again")["outcomes"], outcomes);
    assert_eq!(fs::read_to_string(place.path("again")).unwrap().trim().lines().count(), lines.len() + 4);

    place.write("alone", lines.concat());
    let alone = place.run(&format!("bundle return alone --coordinator {url} --json"));
    assert!(alone.log.contains("put the .bundle beside"), "{alone:?}");
    let returned = place.json(&format!("bundle return a/1.outcomes --coordinator {url}"));
    let accepted = number(&alone.json_with_code(1)["accepted"]) + number(&returned["accepted"]);
    assert_eq!([accepted, number(&returned["damaged"])], [number(&outcomes), 2.0]);
    assert_eq!(place.json("status --db db")["jobs"][0]["units_waiting"], 0);
}

#[test]
fn a_garbled_owner_confirms_nothing() {
    let place = Place::new();
    let (_coordinator, url) =
        place.coordinator("5x5 --method dfs --unit-nodes 100 --replicas 2 --spot-check 0");
    place.json(&format!("bundle checkout --out a --coordinator {url}"));
    let outcomes = place.json("bundle run a/1.bundle --threads 1")["outcomes"].take();
    let text = fs::read_to_string(place.path("a/1.outcomes")).unwrap();
    let first = text.split_inclusive('\n').next().unwrap();
    let garbled = first.replace(r#""owner":"default""#, r#""owner":"defaulu""#);
    assert_ne!(garbled, first);
    place.write("a/1.outcomes", format!("{garbled}{text}"));
    let returned = place.json(&format!("bundle return a/1.outcomes --coordinator {url}"));
    assert!(number(&returned["accepted"]) <= number(&outcomes) && returned["damaged"] == 1, "{returned}");
    assert_eq!(place.json(&format!("status --coordinator {url}"))["jobs"][0]["units_confirmed"], 0);
}
