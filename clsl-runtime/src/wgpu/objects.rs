//! wgpu's objects, with what clsl keeps beside them.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::vec::Vec;

use super::Error;

/// wgpu, as the [`Backend`](crate::Backend) of typed resources.
#[derive(Debug)]
pub enum Wgpu {}

impl crate::Backend for Wgpu {
    type Buffer = Buffer;
    type View = wgpu::TextureView;
    type Sampler = wgpu::Sampler;
    type AccelerationStructure = wgpu::Tlas;
    type Group = Group;

    fn has(group: &Group, binding: u32) -> bool {
        !group.made.absent.contains(&binding)
    }
}

/// A buffer that may be replaced by a larger one.
#[derive(Debug)]
pub struct Buffer {
    pub(super) raw: wgpu::Buffer,
    /// The bytes that hold elements. A vertex buffer may have room for more.
    pub(super) used: u64,
    /// Tells the bind groups that hold `raw` that it has been replaced.
    pub(super) is_outgrown: Arc<AtomicBool>,
}

impl From<wgpu::Buffer> for Buffer {
    fn from(raw: wgpu::Buffer) -> Self {
        Self { used: raw.size(), raw, is_outgrown: Arc::default() }
    }
}

/// A bind group, with an offset chosen in each of its dynamic buffers.
#[derive(Clone, Debug)]
pub struct Group {
    pub(super) made: Arc<Made>,
    pub(super) offsets: Vec<u32>,
}

/// What a bind group keeps from when it was made.
#[derive(Debug)]
pub(super) struct Made {
    pub raw: wgpu::BindGroup,
    /// The name of the struct that it was made from.
    pub name: &'static str,
    /// The stride and the length of each dynamic buffer.
    pub windows: Vec<(u32, usize)>,
    /// The bindings whose fields were `None`.
    pub absent: Vec<u32>,
    /// [`Buffer::is_outgrown`] of each buffer that can grow.
    pub buffers: Vec<Arc<AtomicBool>>,
    /// Why `raw` is not valid.
    pub refusal: Option<Error>,
    /// What is at each binding, so that push constants can join the group where they need to.
    pub held: Vec<(u32, Held)>,
}

/// A resource of a bind group.
#[derive(Debug)]
pub(super) enum Held {
    /// A buffer, with the size of the part that is bound.
    Buffer(wgpu::Buffer, Option<NonZero<u64>>),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
    AccelerationStructure(wgpu::Tlas),
}

impl Held {
    /// Arrays are left out, since a group that has one can hold no uniform buffer.
    pub fn of(entry: &wgpu::BindGroupEntry) -> Option<(u32, Self)> {
        let held = match entry.resource {
            wgpu::BindingResource::Buffer(ref it) => Self::Buffer(it.buffer.clone(), it.size),
            wgpu::BindingResource::TextureView(view) => Self::View(view.clone()),
            wgpu::BindingResource::Sampler(sampler) => Self::Sampler(sampler.clone()),
            wgpu::BindingResource::AccelerationStructure(it) => {
                Self::AccelerationStructure(it.clone())
            }
            _ => return None,
        };
        Some((entry.binding, held))
    }

    pub fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer, size) => wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset: 0,
                size: *size,
            }),
            Self::View(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            Self::AccelerationStructure(scene) => scene.as_binding(),
        }
    }
}

impl Group {
    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        let Made { name, buffers, refusal, .. } = &*self.made;
        match refusal {
            Some(refusal) => Err(refusal.clone()),
            None if buffers.iter().any(|it| it.load(Relaxed)) => {
                Err(Error::Outgrown { group: name })
            }
            None => Ok(()),
        }
    }
}
