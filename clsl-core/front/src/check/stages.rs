//! Shaders, and the built-ins that reach a stage's inputs, outputs and shared memory.

use super::CheckedShader;

use super::{Checked, Checker, Expr, ExprKind, Root, Slot, TypedFunction, Values, VariableKind};
use crate::builtins::Builtin;
use crate::expand::{Node, Shader};
use crate::types::{Element, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, all_of, listed};
use base::syntax::Datum;
use clsl_runtime::Role;
use ir::{Op, Stage};

impl Checker<'_> {
    pub fn check_shader(&mut self, handle: Handle<Shader>) -> Refusable<CheckedShader> {
        let shader = &self.definitions.shaders[handle];
        let (stage, name, source) =
            (shader.stage, shader.form.clone(), &self.definitions.functions[shader.function]);
        let kinds = (0..).map(|position| match shader.payload {
            _ if position < shader.inputs.len() => VariableKind::Input,
            Some(_) if position + 1 == source.parameters.len() => match stage {
                Stage::Mesh => VariableKind::ReceivedPayload,
                _ => VariableKind::Payload,
            },
            _ => VariableKind::Shared,
        });
        (self.shader, self.mesh) = (Some(handle), None);
        let parameters: Vec<_> = source
            .required_types(&source.parameters)
            .into_iter()
            .flatten()
            .zip(kinds)
            .enumerate()
            .map(|(position, (ty, kind))| (position, ty, kind))
            .collect();
        let (vertices, options, mut outputs) =
            (shader.vertices_in, shader.options.clone(), Vec::new());
        let function = self.check_function(shader.function, &parameters, |checker, body| {
            let allowed = checker.check_restrictions(stage);
            outputs = checker.outputs(stage, &body.values, &source.last_form, &name)?;
            checker.check_reported()?;
            checker.check_output_options(&options, &outputs, &source.last_form)?;
            vertices.map_or(Ok(()), |count| checker.check_vertices_read(count)).and(allowed)
        })?;
        let primitive_outputs = self.mesh.take().map_or(0, |mesh| mesh.of_primitives.len());
        Ok(CheckedShader { function, outputs, primitive_outputs })
    }

    /// Checks a function that is to run by itself, in no stage.
    pub fn check_form(
        &mut self,
        handle: Handle<crate::expand::Function>,
    ) -> Refusable<Handle<TypedFunction>> {
        let source = &self.definitions.functions[handle];
        let types = source.required_types(&source.parameters).into_iter().flatten().enumerate();
        let parameters: Vec<_> =
            types.map(|(position, ty)| (position, ty, VariableKind::Local)).collect();
        self.check_function(handle, &parameters, |checker, body| {
            let form = checker.source().last_form.clone();
            let resources = checker
                .definitions
                .uniforms_named_by(handle)
                .into_iter()
                .map(|uniform| checker.uniform(uniform));
            let resource = resources
                .filter(|uniform| uniform.shape.kind.is_resource())
                .map(|uniform| uniform.name.to_string())
                .next();
            if let Some(what) = resource
                .or_else(|| Some(checker.frame.uses.restrictions.first()?.what.to_uppercase()))
            {
                let text =
                    format!("this form uses {what}, which exists only in a running pipeline.");
                return Err(checker.error(Kind::Stage, &form, text));
            }
            all_of(body.values.slots().iter().map(|&slot| checker.settle(slot))).map(drop)
        })
    }

    fn check_restrictions(&mut self, stage: Stage) -> Refusable<()> {
        let broken = self
            .frame
            .uses
            .restrictions
            .clone()
            .into_iter()
            .filter(|restriction| !restriction.stages.contains(&stage));
        let refuse = |restriction: super::Restriction| {
            let text = restriction.objection(&format!("this is a {} shader", stage.name()));
            Err::<(), _>(self.error(Kind::Stage, &restriction.form, text))
        };
        all_of(broken.map(refuse)).map(drop)
    }

    /// What a shader gives, whose body ends in `last` with `values`.
    fn outputs(
        &mut self,
        stage: Stage,
        values: &Values,
        last: &Datum,
        name: &Datum,
    ) -> Refusable<Vec<Ty>> {
        if stage == Stage::TessellationControl && !self.frame.uses.sets_levels {
            let text = "this shader never calls SET-TESSELLATION-LEVELS, so its levels would be 0 \
                        and every patch would be dropped. Call it, as in (set-tessellation-levels \
                        (vec4 4) (vec2 4)).";
            return Err(self.error(Kind::Interface, name, text));
        }
        let slots = match (stage, values.slots()) {
            (Stage::Compute, _) | (Stage::Fragment, [Slot::Nil]) => return Ok(Vec::new()),
            (Stage::Geometry, _) => return self.emitted(name),
            (Stage::Mesh, _) => return self.mesh_outputs(name),
            (Stage::Task, _) => return self.check_launch(values, last).map(|()| Vec::new()),
            (Stage::AnyHit, slots) if slots.is_empty() || values.is_varying() => {
                let text = "an any-hit shader must return whether the hit counts. To accept it, \
                            return T.";
                return Err(self.error(Kind::Interface, last, text));
            }
            (Stage::AnyHit, _) => {
                let what = || {
                    "the value of an any-hit shader says whether the hit counts, so it is".into()
                };
                return self.meet(values.get(0), Ty::BOOL, last, what).map(|()| Vec::new());
            }
            _ if stage.role() == Role::Rays => return Ok(Vec::new()),
            (Stage::Fragment, slots) => slots,
            (_, slots) => {
                self.meet(values.get(0), Ty::VEC4, last, || {
                    format!(
                        "the first value of a {} shader is the position in clip space,",
                        stage.name()
                    )
                })?;
                &slots[1..]
            }
        };
        all_of(slots.iter().map(|&slot| {
            let ty = self.settle(slot)?;
            let fits = ty.shape().is_some_and(|(element, _)| {
                matches!(element, Element::Half | Element::Float | Element::Int | Element::Uint)
            });
            if stage == Stage::Fragment && !fits {
                let text = format!(
                    "each value of a fragment shader goes to a render target, so it must be a \
                     scalar or vector of :float, :half, :int or :uint, not {}. To draw nothing, \
                     end with (values).",
                    self.a(ty)
                );
                return Err(self.error(Kind::Interface, last, text));
            }
            self.passable(ty, last)
        }))
    }

    pub(super) fn passable(&mut self, ty: Ty, form: &Datum) -> Refusable<Ty> {
        if self.types.holds_slice(ty) {
            let text = "a slice can't be passed between stages. Pass an index, and keep the slices \
                        in a buffer.";
            return Err(self.error(Kind::Interface, form, text));
        }
        if self.types.holds(ty, Element::Bool) || self.types.any(ty, &|part| part == Ty::Byte) {
            let text = format!(
                "only numbers can be passed between stages, not {}. Pass a boolean as (if test 1 \
                 0).",
                self.a(ty)
            );
            return Err(self.error(Kind::Interface, form, text));
        }
        Ok(ty)
    }

    fn emitted(&mut self, name: &Datum) -> Refusable<Vec<Ty>> {
        match &self.frame.uses.emitted.clone()[..] {
            [] => Err(self.error(
                Kind::Interface,
                name,
                "this geometry shader never calls EMIT-VERTEX, so it would draw nothing.",
            )),
            [(types, _)] => Ok(types.clone()),
            [(first, earlier), (second, form), ..] => {
                let [first, second] =
                    [first, second].map(|types| listed(types.iter().map(|&ty| self.a(ty)), "and"));
                let text = format!(
                    "every EMIT-VERTEX must pass values of the same types, but this one passes \
                     {second}, and another passes {first}."
                );
                Err(self.reporter.error_beside(
                    Kind::Interface,
                    form,
                    text,
                    (earlier.span, "the other vertex is emitted here"),
                ))
            }
        }
    }

    pub(super) fn note_emitted(&mut self, types: Vec<Ty>, at: &Node) {
        let uses = &mut self.frame.uses;
        uses.has_effects = true;
        if uses.emitted.iter().all(|(earlier, _)| *earlier != types) {
            uses.emitted.push((types, at.form.clone()));
        }
    }

    pub(super) fn emit_vertex(&mut self, arguments: &[Node], at: &Node) -> Checked<Expr> {
        let mut types = Vec::new();
        let values = self.each(arguments, at, |checker, position, argument| {
            let value = if position == 0 {
                checker.typed(argument, Ty::VEC4, || "a vertex's position is".into())
            } else {
                checker.value(argument)
            }?;
            let ty = if position == 0 { Ty::VEC4 } else { checker.settled(&value)? };
            types.push(checker.passable(ty, &argument.form)?);
            Ok(value)
        })?;
        self.note_emitted(types[1..].to_vec(), at);
        Ok(Expr::new(ExprKind::EmitVertex(self.build.add_all(values)), Values::none(), at))
    }

    pub(super) fn set_tessellation_levels(
        &mut self,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let wanted = [(Ty::VEC4, "the outer levels are"), (Ty::VEC2, "the inner levels are")];
        let levels = self.each(arguments, at, |checker, position, argument| {
            checker.typed(argument, wanted[position].0, || wanted[position].1.into())
        })?;
        (self.frame.uses.sets_levels, self.frame.uses.has_effects) = (true, true);
        Ok(Expr::new(
            ExprKind::SetTessellationLevels(self.build.add_all(levels)),
            Values::none(),
            at,
        ))
    }

    pub(super) fn note_vertex(&mut self, index: i128, form: Datum) {
        if self.frame.uses.vertices_read.iter().all(|(earlier, _)| *earlier != index) {
            self.frame.uses.vertices_read.push((index, form));
        }
    }

    fn check_vertices_read(&mut self, count: u32) -> Refusable<()> {
        let Some((index, form)) = self
            .frame
            .uses
            .vertices_read
            .iter()
            .find(|(index, _)| !(0..count.into()).contains(index))
            .cloned()
        else {
            return Ok(());
        };
        Err(self.error(
            Kind::Range,
            &form,
            format!(
                "the index {index} is out of range for this shader's vertices, whose indices run \
                 from 0 to {}.",
                count - 1
            ),
        ))
    }

    pub(super) fn input_position(&mut self, index: &Node, at: &Node) -> Checked<Expr> {
        let index = self.index(index, "a vertex's index is")?;
        if let Some(written) = index.written_integer() {
            self.note_vertex(written, at.form.clone());
        }
        let is_pure = index.is_pure && at.policy.guarded;
        Ok(Expr::new(ExprKind::InputPosition(self.build.add(index)), Ty::VEC4.into(), at)
            .pure_if(is_pure))
    }

    pub(super) fn interpolate(
        &mut self,
        row: &Builtin,
        op: Op,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        self.with_prelude(at, |checker, prelude| {
            let place = checker.place(&arguments[0], prelude)?;
            let is_input = matches!(place.root, Root::Variable(variable)
                if checker.frame.variables[variable].kind == VariableKind::Input);
            let is_blended = |part: Ty| {
                part.element().is_none_or(|element| {
                    matches!(element, Element::Half | Element::Float | Element::Complex)
                })
            };
            if !is_input || checker.types.any(place.ty, &|part| !is_blended(part)) {
                let text = format!(
                    "{} must be given one of the shader's own :float inputs, or a \
                                    part of one.",
                    row.name.to_uppercase()
                );
                return checker.refuse(Kind::Type, &arguments[0], text);
            }
            checker.mark_read(&place);
            let operands = checker.each(&arguments[1..], at, |checker, _, argument| match op {
                Op::InterpolateAtSample => checker.index(argument, "a sample's index is"),
                _ => checker.typed(argument, Ty::VEC2, || "the offset is".into()),
            })?;
            Ok(checker.build.computing(place.ty, operands, at, |operands| {
                ExprKind::Interpolate(op, place, operands)
            }))
        })
    }

    pub(super) fn workgroup_uniform_load(&mut self, place: &Node, at: &Node) -> Checked<Expr> {
        self.with_prelude(at, |checker, prelude| {
            let place = checker.place(place, prelude)?;
            let is_shared = checker.is_workgroup_memory(place.root);
            if !is_shared
                || place.in_pairs
                || place.ty.shape().is_none_or(|(element, _)| element > Element::Double)
            {
                let text = "WORKGROUP-UNIFORM-LOAD can only read a scalar or a vector of booleans, \
                            integers, floats or doubles, from a shared variable.";
                return checker.refuse(Kind::Place, at, text);
            }
            checker.mark_read(&place);
            checker.frame.uses.has_effects = true;
            let values = place.ty.into();
            Ok(Expr::new(ExprKind::WorkgroupUniformLoad(place), values, at))
        })
    }
}
