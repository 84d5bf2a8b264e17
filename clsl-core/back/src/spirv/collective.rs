//! The operations of subgroups, and the load that a workgroup makes together.

use spirv::{GroupOperation, MemorySemantics, Op, Scope};

use super::instruction::Code;
use super::words::Id;
use ir::{Scalar, Signature, Type};

impl Code<'_, '_> {
    pub(super) fn subgroup_operation(
        &mut self,
        op: ir::Op,
        scalar: Scalar,
        ty: Type,
        ids: &[Id],
    ) -> Id {
        use ir::Op::*;
        let grouping = match op {
            SubgroupInclusiveAdd | SubgroupInclusiveMultiply => Some(GroupOperation::InclusiveScan),
            SubgroupExclusiveAdd | SubgroupExclusiveMultiply => Some(GroupOperation::ExclusiveScan),
            SubgroupBroadcastFirst | QuadSwapHorizontal | QuadSwapVertical | QuadSwapDiagonal => {
                None
            }
            _ => matches!(op.signature(), Signature::Across(_)).then_some(GroupOperation::Reduce),
        };
        let mut operands = vec![self.translator.uint(Scope::Subgroup as u32)];
        operands.extend(grouping.map(|grouping| grouping as u32));
        operands.extend(ids);
        let direction = [QuadSwapHorizontal, QuadSwapVertical, QuadSwapDiagonal]
            .iter()
            .position(|&it| it == op);
        operands.extend(direction.map(|it| self.translator.uint(it as u32)));
        self.by_table(op, scalar, ty, &operands)
    }

    /// The second barrier keeps any invocation from changing the value before all have read it.
    pub(super) fn workgroup_uniform_load(&mut self, ty: Type, pointer: Id) -> Id {
        let semantics = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::ACQUIRE_RELEASE;
        let barrier = [Scope::Workgroup as u32, Scope::Workgroup as u32, semantics.bits()];
        let barrier = barrier.map(|number| self.translator.uint(number));
        self.emit(Op::ControlBarrier, &barrier);
        let value = self.compute(Op::Load, ty, &[pointer]);
        self.emit(Op::ControlBarrier, &barrier);
        value
    }
}
