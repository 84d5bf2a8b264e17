//! A shader's entry point: its inputs, its shared variables and its outputs.

use super::StagePlan;

use super::Lowerer;
use super::location::Location;
use super::state::Interface;
use super::varyings::{self, Leaf};
use base::arena::Handle;
use base::few::Few;
use base::source::Span;
use clsl_runtime::Role;
use front::builtins::Wanted;
use front::check::{CheckedShader, Place, Root, Variable};
use front::expand::Input;
use front::types::{Element, Ty};
use ir::{BuiltIn, GlobalOptions, Literal, Op, Scalar, Space, Stage, Type, Value};

const VEC4: Type = Type::Vector(Scalar::Float, 4);

impl Lowerer<'_> {
    pub(super) fn entry_point(&mut self, plan: &StagePlan) {
        let (shader, function) = (plan.shader, self.function);
        (self.shared.interface.vertices_in, self.shared.interface.passes_primitive_id) =
            (shader.vertices_in, plan.passes_primitive_id);
        // A pipeline may set only those that WGSL declares, so each stage declares them all.
        (0..)
            .zip(&self.binding_map.constants)
            .for_each(|(id, &constant)| _ = self.specialization_constant(constant, id));
        self.e.builder.module.options.workgroup_constants =
            shader.workgroup_constants.map(|side| {
                self.shared.reached_uniforms.extend(side);
                (0..).zip(&self.binding_map.constants).find(|it| Some(*it.1) == side).map(|it| it.0)
            });
        let inputs =
            || shader.inputs.iter().zip(&plan.locations).zip(&function.parameters).enumerate();
        for (position, ((input, &location), &(variable, ty))) in
            inputs().filter(|&(position, _)| !plan.dropped_inputs.has(position))
        {
            self.e.span = input.form.span;
            if shader.stage.role() == Role::Rays {
                self.bind_attributes(variable, ty);
            } else {
                let per_primitive = position + plan.primitive_inputs >= shader.inputs.len();
                self.bind_input(input, (location, per_primitive), variable, ty);
            }
        }
        self.e.span = shader.form.span;
        let mut shared = &function.parameters[shader.inputs.len()..];
        if shader.payload.is_some()
            && let Some(&(variable, ty)) = shared.split_off_last()
        {
            self.bind_payload(variable, ty);
        }
        for &(variable, ty) in shared {
            let (name, ty) = (
                function.variables[variable].name.as_deref().unwrap_or_default(),
                self.e.ir_type(ty),
            );
            let global =
                self.global(name, Space::Workgroup, ty, GlobalOptions::default(), self.e.span);
            self.bindings[variable.index()] = Some(Location::at(&self.e, global));
        }
        self.declare_outputs(plan.checked, plan.dropped_values);
        self.declare_settable();
        self.start_variables();
        let given = match shader.stage {
            Stage::Geometry | Stage::Mesh => 0,
            Stage::Task | Stage::AnyHit => 1,
            _ => self.shared.interface.outputs.len(),
        };
        let wanted =
            Wanted::at((0..).filter(|&position| !plan.dropped_values.has(position)).take(given));
        if let Ok(values) = self.values(function.body, wanted) {
            let result = match shader.stage {
                Stage::Task => Some(self.launch(values[0])),
                // A shader that accepts every hit suits a target that can't reject one.
                Stage::AnyHit => Some(values[0])
                    .filter(|&it| self.e.module.literal(it) != Some(Literal::Bool(true))),
                Stage::Mesh => None,
                _ => {
                    self.write_outputs(&values);
                    None
                }
            };
            self.e.function_mut().result = result.map_or(Type::Void, |it| self.e.type_of(it));
            self.e.build(Op::Return, result.as_slice());
        } else if shader.stage == Stage::Task {
            self.e.function_mut().result = Type::Vector(Scalar::Uint, 3);
        }
        // An input of each sample decides how often the shader runs, whether it is read or not.
        let unreached = inputs().filter(|(_, ((input, _), (variable, _)))| {
            !self.is_reached[variable.index()] && input.sampling != Some(ir::Sampling::Sample)
        });
        self.shared.unreached_inputs = Wanted::at(unreached.map(|(position, _)| position));
    }

    /// `ty`, or an array of it for each of so many vertices.
    pub(super) fn for_vertices(&mut self, ty: Type, count: Option<u32>) -> Type {
        if count.is_some() { self.e.module.types.array(ty, count) } else { ty }
    }

    fn leaf_globals(
        &mut self,
        leaves: Vec<Leaf>,
        space: Space,
        (first, per_primitive): (u32, bool),
        vertices: Option<u32>,
        span: Span,
    ) -> Vec<Value> {
        let is_interpolated = (self.e.module.stage, space) == (Some(Stage::Fragment), Space::Input);
        let global = |(location, leaf): (u32, Leaf)| {
            let mut options = GlobalOptions {
                location: Some(location),
                per_primitive,
                ..GlobalOptions::default()
            };
            if is_interpolated && per_primitive {
                options.interpolation = ir::Interpolation::Flat;
            } else if is_interpolated {
                (options.interpolation, options.sampling) =
                    (leaf.interpolation.unwrap_or_default(), leaf.sampling.unwrap_or_default());
            }
            let ty = self.for_vertices(Type::shaped(leaf.scalar, leaf.width), vertices);
            self.global(&leaf.name, space, ty, options, span)
        };
        (first..).zip(leaves).map(global).collect()
    }

    /// `whole` is the variable's type, which for a patch or a primitive is an array of the input's.
    fn bind_input(
        &mut self,
        input: &Input,
        location: (u32, bool),
        variable: Handle<Variable>,
        whole: Ty,
    ) {
        let vertices = self.shared.interface.vertices_in;
        let leaves = varyings::leaves(
            self.e.types,
            input.ty,
            input.name.name(),
            input.interpolation,
            input.sampling,
        );
        let globals = self.leaf_globals(leaves, Space::Input, location, vertices, input.form.span);
        self.shared.interface.inputs.insert(variable, (input.ty, globals.clone()));
        let Variable { is_read, is_assigned, .. } = self.function.variables[variable];
        let is_as_it_comes = matches!(input.ty.shape(), Some((element, _))
            if element.scalar().width() == 32)
            && globals.len() == 1;
        if is_as_it_comes && !is_assigned {
            self.bindings[variable.index()] = Some(Location::at(&self.e, globals[0]));
        } else if is_read || is_assigned {
            let mut of_vertex = |vertex: Option<u32>| {
                let leaf = |&global| {
                    vertex
                        .into_iter()
                        .fold(Location::at(&self.e, global), |all, vertex| {
                            all.part(&mut self.e, vertex)
                        })
                        .load(&mut self.e)
                };
                let values: Vec<_> = globals.iter().map(leaf).collect();
                self.assemble(input.ty, &mut values.into_iter())
            };
            let value = match vertices {
                Some(count) => {
                    let each: Vec<_> = (0..count).map(Some).map(of_vertex).collect();
                    self.construct(whole, &each)
                }
                None => of_vertex(None),
            };
            self.bind(variable, value);
        }
    }

    fn declare_outputs(&mut self, checked: &CheckedShader, dropped: Wanted) {
        let (stage, options) =
            (self.e.module.stage.expect("only a stage has outputs"), &self.e.module.options);
        let (vertices, primitives) = match stage {
            Stage::Mesh => (options.max_vertices, options.max_primitives),
            _ => (options.output_vertices, None),
        };
        if let Some(output) = options.output.filter(|_| stage == Stage::Mesh) {
            let ty = self.for_vertices(Type::shaped(Scalar::Uint, output.corners()), primitives);
            let corners = self.e.built_in(BuiltIn::Corners, Space::Output, ty);
            self.shared
                .interface
                .primitive_outputs
                .push((Ty::shaped(Element::Uint, output.corners()), vec![corners]));
        }
        if stage.before_rasteriser().is_some() {
            let ty = self.for_vertices(VEC4, vertices);
            let position = self.e.built_in(BuiltIn::Position, Space::Output, ty);
            self.shared.interface.outputs.push((Ty::VEC4, vec![position]));
        }
        let mut location = 0;
        for (index, &ty) in checked.outputs.iter().enumerate() {
            let per_primitive = index + checked.primitive_outputs >= checked.outputs.len();
            if stage == Stage::Vertex && dropped.has(index + 1) {
                location += varyings::location_count(self.e.types, ty);
                continue;
            }
            let name =
                format!("{}-{index}", if stage == Stage::Fragment { "target" } else { "output" });
            let globals = self.leaf_globals(
                varyings::leaves(self.e.types, ty, &name, None, None),
                Space::Output,
                (location, per_primitive),
                if per_primitive { primitives } else { vertices },
                self.e.span,
            );
            location += globals.len() as u32;
            let Interface { outputs, primitive_outputs, .. } = &mut self.shared.interface;
            if per_primitive { primitive_outputs } else { outputs }.push((ty, globals));
        }
        match stage {
            Stage::TessellationControl => {
                let zeros = [Ty::VEC4, Ty::VEC2].map(|ty| self.zero(ty));
                self.set_levels(&zeros);
            }
            Stage::Geometry => {
                let (emitted, none) = (
                    self.global(
                        "emitted",
                        Space::Private,
                        Type::UINT,
                        GlobalOptions::default(),
                        self.e.span,
                    ),
                    self.zero(Ty::UINT),
                );
                self.e.op(Op::Store, [emitted, none]);
                self.shared.interface.emitted = Some(emitted);
            }
            _ => {}
        }
    }

    /// A tessellation control shader writes its own vertex of each.
    fn write_outputs(&mut self, values: &[Value]) {
        self.write_settable(|_| true, None);
        let vertex = (self.e.module.stage == Some(Stage::TessellationControl))
            .then(|| self.e.input(BuiltIn::InvocationId));
        self.write_leaves(self.shared.interface.outputs.clone(), values, vertex);
    }

    /// Stores `values` in `outputs`, or in the element of each at `index`.
    pub(super) fn write_leaves(
        &mut self,
        outputs: Vec<(Ty, Vec<Value>)>,
        values: &[Value],
        index: Option<Value>,
    ) {
        for ((ty, globals), &value) in outputs.into_iter().zip(values) {
            for (global, leaf) in globals.into_iter().zip(self.split(value, ty)) {
                let pointer = index.map_or(global, |index| self.e.op(Op::Access, [global, index]));
                self.e.op(Op::Store, [pointer, leaf]);
            }
        }
    }

    pub(super) fn set_levels(&mut self, levels: &[Value]) {
        for (built_in, &vector) in
            [BuiltIn::TessellationLevelOuter, BuiltIn::TessellationLevelInner]
                .into_iter()
                .zip(levels)
        {
            let (element, length) = built_in.ty();
            let ty = self.e.module.types.array(element, length);
            let global = self.e.built_in(built_in, Space::Output, ty);
            for index in 0..length.unwrap_or(0) {
                let level = self.e.extract(vector, index);
                Location::at(&self.e, global).part(&mut self.e, index).store(&mut self.e, level);
            }
        }
    }

    /// Every output is written for each vertex, since emitting one leaves them undefined.
    pub(super) fn emit_vertex(&mut self, values: &[Value]) {
        let counter = self.shared.interface.emitted.expect("only a geometry shader emits");
        let count = self.e.op(Op::Load, [counter]);
        let most = self.e.module.options.max_vertices.unwrap_or(0);
        let has_room = if self.e.guarded {
            self.e.with(Op::Less, count, most)
        } else {
            self.e.literal(Literal::Bool(true))
        };
        _ = self.choose(has_room, |lowerer, has_room| {
            if has_room {
                lowerer.write_outputs(values);
                if lowerer.shared.interface.passes_primitive_id {
                    let (id, output) = (
                        lowerer.e.input(BuiltIn::PrimitiveId),
                        lowerer.e.built_in(BuiltIn::PrimitiveId, Space::Output, Type::INT),
                    );
                    lowerer.e.op(Op::Store, [output, id]);
                }
                lowerer.e.op(Op::EmitVertex, []);
                let next = lowerer.e.with(Op::Add, count, 1);
                lowerer.e.op(Op::Store, [counter, next]);
            }
            Ok(Few::new())
        });
    }

    pub(super) fn input_position(&mut self, index: Value) -> Value {
        let ty = self.for_vertices(VEC4, self.shared.interface.vertices_in);
        let positions = self.e.built_in(BuiltIn::Position, Space::Input, ty);
        self.element(Location::at(&self.e, positions), index).load(&mut self.e)
    }

    /// `place`, of the input as it is at another point of the pixel.
    pub(super) fn interpolate(&mut self, op: Op, place: &Place, operands: &[Value]) -> Value {
        let Root::Variable(variable) = place.root else { unreachable!("an input is a variable") };
        self.is_reached[variable.index()] = true;
        let (ty, globals) = self.shared.interface.inputs[&variable].clone();
        let point = operands.first().map(|&point| {
            if op == Op::InterpolateAtSample { self.e.bitcast(point, Scalar::Int) } else { point }
        });
        let leaf = |global| match Location::at(&self.e, global).is_of(Scalar::Float) {
            true => self.e.build(op, &[&[global], point.as_slice()].concat()),
            false => self.e.op(Op::Load, [global]),
        };
        let values: Vec<_> = globals.into_iter().map(leaf).collect();
        let mut whole = self.assemble(ty, &mut values.into_iter());
        if !self.function.variables[variable].is_indexed {
            return self.read_from(Location::of(&self.e, whole), place);
        }
        whole = self.memory(variable, whole);
        self.read_from(Location::at(&self.e, whole), place)
    }
}
