//! The resources of one group. OpenGL has no such object, so a pipeline binds them one by one.

use std::vec::Vec;

use super::objects::{Group, Item};
use super::{BindGroup, Error, Gl};
use crate::{Binding, Bindings, Bound, GroupLayout};

impl<L: GroupLayout> BindGroup<L> {
    /// Takes a program's `FrameBindings` or the like, or a declared group's `Bindings`.
    pub fn new(bindings: impl Bindings<Gl, Layout = L>) -> Self {
        let own = L::PROGRAM.bindings().iter().filter(|binding| binding.group == L::GROUP);
        let entry = |&binding: &Binding| {
            let mut resources = L::PROGRAM.resources().iter();
            let resource =
                resources.find(|it| (it.group, it.binding) == (L::GROUP, binding.number));
            let shared = match resource.and_then(|it| bindings.resource(it.sampler?.1)) {
                Some(Bound::Sampler(sampler)) => Some(sampler),
                _ => None,
            };
            let item = |bound| match bound? {
                Bound::<Gl>::Buffer(buffer) => Some(Item::Buffer(buffer.clone())),
                Bound::View(view, own) => Some(Item::View(view.clone(), own.or(shared).cloned())),
                Bound::Windows(windows) => Some(Item::Window(windows.clone(), 0)),
                Bound::Sampler(_) | Bound::AccelerationStructure(_) => None,
            };
            let given = (0..binding.count.unwrap_or(1) as usize).map(|index| match binding.count {
                Some(_) => bindings.element(binding.number, index),
                None => bindings.resource(binding.number),
            });
            Some((binding.number, given.map(item).collect::<Option<_>>()?))
        };
        Self::of(Group(own.filter_map(entry).collect()))
    }
}

impl<L> BindGroup<L> {
    /// The same group, showing the value at one of `indices` in each dynamic buffer, in order of
    /// their binding numbers. A new group shows the first of each.
    pub fn at(&self, indices: &[usize]) -> Result<Self, Error> {
        let mut group = self.clone();
        let items = group.raw.0.iter_mut().flat_map(|(_, items)| items);
        let windows = Vec::from_iter(items.filter_map(|item| match item {
            Item::Window(windows, chosen) => Some((windows.length, chosen)),
            _ => None,
        }));
        if indices.len() != windows.len() {
            return Err(Error::IndexCount { given: indices.len(), needed: windows.len() });
        }
        for (&index, (length, chosen)) in indices.iter().zip(windows) {
            Error::within(index, 1, length)?;
            *chosen = index;
        }
        Ok(group)
    }
}
