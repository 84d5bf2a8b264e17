//! Prints a module's functions, and the entry point with its inputs and outputs.

use crate::backend::stage_of;
use std::collections::BTreeSet;

use super::body::Body;
use super::place::Shape;
use super::place::{Memory, Reference};
use super::printer::{Callee, Identity, Printer, Section, numeric_type};
use super::statement::{self, Statement};
use super::support::{NESTING, too_deep};
use super::{features, names};
use crate::backend::Error;
use crate::text::calls::Reached;
use crate::text::namer::Namer;
use base::arena::Handle;
use ir::{
    BuiltIn, DepthChange, Detail, Divergence, Effect, Global, GlobalOptions, Interpolation, Op,
    Sampling, Scalar, Signature, Space, Stage, Team, Type, Value,
};

/// The struct that the entry point returns.
struct Outputs {
    ty: String,
    members: Vec<(Handle<Global>, String)>,
    /// The private variable that holds it, if a function besides the entry point needs it.
    shared: Option<String>,
}

/// What a function refers to outside itself.
struct Outside {
    names: Namer,
    inputs: BTreeSet<Handle<Global>>,
    pure: bool,
}

impl<'a> Printer<'a> {
    pub(super) fn print(mut self) -> Result<(), Error> {
        self.declare_globals();
        let outputs = self.declare_outputs();
        self.calls.0.iter().try_for_each(|reached| self.function(reached, outputs.as_ref()))
    }

    /// Declares the structs that the host passes and gets, so that they have the plainest names.
    pub(super) fn declare_signatures(mut self) {
        let module = self.module;
        for function in module.exports.iter().map(|&it| &module.functions[it]) {
            let types = function.parameters.iter().map(|it| it.ty).chain([function.result]);
            types.for_each(|ty| _ = self.ty(ty));
        }
        let calls = self.calls.instructions();
        for (function, call) in calls.filter(|(_, it)| it.op.signature() == Signature::External) {
            let types = call.operands.iter().map(|&it| module.type_of(function, it));
            types.chain([call.ty]).for_each(|ty| _ = self.ty(ty));
        }
    }

    fn declare_outputs(&mut self) -> Option<Outputs> {
        let module = self.module;
        if module.stage == Some(Stage::Mesh) {
            self.mesh = Some(self.declare_mesh());
            return None;
        }
        let (mut scope, mut members, mut lines) = (Namer::default(), Vec::new(), Vec::new());
        for (handle, global) in module.globals.iter().filter(|(_, at)| at.space == Space::Output) {
            let name = scope.fresh(&names::member(&global.name));
            lines.push(self.interface_item(global, &name));
            members.push((handle, name));
        }
        let (_, callees) = self.calls.0.split_last().filter(|_| !members.is_empty())?;
        let name = format!("{}-output", stage_of(module).name());
        let ty = self.text.declare_struct(&name, &lines);
        let is_output = |global: &Handle<_>| module.globals[*global].space == Space::Output;
        let shared = callees.iter().any(|callee| callee.globals.iter().any(is_output)).then(|| {
            let (name, after) = (names::value(&name), format!(": {ty};"));
            self.text.declare_global(
                Identity::Outputs(stage_of(module)),
                "var<private> ",
                &name,
                &after,
            )
        });
        Some(Outputs { ty, members, shared })
    }

    /// An input or output, with its attributes.
    pub(super) fn interface_item(&mut self, global: &Global, name: &str) -> String {
        let Some(built_in) = global.options.built_in else {
            let location = global.options.location.unwrap_or(0);
            let (interpolation, ty) = (self.interpolation(global), numeric_type(global.ty));
            if global.space == Space::Output && self.module.options.dual_source {
                self.text.directives.insert("enable dual_source_blending;");
                return format!("@location(0) @blend_src({location}) {name}: {ty}");
            }
            let rate = if global.options.per_primitive { "@per_primitive " } else { "" };
            return format!("@location({location}) {rate}{interpolation}{name}: {ty}");
        };
        let (attribute, ty) = match built_in {
            BuiltIn::ClipDistances => {
                self.text.directives.insert("enable clip_distances;");
                ("clip_distances".into(), global.ty)
            }
            BuiltIn::PrimitiveId => {
                self.text.directives.insert("enable primitive_index;");
                ("primitive_index".into(), Type::UINT)
            }
            _ => (attribute_of(built_in, global.ty), declared_type(global)),
        };
        let is_invariant = built_in == BuiltIn::Position && self.module.options.invariant;
        let invariant = if is_invariant { "@invariant " } else { "" };
        format!("{invariant}@builtin({attribute}) {name}: {}", self.ty(ty))
    }

    /// Both sides of a value between stages must say alike how it is interpolated, and in the IR
    /// only the fragment shader does.
    fn interpolation(&self, global: &Global) -> String {
        if matches!(self.module.stage, Some(Stage::Vertex | Stage::Mesh))
            != (global.space == Space::Output)
        {
            return String::new();
        }
        let inputs = self.fragment.iter().flat_map(|fragment| fragment.globals.iter());
        let taker = inputs.map(|(_, each)| each).find(|each| {
            each.space == Space::Input && each.options.location == global.options.location
        });
        let GlobalOptions { interpolation, sampling, .. } = taker.unwrap_or(global).options;
        let kind = match interpolation {
            _ if global.ty.scalar() != Some(Scalar::Float) => return "@interpolate(flat) ".into(),
            Interpolation::Flat => return "@interpolate(flat) ".into(),
            Interpolation::Smooth if sampling == Sampling::Center => return String::new(),
            Interpolation::Smooth => "perspective",
            Interpolation::Linear => "linear",
        };
        format!("@interpolate({kind}, {}) ", sampling.name())
    }

    fn outside(&self, reached: &Reached<'_>) -> Outside {
        let mut found = Outside { names: Namer::default(), inputs: BTreeSet::new(), pure: true };
        self.mesh.iter().chain(self.payloads.values()).for_each(|name| found.names.reserve(name));
        for global in &reached.globals {
            let place = self.globals.get(global).map(|place| &place.text);
            place
                .into_iter()
                .chain(self.samplers.get(global))
                .for_each(|at| found.names.reserve(at));
            if self.module.globals[*global].space == Space::Input {
                found.inputs.insert(*global);
            }
        }
        for instruction in &reached.instructions {
            found.pure &= match (&instruction.detail, instruction.op) {
                (Detail::Callee(callee), _) => {
                    let callee = &self.callees[callee];
                    found.names.reserve(&callee.name);
                    found.inputs.extend(&callee.inputs);
                    callee.pure
                }
                (Detail::Text(external), _) => {
                    found.names.reserve(external);
                    false
                }
                (_, Op::Store) => {
                    let root = reached.function.pointer_root(instruction.operands[0]);
                    matches!(root, Value::Instruction(_))
                }
                (_, op) => op.effect() != Effect::Write,
            };
        }
        found
    }

    /// The attributes that say how the pipeline runs the entry point.
    fn entry_attributes(&self) -> String {
        let module = self.module;
        let mut all = vec![format!("@{}", stage_of(module).name().replace('-', "_"))];
        all[0].extend(self.mesh.iter().map(|outputs| format!("({outputs})")));
        all.extend(module.payload().map(|payload| {
            let attribute = if module.has_workgroups() { "payload" } else { "incoming_payload" };
            format!("@{attribute}({})", self.globals[&payload].text)
        }));
        all.extend(module.options.workgroup_size.map(|size| {
            let constants = module.workgroup_constants();
            let side = |axis: usize| match constants[axis] {
                Some(constant) => self.globals[&constant].text.to_string(),
                None => size[axis].to_string(),
            };
            format!("@workgroup_size({})", [0, 1, 2].map(side).join(", "))
        }));
        let early = match features::depth_change(module) {
            Some(DepthChange::Greater) => Some("greater_equal"),
            Some(DepthChange::Less) => Some("less_equal"),
            None => module.options.early_fragment_tests.then_some("force"),
        };
        all.extend(early.map(|test| format!("@early_depth_test({test})")));
        all.join(" ")
    }

    fn function(&mut self, reached: &Reached<'a>, outputs: Option<&Outputs>) -> Result<(), Error> {
        let (module, function) = (self.module, reached.function);
        let is_entry = module.entry_point == Some(reached.handle);
        let Outside { names: mut scope, mut inputs, pure } = self.outside(reached);
        let shared = outputs.and_then(|outputs| outputs.shared.clone());
        shared.iter().for_each(|name| scope.reserve(name));
        if is_entry {
            // One that is only declared may still ask for a fragment for each sample.
            let declared = module.globals.iter().filter(|(_, global)| {
                global.space == Space::Input && global.options.sampling == Sampling::Sample
            });
            inputs.extend(declared.map(|(handle, _)| handle));
        }

        let mut body = Body::new(self, function, scope);
        let own = function.parameters.iter().zip(&body.parameters);
        let mut parameters: Vec<_> =
            own.map(|(each, name)| format!("{name}: {}", body.printer.ty(each.ty))).collect();
        parameters.extend(inputs.iter().map(|&input| body.take_input(input, is_entry)));
        if let Some(outputs) = outputs.filter(|_| is_entry || shared.is_some()) {
            let holder = shared.unwrap_or_else(|| {
                let name = body.fresh(Some("out"));
                body.emit(format!("var {name}: {}", outputs.ty));
                name
            });
            for (global, member) in &outputs.members {
                let place = interface_place(
                    &module.globals[*global],
                    format!("{holder}.{member}"),
                    Memory::Changing,
                );
                body.interface.insert(*global, place);
            }
            body.outputs = is_entry.then_some(holder);
        }
        let statements = body.finish();
        if statement::depth(&statements) > NESTING {
            return too_deep(function);
        }

        let result = match function.result {
            Type::Void => outputs.filter(|_| is_entry).map(|outputs| outputs.ty.clone()),
            ty if is_entry => Some(format!("@builtin(mesh_task_size) {}", self.ty(ty))),
            ty => Some(self.ty(ty)),
        };
        let (filters, rest) =
            (diagnostic_filters(reached), after_name(&parameters, result, &statements));
        if is_entry {
            let (attributes, name) = (self.entry_attributes(), self.entry_point);
            self.text.add(Section::Functions, &format!("{filters}{attributes}\nfn {name}{rest}"));
        } else if let Some((_, name)) =
            module.exports.iter().zip(self.exports).find(|(it, _)| **it == reached.handle)
        {
            self.text.add(Section::Functions, &format!("{filters}fn {name}{rest}"));
            self.callees.insert(reached.handle, Callee { name: name.clone(), inputs, pure });
        } else {
            let name = self.text.define(
                Section::Functions,
                &(filters + "fn "),
                &names::value(&function.name),
                &rest,
            );
            self.callees.insert(reached.handle, Callee { name, inputs, pure });
        }
        Ok(())
    }
}

impl Body<'_, '_> {
    /// Makes `input` a parameter, and gives its declaration.
    fn take_input(&mut self, input: Handle<Global>, is_entry: bool) -> String {
        let global = &self.printer.module.globals[input];
        let name = self.fresh(Some(&global.name));
        let (declaration, text) = match global.options.built_in {
            _ if !is_entry => (format!("{name}: {}", numeric_type(declared_type(global))), name),
            Some(BuiltIn::PrimitiveId) => {
                (self.printer.interface_item(global, &name), format!("i32({name})"))
            }
            _ => (self.printer.interface_item(global, &name), name),
        };
        self.interface.insert(input, interface_place(global, text, Memory::Fixed));
        declaration
    }
}

/// Turns off WGSL's uniformity checks where the code has declared them off. naga takes the
/// attribute on a function, but not on a statement.
fn diagnostic_filters(reached: &Reached<'_>) -> String {
    if !reached.has(|op| op.team().is_some()) {
        return String::new();
    }
    let rules = [(Team::Quad, "derivative_uniformity"), (Team::Subgroup, "subgroup_uniformity")];
    let is_off = |team| {
        let mut all = reached.instructions.iter();
        all.any(|each| each.divergence != Divergence::Error && each.op.team() == Some(team))
    };
    let off = rules.into_iter().filter(|&(team, _)| is_off(team));
    off.map(|(_, rule)| format!("@diagnostic(off, {rule})\n")).collect()
}

/// WGSL's name for `built_in`, whose type is `ty`.
fn attribute_of(built_in: BuiltIn, ty: Type) -> String {
    String::from(match (built_in, ty) {
        (BuiltIn::FragmentCoord, _) => "position",
        (BuiltIn::WorkgroupCount, _) => "num_workgroups",
        (BuiltIn::SubgroupCount, _) => "num_subgroups",
        (BuiltIn::FragmentDepth, _) => "frag_depth",
        (BuiltIn::Barycentrics, _) => "barycentric",
        (BuiltIn::LinearBarycentrics, _) => "barycentric_no_perspective",
        (BuiltIn::Corners, Type::UINT) => "point_index",
        (BuiltIn::Corners, Type::Vector(_, 2)) => "line_indices",
        (BuiltIn::Corners, _) => "triangle_indices",
        (BuiltIn::Culled, _) => "cull_primitive",
        (BuiltIn::LaunchId, _) => "ray_invocation_id",
        (BuiltIn::LaunchSize, _) => "num_ray_invocations",
        (BuiltIn::RayOrigin, _) => "world_ray_origin",
        (BuiltIn::RayDirection, _) => "world_ray_direction",
        (BuiltIn::RayFrom, _) => "ray_t_min",
        (BuiltIn::RayTo, _) => "ray_t_current_max",
        (BuiltIn::CustomData, _) => "instance_custom_data",
        (BuiltIn::HitAttributes, _) => "hit_barycentrics",
        _ => return built_in.name().replace('-', "_"),
    })
}

/// WGSL's sample mask is the one element of the IR's array.
fn declared_type(global: &Global) -> Type {
    if global.options.built_in == Some(BuiltIn::SampleMask) { Type::UINT } else { global.ty }
}

fn interface_place(global: &Global, text: String, memory: Memory) -> Reference {
    let is_unwrapped = declared_type(global) != global.ty;
    let shape = is_unwrapped.then(|| Shape::Members(vec![(String::new(), None)]).into());
    Reference { text, ty: global.ty, shape, memory }
}

/// A function's parameters, result and body.
fn after_name(parameters: &[String], result: Option<String>, body: &[Statement]) -> String {
    let mut text = match parameters.join(", ") {
        line if line.len() <= 72 => format!("({line}) "),
        _ => format!("(\n    {},\n) ", parameters.join(",\n    ")),
    };
    text.extend(result.map(|ty| format!("-> {ty} ")));
    text.reserve(1024);
    statement::write_block(&mut text, body, 0);
    text
}
