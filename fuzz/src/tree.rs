//! Lisp text as a tree of tokens. It is not the compiler's reader, so it keeps what that refuses.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Tree {
    Atom(String),
    /// What stands right before the parenthesis, such as `#'`, and the items.
    List(String, Vec<Tree>),
}

/// The positions that lead from a tree to one of its parts.
pub type Path = Vec<usize>;

impl Tree {
    /// The list of the forms of `text`.
    pub fn of_forms(mut text: &str) -> Self {
        Self::List(String::new(), std::iter::from_fn(|| Self::read(&mut text)).collect())
    }

    /// Takes a form from the start of `text`, or else a closing parenthesis.
    pub fn read(text: &mut &str) -> Option<Self> {
        *text = text.trim_start();
        while text.starts_with(';') || text.starts_with("//") {
            *text = text.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        if let Some(rest) = text.strip_prefix(')') {
            *text = rest;
            return None;
        }
        let (token, rest) = text.split_at(token_length(text));
        *text = rest;
        match rest.strip_prefix('(').filter(|_| token.chars().all(|c| "#'`~,@c".contains(c))) {
            Some(rest) => {
                *text = rest;
                Some(Self::List(token.into(), std::iter::from_fn(|| Self::read(text)).collect()))
            }
            None => (!token.is_empty()).then(|| Self::Atom(token.into())),
        }
    }

    /// The items, each on a line, as [`Tree::of_forms`] reads them.
    pub fn forms_text(&self) -> String {
        self.items().iter().map(|form| format!("{form}\n")).collect()
    }

    pub fn atom(&self) -> Option<&str> {
        match self {
            Self::Atom(token) => Some(token),
            Self::List(..) => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Atom(_) => &[],
            Self::List(_, items) => items,
        }
    }

    /// The item at `index` if it is an atom, or else nothing.
    pub fn word(&self, index: usize) -> &str {
        self.items().get(index).and_then(Self::atom).unwrap_or_default()
    }

    pub fn at(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |tree, &index| &tree.items()[index])
    }

    /// The items of the list that holds the part at `path`, and its position there.
    pub fn around(&mut self, path: &[usize]) -> (&mut Vec<Self>, usize) {
        let Self::List(_, items) = self else { unreachable!("a path leads through lists") };
        match path {
            [index] => (items, *index),
            _ => items[path[0]].around(&path[1..]),
        }
    }

    /// The path of every part, outer ones first.
    pub fn paths(&self) -> Vec<Path> {
        let mut paths: Vec<Path> = vec![Vec::new()];
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            paths.extend((0..self.at(&path).items().len()).map(|at| [&path[..], &[at]].concat()));
            next += 1;
        }
        paths.split_off(1)
    }

    pub fn atoms(&self) -> Vec<&str> {
        self.atom().into_iter().chain(self.items().iter().flat_map(Self::atoms)).collect()
    }

    /// Puts `new` for every atom that is `old`.
    pub fn replace(&mut self, old: &str, new: &Self) {
        match self {
            Self::Atom(token) if token == old => *self = new.clone(),
            Self::Atom(_) => {}
            Self::List(_, items) => items.iter_mut().for_each(|item| item.replace(old, new)),
        }
    }
}

fn token_length(text: &str) -> usize {
    let (mut closer, mut is_escaped) = (None, false);
    let ends = |c: char| {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' | '|' if closer.is_none() => closer = Some(c),
            _ if closer == Some(c) => closer = None,
            _ => return closer.is_none() && (c.is_whitespace() || "();".contains(c)),
        }
        false
    };
    text.find(ends).unwrap_or(text.len())
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Atom(token) => f.write_str(token),
            Self::List(prefix, items) => {
                write!(f, "{prefix}(")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { " " })?;
                }
                f.write_str(")")
            }
        }
    }
}
