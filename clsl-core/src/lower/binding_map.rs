//! Where a program keeps each of its uniforms.

use base::arena::Handle;
use clsl_runtime::Group;
use front::expand::Uniform;
use front::types::{Data, Ty};
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub(crate) struct BindingMap {
    /// A uniform that has none is the constant that its `:value` gives.
    pub uniforms: FxHashMap<Handle<Uniform>, UniformSlot>,
    /// The members of each block.
    pub blocks: FxHashMap<Block, Vec<Handle<Uniform>>>,
    /// The binding of each group's block.
    pub block_bindings: FxHashMap<Group, u32>,
    /// The specialization constants, in the order of their ids.
    pub constants: Vec<Handle<Uniform>>,
    /// The switches that do not have their defaults.
    pub switches: FxHashMap<Handle<Uniform>, Data>,
    /// The binding of the length of each array of resources that has no fixed one.
    pub lengths: FxHashMap<Handle<Uniform>, u32>,
    /// A ray-tracing program's. A shader that is lowered by itself has none.
    pub rays: Option<RayTable>,
    /// Whether it is a native function's. Rust then lends each uniform by itself, as a buffer.
    pub is_native: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Block {
    Uniforms(Group),
    Push,
}

#[derive(Clone, Copy)]
pub(crate) enum UniformSlot {
    /// Its block, and its position there.
    Member(Block, u32),
    /// Its binding, and that of the sampler that it shares.
    Binding(u32, Option<u32>),
    /// A specialization constant's id.
    Id(u32),
}

/// Which records of the shader binding table each type of payload goes to.
#[derive(Clone)]
pub(crate) struct RayTable {
    /// The payload of each miss shader. Its position is that of its record in each hit group too.
    pub ray_types: Vec<Ty>,
    /// The payload of each callable shader. Those of one type stand side by side.
    pub callables: Vec<Ty>,
    /// How deep rays may nest, if they could go on for ever. Each payload then carries its depth.
    pub depth_limit: Option<u32>,
}
