//! What OpenGL and OpenGL ES ask of a program's modules, and their texts.

use std::collections::BTreeSet;

use clsl_runtime::{ClipSpace, GlslUniform, GlslVersion};
use ir::passes;
use ir::passes::polyfill::{self, Polyfill};
use ir::{BuiltIn, Interpolation, Module, Space, Stage};

use super::printer::{Printer, Program};
use super::slots::{Slot, Slots};
use super::support;
use crate::backend::{self, Backend, Error, Pass, Pipeline, Requirement, Target, Unit};
use crate::text::calls::with_calls;

/// A program's code for OpenGL or OpenGL ES.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glsl {
    /// The version of every text.
    pub version: GlslVersion,
    /// The text of each stage, in order.
    pub texts: Vec<String>,
    /// Where each block and resource is bound, by group and then by binding. The push constants
    /// come last.
    pub slots: Vec<Slot>,
    /// The plain uniforms that the texts declare for themselves.
    pub uniforms: Vec<GlslUniform>,
    /// The extensions that they require.
    pub extensions: Vec<&'static str>,
    /// How many clip distances the program writes.
    pub clip_distances: u32,
    /// Whether the fragment shader has an input that the provoking vertex gives.
    pub has_flat_inputs: bool,
}

const POLYFILLS: &[Polyfill] = &[
    // GLSL leaves % undefined for negative operands.
    polyfill::SIGNED_REMAINDER,
    polyfill::FLOAT_REMAINDER,
    polyfill::VECTOR_DIVISION,
    polyfill::DOUBLE_ROUNDING,
    polyfill::UNORDERED_CLAMP,
    polyfill::FLOAT_CLASS,
];

/// ES 3.10 has the packings, but gives them only medium precision.
const ES_POLYFILLS: &[Polyfill] = &[polyfill::MULTIPLY_ADD, polyfill::BYTE_PACKING];

const ES_300_POLYFILLS: &[Polyfill] = &[
    polyfill::BIT_COUNT,
    polyfill::FIND_BIT,
    polyfill::BIT_REVERSE,
    polyfill::FLOAT_FREXP,
    polyfill::CARRY,
    polyfill::EXTENDED_PRODUCT,
    polyfill::INTEGER_SELECT,
];

struct Gl {
    /// The newest version that the texts may have.
    newest: GlslVersion,
    /// Whether y runs up in the program's positions.
    is_y_up: bool,
    blue_first: Vec<u32>,
}

pub(crate) fn compile(target: Target, pipeline: &Pipeline) -> Result<Glsl, Error> {
    let newest = match target {
        Target::Gles if pipeline.requirements.contains(&Requirement::Gles30) => GlslVersion::Es300,
        Target::Gles => GlslVersion::Es310,
        _ => GlslVersion::Core450,
    };
    // The direction of y depends on what is drawn into, so the text turns it.
    let is_y_up = pipeline.clip_space != Some(ClipSpace::YDown);
    let gl = Gl { newest, is_y_up, blue_first: pipeline.blue_first.into() };
    backend::compile(&gl, &Pipeline { clip_space: None, ..*pipeline })
}

impl Backend for Gl {
    type Bindings = (GlslVersion, Slots);
    type Output = Glsl;

    const CLIP_SPACE: ClipSpace = ClipSpace::YUp;
    const PREPARATION: &[Pass] =
        &[Pass::always(passes::drop_messages), Pass::always(passes::switch_textures)];

    fn bind(&self, units: &mut [Unit], pipeline: &Pipeline) -> Result<Self::Bindings, Error> {
        if self.newest.is_es() {
            backend::polyfill_linear_inputs(units);
        }
        if pipeline
            .declared
            .iter()
            .any(|it| matches!(it.binding.kind, clsl_runtime::BindingKind::Length { .. }))
        {
            return backend::refuse(
                "an array of resources that has no fixed length",
                base::source::Span::NONE,
            );
        }
        let stages = with_calls(units);
        let slots = Slots::of(&stages, pipeline);
        let oldest = support::oldest_version(&stages, &slots, self.newest)?;
        Ok((if self.newest.is_es() { oldest } else { self.newest }, slots))
    }

    fn passes(&self, (version, _): &Self::Bindings) -> Vec<Pass> {
        let lacks_size = |it: &Module| {
            passes::may_give_points(it) && it.built_in(Space::Output, BuiltIn::PointSize).is_none()
        };
        vec![
            Pass::new(lacks_size, passes::size_points).for_positions(),
            Pass::always(passes::zero_shared),
            Pass::always(passes::leave_stuck_loops),
            Pass::always(passes::defer_discard),
            Pass::always(passes::split_wide_stores),
            Pass::always(passes::hold_doubles_as_words),
            Pass::new(passes::has_long_switches, passes::bisect_switches),
            Pass::new(passes::is_too_deep, passes::flatten),
            Pass::always(match version {
                GlslVersion::Es300 => {
                    |it| polyfill::apply(it, &[POLYFILLS, ES_POLYFILLS, ES_300_POLYFILLS].concat())
                }
                GlslVersion::Es310 => |it| polyfill::apply(it, &[POLYFILLS, ES_POLYFILLS].concat()),
                _ => |it| polyfill::apply(it, POLYFILLS),
            }),
        ]
    }

    fn print(&self, units: &[Unit], (version, slots): Self::Bindings) -> Result<Glsl, Error> {
        let stages = with_calls(units);
        stages.iter().try_for_each(|(module, calls)| support::check_sizes(module, calls))?;
        let mut program = Program::new(version, self.is_y_up, slots, &self.blue_first);
        let (mut texts, mut uniforms, mut extensions) =
            (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for (position, (module, calls)) in stages.iter().enumerate() {
            let next = stages.get(position + 1).map(|(next, _)| *next);
            let mut printer = Printer::new(module, calls, next, &mut program);
            texts.push(printer.print());
            uniforms.append(&mut printer.uniforms);
            extensions.append(&mut printer.extensions);
        }
        let modules = || stages.iter().map(|(module, _)| *module);
        Ok(Glsl {
            version,
            texts,
            slots: program.slots.into_list(),
            uniforms: Vec::from_iter(uniforms),
            extensions: Vec::from_iter(extensions),
            clip_distances: modules().filter_map(clip_distances).next_back().unwrap_or(0),
            has_flat_inputs: modules().any(has_flat_inputs),
        })
    }
}

fn clip_distances(module: &Module) -> Option<u32> {
    let output = module.built_in(Space::Output, BuiltIn::ClipDistances)?;
    module.types.part_count(module.globals[output].ty)
}

fn has_flat_inputs(module: &Module) -> bool {
    let mut inputs = module.globals.items().iter().filter(|it| it.space == Space::Input);
    module.stage == Some(Stage::Fragment)
        && inputs.any(|it| it.options.interpolation == Interpolation::Flat)
}
