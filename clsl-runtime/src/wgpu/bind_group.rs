//! Bind groups that know their own index.

use std::ops::Deref;
use std::vec::Vec;

use super::{Wgpu, layouts};
use crate::{BindingKind, Bindings, Bound, Group, Reflection};

/// The resources of one group, ready to be set.
#[derive(Clone, Debug)]
pub struct BindGroup {
    group: Group,
    raw: wgpu::BindGroup,
}

impl BindGroup {
    /// Binds a program's `FrameBindings`, `MaterialBindings` or `DrawBindings`.
    pub fn new<T: Bindings<Wgpu>>(device: &wgpu::Device, bindings: T) -> Self {
        Self::of(device, T::PROGRAM, T::GROUP, |binding| bindings.resource(binding))
    }

    /// The group of the float pairs' zero, if the program has no resource of its own to put there.
    pub(super) fn of_zero_alone(device: &wgpu::Device, program: &Reflection) -> Option<Self> {
        match program.wgsl().ok()?.bindings {
            [only] if only.kind == BindingKind::Zero => {
                Some(Self::of(device, program, only.group, |_| None))
            }
            _ => None,
        }
    }

    fn of<'a>(
        device: &wgpu::Device,
        program: &Reflection,
        group: Group,
        resource: impl Fn(u32) -> Option<Bound<'a, Wgpu>>,
    ) -> Self {
        let needs_zero =
            layouts::bindings(program, group).any(|each| each.kind == BindingKind::Zero);
        // wgpu fills a new buffer with zeros.
        let zero = needs_zero.then(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("zero"),
                size: 16,
                usage: wgpu::BufferUsages::UNIFORM,
                mapped_at_creation: false,
            })
        });
        let entries = layouts::bindings(program, group).filter_map(|binding| {
            let resource = match binding.kind {
                BindingKind::Zero => zero.as_ref()?.as_entire_binding(),
                BindingKind::Sampler { texture, .. } => match resource(texture)? {
                    Bound::View(_, sampler) => wgpu::BindingResource::Sampler(sampler?),
                    Bound::Buffer(_) => return None,
                },
                _ => match resource(binding.number)? {
                    Bound::Buffer(buffer) => buffer.as_entire_binding(),
                    Bound::View(view, _) => wgpu::BindingResource::TextureView(view),
                },
            };
            Some(wgpu::BindGroupEntry { binding: binding.number, resource })
        });
        let raw = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(program.name()),
            layout: &layouts::bind_group_layout(device, program, group),
            entries: &entries.collect::<Vec<_>>(),
        });
        Self { group, raw }
    }

    /// Which group it is.
    pub fn group(&self) -> Group {
        self.group
    }

    /// Sets it, at its own index.
    pub fn set(&self, pass: &mut impl Pass) {
        pass.set_group(self.group.index(), &self.raw);
    }
}

impl Deref for BindGroup {
    type Target = wgpu::BindGroup;

    fn deref(&self) -> &wgpu::BindGroup {
        &self.raw
    }
}

/// Where a bind group can be set: a render pass, a compute pass or a render bundle.
pub trait Pass {
    /// Sets `group` at `index`.
    fn set_group(&mut self, index: u32, group: &wgpu::BindGroup);
}

impl Pass for wgpu::RenderPass<'_> {
    fn set_group(&mut self, index: u32, group: &wgpu::BindGroup) {
        self.set_bind_group(index, group, &[]);
    }
}

impl Pass for wgpu::ComputePass<'_> {
    fn set_group(&mut self, index: u32, group: &wgpu::BindGroup) {
        self.set_bind_group(index, group, &[]);
    }
}

impl Pass for wgpu::RenderBundleEncoder<'_> {
    fn set_group(&mut self, index: u32, group: &wgpu::BindGroup) {
        self.set_bind_group(index, group, &[]);
    }
}
