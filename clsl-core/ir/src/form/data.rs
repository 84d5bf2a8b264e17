//! Reads the small parts of the external form: names, numbers, options, types and constants.

use rustc_hash::FxHashMap;

use crate::{
    Constant, Error, ImageFormat, Literal, Module, Name, Scalar, Space, TextureShape, Type,
};
use base::arena::Handle;
use base::syntax::{Datum, Real};

pub(super) type Read<T> = Result<T, Error>;

/// The error of finding `datum` where `what` belongs.
pub(super) fn expected(datum: &Datum, what: &str) -> Error {
    let statement = Some(datum.brief().to_lowercase());
    Error { statement, span: datum.span, ..Error::new(format!("expected {what}")) }
}

/// The keyword that a list starts with, and its other items.
pub(super) fn keyed(datum: &Datum) -> Option<(&str, &[Datum])> {
    let (head, rest) = datum.list()?.split_first()?;
    Some((head.keyword()?, rest))
}

pub(super) fn name(datum: &Datum) -> Read<Name> {
    let symbol = datum.symbol().map(|symbol| symbol.shared_name());
    symbol.or(datum.string().map(Name::from)).ok_or_else(|| expected(datum, "a symbol or a string"))
}

pub(super) fn count(datum: &Datum) -> Read<u32> {
    let count = datum.integer().and_then(|integer| integer.try_into().ok());
    count.ok_or_else(|| expected(datum, "an integer from 0 to 4294967295"))
}

pub(super) fn flag(datum: &Datum) -> Read<bool> {
    if datum.is("t") || datum.is_nil() {
        Ok(!datum.is_nil())
    } else {
        Err(expected(datum, "t or nil"))
    }
}

/// The one of `all` whose keyword `datum` is.
pub(super) fn choice<T: Copy + ToString>(datum: &Datum, all: &[T]) -> Read<T> {
    let written = datum.keyword().map(|keyword| format!(":{keyword}"));
    all.iter().copied().find(|each| Some(each.to_string()) == written).ok_or_else(|| {
        let all: Vec<_> = all.iter().map(T::to_string).collect();
        expected(datum, &format!("one of {}", all.join(" ")))
    })
}

/// Pairs of a keyword, which is one of `known`, and a value.
pub(super) fn options<'d>(items: &'d [Datum], known: &[&str]) -> Read<Vec<(&'d str, &'d Datum)>> {
    let mut found = Vec::new();
    for pair in items.chunks(2) {
        let is_new =
            |key: &&str| known.contains(key) && found.iter().all(|(other, _)| other != key);
        let Some((key, value)) = pair[0].keyword().filter(is_new).zip(pair.get(1)) else {
            let known = known.join(" :");
            return Err(expected(
                &pair[0],
                &format!("each of :{known} once at most, with a value"),
            ));
        };
        found.push((key, value));
    }
    Ok(found)
}

/// Reads types and constants, knowing the structs declared so far.
#[derive(Default)]
pub(super) struct Structs(pub FxHashMap<Name, Type>);

impl Structs {
    pub fn ty(&self, module: &mut Module, datum: &Datum) -> Read<Type> {
        let unknown =
            || expected(datum, "a type, such as :vec3, (:array :uint 4) or a struct's name");
        if let Some(keyword) = datum.keyword() {
            return keyword_type(keyword).ok_or_else(unknown);
        }
        match keyed(datum) {
            Some(("array", [element, length @ ..])) if length.len() <= 1 => {
                let element = self.ty(module, element)?;
                Ok(module.types.array(element, length.first().map(count).transpose()?))
            }
            Some(("pointer", [space, pointee])) => {
                let pointee = self.ty(module, pointee)?;
                Ok(module.types.pointer(choice(space, Space::ALL)?, pointee))
            }
            Some((image, [format])) => {
                let shape = TextureShape::from_image_name(image).ok_or_else(unknown)?;
                Ok(Type::Image(shape, choice(format, ImageFormat::ALL)?))
            }
            _ => name(datum).ok().and_then(|name| self.0.get(&name).copied()).ok_or_else(unknown),
        }
    }

    pub fn constant(&self, module: &mut Module, datum: &Datum) -> Read<Handle<Constant>> {
        let Some([ty, data @ ..]) = datum.list() else {
            return Err(expected(datum, "a constant: a type and its data"));
        };
        let ty = self.ty(module, ty)?;
        constant_of(module, ty, datum, data)
    }
}

fn keyword_type(keyword: &str) -> Option<Type> {
    let size = |digit: &u8| matches!(digit, b'2'..=b'4').then(|| digit - b'0');
    let shaped = |&scalar: &Scalar| match keyword.strip_prefix(scalar.prefix())?.as_bytes() {
        [b'v', b'e', b'c', width] => Some(Type::Vector(scalar, size(width)?)),
        [b'm', b'a', b't', sizes @ ..]
            if scalar.is_float()
                && scalar != Scalar::Half
                && matches!(sizes, [_] | [_, b'x', _]) =>
        {
            Some(Type::Matrix {
                scalar,
                columns: size(sizes.first()?)?,
                rows: size(sizes.last()?)?,
            })
        }
        _ => None,
    };
    (keyword == "void")
        .then_some(Type::Void)
        .or((keyword == "acceleration-structure").then_some(Type::AccelerationStructure))
        .or((keyword == "ray-query").then_some(Type::RayQuery))
        .or_else(|| Scalar::from_name(keyword).map(Type::Scalar))
        .or_else(|| Scalar::ALL.iter().find_map(shaped))
        .or_else(|| TextureShape::from_texture_name(keyword).map(Type::Texture))
        .or_else(|| clsl_runtime::sampler_named(keyword).map(|shadow| Type::Sampler { shadow }))
}

fn constant_of(
    module: &mut Module,
    ty: Type,
    whole: &Datum,
    data: &[Datum],
) -> Read<Handle<Constant>> {
    match (ty, data) {
        (Type::Scalar(scalar), [datum]) => return Ok(module.constant(literal(scalar, datum)?)),
        (_, [only]) if only.keyword() == Some("zero") => return Ok(module.zero(ty)),
        _ if module.types.part_count(ty) == Some(data.len() as u32) => {}
        _ => {
            let ty = module.types.designator(ty);
            return Err(expected(whole, &format!("the data of each part of a {ty}, or :zero")));
        }
    }
    let mut parts = Vec::new();
    for (index, datum) in (0..).zip(data) {
        parts.push(match module.types.part(ty, index).unwrap_or(Type::Void) {
            Type::Scalar(scalar) => module.constant(literal(scalar, datum)?),
            part => constant_of(module, part, datum, datum.list().unwrap_or_default())?,
        });
    }
    Ok(module.composite(ty, parts))
}

fn literal(scalar: Scalar, datum: &Datum) -> Read<Literal> {
    let integer = datum.integer();
    let literal = match (scalar, datum.real(), keyed(datum)) {
        (Scalar::Bool, ..) => Some(Literal::Bool(flag(datum)?)),
        _ if scalar.is_integer() => integer
            .filter(|it| scalar.range().contains(it))
            .map(|it| Literal::from_bits(scalar, it as u64)),
        (Scalar::Half, Some(Real::Single(value)), _) => {
            Some(Literal::nearest(scalar, value.into()))
                .filter(|&it| crate::meaning::number(it) == f64::from(value))
        }
        (Scalar::Float, Some(Real::Single(value)), _) => Some(Literal::Float(value)),
        (Scalar::Double, Some(Real::Double(value)), _) => Some(Literal::Double(value)),
        (_, _, Some(("bits", [bits]))) => bits
            .integer()
            .filter(|bits| (0..1 << (8 * scalar.size())).contains(bits))
            .map(|bits| Literal::from_bits(scalar, bits as u64)),
        _ => None,
    };
    let example = match scalar {
        Scalar::Float => ", such as 1.0 or (:bits 2139095040)",
        Scalar::Double => ", such as 1.0d0",
        _ => "",
    };
    literal.ok_or_else(|| expected(datum, &format!("a number that is a {scalar}{example}")))
}
