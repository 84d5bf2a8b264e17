//! Statements as a tree, and their text.

use crate::text::expression::Expression;

/// A WGSL statement.
pub(super) enum Statement {
    /// One without blocks, less its semicolon.
    Simple(String),
    /// A `return`, `break` or `continue`, less its semicolon.
    Jump(String),
    If(Expression, Vec<Statement>, Vec<Statement>),
    /// The selector, then each clause's head and block.
    Switch(Expression, Vec<(String, Vec<Statement>)>),
    /// The body, then the continuing block.
    Loop(Vec<Statement>, Vec<Statement>),
    /// What stands in the parentheses, then the body.
    For(String, Vec<Statement>),
}

impl Statement {
    /// The branch with an empty block last, so that it can be left out.
    pub fn branch(condition: Expression, then: Vec<Self>, otherwise: Vec<Self>) -> Self {
        if then.is_empty() && !otherwise.is_empty() {
            Self::If(Expression::unary("!", condition), otherwise, then)
        } else {
            Self::If(condition, then, otherwise)
        }
    }
}

/// Whether WGSL takes it that the end of `block` may be reached.
pub(super) fn falls_through(block: &[Statement]) -> bool {
    match block.last() {
        Some(Statement::Jump(_)) => false,
        Some(Statement::If(_, then, otherwise)) => falls_through(then) || falls_through(otherwise),
        _ => true,
    }
}

/// How deep `block` nests, where a statement counts as well as its block, and so does `else if`.
pub(super) fn depth(block: &[Statement]) -> usize {
    let of = |statement: &Statement| match statement {
        Statement::Simple(_) | Statement::Jump(_) => 1,
        Statement::If(_, then, otherwise) => {
            let chained = matches!(otherwise[..], [Statement::If(..)]);
            1 + depth(then).max(depth(otherwise) - usize::from(chained))
        }
        Statement::Switch(_, clauses) => {
            2 + clauses.iter().map(|(_, block)| depth(block)).max().unwrap_or(0)
        }
        Statement::Loop(body, continuing) => 1 + depth(body).max(1 + depth(continuing)),
        Statement::For(_, body) => 1 + depth(body),
    };
    1 + block.iter().map(of).max().unwrap_or(0)
}

/// Writes `block` in braces, whose last stands `level` indents in.
pub(super) fn write_block(text: &mut String, block: &[Statement], level: usize) {
    text.push_str("{\n");
    write_each(text, block, level + 1);
    indent(text, level);
    text.push('}');
}

fn indent(text: &mut String, level: usize) {
    for _ in 0..level {
        text.push_str("    ");
    }
}

fn write_each(text: &mut String, block: &[Statement], level: usize) {
    for statement in block {
        indent(text, level);
        write(text, statement, level);
        text.push('\n');
    }
}

fn write(text: &mut String, statement: &Statement, level: usize) {
    match statement {
        Statement::Simple(line) | Statement::Jump(line) => {
            text.push_str(line);
            text.push(';');
        }
        Statement::If(condition, then, otherwise) => {
            text.extend(["if ", &condition.text, " "]);
            write_block(text, then, level);
            match &otherwise[..] {
                [] => {}
                [chained @ Statement::If(..)] => {
                    text.push_str(" else ");
                    write(text, chained, level);
                }
                _ => {
                    text.push_str(" else ");
                    write_block(text, otherwise, level);
                }
            }
        }
        Statement::Switch(selector, clauses) => {
            text.extend(["switch ", &selector.text, " {\n"]);
            for (head, block) in clauses {
                indent(text, level + 1);
                text.extend([head, " "]);
                write_block(text, block, level + 1);
                text.push('\n');
            }
            indent(text, level);
            text.push('}');
        }
        Statement::Loop(body, continuing) => {
            text.push_str("loop {\n");
            write_each(text, body, level + 1);
            if !continuing.is_empty() {
                indent(text, level + 1);
                text.push_str("continuing ");
                write_block(text, continuing, level + 1);
                text.push('\n');
            }
            indent(text, level);
            text.push('}');
        }
        Statement::For(header, body) => {
            text.extend(["for (", header, ") "]);
            write_block(text, body, level);
        }
    }
}
