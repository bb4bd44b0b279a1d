use crate::support::{Place, present};

#[test]
fn a_bound_is_exact_where_it_can_be_and_names_its_moves_where_it_is_not() {
    let place = Place::new();
    place.write("clues", ". . . . .\n. . . . .\n. . 13 . .\n. . . . .\n. . . . .\n");
    for puzzle in ["7x7", "--clues clues"] {
        let bound = place.json(&format!("bound {puzzle} --time 2m"));
        assert_eq!(
            (present(&bound["at_least"]), &bound["is_exact"]),
            (&place.json(&format!("count {puzzle}"))["solutions"], &true.into())
        );
    }
    // A slow machine needs longer for its first slice.
    let mut bounds = [4, 12, 40].into_iter().map(|seconds| place.json(&format!("bound --time {seconds}s")));
    let bound = bounds.find(|bound| bound["at_least"] != "0").unwrap();
    let at_least: f64 = bound["at_least"].as_str().unwrap().parse().unwrap();
    assert!((1e15..6.8e28).contains(&at_least) && bound["is_exact"] == false, "{bound}");
    assert!(bound["left_out"][0][1][0].is_u64());
    let jobs = place.json("run 7x7 --method bound --db db --memory 2G --listen 127.0.0.1:0")["jobs"].take();
    assert_eq!(
        (&jobs[0]["at_least"], &place.json("status --db db")["jobs"][0]["root"]),
        (&"8642871600".into(), present(&jobs[0]["root"]))
    );
}

#[test]
fn a_graph_that_cannot_be_swept_still_has_a_bound() {
    let place = Place::new();
    place.write("star", (2..=40).map(|leaf| format!("1 {leaf}\n")).collect::<String>());
    assert_eq!(place.json("bound --graph star --closed --time 1s")["at_least"], "0");
}
