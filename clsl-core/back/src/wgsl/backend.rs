//! What wgpu asks of a program's modules, and their text.

use clsl_runtime::{
    Binding, BindingKind, ClipSpace, EntryPoint, PipelineKind, Stage, StageLimits, Stages,
    WgpuFeature,
};
use ir::passes::polyfill::{self, Polyfill};
use ir::passes::{self, WordStore, Words};

use super::hosted::Linkage;
use super::printer::{Printer, Text};
use super::resources::Resources;
use super::{control_flow, features, limits, meshes, rays, support, tables};
use crate::backend::{self, Backend, Error, Pass, Pipeline, Unit, stage_of};
use crate::text::calls::with_calls;

/// A program's code for wgpu.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wgsl {
    /// The WGSL source of all the stages. Each entry point is named after its stage.
    pub text: String,
    /// The bindings that the text declares, by group and then by number.
    pub bindings: Vec<Binding>,
    /// The optional features of a device that it needs.
    pub features: Vec<WgpuFeature>,
    /// The contents of the buffer of constant arrays. It is empty if there is no such binding.
    pub tables: Vec<u32>,
    /// The limits of a device that its stages need.
    pub limits: StageLimits,
    /// How the host's WGSL joins it, if it is functions with no entry point.
    pub linkage: Option<Linkage>,
}

impl Wgsl {
    /// Returns the WGSL for browsers, if it differs from the WGSL for native wgpu.
    pub fn browser_text(&self) -> Option<String> {
        let directives = WgpuFeature::browser_directives(&self.features);
        (!directives.is_empty()).then(|| directives.to_owned() + &self.text)
    }
}

const POLYFILLS: &[Polyfill] = &[
    // wgpu makes % an instruction that Vulkan leaves undefined for negative operands.
    polyfill::SIGNED_REMAINDER,
    polyfill::FLOAT_REMAINDER,
    polyfill::VECTOR_DIVISION,
    polyfill::UNSIGNED_NEGATION,
    polyfill::FLOAT_CLASS,
    polyfill::CARRY,
    polyfill::EXTENDED_PRODUCT,
    polyfill::SCALAR_GEOMETRY,
    polyfill::OUTER_PRODUCT,
    polyfill::INVERSE,
];

/// For WebGL2, wgpu 29 and 30 turn these into functions that GLSL ES 3.00 lacks.
const WEBGL2_POLYFILLS: &[Polyfill] = &[
    polyfill::INTEGER_SELECT,
    polyfill::BIT_COUNT,
    polyfill::FIND_BIT,
    polyfill::BIT_REVERSE,
    polyfill::FLOAT_FREXP,
    polyfill::BYTE_PACKING,
];

/// Whether the program draws with no storage, and so may be run on WebGL2.
fn may_run_on_webgl2(units: &[Unit], bindings: &[Binding]) -> bool {
    use BindingKind::{AtomicImage, Image, StorageBuffer, Tables};
    units.iter().all(|unit| stage_of(unit).pipeline() == PipelineKind::Graphics)
        && !bindings
            .iter()
            .any(|it| matches!(it.kind, StorageBuffer(_) | Image(..) | AtomicImage(..) | Tables))
}

pub struct Wgpu;

pub struct Bindings {
    resources: Resources,
    tables: Words,
    has_push_constants: bool,
    is_for_webgl2: bool,
    /// The prefix of a hosted text's names, and the names of its exports.
    hosted: Option<(String, Vec<ir::Name>)>,
}

impl Backend for Wgpu {
    type Bindings = Bindings;
    type Output = Wgsl;

    const CLIP_SPACE: ClipSpace = ClipSpace::YUp;
    const HAS_HOSTS: bool = true;
    const PREPARATION: &[Pass] = &[
        Pass::new(passes::asks_for_subgroup_ids, passes::line_up_workgroup),
        Pass::new(passes::has_messages, passes::drop_messages),
    ];

    fn bind(&self, units: &mut [Unit], pipeline: &Pipeline) -> Result<Bindings, Error> {
        units.iter().try_for_each(|unit| support::check_stage(unit))?;
        rays::check_groups(pipeline.shader_groups)?;
        meshes::require_payload(units);
        let stages = with_calls(units);
        stages.iter().try_for_each(|(module, calls)| support::check_as_written(module, calls))?;
        let mut resources = Resources::of(&stages, pipeline)?.conforming_to(pipeline.layout);

        let large: Vec<_> = units.iter().map(|unit| tables::too_large(unit)).collect();
        let readers = units.iter().zip(&large).filter(|(_, tables)| !tables.is_empty());
        let readers = readers.fold(Stages::default(), |all, (unit, _)| all.with(stage_of(unit)));
        let mut tables = Words::default();
        if let Some(Binding { group, number, .. }) = resources.bind_tables(readers, pipeline.layout)
        {
            for (unit, large) in units.iter_mut().zip(large) {
                passes::pack_tables(
                    unit.to_mut(),
                    &large,
                    &mut tables,
                    WordStore::Buffer(group.index(), number),
                );
            }
        }
        if let Some(hosting) = pipeline.hosting {
            resources.open_to_every_stage(&hosting)?;
        }
        let is_for_webgl2 = may_run_on_webgl2(units, &resources.bindings());
        if is_for_webgl2 {
            backend::polyfill_linear_inputs(units);
        }
        let has_push_constants = pipeline.has_push_constants;
        let hosted = pipeline.hosting.map(|it| (it.prefix.into(), it.exports.to_vec()));
        Ok(Bindings { resources, tables, has_push_constants, is_for_webgl2, hosted })
    }

    fn passes(&self, bindings: &Bindings) -> Vec<Pass> {
        vec![
            Pass::new(|it| !tables::non_finite(it).is_empty(), tables::pack_non_finite),
            Pass::new(passes::has_stuck_loops, passes::leave_stuck_loops),
            Pass::new(passes::has_early_discard, passes::defer_discard),
            Pass::new(control_flow::needs_reshaping, control_flow::reshape),
            match bindings.is_for_webgl2 {
                true => Pass::new(
                    |it| polyfill::is_needed(it, &[POLYFILLS, WEBGL2_POLYFILLS].concat()),
                    |it| polyfill::apply(it, &[POLYFILLS, WEBGL2_POLYFILLS].concat()),
                ),
                false => Pass::new(
                    |it| polyfill::is_needed(it, POLYFILLS),
                    |it| polyfill::apply(it, POLYFILLS),
                ),
            },
        ]
    }

    fn print(&self, units: &[Unit], bindings: Bindings) -> Result<Wgsl, Error> {
        let (Bindings { resources, tables, has_push_constants, hosted, .. }, stages) =
            (bindings, with_calls(units));
        stages.iter().try_for_each(|(module, calls)| support::check_sizes(module, calls))?;
        let fragment = stages.iter().map(|it| it.0).find(|it| it.stage == Some(Stage::Fragment));
        let mut text = Text::new();
        let linkage =
            hosted.map(|(prefix, names)| Linkage::of(&stages, &prefix, &names, &mut text));
        let linkage = linkage.transpose()?;
        for (module, calls) in stages.iter().filter(|(module, _)| module.is_hosted()) {
            Printer::new(module, calls, &resources, fragment, &mut text).declare_signatures();
        }
        let mut names = linkage.as_ref().map_or(&[][..], |it| &it.exports);
        let entry_points = EntryPoint::all(units.iter().map(|unit| stage_of(unit)));
        let entry_points: Vec<_> = entry_points.map(|name| name.to_string()).collect();
        entry_points.iter().for_each(|name| _ = text.reserve(name));
        for (position, (module, calls)) in stages.iter().enumerate() {
            let mut printer = Printer::new(module, calls, &resources, fragment, &mut text);
            (printer.position, printer.entry_point) = (position, &entry_points[position]);
            printer.exports = names.split_off(..module.exports.len()).unwrap_or_default();
            printer.print()?;
        }
        let mut features = resources.features();
        features.extend(has_push_constants.then_some(WgpuFeature::Immediates));
        features
            .extend(stages.iter().flat_map(|(module, calls)| features::of_stage(module, calls)));
        if [WgpuFeature::ExperimentalMeshShader, WgpuFeature::Multiview]
            .iter()
            .all(|it| features.contains(it))
        {
            features.push(WgpuFeature::ExperimentalMeshShaderMultiview);
        }
        features.sort();
        features.dedup();
        text.directives.extend(features.iter().filter_map(|&it| features::directive(it)));
        Ok(Wgsl {
            text: text.finish(),
            bindings: resources.bindings(),
            features,
            tables: tables.all,
            limits: limits::of_stages(&stages),
            linkage,
        })
    }
}
