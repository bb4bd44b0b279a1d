//! DOT's words and marks, without its spaces and comments.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// What is between quotes, or between the angle brackets of HTML. It is never a keyword.
    Quoted(&'a str),
    Edge {
        is_directed: bool,
    },
    /// Any other mark, or one that opens what is never closed.
    Mark(char),
}

impl<'a> Token<'a> {
    pub(super) fn is_keyword(&self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    pub(super) fn is_name(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Quoted(_))
    }

    /// Of a name.
    pub(super) fn text(self) -> Cow<'a, str> {
        match self {
            Self::Quoted(text) if text.contains('\\') => {
                text.replace("\\\n", "").replace("\\\"", "\"").into()
            }
            Self::Word(text) | Self::Quoted(text) => text.into(),
            Self::Edge { .. } | Self::Mark(_) => "".into(),
        }
    }
}

/// Each with its line.
pub(super) struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    fn skip_spaces_and_comments(&mut self) {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            let comment = match self.rest.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => self.rest.find('\n').or(Some(self.rest.len())),
                [b'/', b'*', ..] => self.rest[2..].find("*/").map(|end| end + 4),
                _ => None,
            };
            let Some(length) = comment else { return };
            self.take(length);
        }
    }

    /// Where the quotes or the angle brackets that the rest begins with are closed.
    fn closing(&self) -> Option<usize> {
        let (mut is_escaped, mut depth, is_html) = (false, 1, self.rest.starts_with('<'));
        let closes = |byte: u8| {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            let was_escaped = is_escaped;
            is_escaped = byte == b'\\' && !was_escaped;
            if is_html { depth == 0 } else { byte == b'"' && !was_escaped }
        };
        Some(1 + self.rest.bytes().skip(1).position(closes)?)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_spaces_and_comments();
        let (line, first) = (self.line, self.rest.chars().next()?);
        let is_in_word = |mark: char| {
            mark.is_alphanumeric() || "_.".contains(mark) || !mark.is_ascii() && !mark.is_whitespace()
        };
        let token = match self.rest.as_bytes() {
            [b'-', b'-' | b'>', ..] => Token::Edge { is_directed: self.take(2) == "->" },
            [b'"' | b'<', ..] if let Some(end) = self.closing() => Token::Quoted(&self.take(end + 1)[1..end]),
            bytes if is_in_word(first) || matches!(bytes, [b'-', b'0'..=b'9' | b'.', ..]) => {
                let after_first = &self.rest[first.len_utf8()..];
                Token::Word(self.take(self.rest.len() - after_first.trim_start_matches(is_in_word).len()))
            }
            _ => {
                self.take(first.len_utf8());
                Token::Mark(first)
            }
        };
        Some((line, token))
    }
}
