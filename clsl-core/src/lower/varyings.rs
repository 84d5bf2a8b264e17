//! How values cross a stage's interface: as scalars and vectors of 32-bit numbers, one at each
//! location. Numbers of 64 bits go as their words, halves as singles, and float pairs as their high
//! parts and then their low. So no device needs a feature for them, and no target has to flatten
//! anything.

use super::Lowerer;
use front::types::{Element, Ty, Types};
use ir::{Interpolation, Op, Sampling, Scalar, Type, Value};

/// What is at one location.
#[derive(Clone)]
pub(crate) struct Leaf {
    pub name: String,
    pub scalar: Scalar,
    pub width: u8,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
}

/// How many scalars of the IR a scalar or a vector has.
fn scalars(element: Element, width: u8) -> u8 {
    if element.is_complex() { 2 } else { width }
}

/// How many locations a `ty` takes. It saturates.
pub(crate) fn location_count(types: &Types, ty: Ty) -> u32 {
    match (ty.shape(), types.elements(ty)) {
        (Some((Element::Dfloat, _)), _) => 2,
        (Some((element, width)), _) => {
            (u32::from(scalars(element, width)) * element.scalar().size()).div_ceil(16)
        }
        (None, Some((element, length))) => {
            location_count(types, element).saturating_mul(length.unwrap_or(0))
        }
        (None, None) => {
            types.parts(ty).fold(0, |count, slot| count.saturating_add(location_count(types, slot)))
        }
    }
}

/// The leaves of a `ty` called `name`. A slot is interpolated as its struct says, and else as the
/// whole is.
pub(crate) fn leaves(
    types: &Types,
    ty: Ty,
    name: &str,
    how: Option<Interpolation>,
    at: Option<Sampling>,
) -> Vec<Leaf> {
    let flat = |name, scalar, width| Leaf {
        name,
        scalar,
        width,
        interpolation: Some(Interpolation::Flat),
        sampling: None,
    };
    match (ty.shape(), ty) {
        (Some((Element::Dfloat, width)), _) => {
            ["high", "low"].map(|half| flat(format!("{name}-{half}"), Scalar::Float, width)).into()
        }
        (Some((element, width)), _) => match (element.scalar(), scalars(element, width)) {
            (Scalar::Half | Scalar::Float, width) => vec![Leaf {
                name: name.into(),
                scalar: Scalar::Float,
                width,
                interpolation: how,
                sampling: at,
            }],
            (scalar, count @ 3..) if scalar.width() == 64 => vec![
                flat(name.into(), Scalar::Uint, 4),
                flat(format!("{name}-rest"), Scalar::Uint, 2 * count - 4),
            ],
            (scalar, count) if scalar.width() == 64 => {
                vec![flat(name.into(), Scalar::Uint, 2 * count)]
            }
            (integer, width) => vec![flat(name.into(), integer, width)],
        },
        (None, Ty::Struct(of)) => (types[of].slots.iter())
            .flat_map(|slot| {
                leaves(
                    types,
                    slot.ty,
                    &format!("{name}-{}", slot.name),
                    slot.interpolation.or(how),
                    slot.sampling.or(at),
                )
            })
            .collect(),
        (None, _) => types
            .parts(ty)
            .enumerate()
            .flat_map(|(index, part)| leaves(types, part, &format!("{name}-{index}"), how, at))
            .collect(),
    }
}

impl Lowerer<'_> {
    /// The value of each leaf of `value`, which is a `ty`.
    pub(super) fn split(&mut self, value: Value, ty: Ty) -> Vec<Value> {
        match ty.shape() {
            Some((Element::Dfloat, _)) => [0, 1].map(|half| self.e.extract(value, half)).into(),
            Some((Element::Half, _)) => vec![self.e.convert(value, Scalar::Float)],
            Some((element, width)) if element.scalar().width() == 64 => {
                let count = scalars(element, width);
                let words = |index| {
                    let long = if count == 1 { value } else { self.e.extract(value, index) };
                    if element.is_integer() {
                        let words = self.e.words(long);
                        return self.e.construct(Type::Vector(Scalar::Uint, 2), &words);
                    }
                    self.e.build_typed(Op::Bitcast, Type::Vector(Scalar::Uint, 2), &[long])
                };
                let words: Vec<_> = (0..count.into()).map(words).collect();
                words
                    .chunks(2)
                    .map(|two| {
                        if let [only] = *two {
                            only
                        } else {
                            self.e.construct(Type::Vector(Scalar::Uint, 4), two)
                        }
                    })
                    .collect()
            }
            Some(_) => vec![value],
            None => {
                let types = self.e.types;
                let part = |(index, ty)| {
                    let part = self.e.extract(value, index);
                    self.split(part, ty)
                };
                (0..).zip(types.parts(ty)).flat_map(part).collect()
            }
        }
    }

    /// The `ty` whose leaves' values are the next of `leaves`.
    pub(super) fn assemble(&mut self, ty: Ty, leaves: &mut dyn Iterator<Item = Value>) -> Value {
        let (types, whole) = (self.e.types, self.e.ir_type(ty));
        let parts: Vec<_> = match ty.shape() {
            None => types.parts(ty).map(|part| self.assemble(part, leaves)).collect(),
            Some((element, width)) => {
                let own: Vec<_> = leaves.take(location_count(types, ty) as usize).collect();
                if element == Element::Half {
                    return self.e.convert(own[0], Scalar::Half);
                }
                let long = |index: u32| {
                    let (leaf, first) = (own[index as usize / 2], index % 2 * 2);
                    let words = if self.e.shape(leaf).1 == 2 {
                        leaf
                    } else {
                        self.e.build_indexed(Op::Swizzle, &[leaf], &[first, first + 1])
                    };
                    if element.is_integer() {
                        let words = [0, 1].map(|index| self.e.extract(words, index));
                        return self.e.join_words(words, element.scalar());
                    }
                    self.e.build_typed(Op::Bitcast, Type::DOUBLE, &[words])
                };
                match if element.scalar().width() == 64 {
                    (0..scalars(element, width).into()).map(long).collect()
                } else {
                    own
                } {
                    parts if parts.len() == 1 => return parts[0],
                    parts => parts,
                }
            }
        };
        self.e.construct(whole, &parts)
    }
}
