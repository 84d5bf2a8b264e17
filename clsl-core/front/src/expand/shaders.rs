//! `define-shader`.

use crate::types::Data;
use clsl_runtime::{PipelineKind, Stage};

use super::namespace::{Definer, Definition, Space};

use super::scope::Meaning;
use super::{Expander, FunctionKind, Input, Shader, Uniform, Variable};
use crate::types::{Element, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::{Refusable, all_of};

use base::syntax::{Datum, Symbol};
use ir::{DepthChange, Domain, InputPrimitive, OutputPrimitive, Spacing, StageOptions, Winding};

/// The most vertices of a patch, and invocations of a geometry shader, that every device allows.
const MOST_IN_A_PATCH: u32 = 32;

/// The most invocations in the workgroup of a task or mesh shader that every device allows.
const MOST_MESH_INVOCATIONS: u32 = 128;

/// Likewise, the most vertices or primitives that a mesh shader outputs.
const MOST_IN_A_MESH: u32 = 256;

const WITH_PAYLOADS: [Stage; 6] =
    [Stage::Task, Stage::Mesh, Stage::AnyHit, Stage::ClosestHit, Stage::Miss, Stage::Callable];

/// What a shader's stage designator says.
struct Heading {
    stage: Stage,
    options: StageOptions,
    workgroup_constants: [Option<Handle<Uniform>>; 3],
    vertices_in: Option<u32>,
}

#[derive(Default)]
struct Parameters {
    variables: Vec<Handle<Variable>>,
    inputs: Vec<Input>,
    shared: Vec<Handle<Variable>>,
    payload: Option<(Handle<Variable>, Ty, Datum)>,
    uniforms: Vec<Handle<Uniform>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Inputs,
    Uniforms,
    Shared,
    Payload,
}

impl Expander<'_> {
    pub(super) fn define_shader(
        &mut self,
        name: &Symbol,
        form: &Datum,
    ) -> Refusable<Handle<Shader>> {
        let Some([_, written_name, designator, lambda_list, body @ ..]) = form.list() else {
            return Err(self.malformed(
                form,
                "write (define-shader name stage (parameter ...) form ...), where stage is a \
                 keyword such as :vertex or :fragment.",
            ));
        };
        let heading = self.heading(designator)?;
        let mut parameters = Parameters::default();
        // A shader need give no value, so a string alone is its documentation.
        let body = if matches!(body, [only] if only.string().is_some()) { &[] } else { body };
        let function = self.function_of((name, FunctionKind::Shader), body, form, |expander| {
            expander.body.uniforms.extend(heading.workgroup_constants.iter().flatten());
            expander.shader_parameters(lambda_list, &heading, &mut parameters)?;
            Ok(parameters
                .variables
                .iter()
                .chain(&parameters.shared)
                .chain(parameters.payload.iter().map(|it| &it.0))
                .copied()
                .map(super::Parameter::required)
                .collect())
        });
        self.definitions.recovered = self.definitions.recovered.or(function.refused);
        let function = self.definitions.functions.add(function);
        let (
            Heading { stage, options, workgroup_constants, vertices_in },
            Parameters { inputs, uniforms, payload, .. },
        ) = (heading, parameters);
        let (name, form) = (name.clone(), written_name.clone());
        Ok(self.definitions.shaders.add(Shader {
            name,
            form,
            stage,
            options,
            workgroup_constants,
            vertices_in,
            payload: payload.map(|(_, ty, form)| (ty, form)),
            function,
            inputs,
            uniforms,
        }))
    }

    fn heading(&mut self, designator: &Datum) -> Refusable<Heading> {
        let (keyword, items) =
            designator.list().and_then(<[_]>::split_first).unwrap_or((designator, &[]));
        let stage = self.choice(Some(keyword), Stage::ALL)?.unwrap_or(Stage::Vertex);
        let (owner, mut workgroup_constants) = (format!("a {stage} shader"), [None; 3]);
        let missing = |expander: &mut Self, example: &str| {
            let text =
                format!("{owner} needs its options: write its stage as ({stage} {example}).");
            expander.malformed(designator, text)
        };
        let mut options = StageOptions::default();
        let mut vertices_in = None;
        match stage {
            Stage::Vertex => {
                let [invariant] = self.options(items, ["invariant"], &owner)?;
                options.invariant = self.flag(invariant)?;
            }
            Stage::Fragment => {
                let [early, dual, depth] =
                    self.options(items, ["early-fragment-tests", "dual-source", "depth"], &owner)?;
                options.depth = self.choice(depth, DepthChange::ALL)?;
                (options.early_fragment_tests, options.dual_source) =
                    (self.flag(early)?, self.flag(dual)?);
                if let Some(depth) = depth.filter(|_| options.early_fragment_tests) {
                    let text = "with :early-fragment-tests the shader can't set the depth, so \
                                :depth has nothing to restrict. Remove one of them.";
                    return Err(self.malformed(depth, text));
                }
            }
            Stage::Compute => {
                let [Some(size)] = self.options(items, ["workgroup-size"], &owner)? else {
                    return Err(missing(self, ":workgroup-size (64)"));
                };
                options.workgroup_size = Some(self.workgroup_size(size, &mut workgroup_constants)?);
            }
            Stage::Task => {
                let [Some(size)] = self.options(items, ["workgroup-size"], &owner)? else {
                    return Err(missing(self, ":workgroup-size (32)"));
                };
                options.workgroup_size = Some(self.mesh_workgroup_size(size)?);
            }
            Stage::Mesh => {
                let known =
                    ["workgroup-size", "max-vertices", "max-primitives", "output", "invariant"];
                let [Some(size), Some(vertices), Some(primitives), output, invariant] =
                    self.options(items, known, &owner)?
                else {
                    return Err(missing(
                        self,
                        ":workgroup-size (32) :max-vertices 64 :max-primitives 124",
                    ));
                };
                options.workgroup_size = Some(self.mesh_workgroup_size(size)?);
                options.max_vertices =
                    Some(self.size(vertices, 1..=MOST_IN_A_MESH, ":max-vertices")?);
                options.max_primitives =
                    Some(self.size(primitives, 1..=MOST_IN_A_MESH, ":max-primitives")?);
                options.output = self
                    .choice(output, OutputPrimitive::LISTS)?
                    .or(Some(OutputPrimitive::Triangles));
                options.invariant = self.flag(invariant)?;
            }
            Stage::RayGeneration
            | Stage::Intersection
            | Stage::AnyHit
            | Stage::ClosestHit
            | Stage::Miss
            | Stage::Callable => _ = self.options(items, [], &owner)?,
            Stage::TessellationControl => {
                let [Some(patch), Some(made)] =
                    self.options(items, ["patch-size", "vertices"], &owner)?
                else {
                    return Err(missing(self, ":patch-size 3 :vertices 3"));
                };
                vertices_in = Some(self.whole_number(patch, 1..=MOST_IN_A_PATCH, ":patch-size")?);
                options.output_vertices =
                    Some(self.whole_number(made, 1..=MOST_IN_A_PATCH, ":vertices")?);
            }
            Stage::TessellationEvaluation => {
                let known =
                    ["patch-size", "domain", "spacing", "winding", "point-mode", "invariant"];
                let [Some(patch), domain, spacing, winding, point_mode, invariant] =
                    self.options(items, known, &owner)?
                else {
                    return Err(missing(self, ":patch-size 3"));
                };
                vertices_in = Some(self.whole_number(patch, 1..=MOST_IN_A_PATCH, ":patch-size")?);
                options.domain = self.choice(domain, Domain::ALL)?;
                options.spacing = self.choice(spacing, Spacing::ALL)?;
                options.winding = self.choice(winding, Winding::ALL)?;
                (options.point_mode, options.invariant) =
                    (self.flag(point_mode)?, self.flag(invariant)?);
            }
            Stage::Geometry => {
                let known = ["input", "output", "max-vertices", "invocations", "invariant"];
                let [input @ Some(_), output @ Some(_), Some(most), invocations, invariant] =
                    self.options(items, known, &owner)?
                else {
                    return Err(missing(
                        self,
                        ":input :triangles :output :line-strip :max-vertices 4",
                    ));
                };
                options.input = self.choice(input, InputPrimitive::ALL)?;
                options.output = self.choice(output, OutputPrimitive::STRIPS)?;
                options.max_vertices = Some(self.whole_number(most, 1..=1024, ":max-vertices")?);
                options.invocations = invocations
                    .map(|count| self.whole_number(count, 1..=MOST_IN_A_PATCH, ":invocations"))
                    .transpose()?;
                options.invariant = self.flag(invariant)?;
                vertices_in = options.input.map(InputPrimitive::vertices);
            }
        }
        Ok(Heading { stage, options, workgroup_constants, vertices_in })
    }

    fn workgroup_size(
        &mut self,
        written: &Datum,
        constants: &mut [Option<Handle<Uniform>>; 3],
    ) -> Refusable<[u32; 3]> {
        let sides = written.list().unwrap_or(std::slice::from_ref(written));
        if !(1..=3).contains(&sides.len()) {
            let text = ":workgroup-size takes one to three sizes, as in (64) or (8 8).";
            return Err(self.malformed(written, text));
        }
        let mut size = [1; 3];
        for (axis, written) in sides.iter().enumerate() {
            (constants[axis], size[axis]) = match self.specialized_side(written)? {
                Some((constant, default)) => (Some(constant), default),
                None => (
                    None,
                    self.size(written, 1..=limits::WORKGROUP_INVOCATIONS, "a workgroup's size")?,
                ),
            };
        }
        if size.iter().map(|&side| u128::from(side)).product::<u128>()
            > limits::WORKGROUP_INVOCATIONS.into()
        {
            let text = format!(
                "this workgroup has more invocations than the limit of {}. Dispatch more \
                 workgroups instead.",
                limits::WORKGROUP_INVOCATIONS
            );
            return Err(self.reporter.error(Kind::Limit, written, text));
        }
        Ok(size)
    }

    fn mesh_workgroup_size(&mut self, written: &Datum) -> Refusable<[u32; 3]> {
        let mut constants = [None; 3];
        let size = self.workgroup_size(written, &mut constants)?;
        if constants != [None; 3] || size.iter().product::<u32>() > MOST_MESH_INVOCATIONS {
            let text = format!(
                "the workgroup of a task or mesh shader has at most {MOST_MESH_INVOCATIONS} \
                 invocations, and no specialization constant can give its size."
            );
            return Err(self.reporter.error(Kind::Limit, written, text));
        }
        Ok(size)
    }

    /// The specialization constant that `written` names, if it does, and its default.
    fn specialized_side(&mut self, written: &Datum) -> Refusable<Option<(Handle<Uniform>, u32)>> {
        let Some(name) = written.symbol() else { return Ok(None) };
        let global = self.global(Space::Variable, name, written)?;
        let global = global.filter(|&it| self.names.globals[it].definer == Definer::Specialization);
        let Some(Definition::Uniform(constant)) =
            global.map(|it| self.demand(it, written)).transpose()?
        else {
            return Ok(None);
        };
        match &self.definitions.uniforms[constant] {
            Uniform { shape, value: Some(Data::Number(default @ 1.0..)), .. }
                if shape.ty == Ty::UINT =>
            {
                Ok(Some((constant, *default as u32)))
            }
            _ => {
                let text = format!(
                    "to be a workgroup's size, {name} must be defined with :type :uint, and its \
                     default must be at least 1."
                );
                Err(self.reporter.error(Kind::Type, written, text))
            }
        }
    }

    fn shader_parameters(
        &mut self,
        lambda_list: &Datum,
        heading: &Heading,
        into: &mut Parameters,
    ) -> Refusable<()> {
        let mut section = Section::Inputs;
        let items = self.lambda_list(lambda_list)?;
        let declared = items.iter().map(|item| {
            match item.symbol().map(Symbol::name) {
                Some("&uniform") => section = Section::Uniforms,
                Some("&shared") if Stage::WITH_WORKGROUPS.contains(&heading.stage) => {
                    section = Section::Shared
                }
                Some("&payload") if WITH_PAYLOADS.contains(&heading.stage) => {
                    section = Section::Payload
                }
                Some(marker) if marker.starts_with('&') => {
                    section = Section::Uniforms;
                    let text = format!(
                        "{item} is not allowed here: a shader's inputs come first, then &uniform, \
                         and then, in a compute, task or mesh shader, &shared. A task, mesh, hit, \
                         miss or callable shader may have a &payload."
                    );
                    return Err(self.malformed(item, text));
                }
                _ => {
                    return self
                        .shader_parameter(item, section, heading, into)
                        .inspect_err(|&error| self.bind_refused(item, error));
                }
            }
            Ok(())
        });
        all_of(declared).map(drop)
    }

    fn shader_parameter(
        &mut self,
        item: &Datum,
        section: Section,
        heading: &Heading,
        into: &mut Parameters,
    ) -> Refusable<()> {
        let Some([written_name, rest @ ..]) = item.list().filter(|parts| parts.len() >= 2) else {
            return Err(self.malformed(
                item,
                "a shader's parameter is written (name type), as in (uv :vec2), and they all go \
                 inside one list.",
            ));
        };
        let name = self.distinct_name(0, written_name)?;
        match section {
            Section::Uniforms => {
                let uniform = self.uniform(name.clone(), rest, item, None)?;
                self.bind_name(name, Meaning::Uniform(uniform));
                into.uniforms.push(uniform);
            }
            Section::Shared => {
                let ty = self.value_type(&rest[0])?;
                self.options(&rest[1..], [], "a shared variable")?;
                into.shared.push(self.bind_new(written_name, Some(ty))?);
            }
            Section::Payload => {
                if into.payload.is_some() {
                    let text =
                        "a shader has one payload. To pass several values, make it a struct.";
                    return Err(self.malformed(item, text));
                }
                let ty = self.value_type(&rest[0])?;
                self.options(&rest[1..], [], "a payload")?;
                into.payload = Some((self.bind_new(written_name, Some(ty))?, ty, item.clone()));
            }
            Section::Inputs if is_hit(heading.stage) && !into.inputs.is_empty() => {
                let text = "a hit shader has one input, the attributes of its hit. To receive \
                            several values from an intersection shader, make it a struct.";
                return Err(self.malformed(item, text));
            }
            Section::Inputs => {
                let whole = self.value_type(&rest[0])?;
                into.inputs.push(self.input(name, whole, &rest[1..], item, heading)?);
                into.variables.push(self.bind_new(written_name, Some(whole))?);
            }
        }
        Ok(())
    }

    fn input(
        &mut self,
        name: Symbol,
        whole: Ty,
        options: &[Datum],
        form: &Datum,
        heading: &Heading,
    ) -> Refusable<Input> {
        let (stage, types) = (heading.stage, &self.definitions.types);
        let written = types.designator(whole);
        let ty = match (heading.vertices_in, whole) {
            _ if is_hit(stage) => Ok(whole),
            _ if stage.pipeline() != PipelineKind::Graphics => Err(format!(
                "a {} shader has no inputs: declare what it reads after &uniform.",
                stage.name()
            )),
            _ if types.holds_slice(whole) => {
                Err("a slice can't be a shader's input. Pass an index, and keep the slices in a \
                 buffer."
                    .into())
            }
            _ if types.holds(whole, Element::Bool) => {
                Err("a boolean can't be a shader's input. Pass a :uint, and test it with PLUSP."
                    .into())
            }
            (None, Ty::Array(_) | Ty::Struct(_))
                if stage == Stage::Vertex && types.holds_wide(whole) =>
            {
                Err(format!(
                    "{written} contains 64-bit numbers or float pairs, which a vertex buffer \
                     stores as raw 32-bit words. Make each of those a separate input."
                ))
            }
            (None, Ty::Struct(_) | Ty::Array(_))
                if stage == Stage::Vertex && types.holds_enum(whole) =>
            {
                Err(format!(
                    "{written} holds an enum, and a vertex buffer may hold any bits. Make each \
                     enum an input of its own."
                ))
            }
            (None, _) => Ok(whole),
            (Some(count), Ty::Array(array)) if types[array].length == Some(count) => {
                Ok(types[array].element)
            }
            (Some(count), _) => {
                let element = if let Ty::Array(array) = whole {
                    types.designator(types[array].element)
                } else {
                    written.clone()
                };
                Err(format!(
                    "this {stage} shader receives {count} vertices at a time, so {name} needs a \
                     value for each one: declare it (:array {element} {count}), not {written}."
                ))
            }
        };
        let ty = ty.map_err(|text: String| self.reporter.error(Kind::Interface, form, text))?;
        let mut input = Input {
            name,
            form: form.clone(),
            ty,
            location: None,
            feed: Default::default(),
            format: None,
            interpolation: None,
            sampling: None,
        };
        let owner = format!("a {stage} shader's input");
        match stage {
            Stage::Vertex => self.vertex_options(&mut input, options)?,
            Stage::Fragment => {
                let [how, at] = self.options(options, ["interpolation", "sampling"], owner)?;
                (input.interpolation, input.sampling) = self.interpolation(ty, how, at)?;
            }
            _ => _ = self.options(options, [], owner)?,
        }
        Ok(input)
    }
}

/// Whether shaders of `stage` receive the attributes of a hit.
fn is_hit(stage: Stage) -> bool {
    matches!(stage, Stage::AnyHit | Stage::ClosestHit)
}
