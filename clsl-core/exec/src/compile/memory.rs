//! Compiles the operations on pointers. Where a pointer is known, they become moves between cells.

use super::{Compiler, Held};
use crate::Error;
use crate::code::{At, OWN, Operand, Step, pointer};
use ir::meaning::componentwise;
use ir::{HitPart, Instruction, Layout, Op, PointerType, Scalar, Signature, Space, Type, Value};

impl Compiler<'_> {
    /// Compiles `instruction` if it makes or takes a pointer.
    pub(super) fn memory(
        &mut self,
        instruction: &Instruction,
        operands: &[Operand],
    ) -> Result<Option<Held>, Error> {
        let Instruction { op, ty, .. } = *instruction;
        let types = &self.module.types;
        if let (Op::Var, Some(to)) = (op, types.as_pointer(ty)) {
            let Operand { at, count, .. } = self.frame.allocate(to.pointee)?;
            self.emit(Step::Unset { at, count });
            return Ok(Some(self.known(at)));
        }
        let Some(to) = operands.first().and_then(|first| types.as_pointer(first.ty)) else {
            return Ok(None);
        };
        let base = self.held(instruction.operands[0])?;
        if let (Type::RayQuery, Some(at)) = (to.pointee, base.target) {
            let query = Operand { at, count: self.frame.count(to.pointee), ty: to.pointee };
            let part = HitPart::of(instruction).map(|it| Operand {
                at: self.frame.fixed(it as u64),
                count: 1,
                ty: Type::UINT,
            });
            let result = self.frame.allocate(ty)?;
            self.whole(op, result, &[&[query], &operands[1..], part.as_slice()].concat());
            return Ok(Some(Held { at: result.at, target: None }));
        }
        if op == Op::TexelPointer {
            return Ok(Some(base));
        }
        if let (Space::Texel, Value::Instruction(texel)) = (to.space, instruction.operands[0]) {
            return self
                .texel_atomic(instruction, &self.function().instructions[texel], operands)
                .map(Some);
        }
        if to.space == Space::Handle {
            // A handle is its global's index, plus the number of globals for each element before
            // it.
            let Some(index) = operands.get(1) else { return Ok(Some(base)) };
            let (at, stride) = (self.frame.fixed(0), self.module.globals.len() as u32);
            self.emit(Step::Index {
                to: at,
                base: base.at,
                index: index.at,
                stride,
                length: types.part_count(to.pointee),
            });
            return Ok(Some(Held { at, target: None }));
        }
        if op == Op::Access {
            return self.access(base, to, &instruction.operands[1..]).map(Some);
        }
        let Operand { at, count, .. } = self.frame.allocate(ty)?;
        let pointer = base.at;
        match (op.signature(), to.space.layout(), base.target) {
            (Signature::Store, Some(layout), _) => {
                let placing = self.placing(to.pointee, layout);
                self.emit(Step::StoreBuffer { pointer, from: operands[1].at, placing });
            }
            (Signature::Store, None, Some(target)) => {
                self.copy(target, operands[1].at, operands[1].count)
            }
            (Signature::Store, None, None) => {
                self.emit(Step::Store { pointer, from: operands[1].at, count: operands[1].count });
            }
            (Signature::Atomic(_), ..) => {
                let scalar = to.pointee.scalar().unwrap_or(Scalar::Uint);
                let function = componentwise(op, scalar);
                let from = [0, 1, 2].map(|position| operands[position.min(operands.len() - 1)].at);
                // A store gives no result, but the step leaves one.
                let to = if count == 0 { self.frame.fixed(0) } else { at };
                function.into_iter().for_each(|function| {
                    self.emit(Step::Atomic {
                        function,
                        compares: op == Op::AtomicCompareExchange,
                        size: scalar.size() as u8 / 2,
                        to,
                        from,
                    })
                });
            }
            (Signature::SharedLoad, ..) => {
                self.whole(op, Operand { at, count, ty }, &[]);
                self.read(Operand { at, count, ty }, base);
                self.whole(op, Operand { at, count, ty }, &[]);
            }
            (Signature::ArrayLength, layout, _) => {
                let last = types.part_count(to.pointee).map_or(0, |members| members - 1);
                let stride =
                    types.tail(to.pointee).map_or(1, |it| self.frame.part_offset(it, 1, layout));
                self.emit(Step::Offset {
                    to: at,
                    base: pointer,
                    by: self.frame.part_offset(to.pointee, last, layout),
                });
                self.emit(Step::ArrayLength { to: at, tail: at, stride });
            }
            // A pixel has one sample, at its centre, which is also its centroid.
            (Signature::Interpolate(place), ..) => {
                self.read(Operand { at, count, ty }, base);
                if place == Some(Type::Vector(Scalar::Float, 2)) {
                    self.whole(op, Operand { at, count, ty }, &operands[1..]);
                }
            }
            (_, Some(layout), _) => {
                let placing = self.placing(ty, layout);
                self.emit(Step::LoadBuffer { to: at, pointer, placing });
            }
            _ => self.read(Operand { at, count, ty }, base),
        }
        Ok(Some(Held { at, target: None }))
    }

    /// An atomic on a texel takes the image, its coordinates and a sample, and then its values.
    fn texel_atomic(
        &mut self,
        atomic: &Instruction,
        texel: &Instruction,
        operands: &[Operand],
    ) -> Result<Held, Error> {
        let mut all: Vec<_> =
            texel.operands.iter().map(|&it| self.operand(it)).collect::<Result<_, _>>()?;
        all[0].ty = self.module.types.as_pointer(all[0].ty).map_or(Type::Void, |to| to.pointee);
        all.resize(3, Operand { at: self.frame.fixed(0), count: 1, ty: Type::INT });
        all.extend(&operands[1..]);
        let result = self.frame.allocate(atomic.ty)?;
        self.whole(atomic.op, result, &all);
        Ok(Held { at: result.at, target: None })
    }

    fn read(&mut self, Operand { at: to, count, ty }: Operand, pointer: Held) {
        let is_long = |part| matches!(part, Type::Scalar(Scalar::Int64 | Scalar::Uint64));
        let is_checked = !self.module.types.has_part(ty, &is_long);
        match pointer.target {
            Some(from) if !is_checked => self.copy(to, from, count),
            Some(from) if count <= 4 => (0..count)
                .for_each(|index| self.emit(Step::Read { to: to + index, from: from + index })),
            Some(from) => self.emit(Step::ReadMany { to, from, count }),
            None => self.emit(Step::Load { to, pointer: pointer.at, count, is_checked }),
        }
    }

    /// The pointer to the cells from `target`.
    pub(super) fn known(&mut self, target: At) -> Held {
        Held { at: self.frame.fixed(pointer(OWN, target)), target: Some(target) }
    }

    fn placing(&mut self, ty: Type, layout: Layout) -> u32 {
        let next = self.code.placings.len() as u32;
        let index = *self.placings.entry((ty, layout)).or_insert(next);
        if index == next {
            self.code.placings.push(self.frame.placing(ty, layout));
        }
        index
    }

    pub(super) fn access(
        &mut self,
        mut base: Held,
        to: PointerType,
        indexes: &[Value],
    ) -> Result<Held, Error> {
        let (types, layout, mut ty) = (&self.module.types, to.space.layout(), to.pointee);
        for &index in indexes {
            let length = types.part_count(ty);
            let constant = self.module.literal(index).map(|index| index.bits() as u32);
            let constant = constant.filter(|&index| length.is_some_and(|length| index < length));
            let by = self.frame.part_offset(ty, constant.unwrap_or(1), layout);
            base = match (constant, base.target) {
                (Some(0), _) => base,
                (Some(_), Some(target)) => self.known(target + by),
                _ => {
                    let (to, index) = (self.frame.fixed(0), self.held(index)?.at);
                    self.emit(match constant {
                        Some(_) => Step::Offset { to, base: base.at, by },
                        None => Step::Index { to, base: base.at, index, stride: by, length },
                    });
                    Held { at: to, target: None }
                }
            };
            ty = types.part(ty, constant.unwrap_or(0)).unwrap_or(ty);
        }
        Ok(base)
    }
}
