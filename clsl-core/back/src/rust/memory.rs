//! Prints variables, loads and stores. An index out of range, which only `(safety 0)` allows,
//! reaches some other element or none.

use base::arena::Handle;
use ir::{Instruction, Op, Scalar, Type, Value};

use super::body::{Body, Place};
use super::output::{Action, Step};
use crate::text::expression::Expression;

impl Body<'_, '_> {
    /// Prints `instruction` if it makes or takes a pointer, and says whether it did.
    pub fn memory(&mut self, handle: Handle<Instruction>, instruction: &Instruction) -> bool {
        let Instruction { op, ty, operands, name, .. } = instruction;
        match op {
            Op::Var => {
                let (name, ty) = (self.fresh(name.as_deref()), self.pointee(handle.into()));
                self.line(&format!("let mut {name} = {};", self.printer.zero(ty)));
                self.places.insert(handle, Place::Own(Expression::name(name)));
            }
            Op::Access => {
                let place = self.access(operands[0], &operands[1..]);
                self.places.insert(handle, place);
            }
            Op::Load | Op::ArrayLength => {
                let action = if *op == Op::Load { Action::Load } else { Action::Length };
                let value = match self.place(operands[0]) {
                    Place::Own(place) => place,
                    Place::Lent(global, steps, indices) => {
                        let method = self.printer.accessor((global, steps), action, *ty);
                        let found = Expression::call(&format!("cx.memory.{method}"), &indices);
                        found.part(&format!(".unwrap_or({})", self.printer.zero(*ty)))
                    }
                };
                // A texture never changes, and a name for it would keep the context borrowed.
                let is_texture = matches!(ty, Type::Texture(_) | Type::Sampler { .. });
                self.define(
                    handle,
                    if is_texture { Expression::name(value.text) } else { value.volatile() },
                );
            }
            Op::Store => self.store(operands[0], operands[1]),
            _ => return false,
        }
        true
    }

    fn pointee(&self, pointer: Value) -> Type {
        let pointer = self.printer.module.types.as_pointer(self.type_of(pointer));
        pointer.map_or(Type::Void, |it| it.pointee)
    }

    fn place(&mut self, pointer: Value) -> Place {
        match pointer {
            Value::Global(global) => match self.printer.own_global(global) {
                Some(name) => Place::Own(Expression::name(name)),
                None => Place::Lent(global, Vec::new(), Vec::new()),
            },
            Value::Instruction(handle) => self.places[&handle].clone(),
            Value::Constant(_) | Value::Parameter(_) => unreachable!("no pointer is passed"),
        }
    }

    fn store(&mut self, pointer: Value, value: Value) {
        let (ty, value) = (self.type_of(value), self.operand(value));
        self.settle();
        let line = match self.place(pointer) {
            Place::Own(place) => format!("{} = {};", place.text, value.text),
            Place::Lent(global, steps, mut arguments) => {
                let method = self.printer.accessor((global, steps), Action::Store, ty);
                arguments.push(value);
                Expression::call(&format!("cx.memory.{method}"), &arguments).text + ";"
            }
        };
        self.line(&line);
    }

    fn access(&mut self, base: Value, indices: &[Value]) -> Place {
        let (mut place, mut ty, module) =
            (self.place(base), self.pointee(base), self.printer.module);
        for &index in indices {
            let known = module.literal(index).map_or(0, |it| it.bits() as u32);
            match (&mut place, ty) {
                (Place::Own(whole), Type::Struct(_)) => *whole = whole.part(&format!(".{known}")),
                (Place::Own(whole), _) => *whole = whole.part(&self.subscript(index, ty)),
                (Place::Lent(_, steps, _), Type::Struct(_)) => steps.push(Step::Member(known)),
                (Place::Lent(_, steps, arguments), _) => {
                    steps.push(Step::Element);
                    arguments.push(self.index(index));
                }
            }
            ty = module.types.part(ty, known).unwrap_or(Type::Void);
        }
        place
    }

    /// `index` as a `u32` that later writes do not change.
    fn index(&mut self, index: Value) -> Expression {
        let value = self.operand(index);
        let value = self.repeatable(value);
        match self.type_of(index) {
            Type::UINT => value,
            _ => Self::cast(value, Scalar::Uint),
        }
    }

    /// The brackets that pick the part of a `whole` at `index`.
    pub fn subscript(&mut self, index: Value, whole: Type) -> String {
        let length = self.printer.module.types.part_count(whole).unwrap_or(1);
        match self.printer.module.literal(index).map(|it| it.bits()) {
            Some(known) if known < length.into() => format!("[{known}]"),
            _ => format!("[rt::index({}, {length})]", self.index(index).text),
        }
    }
}
