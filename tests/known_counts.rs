//! Every row of `data/known-counts.tsv`. A method's column says whether it is `quick` or `slow`
//! there, or out of reach.

use std::collections::HashMap;

use serde_json::Value;

use crate::support::{Place, data};

fn check_rows(method: &str, cost: &str) {
    let mut lines = include_str!("data/known-counts.tsv").lines().map(|line| line.split('\t'));
    let columns = lines.next().unwrap();
    let rows: Vec<HashMap<&str, &str>> = lines.map(|fields| columns.clone().zip(fields).collect()).collect();
    let mut checked = 0;
    for row in rows.iter().filter(|row| row[method] == cost) {
        let result = Place::new().json(&format!("count {} --method {method} --force", row["puzzle"]));
        assert_eq!(result["method"], method, "the method that counted {}", row["puzzle"]);
        for field in ["solutions", "up_to_symmetry", "canonical", "cycles"]
            .into_iter()
            .filter(|field| row[field] != "-")
        {
            assert_eq!(result[field], row[field], "{field} of {}", row["puzzle"]);
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn dfs_gives_the_known_counts() {
    check_rows("dfs", "quick");
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn dfs_gives_the_large_known_counts() {
    check_rows("dfs", "slow");
}

#[test]
fn frontier_gives_the_known_counts() {
    check_rows("frontier", "quick");
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn frontier_gives_the_large_known_counts() {
    check_rows("frontier", "slow");
}

#[test]
fn both_engines_count_from_each_start() {
    let place = Place::new();
    let [starts, searched] = ["frontier", "dfs"].map(|method| {
        let mut result = place.json(&format!("count 5x5 --per-start --method {method}"));
        assert_eq!(result["method"], method);
        result["per_start"].take()
    });
    assert_eq!([&starts[0][0], &starts[4][0], &starts[2][2]], ["552", "552", "352"]);
    assert_eq!(searched, starts);
    let top_row = place.json("count --preset hopido --per-start")["per_start"][0].take();
    let holes: Vec<bool> = top_row.as_array().unwrap().iter().map(Value::is_null).collect();
    assert_eq!(holes, [true, false, false, true, false, false, true]);
    assert_eq!(place.json("count 5x5 --closed --per-start")["per_start"][1][3], "96");
    assert_eq!(
        place.json("count 6x6 --start 1,1 --end 6,6 --per-start")["per_start"][0],
        serde_json::json!(["14328", "0", "0", "0", "0", "0"])
    );
}

#[test]
fn auto_sweeps_where_it_can_and_searches_where_it_must() {
    let place = Place::new();
    place.write("clues", ". . . . .\n. . . . .\n. . 1.3E+01 . .\n. . . . .\n. . . . .\n");
    let method = |puzzle: &str| place.json(&format!("count {puzzle}"))["method"].take();
    assert_eq!(
        ["7x7", "--clues clues", "--clues clues --method frontier", "3x3 --moves king", "2x3"].map(method),
        ["frontier", "dfs", "dfs", "subsets", "inspection"]
    );
    place.run("count 9x10").fails(2, &["by frontier", "forecast", "leapcount estimate"]);
}

#[test]
fn every_way_to_draw_hopido_gives_its_count() {
    let place = Place::new();
    for (name, flags) in
        [("hopido", ""), ("hopido-zeros", ""), ("hopido-ragged", ""), ("hopido-ambiguous", "--cell .")]
    {
        std::fs::copy(data(&format!("inputs/{name}.shape")), place.path("board")).unwrap();
        assert_eq!(place.json(&format!("count --shape board {flags}"))["solutions"], "3940", "{name}");
    }
    place.run("count --shape board").fails(2, &["ambiguous", "--cell"]);
}

#[test]
fn clue_and_graph_files_name_the_same_puzzles_as_flags() {
    let place = Place::new();
    place.write("clues.csv", format!("\u{feff}1,,,,,\r\n{},,,,,36\r\n", ",,,,,\r\n".repeat(4)));
    assert_eq!(place.json("count --clues clues.csv"), place.json("count 6 --start 1,1 --end 6,6"));
    let edges = "AB AC AD BC BE BG BH CD CG CH CI DF DH DI EG FI GH GJ HI HJ IJ".split(' ');
    place.write("pairs", edges.map(|edge| format!("{} {}\n", &edge[..1], &edge[1..])).collect::<String>());
    let result = place.json("count --graph pairs --apart");
    assert_eq!(
        [&result["solutions"], &result["up_to_symmetry"], &result["canonical"]],
        ["3968", "3968", "1984"]
    );
    place.write("square.col", "c a square\np edge 4 4\ne 1 2\ne 2 3\ne 3 4\ne 4 1\n");
    assert_eq!(place.json("count --graph square.col --closed")["cycles"], "1");
}
