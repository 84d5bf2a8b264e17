//! The IR builder as a lowering sees it: with the safety in force, and shorthands for arithmetic.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

use super::Facts;
use crate::types::{Representation, Ty, Types};
use base::arena::Handle;
use ir::{
    Block, Builder, BuiltIn, Global, GlobalOptions, Literal, Member, Op, Scalar, Space, Type, Value,
};

/// Which of a form's values somebody takes.
#[derive(Clone, Copy, Default, Debug, PartialEq, Eq, Hash)]
pub struct Wanted(u64);

impl Wanted {
    pub const NONE: Self = Self(0);
    pub const FIRST: Self = Self(1);

    pub fn at(positions: impl IntoIterator<Item = usize>) -> Self {
        Self(positions.into_iter().fold(0, |bits, position| bits | 1 << position))
    }

    pub fn has(self, position: usize) -> bool {
        self.0 >> position & 1 == 1
    }

    /// Those of its positions that `keep` is true of.
    pub fn filter(self, keep: impl Fn(usize) -> bool) -> Self {
        let (mut kept, mut rest) = (0, self.0);
        while rest != 0 {
            let position = rest.trailing_zeros();
            kept |= u64::from(keep(position as usize)) << position;
            rest &= rest - 1;
        }
        Self(kept)
    }

    pub fn positions(self) -> impl Iterator<Item = usize> {
        (0..(u64::BITS - self.0.leading_zeros()) as usize)
            .filter(move |&position| self.has(position))
    }
}

/// What a module declares once, however many functions ask for it.
#[derive(Default)]
pub struct Declarations {
    pub representation: Representation,
    /// Whether any code asks for a derivative, so that markers are wanted.
    pub has_derivatives: bool,
    tuples: FxHashMap<Vec<Type>, Type>,
    built_ins: FxHashMap<(BuiltIn, Space), Value>,
}

impl Declarations {
    /// The struct that holds several values.
    pub fn tuple(&mut self, parts: &[Type], types: &mut ir::Types) -> Type {
        if let Some(&known) = self.tuples.get(parts) {
            return known;
        }
        let member = |(index, &ty)| Member { name: format!("value-{index}").into(), ty };
        let members = parts.iter().enumerate().map(member).collect();
        let tuple = self.representation.add_struct("values", members, types);
        self.tuples.insert(parts.to_vec(), tuple);
        tuple
    }
}

pub struct Emitter<'a> {
    pub builder: Builder<'a>,
    pub types: &'a Types,
    pub declarations: &'a mut Declarations,
    /// Whether results that the IR leaves undefined must be defined: false at `(safety 0)`.
    pub guarded: bool,
    pub facts: Facts,
}

impl<'a> Deref for Emitter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl Emitter<'_> {
    pub fn begin_block(&mut self) {
        self.facts.begin_block();
        self.builder.begin_block();
    }

    /// Closes the innermost block, and forgets what was learnt in it.
    pub fn end_block(&mut self) -> Handle<Block> {
        self.facts.end_block();
        self.builder.end_block()
    }

    pub fn ir_type(&mut self, ty: Ty) -> Type {
        self.declarations.representation.of(ty, self.types, &mut self.builder.module.types)
    }

    /// The struct that holds several values.
    pub fn tuple(&mut self, parts: &[Type]) -> Type {
        self.declarations.tuple(parts, &mut self.builder.module.types)
    }

    /// The pointer to a built-in input or output, which is declared as a `ty` when first asked for.
    pub fn built_in(&mut self, built_in: BuiltIn, space: Space, ty: Type) -> Value {
        let (module, span) = (&mut *self.builder.module, self.builder.span);
        *self.declarations.built_ins.entry((built_in, space)).or_insert_with(|| {
            let patch = matches!(
                built_in,
                BuiltIn::TessellationLevelOuter | BuiltIn::TessellationLevelInner
            );
            let options =
                GlobalOptions { built_in: Some(built_in), patch, ..GlobalOptions::default() };
            let name = self.declarations.representation.global_name(built_in.name());
            module.add_global(Global { name, space, ty, options, span }).into()
        })
    }

    /// The value of a built-in input that is a scalar or a vector.
    pub fn input(&mut self, built_in: BuiltIn) -> Value {
        let pointer = self.built_in(built_in, Space::Input, built_in.ty().0);
        self.op(Op::Load, [pointer])
    }

    pub fn op<const N: usize>(&mut self, op: Op, operands: [Value; N]) -> Value {
        self.build(op, &operands)
    }

    /// As the builder's, but in a shape that drivers get right.
    pub fn build(&mut self, op: Op, operands: &[Value]) -> Value {
        if let &[a, b] = operands
            && let Some(test) = self.test_low_bits(op, a, b)
        {
            return test;
        }
        self.builder.build(op, operands)
    }

    /// The component type and count of a scalar or a vector.
    pub fn shape(&self, value: Value) -> (Scalar, u8) {
        self.type_of(value).shape().unwrap_or((Scalar::Bool, 1))
    }

    pub fn is(&self, value: Value, scalar: Scalar) -> bool {
        self.shape(value).0 == scalar
    }

    /// `number` as a constant of `like`'s type. An integer type keeps its low bits.
    pub fn number(&mut self, like: Value, number: impl Into<f64>) -> Value {
        let (ty, literal) =
            (self.type_of(like), Literal::nearest(self.shape(like).0, number.into()));
        self.splat_literal(ty, literal)
    }

    /// As [`Self::number`], for an integer that no double may hold.
    pub fn integer(&mut self, like: Value, number: i128) -> Value {
        let (ty, literal) =
            (self.type_of(like), Literal::from_bits(self.shape(like).0, number as u64));
        self.splat_literal(ty, literal)
    }

    pub fn is_signed(&self, value: Value) -> bool {
        self.shape(value).0.is_signed()
    }

    /// How many bits each component of `value` has.
    pub fn width(&self, value: Value) -> u32 {
        self.shape(value).0.width()
    }

    /// The same bits, as unsigned integers.
    pub fn unsigned(&mut self, value: Value) -> Value {
        self.bitcast(value, self.shape(value).0.unsigned())
    }

    /// All ones where a signed integer is negative, and zeros elsewhere.
    pub fn sign_bits(&mut self, value: Value) -> Value {
        self.with(Op::ShiftRight, value, self.width(value) - 1)
    }

    /// The low and the high words of 64-bit integers, as `:uint`s.
    pub fn words(&mut self, long: Value) -> [Value; 2] {
        let high = self.with(Op::ShiftRight, long, 32);
        [long, high].map(|it| self.convert(it, Scalar::Uint))
    }

    /// The 64-bit integers of type `scalar` that have these low and high words.
    pub fn join_words(&mut self, words: [Value; 2], scalar: Scalar) -> Value {
        let [low, high] = words.map(|it| self.convert(it, Scalar::Uint64));
        let high = self.with(Op::ShiftLeft, high, 32);
        let both = self.op(Op::Logior, [low, high]);
        self.bitcast(both, scalar)
    }

    /// `op` of `value` and a constant of its type.
    pub fn with(&mut self, op: Op, value: Value, number: impl Into<f64>) -> Value {
        let constant = self.number(value, number);
        self.op(op, [value, constant])
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.op(Op::Select, [condition, then, otherwise])
    }

    /// `then` where `condition` holds, and a constant elsewhere.
    pub fn or_else(&mut self, condition: Value, then: Value, number: impl Into<f64>) -> Value {
        let otherwise = self.number(then, number);
        self.select(condition, then, otherwise)
    }

    /// A constant where `condition` holds, and `otherwise` elsewhere.
    pub fn replace(&mut self, condition: Value, number: impl Into<f64>, otherwise: Value) -> Value {
        let then = self.number(otherwise, number);
        self.select(condition, then, otherwise)
    }

    /// The same bits, as `scalar`s.
    pub fn bitcast(&mut self, value: Value, scalar: Scalar) -> Value {
        self.recast(Op::Bitcast, value, scalar)
    }

    /// The same numbers, as `scalar`s, with no guard.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        self.recast(Op::Convert, value, scalar)
    }

    /// Integers as `scalar`s, which keep their low bits.
    pub fn convert_integer(&mut self, value: Value, scalar: Scalar) -> Value {
        let op = if self.width(value) == scalar.width() { Op::Bitcast } else { Op::Convert };
        self.recast(op, value, scalar)
    }

    fn recast(&mut self, op: Op, value: Value, scalar: Scalar) -> Value {
        let (from, width) = self.shape(value);
        if from == scalar {
            value
        } else {
            self.build_typed(op, Type::shaped(scalar, width), &[value])
        }
    }

    /// `scalar` in each of `width` components.
    pub fn splat(&mut self, scalar: Value, width: u8) -> Value {
        let ty = Type::shaped(self.shape(scalar).0, width);
        if width == 1 { scalar } else { self.build_typed(Op::Splat, ty, &[scalar]) }
    }

    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        self.build_indexed(Op::Extract, &[composite], &[index])
    }

    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.build_typed(Op::Construct, ty, parts)
    }

    /// Whether every one of the booleans holds.
    pub fn all(&mut self, booleans: Value) -> Value {
        if self.shape(booleans).1 == 1 { booleans } else { self.op(Op::All, [booleans]) }
    }

    /// The scalar or vector of what `compute` gives for each component of `values`.
    pub fn each_component<const N: usize>(
        &mut self,
        values: [Value; N],
        compute: impl Fn(&mut Self, [Value; N]) -> Value,
    ) -> Value {
        let (_, width) = self.shape(values[0]);
        if width == 1 {
            return compute(self, values);
        }
        let part = |index| {
            let components = values.map(|value| self.extract(value, index));
            compute(self, components)
        };
        let parts: Vec<_> = (0..width.into()).map(part).collect();
        self.construct(Type::Vector(self.shape(parts[0]).0, width), &parts)
    }

    /// The components of `value` as reals, if it is a constant.
    pub fn constants(&self, value: Value) -> Option<Vec<f64>> {
        Some(self.module.components(value)?.iter().copied().map(ir::meaning::number).collect())
    }

    /// Whether `value` is a constant whose every component passes `test`.
    pub fn is_always(&self, value: Value, test: impl Fn(f64) -> bool) -> bool {
        self.constants(value).is_some_and(|numbers| numbers.into_iter().all(test))
    }

    /// Runs `operation` only where `condition` holds; elsewhere its value, if it has one, is zero.
    pub fn only_if(
        &mut self,
        condition: Option<Value>,
        operation: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        let Some(condition) = condition else { return operation(self) };
        self.begin_block();
        let value = operation(self);
        self.build(Op::ExitIf, value.as_slice());
        let then = self.end_block();
        let ty = value.map(|value| self.type_of(value));
        self.begin_block();
        let zero = ty.map(|ty| self.zero(ty));
        self.build(Op::ExitIf, zero.as_slice());
        let otherwise = self.end_block();
        let result = self.build_if(condition, ty.unwrap_or(Type::Void), then, otherwise);
        value.map(|_| result)
    }

    /// The wanted values of an operation that gives a struct of two members of `operands`' type.
    pub fn two_values(&mut self, op: Op, operands: &[Value], wanted: Wanted) -> Vec<Value> {
        let tuple = self.tuple(&[self.type_of(operands[0]); 2]);
        let both = self.build_typed(op, tuple, operands);
        wanted.positions().map(|position| self.extract(both, position as u32)).collect()
    }
}
