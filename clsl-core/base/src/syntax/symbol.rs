//! Interned symbols.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::source::Span;

/// The library whose code a symbol was written in, and whose definitions it therefore names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Home(pub usize);

impl Home {
    /// The code that is being compiled.
    pub const OWN: Self = Self(0);
    /// The code that comes with the compiler, which sees only the language's own names.
    pub const BUNDLED: Self = Self(1);
}

/// A name. Symbols of one [`Symbols`] table compare by identity, so a gensym equals only itself.
/// A symbol's [`Home`] takes no part in that.
#[derive(Clone)]
pub struct Symbol(Rc<Entry>);

#[derive(Clone)]
struct Entry {
    /// What it hashes as. Its address would make the order of a table differ between runs.
    id: u32,
    interned: bool,
    name: Arc<str>,
    home: Home,
    /// The two parts of `library:name`.
    qualified: Option<[Symbol; 2]>,
    written: Option<Span>,
}

impl Symbol {
    /// The name, in lower case.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Where it was written.
    pub fn home(&self) -> Home {
        self.0.home
    }

    /// Where this occurrence of it is written, if [`Self::written_at`] has said. Unlike a datum's
    /// span, it stays with the symbol when a macro's template is expanded.
    pub fn written(&self) -> Option<Span> {
        self.0.written
    }

    /// The same symbol, as the occurrence that is written at `span`.
    #[must_use]
    pub fn written_at(&self, span: Span) -> Self {
        Self(Rc::new(Entry { written: Some(span), ..Entry::clone(&self.0) }))
    }

    /// The library's name and the name in it, if it is written as `library:name`.
    pub fn qualified(&self) -> Option<&[Self; 2]> {
        self.0.qualified.as_ref()
    }

    /// Its number among those of its table, for indexing a side table.
    pub fn index(&self) -> usize {
        self.0.id as usize
    }

    /// The name, shared rather than copied.
    pub fn shared_name(&self) -> Arc<str> {
        self.0.name.clone()
    }

    /// The name, unless this is a gensym, which must never be taken for what its name spells.
    pub fn interned_name(&self) -> Option<&str> {
        if self.0.interned { Some(self.name()) } else { None }
    }

    /// Whether this is the interned symbol `name`.
    pub fn is(&self, name: &str) -> bool {
        self.0.interned && self.name() == name
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.id);
    }
}

/// The name in upper case, as Lisp prints it.
impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&upper_case(self.name()))
    }
}

/// `name` in upper case, as far as that folds back to it: `ß` must not become `SS`.
pub fn upper_case(name: &str) -> String {
    let letter = |c: char| c.to_uppercase().next().filter(|_| c.to_uppercase().len() == 1);
    let upper: String = name.chars().map(|c| letter(c).unwrap_or(c)).collect();
    if upper.to_lowercase() == name.to_lowercase() { upper } else { name.to_ascii_uppercase() }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The symbols of one compilation.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    /// The home of the symbols that are made from now on.
    pub home: Home,
    interned: FxHashMap<Arc<str>, Symbol>,
    qualified: FxHashMap<[Symbol; 2], Symbol>,
    count: u32,
    gensyms: u32,
}

impl Symbols {
    /// The symbol called `name`, whatever its case.
    pub fn intern(&mut self, name: &str) -> Symbol {
        if let Some(known) = self.interned.get(name) {
            return self.at_home(known);
        }
        let folded = name.to_lowercase();
        if let Some(known) = self.interned.get(&*folded) {
            return self.at_home(known);
        }
        let symbol = self.add(&folded, true, None);
        self.interned.insert(symbol.shared_name(), symbol.clone());
        symbol
    }

    /// The symbol `library:name`.
    pub fn qualify(&mut self, library: &str, name: &str) -> Symbol {
        let parts = [library, name].map(|part| self.intern(part));
        if let Some(known) = self.qualified.get(&parts) {
            return self.at_home(known);
        }
        let spelt = format!("{}:{}", parts[0].name(), parts[1].name());
        let symbol = self.add(&spelt, true, Some(parts.clone()));
        self.qualified.insert(parts, symbol.clone());
        symbol
    }

    fn at_home(&self, symbol: &Symbol) -> Symbol {
        match symbol.home() == self.home {
            true => symbol.clone(),
            false => Symbol(Rc::new(Entry { home: self.home, ..Entry::clone(&symbol.0) })),
        }
    }

    /// A new symbol whose name is `prefix` and a number, as `gensym` makes.
    pub fn numbered(&mut self, prefix: &str) -> Symbol {
        self.gensyms += 1;
        self.fresh(&format!("{prefix}{}", self.gensyms))
    }

    /// A new symbol that no other equals.
    pub fn fresh(&mut self, name: &str) -> Symbol {
        self.add(&name.to_lowercase(), false, None)
    }

    fn add(&mut self, name: &str, interned: bool, qualified: Option<[Symbol; 2]>) -> Symbol {
        self.count += 1;
        Symbol(Rc::new(Entry {
            id: self.count,
            interned,
            name: name.into(),
            home: self.home,
            qualified,
            written: None,
        }))
    }
}
