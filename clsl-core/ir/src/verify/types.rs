//! The rules of types and constants, and the facts about types that the other rules ask for.

use rustc_hash::FxHashSet;

use crate::form::Writer;
use crate::{ConstantData, Error, Module, Scalar, StructType, TextureShape, Type, Types};

const DEEPEST: u32 = Types::DEEPEST;
/// How many members a struct may hold, nested ones counted, so that visiting each is quick.
const MOST_MEMBERS: u32 = 1 << 20;
/// How many scalars a value may hold, so that its size in bytes fits 32 bits in either layout.
const MOST_SCALARS: u32 = 1 << 27;

/// What a type holds. Counts saturate.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    depth: u32,
    members: u32,
    scalars: u32,
    kinds: u8,
    /// How many locations it takes as an input or output.
    pub locations: u32,
}

impl Facts {
    pub fn holds(self, scalar: Scalar) -> bool {
        self.kinds & 1 << scalar as u8 != 0
    }

    fn of_vectors(scalar: Scalar, width: u8, count: u8) -> Self {
        let (width, count) = (u32::from(width), u32::from(count));
        let locations = count * (scalar.size() * width).div_ceil(16);
        Self { depth: 0, members: 1, scalars: width * count, kinds: 1 << scalar as u8, locations }
    }

    fn within_limits(self) -> Result<Self, String> {
        match self {
            Self { depth, .. } if depth > DEEPEST => {
                Err(format!("a type may nest {DEEPEST} deep at most"))
            }
            Self { members, .. } if members > MOST_MEMBERS => {
                Err(format!("a type may hold {MOST_MEMBERS} members at most"))
            }
            Self { scalars, .. } if scalars > MOST_SCALARS => {
                Err(format!("a type may hold {MOST_SCALARS} scalars at most"))
            }
            _ => Ok(self),
        }
    }
}

/// The facts of each struct of a module.
pub(super) struct TypeFacts<'m> {
    module: &'m Module,
    structs: Vec<Facts>,
}

impl<'m> TypeFacts<'m> {
    /// Checks every struct.
    pub fn of(module: &'m Module) -> Result<Self, Error> {
        let mut facts = Self { module, structs: Vec::new() };
        let mut names = FxHashSet::default();
        for (_, declared) in module.types.structs().iter() {
            let checked = match names.insert(&*declared.name) {
                true => facts.check_struct(declared),
                false => Err("another struct has this name".into()),
            };
            facts.structs.push(checked.map_err(|text| Error {
                statement: Some(Writer::new(module).structure(declared)),
                ..Error::new(text)
            })?);
        }
        Ok(facts)
    }

    fn check_struct(&self, declared: &StructType) -> Result<Facts, String> {
        let types = &self.module.types;
        let last = declared.members.len().checked_sub(1).ok_or("a struct has a member or more")?;
        let mut names = FxHashSet::default();
        let mut whole = Facts::default();
        for (index, member) in declared.members.iter().enumerate() {
            let part = self.check(member.ty)?;
            if !names.insert(&*member.name) {
                return Err(format!("two members are named {}", member.name));
            }
            if !(types.is_data(member.ty)
                || index == last
                    && matches!(member.ty, Type::Array(array) if types[array].length.is_none()))
            {
                return Err(format!(
                    "the member {} must be a value of known size; only the last may be an array \
                     without a length",
                    member.name
                ));
            }
            whole = Facts {
                depth: whole.depth.max(part.depth + 1),
                members: whole.members.saturating_add(part.members),
                scalars: whole.scalars.saturating_add(part.scalars),
                kinds: whole.kinds | part.kinds,
                locations: whole.locations.saturating_add(part.locations),
            };
        }
        whole.within_limits()
    }

    /// Checks one type, wherever it stands.
    pub fn check(&self, ty: Type) -> Result<Facts, String> {
        self.check_within(ty, 0)
    }

    fn check_within(&self, ty: Type, depth: u32) -> Result<Facts, String> {
        let types = &self.module.types;
        let foreign = || "a type is not one of this module's, or is used before it is made".into();
        match ty {
            Type::Void => Ok(Facts::default()),
            Type::Scalar(scalar) => Ok(Facts::of_vectors(scalar, 1, 1)),
            Type::Vector(scalar, width @ 2..=4) => Ok(Facts::of_vectors(scalar, width, 1)),
            Type::Matrix { scalar, columns: columns @ 2..=4, rows: rows @ 2..=4 }
                if scalar.is_float() && scalar != Scalar::Half =>
            {
                Ok(Facts::of_vectors(scalar, rows, columns))
            }
            Type::Struct(of) => self.structs.get(of.index()).copied().ok_or_else(foreign),
            _ if !types.contains(ty) => Err(foreign()),
            _ if depth > DEEPEST => Facts { depth, ..Facts::default() }.within_limits(),
            Type::Array(array) => {
                let (element, count) = (types[array].element, types[array].length.unwrap_or(1));
                let part = self.check_within(element, depth + 1)?;
                let is_resource =
                    matches!(element, Type::Texture(_) | Type::Sampler { .. } | Type::Image(..))
                        || types.tail(element).is_some();
                let of_handles = is_resource && types[array].length.is_some();
                if count == 0 || !(types.is_data(element) || of_handles) {
                    let array = types.designator(ty);
                    return Err(format!("{array} must have one element or more, of known size"));
                }
                let scalars = part.scalars.saturating_mul(count);
                let locations = part.locations.saturating_mul(count);
                Facts { depth: part.depth + 1, scalars, locations, ..part }.within_limits()
            }
            Type::Pointer(pointer) => self.check_within(types[pointer].pointee, depth + 1),
            Type::Sampler { .. } | Type::AccelerationStructure | Type::RayQuery => {
                Ok(Facts::default())
            }
            Type::Texture(shape) if shape.exists() => Ok(Facts::default()),
            Type::Image(shape, format) if TextureShape::images().any(|it| it == shape) => {
                if format.texel_kind() != shape.texel {
                    let (image, kind) = (types.designator(ty), shape.texel);
                    return Err(format!("{image} needs a format whose texels are read as {kind}"));
                }
                Ok(Facts::default())
            }
            _ => Err(format!("there is no type {}", types.designator(ty))),
        }
    }

    pub fn check_constants(&self) -> Result<(), Error> {
        let Module { types, constants, .. } = self.module;
        for (handle, constant) in constants.iter() {
            let ty = constant.ty;
            let fits = match &constant.data {
                ConstantData::Scalar(literal) => ty == Type::Scalar(literal.scalar()),
                ConstantData::Zero => {
                    self.check(ty).map_err(Error::new)?;
                    types.is_data(ty) && !matches!(ty, Type::Scalar(_))
                }
                ConstantData::Parts(parts) => {
                    self.check(ty).map_err(Error::new)?;
                    types.part_count(ty) == Some(parts.len() as u32)
                        && (0..).zip(parts).all(|(index, &part)| {
                            part < handle && Some(constants[part].ty) == types.part(ty, index)
                        })
                }
            };
            if !fits {
                let statement = Some(Writer::new(self.module).constant(handle));
                let text = "a constant is a value of known size, with data for each of its parts";
                return Err(Error { statement, ..Error::new(text) });
            }
        }
        Ok(())
    }
}
