//! The IR types that the language's types become, which also decide their layout.

use rustc_hash::FxHashMap;

use super::{Element, Ty, Types};
use ir::{Member, Name, Scalar, Type};

/// Translates the language's types into those of one [`ir::Types`], declaring each struct once.
///
/// A complex number is a vector of its real and imaginary parts. A float pair, or a vector of
/// them, is a struct of `high` and `low`. A byte specifier is a `:uvec2` of its size and position.
/// A slice is a struct of its `address`, as a `:uvec2`, and its `length`.
/// To lay a type out, translate it into an empty `ir::Types` and ask that.
#[derive(Debug, Default)]
pub struct Representation {
    structs: FxHashMap<Ty, Type>,
    /// The twins of the structs that hold booleans, as a block holds them.
    stored_structs: FxHashMap<Ty, Type>,
    slice: Option<Type>,
    struct_names: FxHashMap<Name, u32>,
    global_names: FxHashMap<Name, u32>,
}

impl Representation {
    /// The IR type of `ty`. A storage image has none without its format, and gives `Void`.
    pub fn of(&mut self, ty: Ty, types: &Types, into: &mut ir::Types) -> Type {
        match ty {
            Ty::Scalar(Element::Dfloat) | Ty::Vector(Element::Dfloat, _) | Ty::Struct(_) => {
                self.struct_of(ty, types, into)
            }
            Ty::Scalar(element) if element.is_complex() => Type::Vector(element.scalar(), 2),
            Ty::Scalar(element) => Type::Scalar(element.scalar()),
            Ty::Vector(element, width) => Type::Vector(element.scalar(), width),
            Ty::Matrix { element, columns, rows } => {
                Type::Matrix { scalar: element.scalar(), columns, rows }
            }
            Ty::Array(array) => {
                let element = self.of(types[array].element, types, into);
                into.array(element, types[array].length)
            }
            Ty::Enum(_) => Type::UINT,
            Ty::Texture(shape) => Type::Texture(shape),
            Ty::Sampler { shadow } => Type::Sampler { shadow },
            Ty::Image(_) => Type::Void,
            Ty::AccelerationStructure => Type::AccelerationStructure,
            Ty::Slice(..) => self.slice(into),
            Ty::Byte => Type::Vector(Scalar::Uint, 2),
        }
    }

    /// The IR type of `ty` in a uniform block, where each boolean is a `:uint`.
    pub fn stored(&mut self, ty: Ty, types: &Types, into: &mut ir::Types) -> Type {
        match ty {
            _ if !types.holds(ty, Element::Bool) => self.of(ty, types, into),
            Ty::Array(array) => {
                let element = self.stored(types[array].element, types, into);
                into.array(element, types[array].length)
            }
            Ty::Struct(_) if self.stored_structs.contains_key(&ty) => self.stored_structs[&ty],
            Ty::Struct(of) => {
                let member = |slot: &super::Slot| Member {
                    name: slot.name.clone(),
                    ty: self.stored(slot.ty, types, into),
                };
                let members = types[of].slots.iter().map(member).collect();
                let twin = self.add_struct(&format!("{}-stored", types[of].name), members, into);
                self.stored_structs.insert(ty, twin);
                twin
            }
            _ => self.of(ty.with_element(Element::Uint), types, into),
        }
    }

    /// Declares a struct under `name`, or under a numbered variant if that is taken.
    pub fn add_struct(&mut self, name: &str, members: Vec<Member>, into: &mut ir::Types) -> Type {
        into.add_struct(unique_name(&mut self.struct_names, name), members)
    }

    /// A name for a global or a function that no other has.
    pub fn global_name(&mut self, name: &str) -> Name {
        unique_name(&mut self.global_names, name)
    }

    fn slice(&mut self, into: &mut ir::Types) -> Type {
        let members = [("address", Type::Vector(Scalar::Uint, 2)), ("length", Type::UINT)];
        let members = || members.map(|(name, ty)| Member { name: name.into(), ty }).into();
        let slice = self.slice.unwrap_or_else(|| self.add_struct("slice", members(), into));
        *self.slice.insert(slice)
    }

    fn struct_of(&mut self, ty: Ty, types: &Types, into: &mut ir::Types) -> Type {
        if let Some(&known) = self.structs.get(&ty) {
            return known;
        }
        let mut member = |name, ty| Member { name, ty: self.of(ty, types, into) };
        let (name, members) = if let Ty::Struct(of) = ty {
            let slots = types[of].slots.iter();
            (
                types[of].name.to_string(),
                slots.map(|slot| member(slot.name.clone(), slot.ty)).collect(),
            )
        } else {
            let half = ty.with_element(Element::Float);
            (
                ty.keyword().unwrap_or_default(),
                vec![member("high".into(), half), member("low".into(), half)],
            )
        };
        let declared = self.add_struct(&name, members, into);
        self.structs.insert(ty, declared);
        declared
    }
}

/// `name`, or the first of `name-2`, `name-3` and so on that is not in `taken`, which it joins.
/// That keeps the last number of each name, so that the search goes on from there.
fn unique_name(taken: &mut FxHashMap<Name, u32>, name: &str) -> Name {
    let mut candidate = Name::from(name);
    let mut number = taken.get(name).copied().unwrap_or(1);
    while taken.contains_key(&candidate) {
        number += 1;
        candidate = format!("{name}-{number}").into();
    }
    taken.insert(candidate.clone(), 1);
    if let Some(last) = taken.get_mut(name) {
        *last = number;
    }
    candidate
}
