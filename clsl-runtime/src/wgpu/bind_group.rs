//! Bind groups that know their own layout.

use std::num::NonZero;
use std::ops::Deref;
use std::string::ToString;
use std::sync::Arc;
use std::vec;
use std::vec::Vec;

use wgpu::{BindingResource, BufferUsages};

use super::buffers::create;
use super::objects::{self, Held, Made};
use super::placeholders::{Placeholder, Placeholders};
use super::textures::check_filterable;
use super::validation::watched;
use super::{BindGroup, Error, Wgpu, layouts};
use crate::{Binding, BindingKind, Bindings, Bound, Group, GroupLayout, Reflection, Wgsl};

impl<L: GroupLayout> BindGroup<L> {
    /// Creates a bind group from a generated bindings struct, such as a program's `FrameBindings`
    /// or a declared group's `Bindings`.
    ///
    /// If a resource does not match its binding, [`check`](Self::check) returns the error, and so
    /// does every call that is given the group.
    pub fn new(device: &wgpu::Device, bindings: impl Bindings<Wgpu, Layout = L>) -> Self {
        let given = |binding, index| match index {
            Some(index) => bindings.element(binding, index),
            None => bindings.resource(binding),
        };
        Self::of(make(device, L::PROGRAM, L::GROUP, L::TAG.name(), &given, &|it| {
            bindings.length(it)
        }))
    }
}

impl<L> BindGroup<L> {
    /// Returns an error if a resource did not match its binding, or if a buffer has grown since the
    /// group was created.
    pub fn check(&self) -> Result<(), Error> {
        self.raw.check()
    }

    /// Returns this bind group with one value selected in each of its dynamic buffers.
    ///
    /// `indices` has one entry per dynamic buffer, in order of their binding numbers. A newly
    /// created group selects the first value of each.
    pub fn at(&self, indices: &[usize]) -> Result<Self, Error> {
        let made = self.raw.made.clone();
        if indices.len() != made.windows.len() {
            return Err(Error::IndexCount { given: indices.len(), needed: made.windows.len() });
        }
        let offset = |(&index, &(stride, length)): (&usize, &(u32, usize))| match index < length {
            true => Ok(index as u32 * stride),
            false => Err(Error::OutOfRange { end: index.saturating_add(1), length }),
        };
        let offsets = indices.iter().zip(&made.windows).map(offset).collect::<Result<_, _>>()?;
        Ok(self.with_raw(objects::Group { made, offsets }))
    }

    /// Returns the dynamic offsets, for setting the group with wgpu's own `set_bind_group`.
    pub fn offsets(&self) -> &[u32] {
        &self.raw.offsets
    }
}

impl<L> Deref for BindGroup<L> {
    type Target = wgpu::BindGroup;

    fn deref(&self) -> &wgpu::BindGroup {
        &self.raw.made.raw
    }
}

/// The groups of `program` that hold nothing of the game's: only the float pairs' zero, or the
/// tables.
pub(super) fn own_groups(
    device: &wgpu::Device,
    program: &Reflection,
) -> Result<Vec<(Group, wgpu::BindGroup)>, Error> {
    let is_ours = |entry: &Binding| matches!(entry.kind, BindingKind::Zero | BindingKind::Tables);
    let groups = program.wgsl().into_iter().flat_map(|wgsl| wgsl.layout_entries());
    let own = groups.filter(|entries| entries.iter().all(is_ours)).filter_map(<[_]>::first);
    own.map(|entry| {
        let group = make(device, program, entry.group, program.name(), &|_, _| None, &|_| None);
        group.check().map(|()| (entry.group, group.made.raw.clone()))
    })
    .collect()
}

/// What a bindings struct has at a binding, or at an index of the array there.
type Lookup<'f, 'a> = &'f dyn Fn(u32, Option<usize>) -> Option<Bound<'a, Wgpu>>;

/// The resources of an array. Only one of these has any.
#[derive(Default)]
struct Elements<'a> {
    views: Vec<&'a wgpu::TextureView>,
    samplers: Vec<&'a wgpu::Sampler>,
    buffers: Vec<wgpu::BufferBinding<'a>>,
}

impl Elements<'_> {
    fn resource(&self) -> BindingResource<'_> {
        match (&self.views[..], &self.samplers[..]) {
            ([], []) => BindingResource::BufferArray(&self.buffers),
            ([], samplers) => BindingResource::SamplerArray(samplers),
            (views, _) => BindingResource::TextureViewArray(views),
        }
    }
}

fn make(
    device: &wgpu::Device,
    program: &Reflection,
    group: Group,
    name: &'static str,
    given: Lookup,
    length: &dyn Fn(u32) -> Option<usize>,
) -> objects::Group {
    let bindings = || layouts::bindings(program, group);
    let has = |kind| bindings().any(|each| each.kind == kind);
    let zero =
        has(BindingKind::Zero).then(|| create::<[u32; 4]>(device, &[0; 16], BufferUsages::UNIFORM));
    let tables = program.wgsl().ok().filter(|_| has(BindingKind::Tables)).map(|wgsl| {
        create::<Wgsl>(device, bytemuck::cast_slice(wgsl.tables), BufferUsages::STORAGE)
    });

    let (mut absent, mut lengths, mut placeholders) =
        (Vec::new(), Vec::new(), Placeholders::default());
    for binding in bindings() {
        let number = match binding.kind {
            BindingKind::Zero | BindingKind::Tables => continue,
            BindingKind::Length { array } => {
                let bytes = (length(array).unwrap_or(0) as u32).to_le_bytes();
                lengths.push((array, create::<u32>(device, &bytes, BufferUsages::STORAGE)));
                continue;
            }
            BindingKind::Sampler { texture, .. } => texture,
            _ => binding.number,
        };
        if given(number, binding.count.map(|_| 0)).is_none() {
            absent.extend(length(number).is_none().then_some(number));
            placeholders.add(device, program, binding);
        }
    }
    let (mut windows, mut buffers) = (Vec::new(), Vec::new());
    let elements = |binding: &Binding| {
        let (mut elements, most) = (Elements::default(), binding.count.unwrap_or(0) as usize);
        let is_partial = lengths.iter().any(|it| it.0 == binding.number);
        for index in
            0..if is_partial { length(binding.number).unwrap_or(0).clamp(1, most) } else { most }
        {
            match (given(binding.number, Some(index)), placeholders.get(binding)) {
                (Some(Bound::View(it, _)), _) | (None, Some(Placeholder::View(it))) => {
                    elements.views.push(it)
                }
                (Some(Bound::Sampler(it)), _) | (None, Some(Placeholder::Sampler(it))) => {
                    elements.samplers.push(it)
                }
                (Some(Bound::Buffer(it)), _) => {
                    buffers.push(it.is_outgrown.clone());
                    elements.buffers.push(it.raw.as_entire_buffer_binding());
                }
                (None, Some(Placeholder::Buffer(it))) => {
                    elements.buffers.push(it.as_entire_buffer_binding())
                }
                _ => {}
            }
        }
        elements
    };
    let arrays: Vec<_> = bindings().map(elements).collect();
    let entries = bindings().zip(&arrays).filter_map(|(binding, elements)| {
        let placeholder = || {
            placeholders.get(binding).map(|placeholder| match placeholder {
                Placeholder::Buffer(buffer) => buffer.as_entire_binding(),
                Placeholder::View(view) => BindingResource::TextureView(view),
                Placeholder::Sampler(sampler) => BindingResource::Sampler(sampler),
            })
        };
        let resource = match binding.kind {
            _ if binding.count.is_some() => elements.resource(),
            BindingKind::Length { array } => {
                lengths.iter().find(|it| it.0 == array)?.1.as_entire_binding()
            }
            BindingKind::Zero => zero.as_ref()?.as_entire_binding(),
            BindingKind::Tables => tables.as_ref()?.as_entire_binding(),
            BindingKind::Sampler { texture, .. } => match given(texture, None) {
                Some(Bound::View(_, sampler)) => BindingResource::Sampler(sampler?),
                _ => placeholder()?,
            },
            kind => match given(binding.number, None) {
                Some(Bound::Buffer(buffer)) => {
                    let can_grow = kind != BindingKind::UniformBlock;
                    buffers.extend(can_grow.then(|| buffer.is_outgrown.clone()));
                    buffer.raw.as_entire_binding()
                }
                Some(Bound::View(view, _)) => BindingResource::TextureView(view),
                Some(Bound::Sampler(sampler)) => BindingResource::Sampler(sampler),
                Some(Bound::AccelerationStructure(scene)) => scene.as_binding(),
                Some(Bound::Windows(of)) => {
                    windows.push((of.stride, of.length));
                    buffers.push(of.buffer.is_outgrown.clone());
                    let (buffer, size) = (&of.buffer.raw, NonZero::new(of.size.into()));
                    BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
                }
                None => placeholder()?,
            },
        };
        Some(wgpu::BindGroupEntry { binding: binding.number, resource })
    });
    let entries: Vec<_> = entries.collect();
    let labelled = |label: &str| {
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout: &layouts::bind_group_layout(device, program, group),
            entries: &entries,
        })
    };
    let (mut raw, mut refusal) = watched(device, || labelled(name));
    if let Some(refusal) = &mut refusal {
        let unfit = bindings().find_map(|binding| match given(binding.number, None)? {
            Bound::View(view, _) => check_filterable(device, program, binding, view).err(),
            _ => None,
        });
        *refusal = unfit.unwrap_or(refusal.clone());
        // The label is all that wgpu tells of an invalid object when it is used.
        raw = watched(device, || labelled(&refusal.to_string())).0;
    }
    let too_long =
        bindings().find_map(|it| program.check_length(name, it, 0, length(it.number)?).err());
    let refusal = too_long.map(Error::from).or(refusal);
    let offsets = vec![0; windows.len()];
    let held = entries.iter().filter_map(Held::of).collect();
    objects::Group {
        made: Arc::new(Made { raw, name, windows, absent, buffers, refusal, held }),
        offsets,
    }
}
