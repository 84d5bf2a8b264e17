//! What a polyfill is, and the values that it computes with, which Rust's operators build IR from.

use std::cell::RefCell;

use crate::{Builder, Instruction, Literal, Module, Op, Scalar, Type, Value};

/// A way to build some operations from others.
#[derive(Clone, Copy)]
pub struct Polyfill {
    /// The operations that it may stand in for.
    pub ops: &'static [Op],
    /// Whether it is for an instruction, whose first operand has this type.
    pub(super) applies: fn(&Module, &Instruction, Type) -> bool,
    /// Takes the operation, the type of its result and its operands.
    pub(super) build: for<'c, 'm> fn(Op, Type, &[Operand<'c, 'm>]) -> Operand<'c, 'm>,
}

pub(super) type Code<'m> = RefCell<Builder<'m>>;

#[derive(Clone, Copy)]
pub(super) struct Operand<'c, 'm> {
    pub code: &'c Code<'m>,
    pub value: Value,
}

impl Operand<'_, '_> {
    fn then(self, build: impl FnOnce(&mut Builder) -> Value) -> Self {
        Self { value: build(&mut self.code.borrow_mut()), ..self }
    }

    /// The scalar and the width of a scalar or a vector.
    pub fn shape(self) -> (Scalar, u8) {
        self.code.borrow().type_of(self.value).shape().expect("the operand is a scalar or a vector")
    }

    /// Whether it is a constant whose components are all above zero.
    pub fn is_positive(self) -> bool {
        let components = self.code.borrow().module.components(self.value);
        components.is_some_and(|all| all.iter().all(|each| each.integer() > Some(0)))
    }

    /// Whether it is a constant with no bit set.
    pub fn is_zero(self) -> bool {
        self.code.borrow().module.is_zero(self.value)
    }

    /// `op` of this operand and then `others`.
    pub fn op(self, op: Op, others: &[Self]) -> Self {
        let operands: Vec<_> = [self].iter().chain(others).map(|it| it.value).collect();
        self.then(|builder| builder.build(op, &operands))
    }

    /// A constant of this operand's type, with `number` in each component.
    pub fn constant(self, number: f64) -> Self {
        let (scalar, width) = self.shape();
        let literal = Literal::nearest(scalar, number);
        self.then(|builder| builder.splat_literal(Type::shaped(scalar, width), literal))
    }

    /// `op` of this operand and the constant `number`.
    pub fn with(self, op: Op, number: f64) -> Self {
        self.op(op, &[self.constant(number)])
    }

    /// The bits of an unsigned operand that are in `mask`.
    pub fn masked(self, mask: u32) -> Self {
        self.with(Op::Logand, mask.into())
    }

    /// A vector with this scalar in each component.
    pub fn splat(self, width: u8) -> Self {
        let ty = Type::Vector(self.shape().0, width);
        self.then(|builder| builder.build_typed(Op::Splat, ty, &[self.value]))
    }

    /// The same numbers as `scalar`s.
    pub fn convert(self, scalar: Scalar) -> Self {
        let ty = Type::shaped(scalar, self.shape().1);
        self.then(|builder| builder.build_typed(Op::Convert, ty, &[self.value]))
    }

    pub fn part(self, index: u32) -> Self {
        self.then(|builder| builder.build_indexed(Op::Extract, &[self.value], &[index]))
    }

    pub fn xyz(self) -> Self {
        self.then(|builder| builder.build_indexed(Op::Swizzle, &[self.value], &[0, 1, 2]))
    }

    /// The same bits as `scalar`s.
    pub fn bitcast(self, scalar: Scalar) -> Self {
        match self.shape() {
            (own, _) if own == scalar => self,
            (_, width) => self
                .then(|it| it.build_typed(Op::Bitcast, Type::shaped(scalar, width), &[self.value])),
        }
    }

    pub fn construct(ty: Type, parts: &[Self]) -> Self {
        let values: Vec<_> = parts.iter().map(|part| part.value).collect();
        parts[0].then(|builder| builder.build_typed(Op::Construct, ty, &values))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident = $op:ident,)+) => {$(
        impl std::ops::$operator for Operand<'_, '_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.op(Op::$op, &[other])
            }
        }
    )+};
}

operators! { Add add = Add, Sub sub = Subtract, Mul mul = Multiply, Div div = Divide, }
