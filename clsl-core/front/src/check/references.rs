//! `:inout` parameters. A function that has one stands in line at each call, with the parameter
//! bound to the caller's place. So it reads and writes that place itself, whatever kind it is.

use super::binding::Initial;
use super::{Binding, Checked, Checker, Expr, Root, Slot, Target, VariableKind};
use crate::expand::{self, Node, Storage, UniformKind};
use crate::types::Ty;
use base::diagnostic::Kind;

impl Checker<'_> {
    /// What the `:inout` `parameter` is bound to, for `argument`.
    pub(super) fn reference(
        &mut self,
        parameter: &expand::Variable,
        argument: &Node,
    ) -> Checked<Initial> {
        let mut binding = None;
        let statement = self.with_prelude(argument, |checker, prelude| {
            let target = match checker.byte_target(argument, prelude)? {
                Some(bits) => bits,
                None => Target::Place(checker.place(argument, prelude)?),
            };
            checker.check_reference(&target, parameter, argument)?;
            binding = Some(match target {
                Target::Place(place) => Binding::Place(place),
                bits => Binding::Bits(Box::new(bits)),
            });
            Ok(Expr::boolean(false, argument))
        })?;
        Ok(Initial::Reference(binding.expect("the argument was checked"), statement))
    }

    fn check_reference(
        &mut self,
        target: &Target,
        parameter: &expand::Variable,
        argument: &Node,
    ) -> Checked<()> {
        let (name, given) = (&parameter.name, target.ty());
        let is_place = match target {
            Target::Place(place) => match place.root {
                Root::Variable(it) => self.frame.variables[it].kind != VariableKind::Temporary,
                Root::Uniform(it) => matches!(self.uniform(it).shape.kind, UniformKind::Buffer(_)),
                Root::Global(_) | Root::Slice(..) => true,
            },
            Target::Byte { .. } => true,
        };
        if !is_place || given.is_handle() {
            let text = format!(
                "the parameter {name} is :inout, so it takes a place: a variable, a storage \
                 buffer, or a part of one. Bind this value with LET, and pass that variable."
            );
            return self.refuse(Kind::Place, argument, text);
        }
        let Some(declared) = parameter.declared else { return Ok(()) };
        // An array with no length stands for one of any length.
        match [declared, given]
            .map(|ty| self.types.elements(ty).filter(|_| matches!(ty, Ty::Array(_))))
        {
            [Some((wanted, None)), Some((element, _))] if wanted == element => Ok(()),
            _ => Ok(self.meet(Slot::Known(given), declared, &argument.form, || {
                format!("the parameter {name} is")
            })?),
        }
    }

    /// Whether `root` is memory of the workgroup, or a reference that may be.
    pub(super) fn is_workgroup_memory(&self, root: Root) -> bool {
        match root {
            Root::Variable(it) => matches!(
                self.frame.variables[it].kind,
                VariableKind::Shared | VariableKind::Reference
            ),
            Root::Global(it) => {
                matches!(self.definitions.variables[it].storage, Storage::Shared(_))
            }
            Root::Uniform(_) | Root::Slice(..) => false,
        }
    }
}
