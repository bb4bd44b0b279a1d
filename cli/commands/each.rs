//! `count --each`: one result for each graph of a stream, in its order.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use leapcount_engine::{Count as Counted, Crew, Options, Puzzle};
use leapcount_report::numbers::counted;
use leapcount_report::remedies::with_flags;
use leapcount_shared::formats::{GraphStream, StreamedGraph};

use super::count::{describe, fields};
use crate::arguments::Count;
use crate::failure::{Done, Failure};
use crate::files::{in_file, open};
use crate::output::progress::watched;
use crate::output::{self, Output};
use crate::puzzle_files::say_of_graph;

/// A graph this small takes milliseconds at most, so each thread counts its own.
const SMALL_VERTICES: usize = 14;
const SMALL_GRAPHS_AT_ONCE: usize = 256;
/// A signal ends the process at once, since every finished result is already printed.
static NEVER: AtomicBool = AtomicBool::new(false);

struct Counter<'a> {
    arguments: &'a Count,
    path: &'a Path,
    output: Output,
    options: Options<'static>,
}

pub(super) fn count(arguments: &Count, output: Output) -> Done {
    let path = arguments.puzzle.graph.as_deref().expect("the flag requires a graph");
    let counter = Counter { arguments, path, output, options: arguments.counting.options() };
    let mut stream = GraphStream::new(arguments.puzzle.graph_reader(), open(path)?);
    let (mut small, mut graphs) = (Vec::new(), 0u64);
    while let Some(graph) = stream.next() {
        graphs += 1;
        let is_small = |graph: &StreamedGraph| graph.read.graph.names().len() <= SMALL_VERTICES;
        let other = match graph {
            Ok(graph) if is_small(&graph) => {
                small.push(graph);
                None
            }
            other => Some(other),
        };
        if other.is_none() && small.len() < SMALL_GRAPHS_AT_ONCE && stream.has_a_line_ready() {
            continue;
        }
        let mut has_reader = counter.print_small(std::mem::take(&mut small))?;
        if let Some(graph) = other.filter(|_| has_reader) {
            has_reader = counter.print_large(graph.map_err(|error| in_file(path, with_flags(&error)))?)?;
        }
        if !has_reader {
            return Ok(());
        }
    }
    counter.print_small(small)?;
    tracing::info!("{}: counted {}", path.display(), counted(graphs, "graph"));
    Ok(())
}

impl Counter<'_> {
    /// False if the reader has gone.
    fn print_small(&self, graphs: Vec<StreamedGraph>) -> Done<bool> {
        let (crew, alone) =
            (Crew::new(self.arguments.counting.threads.get(), &NEVER), self.options.clone().threads(1));
        let mut text = String::new();
        for line in crew.map(graphs, |graph| self.line_of(graph, |puzzle| Ok(alone.count(puzzle)?))) {
            match line {
                Ok(line) => text += &line,
                Err(failure) => return output::write(&text).and(Err(failure)),
            }
        }
        output::write(&text)
    }

    fn print_large(&self, graph: StreamedGraph) -> Done<bool> {
        output::write(&self.line_of(graph, |puzzle| {
            watched(self.options.clone(), &NEVER, describe, "interrupted", |options| options.count(puzzle))
        })?)
    }

    fn line_of(&self, graph: StreamedGraph, count: impl FnOnce(&Puzzle) -> Done<Counted>) -> Done<String> {
        let StreamedGraph { line, code, read } = graph;
        let place = || format!("{}: line {line}", self.path.display());
        match code {
            Some(_) => read.notes.iter().for_each(|note| tracing::info!("{}: {note}", place())),
            None => say_of_graph(self.path, &read),
        }
        let in_place = |failure: Failure| failure.within(&place());
        let puzzle = self.arguments.puzzle.rules.puzzle(read.graph.into(), Vec::new()).map_err(in_place)?;
        let count = count(&puzzle).map_err(in_place)?;
        if !self.output.json {
            let cycles = count.cycles().map_or(String::new(), |cycles| format!("\t{cycles}"));
            return Ok(format!("{}\t{}{cycles}\n", code.as_deref().unwrap_or("-"), count.solutions()));
        }
        let mut fields = fields(&puzzle, count.method(), count.summary());
        (fields["line"], fields["graph6"]) = (line.into(), code.into());
        Ok(format!("{fields}\n"))
    }
}
