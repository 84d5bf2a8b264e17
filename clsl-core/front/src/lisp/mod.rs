//! The interpreter that runs macro bodies at build time: a small Common Lisp with fuel and no I/O.
//!
//! Each call of a macro has a heap of its own, so macros share no state, and all that a call made
//! is freed at once.

mod backquote;
mod evaluate;
mod format;
mod host;
mod iteration;
mod lambda_list;
mod lists;
pub mod loop_clauses;
mod machine;
pub mod numeric;
mod places;
mod primitives;
mod sequences;
mod shader_calls;
mod special_forms;
mod values;

pub use host::{Called, Failure, Host, Macro, Meter, Typed};
use machine::{Environment, Machine, Provenance, Unwind};
pub use numeric::constant_names;

use base::diagnostic::{Diagnostic, Kind};
use base::limits;
use base::syntax::Datum;

impl Macro {
    /// The form that `call` stands for. Its arguments keep their spans, and all else has `call`'s.
    pub fn expand(&self, call: &Datum, host: &mut dyn Host) -> Result<Datum, Failure<Diagnostic>> {
        let mut machine = Machine::new(host, limits::MACRO_STEPS);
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
        let why = match expansion {
            Ok(expansion) => return Ok(expansion),
            Err(unwind) => unwind,
        };
        Err(Failure::Why(match why {
            Unwind::Refused(error) => return Err(Failure::Refused(error)),
            Unwind::Signal(text) => {
                refuse(Kind::Macro, format!("the macro {name} rejects this call: {text}"))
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
                // A mistake in the body is one, however many calls meet it, so each is given the
                // first's place.
                let span = *self.faults.borrow_mut().entry(text.clone()).or_insert(call.span);
                Diagnostic { span, ..refuse(Kind::Macro, text) }
            }
            Unwind::Limit(text) => refuse(Kind::Limit, format!("the macro {name} {text}")),
            Unwind::Return(..) => refuse(
                Kind::Macro,
                format!("the macro {name} returns from a block that has ended."),
            ),
        }))
    }
}

/// The value of constant Lisp data such as `(vector 0 (/ 1 2))`, or what is wrong with it.
pub fn evaluate(form: &Datum, host: &mut dyn Host) -> Result<Datum, Failure> {
    evaluate_typed(form, host).map(|value| value.datum)
}

/// The same, with its type if shader code gave it or each of its elements.
pub fn evaluate_typed(form: &Datum, host: &mut dyn Host) -> Result<Typed, Failure> {
    let mut machine = Machine::new(host, limits::CONSTANT_STEPS);
    machine.constant = Some(form.clone());
    let value = machine.evaluate(form, Environment::EMPTY).and_then(|value| {
        let datum = machine.export(value, form.span)?;
        Ok(Typed { datum, ty: machine.type_of(value, Some(Provenance::Call)) })
    });
    value.map_err(|unwind| match unwind {
        Unwind::Signal(text) | Unwind::Fault { text, .. } => Failure::Why(text),
        Unwind::Limit(text) => Failure::Why(format!("it {text}")),
        Unwind::Return(..) => Failure::Why("it returns from a block that has ended.".into()),
        Unwind::Refused(error) => Failure::Refused(error),
    })
}

/// The names of the functions on lists, sequences, strings and symbols that build-time Lisp has.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    primitives::all().map(|it| it.name)
}
