//! Files as people and their tools write them.

use std::fs;

use crate::support::{Place, data, present, says};

#[test]
fn each_reported_file_gives_its_right_result() {
    let place = Place::new().with_fixture("reported");
    let cases = fs::read_to_string(data("reported/cases.tsv")).unwrap();
    for case in cases.lines().skip(1) {
        let [file, command, right, may_refuse] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let ended = place.run(&format!("{command} --json"));
        if may_refuse == "yes" && ended.code == Some(2) {
            let cause = match file {
                "cut-off.col" => "3 are missing",
                "icgca.col" => "between terminals",
                _ => "ambiguous",
            };
            ended.fails(2, &[file, cause]);
            continue;
        }
        match right.split_once(' ') {
            Some((count, "solutions")) => assert_eq!(ended.json()["solutions"], count, "{file}"),
            Some(("no", _)) => assert_eq!(ended.json_with_code(1)["status"], "impossible", "{file}"),
            Some(_) => panic!("{file} is not refused: {ended:?}"),
            None => {
                let verdict = &ended.json_with_code((right != "solved").into())["grids"][0]["verdict"];
                assert_eq!(verdict, right, "{file}");
            }
        }
    }
    assert_eq!(cases.lines().count(), 35);
}

/// `tests/data/graphs/README.md` says how each was made.
#[test]
fn the_petersen_graph_is_the_same_from_every_tool() {
    let (place, mut read) = (Place::new().with_fixture("graphs"), 0);
    for file in fs::read_dir(data("graphs")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        if !name.starts_with("petersen") {
            continue;
        }
        let text = fs::read_to_string(place.path(&name)).unwrap();
        let for_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        place
            .write("no-extension", for_windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        for file in [&name, "no-extension"] {
            let ended = place.run(&format!("count --graph {file} --json"));
            assert_eq!(ended.json()["solutions"], "240", "{name}");
            assert!(says(&ended.log, "with 10 vertices and 15 edges"), "{name}: {ended:?}");
        }
        read += 1;
    }
    assert!(read >= 20);
}

#[test]
fn a_faulty_table_is_not_taken_for_another_graph() {
    let place = Place::new().with_fixture("graphs");
    let matrix = fs::read_to_string(place.path("petersen-matrix.csv")).unwrap();
    for (text, cause) in [
        ("4 4\n0 1  0 3  1 2  2 3\n".into(), "several edges"),
        ("A B  B C\nC D  D A\n".into(), "several edges"),
        ("a -- b -- c\nc -- d -- a\n".into(), "a chain of edges"),
        ("a,1 b,1\na,1 c,1\nb,1 c,1\n".into(), "commas or spaces"),
        ("[[1,2,3],[0,2,3],[0,1,3],[0,1,2]]".into(), "each vertex's neighbours"),
        ("2 3\n1 3 4\n1 2 4\n2 3\n".into(), "each vertex's neighbours"),
        ("A B\nB C\nStart End\nC D\nD E\n".into(), "line 3 reads like a heading"),
        ("Nr,van,naar\n1,a,b\n2,b,c\n3,c,a\n".into(), "which two fields"),
        ("Source,Target,Type\na,b,Directed\nb,c,Directed\n".into(), "the graph is directed"),
        ("1-2\n2-3\n".into(), "line 1: an edge is two names"),
        ("source,target\n".into(), "a heading or the only edge"),
        ("1,2\n#N/A,3\n2,3\n".into(), "line 2: #N/A is a spreadsheet's error"),
        (matrix.replacen(",0,", ",,", 1), "seems to name the columns"),
        (matrix.replacen("3,0,0,1", "3,0,NaN,1", 1), "no entry of a matrix"),
    ] {
        place.write("graph", text);
        place.run("count --graph graph").fails(2, &[cause]);
    }
}

#[test]
fn the_names_are_found_in_any_table_of_a_triangle() {
    let place = Place::new();
    for text in [
        "1 2 1 1700000000\n2 3 1 1700000001\n1 3 2 1700000002\n",
        "id,node1,node2\n1,a,b\n2,b,c\n3,c,a\n",
        "\"\",\"V1\",\"V2\"\n\"1\",\"a\",\"b\"\n\"2\",\"b\",\"c\"\n\"3\",\"c\",\"a\"\n",
        "start_time,end_time,from,to\n1,2,a,b\n3,4,b,c\n5,6,c,a\n",
        "source_name,source_id,target_id,target_name\nx,1,2,x\nx,2,3,y\ny,3,1,x\n",
        "source,target\na,\"Gate 1 #2\"\nGate 1 #2,Gate 1 #3\nGate 1 #3,a\n",
        "Start Point,Lands End\nLands End,Hull\nHull,Start Point\n",
        "3\n0 1\n1 2\n2 0\n",
        "Edges\n0 1\n1 2\n2 0\n",
    ] {
        place.write("graph", text);
        let result = place.json("count --graph graph");
        assert_eq!((&result["cells"], &result["solutions"]), (&3.into(), &"6".into()), "{text}");
    }
}

#[test]
fn a_doubtful_reading_is_noted() {
    let place = Place::new();
    for (flag, text, note) in [
        ("--graph", "node1,node2\nNaN,2\n1,3\n2,3\n", "for a vertex, though most names are numbers"),
        ("--graph", "u,v\nx,y\ny,z\nz,x\n", "took line 1 for an edge, though its names do not come again"),
        ("--graph", "a,b\n#1,c\nb,c\n", "took line 2 for a comment"),
        ("--graph", "a b 3\nb c 4\nc a 5\n", "other data on 3 lines"),
        ("--graph", "# Directed graph: roads\n1 2\n2 3\n", "line 1 says that the graph is directed"),
        ("--graph", "graph { a -- b [dir=forward] }", "left out the attribute dir"),
        ("--moves king --clues", "1 2 3\n8 # 4\n7 6 5\n", "took each '#' for an empty cell"),
    ] {
        place.write("file", text);
        let ended = place.succeeds(&format!("count {flag} file"));
        assert!(says(&ended.log, note), "{ended:?}");
    }
}

#[test]
fn a_chess_square_keeps_the_number_beside_it() {
    let place = Place::new();
    let count = |clues: &str| {
        place.write("clues", clues);
        place.run("count 5x5 --moves knight --clues clues --json")
    };
    let between_corners = place.json("count 5x5 --moves knight --start a1 --end e5");
    for clues in ["a1=1\ne5=25\n", "25 e5\n1 a1\n"] {
        assert_eq!(count(clues).json()["puzzle_id"], *present(&between_corners["puzzle_id"]));
    }
    assert_eq!(count("Tour 7: 1. Na1 2. Nb3").json(), count("a1-b3").json());
    count("a0 b3 c1 d3").fails(2, &["a0", "is not a square"]);
    count("a1 b3 7 c1").fails(2, &["numbers do not fit"]);
}

#[test]
fn a_directed_graph_is_refused_unless_its_directions_are_dropped() {
    let place = Place::new().with_fixture("graphs");
    for file in ["directed.dot", "directed.graphml", "directed.d6", "directed-matrix.csv"] {
        place.run(&format!("count --graph {file}")).fails(2, &["directed", "--undirected"]);
        let ended = place.run(&format!("count --graph {file} --undirected --json"));
        assert_eq!(ended.json()["solutions"], "8", "{file}");
        assert!(says(&ended.log, "took 4 directed edges as going both ways"), "{ended:?}");
    }
}

#[test]
fn what_was_read_is_said_before_the_count() {
    let place = Place::new().with_fixture("reported");
    place.write("towns", "Oslo Bergen\nBergen oslo\n");
    for (arguments, words) in [
        ("--graph size-line.txt", "read an edge list, with 10 vertices and 15 edges"),
        ("--graph size-line.txt", "took line 1 for the graph's size"),
        ("--graph towns", "differ only by case"),
        ("--clues holes-in-clue-file.txt --moves king", "holes; name a size"),
        ("--shape shape-decimal-marks.csv --moves wazir", "read a drawing of"),
    ] {
        let ended = place.succeeds(&format!("count {arguments}"));
        assert!(says(&ended.log, words), "{ended:?}");
    }
}

#[test]
fn the_flag_overrides_the_extension() {
    let place = Place::new();
    place.write("path.dot", "1 2 3\n2 3 4\n");
    place.run("count --graph path.dot").fails(2, &["path.dot"]);
    let cells =
        |format: &str| place.json(&format!("count --graph path.dot --graph-format {format}"))["cells"].take();
    assert_eq!(["edges", "adjacency"].map(cells), [3, 4]);
}

#[test]
fn a_grid_with_its_own_holes_is_solved_and_checked_on_that_board() {
    let place = Place::new().with_fixture("reported");
    let puzzle = "--clues holes-in-clue-file.txt --moves king";
    place.write("answer", place.succeeds(&format!("solve {puzzle}")).out);
    assert_eq!(place.json(&format!("check answer {puzzle}"))["grids"][0]["verdict"], "solved");
}

#[test]
fn chess_squares_and_last_name_cells() {
    let place = Place::new();
    let by_numbers = place.json("count 5x6 --moves knight --start 5,1 --end 1,6");
    assert_eq!(place.json("count 5x6 --moves knight --start a1 --end F5"), by_numbers);
    assert_eq!(place.json("count 5x6 --moves knight --start last,1 --end 1,last"), by_numbers);
    place.run("count 5x6 --start g1").fails(2, &["--start", "a1 to f5"]);
}
