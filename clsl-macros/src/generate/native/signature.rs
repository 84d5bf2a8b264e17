//! The Rust types of what a native function is given.

use clsl_core::types::{Element, Ty};
use clsl_core::{Holding, Native, NativeInput};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use crate::generate::{Generator, documentation};

impl Generator<'_> {
    /// The type of `input`, whose references have `lifetime`.
    pub(super) fn input_type(
        &self,
        input: &NativeInput,
        lifetime: Option<&TokenStream>,
    ) -> TokenStream {
        let reference = match input.holding {
            Holding::Mutable => quote!(&#lifetime mut),
            _ => quote!(&#lifetime),
        };
        let (clsl, whole) = (self.clsl, self.field_type(input.ty, None));
        match (self.innermost(input.ty), self.tail(input.ty)) {
            (Ty::Texture(shape), _) => {
                let component = self.value_type(Ty::Scalar(Element::of(shape.texel.into())));
                self.repeated(input.ty, quote!(#reference dyn #clsl::native::Texture<#component>))
            }
            (Ty::Sampler { .. }, _) => self.repeated(input.ty, quote!(#clsl::native::Sampler)),
            (_, Some(element)) => {
                let element = self.field_type(element, None);
                match input.ty {
                    Ty::Struct(_) => quote!((#reference #whole, #reference [#element])),
                    _ => quote!(#reference [#element]),
                }
            }
            _ if input.holding == Holding::Value => whole,
            _ => quote!(#reference #whole),
        }
    }

    /// `one`, or an array of it if `ty` is an array of textures or samplers.
    fn repeated(&self, ty: Ty, one: TokenStream) -> TokenStream {
        match self.types.handles(ty).and_then(|(_, count)| count).map(Literal::u32_unsuffixed) {
            Some(count) => quote!([#one; #count]),
            None => one,
        }
    }

    /// The element type of the runtime-sized array that `ty` is, or ends in.
    pub(super) fn tail(&self, ty: Ty) -> Option<Ty> {
        match ty {
            Ty::Struct(of) => self.tail(self.types[of].slots.last()?.ty),
            _ => self.types.elements(ty).filter(|it| it.1.is_none()).map(|it| it.0),
        }
    }

    /// Whether the function's `Resources` hold a reference.
    pub(super) fn borrows(&self, native: &Native) -> bool {
        let is_texture = |ty| matches!(self.innermost(ty), Ty::Texture(_));
        native.uniforms.iter().any(|it| it.holding != Holding::Value || is_texture(it.ty))
    }

    /// The module `name`, with the struct of the function's uniforms, if it has any.
    pub(super) fn resources_struct(
        &self,
        native: &Native,
        name: &Ident,
        fields: &[Ident],
    ) -> Option<TokenStream> {
        let (all, lifetime) = (native.uniforms.iter(), self.borrows(native).then(|| quote!('a)));
        let types = all.clone().map(|it| self.input_type(it, lifetime.as_ref()));
        let about =
            all.clone().map(|it| self.typed_documentation(it.documentation.as_deref(), it.ty));
        let copies = all.clone().all(|it| it.holding != Holding::Mutable);
        let copies = copies.then(|| quote!(::core::clone::Clone, ::core::marker::Copy));
        let elided = lifetime.as_ref().map(|_| quote!(<'_>));
        let defaults: Option<Vec<_>> = all.map(|it| self.default_input(it)).collect();
        let default = defaults.map(|defaults| {
            quote! {
                impl ::core::default::Default for Resources #elided {
                    fn default() -> Self {
                        Self { #(#fields: #defaults,)* }
                    }
                }
            }
        });
        let text = format!("The uniforms and resources of {}.", documentation::plain(&native.name));
        let lifetime = lifetime.as_ref().map(|lifetime| quote!(<#lifetime>));
        (!fields.is_empty()).then(|| {
            quote! {
                #[doc = #text]
                pub mod #name {
                    #[doc = #text]
                    #[derive(::core::fmt::Debug, #copies)]
                    pub struct Resources #lifetime { #(#about pub #fields: #types,)* }

                    #default
                }
            }
        })
    }

    /// A uniform's `:value`, a blank texture or an empty slice. Any other buffer has no default.
    fn default_input(&self, input: &NativeInput) -> Option<TokenStream> {
        let (clsl, ty) = (self.clsl, input.ty);
        let default = quote!(::core::default::Default::default());
        Some(match (self.types.bound(ty), &input.value) {
            (Ty::Texture(_), _) => self.repeated(ty, quote!(&#clsl::native::Blank)),
            (Ty::Sampler { .. }, _) => self.repeated(ty, default),
            (Ty::Array(_), _) if self.types.is_unsized(ty) => default,
            _ if input.holding != Holding::Value => return None,
            (_, Some(value)) => self.value(ty, value),
            (_, None) => self.zero(ty, None),
        })
    }
}
