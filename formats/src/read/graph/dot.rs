//! DOT, the language of Graphviz. Attributes only say how to draw a graph, and are passed over.
//!
//! ```text
//! graph wheel { rankdir=LR; a -- b -- c [color=red]; hub -- { a b c } }
//! ```

mod tokens;

use std::iter::Peekable;

use leapcount_puzzle::Cell;

use self::tokens::{Token, Tokens};
use super::collector::Collector;
use crate::error::FormatError;

/// Subgraphs are read by recursion.
const MOST_DEPTH: usize = 100;

/// `graph` or `digraph`, perhaps a name, and a brace.
pub(super) fn has_signature(text: &str) -> bool {
    let tokens = Tokens::new(text).map(|(_, token)| token).skip_while(|token| token.is_keyword("strict"));
    match &tokens.take(3).collect::<Vec<_>>()[..] {
        [kind, Token::Mark('{'), ..] | [kind, _, Token::Mark('{')] => {
            kind.is_keyword("graph") || kind.is_keyword("digraph")
        }
        _ => false,
    }
}

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), FormatError> {
    Collector::admit_edges(text.matches("--").count() + text.matches("->").count())?;
    let mut parser = Parser { tokens: Tokens::new(text).peekable(), line: 1, first_arrow: None, collector };
    parser.take_if(|token| token.is_keyword("strict"));
    if parser.take_if(|token| token.is_keyword("graph") || token.is_keyword("digraph")).is_none() {
        return Err(parser.expected("graph"));
    }
    parser.take_if(Token::is_name);
    parser.body(0)?;
    if let Some(line) = parser.first_arrow {
        parser.collector.note(format!("left out the attribute dir, first on line {line}; every edge that is written with -- goes both ways"));
    }
    match parser.tokens.next() {
        None | Some((_, Token::Mark(';'))) if parser.tokens.peek().is_none() => Ok(()),
        more => Err(FormatError::on_line(
            more.map_or(parser.line, |(line, _)| line),
            "more follows the graph's last brace; keep one graph in a file",
        )),
    }
}

struct Parser<'a, 'b> {
    tokens: Peekable<Tokens<'a>>,
    /// Of the last token that was taken.
    line: usize,
    /// The line of the first attribute that draws a direction.
    first_arrow: Option<usize>,
    collector: &'b mut Collector,
}

impl<'a> Parser<'a, '_> {
    fn take_if(&mut self, accepts: impl FnOnce(&Token<'a>) -> bool) -> Option<Token<'a>> {
        let (line, token) = self.tokens.next_if(|(_, token)| accepts(token))?;
        self.line = line;
        Some(token)
    }

    fn takes(&mut self, mark: char) -> bool {
        self.take_if(|token| *token == Token::Mark(mark)).is_some()
    }

    fn expected(&mut self, what: &str) -> FormatError {
        match self.tokens.peek() {
            Some((line, _)) => FormatError::on_line(*line, format!("DOT has {what} here; correct the line")),
            None => {
                FormatError::on_line(self.line, format!("the file ends where DOT has {what}; complete it"))
            }
        }
    }

    fn name(&mut self) -> Result<Token<'a>, FormatError> {
        self.take_if(Token::is_name).ok_or_else(|| self.expected("a name"))
    }

    /// The statements in braces. Returns the vertices that they name, unless they are the whole graph's.
    fn body(&mut self, depth: usize) -> Result<Vec<Cell>, FormatError> {
        if depth > MOST_DEPTH {
            return Err(FormatError::on_line(
                self.line,
                format!("subgraphs lie over {MOST_DEPTH} deep; flatten them"),
            ));
        }
        if !self.takes('{') {
            return Err(self.expected("a brace"));
        }
        let mut vertices = Vec::new();
        while !self.takes('}') {
            let sets_defaults =
                |token: &Token<'_>| ["graph", "node", "edge"].iter().any(|word| token.is_keyword(word));
            if !self.takes(';') && !self.takes(',') && self.take_if(sets_defaults).is_none() {
                self.statement(depth, &mut vertices)?;
            }
            self.skip_attributes()?;
            if depth == 0 {
                vertices.clear();
            }
        }
        vertices.sort_unstable();
        vertices.dedup();
        Ok(vertices)
    }

    /// A vertex, a subgraph, a chain of edges between those, or `name = value`.
    fn statement(&mut self, depth: usize, vertices: &mut Vec<Cell>) -> Result<(), FormatError> {
        let mut before = self.operand(depth)?;
        vertices.extend(&before);
        while let Some(edge) = self.take_if(|token| matches!(token, Token::Edge { .. })) {
            let next = self.operand(depth)?;
            for (&from, &to) in before.iter().flat_map(|from| next.iter().map(move |to| (from, to))) {
                self.collector.join(from, to, edge == Token::Edge { is_directed: true })?;
            }
            vertices.extend(&next);
            before = next;
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<Vec<Cell>, FormatError> {
        let is_subgraph = self.take_if(|token| token.is_keyword("subgraph")).is_some();
        if is_subgraph {
            self.take_if(Token::is_name);
        }
        if is_subgraph || matches!(self.tokens.peek(), Some((_, Token::Mark('{')))) {
            return self.body(depth + 1);
        }
        let mut vertices = Vec::new();
        loop {
            let name = self.name()?;
            if self.takes('=') {
                return self.name().map(|_| vertices);
            }
            vertices.push(self.collector.vertex(&name.text())?);
            // A port only says where an edge meets the vertex.
            while self.takes(':') {
                self.name()?;
            }
            if !self.takes(',') || !self.tokens.peek().is_some_and(|(_, token)| token.is_name()) {
                return Ok(vertices);
            }
        }
    }

    fn skip_attributes(&mut self) -> Result<(), FormatError> {
        while self.takes('[') {
            while let Some(token) =
                self.take_if(|token| token.is_name() || matches!(token, Token::Mark('=' | ',' | ';')))
            {
                if token.is_name() && token.text() == "dir" {
                    self.first_arrow.get_or_insert(self.line);
                }
            }
            if !self.takes(']') {
                return Err(self.expected("a closing bracket"));
            }
        }
        Ok(())
    }
}
