//! Which uniforms a program has, and which of its stages see each.

use std::collections::BTreeSet;

use super::linker::{LinkedShader, Linker};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, listed};
use front::expand::{BindGroup, Definitions, Uniform, UniformKind};

/// The declarations of one name, and the stages that have them.
pub(super) struct Shared {
    pub declarations: Vec<Handle<Uniform>>,
    pub stages: Vec<ir::Stage>,
}

impl Shared {
    pub fn first<'d>(&self, definitions: &'d Definitions) -> &'d Uniform {
        &definitions.uniforms[self.declarations[0]]
    }
}

/// The program's uniforms by name. Each stage's come in turn: its own, then those of
/// `define-uniform` that it reads, in the order of their definitions, so that an edit to a body
/// moves nothing. One member of a declared group brings them all.
pub(super) fn of_stages(linker: &mut Linker, stages: &[&LinkedShader]) -> Refusable<Vec<Shared>> {
    let named = gather(linker, stages)?;
    with_groups(linker, named)
}

/// The uniforms of `define-uniform` among `named`, which code that is in no stage reads.
pub(super) fn of_no_stage(
    linker: &mut Linker,
    named: BTreeSet<Handle<Uniform>>,
) -> Refusable<Vec<Shared>> {
    let shared = |handle| Shared { declarations: vec![handle], stages: Vec::new() };
    with_groups(linker, named.into_iter().map(shared).collect())
}

fn with_groups(linker: &mut Linker, named: Vec<Shared>) -> Refusable<Vec<Shared>> {
    let mut all = Vec::new();
    for shared in &named {
        let Some(handle) = shared.first(linker.definitions).bind_group else { continue };
        check_member(linker, shared, handle, &named)?;
        if !all.iter().any(|it: &Shared| it.first(linker.definitions).bind_group == Some(handle)) {
            all.extend(of_group(linker.definitions, handle));
        }
    }
    all.extend(named.into_iter().filter(|it| it.first(linker.definitions).bind_group.is_none()));
    Ok(all)
}

/// The members of a declared group.
pub(super) fn of_group(definitions: &Definitions, handle: Handle<BindGroup>) -> Vec<Shared> {
    let group = &definitions.bind_groups[handle];
    let shared = |&member| Shared {
        declarations: vec![member],
        stages: group.stages_of(definitions.uniforms[member].shape.kind).to_vec(),
    };
    group.members.iter().map(shared).collect()
}

/// Refuses what a program does with `member` of a declared group, or beside it, that would change
/// the layout.
fn check_member(
    Linker { reporter, definitions, .. }: &mut Linker,
    member: &Shared,
    handle: Handle<BindGroup>,
    all: &[Shared],
) -> Refusable<()> {
    let (declared, uniform) = (&definitions.bind_groups[handle], member.first(definitions));
    let BindGroup { name, group, .. } = declared;
    let visible = declared.stages_of(uniform.shape.kind);
    if let Some(stage) = member.stages.iter().find(|stage| !visible.contains(stage)) {
        let wider: Vec<_> = visible.iter().chain([stage]).map(ToString::to_string).collect();
        let text = format!(
            "a {stage} shader uses {}, but the bind group {name} makes it visible only to {} \
             shaders. Write its group as ({group} :stages ({})).",
            uniform.name,
            listed(visible, "and"),
            wider.join(" ")
        );
        return Err(reporter.error(Kind::Interface, &uniform.form, text));
    }
    let is_bound = |other: &&Uniform| {
        other.shape.kind.is_resource() || other.shape.kind == UniformKind::Member
    };
    let mut others = all.iter().map(|other| other.first(definitions)).filter(is_bound);
    if let Some(other) =
        others.find(|other| other.shape.group == *group && other.bind_group != Some(handle))
    {
        let text = format!(
            "{} is in {group}, but a program that uses {} can have only the bind group {name} \
             there. Put one of them in another group, or make {} a member.",
            other.name, uniform.name, other.name
        );
        return Err(reporter.error_beside(
            Kind::Interface,
            &other.form,
            text,
            (declared.form.span, "the bind group is defined here"),
        ));
    }
    Ok(())
}

fn gather(
    Linker { reporter, definitions, .. }: &mut Linker,
    stages: &[&LinkedShader],
) -> Refusable<Vec<Shared>> {
    let mut all: Vec<Shared> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for stage in stages {
        let mut own = rustc_hash::FxHashSet::default();
        let shader = &definitions.shaders[stage.shader];
        let named =
            shader.uniforms.iter().copied().chain(definitions.uniforms_named_by(shader.function));
        // The member that gives its block a number stays, so that the block keeps the number.
        let stays = |handle: &Handle<Uniform>| {
            let Uniform { shape, options, bind_group, .. } = &definitions.uniforms[*handle];
            stage.kept.uniforms.as_ref().is_none_or(|kept| kept.contains(handle))
                || shape.kind == UniformKind::Member
                    && options.binding.is_some()
                    && bind_group.is_none()
        };
        for handle in named.filter(stays) {
            let uniform = &definitions.uniforms[handle];
            let is_repeated = !own.insert(uniform.name.name());
            let position = *positions.entry(uniform.name.name()).or_insert(all.len());
            let Some(shared) = all.get_mut(position) else {
                all.push(Shared { declarations: vec![handle], stages: vec![shader.stage] });
                continue;
            };
            let first = &definitions.uniforms[shared.declarations[0]];
            if (first.shape, &first.options, first.bind_group)
                != (uniform.shape, &uniform.options, uniform.bind_group)
                || (uniform.value.is_some() && uniform.value != first.value)
                || is_repeated
            {
                let text = format!(
                    "the uniform {} is {} here, but {} elsewhere. Stages share a uniform by its \
                     name, so declare it identically in both, or rename one.",
                    uniform.name,
                    uniform.form.brief().to_lowercase(),
                    first.form.brief().to_lowercase(),
                );
                return Err(reporter.error_beside(
                    Kind::Interface,
                    &uniform.form,
                    text,
                    (first.form.span, "it is first declared here"),
                ));
            }
            shared.declarations.push(handle);
            if !shared.stages.contains(&shader.stage) {
                shared.stages.push(shader.stage);
            }
        }
    }
    Ok(all)
}
