//! The functions that Rust calls. They run in no stage, and what crosses must have a type in Rust.

use super::{Checker, Restriction, TypedFunction, VariableKind};
use crate::expand::Native;
use crate::types::Ty;
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, all_of};

impl Checker<'_> {
    pub(super) fn check_native(&mut self, native: &Native) -> Refusable<Handle<TypedFunction>> {
        let source = &self.definitions.functions[native.function];
        self.reporter.definition = None;
        let mut parameters = Vec::new();
        for ((position, &ty), parameter) in native.types.iter().enumerate().zip(&source.parameters)
        {
            let is_place = parameter.is_reference;
            if is_place || !matches!(ty, Ty::Texture(_) | Ty::Sampler { .. }) {
                self.check_crossing(ty, native)?;
            }
            let kind = if is_place { VariableKind::Reference } else { VariableKind::Local };
            parameters.push((position, ty, kind));
        }
        let call = source.is_generic().then(|| (source.name.clone(), native.form.clone()));
        let outer = std::mem::replace(&mut self.reporter.instantiation, call);
        let instance = self.check_function(native.function, &parameters, |checker, body| {
            let mut restrictions = checker.frame.uses.restrictions.clone();
            restrictions.dedup_by_key(|it| it.form.span);
            all_of(restrictions.into_iter().map(|it| checker.refuse_natively(it, native)))?;
            let values = body.values.slots().iter().filter(|slot| !slot.is_absent());
            let types = all_of(values.map(|&slot| checker.settle(slot)))?;
            types.into_iter().try_for_each(|ty| checker.check_crossing(ty, native))
        });
        self.reporter.instantiation = outer;
        instance
    }

    fn check_crossing(&mut self, ty: Ty, native: &Native) -> Refusable<()> {
        if !self.types.any(ty, &|part| part.is_handle() || part == Ty::Byte) {
            return Ok(());
        }
        let text = format!(
            "Rust has no value of the type {}, so no native function can take or return one. Call \
             this function from another.",
            self.types.designator(ty)
        );
        Err(self.error(Kind::Type, &native.form, text))
    }

    fn refuse_natively(&mut self, restriction: Restriction, native: &Native) -> Refusable<()> {
        let text = restriction.objection(&format!("{} is declaimed native", native.name));
        Err(self.error(Kind::Stage, &restriction.form, text))
    }
}
