//! Offsets in bytes, to and from lines and columns.

use std::ops::Range;

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Bytes.
    Utf8,
    /// UTF-16 code units, as JavaScript does.
    Utf16,
    /// Characters.
    Utf32,
}

impl Encoding {
    fn width(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Utf32 => 1,
        }
    }

    /// How many columns `text` takes.
    pub fn length(self, text: &str) -> usize {
        if text.is_ascii() { text.len() } else { text.chars().map(|c| self.width(c)).sum() }
    }
}

/// A line and a column, both from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line. LF, CR LF and CR each end one.
    pub line: usize,
    /// The column, in the units of an [`Encoding`].
    pub column: usize,
}

/// The bytes of each line of a text, without its ending.
#[derive(Debug)]
pub(crate) struct Lines(pub Vec<Range<usize>>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let (mut lines, mut start) = (Vec::new(), 0);
        for (at, ending) in text.match_indices(['\n', '\r']) {
            if at >= start {
                lines.push(start..at);
                start = at + if ending == "\r" && text[at + 1..].starts_with('\n') { 2 } else { 1 };
            }
        }
        lines.push(start..text.len());
        Self(lines)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.0.partition_point(|line| line.start <= offset) - 1
    }

    pub fn position(&self, text: &str, offset: usize, encoding: Encoding) -> Position {
        let line = self.line_at(offset);
        let Range { start, end } = self.0[line];
        let end = (start..=offset.min(end)).rfind(|&at| text.is_char_boundary(at));
        Position { line, column: encoding.length(&text[start..end.unwrap_or(start)]) }
    }

    /// A position past the end of its line, or of the text, is taken for that end.
    pub fn offset(&self, text: &str, position: Position, encoding: Encoding) -> usize {
        let Some(line) = self.0.get(position.line) else { return text.len() };
        let mut column = 0;
        let found = text[line.clone()].char_indices().find(|&(_, c)| {
            column += encoding.width(c);
            column > position.column
        });
        found.map_or(line.end, |(at, _)| line.start + at)
    }
}
