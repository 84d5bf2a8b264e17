//! The brackets, prefixes and atoms of a text, as it is laid out.
//!
//! The reader's datums say what a text means, and leave out what an editor needs: the forms that
//! `#-` drops, the dots of lists, and whatever is beside a mistake. This tree has every token and
//! no meaning, and any text has one.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeKind {
    Root,
    /// `(...)` or `#(...)`.
    List,
    /// `'x`, `,@x`, `#+a x` and the like.
    Prefixed,
    Symbol,
    Keyword,
    Number,
    /// A string or a character.
    Text,
}

#[derive(Debug)]
struct Entry {
    kind: NodeKind,
    range: Range<usize>,
    /// The length of its opening bracket or its prefix.
    opening: usize,
    parent: usize,
    children: Vec<usize>,
    /// How many forms a prefix still waits for, or 1 for a list that is not closed.
    lacks: usize,
}

/// Offsets are those of the file that the text is a part of.
#[derive(Debug)]
pub struct Tree {
    /// In the order of the text, after the root.
    entries: Vec<Entry>,
    pub comments: Vec<Range<usize>>,
    pub depth: usize,
    pub text: String,
    /// The offset of the text in its file.
    pub origin: usize,
}

fn ends_atom(c: char) -> bool {
    matches!(c, '(' | ')' | '"' | '\'' | '`' | ',' | ';') || c.is_whitespace()
}

/// The length of `text` up to and with the first `close` after its first byte.
fn delimited(text: &str, close: char) -> usize {
    let mut is_escaped = false;
    let found = text.char_indices().skip(1).find(|&(_, c)| {
        let ends = c == close && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    });
    found.map_or(text.len(), |(at, _)| at + 1)
}

fn block_comment(text: &str) -> usize {
    let (bytes, mut at, mut open) = (text.as_bytes(), 2, 1);
    while open > 0 && at < bytes.len() {
        let change = match bytes.get(at..at + 2) {
            Some(b"|#") => -1,
            Some(b"#|") => 1,
            _ => 0,
        };
        (open, at) = (open + change, at + if change == 0 { 1 } else { 2 });
    }
    at
}

fn atom(text: &str) -> (NodeKind, usize) {
    let character = text.strip_prefix("#\\").map(|rest| rest.chars().next());
    let mut end = character.map_or(0, |first| 2 + first.map_or(0, char::len_utf8));
    loop {
        end += text[end..].find(|c| c == '|' || ends_atom(c)).unwrap_or(text.len() - end);
        if !text[end..].starts_with('|') {
            break;
        }
        end += delimited(&text[end..], '|');
    }
    let digits = text[..end].trim_start_matches(['+', '-', '.']);
    let is_decimal = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.ends_with(|c: char| c.is_ascii_digit() || c == '.')
        && digits.chars().all(|c| c.is_ascii_digit() || "+-./edfslEDFSL".contains(c));
    let kind = match text.as_bytes() {
        [b'#', b'\\', ..] => NodeKind::Text,
        [b'#', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', ..] => NodeKind::Number,
        [b':', ..] => NodeKind::Keyword,
        _ if is_decimal => NodeKind::Number,
        _ => NodeKind::Symbol,
    };
    (kind, end)
}

impl Tree {
    pub fn new(text: String, origin: usize) -> Self {
        let (entries, comments) = (Vec::new(), Vec::new());
        let mut tree = Self { entries, comments, depth: 0, text, origin };
        if !tree.parse(false) {
            tree.parse(true);
        }
        tree
    }

    /// Returns whether every list is closed. If it `heeds_indent`, a parenthesis that starts a
    /// line, no further in than the top-level form did, ends that form, as in the reader.
    fn parse(&mut self, heeds_indent: bool) -> bool {
        let (text, origin) = (std::mem::take(&mut self.text), self.origin);
        (self.entries, self.comments) = Default::default();
        self.add(NodeKind::Root, origin..origin + text.len(), 0, 0);
        let (mut open, mut margin) = (Vec::new(), 0);
        let mut at = text.len() - text.trim_start_matches('\u{feff}').len();
        while let Some(first) = text[at..].chars().next() {
            let (rest, start) = (&text[at..], origin + at);
            let (kind, length, lacks) = match rest.as_bytes() {
                _ if first.is_whitespace() => {
                    at += first.len_utf8();
                    continue;
                }
                [b';', ..] | [b'/', b'/', ..] | [b'#', b'|', ..] => {
                    at += match first {
                        '#' => block_comment(rest),
                        _ => rest.find(['\n', '\r']).unwrap_or(rest.len()),
                    };
                    self.comments.push(start..origin + at);
                    continue;
                }
                [b')', ..] => {
                    while open.pop_if(|it: &mut usize| !self.node(*it).is_list()).is_some() {}
                    at += 1;
                    if let Some(list) = open.pop() {
                        (self.entries[list].lacks, self.entries[list].range.end) = (0, start + 1);
                        self.complete(&mut open, start + 1);
                    }
                    continue;
                }
                [b'(', ..] => (NodeKind::List, 1, 1),
                [b'#', b'(', ..] => (NodeKind::List, 2, 1),
                [b'#', b'+' | b'-', ..] => (NodeKind::Prefixed, 2, 2),
                [b'#', b'\'' | b'c' | b'C', ..] | [b',', b'@', ..] => (NodeKind::Prefixed, 2, 1),
                [b'\'' | b'`' | b'~' | b',', ..] => (NodeKind::Prefixed, 1, 1),
                [b'"', ..] => (NodeKind::Text, delimited(rest, '"'), 0),
                _ => {
                    let (kind, length) = atom(rest);
                    (kind, length, 0)
                }
            };
            if heeds_indent && first == '(' {
                let before = text[..at].trim_end_matches([' ', '\t']);
                let starts_line = before.is_empty() || before.ends_with('\n');
                if starts_line && (open.is_empty() || at - before.len() <= margin) {
                    self.abandon(&mut open, origin + before.len().saturating_sub(1));
                    margin = at - before.len();
                }
            }
            at += length;
            let parent = open.last().copied().unwrap_or(0);
            let entry = self.add(kind, start..origin + at, parent, lacks);
            if lacks > 0 {
                open.push(entry);
                self.depth = self.depth.max(open.len());
            } else {
                self.complete(&mut open, origin + at);
            }
        }
        let is_balanced = open.is_empty();
        self.abandon(&mut open, origin + text.len());
        self.text = text;
        is_balanced
    }

    fn add(&mut self, kind: NodeKind, range: Range<usize>, parent: usize, lacks: usize) -> usize {
        let (index, opening) = (self.entries.len(), if lacks > 0 { range.len() } else { 0 });
        if let Some(parent) = self.entries.get_mut(parent) {
            parent.children.push(index);
        }
        self.entries.push(Entry { kind, range, opening, parent, children: Vec::new(), lacks });
        index
    }

    /// Gives the form that ends at `end` to the prefixes that wait for it.
    fn complete(&mut self, open: &mut Vec<usize>, end: usize) {
        while let Some(prefix) = open.last().map(|&it| &mut self.entries[it])
            && prefix.kind == NodeKind::Prefixed
        {
            (prefix.lacks, prefix.range.end) = (prefix.lacks - 1, end);
            if prefix.lacks > 0 {
                return;
            }
            open.pop();
        }
    }

    fn abandon(&mut self, open: &mut Vec<usize>, end: usize) {
        open.drain(..).for_each(|it| self.entries[it].range.end = end);
    }

    fn node(&self, index: usize) -> Node<'_> {
        Node { tree: self, index }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// Every node but the root, in the order of the text.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (1..self.entries.len()).map(|index| self.node(index))
    }

    /// The last node that starts before `offset`, or else the root.
    fn before(&self, offset: usize) -> Node<'_> {
        self.node(self.entries[1..].partition_point(|it| it.range.start < offset))
    }

    /// The atom that `offset` is in, or at either end of.
    pub fn atom_at(&self, offset: usize) -> Option<Node<'_>> {
        let near = [self.before(offset + 1), self.before(offset)];
        near.into_iter().find(|node| node.is_atom() && offset <= node.range().end)
    }

    /// The innermost list that a cursor at `offset` is inside.
    pub fn list_around(&self, offset: usize) -> Option<Node<'_>> {
        self.before(offset).ancestors().find(|node| {
            node.is_list() && offset < node.range().end + usize::from(!node.is_closed())
        })
    }

    /// The list whose bracket is the character at `offset`.
    pub fn bracket_at(&self, offset: usize) -> Option<Node<'_>> {
        self.before(offset + 1).ancestors().find(|node| {
            node.is_list() && (node.range().start == offset || node.range().end == offset + 1)
        })
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }

    pub fn kind(self) -> NodeKind {
        self.entry().kind
    }

    pub fn range(self) -> Range<usize> {
        self.entry().range.clone()
    }

    pub fn text(self) -> &'a str {
        let (Range { start, end }, origin) = (self.range(), self.tree.origin);
        &self.tree.text[start - origin..end - origin]
    }

    /// A list's opening bracket, or a prefix.
    pub fn opening(self) -> &'a str {
        &self.text()[..self.entry().opening]
    }

    pub fn is_list(self) -> bool {
        self.kind() == NodeKind::List
    }

    pub fn is_atom(self) -> bool {
        !matches!(self.kind(), NodeKind::Root | NodeKind::List | NodeKind::Prefixed)
    }

    pub fn is_name(self) -> bool {
        matches!(self.kind(), NodeKind::Symbol | NodeKind::Keyword)
    }

    pub fn is_closed(self) -> bool {
        self.entry().lacks == 0
    }

    /// A symbol's or a keyword's name, in lower case, without its library or its colon.
    pub fn name(self) -> Option<String> {
        self.text().rsplit(':').next().filter(|_| self.is_name()).map(str::to_lowercase)
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.tree.node(self.entry().parent))
    }

    /// The node itself and those around it, innermost first, without the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent()).take_while(|node| node.index > 0)
    }

    /// The top-level form that it is in.
    pub fn outermost(self) -> Self {
        self.ancestors().last().unwrap_or(self)
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.entry().children.iter().map(move |&index| self.tree.node(index))
    }

    pub fn child(self, position: usize) -> Option<Self> {
        self.entry().children.get(position).map(|&index| self.tree.node(index))
    }

    /// The node and all those within it, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let all = (self.index..self.tree.entries.len()).map(move |index| self.tree.node(index));
        all.take_while(move |node| node.range().start < self.range().end)
    }

    pub fn next(self) -> Option<Self> {
        let parent = self.parent()?;
        parent.child(parent.entry().children.binary_search(&self.index).ok()? + 1)
    }

    /// The name of the symbol that a list starts with.
    pub fn operator(self) -> Option<String> {
        self.child(0).filter(|head| self.is_list() && head.kind() == NodeKind::Symbol)?.name()
    }

    /// Whether it stands where a function's name does: first in a list, or after `#'`.
    pub fn is_operator(self) -> bool {
        self.parent().is_some_and(|parent| match parent.kind() {
            NodeKind::List if parent.child(0) == Some(self) => true,
            NodeKind::List => parent.child(0).is_some_and(|head| head.text() == "function"),
            _ => parent.opening() == "#'",
        })
    }

    /// Whether the nearest backquote or comma around it is a backquote.
    pub fn is_in_template(self) -> bool {
        let marks = self.ancestors().map(Self::opening);
        marks
            .into_iter()
            .find(|mark| matches!(*mark, "`" | "~" | "," | ",@"))
            .is_some_and(|mark| !mark.starts_with(','))
    }
}
