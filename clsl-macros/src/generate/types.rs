//! What each shader type is in Rust: as a value, in a vertex, as a type parameter and as data.

use clsl_core::program::Data;
use clsl_core::runtime::TextureShape;
use clsl_core::types::{Element, Ty};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Generator;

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
        let Ty::Struct(of) = ty else { return None };
        let (to_structs, names) = (&self.to_structs, self.struct_names(of));
        if self.types[of].is_ready_made() {
            let (clsl, name) = (self.clsl, &names.own);
            return Some(quote!(#clsl::#name));
        }
        let (imported, name) = (names.is_imported.then(|| quote!(__structs::)), &names.own);
        Some(quote!(#to_structs #imported #name))
    }

    /// The type of a field that holds a `ty`.
    pub(super) fn value_type(&self, ty: Ty) -> TokenStream {
        self.nested(ty, &|ty| match ty {
            Ty::Scalar(Element::Bool) => Some(quote!(bool)),
            Ty::Scalar(Element::Int) => Some(quote!(i32)),
            Ty::Scalar(Element::Uint) => Some(quote!(u32)),
            Ty::Scalar(Element::Float) => Some(quote!(f32)),
            Ty::Scalar(Element::Double | Element::Pair) => Some(quote!(f64)),
            Ty::Scalar(Element::Complex) => Some(quote!([f32; 2])),
            Ty::Scalar(Element::DoubleComplex) => Some(quote!([f64; 2])),
            _ => self.struct_path(ty),
        })
    }

    /// The type of a field of a `Vertex`, where everything is made of 32-bit words.
    pub(super) fn vertex_type(&self, ty: Ty) -> TokenStream {
        self.nested(ty, &|ty| match ty {
            Ty::Scalar(Element::Double) => Some(quote!([u32; 2])),
            Ty::Scalar(Element::DoubleComplex) => Some(quote!([[u32; 2]; 2])),
            Ty::Scalar(Element::Pair) | Ty::Vector(Element::Pair, _) => {
                Some(array(self.value_type(ty.with_element(Element::Float)), 2u32))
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
            Ty::Scalar(Element::Pair) => Some(quote!(#clsl::types::Dfloat)),
            Ty::Scalar(Element::Complex) => Some(quote!(#clsl::types::Complex)),
            Ty::Scalar(Element::DoubleComplex) => Some(quote!(#clsl::types::Dcomplex)),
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
            Ty::Image(shape) => {
                let shape = self.shape(shape);
                quote!(#clsl::Type::Image(#shape))
            }
            Ty::Array(of) if self.types.is_unsized(ty) => {
                let element = self.description(self.types[of].element);
                quote!(#clsl::Type::Array(&#element, ::core::option::Option::None))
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

    /// A `ty` of zeros. `Default` itself stops at arrays of 32.
    pub(super) fn zero(&self, ty: Ty) -> TokenStream {
        let is_leaf = |ty| !matches!(ty, Ty::Array(_));
        self.nested(ty, &|ty| is_leaf(ty).then(|| quote!(::core::default::Default::default())))
    }

    /// The value of type `ty` that `data` holds.
    pub(super) fn value(&self, ty: Ty, data: &Data) -> TokenStream {
        match (data, ty) {
            (&Data::Number(number), _) => match ty.element() {
                Some(Element::Bool) => {
                    let truth = number != 0.0;
                    quote!(#truth)
                }
                Some(Element::Int | Element::Uint) => {
                    let number = Literal::i64_unsuffixed(number as i64);
                    quote!(#number)
                }
                Some(Element::Float | Element::Complex) => {
                    let bits = (number as f32).to_bits();
                    quote!(f32::from_bits(#bits))
                }
                _ => {
                    let bits = number.to_bits();
                    quote!(f64::from_bits(#bits))
                }
            },
            (Data::Parts(parts), Ty::Struct(of)) => {
                let (path, names) = (self.struct_path(ty), &self.struct_names(of).slots);
                let slots = self.types[of].slots.iter().zip(parts);
                let values = slots.map(|(slot, part)| self.value(slot.ty, part));
                quote!(#path { #(#names: #values),* })
            }
            (Data::Parts(parts), _) => {
                let element = self.types.elements(ty).map_or(ty, |(element, _)| element);
                let values = parts.iter().map(|part| self.value(element, part));
                quote!([#(#values),*])
            }
        }
    }
}
