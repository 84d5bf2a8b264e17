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

#[derive(Debug)]
pub(crate) struct Lines {
    /// The bytes of each line, without its ending.
    pub ranges: Vec<Range<usize>>,
    /// Where each character of several bytes ends, counted in each encoding from the text's start.
    /// With it, a column takes no longer to find on a long line.
    wide: Vec<[usize; 3]>,
}

impl Lines {
    pub fn of(text: &str) -> Self {
        let (mut ranges, mut start) = (Vec::new(), 0);
        for (at, ending) in text.match_indices(['\n', '\r']) {
            if at >= start {
                ranges.push(start..at);
                start = at + if ending == "\r" && text[at + 1..].starts_with('\n') { 2 } else { 1 };
            }
        }
        ranges.push(start..text.len());
        let mut wide = vec![[0; 3]];
        for (at, c) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
            let [bytes, units, characters] = wide[wide.len() - 1];
            let gap = at - bytes;
            wide.push([at + c.len_utf8(), units + gap + c.len_utf16(), characters + gap + 1]);
        }
        Self { ranges, wide }
    }

    /// The length in `encoding` of the text before `offset`.
    fn length(&self, offset: usize, encoding: Encoding) -> usize {
        let last = self.wide[self.wide.partition_point(|end| end[0] <= offset) - 1];
        last[encoding as usize] + offset - last[0]
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.ranges.partition_point(|line| line.start <= offset) - 1
    }

    pub fn position(&self, text: &str, offset: usize, encoding: Encoding) -> Position {
        let line = self.line_at(offset);
        let Range { start, end } = self.ranges[line];
        let end = (start..=offset.min(end)).rfind(|&at| text.is_char_boundary(at));
        Position {
            line,
            column: self.length(end.unwrap_or(start), encoding) - self.length(start, encoding),
        }
    }

    /// A position past the end of its line, or of the text, is taken for that end.
    pub fn offset(&self, text: &str, position: Position, encoding: Encoding) -> usize {
        let Some(line) = self.ranges.get(position.line) else { return text.len() };
        let mut column = 0;
        let found = text[line.clone()].char_indices().find(|&(_, c)| {
            column += encoding.width(c);
            column > position.column
        });
        found.map_or(line.end, |(at, _)| line.start + at)
    }
}
