//! Variables and pointers, the loads, stores and atomics that go through them, and barriers.

use base::arena::Handle;
use ir::{Instruction, Op, Signature, Space, Type, Value};

use super::body::Body;
use super::place::{Form, Memory, Reference};
use super::statement::Statement;
use crate::text::expression::Expression;

/// Which part of a place.
#[derive(Clone, Copy)]
enum Step<'s> {
    At(u32),
    Computed(&'s str),
}

impl Body<'_, '_> {
    pub(super) fn memory_operation(
        &mut self,
        handle: Handle<Instruction>,
        instruction: &Instruction,
    ) {
        let Instruction { op, ty, operands, name, .. } = instruction;
        match op.signature() {
            Signature::Var => {
                let ty = self.printer.module.types.as_pointer(*ty).map_or(*ty, |to| to.pointee);
                let name = self.fresh(name.as_deref());
                if self.declaring_store(handle).is_none() {
                    self.declare("", &name, ty, None);
                }
                self.variables.insert(name.clone(), handle);
                self.places.insert(handle, Reference::whole(name, ty, Memory::Changing));
            }
            Signature::Access => {
                let place =
                    self.access(instruction, self.scheduler.uses(handle).only_nearby().is_none());
                self.places.insert(handle, place);
            }
            Signature::Load => {
                let mut place = self.place(operands[0]);
                if self.lifetimes.is_steady(handle) {
                    place.memory = Memory::Fixed;
                }
                let mut value = self.load(&place);
                // An index that was written into the place may be costly.
                value.cheap &= !place.text.contains([' ', '(']);
                self.define(handle, value);
            }
            Signature::Store => {
                let (place, value) = (self.place(operands[0]), self.operand(operands[1]));
                self.settle();
                match operands[0] {
                    Value::Instruction(var) if self.declaring_store(var) == Some(handle) => {
                        self.declare("", &place.text, place.ty, Some(&value.text));
                    }
                    _ => match self.update(&place, operands[1], &value) {
                        Some(text) => self.push(Statement::Assign { place: place.text, text }),
                        None => self.store(&place, value),
                    },
                }
            }
            Signature::TexelPointer => {
                let mut text = self.place(operands[0]).text;
                for &operand in &operands[1..] {
                    let argument = self.operand(operand);
                    text = text + ", " + &self.repeatable(argument, self.type_of(operand)).text;
                }
                let to = self.printer.module.types.as_pointer(instruction.ty);
                let place = Reference::whole(
                    text,
                    to.map_or(Type::Void, |to| to.pointee),
                    Memory::Changing,
                );
                self.places.insert(handle, Reference { form: Form::Texel, ..place });
            }
            Signature::Atomic(_) => {
                let call = self.atomic(instruction);
                self.perform(handle, call);
            }
            Signature::SharedLoad => {
                // The second barrier keeps any invocation from changing it before all have read it.
                self.signal(Op::Barrier);
                let value = self.load(&self.place(operands[0]));
                self.define_here(handle, "", value);
                self.signal(Op::Barrier);
            }
            _ => self.signal(*op),
        }
    }

    /// The `:store` that declares the variable `var`, if one is its first use.
    fn declaring_store(&self, var: Handle<Instruction>) -> Option<Handle<Instruction>> {
        let instructions = &self.function.instructions;
        let first = self.scheduler.uses(var).first_nearby?;
        (instructions[var].op == Op::Var && instructions[first].op == Op::Store).then_some(first)
    }

    /// `place += ...` or the like, if `stored`, whose text is `value`, is the place's own value and
    /// then another.
    fn update(&self, place: &Reference, stored: Value, value: &Expression) -> Option<String> {
        let made_by = |value| match value {
            Value::Instruction(handle) => Some(&self.function.instructions[handle]),
            _ => None,
        };
        made_by(*made_by(stored)?.operands.first()?).filter(|left| left.op == Op::Load)?;
        let (operator, right) =
            value.text.strip_prefix(&place.text)?.strip_prefix(' ')?.split_once(' ')?;
        match (operator, right) {
            ("+" | "-", "1" | "1u") => Some(format!("{}{operator}{operator}", place.text)),
            ("+" | "-" | "*" | "/" | "&" | "|" | "^", _) => {
                Some(format!("{} {operator}= {right}", place.text))
            }
            _ => None,
        }
    }

    fn part(&mut self, whole: &Reference, step: Step<'_>) -> Reference {
        let (index, written) = match step {
            Step::At(index) => (index, &*index.to_string()),
            Step::Computed(index) => (0, index),
        };
        let (text, form) = match (&whole.form, step) {
            (Form::Members(members), _) => (members[index as usize].clone(), Form::Whole),
            (Form::Elements(suffix), _) => {
                (format!("{}[{written}]{suffix}", whole.text), Form::Whole)
            }
            (form, Step::At(_)) => {
                (whole.text.clone() + &self.printer.accessor(whole.ty, index), form.clone())
            }
            (form, Step::Computed(_)) => {
                (whole.text.clone() + &self.printer.subscript(whole.ty, written), form.clone())
            }
        };
        let ty = self.printer.module.types.part(whole.ty, index).unwrap_or(whole.ty);
        Reference { text, ty, form, memory: whole.memory }
    }

    /// The place of an `:access`, which is written out again at each use if it is `repeated`.
    fn access(&mut self, access: &Instruction, repeated: bool) -> Reference {
        let mut place = self.place(access.operands[0]);
        for &operand in &access.operands[1..] {
            place = match self.position(place.ty, operand) {
                Some(position) => self.part(&place, Step::At(position)),
                None => {
                    let mut index = self.operand(operand);
                    if index.volatile || index.constant || (repeated && !index.cheap) {
                        index = self.bind(index, self.type_of(operand), None);
                    }
                    let part = self.part(&place, Step::Computed(&index.text));
                    match part.memory {
                        Memory::Constant => Reference { memory: Memory::Fixed, ..part },
                        _ => part,
                    }
                }
            };
        }
        place
    }

    /// The constant `index`, if it is one and lies in a `ty`.
    pub(super) fn position(&self, ty: Type, index: Value) -> Option<u32> {
        let module = self.printer.module;
        let index = u32::try_from(module.literal(index)?.integer()?).ok()?;
        (index < module.types.part_count(ty).unwrap_or(i32::MAX as u32)).then_some(index)
    }

    fn load(&mut self, place: &Reference) -> Expression {
        let read = Expression::name(place.text.clone());
        let read = match place.memory {
            Memory::Constant => Expression { constant: true, ..read },
            Memory::Fixed => read,
            Memory::Changing => read.volatile(),
        };
        match place.form {
            Form::Whole => read,
            Form::Signed if place.ty == Type::UINT => Expression::call("uint", &[read]),
            _ => {
                let count = self.printer.module.types.part_count(place.ty).unwrap_or(0);
                let load = |index| {
                    let part = self.part(place, Step::At(index));
                    self.load(&part)
                };
                let parts = (0..count).map(load).collect();
                self.printer.construct(place.ty, parts)
            }
        }
    }

    fn store(&mut self, place: &Reference, value: Expression) {
        match place.form {
            Form::Whole => self.push(Statement::assign(&place.text, &value.text)),
            Form::Signed if place.ty == Type::UINT => {
                self.push(Statement::assign(&place.text, &Expression::call("int", &[value]).text));
            }
            _ => {
                let whole = self.repeatable(value, place.ty);
                for index in 0..self.printer.module.types.part_count(place.ty).unwrap_or(0) {
                    let part = self.part(place, Step::At(index));
                    let value = whole.part(&self.printer.accessor(place.ty, index));
                    self.store(&part, value);
                }
            }
        }
    }

    pub(super) fn array_length(&mut self, buffer: Value) -> Expression {
        let buffer = self.place(buffer);
        let last = self.printer.module.types.part_count(buffer.ty).unwrap_or(1) - 1;
        let length = self.part(&buffer, Step::At(last)).text + ".length()";
        Expression::call("uint", &[Expression::name(length)])
    }

    /// The call that does an atomic's work. It is for the caller to write it, once.
    fn atomic(&mut self, atomic: &Instruction) -> Expression {
        let place = self.place(atomic.operands[0]);
        let mut arguments = self.operands(&atomic.operands[1..]);
        let function = match atomic.op {
            Op::AtomicLoad if place.memory != Memory::Changing => return self.load(&place),
            Op::AtomicLoad => {
                arguments.push(self.printer.zero(atomic.ty));
                "atomicOr"
            }
            Op::AtomicSubtract => {
                arguments[0] = Expression::unary("-", arguments[0].clone());
                "atomicAdd"
            }
            Op::AtomicAdd => "atomicAdd",
            Op::AtomicMin => "atomicMin",
            Op::AtomicMax => "atomicMax",
            Op::AtomicAnd => "atomicAnd",
            Op::AtomicOr => "atomicOr",
            Op::AtomicXor => "atomicXor",
            Op::AtomicCompareExchange => "atomicCompSwap",
            _ => "atomicExchange",
        };
        let is_texel = matches!(place.form, Form::Texel);
        arguments.insert(0, Expression::name(place.text));
        Expression::call(
            &function.replace("atomic", if is_texel { "imageAtomic" } else { "atomic" }),
            &arguments,
        )
    }

    /// Prints an operation that takes nothing and gives nothing.
    fn signal(&mut self, op: Op) {
        self.settle();
        let lines: &[_] = match op {
            Op::Barrier if self.writes_resources() => &["groupMemoryBarrier()", "barrier()"],
            Op::Barrier => &["memoryBarrierShared()", "barrier()"],
            Op::MemoryBarrier => &["memoryBarrier()"],
            Op::MemoryBarrierBuffer => &["memoryBarrierBuffer()"],
            Op::MemoryBarrierImage => &["memoryBarrierImage()"],
            Op::MemoryBarrierShared => &["memoryBarrierShared()"],
            Op::GroupMemoryBarrier => &["groupMemoryBarrier()"],
            Op::EmitVertex => &["EmitVertex()"],
            Op::EndPrimitive => &["EndPrimitive()"],
            _ => &["discard"],
        };
        lines.iter().for_each(|&line| self.push(Statement::Call(line.into())));
    }

    fn writes_resources(&self) -> bool {
        let mut globals = self.printer.module.globals.items().iter();
        globals.any(|it| matches!(it.space, Space::Storage | Space::Handle) && it.is_writable())
    }
}
