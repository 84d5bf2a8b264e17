//! The structs that feed a program or a family, and the `Interface` that says which they are.

use clsl_core::runtime::{BindingKind, Group, ParameterKind};
use clsl_core::{Interface, Program};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::bindings::{GroupPlan, Samplers};
use super::names::{Case, Namespace};
use super::program::{block_name, glsl_targets, no_wgsl};
use super::reflection::Parameter;
use super::{Generator, documentation};

/// A program that the structs feed, and the name of its reflection.
pub(super) type Member<'p> = (&'p Program, Ident);

/// A bind group, the push constants or the specialization constants.
struct Argument {
    parameter: Parameter,
    /// Its type, for the backend `B`.
    ty: TokenStream,
    /// What tells that type from all others.
    identity: String,
    /// Whether some variant does without it.
    is_optional: bool,
}

impl Generator<'_> {
    /// Adds the types that feed `members`, all of which `interface` lays out.
    pub(super) fn interface(
        &mut self,
        interface: &Interface,
        members: &[Member],
    ) -> Vec<Parameter> {
        let clsl = self.clsl;
        self.add(workgroup_size(interface));
        self.hit_groups(interface);
        let mut arguments: Vec<_> = interface
            .groups()
            .filter_map(|it| self.group_argument(interface, it, members))
            .collect();
        let mut plain = |kind, name: &str, tag, id| {
            let (name, parameter) = (format_ident!("{name}"), Parameter::new(kind, tag));
            let identity = format!("{id:?}");
            arguments.push(Argument { parameter, ty: quote!(#name), identity, is_optional: false });
        };
        if let Some(push) = &interface.push {
            let tag = quote!(<Push as #clsl::PushBlock>::TAG);
            plain(ParameterKind::Push, "Push", tag, self.push_block(push));
        }
        if let Some(id) = self.constants(interface) {
            plain(ParameterKind::Constants, "Constants", quote!(Constants::__TAG), id);
        }
        let buffers = self.vertices(interface, members);

        let kind = format_ident!("{}", format!("{:?}", interface.kind()));
        let kind = quote!(#clsl::#kind);
        let refusals: Option<Vec<_>> = members.iter().map(|it| self.wgsl_of(it.0).err()).collect();
        let refusal = refusals.map(|all| no_wgsl(interface, &all[0]).0);
        let has_glsl = glsl_targets(interface).next().is_some();
        let identities = Vec::from_iter(arguments.iter().map(|it| (&it.identity, it.is_optional)));

        let is_exact = members.iter().all(|it| it.0.interface.variant.is_none());
        let contents = (
            interface.kind(),
            is_exact,
            identities,
            buffers.as_ref().map(|it| it.0),
            &refusal,
            has_glsl,
        );
        self.add_types(&[&format_ident!("Interface")], contents, |_| {
            let passed =
                arguments.iter().filter(|it| it.parameter.kind != ParameterKind::Constants);
            let passed = passed.map(|Argument { ty, is_optional, .. }| match is_optional {
                true => quote!(::core::option::Option<&'a #ty>),
                false => quote!(&'a #ty),
            });
            let taken = arguments.iter().map(|Argument { parameter, ty, .. }| {
                let is_group = matches!(parameter.kind, ParameterKind::Group(_));
                let backend = is_group.then(|| quote!(<B: #clsl::Backend>));
                quote!(impl #backend #clsl::Takes<#ty> for Interface {})
            });
            let buffers = buffers.as_ref().map_or(quote!(()), |_| quote!(VertexBuffers<'a, B>));
            let on_wgpu = runs_on_wgpu(clsl, &kind, refusal.as_deref(), has_glsl);
            let on_gl = has_glsl.then(|| quote!(impl #clsl::RunsOnGl<#kind> for Interface {}));
            quote! {
                /// Stands for what the program takes, in the type of its pipeline.
                #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
                pub enum Interface {}

                impl #clsl::Interface for Interface {
                    type Erased = #kind;
                    type Arguments<'a, B: #clsl::Backend> = (#(#passed),*);
                    type VertexBuffers<'a, B: #clsl::Backend> = #buffers;
                    const IS_EXACT: bool = #is_exact;
                }

                #(#taken)* #on_wgpu #on_gl
            }
        });
        arguments.into_iter().map(|it| it.parameter).chain(buffers.map(|it| it.1)).collect()
    }

    /// Adds a module with the record offset of each hit group, if there are any.
    fn hit_groups(&mut self, interface: &Interface) {
        let (mut namespace, all) =
            (Namespace::default(), interface.shader_table.iter().flat_map(|it| &it.hit_groups));
        let constants: Vec<_> = all
            .map(|(name, offset)| {
                let documentation = format!("The offset for {}.", documentation::plain(name));
                let name = self.name(&mut namespace, name, Case::Constant, interface.span);
                quote!(#[doc = #documentation] pub const #name: u32 = #offset;)
            })
            .collect();
        if !constants.is_empty() {
            self.add(quote! {
                /// The shader binding table's record offset, for an instance of each hit group.
                pub mod hit_groups { #(#constants)* }
            });
        }
    }

    /// Adds the types of `group`, unless it is declared and so has a module of its own.
    fn group_argument(
        &mut self,
        interface: &Interface,
        group: Group,
        members: &[Member],
    ) -> Option<Argument> {
        let has_group = |member: &&Member| member.0.interface.groups().any(|it| it == group);
        let users: Vec<_> = members.iter().filter(has_group).collect();
        let declared = interface.declared_groups.iter().find(|it| it.group == group);
        let (layout, identity, fields) = if let Some(declared) = declared {
            let key = (declared.name.clone(), declared.span);
            let (_, layout) = self.layouts.iter().find(|it| it.0 == key)?;
            (layout.clone(), format!("{key:?}"), Vec::new())
        } else {
            let is_unread = |name| {
                let mut variants = users.iter().filter_map(|it| it.0.interface.variant.as_ref());
                variants.any(|it| !it.resources.contains(name))
            };
            // A dynamic buffer takes an offset whether or not it is read, and wgpu has nothing to
            // stand in for an acceleration structure.
            let optional = interface
                .resources
                .iter()
                .filter(|it| !it.is_dynamic && it.kind != BindingKind::AccelerationStructure);
            let optional = optional.filter(|it| it.group == group && is_unread(&it.name));
            // Each variant has the whole group, so any that has WGSL shows its layout.
            let with_wgsl = users.iter().find(|it| self.wgsl_of(it.0).is_ok());
            let (owner, reflection) = with_wgsl.or(users.first())?;
            let stem = block_name(group);
            let plan = GroupPlan {
                group,
                names: ["", "Bindings", "Layout"].map(|suffix| format_ident!("{stem}{suffix}")),
                samplers: match Samplers::of(&self.wgsl_of(owner)) {
                    Samplers::Unknown if owner.interface.variant.is_some() => Samplers::All,
                    known => known,
                },
                optional: optional.map(|it| it.binding).collect(),
                reflection,
            };
            let ((id, fields), layout) = (self.group(interface, &plan)?, &plan.names[2]);
            (quote!(#layout), format!("{id:?}"), fields)
        };
        let clsl = self.clsl;
        let tag = quote!(<#layout as #clsl::GroupLayout>::TAG);
        Some(Argument {
            parameter: Parameter { kind: ParameterKind::Group(group), tag, fields },
            ty: quote!(#clsl::BindGroup<#layout, B>),
            identity,
            is_optional: users.len() < members.len(),
        })
    }
}

fn workgroup_size(interface: &Interface) -> TokenStream {
    let constant = |size: [u32; 3]| {
        quote! {
            /// How many invocations a workgroup has, along each axis.
            pub const WORKGROUP_SIZE: [u32; 3] = [#(#size),*];
        }
    };
    interface.workgroup_size.map(constant).unwrap_or_default()
}

/// Lets wgpu run the program, or makes trying that an error which gives the `refusal`.
fn runs_on_wgpu(
    clsl: &TokenStream,
    kind: &TokenStream,
    refusal: Option<&str>,
    has_glsl: bool,
) -> TokenStream {
    let Some(refusal) = refusal else {
        return quote!(impl #clsl::RunsOnWgpu<#kind> for Interface {});
    };
    let message = refusal.replace('{', "{{").replace('}', "}}");
    let label =
        format!("this program runs on Vulkan {}alone", if has_glsl { "and OpenGL " } else { "" });
    quote! {
        #[doc(hidden)]
        #[diagnostic::on_unimplemented(message = #message, label = #label)]
        pub trait HasWgsl {}

        impl<P: HasWgsl> #clsl::RunsOnWgpu<P> for Interface {}
    }
}
