//! Which definition has a name, and who may see it.

use base::diagnostic::Kind;
use base::reporter::Refusable;
use base::source::Span;
use base::syntax::{Datum, Symbol};

use super::namespace::Space;
use super::{Expander, Standard};

impl Expander<'_> {
    /// Takes `name` for the definition at `form`, unless another has it.
    pub(super) fn claim(&mut self, space: Space, name: &Symbol, form: &Datum) -> Refusable<()> {
        if space == Space::Operator {
            // Its calls would otherwise be taken for the special form's, and be further mistakes.
            self.may_name_an_operator(name, form)
                .inspect_err(|&error| _ = self.names.operators.insert(name.clone(), Err(error)))?;
        }
        let Some(&first) = self.names.claims.get(&(space, name.clone())) else {
            self.names.claims.insert((space, name.clone()), form.span);
            return Ok(());
        };
        let text = format!("{name} is defined already. Rename one of the two, or delete it.");
        Err(self.reporter.error_beside(
            Kind::Duplicate,
            form,
            text,
            (first, "the first definition is here"),
        ))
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

    /// Where `name` is defined, if a library's code is being expanded that was written without that.
    pub(super) fn foreign_definition(&self, space: Space, name: &Symbol) -> Option<Span> {
        let library = self.libraries.get(self.library?)?;
        let definition = *self.names.claims.get(&(space, name.clone()))?;
        (!library.sees.contains(&definition.source)).then_some(definition)
    }

    /// Refuses the `definition` of `name`, by which a library means a built-in at `usage`.
    pub(super) fn refuse_hiding(&mut self, name: &Symbol, definition: Span, usage: Span) {
        let library = self.library.map_or("", |library| &self.libraries[library].name);
        let text = format!(
            "{name} would hide the built-in of that name from the library `{library}`, which uses it: rename this definition."
        );
        let error = base::diagnostic::Diagnostic::error(Kind::Duplicate, definition, text);
        let user = self.reporter.definition.take();
        self.reporter.add(error.labelled(usage, "the library uses it here"));
        self.reporter.definition = user;
    }

    /// Notes what the name that is `written` refers to, if there is to be an index.
    pub(super) fn refer(&mut self, space: Space, written: &Datum) {
        let (Some(references), Some(name)) = (&mut self.definitions.references, written.symbol())
        else {
            return;
        };
        let local = match space {
            Space::Variable => self.body.variables.binder(name),
            Space::Operator => self.body.operators.binder(name),
            Space::Type | Space::Program => None,
        };
        let definition = local.or_else(|| self.names.claims.get(&(space, name.clone())).copied());
        references.extend(definition.map(|definition| (written.span, definition)));
    }
}
