//! Where a place is, and the guarded loads and stores that reach it.

use base::few::Few;
use front::builtins::Emitter;
use ir::{Literal, Op, Scalar, Space, Type, Value};

/// Where a place is: a root, the steps from it, and whether they are in range.
#[derive(Clone)]
pub(super) struct Location {
    /// A pointer, or a value that is in no memory.
    pub root: Value,
    pub indices: Few<Index>,
    /// The components of the vector there, if not all of it is meant.
    pub swizzle: Option<Vec<u32>>,
    /// The type of what the indices reach.
    pub ty: Type,
    /// Whether an index is into an array that may have no element at all.
    pub may_be_empty: bool,
    /// If the root is a slice, the type of the pointer that its address is.
    pub through: Option<Type>,
}

#[derive(Clone, Copy)]
pub(super) struct Index {
    pub value: Value,
    /// Whether it is in range, unless that is known.
    pub test: Option<Value>,
}

impl Location {
    /// What `pointer` points to.
    pub fn at(e: &Emitter, pointer: Value) -> Self {
        let ty = e
            .module
            .types
            .as_pointer(e.type_of(pointer))
            .map_or(Type::Void, |pointer| pointer.pointee);
        Self { ty, ..Self::of(e, pointer) }
    }

    pub fn of(e: &Emitter, value: Value) -> Self {
        Self {
            root: value,
            indices: Few::new(),
            swizzle: None,
            ty: e.type_of(value),
            may_be_empty: false,
            through: None,
        }
    }

    /// The part at `index`, which is in range.
    pub fn part(mut self, e: &mut Emitter, index: u32) -> Self {
        self.indices
            .push(Index { value: e.literal(Literal::Int(index.cast_signed())), test: None });
        Self { ty: e.module.types.part(self.ty, index).unwrap_or(Type::Void), ..self }
    }

    /// The element at `index`.
    pub fn indexed(mut self, e: &Emitter, index: Index) -> Self {
        self.indices.push(index);
        Self { ty: e.module.types.part(self.ty, 0).unwrap_or(Type::Void), ..self }
    }

    pub fn is_of(&self, scalar: Scalar) -> bool {
        self.ty.scalar() == Some(scalar)
    }

    pub fn in_range(&self, e: &mut Emitter) -> Option<Value> {
        self.indices.iter().filter_map(|index| index.test).reduce(|a, b| e.op(Op::And, [a, b]))
    }

    pub fn pointer(&self, e: &mut Emitter) -> Value {
        let root = self.through.map_or(self.root, |ty| {
            let address = e.extract(self.root, 0);
            e.build_typed(Op::FromAddress, ty, &[address])
        });
        if self.indices.is_empty() {
            return root;
        }
        let indices = self.indices.iter().map(|index| index.value);
        e.build(Op::Access, &Few::from_iter(std::iter::once(root).chain(indices)))
    }

    /// The same place in a copy, if it is at a computed index among the push constants. Vulkan lets
    /// those be indexed only by what is the same in every invocation.
    pub fn out_of_push_constants(&self, e: &mut Emitter) -> Option<Self> {
        let Value::Global(global) = self.root else { return None };
        let computed = self.indices.iter().position(|index| index.value.constant().is_none());
        let (fixed, rest) = self
            .indices
            .split_at(computed.filter(|_| e.module.globals[global].space == Space::Push)?);
        let pointer = Self { indices: fixed.into(), ..self.clone() }.pointer(e);
        let whole = e.op(Op::Load, [pointer]);
        let root = e.builder.build_typed(Op::Var, e.builder.type_of(whole), &[]);
        e.op(Op::Store, [root, whole]);
        Some(Self { root, indices: rest.into(), ..self.clone() })
    }

    /// What is there, taking each index to be in range.
    pub fn unguarded(&self, e: &mut Emitter) -> Value {
        if let Some(copy) = self.out_of_push_constants(e) {
            return copy.unguarded(e);
        }
        let is_memory = self.through.is_some() || matches!(e.type_of(self.root), Type::Pointer(_));
        let whole = if is_memory {
            let pointer = self.pointer(e);
            e.op(Op::Load, [pointer])
        } else if self.indices.is_empty() {
            self.root
        } else {
            let path: Few<_> = self
                .indices
                .iter()
                .map_while(|index| Some(e.module.literal(index.value)?.bits() as u32))
                .collect();
            let part = if path.is_empty() {
                self.root
            } else {
                e.build_indexed(Op::Extract, &[self.root], &path)
            };
            self.indices
                .get(path.len())
                .map_or(part, |component| e.op(Op::ExtractDynamic, [part, component.value]))
        };
        self.swizzle
            .as_ref()
            .map_or(whole, |components| e.build_indexed(Op::Swizzle, &[whole], components))
    }

    /// Makes 0 of each index that is out of range.
    pub fn keep_in_range(&mut self, e: &mut Emitter) {
        self.indices.iter_mut().for_each(|index| {
            index.value = index.test.map_or(index.value, |test| e.or_else(test, index.value, 0))
        });
    }

    /// What is there, or zero.
    pub fn load(mut self, e: &mut Emitter) -> Value {
        let Some(in_range) = self.in_range(e) else { return self.unguarded(e) };
        let loaded = |value: Option<Value>| value.expect("a load gives a value");
        if self.may_be_empty {
            return loaded(e.only_if(Some(in_range), |e| Some(self.unguarded(e))));
        }
        // The first element is there to be read instead, which is faster than a load in a branch.
        self.keep_in_range(e);
        let value = self.unguarded(e);
        if self.ty.shape().is_none() {
            return loaded(e.only_if(Some(in_range), |_| Some(value)));
        }
        let zero = e.builder.zero(e.builder.type_of(value));
        e.select(in_range, value, zero)
    }

    /// Stores `value`, unless an index is out of range.
    pub fn store(self, e: &mut Emitter, value: Value) {
        let in_range = self.in_range(e);
        e.only_if(in_range, |e| {
            let store = |e: &mut Emitter, location: &Self, value| {
                let pointer = location.pointer(e);
                e.op(Op::Store, [pointer, value]);
            };
            let Some(components) = &self.swizzle else {
                store(e, &self, value);
                return None;
            };
            // One component at a time, so that other invocations' writes to the rest are kept.
            for (from, &to) in (0..).zip(components) {
                let (location, part) = (self.clone().part(e, to), e.extract(value, from));
                store(e, &location, part);
            }
            None
        });
    }
}
