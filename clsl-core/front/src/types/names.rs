//! The keywords that name types.

use super::{Element, Ty, Types};
use ir::TextureShape;

impl Ty {
    /// Every scalar, vector and matrix type.
    pub fn numeric() -> impl Iterator<Item = Self> {
        let vectors = Element::ALL
            .iter()
            .copied()
            .filter(|element| !element.is_complex())
            .flat_map(|element| (2..=4).map(move |width| Self::Vector(element, width)));
        let matrices = [Element::Float, Element::Double].into_iter().flat_map(|element| {
            (0..9).map(move |n| Self::Matrix { element, columns: 2 + n / 3, rows: 2 + n % 3 })
        });
        Element::ALL.iter().copied().map(Self::Scalar).chain(vectors).chain(matrices)
    }

    /// Every type that a keyword names.
    pub fn named() -> impl Iterator<Item = Self> {
        Self::numeric()
            .chain(TextureShape::textures().map(Self::Texture))
            .chain(TextureShape::subpass_inputs().map(Self::Texture))
            .chain([Self::AccelerationStructure])
            .chain(TextureShape::images().map(Self::Image))
            .chain([false, true].map(|shadow| Self::Sampler { shadow }))
    }

    /// The type whose keyword is `name`, given without its colon.
    pub fn from_keyword(name: &str) -> Option<Self> {
        let digit = |byte: &u8| (b'2'..=b'4').contains(byte).then(|| byte - b'0');
        let prefixed = |prefix| Element::ALL.iter().copied().find(|each| each.prefix() == prefix);
        if let Some((prefix, width)) = name.split_once("vec") {
            let [width] = width.as_bytes() else { return None };
            return Some(Self::Vector(prefixed(prefix)?, digit(width)?));
        }
        if let Some((prefix @ ("" | "d"), size)) = name.split_once("mat") {
            let ([columns @ rows] | [columns, b'x', rows]) = size.as_bytes() else { return None };
            let (columns, rows) = (digit(columns)?, digit(rows)?);
            return Some(Self::Matrix { element: prefixed(prefix)?, columns, rows });
        }
        (Element::ALL.iter().copied().find(|element| element.name() == name).map(Self::Scalar))
            .or((name == "acceleration-structure").then_some(Self::AccelerationStructure))
            .or_else(|| TextureShape::from_texture_name(name).map(Self::Texture))
            .or_else(|| TextureShape::from_image_name(name).map(Self::Image))
            .or_else(|| clsl_runtime::sampler_named(name).map(|shadow| Self::Sampler { shadow }))
    }

    /// The vector or matrix type whose constructor is called `name`.
    pub fn constructed_by(name: &str) -> Option<Self> {
        Self::from_keyword(name).filter(|ty| matches!(ty, Self::Vector(..) | Self::Matrix { .. }))
    }

    /// Its keyword without the colon, which is also its constructor's name; `None` for an array or
    /// a struct.
    pub fn keyword(self) -> Option<String> {
        Some(match self {
            Self::Scalar(element) => element.name().into(),
            Self::Vector(element, width) => format!("{}vec{width}", element.prefix()),
            Self::Matrix { element, columns, rows } if columns == rows => {
                format!("{}mat{columns}", element.prefix())
            }
            Self::Matrix { element, columns, rows } => {
                format!("{}mat{columns}x{rows}", element.prefix())
            }
            Self::Texture(shape) => shape.texture_name().to_string(),
            Self::Image(shape) => shape.image_name().to_string(),
            Self::Sampler { shadow } => clsl_runtime::sampler_name(shadow).into(),
            Self::Byte => "byte".into(),
            Self::AccelerationStructure => "acceleration-structure".into(),
            Self::Array(_) | Self::Struct(_) | Self::Enum(_) | Self::Slice(..) => return None,
        })
    }
}

impl Types {
    /// `ty` as shader code writes it: `:vec3`, `light`, `(:array light 4)`.
    pub fn designator(&self, ty: Ty) -> String {
        match ty {
            Ty::Struct(of) => self[of].name.to_string(),
            Ty::Enum(of) => self[of].name.to_string(),
            Ty::Slice(array, is_writable) => {
                let access = if is_writable { " :read-write" } else { "" };
                format!("(:slice {}{access})", self.designator(self[array].element))
            }
            Ty::Array(array) => {
                let mut element = self.designator(self[array].element);
                if self[array].is_of_buffers {
                    element = format!("(:buffer {element})");
                }
                match self[array].length {
                    Some(length) => format!("(:array {element} {length})"),
                    None => format!("(:array {element})"),
                }
            }
            named => format!(":{}", named.keyword().unwrap_or_default()),
        }
    }
}
