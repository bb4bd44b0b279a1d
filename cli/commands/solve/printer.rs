//! Prints paths as a search finds them, so that a long list needs no memory.

use std::cell::{Cell, RefCell};
use std::io;
use std::ops::ControlFlow;

use leapcount_game::listing::Show;
use leapcount_report::json;
use leapcount_shared::formats::{Picture, write_csv, write_markdown, write_path};
use leapcount_shared::{Path, Puzzle};
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::arguments::Format;
use crate::failure::Done;
use crate::output::{self, Output};

/// What is known once a search is over.
pub(super) struct Closing<F> {
    /// In JSON, they follow the paths.
    pub(super) fields: F,
    /// How the command ends, if all could be printed.
    pub(super) exit: Done,
}

/// A `search` that fails before its first path leaves standard output empty.
pub(super) fn print_paths<F: Serialize>(
    puzzle: &Puzzle,
    format: Format,
    output: Output,
    search: impl FnOnce(Show<'_>) -> Done<Closing<F>>,
) -> Done {
    let write = match format {
        _ if output.json => return print_json(puzzle, search),
        Format::Svg => return print_picture(puzzle, search),
        Format::Grid => write_path,
        Format::Csv => write_csv,
        Format::Markdown => write_markdown,
    };
    let mut separator = "";
    let text_of = |path: Path| {
        let text = format!("{separator}{}", write(puzzle.board(), &path));
        separator = "\n";
        text
    };
    print_each(search, text_of)?.exit
}

/// Runs the search, and prints the text of each path. A reader that has gone ends it quietly.
fn print_each<T>(
    search: impl FnOnce(Show<'_>) -> Done<T>,
    mut text_of: impl FnMut(Path) -> String,
) -> Done<T> {
    let mut has_reader = Ok(true);
    let ended = search(&mut |path| {
        has_reader = output::write(&text_of(path));
        if matches!(has_reader, Ok(true)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    has_reader.and(ended)
}

/// A picture's size comes first in its file, so it cannot be printed until every path is known.
fn print_picture<F>(puzzle: &Puzzle, search: impl FnOnce(Show<'_>) -> Done<Closing<F>>) -> Done {
    let mut paths = Vec::new();
    let closing = search(&mut |path| {
        paths.push(path);
        ControlFlow::Continue(())
    })?;
    let pictures: Vec<Picture<'_>> =
        paths.iter().map(|path| Picture { board: puzzle.board(), clues: puzzle.clues(), path }).collect();
    if !pictures.is_empty() {
        output::write(&Picture::svg_of_all(&pictures))?;
    }
    closing.exit
}

#[derive(Serialize)]
struct PathsAndFields<'a, P, F> {
    paths: P,
    /// Set while `paths` is serialised.
    #[serde(flatten)]
    fields: &'a RefCell<Option<F>>,
}

/// The search runs inside the serialiser, whose text is taken and printed after each path.
fn print_json<F: Serialize>(puzzle: &Puzzle, search: impl FnOnce(Show<'_>) -> Done<Closing<F>>) -> Done {
    let (unprinted, fields) = (Unprinted::default(), RefCell::new(None));
    let mut searched = Ok(Ok(()));
    let paths = LazyList::new(|push| {
        let text_of = |path: Path| {
            push(json::path(puzzle.board(), &path));
            unprinted.take()
        };
        searched = print_each(search, text_of).map(|closing| {
            fields.replace(Some(closing.fields));
            closing.exit
        });
    });
    serde_json::to_writer(&unprinted, &PathsAndFields { paths, fields: &fields })
        .expect("the fields are an object, and memory takes any text");
    let exit = searched?;
    output::write(&(unprinted.take() + "\n"))?;
    exit
}

/// A list whose items are made while it is serialised, which it can be only once.
struct LazyList<F>(Cell<Option<F>>);

impl<F: FnOnce(&mut dyn FnMut(Value))> LazyList<F> {
    fn new(make_items: F) -> Self {
        Self(Cell::new(Some(make_items)))
    }
}

impl<F: FnOnce(&mut dyn FnMut(Value))> Serialize for LazyList<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let make_items = self.0.take().expect("it is serialised once");
        let (mut list, mut written) = (serializer.serialize_seq(None)?, Ok(()));
        make_items(&mut |item| {
            if written.is_ok() {
                written = list.serialize_element(&item);
            }
        });
        written.and_then(|()| list.end())
    }
}

/// JSON that is serialised, and not yet printed.
#[derive(Default)]
struct Unprinted(RefCell<Vec<u8>>);

impl Unprinted {
    fn take(&self) -> String {
        String::from_utf8(self.0.take()).expect("JSON is UTF-8")
    }
}

impl io::Write for &Unprinted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
