//! What each shader type is in Rust: as a value, in a vertex, as a type parameter and as data.

use clsl_core::Data;
use clsl_core::runtime::packed::Float16;
use clsl_core::runtime::{Channel, TextureShape, VertexFormat};
use clsl_core::types::{Element, Ty};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::{Generator, glam};

/// `[element; length]`, as a type or as an expression.
fn array(element: TokenStream, length: impl Into<u32>) -> TokenStream {
    let length = Literal::u32_unsuffixed(length.into());
    quote!([#element; #length])
}

impl Generator<'_> {
    /// Builds nested arrays around what `leaf` makes of each scalar or struct. A leaf that makes
    /// something of a vector stands for all of it.
    fn nested(&self, ty: Ty, leaf: &impl Fn(Ty) -> Option<TokenStream>) -> TokenStream {
        leaf(ty).unwrap_or_else(|| match self.types.elements(ty) {
            Some((element, length)) => array(self.nested(element, leaf), length.unwrap_or(0)),
            None => quote!(()),
        })
    }

    fn struct_path(&self, ty: Ty) -> Option<TokenStream> {
        let (to_structs, names) = match ty {
            Ty::Struct(of) => (&self.to_structs, self.struct_names(of)),
            Ty::Enum(of) => (&self.to_structs, &self.enums[of.index()]),
            _ => return None,
        };
        if matches!(ty, Ty::Struct(of) if self.types[of].is_ready_made) {
            let (clsl, name) = (self.clsl, &names.own);
            return Some(quote!(#clsl::#name));
        }
        let (imported, name) = (names.is_imported.then(|| quote!(__structs::)), &names.own);
        Some(quote!(#to_structs #imported #name))
    }

    /// The type of a struct's or a block's field that holds a `ty`, whose vectors may have a
    /// `format`.
    pub(super) fn field_type(&self, ty: Ty, format: Option<VertexFormat>) -> TokenStream {
        match (format, self.glam_type(self.innermost(ty))) {
            (Some(_), _) => self.vertex_type(ty, format),
            (None, Some(_)) => self.nested(ty, &|ty| self.glam_type(ty)),
            (None, None) => self.value_type(ty),
        }
    }

    /// What stands for the same field where it is packed, once it is arrays of numbers.
    pub(super) fn packer(&self, ty: Ty, format: Option<VertexFormat>) -> TokenStream {
        let Some(format) = format else { return self.stored_type(ty) };
        let (clsl, attribute) = (self.clsl, self.attribute_type(format));
        let position = VertexFormat::ALL.iter().position(|&each| each == format);
        self.nested(ty, &|ty| {
            let stored = ty.shape().map(|_| self.stored_type(ty))?;
            Some(quote!(#clsl::packed::Widened<#attribute, #position, #stored>))
        })
    }

    fn attribute_type(&self, format: VertexFormat) -> TokenStream {
        let (wrapper, number, count) = self.components(format);
        let component = wrapper.unwrap_or_else(|| quote!(#number));
        if count == 1 { component } else { array(component, count) }
    }

    /// How Rust holds an attribute: so many numbers, each of which may be in a type of
    /// `clsl::packed`.
    fn components(&self, format: VertexFormat) -> (Option<TokenStream>, Ident, u8) {
        let (clsl, (channel, sizes)) = (self.clsl, format.components());
        let (wrapper, number) = match (channel, sizes[0]) {
            (_, 10) => {
                return (Some(quote!(#clsl::packed::Unorm10_10_10_2)), format_ident!("u32"), 1);
            }
            (Channel::Int, _) => (None, "i"),
            (Channel::Uint, _) => (None, "u"),
            (Channel::Float, 32) => (None, "f"),
            (Channel::Float, _) => (Some("Float"), "u"),
            (Channel::Unorm, _) => (Some("Unorm"), "u"),
            (Channel::Snorm, _) => (Some("Snorm"), "i"),
        };
        let sized = |stem| format_ident!("{stem}{}", sizes[0]);
        (wrapper.map(sized).map(|name| quote!(#clsl::packed::#name)), sized(number), format.width())
    }

    /// A `ty` as numbers, arrays and structs.
    pub(super) fn value_type(&self, ty: Ty) -> TokenStream {
        self.nested(ty, &|ty| match ty {
            Ty::Scalar(Element::Bool) => Some(quote!(bool)),
            Ty::Scalar(Element::Int) => Some(quote!(i32)),
            Ty::Scalar(Element::Uint) => Some(quote!(u32)),
            Ty::Scalar(Element::Int64) => Some(quote!(i64)),
            Ty::Scalar(Element::Uint64) => Some(quote!(u64)),
            Ty::Scalar(Element::Half) => {
                let clsl = self.clsl;
                Some(quote!(#clsl::packed::Float16))
            }
            Ty::Scalar(Element::Float) => Some(quote!(f32)),
            Ty::Scalar(Element::Double | Element::Dfloat) => Some(quote!(f64)),
            Ty::Scalar(Element::Complex) => Some(quote!([f32; 2])),
            Ty::Scalar(Element::Dcomplex) => Some(quote!([f64; 2])),
            Ty::Slice(array, is_writable) => {
                let (clsl, element) = (self.clsl, self.stored_type(self.types[array].element));
                Some(quote!(#clsl::Slice<#element, #is_writable>))
            }
            _ => self.struct_path(ty),
        })
    }

    /// The type of a field of a `Vertex`, which is 32-bit words unless it has a `format`.
    pub(super) fn vertex_type(&self, ty: Ty, format: Option<VertexFormat>) -> TokenStream {
        self.nested(ty, &|ty| match ty {
            Ty::Scalar(_) | Ty::Vector(..) | Ty::Enum(_) if format.is_some() => {
                format.map(|it| self.attribute_type(it))
            }
            Ty::Scalar(Element::Double | Element::Int64 | Element::Uint64) => {
                Some(quote!([u32; 2]))
            }
            Ty::Scalar(Element::Dcomplex) => Some(quote!([[u32; 2]; 2])),
            Ty::Scalar(Element::Dfloat) | Ty::Vector(Element::Dfloat, _) => {
                Some(array(self.value_type(ty.with_element(Element::Float)), 2u32))
            }
            Ty::Enum(_) => {
                let (clsl, of) = (self.clsl, self.value_type(ty));
                Some(quote!(#clsl::types::Raw<#of>))
            }
            Ty::Scalar(_) | Ty::Struct(_) => Some(self.value_type(ty)),
            _ => None,
        })
    }

    /// The type that stands for `ty` where something is packed or bound.
    pub(super) fn stored_type(&self, ty: Ty) -> TokenStream {
        let clsl = self.clsl;
        let count = Literal::u8_unsuffixed;
        self.nested(ty, &|ty| match ty {
            Ty::Scalar(Element::Dfloat) => Some(quote!(#clsl::types::Dfloat)),
            Ty::Scalar(Element::Complex) => Some(quote!(#clsl::types::Complex)),
            Ty::Scalar(Element::Dcomplex) => Some(quote!(#clsl::types::Dcomplex)),
            Ty::Vector(element, width) => {
                let (element, width) = (self.stored_type(Ty::Scalar(element)), count(width));
                Some(quote!(#clsl::types::Vector<#element, #width>))
            }
            Ty::Matrix { element, columns, rows } => {
                let element = self.stored_type(Ty::Scalar(element));
                let (columns, rows) = (count(columns), count(rows));
                Some(quote!(#clsl::types::Matrix<#element, #columns, #rows>))
            }
            Ty::Array(of) if self.types[of].length.is_none() => {
                let element = self.stored_type(self.types[of].element);
                Some(quote!([#element]))
            }
            Ty::Array(_) => None,
            _ => Some(self.value_type(ty)),
        })
    }

    /// The `clsl::Type` that describes `ty`.
    pub(super) fn description(&self, ty: Ty) -> TokenStream {
        let clsl = self.clsl;
        match ty {
            Ty::Texture(shape) => {
                let shape = self.shape(shape);
                quote!(#clsl::Type::Texture(#shape))
            }
            Ty::AccelerationStructure => quote!(#clsl::Type::AccelerationStructure),
            Ty::Sampler { shadow } => quote!(#clsl::Type::Sampler { shadow: #shadow }),
            Ty::Image(shape) => {
                let shape = self.shape(shape);
                quote!(#clsl::Type::Image(#shape))
            }
            Ty::Array(of) if self.types.is_unsized(ty) || self.types.handles(ty).is_some() => {
                let (element, length) = (
                    self.description(self.types[of].element),
                    super::option(self.types[of].length),
                );
                let kind =
                    if self.types[of].is_of_buffers { quote!(Buffers) } else { quote!(Array) };
                quote!(#clsl::Type::#kind(&#element, #length))
            }
            _ => {
                let stored = self.stored_type(ty);
                let of = if self.types.is_unsized(ty) { quote!(Tailed) } else { quote!(Stored) };
                quote!(<#stored as #clsl::#of>::TYPE)
            }
        }
    }

    pub(super) fn shape(&self, shape: TextureShape) -> TokenStream {
        let TextureShape { dimension, arrayed, multisampled, shadow, texel } = shape;
        let (clsl, dimension, texel) = (self.clsl, self.variant(dimension), self.variant(texel));
        quote! {
            #clsl::TextureShape {
                dimension: #dimension,
                arrayed: #arrayed,
                multisampled: #multisampled,
                shadow: #shadow,
                texel: #texel,
            }
        }
    }

    /// A field of zeros. `Default` itself stops at arrays of 32, and of glam's matrices is the
    /// identity.
    pub(super) fn zero(&self, ty: Ty, format: Option<VertexFormat>) -> TokenStream {
        self.nested(ty, &|ty| match (ty, self.glam_type(ty).filter(|_| format.is_none())) {
            (Ty::Array(_), _) => None,
            (_, Some(of)) => Some(quote!(#of::ZERO)),
            _ => Some(quote!(::core::default::Default::default())),
        })
    }

    /// The value of a field of type `ty` that `data` holds.
    pub(super) fn value(&self, ty: Ty, data: &Data) -> TokenStream {
        self.value_with(ty, data, &|ty, data| self.glam_value(ty, self.numbers(ty, data)))
    }

    /// The same, where `leaf` makes each scalar, vector and matrix that is in no struct.
    fn value_with(
        &self,
        ty: Ty,
        data: &Data,
        leaf: &dyn Fn(Ty, &Data) -> TokenStream,
    ) -> TokenStream {
        match (data, ty) {
            (Data::Parts(parts), Ty::Struct(of)) => {
                let (path, names) = (self.struct_path(ty), self.struct_names(of));
                let values = self.types[of].slots.iter().zip(parts).map(|(slot, part)| {
                    self.value_with(
                        slot.ty,
                        part,
                        &|ty, data| match (slot.format, glam::name(ty)) {
                            (Some(format), _) => self.attribute(ty, data, format),
                            (None, Some(name)) if names.has_glam => {
                                let (maker, numbers) = (glam::maker(&name), self.numbers(ty, data));
                                quote!(#path::#maker(#numbers))
                            }
                            (None, _) => self.numbers(ty, data),
                        },
                    )
                });
                let names = &names.slots;
                quote!(#path { #(#names: #values),* })
            }
            (Data::Parts(parts), Ty::Array(array)) => {
                let values =
                    parts.iter().map(|part| self.value_with(self.types[array].element, part, leaf));
                quote!([#(#values),*])
            }
            (&Data::Number(number), Ty::Enum(of)) => {
                self.enum_value(of, &self.value_type(ty), number as u32)
            }
            _ => leaf(ty, data),
        }
    }

    /// A scalar, a vector or a matrix's columns, as attributes of `format`.
    fn attribute(&self, ty: Ty, data: &Data, format: VertexFormat) -> TokenStream {
        let parts = if let Data::Parts(parts) = data { parts } else { std::slice::from_ref(data) };
        if let (Ty::Matrix { .. }, Some((column, _))) = (ty, self.types.elements(ty)) {
            let columns = parts.iter().map(|part| self.attribute(column, part, format));
            return quote!([#(#columns),*]);
        }
        let words = std::array::from_fn(|index| parts.get(index).map_or(0, |part| bits(ty, part)));
        let bytes = &format.encode(words)[..format.size() as usize];
        let (wrapper, number, count) = self.components(format);
        let each = bytes.chunks(bytes.len() / usize::from(count)).map(|bytes| {
            let number = quote!(#number::from_le_bytes([#(#bytes),*]));
            wrapper.as_ref().map_or(number.clone(), |wrapper| quote!(#wrapper(#number)))
        });
        if count == 1 { quote!(#(#each)*) } else { quote!([#(#each),*]) }
    }

    /// A scalar, a vector or a matrix, as numbers and arrays of them.
    fn numbers(&self, ty: Ty, data: &Data) -> TokenStream {
        let number = match data {
            Data::Number(number) => *number,
            &Data::Long(integer) => {
                let integer = Literal::i128_unsuffixed(integer);
                return quote!(#integer);
            }
            Data::Parts(parts) => {
                let values = parts.iter().map(|part| self.numbers(ty, part));
                return quote!([#(#values),*]);
            }
        };
        match ty.element() {
            Some(Element::Bool) => {
                let truth = number != 0.0;
                quote!(#truth)
            }
            Some(Element::Int | Element::Uint) => {
                let number = Literal::i64_unsuffixed(number as i64);
                quote!(#number)
            }
            Some(Element::Half) => {
                let (clsl, bits) = (self.clsl, Float16::new(number as f32).0);
                quote!(#clsl::packed::Float16(#bits))
            }
            Some(Element::Float | Element::Complex) => {
                let bits = bits(ty, data);
                quote!(f32::from_bits(#bits))
            }
            _ => {
                let bits = number.to_bits();
                quote!(f64::from_bits(#bits))
            }
        }
    }
}

/// The 32 bits of `number`, which is a component of a `ty`.
pub(super) fn bits(ty: Ty, number: &Data) -> u32 {
    match (number, ty.element()) {
        (&Data::Number(number), Some(Element::Float | Element::Complex)) => {
            (number as f32).to_bits()
        }
        (&Data::Number(number), _) => number as i64 as u32,
        (Data::Long(_) | Data::Parts(_), _) => 0,
    }
}
