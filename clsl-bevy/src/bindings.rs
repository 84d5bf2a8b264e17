//! From a struct's fields to the contents of its bind groups.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::UnpreparedBindingResource as Bound;
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use bevy::render::texture::{FallbackImage, GpuImage};
use clsl::{Binding, BindingKind, Group, Reflection, UniformBlock};

use crate::layouts;

/// The fields of a generated struct, with their types erased.
#[derive(Default)]
pub struct Values {
    blocks: Vec<(Group, Vec<u8>)>,
    resources: Vec<(&'static str, Source)>,
}

/// What a resource's field holds.
#[derive(PartialEq)]
pub enum Source {
    /// A texture, a sampler or a storage image.
    Image(Handle<Image>),
    /// A storage buffer, unless the field has been left at its default.
    Buffer(Option<Handle<ShaderBuffer>>),
}

impl From<&Handle<Image>> for Source {
    fn from(image: &Handle<Image>) -> Self {
        Self::Image(image.clone())
    }
}

impl Values {
    /// Adds a group's uniform block.
    pub fn with_block<B: UniformBlock>(mut self, block: &B) -> Self {
        let mut bytes = vec![0; B::SIZE];
        clsl::pack_uniforms(block, &mut bytes);
        self.blocks.push((B::GROUP, bytes));
        self
    }

    /// Adds the resource that shader code calls `name`.
    pub fn with_resource(mut self, name: &'static str, source: impl Into<Source>) -> Self {
        self.resources.push((name, source.into()));
        self
    }

    /// Refuses an asset that is in two fields, if `program` may write one of them.
    pub(crate) fn check_aliasing(&self, program: &Reflection) -> Result<(), Obstacle> {
        let written = program.resources().iter().filter(|it| it.access.writes());
        let written =
            written.filter_map(|it| self.resources.iter().find(|(name, _)| *name == it.name));
        for (name, source) in written.filter(|(_, source)| *source != Source::Buffer(None)) {
            if let Some((other, _)) =
                self.resources.iter().find(|it| it.0 != *name && it.1 == *source)
            {
                return Err(Obstacle::Misfit(format!(
                    "{name} and {other} of {} are the same, but what a shader writes can be bound \
                     only once",
                    program.name()
                )));
            }
        }
        Ok(())
    }
}

/// Why something can't be bound.
pub(crate) enum Obstacle {
    /// An asset has not reached the GPU yet.
    Loading,
    /// A field does not suit the shader.
    Misfit(String),
}

/// Logs `message`, unless it has been logged before. Most of what fails does so in every frame.
pub(crate) fn report(message: String) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
        error!("{message}");
    }
}

type Viewed<'a> = (&'a GpuImage, TextureViewDimension);

/// The part of the render world that binding needs.
#[derive(SystemParam)]
pub struct Gpu<'w> {
    pub(crate) device: Res<'w, RenderDevice>,
    images: Res<'w, RenderAssets<GpuImage>>,
    pub(crate) buffers: Res<'w, RenderAssets<GpuShaderBuffer>>,
    fallback: Res<'w, FallbackImage>,
}

impl Gpu<'_> {
    /// What `values` bind at each of `program`'s bindings in `group`, or in any group.
    pub(crate) fn resources(
        &self,
        program: &Reflection,
        group: Option<Group>,
        values: &Values,
    ) -> Result<Vec<(u32, Bound)>, Obstacle> {
        let each = |it: &Binding| Ok((it.number, self.resource(program, it, values)?));
        layouts::bindings(program, group).map(each).collect()
    }

    /// The same as a bind group, for a pass of our own.
    pub(crate) fn bind_group(
        &self,
        (program, group): (&Reflection, Option<Group>),
        values: &Values,
        layout: &BindGroupLayout,
    ) -> Result<BindGroup, Obstacle> {
        let resources = self.resources(program, group, values)?;
        let entries = resources.iter().map(|(binding, bound)| {
            let resource = match bound {
                Bound::Buffer(buffer) => buffer.as_entire_binding(),
                Bound::ShaderBuffer(it) => self.buffers.get(it)?.buffer.as_entire_binding(),
                Bound::TextureView(_, view) => BindingResource::TextureView(view),
                Bound::Sampler(_, sampler) => BindingResource::Sampler(sampler),
                Bound::Data(_) => return None,
            };
            Some(BindGroupEntry { binding: *binding, resource })
        });
        let entries = entries.collect::<Option<Vec<_>>>().ok_or(Obstacle::Loading)?;
        Ok(self.device.create_bind_group(program.name(), layout, &entries))
    }

    pub(crate) fn buffer(&self, usage: BufferUsages, contents: &[u8]) -> Buffer {
        self.device.create_buffer_with_data(&BufferInitDescriptor { label: None, contents, usage })
    }

    fn resource(
        &self,
        program: &Reflection,
        binding: &Binding,
        values: &Values,
    ) -> Result<Bound, Obstacle> {
        let uniform = |bytes: &[u8]| Ok(Bound::Buffer(self.buffer(BufferUsages::UNIFORM, bytes)));
        let mut resources = program.resources().iter().filter(|it| it.group == binding.group);
        let resource = match binding.kind {
            BindingKind::UniformBlock => {
                let block = values.blocks.iter().find(|(group, _)| *group == binding.group);
                return uniform(&block.expect("each block has its fields in the struct").1);
            }
            BindingKind::Zero => return uniform(&[0; 16]),
            BindingKind::Tables => {
                let words = program.wgsl().map_or(&[][..], |wgsl| wgsl.tables);
                let bytes = clsl::bytemuck::cast_slice(words);
                return Ok(Bound::Buffer(self.buffer(BufferUsages::STORAGE, bytes)));
            }
            BindingKind::Sampler { texture, .. } => resources.find(|it| it.binding == texture),
            BindingKind::SharedSampler(_) => {
                resources.find(|it| it.sampler.map_or(it.binding, |(_, at)| at) == binding.number)
            }
            _ => resources.find(|it| it.binding == binding.number),
        };
        let found =
            resource.and_then(|it| values.resources.iter().find(|(name, _)| *name == it.name));
        let (name, source) = found.expect("each resource has its field in the struct");
        let misfit = |why| Obstacle::Misfit(format!("{name} of {} {why}", program.name()));
        match source {
            Source::Buffer(None) => Err(misfit("has no buffer: give its field a Buffer".into())),
            Source::Buffer(Some(handle)) => {
                let size = self.buffers.get(handle).ok_or(Obstacle::Loading)?.buffer.size();
                let most = self.device.limits().max_storage_buffer_binding_size;
                match size {
                    0 => Err(misfit("is empty, and a GPU can't bind an empty buffer".into())),
                    _ if size > most => {
                        Err(misfit(format!("has {size} bytes, and this GPU binds at most {most}")))
                    }
                    _ => Ok(Bound::ShaderBuffer(handle.clone())),
                }
            }
            Source::Image(handle) => {
                let ty = layouts::binding_type(binding.kind);
                self.part_of(self.image(handle, &ty)?, ty).map_err(misfit)
            }
        }
    }

    /// The image, and the dimension of its view. The default handle is white, in whichever shape
    /// the shader wants.
    fn image(&self, handle: &Handle<Image>, ty: &BindingType) -> Result<Viewed<'_>, Obstacle> {
        use TextureViewDimension::*;
        if let BindingType::Texture { view_dimension, .. } = *ty
            && *handle == Handle::default()
        {
            let white = match view_dimension {
                D1 => &self.fallback.d1,
                D2 => &self.fallback.d2,
                D2Array => &self.fallback.d2_array,
                Cube => &self.fallback.cube,
                CubeArray => &self.fallback.cube_array,
                D3 => &self.fallback.d3,
            };
            return Ok((white, view_dimension));
        }
        let image = self.images.get(handle).ok_or(Obstacle::Loading)?;
        let chosen = image.texture_view_descriptor.as_ref().and_then(|view| view.dimension);
        let implied = match image.texture_descriptor.dimension {
            TextureDimension::D1 => D1,
            TextureDimension::D2 if image.texture_descriptor.size.depth_or_array_layers == 1 => D2,
            TextureDimension::D2 => D2Array,
            TextureDimension::D3 => D3,
        };
        Ok((image, chosen.unwrap_or(implied)))
    }

    /// The view or the sampler of `image` for a binding of type `ty`, or why it does not suit one.
    fn part_of(&self, (image, actual): Viewed, ty: BindingType) -> Result<Bound, String> {
        let (format, texture) = (image.view_format(), &image.texture_descriptor);
        let sampled_as = format.sample_type(None, Some(self.device.features()));
        let (dimension, usage, has_format) = match ty {
            BindingType::Sampler(kind) => {
                return Ok(Bound::Sampler(kind, self.sampler(image, kind)));
            }
            BindingType::StorageTexture { view_dimension, format: wanted, access } => {
                let mut usage = TextureUsages::STORAGE_BINDING;
                usage.set(TextureUsages::STORAGE_ATOMIC, access == StorageTextureAccess::Atomic);
                (view_dimension, usage, format == wanted)
            }
            BindingType::Texture { view_dimension, sample_type, multisampled } => {
                if multisampled != (texture.sample_count > 1) {
                    return Err(format!("can't be an image of {} samples", texture.sample_count));
                }
                let is_read_raw = sample_type == TextureSampleType::Float { filterable: false }
                    && matches!(
                        sampled_as,
                        Some(TextureSampleType::Float { .. } | TextureSampleType::Depth)
                    );
                let has_format = is_read_raw || sampled_as == Some(sample_type);
                (view_dimension, TextureUsages::TEXTURE_BINDING, has_format)
            }
            _ => unreachable!("an image's field is for a texture, a sampler or a storage image"),
        };
        if actual != dimension {
            Err(format!("needs an image whose view is {dimension:?}, and this one's is {actual:?}"))
        } else if !has_format {
            Err(format!("is declared with a type or a format that can't be a {format:?} image"))
        } else if !texture.usage.contains(usage) {
            Err(format!("needs an image whose usage has {usage:?}"))
        } else {
            Ok(Bound::TextureView(dimension, image.texture_view.clone()))
        }
    }

    /// An image does not say whether its own sampler filters, so that serves only where one may.
    fn sampler(&self, image: &GpuImage, kind: SamplerBindingType) -> Sampler {
        let compare = match kind {
            SamplerBindingType::Filtering => return image.sampler.clone(),
            SamplerBindingType::NonFiltering => None,
            // Bevy's depths are reversed: 1 is nearest.
            SamplerBindingType::Comparison => Some(CompareFunction::GreaterEqual),
        };
        self.device.create_sampler(&SamplerDescriptor { compare, ..default() })
    }
}
