//! What tokens most likely were as Lisp, where nothing tells their places.

use crate::token::{Kind, Token};

/// Whether the token at `index` stands against the one before it.
pub fn joins(tokens: &[Token], index: usize) -> bool {
    let at = |offset: isize| {
        let token = index.checked_add_signed(offset).and_then(|at| tokens.get(at));
        token.map_or((Kind::Open, ""), |token| (token.kind, token.text.as_str()))
    };
    let is_head = at(-2).0 == Kind::Open;
    // The asterisks of *sun*.
    let muffled = |name: isize| {
        let parts = (name..).step_by(2).take_while(|&part| at(part).0 == Kind::Name);
        parts.map(|part| at(part + 1).1).find(|&mark| mark != "-") == Some("*")
    };
    match (at(-1), at(0)) {
        ((Kind::Open, _), _) | (_, (Kind::Close, _)) => true,
        ((Kind::Mark { joint: true }, _), _) => true,
        ((_, ":" | "&" | "#" | "'" | "~" | "," | "@"), _) => true,
        ((_, "c"), (Kind::Open, _)) => at(-2).1 == "#",
        ((Kind::Literal, "1"), (_, "+" | "-")) => is_head,
        ((Kind::Literal, _), (_, "/")) => true,
        ((_, "*"), (Kind::Name, _)) => !is_head && muffled(0),
        ((Kind::Name, _), (_, "*")) => at(1).0 != Kind::Name || !muffled(1),
        ((Kind::Name, _), (_, "-")) => at(1).0 == Kind::Name,
        ((_, "-" | "/"), (Kind::Name | Kind::Literal, _)) => {
            let ends_increment = at(-2).1 == "1" && at(-3).0 == Kind::Open;
            !is_head && !ends_increment
        }
        _ => false,
    }
}

/// Whether a `;` comment ends before `token`, which stands `gap` bytes after the one before it.
pub fn ends_comment(token: &Token, gap: Option<usize>) -> bool {
    match gap {
        // A line break and an indent are wider than the two spaces after a full stop.
        Some(gap) => gap > 2,
        None => token.kind == Kind::Open,
    }
}
