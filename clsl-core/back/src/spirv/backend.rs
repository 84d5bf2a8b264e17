//! What a profile of SPIR-V asks of a module, and its translation.

use base::arena::Handle;
use base::limits::CONSTRUCTED_PARTS;
use base::source::Span;
use clsl_runtime::{BindingKind, ClipSpace, Feature, PipelineKind, Stage};
use ir::passes::polyfill::{self, Polyfill};
use ir::passes::{self, WordStore, Words};
use ir::{BuiltIn, Global, Module, Space, Type};

use super::translator::Translator;
use super::{Binary, Profile, functions, guarantees};
use crate::backend::{self, Backend, Error, Pass, Pipeline, Unit};

const POLYFILLS: &[Polyfill] = &[
    polyfill::SIGNED_REMAINDER,
    polyfill::FLOAT_REMAINDER,
    polyfill::VECTOR_DIVISION,
    polyfill::DOUBLE_ROUNDING,
    polyfill::UNORDERED_CLAMP,
    polyfill::FLOAT_ATOMIC_SUBTRACTION,
];

const POLYFILL: Pass =
    Pass::new(|it| polyfill::is_needed(it, POLYFILLS), |it| polyfill::apply(it, POLYFILLS));

impl Profile<'_> {
    /// The passes that stand in for what its version lacks.
    fn passes_of_version(&self) -> impl Iterator<Item = Pass> {
        let all = [
            (self.minor_version < 6, Pass::new(passes::has_shared, passes::zero_shared)),
            (self.kills(), Pass::new(passes::has_early_discard, passes::defer_discard)),
            (self.minor_version < 4, Pass::always(passes::split_copies)),
        ];
        all.into_iter().filter_map(|(is_needed, pass)| is_needed.then_some(pass))
    }

    /// What must follow the polyfills, since they select too.
    fn last_pass(&self) -> Option<Pass> {
        let pass = Pass::always(|it| polyfill::apply(it, &[polyfill::WHOLE_VECTOR_SELECT]));
        (self.minor_version < 4).then_some(pass)
    }
}

/// What `module` has of the things whose extensions need SPIR-V 1.4, and where.
fn needs_1_4(module: &Module) -> Option<(&'static str, Span)> {
    let mut globals = module.globals.items().iter();
    match module.stage?.pipeline() {
        PipelineKind::Mesh => Some(("mesh and task shaders", Span::NONE)),
        PipelineKind::RayTracing => Some(("ray-tracing shaders", Span::NONE)),
        _ => Some(("ray queries", globals.find(|it| it.ty == Type::AccelerationStructure)?.span)),
    }
}

impl Backend for Profile<'_> {
    /// The features that each stage needs, of those that its code as it is printed does not show.
    type Bindings = Vec<Vec<Feature>>;
    type Output = Vec<Binary>;

    const CLIP_SPACE: ClipSpace = ClipSpace::YDown;
    const PREPARATION: &'static [Pass] = &[Pass::new(
        |it| it.debug_sources.is_none() && passes::has_messages(it),
        passes::drop_messages,
    )];

    fn bind(&self, units: &mut [Unit], pipeline: &Pipeline) -> Result<Self::Bindings, Error> {
        if let Some((feature, span)) =
            units.iter().find_map(|it| needs_1_4(it)).filter(|_| self.minor_version < 4)
        {
            return Err(Error::Unsupported {
                feature: format!("{feature}, which need Vulkan 1.2"),
                span,
            });
        }
        let of_layout = pipeline.declared.iter().flat_map(|it| match it.binding.kind {
            BindingKind::Length { .. } => {
                &[Feature::PartiallyBound, Feature::InlineUniformBlock][..]
            }
            BindingKind::AccelerationStructure => {
                &[Feature::AccelerationStructures, Feature::BufferDeviceAddress]
            }
            _ => &[],
        });
        let has_views =
            units.iter().any(|it| it.built_in(Space::Input, BuiltIn::ViewIndex).is_some());
        let of_stage = |unit: &Unit| {
            let of_views = match unit.stage {
                Some(Stage::Geometry) => Some(Feature::MultiviewGeometry),
                Some(Stage::TessellationEvaluation) => Some(Feature::MultiviewTessellation),
                Some(Stage::Mesh) => Some(Feature::MultiviewMesh),
                _ => None,
            };
            let own = [
                sizes_points(unit).then_some(Feature::LargePoints),
                of_views.filter(|_| has_views),
            ];
            own.into_iter().flatten().chain(of_layout.clone().copied()).collect()
        };
        Ok(units.iter().map(of_stage).collect())
    }

    fn passes(&self, _: &Self::Bindings) -> Vec<Pass> {
        let mut passes = vec![
            Pass::new(|it| !sizes_points(it) && passes::may_give_points(it), passes::size_points)
                .for_positions(),
            Pass::new(
                |it| !long_tables(it).is_empty(),
                |it| {
                    passes::pack_tables(
                        it,
                        &long_tables(it),
                        &mut Words::default(),
                        WordStore::Table,
                    )
                },
            ),
            Pass::new(passes::has_stuck_loops, passes::leave_stuck_loops),
        ];
        passes.extend(self.passes_of_version());
        passes.extend([
            Pass::new(passes::is_too_deep, passes::flatten),
            POLYFILL,
            // Only a module that can show the sign of a zero, or a NaN, pays for keeping them.
            Pass::new(
                |it| {
                    polyfill::is_needed(it, &[polyfill::ARITHMETIC_WITH_ZERO])
                        && guarantees::observed_floats(it).contains(&ir::Scalar::Float)
                },
                |it| polyfill::apply(it, &[polyfill::ARITHMETIC_WITH_ZERO]),
            ),
        ]);
        passes.extend(self.last_pass());
        passes
    }

    fn print(&self, units: &[Unit], features: Self::Bindings) -> Result<Vec<Binary>, Error> {
        let print = |(module, features): (&Unit, Vec<Feature>)| {
            let mut translator = Translator::new(module, self);
            translator.features = features;
            translator.declare_interface();
            for function in module.reached_functions() {
                functions::translate_function(&mut translator, function);
            }
            functions::define_kill(&mut translator);
            translator.decorate_coherent();
            if let Some(entry) = module.entry_point {
                translator.span = module.functions[entry].span;
                let main = functions::define_main(&mut translator, entry);
                translator.declare_entry_point(main);
            }
            translator.finish()
        };
        units.iter().zip(features).map(print).collect()
    }
}

/// Verifies `module` and translates it to SPIR-V, running only the polyfills and none of the
/// target's other passes. An invalid module is an [`Error::Internal`], because whatever produced it
/// has a bug.
pub fn translate(module: &Module) -> Result<Binary, Error> {
    ir::verify(module).map_err(|error| Error::internal(module, error))?;
    translate_verified(module, &Profile::VULKAN)
}

/// Translates a module that [`ir::verify`] has accepted. It may panic on any other.
pub fn translate_verified(module: &Module, profile: &Profile) -> Result<Binary, Error> {
    let mut units = [Unit::Borrowed(module)];
    backend::require_stages(&units)?;
    let passes = profile.passes_of_version().chain([POLYFILL]).chain(profile.last_pass());
    backend::run(&mut units, &Vec::from_iter(passes));
    Ok(profile.print(&units, vec![Vec::new()])?.swap_remove(0))
}

fn sizes_points(module: &Module) -> bool {
    module.built_in(Space::Output, BuiltIn::PointSize).is_some()
}

fn long_tables(module: &Module) -> Vec<Handle<Global>> {
    let mut tables = passes::packable_tables(module);
    tables.retain(|&table| is_too_long(module, module.globals[table].ty));
    tables
}

/// Whether `ty` has an array whose elements one instruction can't list.
fn is_too_long(module: &Module, ty: Type) -> bool {
    match ty {
        Type::Array(array) => {
            let ir::ArrayType { element, length } = module.types[array];
            length > Some(CONSTRUCTED_PARTS as u32) || is_too_long(module, element)
        }
        Type::Struct(of) => module.types[of].members.iter().any(|it| is_too_long(module, it.ty)),
        _ => false,
    }
}
