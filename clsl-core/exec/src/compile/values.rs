//! Compiles the operations on values. A value never changes while it is in scope, so a part of it
//! needs no cells of its own.

use super::Compiler;
use crate::Error;
use crate::code::{At, Operand, Step, Whole, meets};
use ir::meaning::{Component, componentwise, conversion};
use ir::{Detail, Instruction, Op, PointerType, Scalar, Signature, Space};

impl Compiler<'_> {
    pub(super) fn value(
        &mut self,
        instruction: &Instruction,
        operands: &[Operand],
    ) -> Result<At, Error> {
        let Instruction { op, ty, ref detail, .. } = *instruction;
        let indexes = if let Detail::Indexes(indexes) = detail { &indexes[..] } else { &[] };
        let from = operands.first().and_then(|first| first.ty.scalar()).unwrap_or(Scalar::Uint);
        match op {
            Op::Extract => return Ok(operands[0].at + self.offset_of(operands[0], indexes)),
            Op::Bitcast if operands[0].count == self.frame.count(ty) => return Ok(operands[0].at),
            _ => {}
        }
        let result = self.frame.allocate(ty)?;
        let to = result.at;
        match op {
            Op::Construct => {
                operands.iter().fold(to, |to, part| {
                    self.copy(to, part.at, part.count);
                    to + part.count
                });
            }
            Op::Splat => {
                (0..result.count).for_each(|index| self.copy(to + index, operands[0].at, 1))
            }
            Op::Swizzle => {
                (to..).zip(indexes).for_each(|(to, index)| self.copy(to, operands[0].at + index, 1))
            }
            Op::Insert => {
                self.copy(to, operands[0].at, result.count);
                self.copy(
                    to + self.offset_of(operands[0], indexes),
                    operands[1].at,
                    operands[1].count,
                );
            }
            Op::ExtractDynamic => {
                let pointer = self.component(operands[0], instruction)?;
                self.emit(Step::Load { to, pointer, count: 1, is_checked: false });
            }
            Op::InsertDynamic => {
                self.copy(to, operands[0].at, result.count);
                let pointer = self.component(result, instruction)?;
                self.emit(Step::Store { pointer, from: operands[1].at, count: 1 });
            }
            Op::Select => {
                for index in 0..result.count {
                    let [condition, a, b] = nth(operands, index);
                    self.emit(Step::Select { to: to + index, condition, from: [a, b] });
                }
            }
            Op::Convert => {
                self.map(conversion(from, ty.scalar().unwrap_or(from)), op, result, operands)
            }
            Op::Dot => self.dot(from, to, operands),
            Op::Debugging => return Ok(self.frame.fixed(1)),
            Op::Print | Op::Fail => self.whole(op, result, operands),
            _ if op.signature() == Signature::External => {
                let text = "the module calls an external function, which only its host has";
                return Err(Error::new(crate::ErrorKind::Given, text));
            }
            Op::Discard => self.emit(Step::Discard),
            Op::EmitVertex => self.emit(Step::EmitVertex),
            Op::EndPrimitive => self.emit(Step::EndPrimitive),
            // Each invocation sees every write at once, so memory needs no ordering.
            _ if op.signature() == Signature::Nothing && op != Op::Barrier => {}
            _ => match componentwise(op, from) {
                Some(function) if op.signature() == Signature::Quantifier => {
                    let first = operands[0].at;
                    for index in 1..operands[0].count {
                        let so_far = if index == 1 { first } else { to };
                        self.emit(Step::Compute {
                            function,
                            op,
                            scalar: from,
                            to,
                            from: [so_far, first + index, first],
                        });
                    }
                }
                Some(function) => self.map(function, op, result, operands),
                None => self.whole(op, result, operands),
            },
        }
        Ok(to)
    }

    fn map(&mut self, function: Component, op: Op, result: Operand, operands: &[Operand]) {
        let scalar = operands[0].ty.scalar().unwrap_or(Scalar::Uint);
        for index in 0..result.count {
            let (to, from) = (result.at + index, nth(operands, index));
            self.emit(Step::Compute { function, op, scalar, to, from });
        }
    }

    /// Inner loops are full of these, and steps of components are much faster than a `Whole`.
    fn dot(&mut self, scalar: Scalar, to: At, operands: &[Operand]) {
        let product = self.frame.fixed(0);
        let mut compute = |op, to, from| {
            if let Some(function) = componentwise(op, scalar) {
                self.emit(Step::Compute { function, op, scalar, to, from });
            }
        };
        compute(Op::Multiply, to, nth(operands, 0));
        for index in 1..operands[0].count {
            compute(Op::Multiply, product, nth(operands, index));
            compute(Op::Add, to, [to, product, to]);
        }
    }

    pub(super) fn whole(&mut self, op: Op, result: Operand, operands: &[Operand]) {
        let index = self.code.wholes.len() as u32;
        self.code.wholes.push(Whole { op, result, operands: operands.to_vec() });
        self.emit(match op.signature() {
            Signature::Message => Step::Message(index),
            _ if meets(op) => Step::Meet(index),
            _ => Step::Whole(index),
        });
    }

    fn offset_of(&self, whole: Operand, indexes: &[u32]) -> u32 {
        let further = |(ty, offset), &index| {
            let part = self.module.types.part(ty, index).unwrap_or(ty);
            (part, offset + self.frame.part_offset(ty, index, None))
        };
        indexes.iter().fold((whole.ty, 0), further).1
    }

    /// A pointer to the component of `vector` that the instruction's last operand picks.
    fn component(&mut self, vector: Operand, instruction: &Instruction) -> Result<At, Error> {
        let (base, index) =
            (self.known(vector.at), &instruction.operands[instruction.operands.len() - 1..]);
        Ok(self.access(base, PointerType { space: Space::Function, pointee: vector.ty }, index)?.at)
    }
}

/// The cell of each operand for one component of a result. A scalar goes with every component.
fn nth(operands: &[Operand], index: u32) -> [At; 3] {
    [0, 1, 2].map(|position| {
        let operand = operands.get(position).unwrap_or(&operands[0]);
        operand.at + index.min(operand.count - 1)
    })
}
