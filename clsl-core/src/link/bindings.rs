//! Gives each uniform of a program its place in a block, or its binding.

use clsl_runtime::{Access, BindingKind, Group, Layout, SamplerKind, TexelKind};

use super::linker::{LinkedShader, Linker};
use super::numbering::Numbering;
use super::uniforms::{self, Shared};
use crate::lower::{BindingMap, Block, UniformSlot};
use crate::{DeclaredGroup, Members, Resource, Sampler, Uniform, UniformBlock};
use base::arena::Handle;
use base::diagnostic::{Diagnostic, Kind};
use base::limits;
use base::reporter::Refusable;
use front::expand::{self, BindGroup, Definitions, UniformKind, UniformShape};
use front::types::{Representation, Ty};
use ir::{Member, Name, Stage, TextureShape, Type};

#[derive(Default)]
pub(super) struct Bindings {
    pub binding_map: BindingMap,
    pub blocks: Vec<UniformBlock>,
    pub resources: Vec<Resource>,
    pub samplers: Vec<Sampler>,
    pub declared_groups: Vec<DeclaredGroup>,
    pub push: Option<Members>,
    pub constants: Vec<Uniform>,
    pub shader_table: Option<crate::ShaderTable>,
}

impl Bindings {
    /// The bindings of `stages`, which may be those of a `program`.
    pub fn assign(
        linker: &mut Linker,
        program: Option<&expand::Program>,
        stages: &[&LinkedShader],
    ) -> Refusable<Self> {
        let all = uniforms::of_stages(linker, stages)?;
        let mut bindings = Self::of(linker, &all, program.map_or(&[], |it| &it.dynamic))?;
        let Some(program) = program else { return Ok(bindings) };
        if stages
            .first()
            .is_some_and(|it| linker.definitions.shaders[it.shader].stage == Stage::RayGeneration)
        {
            let (table, rays) = super::rays::tables(linker, program, stages)?;
            (bindings.shader_table, bindings.binding_map.rays) = (Some(table), Some(rays));
        }
        bindings.binding_map.switches.extend(program.switches.iter().cloned());
        match bindings.declared_groups.iter().find(|it| program.dynamic.contains(&it.group)) {
            Some(DeclaredGroup { group, name, .. }) => {
                let text = format!(
                    "{group} is the declared bind group {}, so it can only be made :dynamic in its \
                     own definition.",
                    name.to_uppercase()
                );
                Err(linker.reporter.error(Kind::Interface, &program.form, text))
            }
            None => Ok(bindings),
        }
    }

    /// The bindings of a declared group by itself.
    pub fn of_group(linker: &mut Linker, handle: Handle<BindGroup>) -> Refusable<Self> {
        let members = uniforms::of_group(linker.definitions, handle);
        Self::of(linker, &members, &[])
    }

    pub fn of(linker: &mut Linker, all: &[Shared], dynamic: &[Group]) -> Refusable<Self> {
        let mut bindings = Self::default();
        let those = |definitions: &Definitions, test: &dyn Fn(UniformShape) -> bool| {
            all.iter().filter(|shared| test(shared.first(definitions).shape)).collect::<Vec<_>>()
        };
        for &group in Group::ALL {
            let resources =
                those(linker.definitions, &|it| it.group == group && it.kind.is_resource());
            let members = those(linker.definitions, &|it| {
                it.group == group && it.kind == UniformKind::Member
            });
            let Some(first) = members.iter().chain(&resources).next() else { continue };
            let declared = first
                .first(linker.definitions)
                .bind_group
                .map(|it| &linker.definitions.bind_groups[it]);
            bindings.declared_groups.extend(declared.map(self::declared));
            let is_dynamic = declared.map_or(dynamic.contains(&group), |it| it.is_dynamic);
            let mut numbering = Numbering::new(linker, &members, &resources)?;
            let number = |shared: &&Shared| {
                shared.first(linker.definitions).options.binding.unwrap_or_else(|| numbering.next())
            };
            let numbers: Vec<_> = resources.iter().map(number).collect();
            for (binding, shared) in numbers.into_iter().zip(resources) {
                bindings.add_resource(linker, shared, binding, &mut numbering)?;
            }
            if let Some(Members { size, uniforms, stages }) =
                bindings.add_block(linker, Block::Uniforms(group), &members)?
            {
                let binding = numbering.of_block();
                bindings.binding_map.block_bindings.insert(group, binding);
                let block = UniformBlock { group, binding, is_dynamic, size, uniforms, stages };
                bindings.blocks.push(block);
            }
        }
        bindings.check_sampler_names(linker)?;
        bindings.resources.sort_by_key(|it| (it.group, it.binding));
        let pushed = those(linker.definitions, &|it| it.kind == UniformKind::Push);
        bindings.push = bindings.add_block(linker, Block::Push, &pushed)?;
        for (id, shared) in
            (0..).zip(those(linker.definitions, &|it| it.kind == UniformKind::Specialization))
        {
            bindings.assign_slot(shared, UniformSlot::Id(id));
            bindings.binding_map.constants.push(shared.declarations[0]);
            bindings.constants.push(reflect(shared.first(linker.definitions), 0));
        }
        Ok(bindings)
    }

    /// Refuses a texture whose `:sampler` option names a sampler that is declared as a uniform.
    fn check_sampler_names(&self, linker: &mut Linker) -> Refusable<()> {
        let mut declared =
            self.resources.iter().filter(|it| matches!(it.kind, BindingKind::SharedSampler(_)));
        let Some(clash) =
            declared.find_map(|it| self.samplers.iter().find(|named| named.name == it.name))
        else {
            return Ok(());
        };
        let text = format!(
            "{} is declared as a sampler, but a texture's :sampler option makes a new one of that \
             name. Declare the texture with :sampler nil, and give the sampler to SAMPLE.",
            clash.name.to_uppercase()
        );
        Err(linker.reporter.add(Diagnostic::error(Kind::Interface, clash.span, text)))
    }

    fn assign_slot(&mut self, shared: &Shared, slot: UniformSlot) {
        self.binding_map
            .uniforms
            .extend(shared.declarations.iter().map(|&declaration| (declaration, slot)));
    }

    fn add_resource(
        &mut self,
        linker: &mut Linker,
        shared: &Shared,
        binding: u32,
        numbering: &mut Numbering,
    ) -> Refusable<()> {
        let Linker { reporter, definitions, .. } = linker;
        let uniform = shared.first(definitions);
        let expand::Uniform {
            name,
            form,
            shape: UniformShape { ty, group, kind },
            options,
            documentation,
            ..
        } = uniform;
        let count =
            definitions.types.handles(*ty).and_then(|(_, count)| count.or(options.capacity));
        let length = options.capacity.map(|_| numbering.next());
        self.binding_map.lengths.extend(
            length.iter().flat_map(|&at| shared.declarations.iter().map(move |&it| (it, at))),
        );
        let (mut access, mut format, mut sampler) = (Access::Read, None, None);
        if let (Ty::Texture(shape), Some(named)) = (definitions.types.bound(*ty), &options.sampler)
        {
            let number = self.share_sampler(named, shape, (uniform, &shared.stages), numbering);
            let number = number.map_err(|text| reporter.error(Kind::Interface, form, text))?;
            sampler = Some((named.clone(), number));
        }
        let kind = match (*kind, definitions.types.bound(*ty)) {
            (_, Ty::Texture(shape)) if options.is_separate || sampler.is_some() => {
                let filterable = sampler_kind(shape, uniform) == SamplerKind::Filtering;
                BindingKind::SeparateTexture { shape, filterable }
            }
            (_, Ty::Sampler { shadow }) => BindingKind::SharedSampler(match shadow {
                true => SamplerKind::Comparison,
                false if options.is_unfilterable => SamplerKind::NonFiltering,
                false => SamplerKind::Filtering,
            }),
            (_, Ty::AccelerationStructure) => BindingKind::AccelerationStructure,
            (_, Ty::Texture(shape)) => BindingKind::Texture(shape),
            (UniformKind::Image(texels, allowed), Ty::Image(shape)) => {
                (access, format) = (allowed, Some(texels));
                BindingKind::Image(shape, texels, allowed)
            }
            (kind, ..) => {
                access = if kind.is_writable() { Access::ReadWrite } else { Access::Read };
                BindingKind::StorageBuffer(access)
            }
        };
        self.assign_slot(
            shared,
            UniformSlot::Binding(binding, sampler.as_ref().map(|(_, number)| *number)),
        );
        self.resources.push(Resource {
            name: name.shared_name(),
            ty: *ty,
            group: *group,
            binding,
            access,
            format,
            kind,
            count,
            length,
            attachment: options.attachment,
            sampler,
            is_unfilterable: options.is_unfilterable,
            is_dynamic: options.is_dynamic,
            // No other stage may even see a subpass input.
            stages: options
                .attachment
                .map_or_else(|| shared.stages.clone(), |_| vec![Stage::Fragment]),
            documentation: documentation.clone(),
            span: form.span,
        });
        Ok(())
    }

    /// The binding of the sampler `name`, which `texture` shares from now on; or why it can't.
    fn share_sampler(
        &mut self,
        name: &Name,
        shape: TextureShape,
        (texture, stages): (&expand::Uniform, &[Stage]),
        numbering: &mut Numbering,
    ) -> Result<u32, String> {
        let (group, kind) = (texture.shape.group, sampler_kind(shape, texture));
        let Some(known) = self.samplers.iter_mut().find(|it| it.group == group && it.name == *name)
        else {
            let (binding, span) = (numbering.next(), texture.form.span);
            self.samplers.push(Sampler {
                name: name.clone(),
                group,
                binding,
                kind,
                stages: stages.to_vec(),
                span,
            });
            return Ok(binding);
        };
        if (known.kind == SamplerKind::Comparison) != shape.shadow {
            let name = name.to_uppercase();
            return Err(format!(
                "the sampler {name} is used by both a shadow texture and an ordinary one, but a \
                 comparison sampler can't serve both. Name another sampler here."
            ));
        }
        if kind == SamplerKind::NonFiltering {
            known.kind = kind;
        }
        known.stages = in_order(|stage| known.stages.contains(stage) || stages.contains(stage));
        Ok(known.binding)
    }

    /// Lays out `members`, if there are any.
    fn add_block(
        &mut self,
        linker: &mut Linker,
        block: Block,
        members: &[&Shared],
    ) -> Refusable<Option<Members>> {
        let (Linker { reporter, definitions, .. }, Some(last)) = (linker, members.last()) else {
            return Ok(None);
        };
        (0..).zip(members).for_each(|(index, shared)| {
            self.assign_slot(shared, UniformSlot::Member(block, index))
        });
        self.binding_map
            .blocks
            .insert(block, members.iter().map(|shared| shared.declarations[0]).collect());
        let declarations = || members.iter().map(|shared| shared.first(definitions));
        let (mut types, mut representation) = (ir::Types::default(), Representation::default());
        let member = |uniform: &expand::Uniform| Member {
            name: uniform.name.shared_name(),
            ty: representation.stored(uniform.shape.ty, &definitions.types, &mut types),
        };
        let laid_out = declarations().map(member).collect();
        let whole @ Type::Struct(of) = types.add_struct("block", laid_out) else {
            unreachable!("it makes a struct")
        };
        let layout = if block == Block::Push { Layout::Std430 } else { Layout::Std140 };
        // Push constants are set in whole words.
        let size = types.size(whole, layout).next_multiple_of(4);
        let text = match block {
            Block::Uniforms(group) if size > limits::UNIFORM_BLOCK_BYTES => format!(
                "the uniform block of {group} exceeds the limit of {} bytes. Turn its large arrays \
                 into storage buffers, with :storage :read.",
                limits::UNIFORM_BLOCK_BYTES
            ),
            Block::Push if size > limits::PUSH_BYTES => format!(
                "the push constants take {size} bytes, which exceeds the limit of {}. Make some of \
                 them plain uniforms.",
                limits::PUSH_BYTES
            ),
            _ => {
                let offsets = types.member_offsets(of, layout);
                let uniforms = declarations()
                    .zip(offsets)
                    .map(|(uniform, offset)| reflect(uniform, offset))
                    .collect();
                let stages =
                    in_order(|stage| members.iter().any(|shared| shared.stages.contains(stage)));
                return Ok(Some(Members { size, uniforms, stages }));
            }
        };
        Err(reporter.error(Kind::Limit, &last.first(definitions).form, text))
    }
}

fn in_order(has: impl Fn(&Stage) -> bool) -> Vec<Stage> {
    Stage::ALL.iter().copied().filter(has).collect()
}

fn sampler_kind(shape: TextureShape, texture: &expand::Uniform) -> SamplerKind {
    match shape.texel {
        _ if shape.shadow => SamplerKind::Comparison,
        TexelKind::Float if !texture.options.is_unfilterable => SamplerKind::Filtering,
        _ => SamplerKind::NonFiltering,
    }
}

pub(super) fn reflect(uniform: &expand::Uniform, offset: u32) -> Uniform {
    Uniform {
        name: uniform.name.shared_name(),
        ty: uniform.shape.ty,
        offset,
        value: uniform.value.clone(),
        documentation: uniform.documentation.clone(),
        metadata: uniform.metadata.clone(),
        span: uniform.form.span,
    }
}

pub(super) fn declared(group: &BindGroup) -> DeclaredGroup {
    DeclaredGroup { group: group.group, name: group.name.shared_name(), span: group.form.span }
}
