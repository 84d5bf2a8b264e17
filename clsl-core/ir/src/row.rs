//! What a row of the table of operations holds, and the words that rows are written in.

use clsl_runtime::keywords;

use super::{Atomic, Signature, Stage, Type};

keywords! {
    /// Whether an operation is a plain instruction, a construct or a terminator.
    pub enum OpKind {
        /// An ordinary instruction, after which the next one runs.
        Instruction = "instruction",
        /// A control-flow construct, which contains blocks.
        Construct = "construct",
        /// An instruction that ends a block.
        Terminator = "terminator",
    }
}

keywords! {
    /// The side effect of an operation.
    pub enum Effect {
        /// Nothing: it may be dropped if its result is unused.
        None = "none",
        /// It reads memory: it may be dropped, but not moved past a write.
        Read = "read",
        /// It may write memory, order it, or change the state of the invocation.
        Write = "write",
        /// It decides what runs next.
        Control = "control",
    }
}

keywords! {
    /// How an operation's result varies between invocations.
    pub enum Uniformity {
        /// The result is uniform if the operands are.
        Operands = "operands",
        /// The result is uniform if the operands, and the memory that it reads, are.
        Memory = "memory",
        /// The result may vary, whatever the operands are.
        Varying = "varying",
        /// Invocations compute it together, so it needs uniform control flow; its result varies.
        Collective = "collective",
        /// Invocations compute it together, so it needs uniform control flow; its result is
        /// uniform.
        Agreed = "agreed",
    }
}

keywords! {
    /// The set of invocations that execute a collective operation together.
    pub enum Team {
        Quad = "quad",
        Subgroup = "subgroup",
        Workgroup = "workgroup",
    }
}

impl Team {
    /// The stages that have subgroups.
    pub const SUBGROUP_STAGES: &[Stage] =
        &[Stage::Fragment, Stage::Compute, Stage::Task, Stage::Mesh];
}

/// A SPIR-V instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    /// An instruction of the core set.
    Core(spirv::Op),
    /// An instruction of the GLSL.std.450 extended set.
    Glsl(spirv::GlslStd450Op),
}

/// How an operation's result changes with its operands, for
/// [`differentiate`](crate::passes::differentiate).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Derivative {
    /// There is no rule, so nothing that depends on a varying operand can be differentiated.
    Refused,
    /// The result is constant between its jumps.
    Zero,
    /// The same operation, applied to the derivatives of the operands that hold floats.
    Linear,
    /// The operation is linear in each column of its one matrix.
    ByColumn,
    /// A prefix expression of the operands `a`, `b` and `c`, their derivatives `da`, `db` and `dc`,
    /// and the result `y`. `passes/differentiate/formula.rs` has the notation.
    Formula(&'static str),
}

pub(super) struct Row {
    pub signature: Signature,
    pub effect: Effect,
    pub stages: &'static [Stage],
    pub uniformity: Uniformity,
    pub team: Option<Team>,
    pub contractible: bool,
    pub derivative: Derivative,
    pub of_floats: Option<Opcode>,
    pub of_ints: Option<Opcode>,
    pub of_uints: Option<Opcode>,
    pub of_booleans: Option<Opcode>,
}

/// An operation of every stage that only computes a value.
pub(super) const fn row(signature: Signature) -> Row {
    Row {
        signature,
        effect: Effect::None,
        stages: Stage::ALL,
        uniformity: Uniformity::Operands,
        team: None,
        contractible: false,
        derivative: Derivative::Refused,
        of_floats: None,
        of_ints: None,
        of_uints: None,
        of_booleans: None,
    }
}

pub(super) const fn read(signature: Signature) -> Row {
    Row { effect: Effect::Read, ..row(signature) }
}

pub(super) const fn write(signature: Signature) -> Row {
    Row { effect: Effect::Write, ..row(signature) }
}

pub(super) const fn control(signature: Signature) -> Row {
    Row { effect: Effect::Control, ..row(signature) }
}

pub(super) const fn atomic(kind: Atomic) -> Row {
    write(Signature::Atomic(kind)).uniformity(Uniformity::Varying)
}

/// An operation of a subgroup that gives each invocation a result of its own.
pub(super) const fn subgroup(signature: Signature) -> Row {
    row(signature).only(Team::SUBGROUP_STAGES).by(Team::Subgroup)
}

/// One that gives them all the same.
pub(super) const fn reduction(signature: Signature) -> Row {
    subgroup(signature).uniformity(Uniformity::Agreed)
}

/// An operation on a ray query, whose results depend on all that was done to it before.
pub(super) const fn query(signature: Signature) -> Row {
    write(signature).uniformity(Uniformity::Varying)
}

pub(super) const fn interpolate(place: Option<Type>) -> Row {
    read(Signature::Interpolate(place)).only(&[Stage::Fragment]).uniformity(Uniformity::Varying)
}

pub(super) const fn core(op: spirv::Op) -> Option<Opcode> {
    Some(Opcode::Core(op))
}

pub(super) const fn glsl(op: spirv::GlslStd450Op) -> Option<Opcode> {
    Some(Opcode::Glsl(op))
}

impl Row {
    pub const fn only(self, stages: &'static [Stage]) -> Self {
        Self { stages, ..self }
    }

    pub const fn uniformity(self, uniformity: Uniformity) -> Self {
        Self { uniformity, ..self }
    }

    pub const fn across_quad(self) -> Self {
        self.only(&[Stage::Fragment]).by(Team::Quad)
    }

    pub const fn by(self, team: Team) -> Self {
        Self { team: Some(team), uniformity: Uniformity::Collective, ..self }
    }

    pub const fn contractible(self) -> Self {
        Self { contractible: true, ..self }
    }

    pub const fn derivative(self, formula: &'static str) -> Self {
        Self { derivative: Derivative::Formula(formula), ..self }
    }

    pub const fn linear(self) -> Self {
        Self { derivative: Derivative::Linear, ..self }
    }

    /// It has two operands, and is linear in each.
    pub const fn bilinear(self) -> Self {
        self.derivative("(+ (itself da b) (itself a db))")
    }

    pub const fn linear_by_column(self) -> Self {
        Self { derivative: Derivative::ByColumn, ..self }
    }

    pub const fn stepwise(self) -> Self {
        Self { derivative: Derivative::Zero, ..self }
    }

    pub const fn by_kind(
        self,
        of_floats: Option<Opcode>,
        of_ints: Option<Opcode>,
        of_uints: Option<Opcode>,
    ) -> Self {
        Self { of_floats, of_ints, of_uints, ..self }
    }

    pub const fn of_booleans(self, op: spirv::Op) -> Self {
        Self { of_booleans: core(op), ..self }
    }

    pub const fn core(self, op: spirv::Op) -> Self {
        self.by_kind(core(op), core(op), core(op)).of_booleans(op)
    }

    pub const fn glsl(self, op: spirv::GlslStd450Op) -> Self {
        self.by_kind(glsl(op), glsl(op), glsl(op))
    }
}
