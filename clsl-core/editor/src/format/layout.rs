//! Decides the column of each line. The tree may be incomplete, but not deeper than the reader's
//! limit.

use std::ops::Range;

use clsl_blocks::{Block, RustFile};
use front::lisp::loop_clauses::CLAUSE_WORDS;

use super::rules::{Macros, Role, Shape, is_method, shape};
use super::writer::{LEVEL, Writer, width};
use crate::document::{Document, Invocation, Region};
use crate::tree::{Node, NodeKind};

/// A comment that holds this keeps the formatter out of the next form.
const SKIP: &str = "clsl fmt: skip";

pub struct Layout<'a> {
    text: &'a str,
    writer: Writer<'a>,
    rust: Option<RustFile<'a>>,
    macros: Macros,
}

/// `code`, which has no mistakes, with the usual indentation.
pub fn reindented(code: String) -> String {
    let document = Document::new("", code);
    let mut layout = Layout::new(&document);
    layout.invocation(&document.invocations()[0], Macros::default());
    layout.finish()
}

impl<'a> Layout<'a> {
    pub fn new(document: &'a Document) -> Self {
        let text = document.text();
        let rust = document.is_rust().then(|| RustFile::new(text));
        Self { text, writer: Writer::new(text), rust, macros: Macros::default() }
    }

    pub fn finish(self) -> String {
        self.writer.finish()
    }

    /// Lays out `invocation`, which must come after those that have been.
    pub fn invocation(&mut self, invocation: &Invocation, macros: Macros) {
        if invocation.is_template
            || invocation.regions.iter().any(|it| it.tree.depth > clsl_core::limits::NESTING)
        {
            return;
        }
        self.macros = macros;
        invocation.regions.iter().for_each(|region| self.writer.add_comments(&region.comments));
        match (&invocation.block, self.rust.take()) {
            (Some(block), Some(rust)) => {
                self.block(&rust, block, &invocation.regions);
                self.rust = Some(rust);
            }
            _ => self.forms(&invocation.regions[0], &[], 0),
        }
    }

    /// Indents a block's Rust by its brackets, from the line on which the call is.
    fn block(&mut self, rust: &RustFile, block: &Block, regions: &[Region]) {
        let open = rust.bytes(block.body.start - 1).end;
        let line = &self.text[self.text[..open].rfind('\n').map_or(0, |at| at + 1)..open];
        let line = line.trim_start_matches('\u{feff}');
        let lead = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let has_tabs = self.text.contains("\n\t") && !lead.contains(' ');
        let mut indent = width(lead) + LEVEL;
        self.writer.add_comments(&rust.comments(open..rust.bytes(block.body.end).start));
        self.writer.copy(open);
        let mut next = block.body.start;
        while next <= block.body.end {
            self.writer.tabs = if has_tabs { indent / LEVEL } else { 0 };
            if next == block.code.start {
                self.forms(&regions[0], &regions[1..], indent);
                next = block.code.end;
            }
            let token = rust.bytes(next);
            self.writer.skip(token.start, indent);
            if next == block.body.end || matches!(rust.at(next), "}" | ")") {
                indent = indent.saturating_sub(LEVEL);
            }
            self.writer.indent(indent);
            self.writer.copy(token.end);
            indent += if matches!(rust.at(next), "{" | "(") { LEVEL } else { 0 };
            next += 1;
        }
    }

    /// Lays out the top-level forms of `region` and the raw `strings` among them, at `margin` or
    /// else under a first one that does not start its line.
    fn forms(&mut self, region: &Region, strings: &[Region], mut margin: usize) {
        let forms = region.tree.root().children().map(|form| (form.range().start, Ok(form)));
        let mut items: Vec<_> =
            forms.chain(strings.iter().map(|it| (it.outer.start, Err(it)))).collect();
        items.sort_by_key(|(start, _)| *start);
        for (position, (start, item)) in items.into_iter().enumerate() {
            let is_beside = position == 0 && !self.writer.breaks_before(start);
            match item {
                Ok(form) => {
                    let column = self.item(form, Role::Code, margin);
                    margin = if is_beside { column } else { margin };
                }
                Err(string) => {
                    // After `clsl! { r#"`, the quotes count as the block's own braces.
                    let outer = margin.saturating_sub(if is_beside { LEVEL } else { 0 });
                    self.writer.advance(start, margin);
                    self.writer.copy(string.bytes.start);
                    self.forms(string, &[], outer + LEVEL);
                    self.writer.indent(outer);
                    self.writer.copy(string.outer.end);
                }
            }
        }
        self.writer.skip(region.bytes.end, margin);
    }

    /// Writes `node`, at `indent` if it starts a line, and returns the column where it starts.
    fn item(&mut self, node: Node, role: Role, indent: usize) -> usize {
        let Range { start, end } = node.range();
        let is_skipped = self.writer.comments_before(start).any(|it| it.contains(SKIP));
        self.writer.advance(start, indent);
        let column = self.writer.column();
        if node.is_atom() || is_skipped {
            self.writer.copy(end);
            return column;
        }
        self.writer.copy(start + node.opening().len());
        let role = match node.opening() {
            "'" | "#(" | "#c" | "#C" => Role::Quoted,
            "`" | "~" | "," | ",@" | "#'" => Role::Code,
            _ => role,
        };
        if node.is_list() {
            self.list(node, role);
        } else {
            node.children().for_each(|operand| _ = self.item(operand, role, column));
        }
        column
    }

    fn list(&mut self, list: Node, role: Role) {
        let inside = self.writer.column();
        let is_named = list.child(0).is_some_and(Node::is_name);
        // A clause of `case` may start with a number.
        let is_clause =
            list.child(0).is_some_and(Node::is_atom) && list.child(1).is_some_and(Node::is_list);
        let shape = match (role, list.operator()) {
            (Role::Quoted, _) => Shape::Column(Role::Quoted),
            (Role::Items, _) => Shape::Column(Role::Named),
            (Role::Functions, _) => Shape::Column(Role::Function),
            (Role::Function, _) => Shape::Body(vec![Role::Items]),
            (Role::Code, _) if is_method(list) => Shape::Body(vec![Role::Items]),
            (Role::Code, Some(name)) => shape(list, &name, &self.macros),
            _ if is_named || is_clause => Shape::Call,
            _ => Shape::Column(Role::Code),
        };
        let mut items = list.children();
        if !matches!(shape, Shape::Column(_)) {
            items.next().map(|head| self.item(head, Role::Code, inside));
        }
        let is_beside =
            items.clone().next().is_some_and(|it| !self.writer.breaks_before(it.range().start));
        let next = match shape {
            Shape::Column(role) => self.column(items, role, inside),
            Shape::Loop if items.clone().next().is_some_and(Node::is_name) => {
                self.clauses(items, inside + 1)
            }
            Shape::Call => self.aligned(items, is_beside, inside),
            Shape::Body(operands) if !operands.is_empty() => {
                for (role, operand) in operands.into_iter().zip(&mut items) {
                    self.item(operand, role, inside + 3);
                }
                self.aligned(items, false, inside + 1)
            }
            Shape::Body(_) | Shape::Loop => self.aligned(items, is_beside, inside + 1),
        };
        if list.is_closed() {
            self.writer.advance(list.range().end - 1, next);
            self.writer.copy(list.range().end);
        }
    }

    /// Puts `items` at `indent`, or under the first if that `is_beside` the operator. This and the
    /// next two return the column for one more.
    fn aligned<'n>(
        &mut self,
        items: impl Iterator<Item = Node<'n>>,
        mut is_beside: bool,
        mut indent: usize,
    ) -> usize {
        for item in items {
            let column = self.item(item, Role::Code, indent);
            if std::mem::take(&mut is_beside) {
                indent = column;
            }
        }
        indent
    }

    /// Puts `items` at `inside`, but the parameters after `&key` and the like under the first.
    fn column<'n>(
        &mut self,
        items: impl Iterator<Item = Node<'n>>,
        role: Role,
        inside: usize,
    ) -> usize {
        let (mut indent, mut follows_marker) = (inside, false);
        for item in items {
            let is_marker = item.kind() == NodeKind::Symbol && item.text().starts_with('&');
            indent = if is_marker { inside } else { indent };
            let column = self.item(item, role, indent);
            if std::mem::replace(&mut follows_marker, is_marker) {
                indent = column;
            }
        }
        indent
    }

    /// Puts the clauses of a `loop` under the first, a conditional's own clauses two columns
    /// further in, and a clause's forms under the first of them.
    fn clauses<'n>(&mut self, items: impl Iterator<Item = Node<'n>>, mut margin: usize) -> usize {
        // The columns of the open conditionals, and of the last clause.
        let (mut conditionals, mut clause) = (Vec::new(), margin);
        let (mut last, mut operands, mut forms) = (String::new(), 0, None);
        for item in items {
            // A clause's first operand may be a variable called `sum`.
            let takes_operand = operands == 0 && !matches!(&*last, "" | "and" | "else" | "end");
            let word = item.name().filter(|it| !takes_operand && CLAUSE_WORDS.contains(&&**it));
            let Some(word) = word else {
                let column = self.item(item, Role::Code, forms.unwrap_or(clause + 2));
                if operands == 0 && matches!(&*last, "do" | "doing" | "initially" | "finally") {
                    forms = Some(column);
                }
                // What follows `=`, `from` and the like is a form.
                operands = usize::from(operands == 0 || !item.is_name());
                continue;
            };
            let nested = conditionals.last().map(|it| it + 2);
            let indent = match (&*last, &*word) {
                (_, "else") => conditionals.last().copied(),
                (_, "end") => conditionals.pop(),
                ("when" | "if" | "unless" | "else" | "and", _) | (_, "and") => nested,
                _ => {
                    conditionals.clear();
                    None
                }
            };
            let indent = indent.unwrap_or(margin);
            clause = self.item(item, Role::Code, indent);
            margin = if last.is_empty() { clause } else { margin };
            if matches!(&*word, "when" | "if" | "unless") && last != "else" {
                conditionals.push(if last.is_empty() { clause } else { indent });
            }
            (last, operands, forms) = (word, 0, None);
        }
        margin
    }
}
