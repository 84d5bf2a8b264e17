//! The structs of `define-struct`, uniform blocks and vertices: plain values that are written at
//! computed offsets.

use clsl_core::arena::Handle;
use clsl_core::ir::{self, Layout};
use clsl_core::program::{Interface, UniformBlock};
use clsl_core::types::{Element, Struct, Ty};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::{Case, Namespace};
use super::{Generator, documentation};

struct Field {
    name: Ident,
    ty: Ty,
    documentation: TokenStream,
    default: TokenStream,
    /// By std140, then by std430.
    offsets: [u32; 2],
}

/// The struct, with the traits that every generated struct has.
fn declaration(name: &Ident, fields: &[Field], types: &[TokenStream]) -> TokenStream {
    let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
    let documentation = fields.iter().map(|field| &field.documentation);
    let defaults = fields.iter().map(|field| &field.default);
    quote! {
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)]
        #[allow(clippy::derive_partial_eq_without_eq)]
        pub struct #name { #(#documentation pub #names: #types,)* }

        impl ::core::default::Default for #name {
            fn default() -> Self {
                Self { #(#names: #defaults,)* }
            }
        }
    }
}

impl Generator<'_> {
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
                default: self.zero(slot.ty),
                offsets: offsets.into(),
            })
            .collect();
        let slots = of.slots.iter().zip(&fields).map(|(slot, Field { offsets, .. })| {
            let (name, ty) = (&*slot.name, self.description(slot.ty));
            quote!(#clsl::Slot { name: #name, ty: #ty, offsets: [#(#offsets),*] })
        });
        let shader_name = &*of.name;
        let description = quote! {
            const TYPE: #clsl::Type = #clsl::Type::Struct(&#clsl::StructType {
                name: #shader_name,
                slots: &[#(#slots),*],
                extents: [#(#clsl::Extent { size: #sizes, alignment: #alignments }),*],
            });
        };

        let tail = fields.pop_if(|last| self.types.is_unsized(last.ty));
        let packing = self.packing(&fields);
        let packing = match tail.and_then(|at| Some((self.types.elements(at.ty)?.0, at.offsets[1])))
        {
            _ if self.types.holds(ty, Element::Bool) => quote!(),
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
            && !self.types.any(ty, &|part| part.element().is_some_and(|at| !of_words(at)));
        let (repr, pod) = if is_plain { self.plain_old_data(name) } else { Default::default() };
        let fallback = format!("The struct {} of shader code.", documentation::plain(shader_name));
        let documentation = documentation::attribute(of.documentation.as_deref(), &fallback);
        let types: Vec<_> = fields.iter().map(|field| self.value_type(field.ty)).collect();
        let declaration = declaration(name, &fields, &types);
        quote!(#documentation #repr #declaration #pod #packing)
    }

    /// A group's `Frame`, `Material` or `Draw`.
    pub(super) fn uniform_block(&mut self, block: &UniformBlock) -> TokenStream {
        let mut namespace = Namespace::default();
        let fields = block.uniforms.iter().map(|uniform| Field {
            name: self.name(&mut namespace, &uniform.name, Case::Value, uniform.span),
            ty: uniform.ty,
            documentation: self.typed_documentation(uniform.documentation.as_deref(), uniform.ty),
            default: match &uniform.value {
                Some(data) => self.value(uniform.ty, data),
                None => self.zero(uniform.ty),
            },
            offsets: [uniform.offset; 2],
        });
        let fields: Vec<_> = fields.collect();
        let name = format_ident!("{}", format!("{:?}", block.group));
        let types: Vec<_> = fields.iter().map(|field| self.value_type(field.ty)).collect();
        let (declaration, packing) = (declaration(&name, &fields, &types), self.packing(&fields));
        let (clsl, group, size) =
            (self.clsl, self.variant(block.group), Literal::u32_unsuffixed(block.size));
        let documentation = format!("The uniform block of the `{}` group.", block.group);
        quote! {
            #[doc = #documentation]
            #declaration

            impl #name {
                /// The bytes of the block, laid out by std140, for the group's binding 0.
                pub fn pack_uniforms(&self) -> [u8; #size] {
                    let mut bytes = [0; #size];
                    #clsl::pack_uniforms(self, &mut bytes);
                    bytes
                }

                /// Writes the bytes of the block at the start of `bytes`.
                ///
                /// # Panics
                ///
                /// If `bytes` is shorter than the block.
                #[track_caller]
                pub fn pack_uniforms_into(&self, bytes: &mut [u8]) {
                    #clsl::pack_uniforms(self, bytes);
                }
            }

            impl #clsl::UniformBlock for #name {
                const GROUP: #clsl::Group = #group;
                const SIZE: usize = #size;
                #packing
            }
        }
    }

    /// A program's `Vertex`, if it has vertex inputs.
    pub(super) fn vertex(&mut self, interface: &Interface) -> Option<TokenStream> {
        let (clsl, mut namespace) = (self.clsl, Namespace::default());
        let fields = interface.vertex_inputs.iter().map(|input| Field {
            name: self.name(&mut namespace, &input.name, Case::Value, input.span),
            ty: input.ty,
            documentation: self.typed_documentation(None, input.ty),
            default: quote!(#clsl::bytemuck::Zeroable::zeroed()),
            offsets: [input.offset; 2],
        });
        let fields = Some(fields.collect::<Vec<_>>()).filter(|fields| !fields.is_empty())?;
        let name = format_ident!("Vertex");
        let types: Vec<_> = fields.iter().map(|field| self.vertex_type(field.ty)).collect();
        let (declaration, (repr, pod)) =
            (declaration(&name, &fields, &types), self.plain_old_data(&name));
        let names = fields.iter().map(|field| &field.name);
        let offsets = fields.iter().map(|field| field.offsets[0] as usize);
        Some(quote! {
            /// The vertex shader's inputs, as a vertex buffer holds them.
            #repr #declaration #pod

            const _: () = { #(::core::assert!(::core::mem::offset_of!(#name, #names) == #offsets);)* };
        })
    }

    pub(super) fn typed_documentation(&self, text: Option<&str>, ty: Ty) -> TokenStream {
        let fallback = format!("A {}.", documentation::plain(&self.types.designator(ty)));
        documentation::attribute(text, &fallback)
    }

    /// The attribute and the implementations for a struct whose fields are all made of 32-bit
    /// numbers. That is what makes them sound: it has no padding, and any bits are a value.
    fn plain_old_data(&self, name: &Ident) -> (TokenStream, TokenStream) {
        let clsl = self.clsl;
        let implementations = quote! {
            unsafe impl #clsl::bytemuck::Zeroable for #name {}
            unsafe impl #clsl::bytemuck::Pod for #name {}
        };
        (quote!(#[repr(C)]), implementations)
    }

    /// The methods that write and read `fields`.
    fn packing(&self, fields: &[Field]) -> TokenStream {
        let clsl = self.clsl;
        let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
        let packers = fields.iter().map(|field| self.stored_type(field.ty));
        let packers: Vec<_> = packers.map(|ty| quote!(<#ty as #clsl::Stored>)).collect();
        let offset = |field: &Field| match field.offsets.map(Literal::u32_unsuffixed) {
            [both, _] if field.offsets[0] == field.offsets[1] => quote!(#both),
            [std140, std430] => quote!(layout.pick(#std140, #std430)),
        };
        let offsets: Vec<_> = fields.iter().map(offset).collect();
        quote! {
            #[inline]
            fn write(value: &Self, layout: #clsl::Layout, bytes: &mut [u8]) {
                #(#packers::write(&value.#names, layout, &mut bytes[#offsets..]);)*
            }

            #[inline]
            fn read(layout: #clsl::Layout, bytes: &[u8]) -> Self {
                Self { #(#names: #packers::read(layout, &bytes[#offsets..]),)* }
            }
        }
    }
}
