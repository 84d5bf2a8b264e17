//! `define-shader` and `define-program`.

use crate::types::Data;
use clsl_runtime::{ClipSpace, Stage};

use super::namespace::{Definer, Definition, Space};
use super::options::{leading_documentation, listed_in, name_and_rest};
use super::scope::Meaning;
use super::{Expander, FunctionKind, Input, Program, Shader, Uniform, Variable};
use crate::types::{Element, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::{Budget, Refusable, all_of};
use base::spelling::suggestion;
use base::syntax::{Datum, Symbol};
use ir::{Domain, InputPrimitive, OutputPrimitive, Spacing, StageOptions, Winding};

/// The most vertices of a patch, and invocations of a geometry shader, that every device allows.
const MOST_IN_A_PATCH: u32 = 32;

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
    uniforms: Vec<Handle<Uniform>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Inputs,
    Uniforms,
    Shared,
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
                .copied()
                .map(super::Parameter::required)
                .collect())
        });
        self.definitions.recovered = self.definitions.recovered.or(function.refused);
        let function = self.definitions.functions.add(function);
        let (
            Heading { stage, options, workgroup_constants, vertices_in },
            Parameters { inputs, uniforms, .. },
        ) = (heading, parameters);
        let (name, form) = (name.clone(), written_name.clone());
        Ok(self.definitions.shaders.add(Shader {
            name,
            form,
            stage,
            options,
            workgroup_constants,
            vertices_in,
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
                let [early, dual] =
                    self.options(items, ["early-fragment-tests", "dual-source"], &owner)?;
                (options.early_fragment_tests, options.dual_source) =
                    (self.flag(early)?, self.flag(dual)?);
            }
            Stage::Compute => {
                let [Some(size)] = self.options(items, ["workgroup-size"], &owner)? else {
                    return Err(missing(self, ":workgroup-size (64)"));
                };
                options.workgroup_size = Some(self.workgroup_size(size, &mut workgroup_constants)?);
            }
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
                options.output = self.choice(output, OutputPrimitive::ALL)?;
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
                Some("&shared") if heading.stage == Stage::Compute => section = Section::Shared,
                Some(marker) if marker.starts_with('&') => {
                    section = Section::Uniforms;
                    let text = format!(
                        "{item} is not allowed here: a shader's inputs come first, then &uniform, \
                         and then, in a compute shader, &shared."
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
            _ if stage == Stage::Compute => {
                Err("a compute shader has no inputs: declare what it reads after &uniform.".into())
            }
            _ if types.holds(whole, Element::Bool) => {
                Err("a boolean can't be a shader's input. Pass a :uint, and test it with PLUSP."
                    .into())
            }
            (None, Ty::Array(_) | Ty::Struct(_))
                if stage == Stage::Vertex && types.holds_wide(whole) =>
            {
                Err(format!(
                    "{written} contains doubles or float pairs, which a vertex buffer stores as \
                     raw 32-bit words. Make each of those a separate input."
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

    pub(super) fn define_program(&mut self, name: &Symbol, form: &Datum) -> Refusable<()> {
        let (written_name, rest) = name_and_rest(form);
        let (documentation, items) = leading_documentation(rest);
        const OTHERS: [&str; 6] =
            ["clip-space", "targets", "switches", "variants", "dynamic", "debug"];
        let mut names = Stage::ALL.iter().map(|stage| stage.name()).chain(OTHERS);
        let known: [_; Stage::ALL.len() + OTHERS.len()] =
            std::array::from_fn(|_| names.next().unwrap_or_default());
        let [named @ .., clip_space, targets, switches, variants, dynamic, debug] =
            self.options(items, known, "a program")?;
        let declaimed =
            ["clip-space", "targets"].map(|it| self.declaimed.get(&(self.site, it)).cloned());
        let (clip_space, targets) =
            (clip_space.or(declaimed[0].as_ref()), targets.or(declaimed[1].as_ref()));
        let clip_space = self.choice(clip_space, ClipSpace::ALL)?.unwrap_or(ClipSpace::YDown);
        let targets = listed_in(targets).to_vec();
        let dynamic = all_of(listed_in(dynamic).iter().map(|it| self.group(it)))?;
        let stages =
            Stage::ALL.iter().zip(named).filter_map(|(&stage, shader)| Some((stage, shader?)));
        let stages = all_of(
            stages.map(|(stage, shader)| Ok((self.stage_shader(stage, shader)?, shader.clone()))),
        );
        let stages =
            self.pipeline_is_whole(&|stage| named[stage as usize].is_some(), form).and(stages);
        let program = Program {
            name: name.clone(),
            form: written_name.clone(),
            documentation,
            stages,
            clip_space,
            targets,
            switches: Vec::new(),
            family: None,
            dynamic,
            debug: self.flag(debug)?,
        };
        let program = self.with_switches(program, switches)?;
        let variants = match form.operands_of("define-family") {
            Some(_) => self.family(program, variants)?,
            None => self.variants(program, variants)?,
        };
        self.reporter.spend(Budget::Programs, variants.len(), written_name)?;
        self.definitions.programs.extend(variants);
        Ok(())
    }

    fn stage_shader(&mut self, stage: Stage, written: &Datum) -> Refusable<Handle<Shader>> {
        let name = self.name(written, "a shader")?;
        self.note_wanted(written, || crate::index::Wanted::Shader);
        let global = self.global(Space::Operator, &name, written)?;
        let shader = global.filter(|&it| self.names.globals[it].definer == Definer::Shader);
        let Some(Definition::Shader(found)) =
            shader.map(|it| self.demand(it, written)).transpose()?
        else {
            let advice = match global {
                Some(_) => " It is a function. Define a stage with DEFINE-SHADER.".into(),
                None => {
                    self.refuse_hidden(Space::Operator, written).map_or(Ok(()), Err)?;
                    let shaders = self
                        .names
                        .spellings(self.site, Space::Operator, |it| it == Definer::Shader);
                    suggestion(name.name(), shaders)
                }
            };
            let text = format!("there is no shader named {name}.{advice}");
            return Err(self.reporter.error(Kind::Undefined, written, text));
        };
        let actual = self.definitions.shaders[found].stage;
        if actual != stage {
            let text = format!("{name} is a {actual} shader, so it can't be the {stage} stage.");
            return Err(self.reporter.error(Kind::Interface, written, text));
        }
        Ok(found)
    }

    fn pipeline_is_whole(&mut self, has: &dyn Fn(Stage) -> bool, form: &Datum) -> Refusable<()> {
        use Stage::*;
        let [vertex, control, evaluation, geometry, fragment, compute] =
            [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment, Compute]
                .map(has);
        let graphics =
            Stage::ALL.iter().any(|&stage| has(stage) && stage.role() != clsl_runtime::Role::Alone);
        let text = match () {
            () if !graphics && !compute => {
                "a program needs stages: write :vertex and :fragment, or :compute, each followed \
                 by a shader's name."
            }
            () if graphics && compute => {
                "a compute shader must be the only stage of its program: put the graphics stages \
                 in another program."
            }
            () if control != evaluation => {
                "tessellation needs two shaders: give both :tessellation-control and \
                 :tessellation-evaluation, or neither."
            }
            () if (control || geometry) && !(vertex && fragment) => {
                "a program with tessellation or geometry shaders also needs both a :vertex and a \
                 :fragment shader."
            }
            () => return Ok(()),
        };
        Err(self.reporter.error(Kind::Interface, form, text))
    }
}
