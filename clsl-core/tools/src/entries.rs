//! What a listener has been given, and which of it a new form has to do with.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use base::source::{Source, Span};
use base::syntax::{self, Datum, DatumKind, Symbols};

/// The forms that define the name after their head and no other, whatever else is defined.
const SELF_CONTAINED: &[&str] = &[
    "define-constant",
    "define-function",
    "define-macro",
    "define-program",
    "define-shader",
    "define-type-alias",
    "define-uniform",
];

/// A source, with the names that are written in it.
#[derive(Debug)]
pub(super) struct Entry {
    pub source: Source,
    /// What it defines, if that can be told without expanding it.
    name: Option<String>,
    mentions: FxHashSet<String>,
}

impl Entry {
    pub fn new(source: Source) -> Self {
        let forms = syntax::read(&source.text, Span::NONE.source, &mut Symbols::default()).datums;
        let name = match &forms[..] {
            [form] => form.call().filter(|(head, _)| SELF_CONTAINED.contains(&head.name())),
            _ => None,
        };
        let name = name.and_then(|(_, operands)| Some(operands.first()?.symbol()?.name().into()));
        let (mut mentions, mut open) = (FxHashSet::default(), Vec::from_iter(&forms));
        while let Some(Datum { kind, .. }) = open.pop() {
            match kind {
                DatumKind::Symbol(name) | DatumKind::Keyword(name) => {
                    mentions.insert(name.name().into());
                }
                DatumKind::List(items) | DatumKind::Dotted(items) | DatumKind::Vector(items) => {
                    open.extend(items.iter());
                }
                _ => {}
            }
        }
        Self { source, name, mentions }
    }

    /// Notes what it has turned out to define, which a later entry may replace.
    pub fn defining(mut self, names: Vec<String>) -> Self {
        self.mentions.extend(names);
        self
    }
}

/// The entries, by the order in which they came.
#[derive(Debug, Default)]
pub(super) struct Entries {
    all: BTreeMap<usize, Entry>,
    /// Those with no name: includes, structs and calls of macros.
    nameless: Vec<usize>,
    definers: FxHashMap<String, Vec<usize>>,
    mentioners: FxHashMap<String, Vec<usize>>,
    added: usize,
}

impl Entries {
    pub fn add(&mut self, entry: Entry) {
        let at = self.added;
        self.added += 1;
        match &entry.name {
            Some(name) => self.definers.entry(name.clone()).or_default().push(at),
            None => self.nameless.push(at),
        }
        for name in &entry.mentions {
            self.mentioners.entry(name.clone()).or_default().push(at);
        }
        self.all.insert(at, entry);
    }

    pub fn remove(&mut self, at: usize) {
        self.all.remove(&at);
    }

    pub fn source(&self, at: usize) -> &Source {
        &self.all[&at].source
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn everything(&self) -> Vec<usize> {
        self.all.keys().copied().collect()
    }

    /// The entries that `form` may use.
    pub fn used_by(&self, form: &Entry) -> Vec<usize> {
        self.with_what_they_use(form, BTreeSet::new())
    }

    /// The entries that `definition` may use or break, and all that those use.
    pub fn concerning(&self, definition: &Entry) -> Vec<usize> {
        let (mut users, mut open) = (BTreeSet::new(), vec![definition]);
        while let Some(changed) = open.pop() {
            let Some(name) = &changed.name else { return self.everything() };
            let mentioners = self.mentioners.get(name).into_iter().flatten();
            open.extend(
                mentioners.filter_map(|&at| self.all.get(&at).filter(|_| users.insert(at))),
            );
        }
        self.with_what_they_use(definition, users)
    }

    fn with_what_they_use(&self, form: &Entry, mut chosen: BTreeSet<usize>) -> Vec<usize> {
        chosen.extend(self.nameless.iter().filter(|at| self.all.contains_key(at)));
        let mut open: Vec<_> = chosen.iter().map(|at| &self.all[at]).chain([form]).collect();
        while let Some(user) = open.pop() {
            let definers = user.mentions.iter().filter_map(|name| self.definers.get(name));
            open.extend(
                definers
                    .flatten()
                    .filter_map(|&at| self.all.get(&at).filter(|_| chosen.insert(at))),
            );
        }
        chosen.into_iter().collect()
    }
}
