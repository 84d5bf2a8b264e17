//! Links the variants of a family. They share one layout, which has all that any of them reads.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::bindings::{Bindings, reflect};
use super::linker::{Kept, LinkedShader, Linker};
use super::reuse::Lowerings;
use super::{programs, stages};
use crate::lower::BindingMap;
use crate::{Family, Interface, Program, Variant};
use base::reporter::{Budget, Refusable, all_of};
use front::expand::{self, Definitions, UniformKind};
use ir::{Module, Stage, Uses};

/// Whether two programs are variants of one family.
pub(super) fn are_related(one: &expand::Program, other: &expand::Program) -> bool {
    one.family.as_ref().zip(other.family.as_ref()).is_some_and(|(a, b)| Rc::ptr_eq(a, b))
}

/// The programs of `variants`, which are all those of `family`.
pub(super) fn link(
    linker: &mut Linker,
    family: &expand::Family,
    variants: &[&expand::Program],
    shaders: &[LinkedShader],
) -> Option<Vec<Program>> {
    let trials = &mut Lowerings::default();
    let trimmed = variants.iter().map(|it| programs::stages_of(linker, it, shaders, trials));
    let trimmed: Vec<_> = trimmed.collect::<Option<_>>()?;
    let mut whole = trimmed[0].1.clone();
    for (all, stage) in trimmed.iter().flat_map(|(_, stages)| stages.iter().enumerate()) {
        keep_both(&mut whole[all].kept, &stage.kept);
    }

    linker.reporter.definition = Some(family.name.clone());
    let whole: Vec<_> = whole.iter().collect();
    let mut bindings = Bindings::assign(linker, Some(variants[0]), &whole).ok()?;
    let interface = stages::interface(linker, variants[0], &whole, &bindings).ok()?;
    let (mut lowered, mut known) = (Vec::new(), Modules::default());
    for (variant, (fit, stages)) in variants.iter().zip(&trimmed) {
        linker.reporter.definition = Some(variant.name.clone());
        bindings.binding_map.switches = variant.switches.iter().cloned().collect();
        let module =
            |position| known.of(linker, &bindings.binding_map, (variant, stages), position);
        let modules = fit.and(all_of((0..stages.len()).map(module))).unwrap_or_default();
        lowered.push((variant, stages, modules));
    }

    let switches = family.switches.iter().map(|it| reflect(&linker.definitions.uniforms[it.0], 0));
    let shared = Arc::new(Family {
        interface: Interface { name: family.name.shared_name(), ..interface },
        switches: switches.collect(),
        uses: known.uses,
    });
    let programs = lowered.into_iter().map(|(variant, stages, modules)| {
        linker.reporter.definition = Some(variant.name.clone());
        let interface = narrow(linker.definitions, &shared, variant, stages);
        programs::finish(linker, variant, interface, modules)
    });
    programs.collect()
}

/// The modules of a family's variants so far, each with its size, and all that they use.
#[derive(Default)]
struct Modules {
    known: Lowerings<(Refusable<Module>, usize)>,
    uses: BTreeMap<(u32, u32), Uses>,
}

impl Modules {
    /// The module of the stage at `position` among the `stages` of `variant`.
    fn of(
        &mut self,
        linker: &mut Linker,
        binding_map: &BindingMap,
        (variant, stages): (&expand::Program, &[LinkedShader]),
        position: usize,
    ) -> Refusable<Module> {
        let stage = &stages[position];
        let form = &linker.definitions.shaders[stage.shader].form;
        if let Some((module, instructions)) = self.known.get(variant, position, &stage.kept) {
            // Each variant has a copy, which the back ends work through.
            linker.reporter.proceed()?;
            linker.reporter.spend(Budget::Instructions, *instructions, form)?;
            return module.clone();
        }
        let lowered = stages::lower(linker, binding_map, stage, &Vec::from_iter(stages))?;
        let (reached, instructions) = (lowered.reached_uniforms.clone(), lowered.instructions);
        let module = stages::verified(linker.reporter, lowered, form.span);
        module.iter().for_each(|module| module.add_uses(&mut self.uses));
        self.known.insert(
            (variant, position, &stage.kept),
            &reached,
            (module.clone(), instructions),
        );
        module
    }
}

fn keep_both(all: &mut Kept, one: &Kept) {
    match (&mut all.uniforms, &one.uniforms) {
        (Some(all), Some(one)) => all.extend(one),
        (all, _) => *all = None,
    }
    all.dropped_inputs = all.dropped_inputs.filter(|input| one.dropped_inputs.has(input));
}

/// The interface of `variant`: the groups of `family` that it reads anything of, each whole, and
/// the vertex inputs that it reads, where the family has them.
fn narrow(
    definitions: &Definitions,
    family: &Arc<Family>,
    variant: &expand::Program,
    stages: &[LinkedShader],
) -> Interface {
    let mut interface = Interface { name: variant.name.shared_name(), ..family.interface.clone() };
    let kept = |stage: &LinkedShader| match &stage.kept.uniforms {
        Some(kept) => Vec::from_iter(kept.iter().copied()),
        None => definitions.uniforms.handles().collect(),
    };
    let read = stages.iter().flat_map(kept).map(|it| &definitions.uniforms[it]);
    let read: Vec<_> = read
        .filter(|it| it.shape.kind.is_resource() || it.shape.kind == UniformKind::Member)
        .collect();
    let has = |group| read.iter().any(|it| it.shape.group == group);
    interface.blocks.retain(|it| has(it.group));
    interface.resources.retain(|it| has(it.group));
    interface.samplers.retain(|it| has(it.group));
    interface.declared_groups.retain(|it| has(it.group));
    let resources = interface.resources.iter().map(|it| it.name.clone());
    let resources = resources.filter(|name| read.iter().any(|it| it.name.name() == &**name));
    let resources = resources.collect();

    let first = &definitions.shaders[stages[0].shader];
    for input in stages[0].kept.dropped_inputs.positions().filter(|_| first.stage == Stage::Vertex)
    {
        interface.vertex_inputs.retain(|it| *it.name != *first.inputs[input].name.name());
    }
    let mut buffers = Vec::new();
    for input in &mut interface.vertex_inputs {
        if buffers.last() != Some(&input.buffer) {
            buffers.push(input.buffer);
        }
        input.buffer = buffers.len() as u32 - 1;
    }
    interface.vertex_buffers =
        buffers.iter().map(|&slot| interface.vertex_buffers[slot as usize]).collect();

    let own = &variant.switches[variant.switches.len() - family.switches.len()..];
    let values = own.iter().map(|(_, value)| value.clone()).collect();
    let variant = Variant { family: family.clone(), values, resources, buffers };
    Interface { variant: Some(variant), ..interface }
}
