//! What linking works with.

use base::arena::Handle;
use base::reporter::{Refusable, Reporter};
use front::builtins::Wanted;
use front::check::{Analysis, CheckedShader};
use front::expand::{Definitions, Shader, Uniform};
use rustc_hash::FxHashSet;

pub(super) struct Linker<'a> {
    pub analysis: &'a Analysis,
    /// The analysis's own.
    pub definitions: &'a Definitions,
    pub reporter: &'a mut Reporter,
}

/// A shader, checked by itself.
#[derive(Clone)]
pub(super) struct LinkedShader {
    pub shader: Handle<Shader>,
    pub checked: Refusable<CheckedShader>,
    /// The first location of each input.
    pub locations: Refusable<Vec<u32>>,
    pub kept: Kept,
}

/// What a stage keeps of what it declares. By default that is all of it.
#[derive(Clone, Default)]
pub(super) struct Kept {
    pub uniforms: Option<FxHashSet<Handle<Uniform>>>,
    pub dropped_inputs: Wanted,
    pub dropped_values: Wanted,
}
