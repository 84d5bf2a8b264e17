//! Lays tokens out as the text that they were written as, for the one reader of Lisp.

use std::ops::Range;

use crate::guess;
use crate::token::{Extent, Kind, Token};

/// The text of some tokens.
#[derive(Debug, Default)]
pub struct Layout {
    pub text: String,
    /// The bytes of each token that is in the text, in order, with the token's index.
    pub ranges: Vec<(Range<usize>, usize)>,
    /// The raw strings outside all brackets, which are texts of their own.
    pub strings: Vec<usize>,
    /// Whether the text may differ from what was written.
    pub guessed: bool,
    /// A string or bracket that opens in a `;` comment and closes on a later line.
    pub runaway: Option<usize>,
}

/// What stands between two tokens.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    Spaces(usize),
    /// So many line breaks, then so many spaces.
    Lines(usize, usize),
}

impl Layout {
    pub fn of(tokens: &[Token]) -> Self {
        let mut layout = Self::default();
        // Each open bracket, with the `;` of the comment that it is in, if it is in one.
        let mut open = Vec::new();
        let (mut comment, mut previous) = (None, None);
        for (index, token) in tokens.iter().enumerate() {
            let gap = match previous {
                Some(previous) => layout.gap(tokens, previous, index, comment.is_some()),
                None => Gap::Spaces(token.start().column.saturating_sub(1)),
            };
            let (lines, spaces) = match gap {
                Gap::Spaces(spaces) => (0, spaces),
                Gap::Lines(lines, spaces) => (lines, spaces),
            };
            for (count, blank) in [(lines, '\n'), (spaces, ' ')] {
                for _ in 0..count {
                    layout.text.push(blank);
                }
            }
            comment = comment.filter(|_| lines == 0).or((token.text == ";").then_some(index));
            previous = Some(index);

            let started = match token.kind {
                Kind::Open => {
                    open.push((index, comment));
                    None
                }
                Kind::Close => open.pop().filter(|(_, then)| then.is_some() && *then != comment),
                _ => comment.filter(|_| token.text.contains('\n')).map(|_| (index, comment)),
            };
            layout.runaway = layout.runaway.or(started.map(|(start, _)| start));
            layout.write(token, index, open.is_empty() && comment.is_none());
        }
        layout
    }

    fn write(&mut self, token: &Token, index: usize, at_top: bool) {
        let start = self.text.len();
        match token.raw_string() {
            Some(_) if at_top => {
                self.strings.push(index);
                return self
                    .text
                    .extend(token.text.chars().map(|c| if c == '\n' { c } else { ' ' }));
            }
            Some((text, _)) => {
                self.text += &format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
            }
            None => self.text += &token.text,
        }
        self.ranges.push((start..self.text.len(), index));
    }

    fn gap(&mut self, tokens: &[Token], previous: usize, next: usize, in_comment: bool) -> Gap {
        let (before, after) = (&tokens[previous], &tokens[next]);
        match (before.place, after.place) {
            // The two tokens of 'q share a span, and so do all that another macro makes.
            (one, other) if one == other || one == Extent::Unknown || other == Extent::Unknown => {
                let is_mark = |token: &Token| matches!(token.kind, Kind::Mark { .. });
                let is_sure = before.kind == Kind::Mark { joint: true }
                    || before.kind == Kind::Open
                    || after.kind == Kind::Close
                    || !(is_mark(before) || is_mark(after));
                self.guessed |= in_comment || !is_sure;
                match in_comment && guess::ends_comment(after, None) {
                    true => Gap::Lines(1, 0),
                    false => Gap::Spaces(usize::from(!guess::joins(tokens, next))),
                }
            }
            (Extent::Lines(_, end), Extent::Lines(start, _)) if start.line != end.line => {
                // A token that a `macro_rules!` put here may come from an earlier line.
                Gap::Lines(
                    start.line.saturating_sub(end.line).max(1),
                    start.column.saturating_sub(1),
                )
            }
            (Extent::Lines(_, end), Extent::Lines(start, _)) => {
                Gap::Spaces(start.column.checked_sub(end.column).unwrap_or(1))
            }
            (Extent::Bytes(_, end), Extent::Bytes(start, _)) => {
                let bytes = start.checked_sub(end).unwrap_or(1);
                // Bytes don't tell where a line, and so a comment, ends.
                self.guessed |= in_comment;
                match in_comment && guess::ends_comment(after, Some(bytes)) {
                    true => Gap::Lines(1, 0),
                    false => Gap::Spaces(bytes.min(1)),
                }
            }
            _ => Gap::Spaces(1),
        }
    }

    /// The first and last tokens that `bytes` of the text touch, or the nearest.
    pub fn tokens_of(&self, bytes: Range<usize>) -> Option<(usize, usize)> {
        let first = self.ranges.partition_point(|(range, _)| range.end <= bytes.start);
        let first = first.min(self.ranges.len().checked_sub(1)?);
        let after = self.ranges.partition_point(|(range, _)| range.start < bytes.end);
        Some((self.ranges[first].1, self.ranges[after.saturating_sub(1).max(first)].1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::token::Point;

    /// Splits ASCII `text` as Rust's lexer would, with the places that `place` makes of offsets.
    fn lex(text: &str, place: impl Fn(usize, usize) -> Extent) -> Vec<Token> {
        let (mut tokens, mut start) = (Vec::new(), 0);
        while let Some(first) = text[start..].chars().next() {
            let rest = &text[start..];
            let run = |also: char| rest.find(|c: char| !c.is_alphanumeric() && c != also);
            let (kind, length) = match first {
                '(' => (Kind::Open, 1),
                ')' => (Kind::Close, 1),
                '"' => (Kind::Literal, rest[1..].find('"').unwrap() + 2),
                '0'..='9' => (Kind::Literal, run('.').unwrap_or(rest.len())),
                'a'..='z' | 'A'..='Z' => (Kind::Name, run('_').unwrap_or(rest.len())),
                _ => {
                    let joint = rest[1..].starts_with(|c| "<=>*+-/;:&#".contains(c));
                    (Kind::Mark { joint }, 1)
                }
            };
            if !first.is_whitespace() {
                let place = place(start, start + length);
                tokens.push(Token { kind, text: rest[..length].into(), place });
            }
            start += length;
        }
        tokens
    }

    fn by_lines(text: &str) -> Layout {
        let point = |at: usize| Point {
            line: 1 + text[..at].matches('\n').count(),
            column: 1 + text[..at].rsplit('\n').next().unwrap().len(),
        };
        Layout::of(&lex(text, |start, end| Extent::Lines(point(start), point(end))))
    }

    const SUBTLE: &str = "(let* ((a-b (- a -1)) (c (1+ *sun*))) (<= a-b -1/2 :xy &uniform (1- c)))";

    #[test]
    fn lines_and_columns_give_back_the_text() {
        let text = format!("  {SUBTLE}\n\n    ; a - b\n (a - b a -b)");
        let layout = by_lines(&text);
        assert_eq!((layout.text, layout.guessed), (text, false));
    }

    #[test]
    fn byte_ranges_alone_read_as_cargo_reads() {
        let text = format!("{SUBTLE} (a - b a -b)");
        let layout = Layout::of(&lex(&text, Extent::Bytes));
        assert_eq!((layout.text, layout.guessed), (text, false));
    }

    #[test]
    fn with_byte_ranges_the_end_of_a_comment_is_a_guess() {
        let layout = Layout::of(&lex("(a ;; One (or two).  More.\n    b)", Extent::Bytes));
        assert_eq!((&*layout.text, layout.guessed), ("(a ;; One (or two). More.\nb)", true));
    }

    #[test]
    fn with_no_places_common_lisp_is_guessed_right() {
        let layout = Layout::of(&lex(SUBTLE, |_, _| Extent::Unknown));
        assert_eq!((&*layout.text, layout.guessed), (SUBTLE, true));
    }

    #[test]
    fn without_marks_there_is_nothing_to_guess() {
        let layout = Layout::of(&lex("(include \"sky.clsl\")", |_, _| Extent::Unknown));
        assert_eq!((&*layout.text, layout.guessed), ("(include \"sky.clsl\")", false));
    }

    #[test]
    fn what_opens_in_a_comment_must_close_in_it() {
        assert_eq!(by_lines("(a ; (b) \"c\"\n d)").runaway, None);
        assert_eq!(by_lines("(a ; (b\n d ; )\n)").runaway, Some(3));
        assert_eq!(by_lines("(a ; \"b\n d ; \"\n)").runaway, Some(3));
    }

    #[test]
    fn a_range_of_text_leads_back_to_its_tokens() {
        let layout = by_lines("(f (/ a-b 2))");
        assert_eq!(layout.tokens_of(3..12), Some((2, 8)));
        assert_eq!(layout.tokens_of(6..9), Some((4, 6)));
        assert_eq!(layout.tokens_of(13..13), Some((9, 9)));
    }
}
