//! The names that definitions give, and which of them each library sees.
//!
//! A library's own definition hides one that it imports, and either hides a built-in, so that a
//! new name elsewhere breaks no program.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Callee, Constant, GlobalVariable, Shader, Uniform};
use crate::lisp::Macro;
use crate::types::Ty;
use base::arena::{Arena, Handle};
use base::input::{Import, Unit};
use base::reporter::Refusable;
use base::source::Span;
use base::syntax::{Datum, Home, Symbol};

/// What a name means at the head of a form.
#[derive(Clone)]
pub(super) enum Operator {
    Callee(Callee),
    Macro(Rc<Macro>),
}

/// A constant's value, and how code sees it.
#[derive(Clone)]
pub(super) enum NamedConstant {
    /// A number, a boolean or a keyword with no `:type`, which stands as if it were written there.
    Written(Datum),
    /// With the value that build-time Lisp sees.
    Typed(Rc<Constant>, Datum),
    /// Data that no type holds, which only macros can use.
    Data(Datum),
}

/// Which names may not be defined twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Space {
    /// Functions, macros, shaders and the functions of structs.
    Operator,
    Type,
    Variable,
    /// Programs and bind groups, each of which is a module in Rust.
    Program,
    /// The functions of build-time Lisp.
    Helper,
}

impl Space {
    pub const ALL: [Self; 5] =
        [Self::Operator, Self::Type, Self::Variable, Self::Program, Self::Helper];
}

/// What kind of form defines a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Definer {
    Macro,
    Helper,
    Struct,
    Alias,
    Enum,
    Flags,
    Constant,
    Uniform,
    Switch,
    Specialization,
    Shared,
    Variable,
    BindGroup,
    Function,
    Shader,
    Program,
    /// Another definition, as a struct's gives its accessors and a bind group's its members.
    PartOf(Handle<Global>),
}

/// What a definition has come to.
#[derive(Clone)]
pub(super) enum Definition {
    Operator(Operator),
    Shader(Handle<Shader>),
    Type(Ty),
    Constant(NamedConstant),
    Uniform(Handle<Uniform>),
    Variable(Handle<GlobalVariable>),
    Helper(Rc<Macro>),
    /// A program or a bind group, which no code names.
    Module,
}

/// Definitions come in any order, so each is read when it is first needed.
pub(super) enum State {
    Unread,
    Reading,
    /// If it was refused, using it is no second mistake.
    Read(Refusable<Definition>),
}

/// A name that is defined at the top level.
pub(super) struct Global {
    pub name: Symbol,
    pub space: Space,
    pub home: Home,
    /// Where its name is written.
    pub span: Span,
    pub form: Datum,
    pub definer: Definer,
    pub state: State,
}

/// What a name leads to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found {
    Nothing,
    One(Handle<Global>),
    /// Two imports have it: the libraries that they name.
    Two([Home; 2]),
}

type Key = (Home, Space, Symbol);

pub(super) struct Namespaces {
    pub globals: Arena<Global>,
    units: Vec<Unit>,
    /// What each unit's definitions are qualified with in the compilation's own results.
    labels: Vec<String>,
    /// By unit: the names in its `export` forms, if it has any.
    exports: Vec<Option<FxHashSet<Symbol>>>,
    defined: FxHashMap<Key, Handle<Global>>,
    /// What each unit's imports give it bare, as far as that has been asked.
    imported: FxHashMap<Key, Found>,
}

impl Namespaces {
    pub fn new(mut units: Vec<Unit>) -> Self {
        units.resize(units.len().max(Home::BUNDLED.0 + 1), Unit::default());
        let (mut labels, mut taken) = (vec![String::new(); units.len()], FxHashMap::default());
        let direct = units[Home::OWN.0].imports.iter().map(|it| (it.library.0, &it.alias));
        for (unit, alias) in direct.chain((0..units.len()).map(|unit| (unit, &None))) {
            let name = alias.as_ref().unwrap_or(&units[unit].name).to_lowercase();
            if labels[unit].is_empty() {
                let count = *taken.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1);
                labels[unit] = if count == 1 { name } else { format!("{name}:{count}") };
            }
        }
        let (globals, defined, imported) = Default::default();
        Self { globals, exports: vec![None; units.len()], units, labels, defined, imported }
    }

    /// Gives `home` the definition, unless it has one of that name, which is then the error.
    pub fn claim(&mut self, home: Home, global: Handle<Global>) -> Result<(), Handle<Global>> {
        let Global { name, space, .. } = &self.globals[global];
        let first = *self.defined.entry((home, *space, name.clone())).or_insert(global);
        self.forget();
        if first == global { Ok(()) } else { Err(first) }
    }

    pub fn export(&mut self, home: Home, names: &[Symbol]) {
        self.exports[home.0].get_or_insert_default().extend(names.iter().cloned());
        self.forget();
    }

    fn forget(&mut self) {
        if !self.imported.is_empty() {
            self.imported = FxHashMap::default();
        }
    }

    /// What `home` itself defines under `name`.
    pub fn own(&self, home: Home, space: Space, name: &Symbol) -> Option<Handle<Global>> {
        self.defined.get(&(home, space, name.clone())).copied()
    }

    /// What `name` means in the code of `home`.
    pub fn find(&mut self, home: Home, space: Space, name: &Symbol) -> Found {
        if let Some([library, name]) = name.qualified() {
            let named = self.named(home, library.name());
            return self.among(&named, space, name);
        }
        if let Some(own) = self.own(home, space, name) {
            return Found::One(own);
        }
        let (imports, key) = (&self.units[home.0].imports, (home, space, name.clone()));
        if imports.is_empty() {
            return Found::Nothing;
        }
        if let Some(&known) = self.imported.get(&key) {
            return known;
        }
        let bare = imports.iter().filter(|it| it.alias.is_none()).map(|it| it.library);
        let found = self.among(&bare.collect::<Vec<_>>(), space, name);
        self.imported.insert(key, found);
        found
    }

    /// The public definition of `name` that `libraries` have between them.
    fn among(&mut self, libraries: &[Home], space: Space, name: &Symbol) -> Found {
        let mut first = None;
        for &library in libraries {
            match (self.find(library, space, name), first) {
                (found, _) if !self.is_public(library, name, found) => {}
                (Found::One(global), None) => first = Some((global, library)),
                (Found::One(global), Some((earlier, its))) if global != earlier => {
                    return Found::Two([its, library]);
                }
                (two @ Found::Two(_), _) => return two,
                _ => {}
            }
        }
        first.map_or(Found::Nothing, |(global, _)| Found::One(global))
    }

    /// Whether the importers of `home` see what `name` has `found` there.
    pub fn is_public(&self, home: Home, name: &Symbol, found: Found) -> bool {
        let whole = match found {
            Found::One(global) => match self.globals[global].definer {
                Definer::PartOf(whole) => &self.globals[whole].name,
                _ => name,
            },
            _ => name,
        };
        self.exports[home.0].as_ref().is_none_or(|it| it.contains(name) || it.contains(whole))
    }

    pub fn has_export_form(&self, home: Home) -> bool {
        self.exports[home.0].is_some()
    }

    fn qualifier<'s>(&'s self, import: &'s Import<Home>) -> &'s str {
        import.alias.as_ref().unwrap_or(&self.units[import.library.0].name)
    }

    /// The libraries that `home` imports, each with what qualifies its names there.
    pub fn imports(&self, home: Home) -> Vec<(Home, String)> {
        let imports = self.units[home.0].imports.iter();
        imports.map(|it| (it.library, self.qualifier(it).to_lowercase())).collect()
    }

    /// The libraries that `qualifier` names in the code of `home`.
    pub fn named(&self, home: Home, qualifier: &str) -> Vec<Home> {
        let named = self.imports(home).into_iter().filter(|it| is_same_name(&it.1, qualifier));
        named.map(|(library, _)| library).collect()
    }

    /// `home`, and then every unit that imports it, directly or not.
    pub fn importers(&self, home: Home) -> Vec<Home> {
        let (mut all, mut next) = (vec![home], 0);
        while let Some(&imported) = all.get(next) {
            for (unit, Unit { imports, .. }) in self.units.iter().enumerate() {
                if imports.iter().any(|it| it.library == imported) && !all.contains(&Home(unit)) {
                    all.push(Home(unit));
                }
            }
            next += 1;
        }
        all
    }

    /// The first library that is called `title`.
    pub fn titled(&self, title: &str) -> Option<Home> {
        self.units.iter().position(|unit| is_same_name(&unit.name, title)).map(Home)
    }

    /// What messages call `home`.
    pub fn title(&self, home: Home) -> &str {
        &self.units[home.0].name
    }

    /// What the compilation's results call `global`, if that is not its bare name: it is qualified
    /// wherever the compilation's own code would not find it by that.
    pub fn outer_name(&mut self, global: Handle<Global>) -> Option<String> {
        let (Global { space, home, .. }, name) = (&self.globals[global], self.name(global));
        let (space, home) = (*space, *home);
        let is_bare = home == Home::OWN || self.find(Home::OWN, space, &name) == Found::One(global);
        (!is_bare).then(|| format!("{}:{}", self.labels[home.0], name.name()))
    }

    fn name(&self, global: Handle<Global>) -> Symbol {
        self.globals[global].name.clone()
    }

    /// Every way in which the code of `home` can name a definition in `space` that `is_wanted`.
    pub fn spellings(
        &mut self,
        home: Home,
        space: Space,
        is_wanted: impl Fn(Definer) -> bool,
    ) -> Vec<String> {
        self.visible(home, space, is_wanted).into_iter().map(|(spelling, _)| spelling).collect()
    }

    /// As [`Self::spellings`], each with its definition.
    pub fn visible(
        &mut self,
        home: Home,
        space: Space,
        is_wanted: impl Fn(Definer) -> bool,
    ) -> Vec<(String, Handle<Global>)> {
        let (imports, mut all) = (self.imports(home), Vec::new());
        for global in self.globals.handles() {
            let (name, it) = (self.name(global), &self.globals[global]);
            if it.space != space || !is_wanted(it.definer) || name.interned_name().is_none() {
                continue;
            }
            if self.find(home, space, &name) == Found::One(global) {
                all.push((name.name().into(), global));
            }
            for (library, qualifier) in &imports {
                if self.among(&[*library], space, &name) == Found::One(global) {
                    all.push((format!("{qualifier}:{}", name.name()), global));
                }
            }
        }
        all
    }
}

/// Whether two names are one library's. Rust's `big_rocks` is written `big-rocks` too.
fn is_same_name(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| name.replace('_', "-").to_lowercase());
    one == other
}
