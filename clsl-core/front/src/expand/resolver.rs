//! From a name to its definition.
//!
//! A symbol remembers the library that it was written in, which makes macros hygienic: a name in a
//! library's macro means what it means in that library. Only a name that means nothing there is
//! looked for where the macro is called.

use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, Reported, listed};
use base::spelling::suggestion;
use base::syntax::{Datum, DatumKind, Home, Symbol};

use super::namespace::{Definer, Found, Global, Space, State};
use super::{Expander, Standard};

impl Expander<'_> {
    /// Takes the name that is `written` for what `form` defines, unless another has it.
    pub(super) fn claim(
        &mut self,
        (space, name): (Space, &Symbol),
        written: &Datum,
        form: &Datum,
        definer: Definer,
    ) -> Refusable<Handle<Global>> {
        let homes = self.reporter.owners.homes.get(&form.span.source);
        let homes = homes.cloned().unwrap_or_else(|| vec![self.site]);
        let global = self.names.globals.add(Global {
            name: name.clone(),
            space,
            home: homes[0],
            span: written.span,
            form: form.clone(),
            definer,
            state: State::Unread,
        });
        let is_allowed = match space {
            Space::Operator => self.may_name_an_operator(name, written),
            _ => Ok(()),
        };
        // A refused name is taken too, so that its uses are no further mistakes.
        let taken = homes.into_iter().try_for_each(|home| self.names.claim(home, global));
        let claimed = is_allowed.and_then(|()| {
            taken.map_err(|first| {
                let text = format!(
                    "{name} is already defined. Rename one of the two definitions, or delete it."
                );
                let first = (self.names.globals[first].span, "the first definition is here");
                self.reporter.error_beside(Kind::Duplicate, written, text, first)
            })
        });
        claimed.inspect_err(|&error| self.names.globals[global].state = State::Read(Err(error)))?;
        Ok(global)
    }

    pub(super) fn may_name_an_operator(&mut self, name: &Symbol, form: &Datum) -> Refusable<()> {
        match self.standard_meaning(name) {
            Some(Standard::Special(special)) if special.reserved => {
                let text = format!("{name} is one of Lisp's special forms: choose another name.");
                Err(self.reporter.error(Kind::Duplicate, form, text))
            }
            _ => Ok(()),
        }
    }

    /// The definition of `name` for the code of `home`, or why it has two.
    pub(super) fn look_up(
        &mut self,
        home: Home,
        space: Space,
        name: &Symbol,
    ) -> Result<Option<Handle<Global>>, String> {
        let libraries = match self.names.find(home, space, name) {
            Found::Nothing => return Ok(None),
            Found::One(global) => return Ok(Some(global)),
            Found::Two(libraries) => libraries,
        };
        let (imports, bare) =
            (self.names.imports(home), name.qualified().map_or(name, |it| &it[1]));
        let direct = libraries.map(|library| imports.iter().find(|it| it.0 == library));
        let [one, other] = libraries.map(|it| format!("{}:{}", self.names.title(it), bare.name()));
        let advice = match direct {
            [Some((_, one)), Some((_, other))] if one != other => "Write the one that you mean.",
            [Some(_), Some(_)] => "Import one of the libraries under another name, with as.",
            _ => "Import the library that you mean, and write its name in front.",
        };
        Err(format!("{name} is ambiguous: it may be {one} or {other}. {advice}"))
    }

    /// The definition that `name`, which is `written`, has in the code of `home`.
    pub(super) fn global_in(
        &mut self,
        home: Home,
        (space, name): (Space, &Symbol),
        written: &Datum,
    ) -> Refusable<Option<Handle<Global>>> {
        let found = self.candidate(home, (space, name), written)?;
        self.note_global_use(name, found);
        Ok(found)
    }

    /// As [`Self::global_in`], for a caller that may go on to give `name` another meaning.
    pub(super) fn candidate(
        &mut self,
        home: Home,
        (space, name): (Space, &Symbol),
        written: &Datum,
    ) -> Refusable<Option<Handle<Global>>> {
        let found = self.look_up(home, space, name);
        found.map_err(|text| self.reporter.error(Kind::Duplicate, written, text))
    }

    /// The definition of `name` where it was written, or else where its macro is called.
    pub(super) fn global(
        &mut self,
        space: Space,
        name: &Symbol,
        written: &Datum,
    ) -> Refusable<Option<Handle<Global>>> {
        match self.global_in(name.home(), (space, name), written)? {
            None if name.home() != self.site => self.global_in(self.site, (space, name), written),
            found => Ok(found),
        }
    }

    /// Whether a local binding that was written in `binder` hides what `name` would otherwise mean.
    /// A library that keeps no name private shares its macros' local names with their caller too.
    pub(super) fn can_bind(&self, binder: Home, name: &Symbol) -> bool {
        let is_shared = || binder != Home::BUNDLED && !self.names.has_export_form(binder);
        binder == name.home() || (name.home() == self.site && !self.is_bundled && is_shared())
    }

    /// What kind of form defines `name` where it was written, if one does.
    pub(super) fn definer(&mut self, space: Space, name: &Symbol) -> Option<Definer> {
        let global = self.look_up(name.home(), space, name).ok()??;
        Some(self.names.globals[global].definer)
    }

    /// Why `name` is not found, if it is qualified or an imported library has it.
    pub(super) fn why_hidden(&mut self, space: Space, name: &Symbol) -> Option<String> {
        let (home, mut imports) = (name.home(), self.names.imports(name.home()));
        let bare = name.qualified().map_or(name, |[_, bare]| bare);
        if let Some([library, _]) = name.qualified() {
            let named = self.names.named(home, library.name());
            if named.is_empty() {
                let known = imports.iter().map(|(_, qualifier)| qualifier);
                let advice = match imports.is_empty() {
                    true => "Import it with IMPORT or use.".into(),
                    false => format!("The libraries here are {}.", listed(known.clone(), "and")),
                };
                let guess = suggestion(library.name(), known);
                return Some(format!("no library is imported as {library}.{guess} {advice}"));
            }
            imports.retain(|(library, _)| named.contains(library));
        }
        for (library, qualifier) in imports {
            let (found, title) = (self.names.find(library, space, bare), self.names.title(library));
            match found {
                Found::Nothing => {}
                _ if self.names.is_public(library, bare, found) => {
                    let bare = bare.name();
                    return Some(format!(
                        "{name} is in a library that is imported under a name: write \
                         {qualifier}:{bare}."
                    ));
                }
                _ => {
                    return Some(format!(
                        "{bare} is private to the library {title}. To use it here, add it to that \
                         library's EXPORT form."
                    ));
                }
            }
        }
        None
    }

    /// Refuses `name`, which is not found, if [`Self::why_hidden`] knows why.
    pub(super) fn refuse_hidden(&mut self, space: Space, written: &Datum) -> Option<Reported> {
        let text = self.why_hidden(space, written.symbol()?)?;
        Some(self.reporter.error(Kind::Undefined, written, text))
    }

    /// Refuses the names in `form` that mean different things to the libraries which include its
    /// file. That file is read once, so it can't be both.
    pub(super) fn check_shared(&mut self, form: &Datum) {
        let homes = self.reporter.owners.homes.get(&form.span.source).filter(|it| it.len() > 1);
        let Some(homes) = homes.cloned() else { return };
        let mut open = vec![form];
        while let Some(datum) = open.pop() {
            let name = match &datum.kind {
                DatumKind::Symbol(name) => name,
                _ => {
                    open.extend(datum.list().unwrap_or_default());
                    continue;
                }
            };
            let differs = |&&home: &&Home| {
                Space::ALL.into_iter().any(|space| {
                    let [first, own] = [homes[0], home].map(|it| self.names.find(it, space, name));
                    first != own && first != Found::Nothing && own != Found::Nothing
                })
            };
            if homes[1..].iter().find(differs).is_some() {
                let text = format!(
                    "this file is included by {} and by other code, and {name} is not the same \
                     definition in both. Rename one of them, or give each a file of its own.",
                    self.names.title(homes[0])
                );
                self.reporter.error(Kind::Duplicate, datum, text);
            }
        }
    }
}
