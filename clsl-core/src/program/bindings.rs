//! Gives each uniform of a program its place in a block, or its binding.

use clsl_runtime::{Access, Group, Layout};

use super::stages::Stage;
use super::{Resource, Uniform, UniformBlock};
use crate::arena::Handle;
use crate::check::Checker;
use crate::diagnostic::Kind;
use crate::expand::{self, Definitions, Expander, UniformKind, UniformShape};
use crate::ir::{self, Member, Type};
use crate::limits;
use crate::lower::{Home, Homes};
use crate::reporter::Refusable;
use crate::types::Representation;

#[derive(Default)]
pub(super) struct Bindings {
    pub homes: Homes,
    pub blocks: Vec<UniformBlock>,
    pub resources: Vec<Resource>,
}

/// The declarations of one name, and the stages that have them.
struct Shared {
    declarations: Vec<Handle<expand::Uniform>>,
    stages: Vec<ir::Stage>,
}

impl Bindings {
    /// Each stage's uniforms come in turn: its own, then those of `define-uniform` that it reads, in
    /// the order of their definitions, so that an edit to a body moves nothing.
    pub fn assign(checker: &mut Checker, stages: &[&Stage]) -> Refusable<Self> {
        let all = gather(&mut checker.expander, stages)?;
        let Expander { reporter, definitions, .. } = &mut checker.expander;
        let mut bindings = Self::default();
        for &group in Group::ALL {
            let shape = |shared: &&Shared| definitions.uniforms[shared.declarations[0]].shape;
            let (members, resources): (Vec<_>, Vec<_>) = all
                .iter()
                .filter(|shared| shape(shared).group == group)
                .partition(|shared| shape(shared).kind == UniformKind::Member);
            (1..)
                .zip(resources)
                .for_each(|(binding, shared)| bindings.add_resource(definitions, shared, binding));
            if let Some(last) = members.last()
                && bindings.add_block(definitions, group, &members) > limits::UNIFORM_BLOCK_BYTES
            {
                let text = format!(
                    "the uniform block of {group} is past the limit of {} bytes. Make its large arrays storage buffers, with :storage :read.",
                    limits::UNIFORM_BLOCK_BYTES
                );
                return Err(reporter.error(
                    Kind::Limit,
                    &definitions.uniforms[last.declarations[0]].form,
                    text,
                ));
            }
        }
        Ok(bindings)
    }

    fn house(&mut self, shared: &Shared, home: Home) {
        self.homes
            .uniforms
            .extend(shared.declarations.iter().map(|&declaration| (declaration, home)));
    }

    fn add_resource(&mut self, definitions: &Definitions, shared: &Shared, binding: u32) {
        self.house(shared, Home::Binding(binding));
        let expand::Uniform {
            name,
            form,
            shape: UniformShape { ty, group, kind },
            documentation,
            ..
        } = &definitions.uniforms[shared.declarations[0]];
        let (access, format) = match *kind {
            UniformKind::Buffer(access) => (access, None),
            UniformKind::Image(format, access) => (access, Some(format)),
            UniformKind::Texture | UniformKind::Member => (Access::Read, None),
        };
        let (name, stages, documentation) =
            (name.shared_name(), shared.stages.clone(), documentation.clone());
        self.resources.push(Resource {
            name,
            ty: *ty,
            group: *group,
            binding,
            access,
            format,
            stages,
            documentation,
            span: form.span,
        });
    }

    /// Gives the block's size.
    fn add_block(&mut self, definitions: &Definitions, group: Group, members: &[&Shared]) -> u32 {
        (0..).zip(members).for_each(|(index, shared)| self.house(shared, Home::Member(index)));
        let handles: Vec<_> = members.iter().map(|shared| shared.declarations[0]).collect();
        let declarations = || handles.iter().map(|&handle| &definitions.uniforms[handle]);
        let (mut types, mut representation) = (ir::Types::default(), Representation::default());
        let member = |uniform: &expand::Uniform| Member {
            name: uniform.name.shared_name(),
            ty: representation.of(uniform.shape.ty, &definitions.types, &mut types),
        };
        let laid_out = declarations().map(member).collect();
        let block @ Type::Struct(of) = types.add_struct("block", laid_out) else {
            unreachable!("it makes a struct")
        };
        let uniform = |(uniform, offset): (&expand::Uniform, u32)| Uniform {
            name: uniform.name.shared_name(),
            ty: uniform.shape.ty,
            offset,
            value: uniform.value.clone(),
            documentation: uniform.documentation.clone(),
            metadata: uniform.metadata.clone(),
            span: uniform.form.span,
        };
        let uniforms =
            declarations().zip(types.member_offsets(of, Layout::Std140)).map(uniform).collect();
        let stages = ir::Stage::ALL
            .iter()
            .copied()
            .filter(|stage| members.iter().any(|shared| shared.stages.contains(stage)))
            .collect();
        let size = types.size(block, Layout::Std140);
        self.blocks.push(UniformBlock { group, size, uniforms, stages });
        self.homes.blocks.insert(group, handles);
        size
    }
}

/// The program's uniforms by name, in the order that its stages have them.
fn gather(
    Expander { reporter, definitions, .. }: &mut Expander,
    stages: &[&Stage],
) -> Refusable<Vec<Shared>> {
    let mut all: Vec<Shared> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for shader in stages.iter().map(|stage| &definitions.shaders[stage.shader]) {
        for handle in
            shader.uniforms.iter().copied().chain(definitions.uniforms_named_by(shader.function))
        {
            let uniform = &definitions.uniforms[handle];
            let position = *positions.entry(uniform.name.name()).or_insert(all.len());
            let Some(shared) = all.get_mut(position) else {
                all.push(Shared { declarations: vec![handle], stages: vec![shader.stage] });
                continue;
            };
            let first = &definitions.uniforms[shared.declarations[0]];
            if first.shape != uniform.shape
                || (uniform.value.is_some() && uniform.value != first.value)
                || shared.stages.contains(&shader.stage)
            {
                let text = format!(
                    "the uniform {} is {} here, but {} at {}. Stages share a uniform by its name, so declare it alike in both, or rename one.",
                    uniform.name,
                    uniform.form.brief().to_lowercase(),
                    first.form.brief().to_lowercase(),
                    reporter.place(first.form.span)
                );
                return Err(reporter.error(Kind::Interface, &uniform.form, text));
            }
            shared.declarations.push(handle);
            shared.stages.push(shader.stage);
        }
    }
    Ok(all)
}
