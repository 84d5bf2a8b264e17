//! wgpu's ray queries, and as much of a ray-tracing pipeline as it has.

use base::source::Span;
use clsl_runtime::ShaderGroup;
use ir::{HitPart, Instruction, Op, Value};

use super::body::Body;
use crate::backend::{Error, refuse};
use crate::text::expression::Expression;

/// Refuses the shader binding tables that wgpu has no way to describe.
pub(super) fn check_groups(groups: &[ShaderGroup]) -> Result<(), Error> {
    let misses = groups.iter().filter(|it| matches!(it, ShaderGroup::Miss(_))).count();
    if !groups.is_empty() && misses != 1 {
        return refuse("a ray-tracing program with any number of miss shaders but one", Span::NONE);
    }
    match groups.iter().any(|it| matches!(it, ShaderGroup::Hit { closest_hit: None, .. })) {
        true => refuse("a hit group with no closest-hit shader", Span::NONE),
        false => Ok(()),
    }
}

impl Body<'_, '_> {
    /// The acceleration structure and the `RayDesc` of the IR's operands for a ray.
    fn ray(&mut self, operands: &[Value]) -> [Expression; 2] {
        let [scene, flags, mask, origin, from, direction, to] =
            std::array::from_fn(|at| self.operand(operands[at]));
        [scene, Expression::call_declared("RayDesc", &[flags, mask, from, to, origin, direction])]
    }

    fn query(&self, pointer: Value) -> Expression {
        Expression::name(format!("&{}", self.place(pointer).text))
    }

    /// The call that changes a ray query. It is for the caller to write it, once.
    pub(super) fn query_operation(
        &mut self,
        Instruction { op, operands, .. }: &Instruction,
    ) -> Expression {
        let (function, others) = match op {
            Op::StartQuery => ("rayQueryInitialize", self.ray(&operands[1..]).into()),
            Op::AdvanceQuery => ("rayQueryProceed", Vec::new()),
            Op::ConfirmHit => ("rayQueryConfirmIntersection", Vec::new()),
            _ => ("rayQueryGenerateIntersection", self.operands(&operands[1..])),
        };
        Expression::call_declared(function, &[vec![self.query(operands[0])], others].concat())
    }

    /// WGSL gives all the parts of a hit at once, so those that are asked for together share a
    /// call.
    pub(super) fn hit_part(&mut self, instruction: &Instruction) -> Expression {
        let asked = (instruction.op, instruction.operands[0]);
        let hit =
            self.last_hit.take().filter(|it| it.0 == asked).map(|it| it.1).unwrap_or_else(|| {
                let function = match asked.0 {
                    Op::Candidate => "rayQueryGetCandidateIntersection",
                    _ => "rayQueryGetCommittedIntersection",
                };
                self.bind(
                    Expression::call_declared(function, &[self.query(asked.1)]),
                    Some("intersection"),
                )
            });
        self.last_hit = Some((asked, hit.clone()));
        hit.part(match HitPart::of(instruction).expect("the verifier has seen its name") {
            // A box is 3 as a candidate, and 2 once it is hit.
            HitPart::Kind => {
                return Expression::call(
                    "min",
                    &[hit.part(".kind"), Expression::literal("2u".into())],
                );
            }
            HitPart::Distance => ".t",
            HitPart::Primitive => ".primitive_index",
            HitPart::Geometry => ".geometry_index",
            HitPart::Instance => ".instance_index",
            HitPart::CustomData => ".instance_custom_data",
            HitPart::Barycentrics => ".barycentrics",
            HitPart::ObjectToWorld => ".object_to_world",
            HitPart::WorldToObject => ".world_to_object",
            HitPart::FrontFacing => ".front_face",
        })
    }

    /// Traces a ray here, and gives its payload afterwards. There is one type of ray.
    pub(super) fn trace_ray(
        &mut self,
        Instruction { operands, ty, .. }: &Instruction,
    ) -> Expression {
        let ([scene, ray], _, payload) =
            (self.ray(operands), self.operand(operands[7]), self.operand(operands[8]));
        self.settle();
        let variable = self.printer.payloads[ty].clone();
        self.emit(format!("{variable} = {}", payload.text));
        let pointer = Expression::name(format!("&{variable}"));
        self.emit(Expression::call_declared("traceRay", &[scene, ray, pointer]).text);
        self.bind(Expression::name(variable), None)
    }
}
