//! Refuses what only a GPU has, and what might overflow a thread's stack.

use base::limits::NATIVE_VALUE_BYTES;
use base::source::Span;
use ir::{Layout, Module, Scalar, Signature, Space, Team, Type};
use rustc_hash::FxHashSet;

use crate::backend::{Error, refuse};
use crate::text::calls::Calls;
use crate::text::sizes::{LARGE_CONSTANT, is_too_large};

pub(super) fn check(module: &Module, calls: &Calls) -> Result<(), Error> {
    let mut seen = FxHashSet::default();
    let mut on_the_stack = |ty: Type, span: Span| {
        if !seen.insert(ty) {
            return Ok(());
        }
        if module.types.has_part(ty, &|part| part == Type::Scalar(Scalar::Half)) {
            return refuse("halves, which stable Rust has no arithmetic for", span);
        }
        if module.types.size(ty, Layout::Std430) > NATIVE_VALUE_BYTES {
            let text = format!(
                "a value of more than {NATIVE_VALUE_BYTES} bytes, which would be on the stack. \
                 Keep it in a storage buffer or an :inout parameter"
            );
            return refuse(text, span);
        }
        Ok(())
    };
    for function in calls.0.iter().map(|it| it.function) {
        for parameter in &function.parameters {
            if let Type::Pointer(_) = parameter.ty {
                return refuse("a parameter that is a pointer", function.span);
            }
            on_the_stack(parameter.ty, function.span)?;
        }
        on_the_stack(function.result, function.span)?;
    }
    for (_, instruction) in calls.instructions() {
        let lacked = match (instruction.op.signature(), instruction.op.team()) {
            (Signature::External, _) => "external functions",
            (_, Some(Team::Subgroup)) => "subgroup operations",
            (Signature::Nothing, _) => "barriers",
            (_, Some(_)) => "operations that need neighbouring invocations",
            (Signature::Atomic(_), _) => "atomics",
            (Signature::FromAddress, _) => "slices",
            (signature, _) if signature.takes_query() => "ray queries",
            _ if matches!(instruction.ty, Type::Image(..)) => "storage images",
            (signature, _) => {
                let pointer = module.types.as_pointer(instruction.ty);
                let variable = pointer.filter(|_| signature == Signature::Var);
                on_the_stack(variable.map_or(instruction.ty, |it| it.pointee), instruction.span)?;
                continue;
            }
        };
        return refuse(format!("{lacked}, which only a GPU has"), instruction.span);
    }
    let used = module.globals.iter().zip(module.used_globals()).filter(|it| it.1);
    for ((_, global), _) in used {
        match global.options.initial {
            Some(table) if is_too_large(module, &module.constants[table]) => {
                return refuse(LARGE_CONSTANT, global.span);
            }
            None if global.space == Space::Private => on_the_stack(global.ty, global.span)?,
            _ => {}
        }
    }
    Ok(())
}
