//! The types of `define-enum` and `define-flags`.

use clsl_core::Handle;
use clsl_core::types::Enum;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{Case, Namespace};
use super::{Generator, documentation};

impl Generator<'_> {
    /// The Rust names of the members of `of`.
    pub(super) fn member_names(&mut self, of: &Enum) -> Vec<Ident> {
        let (mut namespace, case) =
            (Namespace::default(), if of.is_flags { Case::Constant } else { Case::Type });
        of.members.iter().map(|it| self.name(&mut namespace, &it.name, case, it.span)).collect()
    }

    pub(super) fn user_enum(&self, handle: Handle<Enum>) -> TokenStream {
        let (of, clsl, names) = (&self.types[handle], self.clsl, &self.enums[handle.index()]);
        let (name, members, shader_name, is_flags) =
            (&names.own, &names.slots, &*of.name, of.is_flags);
        let numbers: Vec<_> = of.members.iter().map(|member| member.number).collect();
        let about = of.members.iter().map(|member| {
            let fallback =
                format!("The member {}.", documentation::plain(&format!(":{}", member.name)));
            documentation::attribute(member.documentation.as_deref(), &fallback)
        });
        let refusal =
            quote!(::core::result::Result::Err(#clsl::NoMember { name: #shader_name, number }));
        let (declaration, number, from_number) = if is_flags {
            let all = of.all_bits();
            let declaration = quote! {
                #[repr(transparent)]
                pub struct #name(u32);

                impl #name { #(#about pub const #members: Self = Self(#numbers);)* }
            };
            let from_number = quote! {
                if number & !#all == 0 {
                    ::core::result::Result::Ok(Self(number))
                } else {
                    #refusal
                }
            };
            (
                declaration.into_iter().chain(flag_operations(name, all)).collect(),
                quote!(self.0),
                from_number,
            )
        } else {
            let default = (0..members.len()).map(|index| (index == 0).then(|| quote!(#[default])));
            let declaration = quote! {
                #[repr(u32)]
                pub enum #name { #(#about #default #members = #numbers,)* }
            };
            let from_number = quote! {
                match number {
                    #(#numbers => ::core::result::Result::Ok(Self::#members),)*
                    _ => #refusal,
                }
            };
            (declaration, quote!(self as u32), from_number)
        };
        let fallback = format!("The type {} of shader code.", documentation::plain(shader_name));
        let documentation = documentation::attribute(of.documentation.as_deref(), &fallback);
        let keywords = of.members.iter().map(|member| &*member.name);
        let raw = quote!(#clsl::types::Raw::<Self>);
        let attributes = self.attributes.of(&name.to_string());
        let hashable = self.attributes.hashable(&name.to_string());
        quote! {
            #documentation
            #[derive(
                ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug,
                ::core::default::Default, ::core::cmp::PartialEq,
            )]
            #hashable
            #attributes
            #declaration

            impl #clsl::types::Enum for #name {
                const DESCRIPTION: &'static #clsl::types::EnumType =
                    &#clsl::types::EnumType::__of(#shader_name, &[#(#keywords),*], #is_flags);

                fn number(self) -> u32 { #number }

                fn from_number(number: u32) -> ::core::result::Result<Self, #clsl::NoMember> {
                    #from_number
                }
            }

            impl ::core::convert::From<#name> for u32 {
                fn from(value: #name) -> Self { #clsl::types::Enum::number(value) }
            }

            impl ::core::convert::TryFrom<u32> for #name {
                type Error = #clsl::NoMember;

                fn try_from(number: u32) -> ::core::result::Result<Self, #clsl::NoMember> {
                    #clsl::types::Enum::from_number(number)
                }
            }

            impl #clsl::Stored for #name {
                type Value = Self;
                const TYPE: #clsl::Type = #raw::TYPE;

                #[inline]
                fn write(value: &Self, layout: #clsl::Layout, bytes: &mut [u8]) {
                    <u32 as #clsl::Stored>::write(&u32::from(*value), layout, bytes);
                }

                #[inline]
                fn read(layout: #clsl::Layout, bytes: &[u8]) -> Self {
                    #raw::read(layout, bytes).expect_member()
                }

                #[inline]
                fn check(
                    layout: #clsl::Layout, bytes: &[u8]
                ) -> ::core::result::Result<(), #clsl::NoMember> {
                    #raw::read(layout, bytes).get().map(|_| ())
                }
            }
        }
    }

    /// The constant of the type at `path` whose number is `number`.
    pub(super) fn enum_value(
        &self,
        of: Handle<Enum>,
        path: &TokenStream,
        number: u32,
    ) -> TokenStream {
        let (members, names) = (&self.types[of].members, &self.enums[of.index()].slots);
        if !self.types[of].is_flags {
            let name = &names[number as usize];
            return quote!(#path::#name);
        }
        let set =
            members.iter().zip(names).filter(|(it, _)| it.number & number != 0).map(|it| it.1);
        quote!(#path::empty() #(.union(#path::#set))*)
    }
}

/// The functions and operators of the flags `name`, whose members' bits are `all`.
fn flag_operations(name: &Ident, all: u32) -> TokenStream {
    let operators = [
        (quote!(BitOr), quote!(bitor), quote!(BitOrAssign), quote!(bitor_assign)),
        (quote!(BitAnd), quote!(bitand), quote!(BitAndAssign), quote!(bitand_assign)),
        (quote!(BitXor), quote!(bitxor), quote!(BitXorAssign), quote!(bitxor_assign)),
    ];
    let operators = operators.into_iter().map(|(of, method, assigning, assign)| {
        quote! {
            impl ::core::ops::#of for #name {
                type Output = Self;
                fn #method(self, other: Self) -> Self {
                    Self(::core::ops::#of::#method(self.0, other.0))
                }
            }

            impl ::core::ops::#assigning for #name {
                fn #assign(&mut self, other: Self) {
                    ::core::ops::#assigning::#assign(&mut self.0, other.0);
                }
            }
        }
    });
    quote! {
        impl #name {
            /// The set of no members.
            pub const fn empty() -> Self { Self(0) }

            /// The set of every member.
            pub const fn all() -> Self { Self(#all) }

            /// The members that are in either set.
            #[must_use]
            pub const fn union(self, other: Self) -> Self { Self(self.0 | other.0) }

            /// Whether it has every member of `other`.
            pub const fn contains(self, other: Self) -> bool { self.0 & other.0 == other.0 }
        }

        #(#operators)*

        impl ::core::ops::Not for #name {
            type Output = Self;
            fn not(self) -> Self { Self(self.0 ^ #all) }
        }
    }
}
