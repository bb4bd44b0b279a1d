//! Gathers a graph's names and edges, within the limits, and says what looks wrong with them.

use std::borrow::Cow;

use leapcount_puzzle::{Cell, Graph};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::words::is_whole_number;
use crate::error::{FormatError, FormatErrorKind};
use crate::read::document::narrow;
use crate::read::notes::{counted, shown};

/// As they are written, so repeats count too.
const MOST_EDGES: usize = 5_000_000;
/// Of all the names together.
const MOST_NAME_BYTES: usize = 32 << 20;
/// With more names than this that are no numbers, they are no accident.
const MOST_STRAY_WORDS: usize = 2;
/// The soft hyphen and the marks of no width, which come with text that is copied from a page.
const UNSEEN: [char; 7] = ['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{200f}', '\u{2060}'];

#[derive(Default)]
pub(super) struct Collector {
    /// By index, in the order in which they came.
    names: Vec<Name>,
    /// The index of each name that is a small number. Most are, and a table is far quicker than a hash.
    numbers: Vec<Option<Cell>>,
    words: FxHashMap<Box<str>, Cell>,
    name_bytes: usize,
    edges: Vec<(Cell, Cell)>,
    /// Edges that lead only from the first vertex to the second.
    arcs: Vec<(Cell, Cell)>,
    loops: usize,
    notes: Vec<String>,
}

#[derive(Clone, Copy)]
enum Name {
    Number(u32),
    /// Its text is a key of `words`.
    Word,
}

/// The number, if the name is just how that number is printed.
fn small_number(name: &str) -> Option<usize> {
    let is_plain = name.len() <= 7 && (name == "0" || name.starts_with(|mark| matches!(mark, '1'..='9')));
    name.parse().ok().filter(|&number| is_plain && number <= 2 * Graph::MAX_VERTICES)
}

fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

fn too_large(what: String) -> FormatError {
    FormatError::new(FormatErrorKind::TooLarge, format!("it has over {what}; give a smaller graph"))
}

impl Collector {
    /// Refuses by a rough count, long before the edges themselves would pass the limit.
    pub(super) fn admit_edges(roughly: usize) -> Result<(), FormatError> {
        match roughly > MOST_EDGES + MOST_EDGES / 100 {
            true => Err(too_large(format!("{MOST_EDGES} edges"))),
            false => Ok(()),
        }
    }

    /// For a format with an edge on each line.
    pub(super) fn admit_lines(text: &str) -> Result<(), FormatError> {
        let begins_an_entry = |pair: &&[u8]| pair[0] == b'\n' && pair[1].is_ascii_alphanumeric();
        Self::admit_edges(text.as_bytes().windows(2).filter(begins_an_entry).count())
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub(super) fn notes_so_far(&self) -> usize {
        self.notes.len()
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.names.len()
    }

    /// As written, with loops and repeats.
    pub(super) fn edge_count(&self) -> usize {
        self.edges.len() + self.arcs.len() + self.loops
    }

    pub(super) fn find(&self, name: &str) -> Option<Cell> {
        match small_number(name) {
            Some(number) => *self.numbers.get(number)?,
            None if name.len() > 3 * Graph::MAX_NAME_BYTES => None,
            None => self.words.get(&*composed(name)).copied(),
        }
    }

    /// The names that are not small numbers, in no order.
    pub(super) fn words(&self) -> impl Iterator<Item = (&str, Cell)> {
        self.words.iter().map(|(name, &cell)| (&**name, cell))
    }

    /// For each vertex, on how many edges it was written.
    pub(super) fn times_written(&self) -> Vec<u32> {
        let mut times = vec![0; self.names.len()];
        let ends = self.edges.iter().chain(&self.arcs).flat_map(|&(from, to)| [from, to]);
        ends.for_each(|end| times[end as usize] += 1);
        times
    }

    /// The least and the greatest name, if all are numbers.
    pub(super) fn range_of_numbers(&self) -> Option<(usize, usize)> {
        let least = self.numbers.iter().position(Option::is_some).filter(|_| self.words.is_empty())?;
        Some((least, self.numbers.len() - 1))
    }

    /// Whether these two are joined, either way round.
    pub(super) fn are_joined(&self, a: Cell, b: Cell) -> bool {
        self.edges.contains(&(a, b)) || self.edges.contains(&(b, a))
    }

    pub(super) fn vertex(&mut self, name: &str) -> Result<Cell, FormatError> {
        if let Some(number) = small_number(name) {
            return self.numbered(number);
        }
        if let Some(index) = self.find(name) {
            return Ok(index);
        }
        if name.is_empty() || name.len() > Graph::MAX_NAME_BYTES || name.contains(char::is_control) {
            let text = format!(
                "the vertex name {} is not printable text of 1 to {} bytes; rename it, or close its quotes",
                shown(name),
                Graph::MAX_NAME_BYTES
            );
            return Err(FormatError::new(FormatErrorKind::BadBoard, text));
        }
        self.name_bytes += name.len();
        if self.name_bytes > MOST_NAME_BYTES {
            return Err(too_large(format!("{} MiB of names", MOST_NAME_BYTES >> 20)));
        }
        let index = self.add(Name::Word)?;
        self.words.insert(composed(name).into(), index);
        Ok(index)
    }

    /// The vertex whose name is this number, which is at most twice the limit of vertices.
    pub(super) fn numbered(&mut self, number: usize) -> Result<Cell, FormatError> {
        if self.numbers.len() <= number {
            self.numbers.resize(number + 1, None);
        }
        if self.numbers[number].is_none() {
            self.numbers[number] = Some(self.add(Name::Number(number as u32))?);
        }
        Ok(self.numbers[number].expect("it has been added"))
    }

    /// Adds so many vertices, named from `first` on.
    pub(super) fn all_numbered(&mut self, first: usize, count: usize) -> Result<(), FormatError> {
        if count > Graph::MAX_VERTICES {
            return Err(too_large(format!("{} vertices", Graph::MAX_VERTICES)));
        }
        (first..first + count).try_for_each(|number| self.numbered(number).map(drop))
    }

    fn add(&mut self, name: Name) -> Result<Cell, FormatError> {
        if self.names.len() == Graph::MAX_VERTICES {
            return Err(too_large(format!("{} vertices", Graph::MAX_VERTICES)));
        }
        self.names.push(name);
        Ok(self.names.len() as Cell - 1)
    }

    pub(super) fn join(&mut self, from: Cell, to: Cell, is_directed: bool) -> Result<(), FormatError> {
        match is_directed {
            _ if self.edge_count() == MOST_EDGES => return Err(too_large(format!("{MOST_EDGES} edges"))),
            _ if from == to => self.loops += 1,
            true => self.arcs.push((from, to)),
            false => self.edges.push((from, to)),
        }
        Ok(())
    }

    /// For a format that may list each edge from one end only: if no arc has its reverse, they become edges.
    pub(super) fn allow_one_end_only(&mut self) -> bool {
        self.arcs.sort_unstable();
        let is_one_end_only = !self.arcs.is_empty() && one_way(&self.arcs).count() == self.arcs.len();
        if is_one_end_only {
            self.edges.append(&mut self.arcs);
        }
        is_one_end_only
    }

    /// How many different pairs are joined, if each is written both ways round.
    pub(super) fn pairs_if_all_written_twice(&mut self) -> Option<usize> {
        self.edges.sort_unstable();
        one_way(&self.edges).next().is_none().then_some(self.edges.len() / 2 + self.loops)
    }

    pub(super) fn finish(
        mut self,
        apart: bool,
        drops_directions: bool,
    ) -> Result<(Graph, Vec<String>), FormatError> {
        if self.names.is_empty() {
            let text = "it holds no graph; write the two names of an edge on each line";
            return Err(FormatError::new(FormatErrorKind::Malformed, text));
        }
        let text_of =
            |name: &Name| if let Name::Number(number) = name { number.to_string() } else { String::new() };
        let mut names: Vec<String> = self.names.iter().map(text_of).collect();
        let has_words = !self.words.is_empty();
        std::mem::take(&mut self.words)
            .into_iter()
            .for_each(|(word, index)| names[index as usize] = word.into());
        self.settle_directions(&names, drops_directions)?;
        if has_words {
            self.note_lookalikes(&names)?;
            self.note_words_among_numbers(&names);
        }
        if self.loops > 0 {
            self.note(format!("left out {} from a vertex to itself", counted(self.loops, "edge")));
        }
        let written = self.edges.len();
        let graph = Graph::indexed(names, self.edges, apart)?;
        if written > graph.edges().len() {
            let repeats = counted(written - graph.edges().len(), "edge");
            self.notes.push(format!("left out {repeats} between vertices that were already joined"));
        }
        Ok((graph, self.notes))
    }

    /// Two arcs that lead opposite ways are one edge.
    fn settle_directions(&mut self, names: &[String], drops_directions: bool) -> Result<(), FormatError> {
        self.arcs.sort_unstable();
        let lone_arcs: Vec<(Cell, Cell)> = one_way(&self.arcs).collect();
        if let Some(&(from, to)) = lone_arcs.first() {
            if !drops_directions {
                let text = format!(
                    "the graph is directed: {} leads to {}, and not back; give a graph whose edges go both ways",
                    shown(&names[from as usize]),
                    shown(&names[to as usize])
                );
                return Err(FormatError::new(FormatErrorKind::Directed, text));
            }
            self.note(format!("took {} as going both ways", counted(lone_arcs.len(), "directed edge")));
        }
        self.edges.extend(self.arcs.iter().filter(|(from, to)| from < to));
        self.edges.extend(lone_arcs.into_iter().filter(|(from, to)| from > to));
        Ok(())
    }

    /// Such as the `NaN` of a missing value.
    fn note_words_among_numbers(&mut self, names: &[String]) {
        let is_word = |name: &&String| !is_whole_number(name);
        let words: Vec<&String> = names.iter().filter(is_word).take(MOST_STRAY_WORDS + 1).collect();
        if words.len() <= MOST_STRAY_WORDS && names.len() > 2 * words.len() {
            for word in words {
                self.note(format!("took {} for a vertex, though most names are numbers", shown(word)));
            }
        }
    }

    fn note_lookalikes(&mut self, names: &[String]) -> Result<(), FormatError> {
        let likeness = |name: &str| match name.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number.abs() < 1e15 => number.to_string(),
            _ => name
                .trim()
                .chars()
                .filter(|mark| !UNSEEN.contains(mark))
                .map(narrow)
                .nfkc()
                .flat_map(char::to_lowercase)
                .collect(),
        };
        let mut first_like = FxHashMap::default();
        let mut pairs =
            names.iter().filter_map(|name| Some((first_like.insert(likeness(name), name)?, name)));
        let Some((a, b)) = pairs.next() else { return Ok(()) };
        let both = format!("{} and {}", shown(a), shown(b));
        // A data frame writes a column as decimals as soon as one value in it is missing.
        if a.strip_suffix(".0") == Some(b) || b.strip_suffix(".0") == Some(a) {
            let text = format!("it is ambiguous whether {both} are one vertex; write every name in one way");
            return Err(FormatError::new(FormatErrorKind::Malformed, text));
        }
        let others = Some(pairs.count()).filter(|&others| others > 0);
        let others =
            others.map_or(String::new(), |others| format!(" ({} too)", counted(others, "other pair")));
        self.note(format!("{both} are two vertices, but differ only by case, width or padding{others}"));
        Ok(())
    }
}

/// Those of some sorted arcs whose reverse is not among them.
fn one_way(arcs: &[(Cell, Cell)]) -> impl Iterator<Item = (Cell, Cell)> {
    arcs.iter().copied().filter(|&(from, to)| arcs.binary_search(&(to, from)).is_err())
}
