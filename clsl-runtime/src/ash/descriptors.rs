//! Writes descriptor sets from bindings structs, and binds them for the program that they suit.

#![allow(unsafe_code)]

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Deref;

use ash::vk;

use super::layouts::descriptor_type;
use super::resources::{Ash, DescriptorSet, Set, View};
use crate::{
    Arguments, Binding, BindingKind, Bindings, Bound, Given, GroupLayout, Interface,
    MOST_PUSH_BYTES, Mismatch, PipelineKind, Program,
};

/// What one binding is written with. Only one of these has anything.
#[derive(Default)]
struct Descriptors {
    buffers: Vec<vk::DescriptorBufferInfo>,
    images: Vec<vk::DescriptorImageInfo>,
    texels: Vec<vk::BufferView>,
    structures: Vec<vk::AccelerationStructureKHR>,
    length: Option<[u8; 4]>,
}

impl Descriptors {
    /// Writes them to `binding` of `set`, if there are any.
    unsafe fn write(&self, device: &ash::Device, set: vk::DescriptorSet, binding: &Binding) {
        let Self { buffers, images, texels, structures, length } = self;
        let bytes = length.as_slice().as_flattened();
        let mut inline = vk::WriteDescriptorSetInlineUniformBlock::default().data(bytes);
        let mut scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(structures);
        let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.number);
        let write = write.descriptor_type(descriptor_type(binding));
        let write = match (&buffers[..], &images[..], &texels[..], &structures[..]) {
            ([_, ..], ..) => write.buffer_info(buffers),
            (_, [_, ..], ..) => write.image_info(images),
            (.., [_, ..], _) => write.texel_buffer_view(texels),
            (.., [_, ..]) => write.push_next(&mut scenes).descriptor_count(1),
            _ if length.is_some() => write.push_next(&mut inline).descriptor_count(4),
            _ => return,
        };
        // SAFETY: the caller vouches for the objects, and the write follows the set's layout.
        unsafe { device.update_descriptor_sets(&[write], &[]) };
    }
}

impl<L: GroupLayout> DescriptorSet<L> {
    /// Writes each resource of `bindings` to `set`. A field that is `None` is left unwritten.
    ///
    /// Vulkan wants a sampler beside a texture even if shaders only fetch from it. Such a texture
    /// gets `any_sampler`, whose settings have no effect.
    ///
    /// An array with no fixed length takes up to its `:capacity`, and one of textures or samplers
    /// takes at least one. Otherwise this returns an error, and writes nothing.
    ///
    /// # Safety
    ///
    /// `set` must have been allocated on `device` with the layout of this group, and must not be in
    /// use. Every object in `bindings` must be valid, and hold what its type says.
    pub unsafe fn write(
        device: &ash::Device,
        set: vk::DescriptorSet,
        bindings: impl Bindings<Ash, Layout = L>,
        any_sampler: vk::Sampler,
    ) -> Result<Self, Mismatch> {
        let mut written = Set { raw: set, absent: vec![], windows: vec![], offsets: vec![] };
        let mut all: Vec<(&Binding, Descriptors)> = Vec::new();
        for binding in L::PROGRAM.bindings().iter().filter(|it| it.group == L::GROUP) {
            if let BindingKind::Length { array } = binding.kind {
                let length = Some((bindings.length(array).unwrap_or(0) as u32).to_le_bytes());
                all.push((binding, Descriptors { length, ..Descriptors::default() }));
                continue;
            }
            let length = bindings.length(binding.number);
            if let Some(length) = length {
                // Past its end, a texture or a sampler is read at index 0 and the result is
                // dropped.
                let is_read_anyway =
                    !matches!(binding.kind, BindingKind::StorageBuffer(_) | BindingKind::Image(..));
                L::PROGRAM.check_length(L::TAG.name(), binding, is_read_anyway.into(), length)?;
            }
            let given = (0..length.unwrap_or(1)).map(|index| match binding.count {
                Some(_) => bindings.element(binding.number, index),
                None => bindings.resource(binding.number),
            });
            let Some(given) = given.collect::<Option<Vec<_>>>() else {
                written.absent.push(binding.number);
                continue;
            };
            let mut descriptors = Descriptors::default();
            for bound in given {
                let image = vk::DescriptorImageInfo::default();
                match bound {
                    Bound::Buffer(&range) => descriptors.buffers.push(range),
                    Bound::Windows(windows) => {
                        written.windows.push((windows.stride, windows.length));
                        written.offsets.push(0);
                        descriptors.buffers.push(windows.buffer);
                    }
                    Bound::View(&View::Image(view, layout), sampler) => descriptors.images.push(
                        image
                            .image_view(view)
                            .image_layout(layout)
                            .sampler(*sampler.unwrap_or(&any_sampler)),
                    ),
                    Bound::View(&View::Buffer(view), _) => descriptors.texels.push(view),
                    Bound::Sampler(&sampler) => descriptors.images.push(image.sampler(sampler)),
                    Bound::AccelerationStructure(&scene) => descriptors.structures.push(scene),
                }
            }
            all.push((binding, descriptors));
        }
        for (binding, descriptors) in all {
            // SAFETY: the caller's promise.
            unsafe { descriptors.write(device, set, binding) };
        }
        Ok(Self::of(written))
    }
}

impl<L> DescriptorSet<L> {
    /// Returns this set with one value selected in each of its dynamic buffers, in order of their
    /// binding numbers. Returns `None` unless there is one index for each, within its length.
    pub fn at(&self, indices: &[usize]) -> Option<Self> {
        let windows = Some(&self.raw.windows).filter(|all| all.len() == indices.len())?;
        let offset = |(&index, &(stride, length)): (&usize, &(u32, usize))| {
            u32::try_from(index).ok().filter(|_| index < length)?.checked_mul(stride)
        };
        let offsets = indices.iter().zip(windows).map(offset).collect::<Option<_>>()?;
        Some(self.with_raw(Set { offsets, ..self.raw.clone() }))
    }
}

impl<L> Deref for DescriptorSet<L> {
    type Target = vk::DescriptorSet;

    fn deref(&self) -> &vk::DescriptorSet {
        &self.raw.raw
    }
}

/// Binds `program`'s descriptor sets and sets its push constants, from its [`Arguments`]. If it
/// returns an error, it has recorded nothing.
///
/// # Safety
///
/// `commands` must be recording on `device`, and `layout` must be the program's pipeline layout.
pub unsafe fn bind_arguments<I: Interface>(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    layout: vk::PipelineLayout,
    program: Program<I>,
    arguments: I::Arguments<'_, Ash>,
) -> Result<(), Mismatch> {
    program.check_arguments(&arguments)?;
    let point = match program.kind() {
        PipelineKind::Compute => vk::PipelineBindPoint::COMPUTE,
        PipelineKind::RayTracing => vk::PipelineBindPoint::RAY_TRACING_KHR,
        PipelineKind::Graphics | PipelineKind::Mesh => vk::PipelineBindPoint::GRAPHICS,
    };
    let pushed_to = program.push_range().map(|range| range.stages).unwrap_or_default().into();
    arguments.each(&mut |given| {
        // SAFETY: the caller vouches for the layout, and each argument is one that it has.
        unsafe {
            match given {
                Given::Group(_, group, Set { raw, offsets, .. }) if program.needs(group) => device
                    .cmd_bind_descriptor_sets(
                        commands,
                        point,
                        layout,
                        group.index(),
                        &[*raw],
                        offsets,
                    ),
                Given::Group(..) => {}
                Given::Push(_, block) => {
                    let mut room = [0; MOST_PUSH_BYTES];
                    device.cmd_push_constants(
                        commands,
                        layout,
                        pushed_to,
                        0,
                        block.pack(&mut room),
                    );
                }
            }
        }
        Ok(())
    })
}

/// Binds each of `program`'s `VertexBuffers` at its slot. If it returns an error, it has recorded
/// nothing.
///
/// # Safety
///
/// `commands` must be recording on `device`, and the buffers must be valid.
pub unsafe fn bind_vertex_buffers<I: Interface>(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    program: Program<I>,
    buffers: I::VertexBuffers<'_, Ash>,
) -> Result<(), Mismatch> {
    for (slot, range) in (0..).zip(program.reflection().vertex_buffers_of(&buffers)?) {
        // SAFETY: the caller's promise.
        unsafe { device.cmd_bind_vertex_buffers(commands, slot, &[range.buffer], &[range.offset]) };
    }
    Ok(())
}
