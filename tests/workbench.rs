//! Tables, streams of graphs, ledgers of counts, and lists of solutions.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{LEAPCOUNT, Place, present, says};

/// They include the first terms of three sequences of the OEIS.
#[test]
fn the_examples_of_the_tables_page_hold() {
    crate::players::check_examples("docs/tables.md");
}

#[test]
fn a_table_holds_what_count_says() {
    let place = Place::new();
    for flags in ["", "--start 1,2", "--moves wazir --wrap rows --closed"] {
        let rows = place.json(&format!("table 4..5x4..5 {flags}"))["rows"].take();
        let counts = ["4x4", "4x5", "5x4", "5x5"].map(|size| place.json(&format!("count {size} {flags}")));
        assert_eq!(rows, json!(counts), "{flags}");
        assert_eq!([&rows[1]["rows"], &rows[1]["columns"]], [4, 5]);
    }
    assert_eq!(
        place.succeeds("table 5x4..5 --format csv").out,
        "rows,columns,solutions,directed,undirected,up_to_symmetry,canonical\n\
         5,4,144,144,72,36,21\n5,5,12400,12400,6200,1550,777\n"
    );
    assert_eq!(place.succeeds("table 5x4..5 --format bfile --offset 0").out, "0 144\n1 12400\n");
}

#[test]
fn a_table_that_cannot_go_on_keeps_its_rows() {
    let place = Place::new();
    let ended = place.run("table 5..300 --step 295 --format bfile --method dfs");
    assert_eq!((ended.code, ended.out.as_str()), (Some(2), "1 12400\n"));
    assert!(says(&ended.log, "300x300: "), "{ended:?}");
    place.run("table 4..5x4..5 --format bfile").fails(2, &["one index", "--offset"]);
    place.run("table 5..4").fails(2, &["the smaller first"]);
    place.run("table 1..200x1..200").fails(2, &["too many"]);
    place.run("table 4..5 --field cycles").fails(2, &["--closed"]);
}

/// Of the 112 connected graphs on six vertices, 91 have a Hamiltonian path (OEIS A057864), and 48 a cycle (A003216).
#[test]
fn each_graph_of_a_stream_gets_its_line() {
    let place = Place::new().with_fixture("graphs");
    let codes = std::fs::read_to_string(place.path("connected-6.g6")).unwrap();
    let for_windows = format!("\u{feff}{}", codes.replace('\n', "\r\n"));
    place.write("windows", for_windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for (arguments, solvable) in [("connected-6.g6", 91), ("windows --closed", 48)] {
        let out = place.succeeds(&format!("count --each --json --graph {arguments}")).out;
        let results: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(results.iter().map(|result| result["graph6"].as_str().unwrap()).eq(codes.lines()));
        assert_eq!(results.iter().filter(|result| result["solutions"] != "0").count(), solvable);
    }
    place.run("count --graph connected-6.g6").fails(2, &["line 2", "--each"]);
    assert_eq!(place.succeeds("count --graph petersen.graphml --each").out, "-\t240\n");
}

#[test]
fn a_stream_is_answered_as_it_comes_and_a_bad_line_is_named() {
    let mut counter = Command::new(LEAPCOUNT)
        .args(["count", "--graph", "-", "--each"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut lines) =
        (counter.stdin.take().unwrap(), BufReader::new(counter.stdout.take().unwrap()).lines());
    input.write_all(b">>graph6<<Bw\n").unwrap();
    assert_eq!(lines.next().unwrap().unwrap(), "Bw\t6");
    input.write_all(b"\nC~\nC\nBw\n").unwrap();
    drop(input);
    assert_eq!(lines.map(Result::unwrap).collect::<Vec<_>>(), ["C~\t24"]);
    let ended = counter.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(says(&String::from_utf8(ended.stderr).unwrap(), "line 4"));
}

#[test]
fn a_result_says_what_was_counted() {
    let place = Place::new();
    let result = place.json("count 4x5 --moves camel+wazir --wrap columns --start 2,3 --closed");
    let expected = json!({
        "rows": 4, "columns": 5, "cells": 20, "moves": "3,1+1,0", "wrap": "columns", "closed": true,
        "clues": [{ "number": 1, "cell": [2, 3] }], "version": env!("CARGO_PKG_VERSION"),
    });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(field, value)| assert_eq!(&result[field], value, "{field}"));
    let id = |command: &str| place.json(command)["puzzle_id"].as_str().unwrap().to_owned();
    assert_eq!(id("count 5x5"), id("estimate 5 --samples 100"));
    assert_ne!(id("count 5x5"), id("count 5x5 --wrap rows --start 1,1 --end 1,2"));
}

#[test]
fn a_count_writes_a_ledger_that_verifies() {
    let place = Place::new();
    for arguments in [
        "6x7 --unit-memory 64K",
        "5x5 --method dfs",
        "3x4 --moves king",
        "3x3",
        "5x5 --moves wazir --wrap both",
    ] {
        let count = place.json(&format!("count {arguments} --ledger out"));
        let job = place.json("verify out --recompute all")["jobs"][0].take();
        for field in ["solutions", "canonical", "method", "puzzle"] {
            assert_eq!(job[field], *crate::support::present(&count[field]), "{field} of {arguments}");
        }
    }
    place.succeeds("import out --db imported");
    let covers = place.json("count 6x6 --covers --ledger out");
    assert_eq!(
        place.json("certify 6x6 --ledger out --samples 1000")["at_most"],
        *present(&covers["at_most"])
    );
    place.run("count 5x5 --ledger missing/out").fails(2, &["cannot write"]);
}

#[test]
fn a_cluster_counts_a_torus_and_a_dense_graph() {
    let place = Place::new();
    for (db, puzzle, method) in
        [("a", "5x5 --moves wazir --wrap both", "dfs"), ("b", "4x5 --moves king", "subsets")]
    {
        let job =
            place.json(&format!("run {puzzle} --method {method} --db {db} --listen 127.0.0.1:0"))["jobs"][0]
                .take();
        let count = place.json(&format!("count {puzzle} --method frontier"));
        assert_eq!(
            [&job["solutions"], &job["canonical"]],
            [&count["solutions"], &count["canonical"]].map(present)
        );
        assert_eq!(job["state"], "done");
    }
}

#[test]
fn pairs_are_listed_with_their_cells() {
    let pairs = Place::new().json("count 5x5 --per-pair")["per_pair"].take();
    let from_corner = pairs.as_array().unwrap().iter().filter(|pair| pair["start"] == json!([1, 1]));
    let counts: Vec<u32> =
        from_corner.map(|pair| pair["solutions"].as_str().unwrap().parse().unwrap()).collect();
    assert_eq!((counts.len(), counts.iter().sum::<u32>()), (25, 552));
    Place::new().run("count 3x100 --per-pair").fails(2, &["at most 256 cells"]);
}

#[test]
fn solve_lists_all_and_draws_fairly() {
    let place = Place::new();
    let paths = |arguments: &str| {
        let mut result = place.json(&format!("solve {arguments}"));
        let different =
            result["paths"].as_array().unwrap().iter().map(Value::to_string).collect::<HashSet<_>>().len();
        (result["paths"].take().as_array().unwrap().len(), different, result)
    };
    let (shown, different, result) = paths("5x5 --start 1,1 --all");
    assert_eq!((shown, different, &result["is_all"]), (552, 552, &json!(true)));
    assert_eq!(paths("5x5 --start 1,1 --all --canonical").0, 276);
    assert_eq!(paths("5x5 --start 1,1 --limit 1000 --canonical").0, 276);
    let (shown, different, result) = paths("4x5 --uniform --limit 3000");
    assert_eq!((shown, different, &result["is_exactly_uniform"]), (3000, 144, &json!(true)));
    let (_, different, result) = paths("10x10 --uniform --limit 5");
    assert_eq!((different, &result["is_exactly_uniform"]), (5, &json!(false)));
    assert!((1e-4..0.1).contains(&result["distance_from_uniform"].as_f64().unwrap()));
    assert_eq!(
        place.run("solve 4x4 --moves knight --uniform --json").json_with_code(1)["status"],
        "impossible"
    );
}
