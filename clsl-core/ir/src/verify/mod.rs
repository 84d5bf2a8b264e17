//! The verifier. A module that it accepts can be given to any reader of the IR. Its rules:
//!
//! - [`types`]: every handle is the module's own; vectors, matrices, arrays and structs are well
//!   formed and within the limits; a constant's data fits its type.
//! - [`stage`]: a stage has an entry point, which has its options, and takes and gives nothing,
//!   but for a task shader's count of workgroups and an any-hit shader's verdict; a
//!   module of no stage has none, and no inputs or outputs. Nor has a hosted module, which is a
//!   stage's exports, and which alone may call external functions.
//! - [`globals`]: each has the type and the options of its space; built-ins suit the stage; no two
//!   share a location, a built-in or a binding.
//! - [`body`]: every block ends in a terminator, and only there; an operand is defined before its
//!   use, in its block or one around it, and has a type that its operation takes; an operation
//!   belongs to the stage; an exit leaves a construct that it is in, with a value of its type; only
//!   `:unreachable` follows a construct that no exit leaves; no marker of derivatives is left.
//! - [`memory`]: only what may be written is written, and what may be read is read, also through
//!   calls; a pointer that is passed is to a whole variable; a mesh's outputs are stored an element
//!   at a time, and hit attributes are used whole.
//! - here: names of functions are distinct, their parameters and results have types that can be
//!   passed, and no function reaches itself.

mod body;
mod errors;
mod globals;
mod memory;
mod stage;
mod types;

use rustc_hash::FxHashSet;

use self::errors::{at, in_function};
use super::{Error, Function, Module, Space, Type};
use types::TypeFacts;

/// Checks `module` against every rule of the IR, and returns the first violation.
pub fn verify(module: &Module) -> Result<(), Error> {
    let facts = TypeFacts::of(module)?;
    facts.check_constants()?;
    stage::check(module)?;
    globals::check(module, &facts)?;
    let mut names = FxHashSet::default();
    for (_, function) in module.functions.iter() {
        if !names.insert(&*function.name) {
            return Err(in_function(function, "another function has this name"));
        }
        check_signature(module, &facts, function).map_err(|text| in_function(function, text))?;
    }
    let order = module.callees_first(module.functions.handles()).map_err(|call| {
        at(module, call, "this call leads back to the function, and no function may call itself")
    })?;
    let mut uses = memory::Uses::new(module);
    order.into_iter().try_for_each(|function| body::check(module, &facts, &mut uses, function))
}

fn check_signature(module: &Module, facts: &TypeFacts, function: &Function) -> Result<(), String> {
    let types = &module.types;
    for parameter in &function.parameters {
        facts.check(parameter.ty)?;
        let fits = match types.as_pointer(parameter.ty).map(|to| (to.space, to.pointee)) {
            Some((Space::Handle, to)) => matches!(to, Type::Texture(_) | Type::Image(..)),
            Some((Space::Function | Space::Private | Space::Workgroup, to)) => types.is_data(to),
            Some(_) => false,
            None => types.is_data(parameter.ty),
        };
        if !fits {
            return Err(format!(
                "the parameter {} is a {}; a parameter is a value of known size, or a pointer into \
                 :function, :private, :workgroup or :handle",
                parameter.name,
                types.designator(parameter.ty)
            ));
        }
    }
    facts.check(function.result)?;
    if function.result != Type::Void && !types.is_data(function.result) {
        let result = types.designator(function.result);
        return Err(format!("it returns a {result}; a result is :void or a value of known size"));
    }
    Ok(())
}
