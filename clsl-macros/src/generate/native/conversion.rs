//! Converts between a value as the caller has it, and as the back end's code does: arrays and
//! tuples of numbers. Each expression that is given here is a place, and so may be repeated.

use clsl_core::Handle;
use clsl_core::runtime::VertexFormat;
use clsl_core::types::{Element, Struct, Ty};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::generate::{Generator, glam};

/// Where a value is, which decides how each side represents it.
#[derive(Clone, Copy)]
pub(super) struct Held {
    /// The struct that it is a slot of, or a part of one.
    owner: Option<Handle<Struct>>,
    format: Option<VertexFormat>,
    /// Whether the code takes it for part of a buffer, where a boolean is a `u32`.
    is_stored: bool,
}

impl Held {
    /// That of an argument or a result.
    pub const PASSED: Self = Self { owner: None, format: None, is_stored: false };
    /// That of what the caller lends.
    pub const LENT: Self = Self { is_stored: true, ..Self::PASSED };
}

/// `convert` applied to each element of `array`.
fn each(array: &TokenStream, convert: impl FnOnce(&TokenStream) -> TokenStream) -> TokenStream {
    let converted = convert(&quote!(each));
    quote!(#array.map(|each| #converted))
}

impl Generator<'_> {
    /// The type of the slot `at` of a struct that is `held`, and how that slot is.
    pub(super) fn slot(&self, of: Handle<Struct>, at: usize, held: Held) -> (Ty, Held) {
        let slot = &self.types[of].slots[at];
        (slot.ty, Held { owner: Some(of), format: slot.format, ..held })
    }

    fn is_glam(&self, ty: Ty, held: Held) -> bool {
        let has_glam = held.owner.map_or(self.glam.is_some(), |of| self.struct_names(of).has_glam);
        has_glam && held.format.is_none() && glam::name(ty).is_some()
    }

    /// Whether both sides have the same type for a `ty`.
    fn is_alike(&self, ty: Ty, held: Held) -> bool {
        let ty = self.innermost(ty);
        let differs = match (ty, ty.element()) {
            (Ty::Struct(_) | Ty::Enum(_), _) | (_, Some(Element::Dfloat)) => true,
            (_, Some(Element::Bool)) => held.is_stored,
            _ => false,
        };
        !differs && held.format.is_none() && !self.is_glam(ty, held)
    }

    /// The marker types of an attribute of `format`, and of the `ty` that it stands for.
    fn attribute_markers(&self, ty: Ty, format: VertexFormat) -> [TokenStream; 2] {
        [self.packer(ty, Some(format)), self.stored_type(ty)]
    }

    /// The caller's `value`, which is a `ty`, as the code has it.
    pub(super) fn in_ir(&self, ty: Ty, held: Held, value: &TokenStream) -> TokenStream {
        let clsl = self.clsl;
        let rt = quote!(#clsl::native::operations);
        match (ty, held.format, self.types.elements(ty)) {
            _ if self.is_alike(ty, held) => value.clone(),
            (Ty::Struct(of), ..) => {
                let slots = self.struct_names(of).slots.iter().enumerate().map(|(at, name)| {
                    let (ty, held) = self.slot(of, at, held);
                    self.in_ir(ty, held, &quote!(#value.#name))
                });
                quote!((#(#slots,)*))
            }
            (Ty::Array(_), _, Some((part, _))) | (Ty::Matrix { .. }, Some(_), Some((part, _))) => {
                each(value, |value| self.in_ir(part, held, value))
            }
            (_, Some(format), _) => {
                let [attribute, plain] = self.attribute_markers(ty, format);
                quote!(#rt::recast::<#attribute, #plain>(#value))
            }
            _ => {
                let value =
                    if self.is_glam(ty, held) { glam::to_arrays(ty, value) } else { value.clone() };
                match ty {
                    Ty::Enum(_) => quote!(#clsl::types::Enum::number(#value)),
                    Ty::BOOL => quote!((#value as u32)),
                    Ty::Vector(Element::Bool, _) => each(&value, |it| quote!(#it as u32)),
                    Ty::Scalar(Element::Dfloat) => quote!(#clsl::dfloat_parts(#value)),
                    Ty::Vector(Element::Dfloat, _) => quote!(#rt::split_pairs(#value)),
                    _ => value,
                }
            }
        }
    }

    /// The code's `value`, which is a `ty`, as the caller has it.
    pub(super) fn in_rust(&self, ty: Ty, held: Held, value: &TokenStream) -> TokenStream {
        let clsl = self.clsl;
        let rt = quote!(#clsl::native::operations);
        match (ty, held.format, self.types.elements(ty)) {
            _ if self.is_alike(ty, held) => value.clone(),
            (Ty::Struct(of), ..) => {
                let (path, names) = (self.value_type(ty), &self.struct_names(of).slots);
                let slots = (0..names.len()).map(|at| {
                    let ((ty, held), at) = (self.slot(of, at, held), Literal::usize_unsuffixed(at));
                    self.in_rust(ty, held, &quote!(#value.#at))
                });
                quote!((#path { #(#names: #slots,)* }))
            }
            (Ty::Array(_), _, Some((part, _))) | (Ty::Matrix { .. }, Some(_), Some((part, _))) => {
                each(value, |value| self.in_rust(part, held, value))
            }
            (_, Some(format), _) => {
                let [attribute, plain] = self.attribute_markers(ty, format);
                quote!(#rt::recast::<#plain, #attribute>(#value))
            }
            _ => {
                let value = match ty {
                    Ty::Enum(_) => quote!(#rt::member(#value)),
                    Ty::BOOL => quote!((#value != 0)),
                    Ty::Vector(Element::Bool, _) => each(value, |it| quote!(#it != 0)),
                    Ty::Scalar(Element::Dfloat) => quote!(#rt::join_pair(#value)),
                    Ty::Vector(Element::Dfloat, _) => quote!(#rt::join_pairs(#value)),
                    _ => value.clone(),
                };
                match (glam::name(ty).filter(|_| self.is_glam(ty, held)), held.owner) {
                    (Some(name), Some(of)) => {
                        let (path, maker) = (self.value_type(Ty::Struct(of)), glam::maker(&name));
                        quote!(#path::#maker(#value))
                    }
                    (Some(_), None) => self.glam_value(ty, value),
                    (None, _) => value,
                }
            }
        }
    }
}
