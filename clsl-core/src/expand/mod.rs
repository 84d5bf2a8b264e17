//! Datums to a small tree in which macros are gone and every name is resolved.
//!
//! It checks the shapes of forms and knows no expression's type. A form that it refuses becomes
//! [`NodeKind::Refused`], so that the rest of the definition is still checked.

mod bind_groups;
mod bindings;
mod body;
mod constants;
mod control;
mod declarations;
mod definitions;
mod designators;
mod functions;
mod glam;
mod iteration;
mod messages;
mod namespace;
mod options;
mod ready_made;
mod scope;
mod shaders;
mod special_forms;
mod structs;
mod switches;
mod top_level;
mod tree;
mod uniforms;
mod vertex_data;

use std::rc::Rc;

pub(crate) use definitions::{
    BindGroup, BindingOptions, Definitions, Input, Program, Shader, Uniform, UniformKind,
    UniformShape,
};
pub use definitions::{ClipSpace, Constant, Feed};
pub(crate) use glam::GlamFunction;
pub use namespace::Hiding;
use namespace::Namespace;
use rustc_hash::FxHashMap;
pub(crate) use special_forms::{SPECIAL_FORMS, SpecialForm};
pub(crate) use top_level::DEFINING_FORMS;
pub(crate) use tree::*;

use crate::arena::Handle;
use crate::builtins::{self, Builtin, Library};
use crate::diagnostic::Kind;
use crate::limits::NAME_BYTES;
use crate::lisp::{Macro, Primitives};
use crate::reporter::{Refusable, Reported, Reporter};
use crate::source::Span;
use crate::syntax::{self, Datum, Symbol, Symbols};

pub(crate) struct Expander<'a> {
    pub reporter: Reporter<'a>,
    pub definitions: Definitions,
    /// Each macro call with its expansion, if someone asked to keep them.
    pub expansions: Option<Vec<(Datum, Datum)>>,
    /// Whether forms are expanded only to be shown, so that a variable need not be bound.
    pub expands_only: bool,
    symbols: Symbols,
    primitives: Primitives,
    /// What a name means where nothing that the code defines has it.
    standard: FxHashMap<&'static str, Standard>,
    names: Namespace,
    libraries: FxHashMap<Library, Namespace>,
    glam: glam::Named,
    /// The function being expanded.
    body: body::Body,
}

#[derive(Clone, Copy)]
enum Standard {
    Special(&'static SpecialForm),
    Callee(Callee),
}

impl<'a> Expander<'a> {
    pub fn new(reporter: Reporter<'a>, symbols: Symbols) -> Self {
        let specials = SPECIAL_FORMS.iter().map(|form| (form.name, Standard::Special(form)));
        Self {
            reporter,
            definitions: Definitions::default(),
            expansions: None,
            expands_only: false,
            symbols,
            primitives: Primitives::default(),
            standard: builtins::all()
                .map(|row| (row.name, Standard::Callee(Callee::Builtin(row))))
                .chain(specials)
                .collect(),
            names: Namespace::default(),
            libraries: FxHashMap::default(),
            glam: glam::Named::default(),
            body: body::Body::default(),
        }
    }

    /// The library's function `name`. Its file is read the first time, into a namespace of its own.
    pub fn library_function(&mut self, library: Library, name: &str) -> Option<Handle<Function>> {
        if !self.libraries.contains_key(&library) {
            let reading = syntax::read(library.text(), Span::NONE.source, &mut self.symbols);
            let user = std::mem::replace(
                &mut self.names,
                Namespace::of_library(library, &mut self.symbols),
            );
            let definition = self.reporter.definition.take();
            self.define_all(reading.datums);
            self.reporter.definition = definition;
            self.libraries.insert(library, std::mem::replace(&mut self.names, user));
        }
        self.libraries[&library].function(&self.symbols.intern(name))
    }

    /// The built-in `name`, whatever the code has defined under that name.
    pub fn builtin(&self, name: &str) -> &'static Builtin {
        match self.standard.get(name) {
            Some(Standard::Callee(Callee::Builtin(row))) => row,
            _ => unreachable!("the compiler asks only for built-ins that it has, not {name}"),
        }
    }

    /// What Lisp computes for `form` at build time.
    #[cfg(feature = "execute")]
    pub fn lisp_value(&mut self, form: &Datum) -> Result<Datum, String> {
        crate::lisp::evaluate(form, &mut self.symbols, &self.primitives)
    }

    fn malformed(&mut self, form: &Datum, text: impl Into<String>) -> Reported {
        self.reporter.error(Kind::Malformed, form, text)
    }

    /// The symbol that `datum` is, where it names `what`.
    fn name(&mut self, datum: &Datum, what: &str) -> Refusable<Symbol> {
        self.reporter.proceed()?;
        match datum.symbol() {
            Some(name) if name.name().len() > NAME_BYTES => {
                let text = format!("this name is longer than the limit of {NAME_BYTES} bytes.");
                Err(self.reporter.error(Kind::Limit, datum, text))
            }
            Some(name) if !name.is("t") && !name.name().starts_with('&') => Ok(name.clone()),
            _ => Err(self.malformed(
                datum,
                format!("{} can't name {what}: write a symbol of your own there.", datum.brief()),
            )),
        }
    }

    /// The Lisp that passed the limit has been refused, and any more would only be refused alike.
    fn stop_if_lisp_is_spent(&mut self) {
        if self.primitives.are_spent()
            && let Some(error) = self.reporter.earlier_error()
        {
            self.reporter.stop(error);
        }
    }

    fn expand_macro(&mut self, definition: &Rc<Macro>, call: &Datum) -> Refusable<Datum> {
        self.reporter.proceed()?;
        let expansion = definition.expand(call, &mut self.symbols, &self.primitives);
        let expansion = expansion.map_err(|error| self.reporter.add(error));
        self.stop_if_lisp_is_spent();
        let expansion = expansion?;
        if let Some(expansions) = &mut self.expansions {
            expansions.push((call.clone(), expansion.clone()));
        }
        Ok(expansion)
    }
}
