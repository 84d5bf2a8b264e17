//! A program's `Vertex`, `Instance` and `VertexBuffers`.

use clsl_core::runtime::{ParameterKind, VertexFormat};
use clsl_core::types::{Element, Ty};
use clsl_core::{Feed, Interface, VertexInput};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::interface::Member;
use super::names::{Case, Namespace};
use super::reflection::Parameter;
use super::structs::Field;
use super::{Generator, TypeId};

impl Generator<'_> {
    /// Adds the structs of the vertex buffers that feed `members`, if they have any.
    pub(super) fn vertices(
        &mut self,
        interface: &Interface,
        members: &[Member],
    ) -> Option<(TypeId, Parameter)> {
        interface.vertex_buffers.first()?;
        let (clsl, mut namespace) = (self.clsl, Namespace::default());
        let (mut contents, mut fields, mut arms, mut names) = (vec![], vec![], vec![], vec![]);
        let inputs = interface.vertex_inputs.chunk_by(|one, next| one.buffer == next.buffer);
        for (slot, (buffer, inputs)) in (0..).zip(interface.vertex_buffers.iter().zip(inputs)) {
            let (name, documentation, ty, element) =
                self.vertex_buffer(buffer.feed, inputs, &mut namespace);
            let mut variants = members.iter().filter_map(|it| it.0.interface.variant.as_ref());
            let (ty, held) = match variants.any(|it| !it.buffers.contains(&slot)) {
                true => (quote!(::core::option::Option<&'a #clsl::#ty>), quote!(self.#name?)),
                false => (quote!(&'a #clsl::#ty), quote!(self.#name)),
            };
            contents.push((format!("{name}: {ty}"), element));
            fields.push(quote!(#documentation pub #name: #ty));
            arms.push(quote!(#slot => ::core::convert::From::from(#held)));
            names.push((slot, name.to_string()));
        }
        let (name, holder) = (&format_ident!("VertexBuffers"), &format_ident!("__VERTEX_TAG"));
        let id = self.add_types(&[name, holder], contents, |this| {
            let tag = this.tag(name);
            quote! {
                /// The buffers that feed the vertex shader.
                #[derive(::core::fmt::Debug)]
                pub struct #name<'a, B: #clsl::Backend> { #(#fields,)* }

                #[doc(hidden)]
                pub const #holder: &#clsl::Tag = #tag;

                impl<B: #clsl::Backend> #clsl::VertexBuffers<B> for #name<'_, B> {
                    fn tag(&self) -> ::core::option::Option<&'static #clsl::Tag> {
                        ::core::option::Option::Some(#holder)
                    }

                    fn buffer(&self, position: u32) -> ::core::option::Option<#clsl::Bound<'_, B>> {
                        ::core::option::Option::Some(match position {
                            #(#arms,)*
                            _ => return ::core::option::Option::None,
                        })
                    }
                }
            }
        });
        Some((
            id,
            Parameter { kind: ParameterKind::VertexBuffers, tag: quote!(#holder), fields: names },
        ))
    }

    /// The name, the documentation and the handle of the field for the buffer of `inputs`, and the
    /// struct that is added for its elements.
    fn vertex_buffer(
        &mut self,
        feed: Feed,
        inputs: &[VertexInput],
        namespace: &mut Namespace,
    ) -> (Ident, TokenStream, TokenStream, Option<TypeId>) {
        let (field, element) = match feed {
            Feed::Vertices => ("vertices", "Vertex"),
            Feed::Instances => ("instances", "Instance"),
            Feed::Own(_) | Feed::Storage(_) => {
                let VertexInput { name, ty, format, span, .. } = &inputs[0];
                let (stored, element) = (self.stored_type(*ty), self.vertex_type(*ty, *format));
                let handle = match feed {
                    Feed::Storage(_) => quote!(Storage<[#stored], B>),
                    _ => quote!(Vertices<#element, B>),
                };
                let name = self.name(namespace, name, Case::Value, *span);
                return (name, self.typed_documentation(None, *ty), handle, None);
            }
        };
        let documentation = format!("The buffer of `{element}` values.");
        namespace.reserve(field, &documentation.to_lowercase().replace('.', ""));
        let element = format_ident!("{element}");
        let contents = Vec::from_iter(inputs.iter().map(|it| (&it.name, it.ty, it.format)));
        let id = self.add_types(&[&element], contents, |this| this.vertex(&element, inputs));
        let handle = quote!(Vertices<#element, B>);
        (format_ident!("{field}"), quote!(#[doc = #documentation]), handle, Some(id))
    }

    /// Whether a `Vertex` holds an input as glam's type. Doubles and float pairs stay words.
    fn is_glam_input(&self, ty: Ty, format: Option<VertexFormat>) -> bool {
        let innermost = self.innermost(ty);
        self.has_glam_vertices
            && format.is_none()
            && self.glam_type(innermost).is_some()
            && matches!(innermost.element(), Some(Element::Float | Element::Int | Element::Uint))
    }

    fn vertex(&mut self, name: &Ident, inputs: &[VertexInput]) -> TokenStream {
        let mut namespace = Namespace::default();
        let fields = inputs.iter().map(|input| Field {
            name: self.name(&mut namespace, &input.name, Case::Value, input.span),
            ty: input.ty,
            format: input.format,
            documentation: self.typed_documentation(None, input.ty),
            default: self.vertex_zero(input),
            offsets: [input.offsets[0]; 2],
        });
        let fields: Vec<_> = fields.collect();
        let is_glam = |field: &Field| self.is_glam_input(field.ty, field.format);
        let types = fields.iter().map(|field| match is_glam(field) {
            true => self.field_type(field.ty, None),
            false => self.vertex_type(field.ty, field.format),
        });
        let declaration = self.declaration(name, &fields, &Vec::from_iter(types));
        let holds_glam = fields.iter().any(|field| is_glam(field) || self.holds_glam(field.ty));
        let (repr, traits) = self.vertex_data(name, &fields, holds_glam, is_glam);
        let names = fields.iter().map(|field| &field.name);
        let offsets = fields.iter().map(|field| field.offsets[0] as usize);
        let check = (!holds_glam).then(|| {
            quote! {
                const _: () = {
                    #(::core::assert!(::core::mem::offset_of!(#name, #names) == #offsets);)*
                };
            }
        });
        quote! {
            /// Inputs of the vertex shader, as a vertex buffer holds them.
            #repr #declaration #traits #check
        }
    }

    fn vertex_zero(&self, &VertexInput { ty, format, .. }: &VertexInput) -> TokenStream {
        let clsl = self.clsl;
        if self.holds_glam(ty) || self.is_glam_input(ty, format) {
            self.zero(ty, None)
        } else {
            quote!(#clsl::bytemuck::Zeroable::zeroed())
        }
    }

    /// The attribute and the implementations that let a vertex buffer hold the struct `name`, whose
    /// `fields` are all attributes that lie side by side. That makes `Pod` sound: it has no
    /// padding, and any bits are a value. But glam's types may have padding, so a struct that
    /// `holds_glam` is written field by field. A field that `is_glam` is first made
    /// arrays.
    pub(super) fn vertex_data(
        &self,
        name: &Ident,
        fields: &[Field],
        holds_glam: bool,
        is_glam: impl Fn(&Field) -> bool,
    ) -> (TokenStream, TokenStream) {
        let clsl = self.clsl;
        if !holds_glam {
            let implementations = quote! {
                unsafe impl #clsl::bytemuck::Zeroable for #name {}
                unsafe impl #clsl::bytemuck::Pod for #name {}
            };
            return (quote!(#[repr(C)]), implementations);
        }
        let statements = fields.iter().map(|field @ Field { name, .. }| {
            let value = quote!(self.#name);
            self.write_attributes(
                field.ty,
                if is_glam(field) { self.as_arrays(field, value) } else { value },
            )
        });
        let implementation = quote! {
            impl #clsl::VertexData for #name {
                fn write_attributes(
                    &self, out: &mut impl ::core::ops::FnMut(&[u8])
                ) { #(#statements)* }
            }
        };
        (TokenStream::new(), implementation)
    }

    fn write_attributes(&self, ty: Ty, value: TokenStream) -> TokenStream {
        let clsl = self.clsl;
        match ty {
            Ty::Array(array) if self.holds_glam(ty) => {
                let each = self.write_attributes(self.types[array].element, quote!(each));
                quote!(for each in #value { #each })
            }
            _ => quote!(#clsl::VertexData::write_attributes(&#value, out);),
        }
    }
}
