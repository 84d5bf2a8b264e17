//! The structs of `define-struct`, and what all generated structs share: they are plain values that
//! are written at computed offsets.

use clsl_core::Handle;
use clsl_core::ir::{self, Layout};
use clsl_core::runtime::VertexFormat;
use clsl_core::types::{Element, Struct, Ty};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Generator, documentation};

pub(super) struct Field {
    pub name: Ident,
    pub ty: Ty,
    pub format: Option<VertexFormat>,
    pub documentation: TokenStream,
    pub default: TokenStream,
    /// By std140, then by std430.
    pub offsets: [u32; 2],
}

impl Generator<'_> {
    /// The struct, with the traits that every generated struct has.
    pub(super) fn declaration(
        &self,
        name: &Ident,
        fields: &[Field],
        types: &[TokenStream],
    ) -> TokenStream {
        let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
        let documentation = fields.iter().map(|field| &field.documentation);
        let defaults = fields.iter().map(|field| &field.default);
        let attributes = self.attributes.of(&self.path_of(name));
        quote! {
            #[derive(
                ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug,
                ::core::cmp::PartialEq,
            )]
            #[allow(clippy::derive_partial_eq_without_eq)]
            #attributes
            pub struct #name { #(#documentation pub #names: #types,)* }

            impl ::core::default::Default for #name {
                fn default() -> Self {
                    Self { #(#names: #defaults,)* }
                }
            }
        }
    }

    pub(super) fn user_struct(&mut self, handle: Handle<Struct>) -> TokenStream {
        let (ty, of, clsl) = (Ty::Struct(handle), &self.types[handle], self.clsl);
        let (representation, laid_out) = &mut self.laid_out;
        let ir_type = representation.of(ty, self.types, laid_out);
        let layouts = [Layout::Std140, Layout::Std430];
        let sizes = layouts.map(|layout| laid_out.size(ir_type, layout));
        let alignments = layouts.map(|layout| laid_out.alignment(ir_type, layout));
        let [std140, std430] = layouts.map(|layout| match ir_type {
            ir::Type::Struct(of) => laid_out.member_offsets(of, layout),
            _ => Vec::new(),
        });

        let (name, slot_names) = (&self.struct_names(handle).own, &self.struct_names(handle).slots);
        let fields = of.slots.iter().zip(slot_names).zip(std140.into_iter().zip(std430));
        let mut fields: Vec<_> = fields
            .map(|((slot, name), offsets)| Field {
                name: name.clone(),
                ty: slot.ty,
                documentation: self.typed_documentation(slot.documentation.as_deref(), slot.ty),
                format: slot.format,
                default: self.zero(slot.ty, slot.format),
                offsets: offsets.into(),
            })
            .collect();
        let slots = of.slots.iter().zip(&fields).map(|(slot, Field { offsets, .. })| {
            let (name, ty) = (&*slot.name, self.description(slot.ty));
            quote!(#clsl::Slot::__of(#name, #ty, [#(#offsets),*]))
        });
        let shader_name = &*of.name;
        let description = quote! {
            const TYPE: #clsl::Type = #clsl::Type::Struct(&#clsl::StructType::__of(
                #shader_name,
                &[#(#slots),*],
                [#(#clsl::Extent { size: #sizes, alignment: #alignments }),*],
            ));
        };

        let tail = fields.pop_if(|last| self.types.is_unsized(last.ty));
        let packing = self.packing(&fields);
        let packing = match tail.and_then(|at| Some((self.types.elements(at.ty)?.0, at.offsets[1])))
        {
            Some((element, offset)) => {
                let (element, offset) = (self.stored_type(element), offset as usize);
                quote! {
                    impl #clsl::Tailed for #name {
                        type Element = #element;
                        const TAIL_OFFSET: usize = #offset;
                        #description
                        #packing
                    }
                }
            }
            None => {
                quote!(impl #clsl::Stored for #name { type Value = Self; #description #packing })
            }
        };

        let of_words = |element| {
            matches!(element, Element::Int | Element::Uint | Element::Float | Element::Complex)
        };
        let is_plain = !self.types.is_unsized(ty)
            && !self.types.holds_enum(ty)
            && !self.types.any(ty, &|part| part.element().is_some_and(|at| !of_words(at)));
        let (repr, pod) = match is_plain {
            true => self.vertex_data(name, &fields, self.holds_glam(ty), |_| true),
            false => Default::default(),
        };
        let makers = self.makers(name, fields.iter().map(|field| field.ty));
        let fallback = format!("The shader struct {}.", documentation::plain(shader_name));
        let documentation = documentation::attribute(of.documentation.as_deref(), &fallback);
        let types: Vec<_> =
            fields.iter().map(|field| self.field_type(field.ty, field.format)).collect();
        let declaration = self.declaration(name, &fields, &types);
        quote!(#documentation #repr #declaration #pod #makers #packing)
    }

    pub(super) fn typed_documentation(&self, text: Option<&str>, ty: Ty) -> TokenStream {
        let fallback = format!("A {}.", documentation::plain(&self.types.designator(ty)));
        documentation::attribute(text, &fallback)
    }

    /// The methods that write and read `fields`.
    pub(super) fn packing(&self, fields: &[Field]) -> TokenStream {
        let clsl = self.clsl;
        let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
        let packers = fields.iter().map(|field| self.packer(field.ty, field.format));
        let packers: Vec<_> = packers.map(|ty| quote!(<#ty as #clsl::Stored>)).collect();
        let offset = |field: &Field| match field.offsets.map(Literal::u32_unsuffixed) {
            [both, _] if field.offsets[0] == field.offsets[1] => quote!(#both),
            [std140, std430] => quote!(layout.pick(#std140, #std430)),
        };
        let offsets: Vec<_> = fields.iter().map(offset).collect();
        // Each field's bytes run up to the next, and so take in the padding between them.
        let ends = offsets.iter().skip(1).map(Some).chain([None]);
        let written = fields
            .iter()
            .map(|field @ Field { name, .. }| self.as_arrays(field, quote!(value.#name)));
        let read = fields.iter().zip(&packers).zip(&offsets).map(|((field, packer), offset)| {
            self.as_field(field, quote!(#packer::read(layout, &bytes[#offset..])))
        });
        let checks = fields
            .iter()
            .zip(&packers)
            .zip(&offsets)
            .filter(|((it, _), _)| self.types.holds_enum(it.ty));
        let checks: Vec<_> = checks
            .map(|((_, packer), offset)| quote!(#packer::check(layout, &bytes[#offset..])))
            .collect();
        let check = (!checks.is_empty()).then(|| {
            quote! {
                #[inline]
                fn check(
                    layout: #clsl::Layout, bytes: &[u8]
                ) -> ::core::result::Result<(), #clsl::NoMember> {
                    #(#checks?;)*
                    ::core::result::Result::Ok(())
                }
            }
        });
        quote! {
            #check

            #[inline]
            fn write(value: &Self, layout: #clsl::Layout, bytes: &mut [u8]) {
                #(#packers::write(&#written, layout, &mut bytes[#offsets..#ends]);)*
            }

            #[inline]
            fn read(layout: #clsl::Layout, bytes: &[u8]) -> Self {
                Self { #(#names: #read,)* }
            }
        }
    }
}
