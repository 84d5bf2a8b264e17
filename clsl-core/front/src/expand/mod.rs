//! Datums to a small tree in which macros are gone and every name is resolved.
//!
//! It checks the shapes of forms and knows no expression's type. A form that it refuses becomes
//! [`NodeKind::Refused`], so that the rest of the definition is still checked.

mod bind_groups;
mod bindings;
mod body;
mod computed;
mod constants;
mod control;
mod declarations;
mod defining_forms;
mod definitions;
mod demand;
mod designators;
mod enums;
mod families;
mod functions;
mod glam;
mod globals;
mod host;
mod indexing;
mod iteration;
mod messages;
mod modules;
mod namespace;
mod natives;
mod options;
mod phase;
mod programs;
mod ready_made;
mod resolver;
mod scope;
mod sequences;
mod shaders;
mod sizing;
mod special_forms;
mod structs;
mod switches;
mod top_level;
mod tree;
mod uniforms;
mod unused;
mod variables;
mod vertex_data;

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use base::arena::{Arena, Handle};
use base::diagnostic::Kind;
use base::limits::NAME_BYTES;
use base::reporter::{Refusable, Reported, Reporter};
use base::source::StableSpan;
use base::syntax::{Datum, Home, Symbol, Symbols};
pub use defining_forms::{DEFINING_FORMS, heading};
pub use definitions::{
    Definitions, Evaluator, Export, Family, Feed, HitGroup, Input, Module, Native, Program,
    Purpose, Runnable, Shader,
};
pub use globals::{BindGroup, BindingOptions, Constant, Uniform, UniformKind, UniformShape};
use namespace::{Global, Namespaces};
pub use options::choice;
pub(crate) use phase::Bundled;
pub use phase::expand;
use rustc_hash::{FxHashMap, FxHashSet};
pub use sizing::Sizing;
pub use special_forms::SPECIAL_FORMS;
pub use tree::*;
pub(crate) use unused::is_written;

use crate::builtins::{self, glam::Catalogue};
use crate::lisp::{Macro, Meter};
use crate::types::Ty;

struct Expander<'a> {
    reporter: &'a mut Reporter,
    definitions: Definitions,
    /// Becomes that of the definitions. It is in a cell so that the calls which build a tree can
    /// nest.
    nodes: RefCell<Arena<Node>>,
    /// The operands that have been expanded so far, of each form that is open.
    operands: Vec<Node>,
    symbols: Symbols,
    /// The library whose definition is being expanded.
    site: Home,
    omitted: FxHashSet<StableSpan>,
    /// Whether the code is that of a library which comes with the compiler.
    is_bundled: bool,
    keeps_expansions: bool,
    allows_unbound: bool,
    meter: Rc<Meter>,
    evaluator: Option<&'a dyn Evaluator>,
    computed: Computed,
    sizing: Sizing,
    /// Whether Lisp is computing a size, which a switch may give.
    is_sizing: bool,
    /// Each use of a switch in a size, so far.
    sizing_switches: Vec<Handle<Uniform>>,
    /// The aliases whose types have such sizes, each with a switch that it uses.
    switched_aliases: FxHashMap<Handle<Global>, Handle<Uniform>>,
    special_forms: &'static [SpecialForm],
    /// By symbol: what it means where no definition has it, once that has been asked.
    standard: Vec<Option<Option<Standard>>>,
    names: Namespaces,
    /// The functions whose bodies are yet to be expanded.
    unexpanded: FxHashMap<Handle<Function>, Handle<Global>>,
    /// The function that is the body of each definition that has one.
    reserved: FxHashMap<Handle<Global>, Handle<Function>>,
    /// The macro that `find` and the other searches are written as, once one has been needed.
    scanner: Option<Rc<Macro>>,
    /// How many named types are being read, each inside the one before.
    open_types: usize,
    /// The default of each option of a library's programs.
    declaimed: FxHashMap<(Home, &'static str), Datum>,
    /// Each item of a `(declaim (native ...))`.
    declaimed_native: Vec<Datum>,
    /// What holds where no declaration says otherwise.
    policy: Policy,
    glam_catalogue: Option<Catalogue>,
    glam_names: FxHashMap<Symbol, Handle<GlamFunction>>,
    /// The function being expanded.
    body: scope::Body,
}

/// A function's name, and for each argument its type, or else its text where it is written in.
type Shape = (Home, Symbol, Vec<Result<Ty, String>>);

/// The calls that build-time Lisp has made into shader code.
#[derive(Default)]
struct Computed {
    /// How many calls have begun and not ended.
    open: usize,
    /// How many of the globals have been searched for enums.
    globals_seen: usize,
    /// Each with the variables of `define-variable` that it uses.
    compiled: FxHashMap<Shape, Refusable<(Runnable, Vec<Symbol>)>>,
}

#[derive(Clone, Copy)]
enum Standard {
    Special(&'static SpecialForm),
    Callee(Callee),
}

type Expanded = Refusable<NodeKind>;

pub struct SpecialForm {
    pub name: &'static str,
    /// Its operands, as the reference writes them.
    pub syntax: &'static str,
    pub documentation: &'static str,
    /// Whether no definition may take its name. One added later must not be, or it would break
    /// programs that have the name.
    reserved: bool,
    operands: RangeInclusive<usize>,
    expand: Expand,
}

/// Takes the whole form and its operands, which are as many as the row allows.
type Expand = fn(&mut Expander, &Datum, &[Datum]) -> Expanded;

impl Expander<'_> {
    /// What `name` means to the language itself.
    fn standard_meaning(&mut self, name: &Symbol) -> Option<Standard> {
        if self.standard.len() <= name.index() {
            self.standard.resize(name.index() + 1, None);
        }
        *self.standard[name.index()].get_or_insert_with(|| {
            let spelt = name.interned_name()?;
            let special = self.special_forms.iter().find(|form| form.name == spelt);
            special.map(Standard::Special).or_else(|| {
                let internal =
                    || builtins::internal().find(|row| self.is_bundled && row.name == spelt);
                let row = builtins::find(spelt).or_else(internal).map(Callee::Builtin);
                row.or_else(|| Ty::constructed_by(spelt).map(Callee::Constructor))
                    .map(Standard::Callee)
            })
        })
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
                format!("{} can't be the name of {what}: use a plain symbol.", datum.brief()),
            )),
        }
    }

    /// The symbol that `datum` is, where code defines or binds it as `what`.
    fn new_name(&mut self, datum: &Datum, what: &str) -> Refusable<Symbol> {
        let name = self.name(datum, what)?;
        if name.qualified().is_some() {
            let text = format!(
                "{name} can't name {what}, since a colon joins a library and a name in it. A typed \
                 name is a list: (name :float)."
            );
            return Err(self.malformed(datum, text));
        }
        Ok(name)
    }

    /// The Lisp that passed the limit has been refused, and any more would only be refused alike.
    fn stop_if_lisp_is_spent(&mut self) {
        if self.meter.is_spent()
            && let Some(error) = self.reporter.earlier_error()
        {
            self.reporter.stop(error);
        }
    }

    fn expand_macro(&mut self, definition: &Rc<Macro>, call: &Datum) -> Refusable<Datum> {
        self.reporter.proceed()?;
        self.reporter.unreadable(call).map_or(Ok(()), Err)?;
        self.body.macro_calls.push(call.clone());
        let expansion = definition.expand(call, self);
        let expansion =
            expansion.map_err(|failure| failure.report(|error| self.reporter.add(error)));
        self.stop_if_lisp_is_spent();
        let expansion = expansion?;
        if self.keeps_expansions {
            self.definitions.expansions.push((call.clone(), expansion.clone()));
        }
        Ok(expansion)
    }
}
