//! The structs of uniform blocks, push constants and specialization constants.

use clsl_core::types::{Element, Ty};
use clsl_core::{Interface, Members, Uniform, UniformBlock};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::{Case, Namespace};
use super::structs::Field;
use super::{Generator, TypeId};

/// All that decides the struct of `uniforms`.
fn contents(uniforms: &[Uniform]) -> impl std::fmt::Debug {
    Vec::from_iter(uniforms.iter().map(|it| (&it.name, it.ty, it.offset, &it.value)))
}

impl Generator<'_> {
    /// The struct `name` of `uniforms`, whose `Default` gives their `:value`s.
    pub(super) fn struct_of(
        &mut self,
        name: &Ident,
        uniforms: &[Uniform],
    ) -> (TokenStream, Vec<Field>) {
        let mut namespace = Namespace::default();
        let fields = uniforms.iter().map(|uniform| Field {
            name: self.name(&mut namespace, &uniform.name, Case::Value, uniform.span),
            ty: uniform.ty,
            format: None,
            documentation: self.typed_documentation(uniform.documentation.as_deref(), uniform.ty),
            default: match &uniform.value {
                Some(data) => self.value(uniform.ty, data),
                None => self.zero(uniform.ty, None),
            },
            offsets: [uniform.offset; 2],
        });
        let fields: Vec<_> = fields.collect();
        let types: Vec<_> = fields.iter().map(|field| self.field_type(field.ty, None)).collect();
        (self.declaration(name, &fields, &types), fields)
    }

    /// A program's uniform block, such as `Frame`, or a declared group's `Block`.
    pub(super) fn uniform_block(&mut self, block: &UniformBlock, name: &Ident) -> TypeId {
        let contents = (block.group, contents(&block.uniforms));
        self.add_types(&[name], contents, |this| this.block_struct(block, name))
    }

    /// The members of a block, as the slots of a struct.
    fn slots(&self, uniforms: &[Uniform]) -> TokenStream {
        let clsl = self.clsl;
        let slots = uniforms.iter().map(|uniform| {
            let (name, ty, offset) = (&*uniform.name, self.description(uniform.ty), uniform.offset);
            quote!(#clsl::Slot::__of(#name, #ty, [#offset; 2]))
        });
        quote!(const SLOTS: &'static [#clsl::Slot] = &[#(#slots),*];)
    }

    fn block_struct(&mut self, block: &UniformBlock, name: &Ident) -> TokenStream {
        let slots = self.slots(&block.uniforms);
        let (declaration, fields) = self.struct_of(name, &block.uniforms);
        let (clsl, packing) = (self.clsl, self.packing(&fields));
        let (group, size) = (self.variant(block.group), Literal::u32_unsuffixed(block.size));
        let documentation = format!("The uniform block of the `{}` group.", block.group);
        quote! {
            #[doc = #documentation]
            #declaration

            impl #name {
                /// The bytes of the block, laid out by std140.
                #[inline]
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
                #slots
                #packing
            }
        }
    }

    /// A program's `Push`.
    pub(super) fn push_block(&mut self, push: &Members) -> TypeId {
        let name = &format_ident!("Push");
        self.add_types(&[name], contents(&push.uniforms), |this| this.push_struct(push, name))
    }

    fn push_struct(&mut self, push: &Members, name: &Ident) -> TokenStream {
        let (slots, tag) = (self.slots(&push.uniforms), self.tag(name));
        let (declaration, fields) = self.struct_of(name, &push.uniforms);
        let (clsl, packing, size) =
            (self.clsl, self.packing(&fields), Literal::u32_unsuffixed(push.size));
        quote! {
            /// The push constants.
            #declaration

            impl Push {
                /// Their bytes, laid out by std430.
                #[inline]
                pub fn pack_push(&self) -> [u8; #size] {
                    let mut bytes = [0; #size];
                    #clsl::pack_push(self, &mut bytes);
                    bytes
                }
            }

            impl #clsl::PushBlock for Push {
                const TAG: &'static #clsl::Tag = #tag;
                const SIZE: usize = #size;
                #slots
                #packing
            }
        }
    }

    /// A program's `Constants`, if it has specialization constants.
    pub(super) fn constants(&mut self, interface: &Interface) -> Option<TypeId> {
        let (name, all) = (&format_ident!("Constants"), &interface.constants);
        all.first()?;
        Some(self.add_types(&[name], contents(all), |this| this.constants_struct(all, name)))
    }

    fn constants_struct(&mut self, constants: &[Uniform], name: &Ident) -> TokenStream {
        let (declaration, fields) = self.struct_of(name, constants);
        let (clsl, tag) = (self.clsl, self.tag(name));
        let names = constants.iter().map(|constant| &*constant.name);
        let bits = fields.iter().map(|Field { name, ty, .. }| match ty {
            Ty::Scalar(Element::Bool) => quote!(self.#name as u32),
            Ty::Enum(_) => quote!(u32::from(self.#name)),
            _ => quote!(u32::from_ne_bytes(self.#name.to_ne_bytes())),
        });
        quote! {
            /// The specialization constants, for `PROGRAM.with`.
            #declaration

            impl Constants {
                #[doc(hidden)]
                pub const __TAG: &'static #clsl::Tag = #tag;
            }

            impl #clsl::Constants for Constants {
                fn tag(&self) -> &'static #clsl::Tag {
                    Self::__TAG
                }

                fn bits(&self, name: &str) -> ::core::option::Option<u32> {
                    match name {
                        #(#names => ::core::option::Option::Some(#bits),)*
                        _ => ::core::option::Option::None,
                    }
                }
            }
        }
    }
}
