//! Names of the bundled glam library. Naming a function finds its definition, which is expanded
//! only when a call of it is checked.

use rustc_hash::FxHashMap;

use super::options::name_and_rest;
use super::{Callee, Expander, Function, NodeKind};
use crate::arena::{Arena, Handle};
use crate::builtins::glam::{Catalogue, Owner};
use crate::diagnostic::Kind;
use crate::reporter::Reported;
use crate::spelling::suggestion;
use crate::syntax::{Datum, Symbol};

/// A function of the library, for one type.
pub(crate) struct GlamFunction {
    name: Symbol,
    definition: Datum,
    expanded: Option<Handle<Function>>,
}

/// The library's functions that the code has named so far.
#[derive(Default)]
pub(super) struct Named {
    catalogue: Option<Catalogue>,
    functions: Arena<GlamFunction>,
    by_name: FxHashMap<Symbol, Handle<GlamFunction>>,
}

impl Expander<'_> {
    pub(super) fn glam_callee(&mut self, name: &str) -> Option<Callee> {
        let owner = Owner::of(name)?;
        // A name with a percent sign is the library's own business.
        if name.contains('%') && self.reporter.library_call.is_none() {
            return None;
        }
        let (Named { catalogue, functions, by_name }, symbols) =
            (&mut self.glam, &mut self.symbols);
        let symbol = symbols.intern(name);
        if let Some(&known) = by_name.get(&symbol) {
            return Some(Callee::Glam(known));
        }
        let catalogue = catalogue.get_or_insert_with(|| Catalogue::read(symbols));
        let definition = catalogue.definition(owner, name, symbols)?;
        let handle =
            functions.add(GlamFunction { name: symbol.clone(), definition, expanded: None });
        by_name.insert(symbol, handle);
        Some(Callee::Glam(handle))
    }

    /// A constant, such as `+quat-identity+`, is a call of the function of that name.
    pub(super) fn glam_constant(&mut self, name: &Symbol) -> Option<NodeKind> {
        let name = name.interned_name().filter(|name| name.starts_with('+'))?;
        Some(NodeKind::Call(self.glam_callee(name)?, Vec::new()))
    }

    /// A call of an accessor, whose whole body is an `aref` of its first parameter, is that place.
    pub(super) fn glam_place(&mut self, callee: Callee, operands: &[Datum]) -> Option<NodeKind> {
        let Callee::Glam(function) = callee else { return None };
        let definition = self.glam.functions[function].definition.clone();
        let [parameters, .., body] = name_and_rest(&definition).1 else { return None };
        let [whole, index] = body.operands_of("aref")? else { return None };
        if whole.symbol().is_none() || parameters.list()?.len() != operands.len() {
            return None;
        }
        let mut operands = self.forms(operands);
        if operands.len() == 1 {
            operands.push(self.form(index));
        }
        Some(NodeKind::Call(Callee::Builtin(self.builtin("aref")), operands))
    }

    /// The error for `name`, which nothing has, if it starts as those of one of glam's types do.
    pub(super) fn refuse_glam_name(&mut self, name: &Symbol, form: &Datum) -> Option<Reported> {
        let (spelt, symbols) = (name.name(), &mut self.symbols);
        let owner = Owner::of(spelt);
        let reason = Catalogue::refusal_of_type(spelt).or_else(|| {
            let owner = owner?;
            self.glam
                .catalogue
                .get_or_insert_with(|| Catalogue::read(symbols))
                .refusal(owner, spelt)
        });
        if let Some(reason) = reason {
            let text = format!("glam's {name} has no form in shader code: {reason}");
            return Some(self.reporter.error(Kind::Unsupported, form, text));
        }
        let theirs = self.glam.catalogue.as_ref()?.names(owner?);
        let defined = self.names.operators.keys().chain(self.names.constants.keys());
        let advice =
            suggestion(spelt, theirs.iter().map(String::as_str).chain(defined.map(Symbol::name)));
        let text =
            format!("nothing is called {name}, in this code or in the glam library.{advice}");
        Some(self.reporter.error(Kind::Undefined, form, text))
    }

    pub fn glam_name(&self, function: Handle<GlamFunction>) -> &Symbol {
        &self.glam.functions[function].name
    }

    /// The function, expanded among the built-ins alone. The reporter must have the user's call.
    pub fn glam_function(&mut self, function: Handle<GlamFunction>) -> Handle<Function> {
        let GlamFunction { name, definition, expanded } = &self.glam.functions[function];
        if let Some(known) = *expanded {
            return known;
        }
        let (name, definition) = (name.clone(), definition.clone());
        let user = std::mem::take(&mut self.names);
        self.define_function(&name, &definition);
        self.names = user;
        let handle = Handle::new(self.definitions.functions.len() - 1);
        *self.glam.functions[function].expanded.insert(handle)
    }
}
