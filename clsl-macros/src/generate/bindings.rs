//! A group's `FrameBindings`, `MaterialBindings` or `DrawBindings`: a field for each resource.

use clsl_core::program::{Interface, Resource};
use clsl_core::runtime::{BindingKind, Group, TextureShape, shapes};
use clsl_core::types::{Element, Ty};
use clsl_core::wgsl::Wgsl;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Generator;
use super::names::{Case, Namespace};

impl Generator<'_> {
    /// The struct of `group`, if it has anything to bind. `wgsl` is `None` beside an error.
    pub(super) fn bindings(
        &mut self,
        interface: &Interface,
        group: Group,
        wgsl: Option<&Wgsl>,
    ) -> Option<TokenStream> {
        let (clsl, block) = (self.clsl, format_ident!("{}", format!("{group:?}")));
        let (mut namespace, mut fields, mut arms) = (Namespace::default(), Vec::new(), Vec::new());
        if interface.blocks.iter().any(|block| block.group == group) {
            namespace.reserve("uniforms", "the group's uniform block");
            fields.push(quote! {
                /// The buffer of the group's uniform block.
                pub uniforms: &'a #clsl::Uniforms<#block, B>
            });
            arms.push(quote!(0 => #clsl::Bound::from(self.uniforms)));
        }

        // Beside an error it is not known which textures need a sampler, so these take anything.
        let mut anything = Vec::new();
        for resource in interface.resources.iter().filter(|resource| resource.group == group) {
            let name = self.name(&mut namespace, &resource.name, Case::Value, resource.span);
            let number = resource.binding;
            let sampled = wgsl.iter().flat_map(|wgsl| &wgsl.bindings).any(|binding| {
                matches!(binding.kind, BindingKind::Sampler { texture, .. } if (binding.group, texture) == (group, number))
            });
            let ty = if wgsl.is_none() && resource.ty.is_handle() {
                let parameter = format_ident!("T{number}");
                anything.push(parameter.clone());
                quote!(#parameter)
            } else if let Some(ty) = self.handle_type(resource, sampled) {
                let borrow = sampled.then(|| quote!(&));
                arms.push(quote!(#number => #clsl::Bound::from(#borrow self.#name)));
                ty
            } else {
                // WGSL has no such shape, so no stage uses it.
                continue;
            };
            let documentation =
                self.typed_documentation(resource.documentation.as_deref(), resource.ty);
            fields.push(quote!(#documentation pub #name: #ty));
        }
        if fields.is_empty() {
            return None;
        }

        let (own, given) = match arms.is_empty() {
            true => Default::default(),
            false => (quote!('a, B: #clsl::Backend,), quote!('_, B,)),
        };
        let name = format_ident!("{block}Bindings");
        let documentation = format!("The resources of the `{group}` group, for a bind group.");
        let group = self.variant(group);
        Some(quote! {
            #[doc = #documentation]
            #[derive(::core::fmt::Debug)]
            pub struct #name<#own #(#anything),*> { #(#fields,)* }

            impl<B: #clsl::Backend, #(#anything),*> #clsl::Bindings<B> for #name<#given #(#anything),*> {
                const GROUP: #clsl::Group = #group;
                const PROGRAM: &'static #clsl::Reflection = &REFLECTION;

                fn resource(&self, binding: u32) -> ::core::option::Option<#clsl::Bound<'_, B>> {
                    ::core::option::Option::Some(match binding {
                        #(#arms,)*
                        _ => return ::core::option::Option::None,
                    })
                }
            }
        })
    }

    fn handle_type(&self, resource: &Resource, sampled: bool) -> Option<TokenStream> {
        let clsl = self.clsl;
        let marker = |shape: TextureShape| {
            let name = format_ident!("{}", shapes::name_of(shape)?);
            Some(quote!(#clsl::shapes::#name))
        };
        Some(match resource.ty {
            Ty::Texture(shape) => {
                let texel = match shape.shadow {
                    true => quote!(#clsl::shapes::Depth),
                    false => self.value_type(Ty::Scalar(Element::of(shape.texel.into()))),
                };
                let shape = marker(shape)?;
                match sampled {
                    true => quote!(#clsl::Sampled<'a, #shape, #texel, B>),
                    false => quote!(&'a #clsl::Texture<#shape, #texel, B>),
                }
            }
            Ty::Image(shape) => {
                let (shape, format) = (marker(shape)?, format!("{:?}", resource.format?));
                let format = format_ident!("{format}");
                quote!(&'a #clsl::Image<#shape, #clsl::formats::#format, B>)
            }
            ty => {
                let contents = self.stored_type(ty);
                quote!(&'a #clsl::Storage<#contents, B>)
            }
        })
    }
}
