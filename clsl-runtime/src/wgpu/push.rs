//! Push constants on a device that has no immediates, as a browser's has not.
//!
//! Each value is written to the next slot of a uniform buffer, which is bound with a dynamic offset.
//! No slot is written twice, since a pass that is not yet submitted, or a render bundle, may read it.
//! A full buffer is left to wgpu, which keeps it for as long as anything uses it.

use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::vec::Vec;

use super::layouts;
use super::objects::{Group, Held, Made};
use crate::{Binding, MOST_PUSH_BYTES, Reflection};

/// How many values one buffer holds.
const SLOTS: u32 = 256;

/// The uniform buffers that stand in for one pipeline's push constants.
#[derive(Debug)]
pub(super) struct PushBuffers {
    device: wgpu::Device,
    binding: Binding,
    /// The layout of the binding's group.
    layout: wgpu::BindGroupLayout,
    /// Whether that group also has bindings of the application's.
    has_host: bool,
    stride: u32,
    latest: Mutex<Latest>,
}

/// Where a value is.
#[derive(Clone, Debug)]
struct Slot {
    buffer: wgpu::Buffer,
    offset: u32,
}

/// What was last made, which the next draw can often use too.
#[derive(Debug, Default)]
struct Latest {
    /// Asked for at the first draw, since wgpu panics if the application has dropped it.
    queue: Option<wgpu::Queue>,
    bytes: Vec<u8>,
    slot: Option<Slot>,
    group: Option<(wgpu::Buffer, Option<Arc<Made>>, wgpu::BindGroup)>,
}

impl PushBuffers {
    pub fn new(device: &wgpu::Device, program: &Reflection, binding: Binding) -> Self {
        let alignment = device.limits().min_uniform_buffer_offset_alignment;
        Self {
            device: device.clone(),
            binding,
            layout: layouts::group_layout(device, program, binding.group, Some(binding)),
            has_host: layouts::bindings(program, binding.group).next().is_some(),
            stride: (MOST_PUSH_BYTES as u32).next_multiple_of(alignment),
            latest: Mutex::default(),
        }
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, bytes: &[u8]) -> Slot {
        let latest = &mut *self.latest();
        let slot = match latest.slot.take() {
            Some(slot) if latest.bytes == bytes => return latest.slot.insert(slot).clone(),
            Some(Slot { buffer, offset }) if offset < (SLOTS - 1) * self.stride => {
                Slot { buffer, offset: offset + self.stride }
            }
            _ => {
                let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
                    label: Some("push constants"),
                    size: (SLOTS * self.stride).into(),
                    usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                    mapped_at_creation: false,
                });
                Slot { buffer, offset: 0 }
            }
        };
        let queue = latest.queue.get_or_insert_with(|| self.device.queue());
        queue.write_buffer(&slot.buffer, slot.offset.into(), bytes);
        latest.bytes = bytes.to_vec();
        latest.slot.insert(slot).clone()
    }

    /// The bind group of `buffer` and of all that `host` holds.
    fn group(&self, buffer: &wgpu::Buffer, host: Option<&Arc<Made>>) -> wgpu::BindGroup {
        let latest = &mut *self.latest();
        if let Some((its_buffer, its_host, group)) = &latest.group
            && its_buffer == buffer
            && its_host.as_ref().map(Arc::as_ptr) == host.map(Arc::as_ptr)
        {
            return group.clone();
        }
        let own = Held::Buffer(buffer.clone(), NonZero::new(MOST_PUSH_BYTES as u64));
        let own = (self.binding.number, own);
        let all = host.into_iter().flat_map(|host| &host.held).chain([&own]);
        let entries = all.map(|(binding, held)| wgpu::BindGroupEntry {
            binding: *binding,
            resource: held.resource(),
        });
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(host.map_or("push constants", |host| host.name)),
            layout: &self.layout,
            entries: &Vec::from_iter(entries),
        });
        latest.group = Some((buffer.clone(), host.cloned(), group.clone()));
        group
    }
}

/// What one pass has been given for the group that holds the push constants.
#[derive(Debug)]
pub(super) struct PushGroup {
    buffers: Arc<PushBuffers>,
    slot: Option<Slot>,
    host: Option<Group>,
}

impl PushGroup {
    pub fn new(buffers: Arc<PushBuffers>) -> Self {
        Self { buffers, slot: None, host: None }
    }

    pub fn index(&self) -> crate::Group {
        self.buffers.binding.group
    }

    pub fn set_bytes(&mut self, bytes: &[u8]) {
        self.slot = Some(self.buffers.write(bytes));
    }

    /// Takes the application's group at [`Self::index`], unless the program reads nothing of it.
    pub fn set_host(&mut self, group: &Group) {
        self.host = self.buffers.has_host.then(|| group.clone());
    }

    /// The bind group to set and its dynamic offsets, once all its parts have been given.
    pub fn to_bind(&self) -> Option<(wgpu::BindGroup, Vec<u32>)> {
        let (slot, host) = (self.slot.as_ref()?, self.host.as_ref());
        let offsets = host.iter().flat_map(|host| &host.offsets).chain([&slot.offset]);
        (host.is_some() == self.buffers.has_host).then(|| {
            (self.buffers.group(&slot.buffer, host.map(|it| &it.made)), offsets.copied().collect())
        })
    }
}
