//! The type of an instruction's result, which the builder infers and the verifier checks.
//!
//! Handles are taken to be the module's own. Nothing else is assumed of an instruction.

use super::signature::{FLOATS, WORDS};
use super::{
    Atomic, Detail, Dimension, Function, HitPart, Instruction, Kinds, Literal, Lod, Module, Piece,
    PointerType, RAY, Scalar, Signature, Space, TextureShape, Type, Types, Value,
};

/// A result's type. A pointer's may not be interned yet, and typing changes no module.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Typed {
    Value(Type),
    Pointer(PointerType),
}

/// The type that `instruction` gives, or `None` if its operands don't fit its operation.
/// `instruction.ty` is read only where the operation takes a type.
pub(super) fn result_type(
    module: &Module,
    function: &Function,
    instruction: &Instruction,
) -> Option<Typed> {
    let (Instruction { op, ty, detail, .. }, operands) = (instruction, &*instruction.operands);
    // Nearly every instruction has few operands, and so needs no allocation.
    let of = |operand| module.type_of(function, operand);
    let types: &[Type] = match *operands {
        [] => &[],
        [a] => &[of(a)],
        [a, b] => &[of(a), of(b)],
        [a, b, c] => &[of(a), of(b), of(c)],
        _ => &operands.iter().copied().map(of).collect::<Vec<_>>(),
    };
    let typing = Typing { module, given: *ty, operands, types };
    let ty = match (op.signature(), detail) {
        (Signature::Access, Detail::None) => return typing.access().map(Typed::Pointer),
        (Signature::TexelPointer, Detail::None) => return typing.texel().map(Typed::Pointer),
        (Signature::Call, &Detail::Callee(callee)) => {
            let callee = module.functions.get(callee)?;
            callee.parameters.iter().map(|each| &each.ty).eq(types).then_some(callee.result)
        }
        (Signature::If, Detail::Blocks(_)) => typing.construct_value(&[Type::BOOL]),
        (Signature::Loop, Detail::Blocks(_)) => typing.construct_value(&[]),
        (Signature::Switch, Detail::Cases(cases)) => {
            let selector =
                [Type::INT, Type::UINT].into_iter().find(|&ty| cases.suit(ty) && types == [ty])?;
            typing.construct_value(&[selector])
        }
        (Signature::Message, Detail::Text(control)) => {
            Piece::take(&Piece::parse(control).ok()?, types).then_some(Type::Void)
        }
        (Signature::HitPart, Detail::Text(_)) => {
            HitPart::of(instruction).filter(|_| typing.after_query() == Some(&[])).map(HitPart::ty)
        }
        (signature, Detail::None) if signature.takes_query() => typing.query(signature),
        (Signature::External, Detail::Text(name)) => {
            let is_data = |&ty: &Type| module.types.is_data(ty);
            (is_external_name(name)
                && types.iter().all(is_data)
                && (*ty == Type::Void || is_data(ty)))
            .then_some(*ty)
        }
        (signature, Detail::Indexes(indexes)) => typing.indexed(signature, indexes),
        (signature, Detail::None) => typing.plain(signature),
        _ => None,
    };
    ty.map(Typed::Value)
}

/// Whether an `:external` may call `name`: it is an identifier in ASCII, with at most one leading
/// underscore.
pub fn is_external_name(name: &str) -> bool {
    name.strip_prefix('_').unwrap_or(name).starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

impl Module {
    /// Whether the operands of `instruction`, one of `function`'s, fit its operation.
    pub fn operands_fit(&self, function: &Function, instruction: &Instruction) -> bool {
        result_type(self, function, instruction).is_some()
    }
}

impl Types {
    /// How deep arrays and structs may nest, which is SPIR-V's limit. Readers recurse on types.
    pub const DEEPEST: u32 = 255;

    /// Whether values can have this type: it is no pointer, texture or image, and has a known size.
    pub fn is_data(&self, mut ty: Type) -> bool {
        loop {
            ty = match ty {
                Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } => return true,
                Type::Array(array) if self[array].length.is_some() => self[array].element,
                // The verifier lets only the last member be anything else.
                Type::Struct(of) => self[of].members.last().map_or(Type::Void, |last| last.ty),
                _ => return false,
            };
        }
    }

    /// The space and pointee of a pointer type.
    pub fn as_pointer(&self, ty: Type) -> Option<PointerType> {
        match ty {
            Type::Pointer(pointer) => Some(self[pointer]),
            _ => None,
        }
    }

    /// The type of the part that `indexes` reach, if each is in range.
    pub fn part_at(&self, ty: Type, indexes: &[u32]) -> Option<Type> {
        indexes.iter().try_fold(ty, |ty, &index| {
            self.part(ty, index).filter(|_| self.part_count(ty).is_some_and(|count| index < count))
        })
    }

    /// The array without a length that a storage buffer's struct ends in.
    pub fn tail(&self, ty: Type) -> Option<Type> {
        let Type::Struct(of) = ty else { return None };
        let last = self[of].members.last()?.ty;
        matches!(last, Type::Array(array) if self[array].length.is_none()).then_some(last)
    }
}

struct Typing<'a> {
    module: &'a Module,
    given: Type,
    operands: &'a [Value],
    types: &'a [Type],
}

/// The shape of `count` scalars or vectors of one type.
fn alike(types: &[Type], count: u8, kinds: Kinds) -> Option<(Scalar, u8)> {
    let (first, rest) = types.split_first()?;
    let (scalar, width) = first.shape()?;
    (types.len() == count.into() && kinds.contains(scalar) && rest.iter().all(|ty| ty == first))
        .then_some((scalar, width))
}

fn floats(width: u8) -> Type {
    Type::shaped(Scalar::Float, width)
}

fn ints(width: u8) -> Type {
    Type::shaped(Scalar::Int, width)
}

fn is_index(ty: Type) -> bool {
    matches!(ty, Type::INT | Type::UINT)
}

impl Typing<'_> {
    fn plain(&self, signature: Signature) -> Option<Type> {
        use Signature as S;
        let (types, given) = (self.types, self.given);
        match (signature, types) {
            (S::Same(count, kinds), _) => alike(types, count, kinds).map(|_| types[0]),
            (S::Test(count, kinds), _) => {
                alike(types, count, kinds).map(|(_, width)| Type::shaped(Scalar::Bool, width))
            }
            (S::Measure(count), _) => {
                alike(types, count, FLOATS).map(|(scalar, _)| Type::Scalar(scalar))
            }
            (S::Direction(count), _) => alike(types, count, FLOATS).map(|_| types[0]),
            (S::Marker(count), &[first, ..]) => {
                (types.len() == count.into() && self.module.types.is_data(first)).then_some(first)
            }
            (S::Quantifier, [Type::Vector(Scalar::Bool, _)]) => Some(Type::BOOL),
            (S::Across(kinds), _) => alike(types, 1, kinds).map(|_| types[0]),
            (S::Vote, [Type::BOOL]) | (S::Debugging, []) => Some(Type::BOOL),
            (S::Ballot, [Type::BOOL]) => Some(Type::Vector(Scalar::Uint, 4)),
            (S::Shuffle, &[value, Type::UINT]) => alike(&[value], 1, WORDS).map(|_| value),
            (S::Extended(kinds), _) => {
                alike(types, 2, kinds).and_then(|_| self.struct_of(types[0], types[0]))
            }
            (S::Frexp, _) => {
                alike(types, 1, FLOATS).and_then(|(_, width)| self.struct_of(types[0], ints(width)))
            }
            (S::Pack(width), &[ty]) => (ty == floats(width)).then_some(Type::UINT),
            (S::Unpack(width), [Type::UINT]) => Some(floats(width)),
            (S::Select, &[condition, a, b]) => {
                let each = Type::shaped(Scalar::Bool, a.shape()?.1);
                (a == b && (condition == Type::BOOL || condition == each)).then_some(a)
            }
            (S::Construct, _) => self.constructs().then_some(given),
            (S::Splat, &[Type::Scalar(scalar)]) => {
                matches!(given, Type::Vector(of, _) if of == scalar).then_some(given)
            }
            (S::ExtractDynamic, &[Type::Vector(scalar, _), index]) => {
                is_index(index).then_some(Type::Scalar(scalar))
            }
            (S::InsertDynamic, &[Type::Vector(scalar, _), part, index]) => {
                (is_index(index) && part == Type::Scalar(scalar)).then_some(types[0])
            }
            (S::Convert | S::Bitcast, &[from]) => {
                let ((a, m), (b, n)) = (from.shape()?, given.shape()?);
                let fits = match signature {
                    S::Convert => m == n,
                    _ if a.size() == b.size() => m == n,
                    _ => {
                        [a, b].iter().all(|it| it.size() == 4 || *it == Scalar::Double)
                            && a.size() * u32::from(m) == b.size() * u32::from(n)
                    }
                };
                (fits && a != b && a != Scalar::Bool && b != Scalar::Bool).then_some(given)
            }
            (S::Var, []) => {
                let PointerType { space, pointee } = self.module.types.as_pointer(given)?;
                let is_held = pointee == Type::RayQuery || self.module.types.is_data(pointee);
                (space == Space::Function && is_held).then_some(given)
            }
            (S::FromAddress, [Type::Vector(Scalar::Uint, 2)]) => {
                let PointerType { space, pointee } = self.module.types.as_pointer(given)?;
                let is_boolean = |part: Type| part.scalar() == Some(Scalar::Bool);
                (space.is_addressed()
                    && self.module.types.tail(pointee).is_some()
                    && !self.module.types.has_part(pointee, &is_boolean))
                .then_some(given)
            }
            (S::MeshCounts, [Type::UINT, Type::UINT]) => Some(Type::Void),
            (S::QuadBroadcast, &[value, _]) => {
                let is_lane =
                    matches!(self.module.literal(self.operands[1]), Some(Literal::Uint(0..4)));
                alike(&[value], 1, WORDS).filter(|_| is_lane).map(|_| value)
            }
            (S::TraceRay, &[ref ray @ .., Type::UINT, payload]) => {
                (ray == RAY && self.module.types.is_data(payload)).then_some(payload)
            }
            (S::CallShader, &[Type::UINT, payload]) => {
                self.module.types.is_data(payload).then_some(payload)
            }
            (S::ReportHit, [Type::FLOAT]) => Some(Type::BOOL),
            (S::Nothing | S::Jump | S::Exit, []) | (S::Exit, [_]) => Some(Type::Void),
            (S::BreakIf, [Type::BOOL] | [Type::BOOL, _]) => Some(Type::Void),
            (_, &[Type::Pointer(pointer), ..]) => {
                self.memory(signature, self.module.types[pointer])
            }
            (_, &[Type::Texture(shape), ..]) => self.texture(signature, shape),
            (_, &[Type::Image(shape, _), ..]) => self.image(signature, shape),
            _ => self.linear(signature),
        }
    }

    /// The types of the operands after the first, if that is a pointer to a ray query.
    fn after_query(&self) -> Option<&[Type]> {
        let (&first, rest) = self.types.split_first()?;
        (self.module.types.as_pointer(first)?.pointee == Type::RayQuery).then_some(rest)
    }

    fn query(&self, signature: Signature) -> Option<Type> {
        match (signature, self.after_query()?) {
            (Signature::StartQuery, ray) if ray == RAY => Some(Type::Void),
            (Signature::AdvanceQuery, []) => Some(Type::BOOL),
            (Signature::ConfirmHit, []) | (Signature::GenerateHit, [Type::FLOAT]) => {
                Some(Type::Void)
            }
            _ => None,
        }
    }

    fn linear(&self, signature: Signature) -> Option<Type> {
        use Signature as S;
        use Type::{Matrix, Vector};
        let first = *self.types.first()?;
        let scalar = first.scalar().filter(|scalar| scalar.is_float())?;
        let is_offered =
            scalar != Scalar::Half || matches!(signature, S::VectorTimesScalar | S::Dot);
        if !is_offered || self.types.iter().any(|ty| ty.scalar() != Some(scalar)) {
            return None;
        }
        match (signature, self.types) {
            (S::VectorTimesScalar, [Vector(..), Type::Scalar(_)])
            | (S::MatrixTimesScalar, [Matrix { .. }, Type::Scalar(_)])
            | (S::Cross, [Vector(_, 3), Vector(_, 3)]) => Some(first),
            (S::MatrixTimesVector, &[Matrix { columns, rows, .. }, Vector(_, width)]) => {
                (width == columns).then_some(Vector(scalar, rows))
            }
            (S::VectorTimesMatrix, &[Vector(_, width), Matrix { columns, rows, .. }]) => {
                (width == rows).then_some(Vector(scalar, columns))
            }
            (
                S::MatrixTimesMatrix,
                &[Matrix { columns: inner, rows, .. }, Matrix { columns, rows: other, .. }],
            ) => (inner == other).then_some(Matrix { scalar, columns, rows }),
            (S::OuterProduct, &[Vector(_, rows), Vector(_, columns)])
            | (S::Transpose, &[Matrix { columns: rows, rows: columns, .. }]) => {
                Some(Matrix { scalar, columns, rows })
            }
            (S::Dot, &[Vector(..), other]) => (other == first).then_some(Type::Scalar(scalar)),
            (S::Determinant, [Matrix { columns, rows, .. }]) => {
                (columns == rows).then_some(Type::Scalar(scalar))
            }
            (S::Inverse, [Matrix { columns, rows, .. }]) => (columns == rows).then_some(first),
            (S::Refract, &[_, normal, Type::Scalar(_)]) => {
                (normal == first && first.shape().is_some()).then_some(first)
            }
            _ => None,
        }
    }

    fn memory(&self, signature: Signature, pointer: PointerType) -> Option<Type> {
        let PointerType { space, pointee } = pointer;
        let (types, rest) = (&self.module.types, &self.types[1..]);
        match signature {
            Signature::Load | Signature::Store if space == Space::Texel => None,
            Signature::Store if space == Space::Address => None,
            Signature::Load => (rest.is_empty() && (pointee.is_handle() || types.is_data(pointee)))
                .then_some(pointee),
            Signature::Store => (rest == [pointee] && types.is_data(pointee)).then_some(Type::Void),
            Signature::ArrayLength => {
                (rest.is_empty() && space == Space::Storage && types.tail(pointee).is_some())
                    .then_some(Type::UINT)
            }
            Signature::SharedLoad => {
                (rest.is_empty() && space == Space::Workgroup && pointee.shape().is_some())
                    .then_some(pointee)
            }
            Signature::Atomic(kind) => {
                let is_number = matches!(pointee, Type::Scalar(of) if of.is_integer())
                    || pointee == Type::FLOAT && kind.takes_floats();
                (space.has_atomics()
                    && is_number
                    && rest.len() == kind.values()
                    && rest.iter().all(|&ty| ty == pointee))
                .then_some(if kind == Atomic::Store { Type::Void } else { pointee })
            }
            Signature::Interpolate(place) => (space == Space::Input
                && pointee.shape()?.0 == Scalar::Float
                && rest == place.as_slice())
            .then_some(pointee),
            _ => None,
        }
    }

    fn texture(&self, signature: Signature, shape: TextureShape) -> Option<Type> {
        use Signature as S;
        let mut rest = &self.types[1..];
        if let Some(position) = signature.offset_position()
            && self.types.len() == position + 1
        {
            self.operands[position].constant()?;
            if self.types[position] != ints(shape.axes()) || shape.dimension == Dimension::Cube {
                return None;
            }
            rest = &self.types[1..position];
        }
        let texel = Type::Vector(shape.texel.into(), 4);
        let (place, whole) = (floats(shape.coordinates()), ints(shape.coordinates()));
        let colours = shape.has_levels() && !shape.shadow;
        let gathers = matches!(shape.dimension, Dimension::D2 | Dimension::Cube);
        let picks = |lod, rest: &[Type]| match lod {
            Lod::Implicit => rest.is_empty(),
            Lod::Bias | Lod::Level => rest == [Type::FLOAT],
            Lod::Grad => rest == [floats(shape.axes()); 2],
        };
        let (fits, result) = match (signature, rest) {
            (S::SubpassLoad, [] | [Type::INT]) => (
                shape.dimension == Dimension::Subpass && shape.multisampled != rest.is_empty(),
                texel,
            ),
            _ if shape.dimension == Dimension::Subpass => return None,
            (S::WithSampler, &[Type::Sampler { shadow }]) => {
                (shape.has_levels() && shadow == shape.shadow, Type::Texture(shape))
            }
            (S::Sample(lod), [at, rest @ ..]) => {
                (colours && *at == place && picks(lod, rest), texel)
            }
            (S::Compare(lod), [at, Type::FLOAT, rest @ ..]) => {
                (shape.shadow && *at == place && picks(lod, rest), Type::FLOAT)
            }
            (S::Gather, &[at, _]) => {
                let component = self.module.literal(self.operands[2]);
                let is_component = matches!(component, Some(Literal::Int(0..=3)));
                (colours && gathers && at == place && is_component, texel)
            }
            (S::GatherCompare, &[at, Type::FLOAT]) => {
                (shape.shadow && gathers && at == place, texel)
            }
            (S::Fetch, &[at, Type::INT]) => {
                (colours && shape.dimension != Dimension::Cube && at == whole, texel)
            }
            (S::FetchSample, &[at, Type::INT]) => (shape.multisampled && at == whole, texel),
            (S::FetchBuffer, [Type::INT]) => (shape.dimension == Dimension::Buffer, texel),
            (S::TextureSize, [] | [Type::INT]) => {
                (shape.has_levels() != rest.is_empty(), ints(shape.size_components()))
            }
            (S::TextureLevels, []) => (shape.has_levels(), Type::INT),
            (S::TextureSamples, []) => (shape.multisampled, Type::INT),
            (S::TextureQueryLod, &[at]) => {
                (shape.has_levels() && at == floats(shape.axes()), floats(2))
            }
            _ => return None,
        };
        fits.then_some(result)
    }

    fn image(&self, signature: Signature, shape: TextureShape) -> Option<Type> {
        let texel = Type::Vector(shape.texel.into(), 4);
        let sample: &[Type] = if shape.multisampled { &[Type::INT] } else { &[] };
        let place = ints(shape.image_coordinates());
        match (signature, &self.types[1..]) {
            (Signature::ImageLoad, [at, rest @ ..]) => {
                (*at == place && rest == sample).then_some(texel)
            }
            (Signature::ImageStore, [at, value, rest @ ..]) => {
                (*at == place && *value == texel && rest == sample).then_some(Type::Void)
            }
            (Signature::ImageSize, []) => Some(ints(shape.size_components())),
            (Signature::ImageSamples, []) => shape.multisampled.then_some(Type::INT),
            _ => None,
        }
    }

    fn indexed(&self, signature: Signature, indexes: &[u32]) -> Option<Type> {
        let counted = (1..=Types::DEEPEST as usize).contains(&indexes.len());
        let part = |ty| self.module.types.part_at(ty, indexes).filter(|_| counted);
        match (signature, self.types) {
            (Signature::Extract, &[whole]) => part(whole),
            (Signature::Insert, &[whole, value]) => (part(whole)? == value).then_some(whole),
            (Signature::Swizzle, &[Type::Vector(scalar, width)]) => {
                (matches!(indexes.len(), 2..=4) && indexes.iter().all(|&at| at < width.into()))
                    .then_some(Type::Vector(scalar, indexes.len() as u8))
            }
            _ => None,
        }
    }

    fn access(&self) -> Option<PointerType> {
        let types = &self.module.types;
        let (&base, indexes) = self.types.split_first().filter(|(_, rest)| !rest.is_empty())?;
        let mut pointer = types.as_pointer(base)?;
        for (&ty, &index) in indexes.iter().zip(&self.operands[1..]) {
            let member = match pointer.pointee {
                Type::Struct(_) => self.module.literal(index)?.integer()?.try_into().ok()?,
                _ => 0,
            };
            pointer.pointee = types.part(pointer.pointee, member).filter(|_| is_index(ty))?;
        }
        Some(pointer)
    }

    fn texel(&self) -> Option<PointerType> {
        let image = self.module.types.as_pointer(*self.types.first()?)?.pointee;
        let Type::Image(shape, format) = image else { return None };
        self.image(Signature::ImageLoad, shape).filter(|_| format.has_atomics())?;
        Some(PointerType { space: Space::Texel, pointee: Type::Scalar(shape.texel.into()) })
    }

    fn constructs(&self) -> bool {
        let types = &self.module.types;
        if let Type::Vector(scalar, width) = self.given {
            let count = |ty: &Type| Some(usize::from(ty.shape().filter(|of| of.0 == scalar)?.1));
            return self.types.iter().map(count).sum::<Option<usize>>() == Some(width.into());
        }
        types.is_data(self.given)
            && types.part_count(self.given) == Some(self.types.len() as u32)
            && (0..).zip(self.types).all(|(index, &ty)| types.part(self.given, index) == Some(ty))
    }

    fn construct_value(&self, operands: &[Type]) -> Option<Type> {
        let gives = self.given == Type::Void || self.module.types.is_data(self.given);
        (gives && self.types == operands).then_some(self.given)
    }

    fn struct_of(&self, first: Type, second: Type) -> Option<Type> {
        let Type::Struct(of) = self.given else { return None };
        let members = self.module.types[of].members.iter().map(|member| member.ty);
        members.eq([first, second]).then_some(self.given)
    }
}
