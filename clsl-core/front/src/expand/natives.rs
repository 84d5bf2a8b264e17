//! `(declaim (native ...))`, which names the functions that Rust is to call.

use super::namespace::{Definer, Definition, Operator, Space};
use super::{Callee, Expander, Native, Passing};
use crate::types::Ty;
use base::diagnostic::Kind;
use base::reporter::{Refusable, Reported, all_of, counted, listed};
use base::spelling::suggestion;
use base::syntax::{Datum, Symbol};

impl Expander<'_> {
    /// Reads what has been declaimed native, once every function is expanded.
    pub(super) fn define_natives(&mut self) {
        for form in std::mem::take(&mut self.declaimed_native) {
            if !self.reporter.is_imported(form.span) {
                let native = self.within(None, &form, |expander| expander.native(&form));
                self.definitions.natives.extend(native);
            }
        }
    }

    /// `form` is `name`, or `(name type ... :as other)`.
    fn native(&mut self, form: &Datum) -> Refusable<Native> {
        let (written, rest) = form.list().and_then(<[_]>::split_first).unwrap_or((form, &[]));
        let own = self.name(written, "a function")?;
        let (designators, name) = match rest {
            [rest @ .., key, name] if key.keyword() == Some("as") => {
                (rest, self.new_name(name, "a function")?)
            }
            _ => (rest, own.qualified().map_or(&own, |[_, bare]| bare).clone()),
        };
        let given = all_of(designators.iter().map(|it| self.any_type(it)))?;
        let found = self.global(Space::Operator, &own, written)?;
        let Some(Definition::Operator(Operator::Callee(Callee::Function(function)))) =
            found.map(|global| self.demand(global, written)).transpose()?
        else {
            return Err(self.refuse_native(&own, written, found.is_some()));
        };
        let source = &self.definitions.functions[function];
        source.refused.map_or(Ok(()), Err)?;
        let required = source.parameters.iter().filter(|it| it.passing == Passing::Required);
        let required = required.map(|it| &source.variables[it.variable]);
        let untyped: Vec<_> =
            required.clone().filter(|it| it.declared.is_none()).map(|it| &it.name).collect();
        if untyped.len() != given.len() {
            let text = match untyped.len() {
                0 => format!("every parameter of {own} has a type already, so name it alone."),
                count => format!(
                    "{own} is generic, so it needs {} here, for {}: write ({}{}).",
                    counted(count, "type"),
                    listed(untyped, "and"),
                    written.source_text(),
                    " type".repeat(count)
                ),
            };
            return Err(self.reporter.error(Kind::Arguments, form, text));
        }
        let mut given = given.into_iter();
        let types: Vec<Ty> =
            required.filter_map(|it| it.declared.or_else(|| given.next())).collect();
        Ok(Native { name, form: form.clone(), function, types })
    }

    fn refuse_native(&mut self, name: &Symbol, written: &Datum, is_defined: bool) -> Reported {
        if !is_defined && let Some(error) = self.refuse_hidden(Space::Operator, written) {
            return error;
        }
        let is_function = |definer| definer == Definer::Function;
        let known = self.names.spellings(self.site, Space::Operator, is_function);
        let text = format!(
            "only a function of DEFINE-FUNCTION can be native, and none is called {name}.{}",
            suggestion(name.name(), known)
        );
        self.reporter.error(Kind::Undefined, written, text)
    }
}
