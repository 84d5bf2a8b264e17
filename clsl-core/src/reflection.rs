//! What a program tells a pipeline, whatever the target.

use std::collections::BTreeMap;
use std::sync::Arc;

use back::target::Declared;
use clsl_runtime::{Access, BindingKind, Group, ImageFormat, SamplerKind, Stage, VertexFormat};
use clsl_runtime::{Binding, PipelineKind, ShaderGroup, Stages};

use back::target::Requirement;
use base::source::Span;
pub use clsl_runtime::ClipSpace;
pub use front::expand::{Constant, Feed};
pub use front::types::Data;
use front::types::Ty;
use ir::Name;

/// A program's stages, vertex inputs, uniform blocks and resources. Names are in lower case.
#[derive(Clone, Debug, PartialEq)]
pub struct Interface {
    /// The program's name.
    pub name: Name,
    /// Its documentation string.
    pub documentation: Option<String>,
    /// Where its name is written.
    pub span: Span,
    /// Its stages in the order that they run, each with its shader's name.
    pub stages: Vec<(Stage, Name)>,
    /// The workgroup size of its first stage, if that has workgroups.
    pub workgroup_size: Option<[u32; 3]>,
    /// The specialization constant that gives each side of it, if one does.
    pub workgroup_constants: [Option<Name>; 3],
    /// How many vertices each patch has, as a pipeline with tessellation draws them.
    pub patch_size: Option<u32>,
    /// A ray-tracing program's shader binding table.
    pub shader_table: Option<ShaderTable>,
    /// The vertex shader's inputs, by buffer and then by location.
    pub vertex_inputs: Vec<VertexInput>,
    /// The buffer at each slot.
    pub vertex_buffers: Vec<VertexBuffer>,
    /// The uniform block of each group that has one, in the order of the groups.
    pub blocks: Vec<UniformBlock>,
    /// The textures, storage images and storage buffers, by group and then by binding.
    pub resources: Vec<Resource>,
    /// The samplers that textures share, by group and then by binding.
    pub samplers: Vec<Sampler>,
    /// The groups that `define-bind-group` lays out.
    pub declared_groups: Vec<DeclaredGroup>,
    /// The push constants, laid out by std430.
    pub push: Option<Members>,
    /// The specialization constants, in the order of their ids.
    pub constants: Vec<Uniform>,
    /// Which way y runs in the positions that the shaders give.
    pub clip_space: ClipSpace,
    /// The targets that `:targets` names, which must be able to express it.
    pub required_targets: Vec<Requirement>,
    /// Its functions, if it is a `define-module`. It then has no stages, and only WGSL.
    pub exports: Option<Exports>,
    /// Its place in a family, if it is a variant of one.
    pub variant: Option<Variant>,
}

/// The layout of a shader binding table.
#[derive(Clone, Debug, PartialEq)]
pub struct ShaderTable {
    /// The records in order. Their numbers are positions among the program's stages.
    pub groups: Vec<ShaderGroup>,
    /// The name of each hit group, and the record offset of an instance that uses it.
    pub hit_groups: Vec<(Name, u32)>,
    /// How deep rays may nest.
    pub recursion_depth: u32,
}

/// What the variants of a `define-family` share.
#[derive(Clone, Debug, PartialEq)]
pub struct Family {
    /// Its name, and all that any variant reads, laid out as each of them has it.
    pub interface: Interface,
    /// The switches that choose a variant, with their defaults.
    pub switches: Vec<Uniform>,
    /// What the variants do with each resource, by its group's index and its binding.
    pub uses: BTreeMap<(u32, u32), ir::Uses>,
}

/// What tells one variant of a family from the others.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// The family.
    pub family: Arc<Family>,
    /// The value of each of the family's switches.
    pub values: Vec<Data>,
    /// The resources that it reads. Its groups also hold those that only other variants read.
    pub resources: Vec<Name>,
    /// The family's slot for each of its vertex buffers.
    pub buffers: Vec<u32>,
}

/// A group that `define-bind-group` lays out.
#[derive(Clone, Debug, PartialEq)]
pub struct DeclaredGroup {
    /// Which group it is.
    pub group: Group,
    /// Its name.
    pub name: Name,
    /// Where that is written.
    pub span: Span,
}

/// What a `define-module` has in place of stages.
#[derive(Clone, Debug, PartialEq)]
pub struct Exports {
    /// The functions that it lists, in the order of its IR modules' exports.
    pub functions: Vec<Exported>,
    /// Its `:group`, which then has all its bindings.
    pub group: Option<Group>,
    /// Its `:first-binding`, which has been added to the number of each binding.
    pub first_binding: u32,
    /// Its `:metadata`, a property list: each key without its colon, and its value as Lisp text.
    pub metadata: Vec<(Name, String)>,
}

/// A function that the host's WGSL may call.
#[derive(Clone, Debug, PartialEq)]
pub struct Exported {
    /// Its name, as the module writes it.
    pub name: Name,
    /// The stage that it is for, unless it is for any.
    pub stage: Option<Stage>,
    /// Its parameters, each with its type.
    pub parameters: Vec<(Name, Ty)>,
    /// The type of each value that it returns.
    pub results: Vec<Ty>,
}

/// An input of a vertex shader.
#[derive(Clone, Debug, PartialEq)]
pub struct VertexInput {
    /// Its name.
    pub name: Name,
    /// Its type. A struct here holds no double and no float pair.
    pub ty: Ty,
    /// Its first location.
    pub location: u32,
    /// Its `:format`.
    pub format: Option<VertexFormat>,
    /// The slot of the buffer that feeds it.
    pub buffer: u32,
    /// The format of the attribute at each of its locations.
    pub formats: Vec<VertexFormat>,
    /// The offset of each of those attributes in an element of the buffer.
    pub offsets: Vec<u32>,
    /// Where it is declared.
    pub span: Span,
}

/// A vertex buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VertexBuffer {
    /// What it holds.
    pub feed: Feed,
    /// The distance between its elements.
    pub stride: u32,
}

/// Uniforms that are laid out as one block.
#[derive(Clone, Debug, PartialEq)]
pub struct Members {
    /// Their size in bytes.
    pub size: u32,
    /// The members, in order.
    pub uniforms: Vec<Uniform>,
    /// The stages that have one of them.
    pub stages: Vec<Stage>,
}

/// A sampler that textures name with `:sampler`.
#[derive(Clone, Debug, PartialEq)]
pub struct Sampler {
    /// Its name.
    pub name: Name,
    /// Its group.
    pub group: Group,
    /// Its binding, after those of the group's resources.
    pub binding: u32,
    /// What its textures let it do.
    pub kind: SamplerKind,
    /// The stages that have one of them.
    pub stages: Vec<Stage>,
    /// Where the first of them is declared.
    pub span: Span,
}

/// A group's uniform block, laid out by std140.
#[derive(Clone, Debug, PartialEq)]
pub struct UniformBlock {
    /// The group.
    pub group: Group,
    /// Its binding, which is 0 unless `:binding` says otherwise.
    pub binding: u32,
    /// Whether its offset is given when the group is set.
    pub is_dynamic: bool,
    /// Its size in bytes, a multiple of 16.
    pub size: u32,
    /// Its members, in order.
    pub uniforms: Vec<Uniform>,
    /// The stages that have one of them.
    pub stages: Vec<Stage>,
}

/// A member of a uniform block, a push constant or a specialization constant.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    /// Its name, with the asterisks of a `define-uniform`.
    pub name: Name,
    /// Its type.
    pub ty: Ty,
    /// Its offset in its block; 0 for a specialization constant.
    pub offset: u32,
    /// What it holds unless the game says otherwise; `None` is zeros.
    pub value: Option<Data>,
    /// Its `:documentation`.
    pub documentation: Option<String>,
    /// Its `:metadata`, a property list: each key without its colon, and its value as Lisp text.
    pub metadata: Vec<(Name, String)>,
    /// Where it is first declared.
    pub span: Span,
}

/// A texture, a storage image, a sampler or a storage buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// Its name, with the asterisks of a `define-uniform`.
    pub name: Name,
    /// Its type: a handle's or an array of them, or that of what a storage buffer holds.
    pub ty: Ty,
    /// Its group.
    pub group: Group,
    /// Its binding.
    pub binding: u32,
    /// What shaders may do with it. A texture is read.
    pub access: Access,
    /// A storage image's format.
    pub format: Option<ImageFormat>,
    /// What Vulkan binds there.
    pub kind: BindingKind,
    /// The length of an array of resources, or its capacity if it has no fixed length.
    pub count: Option<u32>,
    /// The binding that holds the length of one that has no fixed length.
    pub length: Option<u32>,
    /// The index of a subpass input's attachment.
    pub attachment: Option<u32>,
    /// The name and the binding of the sampler that a texture shares.
    pub sampler: Option<(Name, u32)>,
    /// Whether it is a texture or a sampler of `:filterable nil`.
    pub is_unfilterable: bool,
    /// Whether it is a storage buffer whose offset is given when the group is set.
    pub is_dynamic: bool,
    /// The stages that have it.
    pub stages: Vec<Stage>,
    /// Its `:documentation`.
    pub documentation: Option<String>,
    /// Where it is first declared.
    pub span: Span,
}

impl Interface {
    /// The kind of pipeline that it makes.
    pub fn kind(&self) -> PipelineKind {
        self.stages.first().map_or(PipelineKind::Graphics, |(stage, _)| stage.pipeline())
    }

    /// Every binding of every group for Vulkan, by group and then by number.
    pub fn bindings(&self) -> Vec<Binding> {
        let samplers = self.samplers.iter().map(|it| {
            Binding::new(
                it.group,
                it.binding,
                BindingKind::SharedSampler(it.kind),
                Stages::of(&it.stages),
            )
        });
        let mut all: Vec<_> = self.declared().iter().map(|it| it.binding).chain(samplers).collect();
        all.sort_by_key(|binding| (binding.group, binding.number));
        all
    }

    /// The groups that hold anything, in order.
    pub fn groups(&self) -> impl Iterator<Item = Group> {
        Group::ALL.iter().copied().filter(|&group| {
            self.blocks.iter().any(|it| it.group == group)
                || self.resources.iter().any(|it| it.group == group)
        })
    }

    /// Whether `define-bind-group` lays `group` out.
    pub fn is_declared(&self, group: Group) -> bool {
        self.declared_groups.iter().any(|it| it.group == group)
    }

    pub(crate) fn declared(&self) -> Vec<Declared> {
        let blocks = self.blocks.iter().map(|it| {
            let plain = Binding::new(
                it.group,
                it.binding,
                BindingKind::UniformBlock,
                Stages::of(&it.stages),
            );
            (plain.with(None, it.is_dynamic), false, None)
        });
        let resources = self.resources.iter().map(|it| {
            let plain = Binding::new(it.group, it.binding, it.kind, Stages::of(&it.stages));
            (plain.with(it.count, it.is_dynamic), it.is_unfilterable, it.sampler.clone())
        });
        let lengths = self.resources.iter().filter_map(|it| {
            let kind = BindingKind::Length { array: it.binding };
            Some((Binding::new(it.group, it.length?, kind, Stages::of(&it.stages)), false, None))
        });
        let uses = |Binding { group, number, .. }| {
            let family = &self.variant.as_ref().filter(|_| !self.is_declared(group))?.family;
            Some(family.uses.get(&(group.index(), number)).copied().unwrap_or_default())
        };
        let declared = |(binding, is_unfilterable, sampler): (Binding, _, _)| Declared {
            binding,
            is_fixed: self.is_declared(binding.group) || self.variant.is_some(),
            uses: uses(binding),
            is_unfilterable,
            sampler,
        };
        blocks.chain(resources).chain(lengths).map(declared).collect()
    }

    /// The members of its blocks, its push constants and its specialization constants.
    pub fn uniforms(&self) -> impl Iterator<Item = &Uniform> {
        let pushed = self.push.iter().flat_map(|push| &push.uniforms);
        self.blocks.iter().flat_map(|block| &block.uniforms).chain(pushed).chain(&self.constants)
    }
}
