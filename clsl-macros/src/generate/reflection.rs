//! The static data behind a program's `PROGRAM`.

use std::fmt::Debug;

use clsl_core::runtime::{
    Binding, BindingKind, Group, ParameterKind, ShaderGroup, StageLimits, Stages,
};
use clsl_core::target::Target;
use clsl_core::{Interface, Members, Program, Resource, ShaderTable, Uniform, VertexInput};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::{Generator, option};

/// Where a program's code is stored, for each stage.
#[derive(Default)]
pub(super) struct Texts {
    pub spirv: Vec<TokenStream>,
    pub glsl: Vec<(Target, Vec<TokenStream>)>,
    pub wgsl: Option<TokenStream>,
}

/// One of the types that feed a program, or all the variants of a family.
pub(super) struct Parameter {
    pub kind: ParameterKind,
    pub tag: TokenStream,
    /// The number and the name of a group's optional fields, or of all the vertex buffers.
    pub fields: Vec<(u32, String)>,
}

impl Parameter {
    pub fn new(kind: ParameterKind, tag: TokenStream) -> Self {
        Self { kind, tag, fields: Vec::new() }
    }
}

impl Generator<'_> {
    /// A slice of the runtime's `ty`, with an element for each of `items`. The variants of a family
    /// have much the same tables, so each of theirs is stored once.
    fn table<T: Debug>(
        &mut self,
        (interface, ty): (&Interface, &str),
        items: impl IntoIterator<Item = T>,
        element: impl Fn(&Self, &T) -> TokenStream,
    ) -> TokenStream {
        let (clsl, items) = (self.clsl, Vec::from_iter(items));
        let slice = |this: &mut Self| {
            let elements = items.iter().map(|it| element(this, it));
            quote!(&[#(#elements),*])
        };
        if interface.variant.is_none() || items.is_empty() {
            return slice(self);
        }
        let ty = format_ident!("{ty}");
        self.add_static(quote!([#clsl::#ty]), format!("{items:?}").as_bytes(), slice)
    }

    /// Adds the static `item`, which is the `clsl::Reflection` of `program`.
    pub(super) fn reflection(
        &mut self,
        program: &Program,
        item: &Ident,
        texts: &Texts,
        parameters: &[Parameter],
    ) {
        let (interface, clsl) = (&program.interface, self.clsl);
        let (name, documentation) = (&*interface.name, option(interface.documentation.as_ref()));
        let vertex_inputs =
            self.table((interface, "VertexInput"), &interface.vertex_inputs, |this, it| {
                this.vertex_input(it)
            });
        let members =
            interface.blocks.iter().flat_map(|it| it.uniforms.iter().map(|one| (one, it.group)));
        let uniforms =
            self.table((interface, "Uniform"), members, |this, it| this.uniform(it.0, it.1));
        let resources =
            self.table((interface, "Resource"), &interface.resources, |this, it| this.resource(it));
        let bindings =
            self.table((interface, "Binding"), interface.bindings(), |this, it| this.binding(*it));
        let wgsl = self.wgsl(program, texts);
        let parameters = parameters.iter().map(|it| self.parameter(interface, it));
        let shaders = interface.stages.iter().zip(&texts.spirv).map(|((stage, name), spirv)| {
            let (name, stage) = (&**name, self.variant(*stage));
            quote!(#clsl::Shader::__of(#stage, #name, #spirv))
        });
        let workgroup_size = option(interface.workgroup_size.map(|_| quote!(WORKGROUP_SIZE)));
        let workgroup_constants =
            interface.workgroup_constants.iter().map(|it| option(it.as_deref()));
        let patch_size = option(interface.patch_size);
        let shader_table = option(interface.shader_table.as_ref().map(|it| self.shader_table(it)));
        let features =
            program.code.iter().flat_map(|code| code.features()).map(|at| self.variant(at));
        let strides = interface.vertex_buffers.iter().map(|buffer| {
            let (stride, step) =
                (buffer.stride, option(buffer.feed.step().map(|it| self.variant(it))));
            quote!((#stride, #step))
        });
        let push_range = option(interface.push.as_ref().map(|push| self.push_range(push)));
        let constants = interface.constants.iter().map(|constant| self.constant(constant));
        let groups = interface.blocks.iter().map(|block| self.variant(block.group));
        let sizes = interface.blocks.iter().map(|block| block.size);
        let linkage = option(self.linkage(program));
        let [opengl, gles] =
            [Target::OpenGl, Target::Gles].map(|it| option(self.glsl(program, it, texts)));
        let reflection = quote! {
            static #item: #clsl::Reflection = #clsl::Reflection {
                name: #name,
                documentation: #documentation,
                shaders: &[#(#shaders),*],
                workgroup_size: #workgroup_size,
                workgroup_constants: [#(#workgroup_constants),*],
                patch_size: #patch_size,
                shader_table: #shader_table,
                features: &[#(#features),*],
                vertex_inputs: #vertex_inputs,
                vertex_strides: &[#(#strides),*],
                push_range: #push_range,
                constants: &[#(#constants),*],
                uniforms: #uniforms,
                block_sizes: &[#((#groups, #sizes)),*],
                resources: #resources,
                bindings: #bindings,
                parameters: &[#(#parameters),*],
                wgsl: ::core::result::Result::#wgsl,
                opengl: #opengl,
                gles: #gles,
                linkage: #linkage,
            };
        };
        self.add(reflection);
    }

    fn wgsl(&mut self, program: &Program, texts: &Texts) -> TokenStream {
        let (clsl, text) = (self.clsl, &texts.wgsl);
        let wgsl = match self.wgsl_of(program) {
            Ok(wgsl) => wgsl,
            Err(reason) => return quote!(Err(#reason)),
        };
        let bindings = wgsl.iter().flat_map(|wgsl| &wgsl.bindings);
        let bindings =
            self.table((&program.interface, "Binding"), bindings, |this, it| this.binding(**it));
        let tables = match wgsl.map_or(&[][..], |wgsl| &wgsl.tables) {
            [] => quote!(&[]),
            tables => self.words(tables),
        };
        let features = wgsl.iter().flat_map(|wgsl| &wgsl.features).map(|&at| self.variant(at));
        let StageLimits {
            workgroup_storage_size,
            inter_stage_variables,
            color_attachments,
            task_workgroup,
            mesh_workgroup,
            mesh_outputs,
            mesh_corners,
            task_payload_size,
            ..
        } = wgsl.map(|wgsl| wgsl.limits).unwrap_or_default();
        quote! {
            Ok(#clsl::Wgsl::__of(
                #text, #bindings, &[#(#features),*], #tables,
                #clsl::StageLimits::__of(
                    #workgroup_storage_size, #inter_stage_variables, #color_attachments,
                    [#(#task_workgroup),*], [#(#mesh_workgroup),*], [#(#mesh_outputs),*],
                    #mesh_corners, #task_payload_size,
                ),
            ))
        }
    }

    /// The path of a static that holds `words`. rustc takes one string much faster than a literal
    /// for each.
    pub(super) fn words(&mut self, words: &[u32]) -> TokenStream {
        let mut bytes = Vec::with_capacity(4 * words.len());
        for word in words {
            bytes.extend_from_slice(&word.to_le_bytes());
        }
        let (clsl, length, count) = (self.clsl, bytes.len(), words.len());
        self.add_static(quote!([u32]), &bytes, |_| {
            let bytes = Literal::byte_string(&bytes);
            quote!(&#clsl::__words::<#length, #count>(#bytes))
        })
    }

    /// What the program of `interface` needs of `parameter`.
    fn parameter(
        &self,
        interface: &Interface,
        Parameter { kind, tag, fields }: &Parameter,
    ) -> TokenStream {
        let (clsl, variant) = (self.clsl, interface.variant.as_ref());
        let is_read = |number: u32| match kind {
            ParameterKind::Group(group) => interface.resources.iter().any(|it| {
                (it.group, it.binding) == (*group, number)
                    && variant.is_none_or(|variant| variant.resources.contains(&it.name))
            }),
            _ => variant.is_none_or(|variant| variant.buffers.contains(&number)),
        };
        let fields =
            fields.iter().filter(|it| is_read(it.0)).map(|(number, name)| quote!((#number, #name)));
        let (kind, is_needed) = match *kind {
            ParameterKind::Group(group) => {
                let index = self.variant(group);
                (
                    quote!(#clsl::ParameterKind::Group(#index)),
                    interface.groups().any(|it| it == group),
                )
            }
            ParameterKind::VertexBuffers => {
                (self.variant(*kind), !interface.vertex_buffers.is_empty())
            }
            _ => (self.variant(*kind), true),
        };
        quote!(#clsl::Parameter::__of(#kind, #tag, #is_needed, &[#(#fields),*]))
    }

    #[cfg(feature = "glsl")]
    fn glsl(&self, program: &Program, target: Target, texts: &Texts) -> Option<TokenStream> {
        let clsl_core::glsl::Glsl {
            version,
            slots,
            uniforms,
            extensions,
            clip_distances,
            has_flat_inputs,
            ..
        } = program.code.as_ref()?.glsl(target)?.ok()?;
        let (clsl, version) = (self.clsl, self.variant(*version));
        let (_, texts) = texts.glsl.iter().find(|it| it.0 == target)?;
        let slots = slots.iter().map(|slot| {
            let (index, name) = (slot.index, option(slot.name.as_ref()));
            let binding = option(slot.binding.map(|it| self.binding(it)));
            quote!(#clsl::GlslSlot::__of(#binding, #index, #name))
        });
        let uniforms = uniforms.iter().map(|&it| self.variant(it));
        Some(quote! {
            #clsl::Glsl::__of(
                #version, &[#(#texts),*], &[#(#slots),*], &[#(#uniforms),*], &[#(#extensions),*],
                #clip_distances, #has_flat_inputs,
            )
        })
    }

    #[cfg(not(feature = "glsl"))]
    fn glsl(&self, _: &Program, _: Target, _: &Texts) -> Option<TokenStream> {
        None
    }

    fn shader_table(
        &self,
        ShaderTable { groups, hit_groups, recursion_depth }: &ShaderTable,
    ) -> TokenStream {
        let clsl = self.clsl;
        let groups = groups.iter().map(|&group| match group {
            ShaderGroup::RayGeneration(shader) => quote!(RayGeneration(#shader)),
            ShaderGroup::Miss(shader) => quote!(Miss(#shader)),
            ShaderGroup::Callable(shader) => quote!(Callable(#shader)),
            ShaderGroup::Hit { intersection, any_hit, closest_hit } => {
                let [a, b, c] = [intersection, any_hit, closest_hit].map(option);
                quote!(Hit { intersection: #a, any_hit: #b, closest_hit: #c })
            }
        });
        let (names, offsets) =
            (hit_groups.iter().map(|it| &*it.0), hit_groups.iter().map(|it| it.1));
        quote! {
            #clsl::ShaderTable::__of(
                &[#(#clsl::ShaderGroup::#groups),*], &[#((#names, #offsets)),*], #recursion_depth,
            )
        }
    }

    fn vertex_input(&self, input: &VertexInput) -> TokenStream {
        let VertexInput { location, buffer, offsets, .. } = input;
        let (clsl, name, ty) = (self.clsl, &*input.name, self.description(input.ty));
        let formats = input.formats.iter().map(|&format| self.variant(format));
        quote! {
            #clsl::VertexInput::__of(
                #name, #location, #ty, #buffer, &[#(#formats),*], &[#(#offsets),*]
            )
        }
    }

    fn push_range(&self, Members { size, uniforms, stages }: &Members) -> TokenStream {
        let (clsl, stages) = (self.clsl, self.stages(Stages::of(stages)));
        let members = uniforms.iter().map(|uniform| {
            let (name, ty, offset) = (&*uniform.name, self.description(uniform.ty), uniform.offset);
            quote!(#clsl::PushConstant::__of(#name, #ty, #offset))
        });
        quote!(#clsl::PushRange::__of(#size, #stages, &[#(#members),*]))
    }

    fn constant(&self, Uniform { name, ty, value, .. }: &Uniform) -> TokenStream {
        let number = ty.element().map(|it| self.variant(it));
        let (clsl, name, default) =
            (self.clsl, &**name, value.as_ref().map_or(0, |value| super::types::bits(*ty, value)));
        quote!(#clsl::SpecializationConstant::__of(#name, #number, #default))
    }

    fn uniform(&self, uniform: &Uniform, group: Group) -> TokenStream {
        let (clsl, name, ty) = (self.clsl, &*uniform.name, self.description(uniform.ty));
        let (group, offset) = (self.variant(group), uniform.offset);
        let documentation = option(uniform.documentation.as_ref());
        let keys = uniform.metadata.iter().map(|(key, _)| &**key);
        let values = uniform.metadata.iter().map(|(_, value)| value);
        quote! {
            #clsl::Uniform::__of(
                #name, #ty, #group, #offset, #documentation, &[#((#keys, #values)),*]
            )
        }
    }

    fn resource(&self, resource: &Resource) -> TokenStream {
        let (clsl, name, ty) = (self.clsl, &*resource.name, self.description(resource.ty));
        let (group, binding) = (self.variant(resource.group), resource.binding);
        let access = self.variant(resource.access);
        let format = option(resource.format.map(|format| self.variant(format)));
        let sampler = option(resource.sampler.as_ref().map(|(name, binding)| {
            let name = &**name;
            quote!((#name, #binding))
        }));
        let stages = self.stages(Stages::of(&resource.stages));
        let (attachment, documentation) =
            (option(resource.attachment), option(resource.documentation.as_ref()));
        quote! {
            #clsl::Resource::__of(
                #name, #ty, #group, #binding, #access, #format, #sampler, #attachment, #stages,
                #documentation,
            )
        }
    }

    fn binding(
        &self,
        Binding { group, number, kind, stages, count, dynamic, .. }: Binding,
    ) -> TokenStream {
        let kind = match kind {
            BindingKind::UniformBlock => quote!(UniformBlock),
            BindingKind::Zero => quote!(Zero),
            BindingKind::Tables => quote!(Tables),
            BindingKind::AccelerationStructure => quote!(AccelerationStructure),
            BindingKind::Length { array } => quote!(Length { array: #array }),
            BindingKind::StorageBuffer(access) => {
                let access = self.variant(access);
                quote!(StorageBuffer(#access))
            }
            BindingKind::Texture(shape) => {
                let shape = self.shape(shape);
                quote!(Texture(#shape))
            }
            BindingKind::Image(shape, format, access) => {
                let (shape, format) = (self.shape(shape), self.variant(format));
                let access = self.variant(access);
                quote!(Image(#shape, #format, #access))
            }
            BindingKind::AtomicImage(shape, format) => {
                let (shape, format) = (self.shape(shape), self.variant(format));
                quote!(AtomicImage(#shape, #format))
            }
            BindingKind::SeparateTexture { shape, filterable } => {
                let shape = self.shape(shape);
                quote!(SeparateTexture { shape: #shape, filterable: #filterable })
            }
            BindingKind::Sampler { texture, kind } => {
                let kind = self.variant(kind);
                quote!(Sampler { texture: #texture, kind: #kind })
            }
            BindingKind::SharedSampler(kind) => {
                let kind = self.variant(kind);
                quote!(SharedSampler(#kind))
            }
            _ => unreachable!("the compiler makes no binding of kind {kind:?}"),
        };
        let (clsl, group, stages) = (self.clsl, self.variant(group), self.stages(stages));
        let count = option(count);
        quote! {
            #clsl::Binding::__of(
                #group, #number, #clsl::BindingKind::#kind, #stages, #count, #dynamic
            )
        }
    }

    fn stages(&self, stages: Stages) -> TokenStream {
        let (clsl, stages) = (self.clsl, stages.iter().map(|stage| self.variant(stage)));
        quote!(#clsl::Stages::of(&[#(#stages),*]))
    }
}
