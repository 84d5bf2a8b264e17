//! OpenGL has no groups. Its uniform blocks, storage buffers, textures and images are each
//! numbered from 0, here by group and then by binding.

use std::collections::BTreeMap;

use clsl_runtime::{Access, Binding, BindingKind, Group, Stages};
use ir::{Global, Module, Op, Signature, Space, Type};

use crate::backend::{Pipeline, stage_of};
use crate::text::calls::{Calls, global_of};

/// Where OpenGL takes a block or a resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Its entry for Vulkan; `None` for the push constants, which are a uniform block.
    pub binding: Option<Binding>,
    /// Its binding point, texture unit or image unit. An array of textures takes the next ones too.
    pub index: u32,
    /// The name of the block or the uniform in the texts; `None` if no stage uses it.
    pub name: Option<String>,
}

/// A group's index and a binding's number, or `None` for the push constants.
pub(super) type Key = Option<(u32, u32)>;

pub(super) fn key(global: &Global) -> Key {
    global.options.group.zip(global.options.binding)
}

pub(super) struct Slots {
    bound: BTreeMap<(u32, u32), Slot>,
    pushed: Option<Slot>,
    /// Whether any stage reads each storage image, and whether any writes it.
    image_uses: BTreeMap<Key, [bool; 2]>,
    /// Whether a barrier orders the buffers and images, which must then be coherent.
    pub orders_memory: bool,
}

impl Slots {
    pub fn of(stages: &[(&Module, Calls<'_>)], pipeline: &Pipeline) -> Self {
        let declared = pipeline.declared.iter().map(|it| it.binding);
        let mut bindings: BTreeMap<_, _> =
            declared.map(|it| ((it.group.index(), it.number), it)).collect();
        let (mut has_push, mut orders_memory) = (pipeline.has_push_constants, false);
        let mut image_uses = BTreeMap::<_, [bool; 2]>::new();
        for (module, calls) in stages {
            for global in module.globals.items() {
                has_push |= global.space == Space::Push;
                if let Some((place, binding)) = key(global).zip(binding_of(module, global)) {
                    let known = bindings.entry(place).or_insert(binding);
                    known.stages = known.stages.with(stage_of(module));
                }
            }
            for (function, instruction) in calls.instructions() {
                let op = instruction.op;
                orders_memory |= op.signature() == Signature::Nothing
                    && !matches!(op, Op::Discard | Op::EmitVertex | Op::EndPrimitive);
                if matches!(op, Op::ImageLoad | Op::ImageStore | Op::TexelPointer)
                    && let Some(image) = global_of(module, function, instruction.operands[0])
                {
                    let uses = image_uses.entry(key(&module.globals[image])).or_default();
                    *uses = [uses[0] || op != Op::ImageStore, uses[1] || op != Op::ImageLoad];
                }
            }
        }

        let [mut blocks, mut buffers, mut textures, mut images] = [0_u32; 4];
        let number = |(place, binding): (_, Binding)| {
            let next = match binding.kind {
                BindingKind::UniformBlock => &mut blocks,
                BindingKind::StorageBuffer(_) => &mut buffers,
                BindingKind::Image(..) => &mut images,
                _ => &mut textures,
            };
            let index = std::mem::replace(next, next.saturating_add(binding.count.unwrap_or(1)));
            (place, Slot { binding: Some(binding), index, name: None })
        };
        let bound = bindings.into_iter().map(number).collect();
        let pushed = has_push.then_some(Slot { binding: None, index: blocks, name: None });
        Self { bound, pushed, image_uses, orders_memory }
    }

    /// The slot of `global`, a block or a resource of a module that has passed the checks.
    pub fn slot(&mut self, global: &Global) -> &mut Slot {
        let slot = match key(global) {
            Some(place) => self.bound.get_mut(&place),
            None => self.pushed.as_mut(),
        };
        slot.expect("each block and resource has been numbered")
    }

    /// What the stages do with a storage image between them.
    pub fn image_access(&self, image: &Global) -> Access {
        match self.image_uses.get(&key(image)) {
            Some([true, true]) => Access::ReadWrite,
            Some([false, true]) => Access::Write,
            _ => Access::Read,
        }
    }

    /// How many texture units the program takes.
    pub fn texture_units(&self) -> u32 {
        let end = |slot: &Slot| match slot.binding? {
            Binding {
                kind: BindingKind::Texture(_) | BindingKind::SeparateTexture { .. },
                count,
                ..
            } => Some(slot.index.saturating_add(count.unwrap_or(1))),
            _ => None,
        };
        self.bound.values().filter_map(end).max().unwrap_or(0)
    }

    pub fn into_list(self) -> Vec<Slot> {
        self.bound.into_values().chain(self.pushed).collect()
    }
}

/// The entry of a global that the pipeline has not declared, as for a module by itself.
fn binding_of(module: &Module, global: &Global) -> Option<Binding> {
    let (group, number) = key(global)?;
    let (held, count) = module.types.handles(global.ty);
    let kind = match held {
        Type::Texture(shape) => BindingKind::Texture(shape),
        Type::Image(shape, format) => BindingKind::Image(shape, format, global.options.access()),
        _ if global.space == Space::Uniform => BindingKind::UniformBlock,
        _ => BindingKind::StorageBuffer(global.options.access()),
    };
    let binding = Binding::new(*Group::ALL.get(group as usize)?, number, kind, Stages::default());
    Some(binding.with(count, false))
}
