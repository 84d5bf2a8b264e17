//! Leaves a program that reads a switch with only the inputs and the uniforms that it uses.
//!
//! Lowering follows only the branch that a constant chooses, so a trial lowering tells what is used.

use rustc_hash::FxHashSet;

use super::bindings::Bindings;
use super::stages::{self, Stage};
use crate::arena::Handle;
use crate::builtins::Wanted;
use crate::check::Checker;
use crate::expand::{Program, Uniform, UniformKind};
use crate::ir;

/// What a stage keeps of what it declares. By default that is all of it.
#[derive(Clone, Default)]
pub(super) struct Kept {
    pub uniforms: Option<FxHashSet<Handle<Uniform>>>,
    pub dropped_inputs: Wanted,
    pub dropped_values: Wanted,
}

/// `stages`, each with what it keeps; `None` if none reads a switch, or one has a mistake.
pub(super) fn trim(
    checker: &mut Checker,
    program: &Program,
    stages: &[&Stage],
) -> Option<Vec<Stage>> {
    let definitions = &checker.expander.definitions;
    let shaders = || stages.iter().map(|stage| &definitions.shaders[stage.shader]);
    let mut named = shaders().flat_map(|shader| definitions.uniforms_named_by(shader.function));
    named.find(|&uniform| definitions.uniforms[uniform].shape.kind == UniformKind::Switch)?;
    drop(named);
    let kinds: Vec<_> = shaders().map(|shader| shader.stage).collect();
    let is_direct = kinds == [ir::Stage::Vertex, ir::Stage::Fragment];

    let homes = Bindings::assign(checker, Some(program), stages).ok()?.homes;
    let mut trimmed: Vec<Stage> = stages.iter().map(|&stage| stage.clone()).collect();
    let mut unread = Wanted::NONE;
    // Backwards, since what a fragment shader does not read is not computed for it.
    for (stage, kind) in trimmed.iter_mut().zip(kinds).rev() {
        stage.kept.dropped_values = Wanted::at(unread.positions().map(|input| input + 1));
        let lowered = stages::lower(checker, &homes, stage, stages).ok()?;
        stage.kept.uniforms = Some(lowered.reached_uniforms);
        if is_direct || kind == ir::Stage::Vertex {
            (stage.kept.dropped_inputs, unread) =
                (lowered.unreached_inputs, lowered.unreached_inputs);
        }
    }
    Some(trimmed)
}
