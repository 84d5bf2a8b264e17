//! A program's stages: their locations, and whether each takes what the one before gives.

use super::bindings::Bindings;
use super::linker::{Kept, LinkedShader, Linker};
use super::{divergence, vertices};
use crate::lower::{self, BindingMap, Lowered, StagePlan, varyings};
use crate::{ClipSpace, Interface};
use back::target::{self, Requirement};
use base::arena::Handle;
use base::diagnostic::Diagnostic;
use base::diagnostic::Kind;
use base::limits::{LOCATIONS, STAGE_INSTRUCTIONS};
use base::reporter::{Budget, Refusable, Reporter, all_of, counted, listed};
use base::source::Span;
use base::syntax::{Datum, Symbol};
use clsl_runtime::PipelineKind;
use front::check::CheckedShader;
use front::expand::{self, Shader};
use front::types::Ty;
use ir::{Domain, InputPrimitive};

/// The most bytes of a task shader's payload that every device allows.
const TASK_PAYLOAD_BYTES: u32 = 16_384;

/// Every shader with its locations, in the order of their handles.
pub(super) fn locate_shaders(linker: &mut Linker) -> Vec<LinkedShader> {
    let handles = linker.definitions.shaders.handles().take(linker.analysis.shaders.len());
    let check = |shader: Handle<Shader>| {
        let checked = linker.analysis.shaders[shader.index()].clone();
        let Linker { reporter, definitions, .. } = &mut *linker;
        reporter.definition = Some(definitions.shaders[shader].name.clone());
        let locations = input_locations(linker, shader);
        LinkedShader {
            shader,
            locations,
            kept: Kept::default(),
            checked: checked
                .and_then(|checked| outputs_fit(linker, shader, &checked).map(|()| checked)),
        }
    };
    handles.map(check).collect()
}

fn input_locations(
    Linker { reporter, definitions, .. }: &mut Linker,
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
                "with {} the inputs exceed the limit of {LOCATIONS} locations. Put large data in a \
                 uniform or a storage buffer.",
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
                "{} and {} are both at location {}: {} takes {} from {}. Give one of them another \
                 :location.",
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
    Linker { reporter, definitions, .. }: &mut Linker,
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
            "this shader's outputs exceed the limit of {LOCATIONS} locations. Put large data in a \
             uniform or a storage buffer."
        );
        return Err(reporter.error(Kind::Limit, &definitions.shaders[shader].form, text));
    }
    Ok(())
}

/// Checks each stage against the one before it. `named` has the forms that name them.
pub(super) fn check_neighbours(
    linker: &mut Linker,
    stages: &[&LinkedShader],
    named: &[(Handle<Shader>, Datum)],
) -> Refusable<()> {
    match linker.definitions.shaders[stages[0].shader].stage.pipeline() {
        PipelineKind::RayTracing => return Ok(()),
        PipelineKind::Mesh => check_payloads(linker, stages)?,
        _ => {}
    }
    let check = |(pair, (_, form)): (&[&LinkedShader], &(_, Datum))| {
        let Linker { analysis, definitions, reporter } = linker;
        let [before, after] = [pair[0], pair[1]].map(|stage| &definitions.shaders[stage.shader]);
        let (giver, taker) = (&before.name, &after.name);
        let mut refuse = |text| {
            let label = |error: Diagnostic, shader: &Shader| {
                error.labelled(shader.form.span, format!("{} is defined here", shader.name))
            };
            Err(reporter
                .error_with(Kind::Interface, form, text, &|it| label(label(it, before), after)))
        };
        definitions.functions[after.function].refused.map_or(Ok(()), Err)?;
        let given = &pair[0].checked.as_ref().map_err(|error| *error)?.outputs;
        let mut set = pair[0]
            .checked
            .iter()
            .flat_map(|checked| &analysis.functions[checked.function].uses.outputs);
        if let Some((_, _, setter)) = set.next().filter(|_| after.stage != ir::Stage::Fragment) {
            let text = format!(
                "{giver} has {}, which only takes effect in the last stage before the fragment \
                 shader, but {taker} comes after it. Move it to the last stage.",
                setter.brief()
            );
            return refuse(text);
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
                    "{giver} outputs patches of {made} vertices, but {taker} takes patches of \
                     {wanted}. Its :patch-size must equal the other shader's :vertices."
                )
            }
            (_, Some((made, wanted))) if made != wanted => {
                format!(
                    "{giver} outputs {made}, but {taker} takes {wanted}. Give it :input {made}."
                )
            }
            _ if *given == taken => return Ok(()),
            _ => {
                let position =
                    given.iter().zip(&taken).take_while(|(given, taken)| given == taken).count();
                let advice = match (given.get(position), after.inputs.get(position)) {
                    (Some(_), Some(input)) => format!(
                        "They are matched by position, not by name, and {} is the first that \
                         differs.",
                        input.name
                    ),
                    (None, Some(input)) => format!(
                        "Nothing is passed for {}: add it to the returned values, after the \
                         position.",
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
        refuse(text)
    };
    all_of(stages.windows(2).zip(&named[1..]).map(check)).map(drop)
}

/// Checks that a mesh shader takes the payload that its task shader gives.
fn check_payloads(linker: &mut Linker, stages: &[&LinkedShader]) -> Refusable<()> {
    let definitions = linker.definitions;
    let of = |wanted| {
        stages.iter().map(|it| &definitions.shaders[it.shader]).find(|it| it.stage == wanted)
    };
    let (task, Some(mesh)) = (of(ir::Stage::Task), of(ir::Stage::Mesh)) else { return Ok(()) };
    all_of(
        task.iter()
            .chain([&mesh])
            .map(|it| definitions.functions[it.function].refused.map_or(Ok(()), Err)),
    )?;
    let checked = stages
        .iter()
        .filter(|it| definitions.shaders[it.shader].stage == ir::Stage::Mesh)
        .flat_map(|it| &it.checked);
    let mut used = checked.flat_map(|it| &linker.analysis.functions[it.function].uses.restrictions);
    if let Some(read) = used.find(|it| it.what == "draw-index").filter(|_| task.is_some()) {
        let text = "after a task shader, a mesh shader has no DRAW-INDEX. Read it in the task \
                    shader, and pass it in the payload.";
        return Err(linker.reporter.error(Kind::Stage, &read.form, text));
    }
    let (given, taken) = (task.and_then(|it| it.payload.as_ref()), mesh.payload.as_ref());
    let shown = |payload: Option<&(Ty, _)>| {
        payload.map_or("no payload".into(), |it| {
            format!("a payload of type {}", definitions.types.designator(it.0))
        })
    };
    let text = match (task, taken) {
        (None, Some(_)) => format!(
            "{} takes a payload, but the program has no :task shader to give it one.",
            mesh.name
        ),
        (Some(task), _) if given.map(|it| it.0) != taken.map(|it| it.0) => format!(
            "{} gives {}, but {} takes {}. Declare the same type after &payload in both.",
            task.name,
            shown(given),
            mesh.name,
            shown(taken)
        ),
        (_, Some((ty, form))) if super::rays::size_of(linker, *ty) > TASK_PAYLOAD_BYTES => {
            let text = format!(
                "this payload exceeds the limit of {TASK_PAYLOAD_BYTES} bytes. Pass indices into a \
                 storage buffer instead."
            );
            return Err(linker.reporter.error(Kind::Limit, form, text));
        }
        _ => return Ok(()),
    };
    Err(linker.reporter.error(Kind::Interface, taken.map_or(&mesh.form, |it| &it.1), text))
}

/// The primitives that `shader` makes, if it is a tessellation evaluation shader.
fn made_by(shader: &Shader) -> Option<InputPrimitive> {
    (shader.stage == ir::Stage::TessellationEvaluation).then_some(match shader.options.domain {
        _ if shader.options.point_mode => InputPrimitive::Points,
        Some(Domain::Isolines) => InputPrimitive::Lines,
        _ => InputPrimitive::Triangles,
    })
}

/// The IR of `stage`, which is one of `stages`, if it is within the limits.
pub(super) fn lower(
    linker: &mut Linker,
    binding_map: &BindingMap,
    stage: &LinkedShader,
    stages: &[&LinkedShader],
) -> Refusable<Lowered> {
    linker.reporter.proceed()?;
    let lowered =
        lower::shader(linker.analysis, binding_map, &plan(linker.analysis, stage, stages)?);
    let Linker { reporter, definitions, .. } = &mut *linker;
    within_limits(reporter, &lowered, &definitions.shaders[stage.shader].form).map(|()| lowered)
}

/// The module of `lowered`, the code of the form at `span`, once it is simplified, verified and
/// uniform enough.
pub(super) fn verified(
    reporter: &mut Reporter,
    mut lowered: Lowered,
    span: Span,
) -> Refusable<ir::Module> {
    super::derivatives::report(reporter, &lowered.undifferentiable)?;
    ir::passes::merge_common_subexpressions(&mut lowered.module);
    ir::passes::remove_dead_code(&mut lowered.module);
    let module = &lowered.module;
    have_samplers(reporter, module)?;
    let outcome =
        ir::verify(module).map_err(|error| target::Error::internal(module, error)).and_then(|()| {
            target::Error::catching(std::slice::from_ref(module), || {
                divergence::report(reporter, &lowered)
            })
        });
    outcome
        .map_err(|bug| reporter.add(Diagnostic::error(Kind::Internal, span, bug.to_string())))??;
    Ok(lowered.module)
}

/// Refuses sampling a texture that has no sampler. A function takes such textures and others alike,
/// so the checker can't tell.
fn have_samplers(reporter: &mut Reporter, module: &ir::Module) -> Refusable<()> {
    if !module.globals.iter().any(|(_, global)| global.options.separate) {
        return Ok(());
    }
    let reads = module.functions.iter().flat_map(|(_, function)| {
        let all = function.statements().map(|(_, read)| read);
        all.filter_map(|read| Some((module.lacks_sampler(function, read)?, read.span)))
    });
    let refusals = reads.map(|(texture, span)| {
        let text = format!(
            "the texture {} is declared with :sampler nil, so it has no sampler of its own. Give \
             one here with :sampler.",
            texture.name.to_uppercase()
        );
        Err::<(), _>(reporter.add(Diagnostic::error(Kind::Interface, span, text)))
    });
    base::reporter::all_of(refusals).map(drop)
}

/// Refuses `form` if lowering it stopped at the limit, or the compilation has no room for it.
pub(super) fn within_limits(
    reporter: &mut Reporter,
    lowered: &Lowered,
    form: &Datum,
) -> Refusable<()> {
    if lowered.instructions > STAGE_INSTRUCTIONS {
        let text = format!(
            "this compiles to more than the limit of {STAGE_INSTRUCTIONS} instructions. A function \
             is compiled again for each combination of textures and arrays that is passed to it."
        );
        let error = reporter.error(Kind::Limit, form, text);
        return Err(reporter.stop(error));
    }
    reporter.spend(Budget::Instructions, lowered.instructions, form)
}

fn plan<'a>(
    analysis: &'a front::check::Analysis,
    stage: &'a LinkedShader,
    stages: &[&LinkedShader],
) -> Refusable<StagePlan<'a>> {
    let shaders = &analysis.definitions.shaders;
    let fragment = stages
        .last()
        .filter(|last| shaders[last.shader].stage == ir::Stage::Fragment)
        .and_then(|last| last.checked.as_ref().ok());
    let uses = fragment.map(|checked| &analysis.functions[checked.function].uses);
    Ok(StagePlan {
        shader: &shaders[stage.shader],
        checked: stage.checked.as_ref().map_err(|error| *error)?,
        locations: stage.locations.clone()?,
        dropped_inputs: stage.kept.dropped_inputs,
        dropped_values: stage.kept.dropped_values,
        primitive_inputs: stages
            .iter()
            .filter_map(|it| it.checked.as_ref().ok())
            .map(|it| it.primitive_outputs)
            .sum(),
        passes_primitive_id: uses.is_some_and(|uses| uses.reads_primitive_id),
    })
}

pub(super) fn interface(
    linker: &mut Linker,
    program: &expand::Program,
    stages: &[&LinkedShader],
    bindings: &Bindings,
) -> Refusable<Interface> {
    let Linker { reporter, definitions, .. } = &mut *linker;
    let shaders: Vec<_> = stages.iter().map(|stage| &definitions.shaders[stage.shader]).collect();
    let of = |wanted| shaders.iter().find(|shader| shader.stage == wanted);
    let mut inputs = Vec::new();
    if let Some(shader) = of(ir::Stage::Vertex) {
        let located = shader.inputs.iter().zip(stages[0].locations.clone()?).enumerate();
        inputs.extend(
            located
                .filter(|&(position, _)| !stages[0].kept.dropped_inputs.has(position))
                .map(|(_, it)| it),
        );
    }
    let (vertex_inputs, vertex_buffers) = vertices::lay_out(reporter, &definitions.types, &inputs)?;
    Ok(Interface {
        stages: shaders.iter().map(|shader| (shader.stage, shader.name.shared_name())).collect(),
        workgroup_size: shaders[0].options.workgroup_size,
        workgroup_constants: (shaders[0].workgroup_constants)
            .map(|side| Some(definitions.uniforms[side?].name.shared_name())),
        patch_size: of(ir::Stage::TessellationControl).and_then(|shader| shader.vertices_in),
        vertex_inputs,
        vertex_buffers,
        clip_space: program.clip_space,
        required_targets: all_of(
            program.targets.iter().map(|name| expand::choice(reporter, name, Requirement::ALL)),
        )?,
        ..without_stages(&program.name, &program.form, &program.documentation, bindings)
    })
}

/// The interface of `bindings` alone, which is all that a declared group has.
pub(super) fn without_stages(
    name: &Symbol,
    form: &Datum,
    documentation: &Option<String>,
    bindings: &Bindings,
) -> Interface {
    Interface {
        name: name.shared_name(),
        documentation: documentation.clone(),
        span: form.span,
        stages: Vec::new(),
        workgroup_size: None,
        workgroup_constants: Default::default(),
        patch_size: None,
        shader_table: bindings.shader_table.clone(),
        vertex_inputs: Vec::new(),
        vertex_buffers: Vec::new(),
        blocks: bindings.blocks.clone(),
        resources: bindings.resources.clone(),
        samplers: bindings.samplers.clone(),
        declared_groups: bindings.declared_groups.clone(),
        push: bindings.push.clone(),
        constants: bindings.constants.clone(),
        clip_space: ClipSpace::YDown,
        required_targets: Vec::new(),
        variant: None,
        exports: None,
    }
}
