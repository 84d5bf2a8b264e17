//! Ray queries, and the calls between the shaders of a ray-tracing pipeline.

use spirv::{Capability, Op, StorageClass};

use super::instruction::Code;
use super::needs_table;
use super::words::Id;
use ir::{HitPart, Instruction, Scalar, Type};

impl Code<'_, '_> {
    /// Translates `instruction` if it is on rays, and is not what the table of operations has.
    pub(super) fn ray_operation(&mut self, instruction: &Instruction, ids: &[Id]) -> Option<Id> {
        let Instruction { op, ty, .. } = *instruction;
        Some(match (op, ids) {
            (ir::Op::Candidate | ir::Op::Committed, &[query]) => {
                self.hit_part(op, HitPart::of(instruction)?, query)
            }
            (
                ir::Op::TraceRay,
                &[scene, flags, mask, origin, from, direction, to, record, payload],
            ) => {
                // The type of ray chooses the hit record and the miss record. The geometry does
                // not.
                let stride = self.translator.uint(0);
                let ray = [scene, flags, mask, record, stride, record, origin, from, direction, to];
                self.send(Op::TraceRayKHR, &ray, (StorageClass::RayPayloadKHR, ty), payload)
            }
            (ir::Op::CallShader, &[record, payload]) => self.send(
                Op::ExecuteCallableKHR,
                &[record],
                (StorageClass::CallableDataKHR, ty),
                payload,
            ),
            (ir::Op::ReportHit, &[distance]) => {
                let kind = self.translator.uint(0);
                self.compute(Op::ReportIntersectionKHR, ty, &[distance, kind])
            }
            _ => return None,
        })
    }

    /// Runs `op` with `payload` in the module's variable of its class and type, and loads that.
    fn send(
        &mut self,
        op: Op,
        operands: &[Id],
        (class, ty): (StorageClass, Type),
        payload: Id,
    ) -> Id {
        let translator = &mut *self.translator;
        let (class, pointee) =
            (translator.uses(needs_table::STORAGE_CLASSES, class as u32), translator.ty(ty));
        let variable = translator.payloads.get(&(class, pointee)).copied().unwrap_or_else(|| {
            let pointer = translator.unique_type(Op::TypePointer, &[class, pointee]);
            translator.declare(Op::Variable, Some(pointer), &[class])
        });
        translator.payloads.insert((class, pointee), variable);
        self.emit(Op::Store, &[variable, payload]);
        self.emit(op, &[operands, &[variable]].concat());
        self.compute(Op::Load, ty, &[variable])
    }

    fn hit_part(&mut self, which: ir::Op, part: HitPart, query: Id) -> Id {
        let op = match part {
            HitPart::Kind => Op::RayQueryGetIntersectionTypeKHR,
            HitPart::Distance => Op::RayQueryGetIntersectionTKHR,
            HitPart::Primitive => Op::RayQueryGetIntersectionPrimitiveIndexKHR,
            HitPart::Geometry => Op::RayQueryGetIntersectionGeometryIndexKHR,
            HitPart::Instance => Op::RayQueryGetIntersectionInstanceIdKHR,
            HitPart::CustomData => Op::RayQueryGetIntersectionInstanceCustomIndexKHR,
            HitPart::Barycentrics => Op::RayQueryGetIntersectionBarycentricsKHR,
            HitPart::ObjectToWorld => Op::RayQueryGetIntersectionObjectToWorldKHR,
            HitPart::WorldToObject => Op::RayQueryGetIntersectionWorldToObjectKHR,
            HitPart::FrontFacing => Op::RayQueryGetIntersectionFrontFaceKHR,
        };
        self.translator.uses_unlisted("a ray query", &[Capability::RayQueryKHR]);
        let is_committed = self.translator.uint((which == ir::Op::Committed).into());
        let answer = self.compute(op, part.ty(), &[query, is_committed]);
        if (which, part) != (ir::Op::Candidate, HitPart::Kind) {
            return answer;
        }
        // A candidate is never nothing, so SPIR-V numbers its kinds from 0.
        let one = self.translator.uint(1);
        self.by_table(ir::Op::Add, Scalar::Uint, Type::UINT, &[answer, one])
    }
}
