//! Whether an edited program still fits the Rust types, and the layouts, of the one that was built.
//!
//! Each struct of the interface is taken apart by name, so that a new field must be given its rule.

use clsl_runtime::{Binding, BindingKind, Stage};

use base::reporter::listed;
use clsl_core::ir::{Module, Space};
use clsl_core::source::Span;
use clsl_core::types::{Ty, Types};
use clsl_core::{
    Exported, Exports, Interface, Members, Program, ProgramCode, Resource, Uniform, UniformBlock,
    Variant, VertexBuffer, VertexInput,
};

/// What has changed, as a clause, and where.
pub(super) type Misfit = (String, Span);

/// The types of the two compilations.
pub(super) struct Comparison<'a> {
    pub built: &'a Types,
    pub edited: &'a Types,
}

impl Comparison<'_> {
    /// Checks that `edited` asks a game for nothing that `built` did not.
    pub fn programs(&self, built: &Program, edited: &Program) -> Result<(), Misfit> {
        let old = &built.interface;
        let Interface {
            name: _,
            documentation: _,
            span,
            stages,
            workgroup_size,
            workgroup_constants,
            patch_size,
            shader_table,
            vertex_inputs,
            vertex_buffers,
            blocks,
            resources,
            // These follow from the blocks and the resources.
            samplers: _,
            declared_groups: _,
            push,
            constants,
            clip_space: _,
            required_targets: _,
            variant,
            exports,
        } = &edited.interface;
        let kinds = |stages: &[(Stage, _)]| listed(stages.iter().map(|(stage, _)| stage), "and");
        let what = if kinds(stages) != kinds(&old.stages) {
            format!("its stages were {}, and are now {}", kinds(&old.stages), kinds(stages))
        } else if (workgroup_size, workgroup_constants)
            != (&old.workgroup_size, &old.workgroup_constants)
        {
            "its :workgroup-size has changed".into()
        } else if !self.exports(old.exports.as_ref(), exports.as_ref()) {
            "its functions, their parameters and results, or its options have changed".into()
        } else if *patch_size != old.patch_size {
            "its :patch-size has changed".into()
        } else if *shader_table != old.shader_table {
            "its :miss, :callable, :hit-groups or :recursion-depth has changed".into()
        } else if outputs(&edited.modules) != outputs(&built.modules) {
            "the number or the types of its fragment shader's outputs have changed".into()
        } else if variant.is_some() != old.variant.is_some() {
            "it has changed between a program and a family".into()
        } else if variant.as_ref().map(settings) != old.variant.as_ref().map(settings) {
            "its family's switches, or their defaults, have changed".into()
        } else if let Some(name) = newly_read(old.variant.as_ref().zip(variant.as_ref())) {
            format!("it now reads {}", name.to_uppercase())
        } else {
            vertex_inputs
                .iter()
                .try_for_each(|each| self.vertex_input(old, each, vertex_buffers))?;
            blocks.iter().try_for_each(|block| self.block(&old.blocks, block))?;
            push.iter().try_for_each(|push| self.push(old.push.as_ref(), push))?;
            self.members(&old.constants, constants, "its specialization constants")?;
            return resources.iter().try_for_each(|each| self.resource(&old.resources, each));
        };
        Err((what, *span))
    }

    /// Whether the host's WGSL can call a module as it did.
    fn exports(&self, built: Option<&Exports>, edited: Option<&Exports>) -> bool {
        let (Some(built), Some(Exports { functions, group, first_binding, metadata })) =
            (built, edited)
        else {
            return built.is_none() && edited.is_none();
        };
        let types = |it: &Exported| {
            Vec::from_iter(it.parameters.iter().map(|&(_, ty)| ty).chain(it.results.clone()))
        };
        let is_same = |(old, new): (&Exported, &Exported)| {
            (&old.name, old.stage, old.parameters.len(), old.results.len())
                == (&new.name, new.stage, new.parameters.len(), new.results.len())
                && types(old).into_iter().zip(types(new)).all(|(a, b)| self.types(a, b).is_ok())
        };
        (&built.group, &built.first_binding, &built.metadata) == (group, first_binding, metadata)
            && built.functions.len() == functions.len()
            && built.functions.iter().zip(functions).all(is_same)
    }

    /// Inputs may go or change places, since they are given the locations that they had.
    fn vertex_input(
        &self,
        built: &Interface,
        edited: &VertexInput,
        buffers: &[VertexBuffer],
    ) -> Result<(), Misfit> {
        let VertexInput { name, ty, location: _, format: _, buffer, formats, offsets: _, span } =
            edited;
        let VertexBuffer { feed, stride: _ } = buffers[*buffer as usize];
        let refuse = |how| Err((format!("the vertex input {} {how}", name.to_uppercase()), *span));
        let Some(old) = built.vertex_inputs.iter().find(|old| old.name == *name) else {
            return refuse("is new".into());
        };
        self.types(old.ty, *ty).or_else(refuse)?;
        match (built.vertex_buffers[old.buffer as usize].feed, &old.formats) == (feed, formats) {
            true => Ok(()),
            false => refuse("has a different buffer, step or format".into()),
        }
    }

    /// Members may go or change places, since they are moved to where they were.
    fn members(&self, built: &[Uniform], edited: &[Uniform], whole: &str) -> Result<(), Misfit> {
        edited.iter().try_for_each(|uniform| {
            let Uniform { name, ty, offset: _, value: _, documentation: _, metadata: _, span } =
                uniform;
            let refuse = |how| Err((format!("the uniform {} {how}", name.to_uppercase()), *span));
            match built.iter().find(|old| old.name == *name) {
                Some(old) => self.types(old.ty, *ty).or_else(refuse),
                None => refuse(format!("is new to {whole}")),
            }
        })
    }

    fn push(&self, built: Option<&Members>, edited: &Members) -> Result<(), Misfit> {
        let Members { size: _, uniforms, stages } = edited;
        self.members(built.map_or(&[], |old| &old.uniforms), uniforms, "its push constants")?;
        match built.and_then(|old| stages.iter().find(|stage| !old.stages.contains(stage))) {
            Some(stage) => Err((
                format!("its {stage} shader did not use the push constants before"),
                uniforms[0].span,
            )),
            None => Ok(()),
        }
    }

    fn block(&self, built: &[UniformBlock], edited: &UniformBlock) -> Result<(), Misfit> {
        // Code does not show whether an offset is dynamic.
        let UniformBlock { group, binding: _, is_dynamic: _, size: _, uniforms, stages } = edited;
        let block = built.iter().find(|old| old.group == *group);
        self.members(
            block.map_or(&[], |old| &old.uniforms),
            uniforms,
            &format!("its {group} group"),
        )?;
        match block.and_then(|block| stages.iter().find(|stage| !block.stages.contains(stage))) {
            Some(stage) => Err((
                format!("its {stage} shader did not use the uniform block of {group} before"),
                uniforms.first().map_or(Span::NONE, |first| first.span),
            )),
            None => Ok(()),
        }
    }

    /// Resources may go or change places, since they are given the bindings that they had.
    fn resource(&self, built: &[Resource], edited: &Resource) -> Result<(), Misfit> {
        let Resource {
            name,
            ty,
            group,
            binding: _,
            access,
            format,
            kind,
            count,
            length: _,
            attachment,
            sampler,
            is_unfilterable,
            is_dynamic: _,
            stages,
            documentation: _,
            span,
        } = edited;
        let refuse = |how| Err((format!("{} {how}", name.to_uppercase()), *span));
        let Some(old) = built.iter().find(|old| (&old.name, old.group) == (name, *group)) else {
            return refuse(format!("is new to its {group} group"));
        };
        self.types(old.ty, *ty).or_else(refuse)?;
        if old.format != *format {
            return refuse("has a different :format".into());
        }
        if (old.count, old.attachment) != (*count, *attachment) {
            return refuse("has a different :capacity or :attachment".into());
        }
        let name_of = |sampler: &Option<(_, u32)>| sampler.clone().map(|(name, _)| name);
        let is_bare = |kind| matches!(kind, BindingKind::SeparateTexture { .. });
        if (name_of(&old.sampler), is_bare(old.kind), old.is_unfilterable)
            != (name_of(sampler), is_bare(*kind), *is_unfilterable)
        {
            return refuse("has a different :sampler or :filterable".into());
        }
        if (access.reads() && !old.access.reads()) || (access.writes() && !old.access.writes()) {
            return refuse(format!("was {}, and is now {access}", old.access));
        }
        match stages.iter().find(|stage| !old.stages.contains(stage)) {
            Some(stage) => refuse(format!("is new to its {stage} shader")),
            None => Ok(()),
        }
    }

    /// Checks that two types are one in Rust and in a buffer, or says how a thing of them differs.
    fn types(&self, built: Ty, edited: Ty) -> Result<(), String> {
        let (old, new) = (self.built.designator(built), self.edited.designator(edited));
        match (built, edited) {
            _ if old != new => Err(format!("was a {old}, and is now a {new}")),
            (Ty::Array(old), Ty::Array(new)) | (Ty::Slice(old, _), Ty::Slice(new, _)) => {
                self.types(self.built[old].element, self.edited[new].element)
            }
            (Ty::Struct(one), Ty::Struct(other)) => {
                let (one, other) = (&self.built[one].slots, &self.edited[other].slots);
                let name = new.to_uppercase();
                if !one.iter().map(|slot| &slot.name).eq(other.iter().map(|slot| &slot.name)) {
                    return Err(format!("holds a {name}, whose slots have changed"));
                }
                one.iter().zip(other).try_for_each(|(old, new)| {
                    let slot = new.name.to_uppercase();
                    (self.types(old.ty, new.ty))
                        .map_err(|how| format!("holds a {name}, whose {slot} {how}"))
                })
            }
            _ if members(self.built, built) != members(self.edited, edited) => {
                Err(format!("holds a {}, whose members have changed", new.to_uppercase()))
            }
            _ => Ok(()),
        }
    }
}

/// A resource that an edit has a variant read, and that the game may therefore have left out.
fn newly_read<'v>(variants: Option<(&Variant, &'v Variant)>) -> Option<&'v str> {
    let (built, edited) = variants?;
    edited.resources.iter().find(|name| !built.resources.contains(name)).map(|name| &**name)
}

/// The name and the number of each member, if `ty` is an enum.
fn members(types: &Types, ty: Ty) -> Option<Vec<(&str, u32)>> {
    let Ty::Enum(of) = ty else { return None };
    Some(types[of].members.iter().map(|member| (&*member.name, member.number)).collect())
}

/// What a fragment shader writes, which a pipeline's targets must match.
fn outputs(modules: &[Module]) -> Vec<impl PartialEq + use<>> {
    let fragment = modules.iter().filter(|module| module.stage == Some(Stage::Fragment));
    let outputs = fragment.flat_map(|module| {
        let outputs = module.globals.iter().filter(|(_, global)| global.space == Space::Output);
        outputs.map(|(_, it)| {
            (it.options.location, it.options.built_in, module.types.designator(it.ty))
        })
    });
    let mut outputs: Vec<_> = outputs.collect();
    outputs.sort();
    outputs
}

/// Checks that a device and bind groups that suit `built` suit `edited`, whose bindings are
/// numbered as `interface` has them.
pub(super) fn code(
    built: &ProgramCode,
    edited: &ProgramCode,
    interface: &Interface,
) -> Result<(), String> {
    let needs =
        |feature: &dyn std::fmt::Display| Err(format!("it now needs the feature {feature}"));
    let wgsl = built.wgsl().zip(edited.wgsl());
    match wgsl {
        Some((Ok(_), Err(refusal))) => {
            return Err(format!("now {}", refusal.text.trim_end_matches('.')));
        }
        Some((
            Ok(old),
            Ok(clsl_core::wgsl::Wgsl {
                text: _,
                bindings,
                features,
                tables,
                limits: _,
                linkage: _,
            }),
        )) => {
            bindings.iter().try_for_each(|each| binding(&old.bindings, each, interface))?;
            if !tables.is_empty() && *tables != old.tables {
                return Err(
                    "its large constant arrays, which wgpu holds in a buffer, have changed".into(),
                );
            }
            if let Some(feature) = features.iter().find(|each| !old.features.contains(each)) {
                return needs(feature);
            }
        }
        Some((Err(_), _)) | None => {}
    }
    super::glsl::fit(built, edited)?;
    let old = built.features();
    edited.features().iter().find(|each| !old.contains(each)).map_or(Ok(()), |each| needs(each))
}

/// WGSL's layouts hold what the stages use, and not all that they declare.
fn binding(layout: &[Binding], edited: &Binding, interface: &Interface) -> Result<(), String> {
    let &Binding { group, number, kind, stages, .. } = edited;
    let allows = |old: BindingKind| match (old, kind) {
        // Whether it is sampled shows in the sampler's binding.
        (BindingKind::SeparateTexture { .. }, BindingKind::SeparateTexture { .. }) => true,
        _ => old == kind,
    };
    let old = layout.iter().find(|old| (old.group, old.number) == (group, number));
    let seen_by = old.filter(|old| allows(old.kind)).map(|old| old.stages).unwrap_or_default();
    let Some(stage) = stages.iter().find(|&stage| !seen_by.contains(stage)) else { return Ok(()) };
    let name = |number| {
        let found = interface.resources.iter().find(|it| (it.group, it.binding) == (group, number));
        found.map_or_else(String::new, |resource| resource.name.to_uppercase())
    };
    let does = match kind {
        BindingKind::UniformBlock => format!("reads the uniform block of {group}"),
        BindingKind::Zero => "computes with float pairs".into(),
        BindingKind::Tables => "reads a large constant array".into(),
        BindingKind::Sampler { texture, .. } => format!("samples {}", name(texture)),
        BindingKind::SharedSampler(_) => "samples a texture through a :sampler".into(),
        _ if old.is_some_and(|old| !allows(old.kind)) => {
            format!("both reads and writes {}", name(number))
        }
        _ => format!("uses {}", name(number)),
    };
    Err(format!("its {stage} shader now {does}, which its layout does not allow"))
}

/// The switches that choose `variant`, with their values. Its name says only which are not
/// defaults.
fn settings(variant: &Variant) -> Vec<(&str, &clsl_core::Data)> {
    variant.family.switches.iter().map(|it| &*it.name).zip(&variant.values).collect()
}
