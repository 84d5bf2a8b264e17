//! Copies a text from start to end, and gives each line that it comes to a new indentation.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// The columns of one level of Rust's indentation, and of a tab.
pub const LEVEL: usize = 4;

pub struct Writer<'a> {
    text: &'a str,
    /// How much of the text has been dealt with.
    at: usize,
    out: String,
    /// How wide the last line of `out` is, as far as its byte `measured`.
    width: usize,
    measured: usize,
    /// Whether a line has begun and has not been indented yet.
    is_fresh: bool,
    /// How many tabs a line may start with.
    pub tabs: usize,
    /// Where each comment ends, by where it starts.
    comments: std::collections::BTreeMap<usize, usize>,
    /// Where a comment after code started and where it ends, with the column that it is in now.
    remark: Option<(Range<usize>, usize)>,
}

pub fn width(line: &str) -> usize {
    match line.is_ascii() && !line.contains('\t') {
        true => line.len(),
        false => line.split('\t').map(|part| part.width() + LEVEL).sum::<usize>() - LEVEL,
    }
}

impl<'a> Writer<'a> {
    pub fn new(text: &'a str) -> Self {
        let at = text.len() - text.trim_start_matches('\u{feff}').len();
        let (out, comments) = (text[..at].into(), Default::default());
        let (width, measured, tabs) = (0, at, 0);
        Self { text, at, out, width, measured, is_fresh: true, tabs, comments, remark: None }
    }

    pub fn add_comments(&mut self, comments: &[Range<usize>]) {
        let trimmed = |it: &Range<usize>| self.text[it.clone()].trim_end_matches([' ', '\t', '\r']);
        self.comments.extend(comments.iter().map(|it| (it.start, it.start + trimmed(it).len())));
    }

    /// The comments between here and `end`.
    pub fn comments_before(&self, end: usize) -> impl Iterator<Item = &'a str> {
        self.comments.range(self.at..end.max(self.at)).map(|(&start, &end)| &self.text[start..end])
    }

    /// Whether a line starts between here and `end`.
    pub fn breaks_before(&self, end: usize) -> bool {
        self.is_fresh || self.text[self.at..end.max(self.at)].contains(['\n', '\r'])
    }

    pub fn column(&mut self) -> usize {
        let new = &self.out[self.measured..];
        self.width = match new.rfind(['\n', '\r']) {
            Some(at) => width(&new[at + 1..]),
            None => self.width + width(new),
        };
        self.measured = self.out.len();
        self.width
    }

    /// Copies the text up to `end` as it is.
    pub fn copy(&mut self, end: usize) {
        if end > self.at {
            self.out += &self.text[self.at..end];
            (self.at, self.is_fresh) = (end, false);
        }
    }

    /// Copies the whitespace and the comments before `end`, with each line at `indent`.
    pub fn skip(&mut self, end: usize, indent: usize) {
        while self.at < end {
            let rest = &self.text[self.at..end];
            let after = end - rest.trim_start_matches([' ', '\t']).len();
            match self.text[after..].chars().next() {
                None => self.at = after,
                Some('\n' | '\r') if after < end => {
                    self.at = after;
                    self.copy(after + 1);
                    self.is_fresh = true;
                }
                Some(_) if after > self.at && self.is_fresh => self.at = after,
                Some(_) if after > self.at => self.copy(after),
                Some(first) => match self.comments.get(&after) {
                    Some(&comment_end) => self.comment(after..comment_end, indent),
                    None => {
                        self.indent(indent);
                        self.copy(after + first.len_utf8());
                    }
                },
            }
        }
    }

    /// As [`Self::skip`], up to a token, which goes at `indent` too if it starts a line.
    pub fn advance(&mut self, token: usize, indent: usize) {
        self.skip(token, indent);
        self.indent(indent);
    }

    /// Indents the line, if nothing is on it yet.
    pub fn indent(&mut self, column: usize) {
        if std::mem::take(&mut self.is_fresh) {
            let tabs = self.tabs.min(column / LEVEL);
            self.out.extend(std::iter::repeat_n('\t', tabs));
            self.out.extend(std::iter::repeat_n(' ', column - tabs * LEVEL));
        }
    }

    fn comment(&mut self, comment: Range<usize>, indent: usize) {
        let old_column = |at: usize| {
            width(&self.text[self.text[..at].rfind(['\n', '\r']).map_or(0, |it| it + 1)..at])
        };
        // A remark goes on in the next line if that starts under it.
        let continued = self.remark.take().filter(|(above, _)| {
            let between = &self.text[above.end..comment.start];
            matches!(between.trim_matches([' ', '\t']), "\n" | "\r\n" | "\r")
                && old_column(above.start) == old_column(comment.start)
        });
        let is_remark = !self.is_fresh || continued.is_some();
        let is_heading =
            self.text[comment.clone()].starts_with(";;;") && old_column(comment.start) == 0;
        self.indent(continued.map_or(if is_heading { 0 } else { indent }, |(_, column)| column));
        self.remark = is_remark.then(|| (comment.clone(), self.column()));
        self.copy(comment.end);
    }

    pub fn finish(mut self) -> String {
        self.copy(self.text.len());
        self.out
    }
}
