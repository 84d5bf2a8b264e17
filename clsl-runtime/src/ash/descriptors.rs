//! Writes descriptor sets from bindings structs, and binds them for the program that they suit.

#![allow(unsafe_code)]

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Deref;

use ash::vk;

use super::layouts::descriptor_type;
use super::resources::{Ash, DescriptorSet, Set, View};
use crate::{
    Arguments, Binding, Bindings, Bound, Given, GroupLayout, Interface, MOST_PUSH_BYTES, Mismatch,
    Program,
};

/// What one binding is written with. Only one of these has anything.
#[derive(Default)]
struct Descriptors {
    buffers: Vec<vk::DescriptorBufferInfo>,
    images: Vec<vk::DescriptorImageInfo>,
    texels: Vec<vk::BufferView>,
}

impl<L: GroupLayout> DescriptorSet<L> {
    /// Writes each resource of `bindings` to `set`. A field that is `None` is left unwritten.
    ///
    /// Vulkan wants a sampler beside a texture even if shaders only fetch from it. Such a texture
    /// gets `any_sampler`, whose settings have no effect.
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
    ) -> Self {
        let mut written = Set { raw: set, absent: vec![], windows: vec![], offsets: vec![] };
        let mut all: Vec<(&Binding, Descriptors)> = Vec::new();
        for binding in L::PROGRAM.bindings().iter().filter(|it| it.group == L::GROUP) {
            let given = (0..binding.count.unwrap_or(1) as usize).map(|index| match binding.count {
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
                }
            }
            all.push((binding, descriptors));
        }
        let writes = all.iter().map(|(binding, Descriptors { buffers, images, texels })| {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.number);
            let write = write.descriptor_type(descriptor_type(binding));
            match (&buffers[..], &images[..]) {
                ([], []) => write.texel_buffer_view(texels),
                ([], _) => write.image_info(images),
                _ => write.buffer_info(buffers),
            }
        });
        // SAFETY: the caller vouches for the objects, and each write follows the set's layout.
        unsafe { device.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]) };
        Self::of(written)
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
    let point = match program.workgroup_size() {
        Some(_) => vk::PipelineBindPoint::COMPUTE,
        None => vk::PipelineBindPoint::GRAPHICS,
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
