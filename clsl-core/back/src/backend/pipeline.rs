//! What a target is given to compile.

use clsl_runtime::{Binding, ClipSpace, Group, ShaderGroup};
use ir::{Module, Name, Uses};

use super::names::Requirement;

/// The stages of one program, with the information about it that their modules do not contain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pipeline<'a> {
    /// The stages, which have passed the verifier.
    pub modules: &'a [Module],
    /// The records of a ray-tracing program's shader binding table.
    pub shader_groups: &'a [ShaderGroup],
    /// The clip space of their positions; `None` for the target's own.
    pub clip_space: Option<ClipSpace>,
    /// The program's blocks and resources, including unused ones. A target numbers its own bindings
    /// after them.
    pub declared: &'a [Declared],
    /// Whether the program has push constants, which the application sets even if no stage reads
    /// them.
    pub has_push_constants: bool,
    /// The bindings of an existing layout, which the generated code keeps where possible.
    pub layout: &'a [Binding],
    /// The locations of the vertex inputs whose format has blue first. Not every API swaps it.
    pub blue_first: &'a [u32],
    /// The versions that the code must run on. The oldest of a target's decides.
    pub requirements: &'a [Requirement],
    /// How the host's code knows the modules, if they are its functions and not whole stages.
    pub hosting: Option<Hosting<'a>>,
}

/// The names and the place that the modules of a [`Pipeline`] have in the host's code.
#[derive(Clone, Copy, Debug)]
pub struct Hosting<'a> {
    /// The word that every name starts with.
    pub prefix: &'a str,
    /// The name of each export of each module, in order.
    pub exports: &'a [Name],
    /// The group that has all the bindings, if there must be only one.
    pub group: Option<Group>,
    /// The lowest number that a binding may have.
    pub first_binding: u32,
}

/// A uniform block or a resource of a program.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    /// Its entry for Vulkan.
    pub binding: Binding,
    /// Whether its group's layout is the same for every program, and so is not narrowed to what
    /// this one uses.
    pub is_fixed: bool,
    /// What all the programs that have such a layout do with it, if they are known.
    pub uses: Option<Uses>,
    /// Whether it is a texture whose format need not be one that can be filtered.
    pub is_unfilterable: bool,
    /// The name and the binding of the sampler that it shares.
    pub sampler: Option<(Name, u32)>,
}
