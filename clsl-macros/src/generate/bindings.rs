//! A group's types: its block, its layout, and a struct such as `FrameBindings`, with a field for
//! each resource.

use clsl_core::runtime::{Binding, BindingKind, Dimension, Group, TextureShape, shapes};
use clsl_core::types::{Element, Ty};
use clsl_core::wgsl::Wgsl;
use clsl_core::{Interface, Resource};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::{Case, Namespace};
use super::{Generator, TypeId};

/// Which textures are given with a sampler.
#[derive(Clone, Copy)]
pub(super) enum Samplers<'a> {
    /// Those that have one in the WGSL.
    AsIn(&'a Wgsl),
    /// All that can be sampled and share none, in a program that has no WGSL.
    All,
    /// It is not known, beside an error.
    Unknown,
}

impl<'a> Samplers<'a> {
    /// `wgsl` is `Ok(None)` beside an error.
    pub fn of(wgsl: &Result<Option<&'a Wgsl>, String>) -> Self {
        wgsl.as_ref().map_or(Self::All, |wgsl| wgsl.map_or(Self::Unknown, Self::AsIn))
    }
}

/// How the types of one group are to be made.
pub(super) struct GroupPlan<'a> {
    pub group: Group,
    /// Those of its block, its bindings struct and its layout.
    pub names: [Ident; 3],
    pub samplers: Samplers<'a>,
    /// The bindings that some variant does not read.
    pub optional: Vec<u32>,
    /// The static that describes a program with this group.
    pub reflection: &'a Ident,
}

/// A field of a bindings struct.
struct Field {
    name: Ident,
    number: u32,
    documentation: TokenStream,
    ty: TokenStream,
    /// What makes a `Bound` of `held`, a reference to the field's value; `None` beside an error.
    bound: Option<TokenStream>,
    is_array: bool,
}

/// Whether wgpu has textures of `shape`. A program with WGSL can declare others, but not use them.
fn is_in_wgpu(shape: TextureShape) -> bool {
    !matches!(shape.dimension, Dimension::Buffer | Dimension::Subpass)
        && !(shape.arrayed && (shape.multisampled || shape.dimension == Dimension::D1))
}

impl Generator<'_> {
    /// Adds the types of a group, if it has anything to bind. Gives the layout's id, and the number
    /// and the name of each optional field.
    pub(super) fn group(
        &mut self,
        interface: &Interface,
        plan: &GroupPlan,
    ) -> Option<(TypeId, Vec<(u32, String)>)> {
        let GroupPlan { group, names: [block, name, layout], samplers, optional, .. } = plan;
        let own = interface.blocks.iter().find(|it| it.group == *group);
        let block = own.map(|own| self.uniform_block(own, block));
        let (fields, unknown) = self.fields(interface, plan);
        if fields.is_empty() && !interface.is_declared(*group) {
            return None;
        }

        // A bind group serves another program only if each API's layouts are the same.
        let mut entries = interface.bindings();
        let mut tables = None;
        if let Samplers::AsIn(wgsl) = samplers {
            entries.extend(&wgsl.bindings);
            let holds_tables = |it: &&Binding| (it.group, it.kind) == (*group, BindingKind::Tables);
            tables = wgsl.bindings.iter().find(holds_tables).map(|_| &wgsl.tables);
        }
        entries.retain(|it| it.group == *group);
        let shown = fields.iter().map(|it| (it.number, format!("{}: {}", it.name, it.ty)));
        let declared = interface.is_declared(*group).then_some((&interface.name, interface.span));
        let contents = (block, Vec::from_iter(shown), optional, entries, tables, declared);
        let id = self.add_types(&[name, layout], contents, |this| {
            this.bindings_struct(plan, &fields, &unknown)
        });
        let optional = fields.iter().filter(|it| optional.contains(&it.number));
        Some((id, optional.map(|it| (it.number, it.name.to_string())).collect()))
    }

    /// The fields of a group's struct. Beside an error it is not known which textures need a
    /// sampler, so those take either: the type parameter of each comes second, with its bound.
    fn fields(
        &mut self,
        interface: &Interface,
        GroupPlan { group, names: [block, ..], samplers, .. }: &GroupPlan,
    ) -> (Vec<Field>, Vec<(Ident, TokenStream)>) {
        let (clsl, group, mut namespace) = (self.clsl, *group, Namespace::default());
        let (mut fields, mut unknown) = (Vec::new(), Vec::new());
        let converted = || Some(quote!(::core::convert::From::from(*held)));
        if let Some(uniforms) = interface.blocks.iter().find(|block| block.group == group) {
            let handle =
                if uniforms.is_dynamic { quote!(DynamicUniforms) } else { quote!(Uniforms) };
            namespace.reserve("uniforms", "the group's uniform block");
            fields.push(Field {
                name: format_ident!("uniforms"),
                number: uniforms.binding,
                documentation: quote!(#[doc = "The buffer of the group's uniform block."]),
                ty: quote!(&'a #clsl::#handle<#block, B>),
                bound: converted(),
                is_array: false,
            });
        }

        for resource in interface.resources.iter().filter(|resource| resource.group == group) {
            let name = self.name(&mut namespace, &resource.name, Case::Value, resource.span);
            let (number, is_array) = (resource.binding, resource.count.is_some());
            let shape = match self.types.bound(resource.ty) {
                Ty::Texture(shape) | Ty::Image(shape) => Some(shape),
                _ => None,
            };
            let sampled = match samplers {
                Samplers::AsIn(_) if shape.is_some_and(|shape| !is_in_wgpu(shape)) => continue,
                Samplers::AsIn(wgsl) => wgsl.bindings.iter().any(|binding| {
                    matches!(binding.kind, BindingKind::Sampler { texture, .. }
                        if (binding.group, texture) == (group, number))
                }),
                Samplers::All => {
                    matches!(resource.kind, BindingKind::Texture(shape) if shape.has_levels())
                        && !is_array
                }
                Samplers::Unknown => false,
            };
            let (ty, bound) = match (samplers, resource.kind) {
                (Samplers::Unknown, BindingKind::Texture(shape)) if !is_array => {
                    let (parameter, of) =
                        (format_ident!("T{number}"), self.texture_parameters(shape));
                    unknown.push((parameter.clone(), quote!(#clsl::AnyTexture<#of>)));
                    (quote!(#parameter), None)
                }
                _ => {
                    let Some(ty) = self.handle_type(resource, sampled) else { continue };
                    let bound = match resource.kind {
                        BindingKind::SharedSampler(_) => Some(quote!(#clsl::Bound::Sampler(*held))),
                        BindingKind::AccelerationStructure => {
                            Some(quote!(#clsl::Bound::AccelerationStructure(*held)))
                        }
                        _ if sampled => Some(quote!(::core::convert::From::from(held))),
                        _ => converted(),
                    };
                    (ty, bound)
                }
            };
            let documentation =
                self.typed_documentation(resource.documentation.as_deref(), resource.ty);
            fields.push(Field { name, number, documentation, ty, bound, is_array });
        }

        for sampler in interface.samplers.iter().filter(|sampler| sampler.group == group) {
            let documentation = format!("A `{}` sampler, which textures share.", sampler.kind);
            fields.push(Field {
                name: self.name(&mut namespace, &sampler.name, Case::Value, sampler.span),
                number: sampler.binding,
                documentation: quote!(#[doc = #documentation]),
                ty: quote!(&'a <B as #clsl::Backend>::Sampler),
                bound: Some(quote!(#clsl::Bound::Sampler(*held))),
                is_array: false,
            });
        }
        (fields, unknown)
    }

    fn bindings_struct(
        &self,
        GroupPlan { group, names: [_, name, layout], optional, reflection, .. }: &GroupPlan,
        fields: &[Field],
        unknown: &[(Ident, TokenStream)],
    ) -> TokenStream {
        let (clsl, option) = (self.clsl, quote!(::core::option::Option));
        let declarations =
            fields.iter().map(|Field { name, number, documentation, ty, .. }| {
                match optional.contains(number) {
                    true => quote!(#documentation pub #name: #option<#ty>),
                    false => quote!(#documentation pub #name: #ty),
                }
            });
        let arms = |of_arrays| {
            let arms =
                fields.iter().filter(move |it| it.is_array == of_arrays).filter_map(|field| {
                    let Field { name, number, bound, .. } = field;
                    let (bound, element) =
                        (bound.as_ref()?, field.is_array.then(|| quote!(.get(index)?)));
                    let held = match (optional.contains(number), &element) {
                        (true, _) => quote!(self.#name.as_ref()? #element),
                        (false, Some(_)) => quote!(self.#name #element),
                        (false, None) => quote!(&self.#name),
                    };
                    Some(quote!(#number => { let held = #held; #option::Some(#bound) }))
                });
            let arms: Vec<_> = arms.collect();
            quote!(match binding { #(#arms)* _ => #option::None })
        };
        let (singles, arrays) = (arms(false), arms(true));
        let element = fields.iter().any(|it| it.is_array).then(|| {
            let lengths =
                fields.iter().filter(|it| it.is_array).map(|Field { name, number, .. }| {
                    let present = optional.contains(number).then(|| quote!(.as_ref()?));
                    quote!(#number => #option::Some(self.#name #present.len()),)
                });
            quote! {
                fn element(&self, binding: u32, index: usize) -> #option<#clsl::Bound<'_, B>> {
                    #arrays
                }
                fn length(&self, binding: u32) -> #option<usize> {
                    match binding { #(#lengths)* _ => #option::None }
                }
            }
        });
        let (own, given) = match fields.iter().any(|it| it.bound.is_some()) {
            true => (quote!('a, B: #clsl::Backend,), quote!('_, B,)),
            false => Default::default(),
        };
        let (anything, bounds): (Vec<_>, Vec<_>) = unknown.iter().cloned().unzip();
        let of_struct = format!("The resources of the `{group}` group, for a bind group.");
        let of_layout =
            format!("Stands for the layout of [`{name}`], in the type of a bind group.");
        let (group, tag) = (self.variant(*group), self.tag(name));
        quote! {
            #[doc = #of_struct]
            #[derive(::core::fmt::Debug)]
            pub struct #name<#own #(#anything),*> { #(#declarations,)* }

            impl<B: #clsl::Backend, #(#anything: #bounds),*> #clsl::Bindings<B>
                for #name<#given #(#anything),*>
            {
                type Layout = #layout;

                fn resource(&self, binding: u32) -> #option<#clsl::Bound<'_, B>> { #singles }

                #element
            }

            #[doc = #of_layout]
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            pub enum #layout {}

            impl #clsl::GroupLayout for #layout {
                const GROUP: #clsl::Group = #group;
                const PROGRAM: &'static #clsl::Reflection = &#reflection;
                const TAG: &'static #clsl::Tag = #tag;
            }
        }
    }

    fn marker(&self, shape: TextureShape) -> Option<TokenStream> {
        let (clsl, name) = (self.clsl, format_ident!("{}", shapes::name_of(shape)?));
        Some(quote!(#clsl::shapes::#name))
    }

    /// The type parameters of a `Texture`.
    fn texture_parameters(&self, shape: TextureShape) -> Option<TokenStream> {
        let (clsl, marker) = (self.clsl, self.marker(shape)?);
        let texel = match shape.shadow {
            true => quote!(#clsl::shapes::Depth),
            false => self.value_type(Ty::Scalar(Element::of(shape.texel.into()))),
        };
        Some(quote!(#marker, #texel, B))
    }

    fn handle_type(&self, resource: &Resource, sampled: bool) -> Option<TokenStream> {
        let clsl = self.clsl;
        let one = match self.types.bound(resource.ty) {
            Ty::Sampler { .. } => quote!(&'a <B as #clsl::Backend>::Sampler),
            Ty::AccelerationStructure => quote!(&'a <B as #clsl::Backend>::AccelerationStructure),
            Ty::Texture(shape) => {
                let of = self.texture_parameters(shape)?;
                if sampled {
                    quote!(#clsl::Sampled<'a, #of>)
                } else {
                    quote!(&'a #clsl::Texture<#of>)
                }
            }
            Ty::Image(shape) => {
                let (shape, format) = (self.marker(shape)?, format!("{:?}", resource.format?));
                let format = format_ident!("{format}");
                quote!(&'a #clsl::Image<#shape, #clsl::formats::#format, B>)
            }
            ty => {
                let contents = self.stored_type(ty);
                let handle =
                    if resource.is_dynamic { quote!(DynamicStorage) } else { quote!(Storage) };
                quote!(&'a #clsl::#handle<#contents, B>)
            }
        };
        Some(match resource.count.map(|count| count as usize) {
            Some(_) if resource.length.is_some() => quote!(&'a [#one]),
            Some(count) => quote!([#one; #count]),
            None => one,
        })
    }
}
