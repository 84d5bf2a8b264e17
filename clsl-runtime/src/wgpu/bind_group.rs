//! Bind groups that know their own index.

use std::num::NonZero;
use std::ops::Deref;
use std::vec::Vec;

use wgpu::BindingResource;

use super::{Error, Pass, Wgpu, layouts};
use crate::{Binding, BindingKind, Bindings, Bound, Group, Reflection};

/// The resources of one group, ready to be set.
#[derive(Clone, Debug)]
pub struct BindGroup {
    group: Group,
    raw: wgpu::BindGroup,
    /// The stride and the length of each dynamic buffer, and the offset that is chosen in it.
    windows: Vec<(u32, usize)>,
    offsets: Vec<u32>,
}

impl BindGroup {
    /// Binds a program's `FrameBindings` or its kin, or a declared group's `Bindings`.
    pub fn new<T: Bindings<Wgpu>>(device: &wgpu::Device, bindings: T) -> Self {
        Self::of(device, T::PROGRAM, T::GROUP, |binding, index| match index {
            Some(index) => bindings.element(binding, index),
            None => bindings.resource(binding),
        })
    }

    /// The group of the float pairs' zero, if the program has no resource of its own to put there.
    pub(super) fn of_zero_alone(device: &wgpu::Device, program: &Reflection) -> Option<Self> {
        program.wgsl().ok()?.layout_entries().find_map(|entries| match entries {
            [only] if only.kind == BindingKind::Zero => {
                Some(Self::of(device, program, only.group, |_, _| None))
            }
            _ => None,
        })
    }

    fn of<'a>(
        device: &wgpu::Device,
        program: &Reflection,
        group: Group,
        given: impl Fn(u32, Option<usize>) -> Option<Bound<'a, Wgpu>>,
    ) -> Self {
        let bindings = || layouts::bindings(program, group);
        // wgpu fills a new buffer with zeros.
        let zero = bindings().any(|each| each.kind == BindingKind::Zero).then(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("zero"),
                size: 16,
                usage: wgpu::BufferUsages::UNIFORM,
                mapped_at_creation: false,
            })
        });
        let views = |binding: &Binding| {
            let view = |index| match given(binding.number, Some(index))? {
                Bound::View(view, _) => Some(view),
                _ => None,
            };
            (0..binding.count.unwrap_or(0) as usize).filter_map(view).collect()
        };
        let arrays: Vec<Vec<_>> = bindings().map(views).collect();
        let mut windows = Vec::new();
        let entries = bindings().zip(&arrays).filter_map(|(binding, views)| {
            let resource = match binding.kind {
                _ if binding.count.is_some() => BindingResource::TextureViewArray(views),
                BindingKind::Zero => zero.as_ref()?.as_entire_binding(),
                BindingKind::Sampler { texture, .. } => match given(texture, None)? {
                    Bound::View(_, sampler) => BindingResource::Sampler(sampler?),
                    _ => return None,
                },
                _ => match given(binding.number, None)? {
                    Bound::Buffer(buffer) => buffer.as_entire_binding(),
                    Bound::View(view, _) => BindingResource::TextureView(view),
                    Bound::Sampler(sampler) => BindingResource::Sampler(sampler),
                    Bound::Windows(of) => {
                        windows.push((of.stride, of.length));
                        let (buffer, size) = (&of.buffer, NonZero::new(of.size.into()));
                        BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
                    }
                },
            };
            Some(wgpu::BindGroupEntry { binding: binding.number, resource })
        });
        let raw = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(program.name()),
            layout: &layouts::bind_group_layout(device, program, group),
            entries: &entries.collect::<Vec<_>>(),
        });
        Self { group, raw, offsets: std::vec![0; windows.len()], windows }
    }

    /// Which group it is.
    pub fn group(&self) -> Group {
        self.group
    }

    /// The same group, showing the value at one of `indices` in each dynamic buffer: the uniform
    /// block first, and then the storage buffers. A new group shows the first of each.
    pub fn at(&self, indices: &[usize]) -> Result<Self, Error> {
        if indices.len() != self.windows.len() {
            return Err(Error::IndexCount { given: indices.len(), needed: self.windows.len() });
        }
        let offset = |(&index, &(stride, length)): (&usize, &(u32, usize))| match index < length {
            true => Ok(index as u32 * stride),
            false => Err(Error::OutOfRange { end: index.saturating_add(1), length }),
        };
        let offsets = indices.iter().zip(&self.windows).map(offset).collect::<Result<_, _>>()?;
        Ok(Self {
            group: self.group,
            raw: self.raw.clone(),
            windows: self.windows.clone(),
            offsets,
        })
    }

    /// Sets it, at its own index.
    pub fn set(&self, pass: &mut impl Pass) {
        pass.set_group(self.group.index(), &self.raw, &self.offsets);
    }
}

impl Deref for BindGroup {
    type Target = wgpu::BindGroup;

    fn deref(&self) -> &wgpu::BindGroup {
        &self.raw
    }
}
