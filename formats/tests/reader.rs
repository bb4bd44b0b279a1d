use leapcount_formats::*;
use leapcount_puzzle::{Board, Graph, Grid, Moves};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SOLUTION: [[u32; 5]; 5] =
    [[1, 24, 14, 2, 25], [16, 21, 5, 8, 20], [13, 10, 18, 23, 11], [4, 7, 15, 3, 6], [17, 22, 12, 9, 19]];

type Game = ((usize, usize), Vec<(u32, u32)>);

fn rectangle(rows: usize, columns: usize) -> Board {
    Board::Grid(Grid::rectangle(rows, columns, Moves::default()).unwrap())
}

fn read(bytes: impl AsRef<[u8]>, board: Option<&Board>) -> Result<Vec<Game>, String> {
    let games =
        Document::decode(bytes.as_ref()).and_then(|document| read_games(&document, board, &Moves::default()));
    let game = |(board, written): (Board, Written)| {
        let mut marks: Vec<_> =
            written.marks.into_iter().map(|mark| (mark.number, mark.cell.unwrap_or(u32::MAX))).collect();
        marks.sort();
        (if let Board::Grid(grid) = board { (grid.rows(), grid.columns()) } else { (0, 0) }, marks)
    };
    Ok(games.map_err(|error| error.to_string())?.into_iter().map(game).collect())
}

fn cells(length: u32) -> impl Iterator<Item = u32> {
    (1..=length)
        .map(|number| SOLUTION.as_flattened().iter().position(|&other| other == number).unwrap() as u32)
}

fn game(length: u32) -> Game {
    ((5, 5), (1..).zip(cells(length)).collect())
}

/// `frame` is what stands before, between and after a row's entries.
fn grid(
    length: u32,
    empty: &str,
    entry: impl Fn(u32) -> String,
    [before, between, after]: [&str; 3],
) -> String {
    let row = |(index, row): (usize, &[u32; 5])| {
        let entries = row.map(|number| if number <= length { entry(number) } else { empty.into() });
        format!(
            "{}{}{after}",
            before.replace('@', &(index + 1).to_string()).replace('%', &"ABCDE"[index..=index]),
            entries.join(between)
        )
    };
    SOLUTION.iter().enumerate().map(row).collect()
}

#[test]
fn every_way_to_write_a_grid_gives_the_same_game() {
    let plain = |number: u32| number.to_string();
    for length in [25, 24, 17] {
        let with = |empty, frame| grid(length, empty, plain, frame);
        let wide = |empty, frame| grid(length, empty, |number| format!("{number:3}"), frame);
        for text in [
            with(".", ["", " ", "\n"]),
            with("x", ["\t", "\t", "\t\r\n"]),
            with("0", ["", ", ", "\r"]),
            with("-", ["", "  ", "\n\n"]),
            with("", ["", ",", "\n"]),
            with("", ["", ";", ";\n"]),
            with("\"\"", ["", "\t", "\n"]),
            with("?", ["", " ", ";\n"]),
            with("_", ["Row @: ", " ", "\n"]).replace("Row ", ""),
            with(".", ["% | ", " ", " |\n"]),
            with("-1", ["[", "][", "]\n"]),
            format!(",0,1,2,3,4\n{}", with("", ["@,", ",", "\n"])),
            format!("   1  2  3  4  5\n{}", wide("  .", ["@", "", "\n"])),
            format!("board = [{}]", with("None", ["[", ", ", "], "])),
            format!(
                "array([{}], dtype=int32)",
                wide("  0", ["[", ",", "],\n       "]).trim_end_matches([',', '\n', ' '])
            ),
            format!(
                "\\begin{{array}}{{|c|c|}}\n\\hline\n{}\\end{{array}}",
                with("", ["", " & ", " \\\\ \\hline\n"])
            ),
            format!("┌───┬───┐\n{}", wide("   ", ["│", "│", "│\n├───┼───┤\n"])),
            format!("+---+\n{}", wide("   ", ["|", "|", "|\n+---+\n"])),
            format!("| | | | | |\n| --- | --- | --- | --- | --- |\n{}", with(" ", ["| ", " | ", " |\n"])),
            format!(
                "Solution 1 found after 12 s:\n```\n{}```\n25\nDone (25 moves)",
                with(".", ["", " ", "\n"])
            ),
            format!("5 5\n{}", with(".", ["", " ", "\n"])),
            wide("   ", ["", "", "\n"]),
            with(".", ["", " ", "\n"]).replace("\n13", "\n  \n13").replace('1', "１"),
            with("", ["", ",", "\n"]) + "Total,79,64,45,81\n",
            grid(length, "  ", |number| format!("{number:2}"), ["", "", "\n"]),
            grid(length, ".", |number| format!("{}", number - 1), ["", " ", "\n"]),
            grid(length, "", |number| format!("{number},0"), ["", ";", "\n"]),
            grid(length, ".", |number| format!("\x1b[1;31m{number}\x1b[0m"), ["", " ", "\n"]),
        ] {
            assert_eq!(read(&text, None), Ok(vec![game(length)]), "\n{text}");
            assert_eq!(read(&text, Some(&rectangle(5, 5))), Ok(vec![game(length)]), "\n{text}");
        }
    }
}

#[test]
fn every_way_to_list_a_game_gives_the_same_game() {
    let list =
        |item: &dyn Fn(u32) -> String, between: &str| cells(25).map(item).collect::<Vec<_>>().join(between);
    let pair = |first: u32, [open, close]: [&'static str; 2]| {
        move |cell: u32| format!("{open}{},{}{close}", cell / 5 + first, cell % 5 + first)
    };
    let path: Vec<i32> = cells(25).map(|cell| cell as i32).collect();
    let directions = |names: [&str; 9], between: &str| {
        let name = |step: &[i32]| {
            names[(3 * (step[1] / 5 - step[0] / 5).signum() + (step[1] % 5 - step[0] % 5).signum() + 4)
                as usize]
        };
        path.windows(2).map(name).collect::<Vec<_>>().join(between)
    };
    for text in [
        list(&pair(1, ["(", ")"]), " -> "),
        list(&pair(0, ["(", ")"]), ",\n"),
        list(&pair(1, ["", ""]), " "),
        format!("row,col\n{}", list(&pair(0, ["", ""]), "\n")),
        format!("{{\"paths\":[[{}]],\"status\":\"solved\"}}", list(&pair(1, ["[", "]"]), ",")),
        format!("path = [{}]", list(&|cell| cell.to_string(), ", ")),
        list(&|cell| (cell + 1).to_string(), "\n"),
        SOLUTION.as_flattened().iter().map(|number| format!("{number} ")).collect(),
        format!(
            "Start at (1, 1)\n{}",
            directions(
                ["up left", "up", "up right", "left", "", "right", "down left", "down", "down right"],
                ", "
            )
        ),
        format!(
            "start 0,0: {}",
            directions(["north-west", "North", "northeast", "west", "", "east", "SW", "s", "SE"], "\n")
        ),
        directions(["↖", "↑", "↗", "←", "", "→", "↙", "↓", "↘"], " "),
    ] {
        assert_eq!(read(&text, None), Ok(vec![game(25)]), "\n{text}");
    }
}

#[test]
fn several_grids_are_told_apart() {
    let [spaced, csv] =
        [" ", ","].map(|between| grid(25, "", |number| number.to_string(), ["", between, "\n"]));
    for text in [
        format!("{spaced}\n{csv}"),
        format!("{spaced}next:\n{spaced}"),
        spaced.repeat(2),
        format!("{csv},,,,\n{csv}"),
        format!("{spaced}-----\n{spaced}"),
    ] {
        assert_eq!(read(&text, None), Ok(vec![game(25); 2]), "\n{text}");
    }
}

#[test]
fn what_cannot_be_known_is_said_and_not_guessed() {
    let dots = grid(17, ".", |number| format!("{number:2}"), ["", " ", "\n"]);
    for (text, words) in [
        (dots.replace("10", "1O"), "line 3: \"1O\" is not a number"),
        (dots.replace("13 ", ""), "line 3: it has 4 entries"),
        (",,,,,\n,1,,,2,\n,,,,,\n,,3,,,\n".into(), "ambiguous"),
        ("N E E S W".into(), "no start"),
        ("start 1,1\nE S W sideways N".into(), "\"sideways\" is not a direction"),
        ("(1,1) (1,4) (1,7) (1,10) (1,13) (4,13)".into(), "name the size"),
        (dots.replacen('.', "_", 1), "in two ways"),
        (",1,,,2\n,,,,\n1O,,,,\n,,,,3\n,,,,".into(), "\"1O\" is not a number"),
        (";;;\n-".into(), "no grid"),
        ("hello".into(), "no grid"),
        (format!("{}\n", "1 ".repeat(2000)).repeat(3), "too large"),
        ("PK\x03\x04 and nothing more".into(), "not a readable"),
    ] {
        let error = read(&text, None).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_few_numbers_on_a_sheet_stay_where_they_are() {
    assert_eq!(read("1,3,2,,\n6,5,4,,\n,,,,\n,,,,\n,,,,", None).unwrap()[0].0, (5, 5));
    assert!(read("1\t\t\t2", Some(&rectangle(10, 10))).unwrap_err().contains("1x4"));
}

fn reads_or_explains(bytes: &[u8]) -> bool {
    let graph = Board::Graph(Graph::new(&[("A", "B"), ("B", "1")], &[], false).unwrap());
    let text = Document::decode(bytes).map(|document| document.text).unwrap_or_default();
    let others = [read_shape(&text, None).err(), read_graph(&text, true).err()]
        .map(|error| error.map(|error| error.to_string()));
    let games = [None, Some(&rectangle(5, 5)), Some(&graph)].map(|board| read(bytes, board).err());
    games.into_iter().chain(others).flatten().all(|error| error.contains(';'))
}

/// Mutates the sample files. `FUZZ_ROUNDS` makes it run longer.
#[test]
fn no_damaged_file_makes_a_reader_panic() {
    let folder =
        |name| std::fs::read_dir(format!("{}/../tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let files = ["inputs", "reported", "graphs"].into_iter().flat_map(folder);
    let mut samples: Vec<Vec<u8>> = files.map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    samples.sort();
    let words = [
        "\n",
        "\n\n",
        " ",
        "\t",
        ",",
        "|",
        "(",
        "]",
        "0",
        "1",
        "4294967295",
        "-",
        ".",
        "é",
        "→",
        "\\",
        "=",
        "A=",
        "start ",
        "---",
        "\x1b[",
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap()) {
        let mut bytes = rng.choice(&samples).unwrap().clone();
        for _ in 0..rng.usize(1..8) {
            let start = rng.usize(..=bytes.len());
            let end = bytes.len().min(start + [0, 1, 3, 40, 400][rng.usize(..5)]);
            let other = rng.choice(&samples).unwrap();
            let insert = if rng.u8(..5) == 0 {
                &other[rng.usize(..other.len())..]
            } else {
                rng.choice(words).unwrap().as_bytes()
            };
            bytes.splice(start..end, insert.iter().copied());
        }
        let is_fine = std::panic::catch_unwind(|| reads_or_explains(&bytes));
        assert!(is_fine.unwrap_or(false), "{:?}", String::from_utf8_lossy(&bytes));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_makes_a_reader_panic(text in "[#.x0-9 ,;|\t\r\npeNS=A\"é()-]{0,60}", bytes: Vec<u8>) {
        prop_assert!(reads_or_explains(text.as_bytes()) && reads_or_explains(&bytes));
    }

    #[test]
    fn whatever_is_written_reads_back(rows in 1..8usize, columns in 1..8usize, seed: u64, share in 0.0..1.3) {
        let (board, mut path) = (rectangle(rows, columns), (0..(rows * columns) as u32).collect::<Vec<_>>());
        fastrand::Rng::with_seed(seed).shuffle(&mut path);
        path.truncate((share * path.len() as f64) as usize);
        for write in [write_path, write_csv, write_markdown] {
            let (text, game) = (write(&board, &path), ((rows, columns), (1..).zip(path.clone()).collect::<Vec<_>>()));
            prop_assert_eq!(read(&text, Some(&board)), Ok(vec![game.clone()]), "\n{}", text);
            prop_assert_eq!(read(format!("{text}\n{text}"), Some(&board)), Ok(vec![game; 2]), "\n{}", text);
        }
    }

    #[test]
    fn any_vertex_names_read_back(names in prop::collection::btree_set("[a-c1=+@|,;\"'\\\\<é]([a-c= ,|]{0,3}[a\"=])?", 2..6)) {
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let board = Board::Graph(Graph::new(&[], &names, false).unwrap());
        let path: Vec<u32> = (0..names.len() as u32).rev().collect();
        for write in [write_path, write_csv, write_markdown] {
            let text = write(&board, &path);
            prop_assert_eq!(read(&text, Some(&board)), Ok(vec![((0, 0), (1..).zip(path.clone()).collect())]), "\n{}", text);
        }
        prop_assert!(write_csv(&board, &path).lines().all(|line| !line.trim_start_matches('"').starts_with(['=', '+', '@'])));
    }
}

/// Found by fuzzing.
#[test]
fn a_librarys_error_passes_no_control_character_on() {
    let error = GraphReader::new().read("<graphml></graphml \u{1b}[2J\nC>").err().unwrap().to_string();
    assert!(error.contains("it is not XML") && !error.contains(char::is_control), "{error:?}");
}
