//! Runs the back ends over a program's modules, which are verified.

use std::borrow::Cow;

use clsl_runtime::{Binding, BindingKind, Feature, Group, Stage, Stages, WgpuFeature};

use super::{ClipSpace, Interface};
use crate::diagnostic::{Diagnostic, Kind};
use crate::ir::{BuiltIn, Module, Space};
use crate::passes::{
    WordStore, Words, drop_messages, flatten, flip_y, has_messages, is_too_deep, leave_stuck_loops,
    may_give_points, pack_tables, packable_tables, size_points, stuck_loops,
};
use crate::source::Span;
use crate::spirv::{self, Profile};
use crate::target::{self, Target};
use crate::wgsl::{self, Declared, Wgsl};

/// A program's code, for each target that can express it.
#[derive(Clone, Debug)]
pub struct Code {
    /// The SPIR-V of each of the interface's stages.
    pub spirv: Vec<Vec<u32>>,
    /// The optional features of a Vulkan device that they need, in order.
    pub features: Vec<Feature>,
    /// The WGSL, or the refusal of what it can't express.
    pub wgsl: Result<Wgsl, Diagnostic>,
}

/// The code of both targets. The WGSL has the bindings of `layout` as far as can be; with none, it
/// is made only if the program requires it. An error has neither its definition nor its form yet.
pub(super) fn emit(
    interface: &Interface,
    modules: &[Module],
    layout: Option<&[Binding]>,
) -> Result<Code, Diagnostic> {
    target::Error::catching(modules, || translate(interface, modules, layout)).unwrap_or_else(
        |bug| Err(Diagnostic::error(Kind::Internal, interface.span, bug.to_string())),
    )
}

fn translate(
    interface: &Interface,
    modules: &[Module],
    layout: Option<&[Binding]>,
) -> Result<Code, Diagnostic> {
    let (mut spirv, mut features) = (Vec::new(), Vec::new());
    for mut module in facing(ClipSpace::YDown, interface, modules) {
        if module.debug_sources.is_none() && has_messages(&module) {
            drop_messages(module.to_mut());
        }
        if module.built_in(Space::Output, BuiltIn::PointSize).is_some() {
            features.push(Feature::LargePoints);
        } else if Some(module.stage) == placing_stage(modules) && may_give_points(&module) {
            size_points(module.to_mut());
        }
        let mut long = packable_tables(&module);
        long.retain(|&table| spirv::is_too_long(&module, module.globals[table].ty));
        if !long.is_empty() {
            pack_tables(module.to_mut(), &long, &mut Words::default(), WordStore::Table);
        }
        if !stuck_loops(&module).is_empty() {
            leave_stuck_loops(module.to_mut());
        }
        if is_too_deep(&module) {
            flatten(module.to_mut());
        }
        let binary = spirv::translate_verified(&module, &Profile::VULKAN)
            .map_err(|error| refusal(error, Target::Vulkan, interface))?;
        spirv.push(binary.words);
        features.extend(binary.features);
    }
    features.sort();
    features.dedup();

    let is_required = interface.required_targets.contains(&Target::Wgpu);
    let Some(layout) = layout.or(is_required.then_some(&[])) else {
        let unmade = Diagnostic::error(Kind::Unsupported, Span::NONE, "only SPIR-V was asked for.");
        return Ok(Code { spirv, features, wgsl: Err(unmade) });
    };
    let modules = facing(ClipSpace::YUp, interface, modules).map(Cow::into_owned).collect();
    let mut wgsl = wgsl::translate_into(modules, &interface.declared(), layout)
        .map_err(|error| refusal(error, Target::Wgpu, interface));
    // The layout has room for the push constants, and a game sets them, even if nothing reads them.
    if let (Ok(wgsl), Some(_)) = (&mut wgsl, &interface.push)
        && let Err(place) = wgsl.features.binary_search(&WgpuFeature::Immediates)
    {
        wgsl.features.insert(place, WgpuFeature::Immediates);
    }
    match wgsl {
        Err(mut refusal) if is_required => {
            let name = interface.name.to_uppercase();
            refusal.text += &format!(" Do without, or take :wgpu out of the :targets of {name}.");
            Err(refusal)
        }
        wgsl => Ok(Code { spirv, features, wgsl }),
    }
}

/// The last stage before the rasteriser.
fn placing_stage(modules: &[Module]) -> Option<Stage> {
    modules.iter().map(|module| module.stage).filter(|&stage| stage < Stage::Fragment).max()
}

/// The modules, giving positions in the clip space of an API.
fn facing<'m>(
    api: ClipSpace,
    interface: &Interface,
    modules: &'m [Module],
) -> impl Iterator<Item = Cow<'m, Module>> {
    let flipped = placing_stage(modules).filter(|_| api != interface.clip_space);
    modules.iter().map(move |module| {
        let mut module = Cow::Borrowed(module);
        if Some(module.stage) == flipped {
            flip_y(module.to_mut());
        }
        module
    })
}

fn refusal(error: target::Error, target: Target, interface: &Interface) -> Diagnostic {
    match error {
        target::Error::Unsupported { feature, span } => Diagnostic::error(
            Kind::Unsupported,
            if span == Span::NONE { interface.span } else { span },
            format!("the {target} target can't express {feature}."),
        ),
        bug => Diagnostic::error(Kind::Internal, interface.span, bug.to_string()),
    }
}

impl Interface {
    /// Every binding of every group for Vulkan, by group and then by number.
    pub fn bindings(&self) -> Vec<Binding> {
        let samplers = self.samplers.iter().map(|it| {
            Binding::new(
                it.group,
                it.binding,
                BindingKind::SharedSampler(it.kind),
                Stages::of(&it.stages),
            )
        });
        let mut all: Vec<_> = self.declared().iter().map(|it| it.binding).chain(samplers).collect();
        all.sort_by_key(|binding| (binding.group, binding.number));
        all
    }

    /// Whether `define-bind-group` lays `group` out.
    pub fn is_declared(&self, group: Group) -> bool {
        self.declared_groups.iter().any(|(each, _)| *each == group)
    }

    fn declared(&self) -> Vec<Declared> {
        let blocks = self.blocks.iter().map(|it| {
            let plain =
                Binding::new(it.group, 0, BindingKind::UniformBlock, Stages::of(&it.stages));
            (plain.with(None, it.is_dynamic), false, None)
        });
        let resources = self.resources.iter().map(|it| {
            let plain = Binding::new(it.group, it.binding, it.kind, Stages::of(&it.stages));
            (plain.with(it.count, it.is_dynamic), it.is_unfilterable, it.sampler.clone())
        });
        let declared = |(binding, is_unfilterable, sampler): (Binding, _, _)| Declared {
            binding,
            is_fixed: self.is_declared(binding.group),
            is_unfilterable,
            sampler,
        };
        blocks.chain(resources).map(declared).collect()
    }
}
