//! The graphs of a stream with one on each line, as nauty writes them. It may be of any length.
//! A file in any other format is a stream of one graph.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::collector::Collector;
use super::{GraphFormat, GraphReader, ReadGraph, graph6};
use crate::error::{FormatError, FormatErrorKind};
use crate::read::{Document, MAX_FILE_BYTES};

/// A graph, and where it stood.
pub struct StreamedGraph {
    /// From 1.
    pub line: usize,
    /// Its line, unless it is the whole file.
    pub code: Option<String>,
    /// What was read.
    pub read: ReadGraph,
}

/// It ends after its first error.
pub struct GraphStream<R> {
    reader: GraphReader,
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: usize,
    /// All that was read before the format was known.
    beginning: Vec<u8>,
    is_over: bool,
}

fn unreadable(error: io::Error) -> FormatError {
    FormatError::new(FormatErrorKind::Undecodable, format!("it cannot be read ({error}); check the file"))
}

impl<R: Read> GraphStream<R> {
    /// Reads nothing yet.
    pub fn new(reader: GraphReader, source: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self { reader, source: BufReader::new(decoded), line: 0, beginning: Vec::new(), is_over: false }
    }

    /// Whether the next line has arrived, so that reading it will not wait.
    pub fn has_a_line_ready(&self) -> bool {
        self.source.buffer().contains(&b'\n')
    }

    /// One byte past the limit is enough to refuse a file.
    fn limited(&mut self) -> impl BufRead {
        (&mut self.source).take((MAX_FILE_BYTES + 1).saturating_sub(self.beginning.len()) as u64)
    }

    fn next_graph(&mut self) -> Result<Option<StreamedGraph>, FormatError> {
        loop {
            let mut bytes = Vec::new();
            let is_at_end = self.limited().read_until(b'\n', &mut bytes).map_err(unreadable)? == 0;
            self.line += 1;
            let text = String::from_utf8_lossy(&bytes);
            let code = graph6::code_of(&text);
            if self.reader.format != Some(GraphFormat::Graph6) {
                self.beginning.extend(&bytes);
                match code {
                    None if is_at_end && self.beginning.is_empty() => return Ok(None),
                    None if !is_at_end => continue,
                    Some(code) if self.reader.format.is_none() && graph6::is_whole(code) => {
                        (self.reader.format, self.beginning) = (Some(GraphFormat::Graph6), Vec::new());
                    }
                    _ => return self.whole_file().map(Some),
                }
            }
            match code {
                Some(code) => return self.graph_of(code).map(Some),
                None if is_at_end => return Ok(None),
                None => {}
            }
        }
    }

    fn graph_of(&self, code: &str) -> Result<StreamedGraph, FormatError> {
        let (line, mut collector) = (self.line, Collector::default());
        graph6::read_code(line, code, &mut collector)?;
        let (graph, notes) = collector
            .finish(self.reader.apart, self.reader.drops_directions)
            .map_err(|error| FormatError::on_line(line, error.to_string()).of_kind(error.kind()))?;
        let read = ReadGraph { graph, format: GraphFormat::Graph6, notes };
        Ok(StreamedGraph { line, code: Some(code.into()), read })
    }

    fn whole_file(&mut self) -> Result<StreamedGraph, FormatError> {
        let mut rest = Vec::new();
        self.limited().read_to_end(&mut rest).map_err(unreadable)?;
        self.is_over = true;
        rest.splice(..0, std::mem::take(&mut self.beginning));
        Ok(StreamedGraph { line: 1, code: None, read: self.reader.read(&Document::decode(&rest)?.text)? })
    }
}

impl<R: Read> Iterator for GraphStream<R> {
    type Item = Result<StreamedGraph, FormatError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.is_over { None } else { self.next_graph().transpose() };
        self.is_over |= !matches!(next, Some(Ok(_)));
        next
    }
}
