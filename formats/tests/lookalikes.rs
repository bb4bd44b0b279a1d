//! Files that look like another graph or board than they mean. In the texts, `/` ends a line.

use leapcount_formats::*;
use leapcount_puzzle::{Board, Grid, Moves};

fn graph(text: &str) -> Result<ReadGraph, FormatError> {
    GraphReader::new().read(&text.replace('/', "\n").replace('\\', "/"))
}

fn size(text: &str) -> (usize, usize) {
    let graph = graph(text).unwrap_or_else(|error| panic!("{text}: {error}")).graph;
    (graph.names().len(), graph.edges().len())
}

fn refused(text: &str, cause: &str) {
    let error = graph(text).expect_err(text).to_string();
    assert!(error.contains(cause), "{text}: {error}");
}

#[test]
fn the_first_weights_of_a_matrix_are_not_its_names() {
    for text in [
        "0 10 15 20/10 0 35 25/15 35 0 30/20 25 30 0",
        "inf 10 15 20/10 inf 35 25/15 35 inf 30/20 25 30 inf",
        "- 10 15 20/10 - 35 25/15 35 - 30/20 25 30 -",
        "1 2 3 4/2 1 3 4/3 1 2 4/4 1 2 3",
        "0,1,2,3/1,2,3/2,3/3",
        ",1,2,3,4/1,0,5,6,7/2,5,0,8,9/3,6,8,0,2/4,7,9,2,0",
        ",1,2,3,4/1,,1,1,1/2,1,,1,1/3,1,1,,1/4,1,1,1,",
    ] {
        assert_eq!(size(text), (4, 6), "{text}");
    }
    assert_eq!(size("0 0 4 9/0 0 7 0/4 7 0 8/9 0 8 0"), (4, 4));
    assert_eq!(size("1 2 3 4 5/2 1 3 5/3 1 2 4/4 1 3 5/5 1 2 4"), (5, 8));
    refused(",10,15,20/10,,35,25/15,35,,30/20,25,30,", "names the columns or holds weights");
    refused("0 1 2 3/1 0 1 1/2 1 0 1/3 1 1 0", "names the columns or holds weights");
    refused("0 5 0/0 0 7/2 0 0", "directed");
}

#[test]
fn a_ring_of_four_is_found_among_signs_and_other_columns() {
    for text in [
        "1 2,/2 3,/3 4,/4 1",
        "A B/B C/C, D/D A",
        r#""A","B" # first/"B","C"/"C","D"/"D","A""#,
        "A — B/B — C/C — D/D — A",
        "A <--> B/B <--> C/C <--> D/D <--> A",
        ",a,b/0,1,2/2,2,3/3,3,4/5,4,1",
        ",0,1/0,0,1/1,1,2/2,2,3/3,3,0",
        "weight,i,j/3,1,2/2,2,3/2,3,4/1,4,1",
        "0,1/A,B/B,C/C,D/D,A",
        "1 2 3/2 3 9/3 4 1/4 1 2",
        "4 4/1 2 3/2 3 1/3 4 1/4 1 2",
        "source,target,via/A,B,C/B,C,D/C,D,A/D,A,B",
        "C C#/C# D/D D#/D# C",
        "{} {1}/{1} {1,2}/{1,2} {2}/{2} {}",
    ] {
        assert_eq!(size(text), (4, 4), "{text}");
    }
    assert_eq!(size("4/3/0 1/1 2/2 3"), (4, 3));
    assert_eq!(size("6 5/5 4/4 3/3 2/2 1/1 0").0, 6);
}

#[test]
fn a_name_that_holds_more_than_a_name_is_refused() {
    for (text, cause) in [
        ("A,B #first/B,C/C,D/D,A", "one with a comment"),
        ("A B#first/B C/C D/D A", "one with a comment"),
        (r"A,B/B,C \\ x/C,D/D,A", "one with a comment"),
        ("A -> B, D/B -> A, C/C -> B, D/D -> A, C", "a name or an edge"),
        (r#"node,neighbors/A,"B,D"/B,"A,C"/C,"B,D"/D,"A,C""#, "a list of vertices"),
        ("(0, 0),(1, 0),7/(0, 0),(1, 1),8", "it is ambiguous"),
        ("0 2/1 {}/2 {}/1 1/2 {}/2 0", "an edge's data"),
        ("a 2/b {'weight': 6}/c {'weight': 2}/b 1/c {'weight': 1}/c 0", "an edge's data"),
    ] {
        refused(text, cause);
    }
}

#[test]
fn a_table_whose_names_may_be_in_other_columns_is_refused() {
    for text in [
        "A to B/B to C/C to D/D to A",
        "1 to 2/2 to 3/3 to 4/4 to 1",
        "e 1 2/e 2 3/e 3 4/e 4 1",
        "- A B/- B C/- C D/- D A",
        "0,A,B/1,B,C/2,C,D/3,D,A",
        "0,A,C/1,A,D/2,B,C/3,B,D",
        "0,1,2/1,1,3/2,2,3/3,3,4/4,1,4",
        "cost,x,y/3,1,2/2,2,3/2,3,4/1,4,1",
        "node,n1,n2/A,B,D/B,A,C/C,B,D/D,A,C",
        "node,neighbor1,neighbor2,neighbor3/1,2,3,4/2,1,3,4/3,1,2,4/4,1,2,3",
        r#""V1" "V2"/"1" 1 2/"2" 1 3/"3" 2 3/"4" 3 4/"5" 1 4"#,
        r#""from" "to"/"1" 1 2/"2" 1 3/"3" 2 3/"4" 3 4/"5" 1 4"#,
        "   0  1/0  a  b/1  b  c/2  c  a",
    ] {
        refused(text, "it is ambiguous");
    }
    refused("1 A/2 B/3 C/#/1 2/2 3/3 1", "line 4: it ends a list of vertices");
    refused("%%MatrixMarket matrix coordinate pattern symmetric/4 4 5/2 1/3 2/4 3", "complete the file");
}

#[test]
fn what_may_be_a_mistake_is_noted() {
    for (text, note) in [
        ("A B/B\u{200b} C/C A", "differ only by"),
        ("0,1/0,3/1,2/2,3", "only numbers the columns"),
        ("id,node1,node2/1,a,b/2,b,c", "took fields 2 and 3"),
    ] {
        let notes = graph(text).unwrap().notes.concat();
        assert!(notes.contains(note), "{text}: {notes}");
    }
}

fn game(text: &str, board: Option<&Board>) -> (usize, Written) {
    let document = Document::decode(text.replace('/', "\n").as_bytes()).unwrap();
    let (board, written) = read_games(&document, board, &"king".parse().unwrap()).unwrap().remove(0);
    (board.cell_count(), written)
}

#[test]
fn a_repeated_sign_differs_from_a_single_one_if_the_last_number_says_so() {
    let hidato = ".. .. 5 ./1 .. .. ../.. 12 .. 8/. 14 .. ..";
    assert_eq!([game(hidato, None).0, game(&hidato.replace('.', "-"), None).0], [14, 14]);
    assert_eq!(game("1 2 . ../.. 3 . ./. . .. ./. . . .", None).0, 16);
    let (cells, written) = game(",,5,/1,,,/,12,,8/,14,,", None);
    assert!(cells == 16 && written.notes.concat().contains("the highest number is 14, of 16 cells"));
}

#[test]
fn one_chess_square_with_its_number_is_a_clue() {
    let marks = game("a1=1", Some(&Grid::rectangle(5, 5, Moves::default()).unwrap().into())).1.marks;
    assert_eq!((marks.len(), marks[0].number, &marks[0].cell), (1, 1, &Ok(20)));
}

#[test]
fn only_titles_are_left_out_above_a_drawing() {
    let shape = |text: &str| read_shape(&text.replace('/', "\n"), None).map_err(|error| error.to_string());
    assert_eq!(shape("Report,,/,,/My board,,/,,/1,1,1/1,0,1"), shape("###/#.#"));
    assert!(shape("inf,1.0,1.0/1.0,1.0,1.0/1.0,1.0,1.0").unwrap_err().contains("a title or a row"));
    assert!(shape(&"#".repeat(30_000)).unwrap_err().contains("too large"));
}

#[test]
fn each_promised_encoding_gives_the_same_text() {
    let text = "Köln,Malmö\nMalmö,São Paulo\nSão Paulo,Besançon\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect()
    };
    let windows_1252 = text.chars().map(|mark| u8::try_from(mark).unwrap()).collect();
    for bytes in [text.as_bytes().to_vec(), windows_1252, utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(Document::decode(&bytes).unwrap().text, text);
    }
}
