//! Leaves a program that reads a switch with only the inputs and the uniforms that it uses.
//!
//! Lowering follows only the branch that a constant chooses, so a trial lowering tells what is
//! used.

use super::bindings::Bindings;
use super::linker::{LinkedShader, Linker};
use super::reuse::Lowerings;
use super::stages;
use base::arena::Handle;
use front::builtins::Wanted;
use front::expand::{Program, Uniform, UniformKind};
use rustc_hash::FxHashSet;

/// What a trial lowering tells: the uniforms that a stage reaches, and the inputs that it does not.
pub(super) type Trial = (FxHashSet<Handle<Uniform>>, Wanted);

/// `stages`, each with what it keeps; `None` if none reads a switch, or one has a mistake.
pub(super) fn trim(
    linker: &mut Linker,
    program: &Program,
    stages: &[&LinkedShader],
    trials: &mut Lowerings<Trial>,
) -> Option<Vec<LinkedShader>> {
    let definitions = linker.definitions;
    let shaders = || stages.iter().map(|stage| &definitions.shaders[stage.shader]);
    let mut named = shaders().flat_map(|shader| definitions.uniforms_named_by(shader.function));
    named.find(|&uniform| definitions.uniforms[uniform].shape.kind == UniformKind::Switch)?;
    drop(named);
    let kinds: Vec<_> = shaders().map(|shader| shader.stage).collect();
    let is_direct = kinds == [ir::Stage::Vertex, ir::Stage::Fragment];

    let mut bindings = None;
    let mut trimmed: Vec<LinkedShader> = stages.iter().map(|&stage| stage.clone()).collect();
    let mut unread = Wanted::NONE;
    // Backwards, since what a fragment shader does not read is not computed for it.
    for (position, (stage, kind)) in trimmed.iter_mut().zip(kinds).enumerate().rev() {
        stage.kept.dropped_values = Wanted::at(unread.positions().map(|input| input + 1));
        if trials.get(program, position, &stage.kept).is_none() {
            let bindings =
                bindings.get_or_insert_with(|| Bindings::assign(linker, Some(program), stages));
            let lowered =
                stages::lower(linker, &bindings.as_ref().ok()?.binding_map, stage, stages).ok()?;
            let trial = (lowered.reached_uniforms.clone(), lowered.unreached_inputs);
            trials.insert((program, position, &stage.kept), &lowered.reached_uniforms, trial);
        }
        let (reached, unreached_inputs) = trials.get(program, position, &stage.kept)?.clone();
        stage.kept.uniforms = Some(reached);
        if is_direct || kind == ir::Stage::Vertex {
            (stage.kept.dropped_inputs, unread) = (unreached_inputs, unreached_inputs);
        }
    }
    Some(trimmed)
}
