//! A program's stages: their locations, and whether each takes what the one before gives.

use clsl_runtime::VertexFormat;

use super::bindings::Bindings;
use super::{Interface, VertexInput};
use crate::arena::Handle;
use crate::check::{CheckedShader, Checker};
use crate::diagnostic::Kind;
use crate::expand::{self, Expander, Shader};
use crate::ir::{self, Domain, InputPrimitive, Scalar};
use crate::limits::LOCATIONS;
use crate::lower::{StagePlan, varyings};
use crate::reporter::{Refusable, all_of, counted, listed};
use crate::syntax::Datum;

/// A shader, checked by itself.
pub(super) struct Stage {
    pub shader: Handle<Shader>,
    checked: Refusable<CheckedShader>,
    /// The first location of each input.
    locations: Refusable<Vec<u32>>,
}

/// Checks every shader, in the order of their handles.
pub(super) fn check_shaders(checker: &mut Checker) -> Vec<Stage> {
    let handles = checker.expander.definitions.shaders.handles();
    let check = |shader: Handle<Shader>| {
        let checked = checker.check_shader(shader);
        let Expander { reporter, definitions, .. } = &mut checker.expander;
        reporter.definition = Some(definitions.shaders[shader].name.clone());
        let locations = input_locations(&mut checker.expander, shader);
        Stage {
            shader,
            locations,
            checked: checked.and_then(|checked| {
                outputs_fit(&mut checker.expander, shader, &checked).map(|()| checked)
            }),
        }
    };
    handles.map(check).collect()
}

fn input_locations(
    Expander { reporter, definitions, .. }: &mut Expander,
    shader: Handle<Shader>,
) -> Refusable<Vec<u32>> {
    let inputs = &definitions.shaders[shader].inputs;
    let mut taken: Vec<std::ops::Range<u32>> = Vec::new();
    for input in inputs {
        let first = input.location.or(taken.last().map(|last| last.end)).unwrap_or(0);
        let range =
            first..first.saturating_add(varyings::location_count(&definitions.types, input.ty));
        if range.end > LOCATIONS {
            let text = format!(
                "with {} the inputs pass the limit of {LOCATIONS} locations. Put large data in a uniform or a storage buffer.",
                input.name
            );
            return Err(reporter.error(Kind::Limit, &input.form, text));
        }
        if let Some((other, its)) = inputs
            .iter()
            .zip(&taken)
            .find(|(_, its)| its.start < range.end && range.start < its.end)
        {
            let text = format!(
                "{} and {} are both at location {}: {} takes {} from {}. Give one of them another :location.",
                other.name,
                input.name,
                its.start.max(range.start),
                other.name,
                counted(its.len(), "location"),
                its.start
            );
            return Err(reporter.error(Kind::Interface, &input.form, text));
        }
        taken.push(range);
    }
    Ok(taken.into_iter().map(|range| range.start).collect())
}

fn outputs_fit(
    Expander { reporter, definitions, .. }: &mut Expander,
    shader: Handle<Shader>,
    checked: &CheckedShader,
) -> Refusable<()> {
    if checked
        .outputs
        .iter()
        .map(|&ty| u64::from(varyings::location_count(&definitions.types, ty)))
        .sum::<u64>()
        > LOCATIONS.into()
    {
        let text = format!(
            "this shader's values pass the limit of {LOCATIONS} locations. Put large data in a uniform or a storage buffer."
        );
        return Err(reporter.error(Kind::Limit, &definitions.shaders[shader].form, text));
    }
    Ok(())
}

/// Checks each stage against the one before it. `named` has the forms that name them.
pub(super) fn check_neighbours(
    checker: &mut Checker,
    stages: &[&Stage],
    named: &[(Handle<Shader>, Datum)],
) -> Refusable<()> {
    let check = |(pair, (_, form)): (&[&Stage], &(_, Datum))| {
        let Expander { reporter, definitions, .. } = &checker.expander;
        let [before, after] = [pair[0], pair[1]].map(|stage| &definitions.shaders[stage.shader]);
        let [giver, taker] = [before, after]
            .map(|shader| format!("{}, at {},", shader.name, reporter.place(shader.form.span)));
        let given = &pair[0].checked.as_ref().map_err(|error| *error)?.outputs;
        let mut set = pair[0]
            .checked
            .iter()
            .flat_map(|checked| &checker.functions[checked.function].uses.outputs);
        if let Some((_, _, setter)) = set.next().filter(|_| after.stage != ir::Stage::Fragment) {
            let text = format!(
                "{giver} has {}, which counts only in the last stage before the fragment shader, and {taker} follows it. Move it to the last.",
                setter.brief()
            );
            return Err(checker.expander.reporter.error(Kind::Interface, form, text));
        }
        let taken: Vec<_> = after.inputs.iter().map(|input| input.ty).collect();
        let shown =
            |types: &[_]| listed(types.iter().map(|&ty| definitions.types.designator(ty)), "and");
        let text = match (
            before.options.output_vertices.zip(after.vertices_in),
            made_by(before).zip(after.options.input),
        ) {
            (Some((made, wanted)), _) if made != wanted => {
                format!(
                    "{giver} makes patches of {made} vertices, but {taker} takes patches of {wanted}. Make its :patch-size the other's :vertices."
                )
            }
            (_, Some((made, wanted))) if made != wanted => {
                format!("{giver} makes {made}, but {taker} takes {wanted}. Give it :input {made}.")
            }
            _ if *given == taken => return Ok(()),
            _ => {
                let position =
                    given.iter().zip(&taken).take_while(|(given, taken)| given == taken).count();
                let advice = match (given.get(position), after.inputs.get(position)) {
                    (Some(_), Some(input)) => format!(
                        "They go by position, not by name, and {} is the first that differs.",
                        input.name
                    ),
                    (None, Some(input)) => format!(
                        "Nothing is given for {}: add it to the values, after the position.",
                        input.name
                    ),
                    _ => format!(
                        "Add an input to {} for each value, even one that it does not read.",
                        after.name
                    ),
                };
                format!(
                    "{giver} passes on {} after the position, but {taker} takes {}. {advice}",
                    shown(given),
                    shown(&taken)
                )
            }
        };
        Err(checker.expander.reporter.error(Kind::Interface, form, text))
    };
    all_of(stages.windows(2).zip(&named[1..]).map(check)).map(drop)
}

/// The primitives that `shader` makes, if it is a tessellation evaluation shader.
fn made_by(shader: &Shader) -> Option<InputPrimitive> {
    (shader.stage == ir::Stage::TessellationEvaluation).then_some(match shader.options.domain {
        _ if shader.options.point_mode => InputPrimitive::Points,
        Some(Domain::Isolines) => InputPrimitive::Lines,
        _ => InputPrimitive::Triangles,
    })
}

/// What lowering needs of `stage`, which is one of `stages`.
pub(super) fn plan<'a>(
    checker: &'a Checker,
    stage: &'a Stage,
    stages: &[&Stage],
) -> Refusable<StagePlan<'a>> {
    let shaders = &checker.expander.definitions.shaders;
    let fragment = stages
        .last()
        .filter(|last| shaders[last.shader].stage == ir::Stage::Fragment)
        .and_then(|last| last.checked.as_ref().ok());
    let uses = fragment.map(|checked| &checker.functions[checked.function].uses);
    Ok(StagePlan {
        shader: &shaders[stage.shader],
        checked: stage.checked.as_ref().map_err(|error| *error)?,
        locations: stage.locations.clone()?,
        passes_primitive_id: uses.is_some_and(|uses| {
            uses.restrictions.iter().any(|each| each.what == ir::BuiltIn::PrimitiveId.name())
        }),
    })
}

pub(super) fn interface(
    checker: &Checker,
    program: &expand::Program,
    stages: &[&Stage],
    bindings: &Bindings,
) -> Refusable<Interface> {
    let definitions = &checker.expander.definitions;
    let shaders: Vec<_> = stages.iter().map(|stage| &definitions.shaders[stage.shader]).collect();
    let of = |wanted| shaders.iter().find(|shader| shader.stage == wanted);
    let mut vertex_inputs = Vec::new();
    if let Some(shader) = of(ir::Stage::Vertex) {
        for (input, &location) in
            shader.inputs.iter().zip(stages[0].locations.as_ref().map_err(|error| *error)?)
        {
            let formats = varyings::leaves(&definitions.types, input.ty, "", None, None)
                .iter()
                .map(|leaf| format(leaf.scalar, leaf.width))
                .collect();
            vertex_inputs.push(VertexInput {
                name: input.name.shared_name(),
                ty: input.ty,
                location,
                formats,
                offset: 0,
                span: input.form.span,
            });
        }
    }
    vertex_inputs.sort_by_key(|input| input.location);
    vertex_inputs.iter_mut().fold(0, |offset, input| {
        input.offset = offset;
        offset + input.formats.iter().map(|format| format.size()).sum::<u32>()
    });
    Ok(Interface {
        name: program.name.shared_name(),
        documentation: program.documentation.clone(),
        span: program.form.span,
        stages: shaders.iter().map(|shader| (shader.stage, shader.name.shared_name())).collect(),
        workgroup_size: shaders[0].options.workgroup_size,
        patch_size: of(ir::Stage::TessellationControl).and_then(|shader| shader.vertices_in),
        vertex_inputs,
        blocks: bindings.blocks.clone(),
        resources: bindings.resources.clone(),
        clip_space: program.clip_space,
        required_targets: program.targets.clone(),
    })
}

fn format(scalar: Scalar, width: u8) -> VertexFormat {
    use VertexFormat::*;
    let formats = match scalar {
        Scalar::Int => [Sint32, Sint32x2, Sint32x3, Sint32x4],
        Scalar::Uint => [Uint32, Uint32x2, Uint32x3, Uint32x4],
        _ => [Float32, Float32x2, Float32x3, Float32x4],
    };
    formats[usize::from(width) - 1]
}
