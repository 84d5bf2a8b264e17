//! The interpreter that runs macro bodies at build time: a small Common Lisp with fuel and no I/O.
//!
//! Each call of a macro has a heap of its own, so macros share no state, and all that a call made
//! is freed at once.

mod backquote;
mod evaluate;
mod format;
mod iteration;
mod lambda_list;
mod lists;
pub mod loop_clauses;
mod machine;
pub mod numeric;
mod places;
mod primitives;
mod sequences;
mod special_forms;
mod values;

use std::rc::Rc;

pub use machine::Primitives;
use machine::{Environment, Machine, Unwind};

use base::diagnostic::{Diagnostic, Kind};
use base::limits;
use base::syntax::{Datum, Symbol, Symbols};

/// What `define-macro` or `macrolet` defines.
#[derive(Debug)]
pub struct Macro {
    pub name: Symbol,
    pub lambda_list: Datum,
    pub body: Rc<[Datum]>,
    /// The first call that met each fault of the body.
    pub faults: std::cell::RefCell<rustc_hash::FxHashMap<String, base::source::Span>>,
}

impl Macro {
    /// The form that `call` stands for. Its arguments keep their spans, and all else has `call`'s.
    pub fn expand(
        &self,
        call: &Datum,
        symbols: &mut Symbols,
        primitives: &Primitives,
    ) -> Result<Datum, Diagnostic> {
        let mut machine = Machine::new(symbols, primitives, limits::MACRO_STEPS);
        let refuse = |kind, text| Diagnostic {
            form: Some(call.brief()),
            ..Diagnostic::error(kind, call.span, text)
        };
        let name = &self.name;
        let mut bound = false;
        let expansion = machine.import(call).and_then(|whole| {
            let arguments = machine.cdr(whole)?;
            let environment =
                machine.destructure(&self.lambda_list, whole, arguments, Environment::EMPTY)?;
            bound = true;
            let value = machine.named_body(Some(name), &self.body, environment)?;
            machine.export_form(value, call.span)
        });
        expansion.map_err(|unwind| match unwind {
            Unwind::Signal(text) => {
                refuse(Kind::Macro, format!("the macro {name} refuses this call: {text}"))
            }
            Unwind::Fault { text, .. } if !bound => {
                let lambda_list = if self.lambda_list.is_nil() {
                    "()".into()
                } else {
                    self.lambda_list.to_string()
                };
                refuse(Kind::Arguments, format!("the macro {name} takes {lambda_list}, but {text}"))
            }
            Unwind::Fault { text, form } => {
                let at = form.map_or_else(String::new, |form| format!(" at {}", form.brief()));
                let text = format!("the macro {name} fails{at}: {text}");
                // A mistake in the body is one, however many calls meet it, so each is given the first's place.
                let span = *self.faults.borrow_mut().entry(text.clone()).or_insert(call.span);
                Diagnostic { span, ..refuse(Kind::Macro, text) }
            }
            Unwind::Limit(text) => refuse(Kind::Limit, format!("the macro {name} {text}")),
            Unwind::Return(..) => refuse(
                Kind::Macro,
                format!("the macro {name} returns from a block that has ended."),
            ),
        })
    }
}

/// The value of constant Lisp data such as `(vector 0 (/ 1 2))`, or what is wrong with it.
pub fn evaluate(
    form: &Datum,
    symbols: &mut Symbols,
    primitives: &Primitives,
) -> Result<Datum, String> {
    let mut machine = Machine::new(symbols, primitives, limits::CONSTANT_STEPS);
    let value = machine
        .evaluate(form, Environment::EMPTY)
        .and_then(|value| machine.export(value, form.span));
    value.map_err(|unwind| match unwind {
        Unwind::Signal(text) | Unwind::Fault { text, .. } => text,
        Unwind::Limit(text) => format!("it {text}"),
        Unwind::Return(..) => "it returns from a block that has ended.".into(),
    })
}
