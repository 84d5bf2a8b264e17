//! What a module's code does with each of its resources.

use std::collections::BTreeMap;

use crate::{Module, Signature, Space, Value};

/// The ways in which code uses one resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses {
    /// Whether it reads a buffer or a storage image.
    pub reads: bool,
    /// Whether it writes one.
    pub writes: bool,
    /// Whether it reads a texture through the texture's own sampler, or the one that it shares.
    pub samples: bool,
    /// Whether it gives a texture a sampler with `:with-sampler`.
    pub pairs: bool,
}

impl Module {
    /// Adds the uses of each resource to `all`, by its group and binding. A resource that is passed
    /// to a function is not followed there.
    pub fn add_uses(&self, all: &mut BTreeMap<(u32, u32), Uses>) {
        for (_, function) in self.functions.iter() {
            for (_, instruction) in function.statements() {
                let Some(&subject) = instruction.operands.first() else { continue };
                let root = match self.type_of(function, subject).is_handle() {
                    true => function.handle_root(subject),
                    false => function.pointer_root(subject),
                };
                let Value::Global(global) = root else { continue };
                let (options, space) = (self.globals[global].options, self.globals[global].space);
                let Some(place) = options.group.zip(options.binding) else { continue };
                let uses = all.entry(place).or_default();
                match instruction.op.signature() {
                    Signature::Atomic(_) => (uses.reads, uses.writes) = (true, true),
                    Signature::Store | Signature::ImageStore => uses.writes = true,
                    Signature::Load if space == Space::Handle => {}
                    Signature::Load | Signature::ImageLoad => uses.reads = true,
                    Signature::WithSampler => uses.pairs = true,
                    other if other.samples() => {
                        uses.samples |= function.texture_and_sampler(subject).1.is_none();
                    }
                    _ => {}
                }
            }
        }
    }
}
