//! Ray queries, payloads, and the calls between the shaders of a ray-tracing program.

use super::location::Location;
use super::{Flow, Lowerer};
use base::arena::Handle;
use base::few::Few;
use front::builtins::{Emitter, Wanted};
use front::check::{Expr, Query, Ray, Variable};
use front::types::Ty;
use ir::{
    Access, BuiltIn, Detail, GlobalOptions, HitPart, Literal, Member, Op, Scalar, Space, Stage,
    Type, Value,
};

/// The values of [`HitPart::Kind`].
const TRIANGLE: u32 = 1;
const BOX: u32 = 2;

/// The value of [`BuiltIn::HitKind`] for the front of a triangle. That of its back is one more.
const FRONT: u32 = 254;

/// The slots of a `ray-hit`, given whether it `is_triangle` and each other `part`.
fn hit_slots(
    e: &mut Emitter,
    is_triangle: Value,
    mut part: impl FnMut(&mut Emitter, HitPart) -> Value,
) -> Vec<Value> {
    use HitPart::*;
    let mut slots =
        Vec::from([Distance, Primitive, Geometry, Instance, CustomData].map(|it| part(e, it)));
    slots.push(is_triangle);
    for it in [Barycentrics, ObjectToWorld, WorldToObject, FrontFacing] {
        let is_of_triangles = matches!(it, Barycentrics | FrontFacing);
        slots.extend(match e.module.literal(is_triangle) {
            Some(Literal::Bool(false)) if is_of_triangles => Some(e.zero(it.ty())),
            None if is_of_triangles => e.only_if(Some(is_triangle), |e| Some(part(e, it))),
            _ => Some(part(e, it)),
        });
    }
    slots
}

/// A `part` of the `:candidate` or the `:committed` hit of `query`.
fn ask(e: &mut Emitter, which: Op, query: Value, part: HitPart) -> Value {
    e.append(which, Type::Void, &[query], Detail::Text(part.name().into()))
}

/// Whether each component of `value` is finite. Its bits tell, whatever a driver assumes of floats.
fn is_finite(e: &mut Emitter, value: Value) -> Value {
    const EXPONENT: u32 = 0x7f80_0000;
    let bits = e.bitcast(value, Scalar::Uint);
    let exponent = e.with(Op::Logand, bits, EXPONENT);
    let each = e.with(Op::NotEqual, exponent, EXPONENT);
    e.all(each)
}

impl Lowerer<'_> {
    /// The IR's operands for `ray`. A ray that the IR leaves undefined becomes one that hits
    /// nothing.
    fn ray(&mut self, ray: &Ray) -> Flow<[Value; 7]> {
        let scene = self.locate(ray.scene.root, &ray.scene.steps).load(&mut self.e);
        let mut given = |operand: Option<Handle<Expr>>, default| match operand {
            Some(operand) => self.value(operand),
            None => Ok(self.e.literal(default)),
        };
        let (mut from, mut to) =
            (given(ray.from, Literal::Float(0.0))?, given(ray.to, Literal::Float(f32::MAX))?);
        let mut mask = given(ray.mask, Literal::Uint(0xff))?;
        let (mut origin, mut direction) = (self.value(ray.origin)?, self.value(ray.direction)?);
        let mut flags = self.e.literal(Literal::Uint(0));
        for &(bit, test) in &ray.flags {
            let set = self.e.with(Op::Logior, flags, bit);
            flags =
                test.map_or(Ok(set), |it| self.value(it).map(|it| self.e.select(it, set, flags)))?;
        }
        let e = &mut self.e;
        if e.guarded {
            let mut is_valid = e.literal(Literal::Bool(true));
            for value in [origin, direction, from] {
                let is_finite = is_finite(e, value);
                is_valid = e.op(Op::And, [is_valid, is_finite]);
            }
            from = e.with(Op::Max, from, 0);
            let is_in_order = e.op(Op::LessEqual, [from, to]);
            is_valid = e.op(Op::And, [is_valid, is_in_order]);
            to = e.with(Op::Min, to, f32::MAX);
            [mask, origin, from, to] =
                [mask, origin, from, to].map(|it| e.or_else(is_valid, it, 0));
            direction = e.or_else(is_valid, direction, 1);
        }
        Ok([scene, flags, mask, origin, from, direction, to])
    }

    /// The `wanted` ones of whether there is a hit, and the hit.
    pub(super) fn nearest_hit(&mut self, query: &Query, wanted: Wanted) -> Flow<Few<Value>> {
        let ray @ [.., from, _, to] = self.ray(&query.ray)?;
        let (state, ty) =
            (self.e.build_typed(Op::Var, Type::RayQuery, &[]), self.e.ir_type(query.hit));
        self.e.name(state, "query".into());
        self.e.build(Op::StartQuery, &[&[state], &ray[..]].concat());
        let advance = |lowerer: &mut Self| (lowerer.e.op(Op::AdvanceQuery, [state]), ());
        self.repeat_while(advance, |lowerer, ()| {
            for (function, kind) in [(query.test, TRIANGLE), (query.intersect, BOX)] {
                let Some(function) = function else { continue };
                let found = ask(&mut lowerer.e, Op::Candidate, state, HitPart::Kind);
                let is_its_kind = lowerer.e.with(Op::Equal, found, kind);
                lowerer.when(is_its_kind, |lowerer| {
                    let is_triangle = lowerer.e.literal(Literal::Bool(kind == TRIANGLE));
                    let slots =
                        hit_slots(&mut lowerer.e, is_triangle, |e, part| match (part, kind) {
                            (HitPart::Distance, BOX) => from,
                            _ => ask(e, Op::Candidate, state, part),
                        });
                    let candidate = lowerer.e.construct(ty, &slots);
                    lowerer.bind(function.argument, candidate);
                    let answer = lowerer.value(function.body)?;
                    let (counts, op, operands) = match kind {
                        TRIANGLE => (answer, Op::ConfirmHit, &[state][..]),
                        _ => (
                            lowerer.is_nearest(state, answer, [from, to]),
                            Op::GenerateHit,
                            &[state, answer][..],
                        ),
                    };
                    lowerer.when(counts, |lowerer| {
                        lowerer.e.build(op, operands);
                        Ok(())
                    })
                })?;
            }
            Ok(())
        })?;
        let e = &mut self.e;
        let kind = ask(e, Op::Committed, state, HitPart::Kind);
        let is_found = e.with(Op::NotEqual, kind, 0);
        let hit = |e: &mut Emitter| {
            let is_triangle = match query.intersect {
                Some(_) => e.with(Op::Equal, kind, TRIANGLE),
                None => e.literal(Literal::Bool(true)),
            };
            let slots = hit_slots(e, is_triangle, |e, part| ask(e, Op::Committed, state, part));
            Some(e.construct(ty, &slots))
        };
        let hit = wanted.has(1).then(|| e.only_if(Some(is_found), hit)).flatten();
        Ok(wanted.has(0).then_some(is_found).into_iter().chain(hit).collect())
    }

    /// Whether `distance` is on the ray, and no farther than the hit that `query` has so far.
    fn is_nearest(&mut self, query: Value, distance: Value, [from, to]: [Value; 2]) -> Value {
        let e = &mut self.e;
        let kind = ask(e, Op::Committed, query, HitPart::Kind);
        let has_hit = e.with(Op::NotEqual, kind, 0);
        let so_far =
            e.only_if(Some(has_hit), |e| Some(ask(e, Op::Committed, query, HitPart::Distance)));
        let end = so_far.map_or(to, |so_far| e.select(has_hit, so_far, to));
        let tests = [e.op(Op::LessEqual, [from, distance]), e.op(Op::LessEqual, [distance, end])];
        e.op(Op::And, tests)
    }

    /// How deep rays may nest, if their payloads must count.
    fn depth_limit(&self) -> Option<u32> {
        self.binding_map.rays.as_ref()?.depth_limit
    }

    /// The struct of a payload of type `ty`, and the depth of its ray.
    fn with_depth(&mut self, ty: Ty) -> Type {
        let counted = self.shared.counted_payloads.get(&ty).copied().unwrap_or_else(|| {
            let members = [("value", self.e.ir_type(ty)), ("depth", Type::UINT)];
            self.struct_of(
                "counted-payload",
                members.map(|(name, ty)| Member { name: name.into(), ty }).into(),
            )
        });
        *self.shared.counted_payloads.entry(ty).or_insert(counted)
    }

    pub(super) fn bind_payload(&mut self, variable: Handle<Variable>, ty: Ty) {
        let stage = self.e.module.stage;
        let counts = self.depth_limit().is_some() && stage != Some(Stage::Callable);
        let whole = if counts { self.with_depth(ty) } else { self.e.ir_type(ty) };
        let access = (stage == Some(Stage::Mesh)).then_some(Access::Read);
        let (name, options) = (
            self.function.variables[variable].name.as_deref(),
            GlobalOptions { access, ..GlobalOptions::default() },
        );
        let global =
            self.global(name.unwrap_or("payload"), Space::Payload, whole, options, self.e.span);
        let mut location = Location::at(&self.e, global);
        if counts {
            self.shared.interface.depth = Some(location.clone().part(&mut self.e, 1));
            location = location.part(&mut self.e, 0);
        }
        self.bindings[variable.index()] = Some(location);
    }

    pub(super) fn bind_attributes(&mut self, variable: Handle<Variable>, ty: Ty) {
        self.shared.interface.attributes = Some(ty);
        let ty = self.e.ir_type(ty);
        let input = self.e.built_in(BuiltIn::HitAttributes, Space::Input, ty);
        let value = self.e.op(Op::Load, [input]);
        self.bind(variable, value);
    }

    pub(super) fn trace_ray(&mut self, ray: &Ray, payload: Handle<Expr>, ty: Ty) -> Flow<Value> {
        let (ray, payload) = (self.ray(ray)?, self.value(payload)?);
        let types = self.binding_map.rays.as_ref().map_or(&[][..], |it| &it.ray_types);
        let position = types.iter().position(|&it| it == ty).unwrap_or(0);
        let position = self.e.literal(Literal::Uint(position as u32));
        let trace = |e: &mut Emitter, payload| {
            e.build(Op::TraceRay, &[&ray[..], &[position, payload]].concat())
        };
        let Some(limit) = self.depth_limit() else { return Ok(trace(&mut self.e, payload)) };
        let depth = match self.shared.interface.depth.clone() {
            Some(depth) => depth.load(&mut self.e),
            None => self.e.literal(Literal::Uint(0)),
        };
        let (has_room, counted) = (self.e.with(Op::Less, depth, limit), self.with_depth(ty));
        self.unless_skipped(has_room, payload, |e| {
            let deeper = e.with(Op::Add, depth, 1);
            let sent = e.construct(counted, &[payload, deeper]);
            let returned = trace(e, sent);
            e.extract(returned, 0)
        })
    }

    /// What `call` returns where `runs` holds, and elsewhere `payload` as it is.
    fn unless_skipped(
        &mut self,
        runs: Value,
        payload: Value,
        call: impl Fn(&mut Emitter) -> Value,
    ) -> Flow<Value> {
        let branch = |lowerer: &mut Self, runs| {
            Ok(Few::one(if runs { call(&mut lowerer.e) } else { payload }))
        };
        Ok(self.choose(runs, branch)?[0])
    }

    pub(super) fn call_shader(
        &mut self,
        [index, payload]: [Handle<Expr>; 2],
        ty: Ty,
    ) -> Flow<Value> {
        let (index, payload) = (self.value(index)?, self.value(payload)?);
        let all =
            self.binding_map.rays.as_ref().map_or(std::slice::from_ref(&ty), |it| &it.callables);
        let first = all.iter().position(|&it| it == ty).unwrap_or(0) as u32;
        let count = all.iter().filter(|&&it| it == ty).count() as u32;
        let index = self.e.bitcast(index, Scalar::Uint);
        let exists = self.e.with(Op::Less, index, count);
        self.unless_skipped(exists, payload, |e| {
            let record = e.with(Op::Add, index, first);
            e.op(Op::CallShader, [record, payload])
        })
    }

    pub(super) fn report_hit(&mut self, [distance, attributes]: [Handle<Expr>; 2]) -> Flow<Value> {
        let (distance, attributes) = (self.value(distance)?, self.value(attributes)?);
        let ty = self.e.type_of(attributes);
        let output = self.e.built_in(BuiltIn::HitAttributes, Space::Output, ty);
        self.e.op(Op::Store, [output, attributes]);
        // No ray reaches a negative distance, which therefore stands in for a NaN.
        let is_ahead = self.e.with(Op::GreaterEqual, distance, 0);
        let distance = self.e.or_else(is_ahead, distance, -1);
        Ok(self.e.op(Op::ReportHit, [distance]))
    }

    /// The hit that the shader runs for, as a `ty`.
    pub(super) fn current_hit(&mut self, ty: Ty) -> Value {
        let (e, attributes) = (&mut self.e, self.shared.interface.attributes);
        let may_be_triangle = e.module.stage != Some(Stage::Intersection)
            && attributes.is_none_or(|it| it == Ty::VEC2);
        let kind =
            if may_be_triangle { e.input(BuiltIn::HitKind) } else { e.literal(Literal::Uint(0)) };
        let is_triangle = e.with(Op::GreaterEqual, kind, FRONT);
        let slots = hit_slots(e, is_triangle, |e, part| match part {
            HitPart::Distance => e.input(BuiltIn::RayTo),
            HitPart::Primitive => {
                let id = e.input(BuiltIn::PrimitiveId);
                e.bitcast(id, Scalar::Uint)
            }
            HitPart::Geometry => e.input(BuiltIn::GeometryIndex),
            HitPart::Instance => e.input(BuiltIn::InstanceIndex),
            HitPart::CustomData => e.input(BuiltIn::CustomData),
            HitPart::Barycentrics => e.input(BuiltIn::HitAttributes),
            HitPart::ObjectToWorld => e.input(BuiltIn::ObjectToWorld),
            HitPart::WorldToObject => e.input(BuiltIn::WorldToObject),
            HitPart::FrontFacing | HitPart::Kind => e.with(Op::Equal, kind, FRONT),
        });
        let ty = e.ir_type(ty);
        e.construct(ty, &slots)
    }
}
