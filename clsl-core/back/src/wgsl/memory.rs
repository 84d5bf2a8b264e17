//! Pointers as WGSL's references, and the loads, stores and atomics that go through them.

use super::body::Body;
use super::place::{Memory, Reference, Shape};
use super::printer::numeric_type;
use super::statement::Statement;
use crate::text::expression::Expression;
use ir::{Instruction, Op, Type, Value};

/// How many elements are copied one by one; more take a loop.
const UNROLLED: u32 = 4;

/// Which part of a place.
#[derive(Clone, Copy)]
enum Step<'s> {
    At(u32),
    Computed(&'s str),
}

impl Body<'_, '_> {
    fn part(&mut self, whole: &Reference, step: Step<'_>) -> Reference {
        let (index, indexed) = match step {
            Step::At(index) => (index, format!("[{index}]")),
            Step::Computed(index) => (0, format!("[{index}]")),
        };
        let (accessor, shape) = match (whole.shape.as_deref(), step) {
            (Some(Shape::Members(members)), _) => members[index as usize].clone(),
            (Some(Shape::Elements { element, member }), _) => (indexed + member, element.clone()),
            (_, Step::At(index)) => (self.printer.accessor(whole.ty, index), None),
            (_, Step::Computed(_)) => (indexed, None),
        };
        let ty = self.printer.module.types.part(whole.ty, index).unwrap_or(whole.ty);
        Reference { text: format!("{}{accessor}", whole.text), ty, shape, memory: whole.memory }
    }

    /// The place of an `:access`, which is written out again at each use if it is `repeated`.
    pub(super) fn access(&mut self, access: &Instruction, repeated: bool) -> Reference {
        let mut place = self.place(access.operands[0]);
        for &index in &access.operands[1..] {
            place = match self.position(place.ty, index) {
                Some(position) => self.part(&place, Step::At(position)),
                None => {
                    let mut index = self.computed_index(index);
                    if index.volatile || (repeated && !index.cheap) {
                        index = self.bind(index, None);
                    }
                    self.part(&place, Step::Computed(&index.text))
                }
            };
        }
        place
    }

    /// The constant `index`, if it is one and lies in a `ty`.
    pub(super) fn position(&self, ty: Type, index: Value) -> Option<u32> {
        let module = self.printer.module;
        let index = u32::try_from(module.literal(index)?.integer()?).ok()?;
        module.types.part_count(ty).is_none_or(|count| index < count).then_some(index)
    }

    /// An index that is no [`position`](Self::position). WGSL refuses a constant one that is out
    /// of range, even in code that never runs.
    pub(super) fn computed_index(&mut self, index: Value) -> Expression {
        let index = self.operand(index);
        self.at_run_time(index)
    }

    pub(super) fn load(&mut self, place: &Reference) -> Expression {
        let read = Expression::name(place.text.clone());
        let count = self.printer.module.types.part_count(place.ty).unwrap_or(0);
        match place.shape.as_deref() {
            None => match place.memory {
                Memory::Constant => Expression { constant: true, ..read },
                Memory::Overridden => self.at_run_time(Expression { constant: true, ..read }),
                Memory::Fixed => read,
                Memory::Changing => read.volatile(),
            },
            Some(Shape::Atomic) => Expression::call("atomicLoad", &[pointer_to(place)]).volatile(),
            Some(Shape::Elements { .. }) if count > UNROLLED => {
                let copy = self.variable(None, place.ty);
                self.for_each_element(place, |body, element, index| {
                    let value = body.load(element);
                    body.emit(format!("{copy}[{index}] = {}", value.text));
                });
                Expression::name(copy)
            }
            Some(_) => {
                let parts: Vec<_> = (0..count)
                    .map(|index| {
                        let part = self.part(place, Step::At(index));
                        self.load(&part)
                    })
                    .collect();
                Expression::call(&self.printer.ty(place.ty), &parts)
            }
        }
    }

    pub(super) fn store(&mut self, place: &Reference, value: Expression) {
        let count = self.printer.module.types.part_count(place.ty).unwrap_or(0);
        match place.shape.as_deref() {
            None => self.emit(format!("{} = {}", place.text, value.text)),
            Some(Shape::Unsigned) => self.emit(format!("{} = u32({})", place.text, value.text)),
            Some(Shape::Atomic) => {
                self.emit(Expression::call("atomicStore", &[pointer_to(place), value]).text);
            }
            Some(Shape::Elements { .. }) if count > UNROLLED => {
                let whole = self.fresh(None);
                self.emit(format!("var {whole} = {}", value.text));
                self.for_each_element(place, |body, element, index| {
                    body.store(element, Expression::name(format!("{whole}[{index}]")));
                });
            }
            Some(_) => {
                let whole = self.repeatable(value);
                for index in 0..count {
                    let part = self.part(place, Step::At(index));
                    let value = whole.part(&self.printer.accessor(place.ty, index));
                    self.store(&part, value);
                }
            }
        }
    }

    fn for_each_element(
        &mut self,
        array: &Reference,
        copy: impl FnOnce(&mut Self, &Reference, &str),
    ) {
        let count = self.printer.module.types.part_count(array.ty).unwrap_or(0);
        let index = self.fresh(Some("i"));
        let element = self.part(array, Step::Computed(&index));
        let body = self.nested(|body| copy(body, &element, &index));
        self.push(Statement::For(format!("var {index} = 0u; {index} < {count}u; {index}++"), body));
    }

    pub(super) fn array_length(&mut self, buffer: Value) -> Expression {
        let buffer = self.place(buffer);
        let last = self.printer.module.types.part_count(buffer.ty).unwrap_or(1) - 1;
        let tail = self.part(&buffer, Step::At(last));
        Expression::call("arrayLength", &[pointer_to(&tail)])
    }

    /// The call that makes an atomic's change. It is for the caller to write it, once.
    pub(super) fn atomic(&mut self, atomic: &Instruction) -> Expression {
        let place = self.place(atomic.operands[0]);
        let function = match atomic.op {
            Op::AtomicAdd => "atomicAdd",
            Op::AtomicSubtract => "atomicSub",
            Op::AtomicMin => "atomicMin",
            Op::AtomicMax => "atomicMax",
            Op::AtomicAnd => "atomicAnd",
            Op::AtomicOr => "atomicOr",
            Op::AtomicXor => "atomicXor",
            Op::AtomicLoad => "atomicLoad",
            Op::AtomicStore => "atomicStore",
            _ => "atomicExchange",
        };
        let mut values = self.operands(&atomic.operands[1..]);
        let Some(Shape::Texel) = place.shape.as_deref() else {
            return Expression::call(function, &[vec![pointer_to(&place)], values].concat());
        };
        if atomic.op == Op::AtomicSubtract {
            let zero = Expression::call(&numeric_type(place.ty), &[]);
            values[0] = Expression::binary(zero, "-", self.at_run_time(values[0].clone()));
        }
        let function = function.replace("atomic", "textureAtomic").replace("Sub", "Add");
        Expression::call(&function, &[vec![Expression::name(place.text)], values].concat())
    }

    /// Loads a scalar or a vector of the workgroup here. One of atomics is loaded in its parts.
    pub(super) fn load_together(&mut self, place: &Reference) -> Expression {
        if let None | Some(Shape::Atomic) = place.shape.as_deref() {
            return self.bind(Expression::call("workgroupUniformLoad", &[pointer_to(place)]), None);
        }
        let count = self.printer.module.types.part_count(place.ty).unwrap_or(0);
        let load = |index| {
            let part = self.part(place, Step::At(index));
            self.load_together(&part)
        };
        let parts: Vec<_> = (0..count).map(load).collect();
        Expression::call(&self.printer.ty(place.ty), &parts)
    }

    /// WGSL's exchange is weak: it may fail though the values are equal, and is then tried again.
    pub(super) fn compare_exchange(&mut self, atomic: &Instruction) -> Expression {
        let pointer = pointer_to(&self.place(atomic.operands[0]));
        let [expected, new] = [1, 2].map(|position| {
            let operand = self.operand(atomic.operands[position]);
            self.repeatable(operand)
        });
        self.settle();
        let old = self.variable(atomic.name.as_deref().or(Some("old")), atomic.ty);
        let attempt = self.fresh(Some("attempt"));
        let done = format!("{attempt}.exchanged || {old} != {}", expected.text);
        let call = Expression::call("atomicCompareExchangeWeak", &[pointer, expected, new]);
        let body = vec![
            Statement::Simple(format!("let {attempt} = {}", call.text)),
            Statement::Simple(format!("{old} = {attempt}.old_value")),
            Statement::If(Expression::name(done), vec![Statement::Jump("break".into())], vec![]),
        ];
        self.push(Statement::Loop(body, Vec::new()));
        Expression::name(old)
    }
}

fn pointer_to(place: &Reference) -> Expression {
    Expression::name(format!("&{}", place.text))
}
