//! glam's types in generated structs. They are reached only through the functions that make them
//! from arrays and back, which every version has, so nothing depends on how glam lays them out.

use clsl_core::types::{Element, Ty};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Generator;
use super::structs::Field;

/// glam's name for a vector or a matrix, if it has one.
pub(super) fn name(ty: Ty) -> Option<Ident> {
    let prefix = match ty.element()? {
        Element::Float => "",
        Element::Double | Element::Dfloat => "D",
        Element::Int => "I",
        Element::Uint => "U",
        Element::Int64 => "I64",
        Element::Uint64 => "U64",
        _ => return None,
    };
    Some(match ty {
        Ty::Vector(_, width) => format_ident!("{prefix}Vec{width}"),
        Ty::Matrix { columns, rows, .. } if columns == rows => format_ident!("{prefix}Mat{rows}"),
        Ty::Matrix { columns: 3, rows: 2, .. } => format_ident!("{prefix}Affine2"),
        Ty::Matrix { element: Element::Float, columns: 4, rows: 3 } => format_ident!("Affine3A"),
        Ty::Matrix { columns: 4, rows: 3, .. } => format_ident!("DAffine3"),
        _ => return None,
    })
}

/// The function of a struct that makes the glam type `name` of arrays. An importer makes its
/// constants so, since it may have no path to the library's glam.
pub(super) fn maker(name: &Ident) -> Ident {
    format_ident!("__{}", name.to_string().to_lowercase())
}

/// `value`, which is of glam's type for `ty`, as arrays of numbers.
pub(super) fn to_arrays(ty: Ty, value: &TokenStream) -> TokenStream {
    match ty {
        Ty::Vector(..) => quote!(#value.to_array()),
        _ => quote!(#value.to_cols_array_2d()),
    }
}

impl Generator<'_> {
    /// The path of glam's type for `ty`, if the invocation asks for those and there is one.
    pub(super) fn glam_type(&self, ty: Ty) -> Option<TokenStream> {
        let (glam, name) = (self.glam.as_ref()?, name(ty)?);
        Some(quote!(#glam::#name))
    }

    /// That type, made of `arrays`; or they themselves, if there is none.
    pub(super) fn glam_value(&self, ty: Ty, arrays: TokenStream) -> TokenStream {
        match (self.glam_type(ty), ty) {
            (Some(of), Ty::Vector(..)) => quote!(#of::from_array(#arrays)),
            // glam makes an affine map of arrays in no constant, but does of columns.
            (Some(of), Ty::Matrix { element, columns, rows }) if columns != rows => {
                let is_aligned = (element, rows) == (Element::Float, 3);
                let (glam, column) = (
                    &self.glam,
                    if is_aligned {
                        Some(format_ident!("Vec3A"))
                    } else {
                        name(Ty::Vector(element, rows))
                    },
                );
                let each = (0..usize::from(columns))
                    .map(|at| quote!(#glam::#column::from_array(columns[#at])));
                quote!({ let columns = #arrays; #of::from_cols(#(#each),*) })
            }
            (Some(of), _) => quote!(#of::from_cols_array_2d(&#arrays)),
            (None, _) => arrays,
        }
    }

    /// `ty` without the arrays around it.
    pub(super) fn innermost(&self, ty: Ty) -> Ty {
        if let Ty::Array(array) = ty { self.innermost(self.types[array].element) } else { ty }
    }

    /// The `value` of `field`, which may be of glam's types, as arrays of numbers.
    pub(super) fn as_arrays(&self, field: &Field, value: TokenStream) -> TokenStream {
        if field.format.is_some() {
            return value;
        }
        self.without_glam(field.ty, value)
    }

    /// The same for any `value` of type `ty`.
    pub(super) fn without_glam(&self, ty: Ty, value: TokenStream) -> TokenStream {
        self.each_of_glam(ty, value, &|ty, value| to_arrays(ty, &value))
    }

    /// The other way.
    pub(super) fn as_field(&self, field: &Field, arrays: TokenStream) -> TokenStream {
        if field.format.is_some() {
            return arrays;
        }
        self.with_glam(field.ty, arrays)
    }

    /// The same for any `ty`.
    pub(super) fn with_glam(&self, ty: Ty, arrays: TokenStream) -> TokenStream {
        self.each_of_glam(ty, arrays, &|ty, value| self.glam_value(ty, value))
    }

    fn each_of_glam(
        &self,
        ty: Ty,
        value: TokenStream,
        convert: &impl Fn(Ty, TokenStream) -> TokenStream,
    ) -> TokenStream {
        match ty {
            _ if self.glam_type(self.innermost(ty)).is_none() => value,
            Ty::Array(array) => {
                let each = self.each_of_glam(self.types[array].element, quote!(each), convert);
                quote!(#value.map(
                    #[allow(clippy::redundant_closure, clippy::redundant_closure_for_method_calls)]
                    |each| #each
                ))
            }
            _ => convert(ty, value),
        }
    }

    /// The makers of the struct `owner`, whose slots have `types`.
    pub(super) fn makers(
        &self,
        owner: &Ident,
        types: impl Iterator<Item = Ty>,
    ) -> Option<TokenStream> {
        let (mut seen, mut functions) = (Vec::new(), Vec::new());
        for ty in types.map(|ty| self.innermost(ty)) {
            let Some((of, name)) =
                self.glam_type(ty).zip(name(ty)).filter(|(_, name)| !seen.contains(name))
            else {
                continue;
            };
            let (maker, arrays, value) =
                (maker(&name), self.value_type(ty), self.glam_value(ty, quote!(arrays)));
            functions.push(
                quote!(#[doc(hidden)] pub const fn #maker(arrays: #arrays) -> #of { #value }),
            );
            seen.push(name);
        }
        (!seen.is_empty()).then(|| quote!(impl #owner { #(#functions)* }))
    }

    /// Whether a `ty` is, or holds, a struct with a field of glam's.
    pub(super) fn holds_glam(&self, ty: Ty) -> bool {
        self.types.any(ty, &|part| {
            let Ty::Struct(of) = part else { return false };
            let is_glam = |slot: &clsl_core::types::Slot| {
                slot.format.is_none() && name(self.innermost(slot.ty)).is_some()
            };
            self.struct_names(of).has_glam && self.types[of].slots.iter().any(is_glam)
        })
    }
}
