//! What the analysis reports.

use clsl_runtime::keywords;

use crate::{Global, Module, Op, Site, Value};
use base::arena::Handle;
use base::diagnostic::Severity;

/// An operation that needs uniform control flow or a uniform value, and may not get it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The instructions at fault: any calls, outermost first, then the collective operation or
    /// the store. The first is in the function where uniformity is lost.
    pub origin: Vec<Site>,
    /// What the operation at the end of `origin` needs.
    pub need: Need,
    /// What is not uniform at the start of `origin`.
    pub kind: Kind,
    /// The argument's position, for [`Kind::Argument`] and [`Kind::Contents`].
    pub parameter: Option<u32>,
    /// The steps from the operation to what differs between invocations. Never empty.
    pub path: Vec<Step>,
    /// Whether this is an error or a warning.
    pub severity: Severity,
}

keywords! {
    /// What an operation needs.
    pub enum Need {
        /// Every invocation must run the operation.
        ControlFlow = "control-flow",
        /// Every invocation of the patch must store the same value in the same place.
        Stored = "stored",
        /// Every invocation of the workgroup must load from the same place.
        Place = "place",
        /// Every invocation of the workgroup must give the same counts.
        Counts = "counts",
    }
}

keywords! {
    /// What is not uniform.
    pub enum Kind {
        /// Whether the instruction runs.
        ControlFlow = "control-flow",
        /// An argument that the callee needs uniform.
        Argument = "argument",
        /// The memory that an argument points to, which the callee needs uniform.
        Contents = "contents",
        /// The value that a store stores, or the place of a store or a load.
        Stored = "stored",
    }
}

/// One link in the chain from an operation to what differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// How the step before depends on this instruction.
    pub kind: StepKind,
    /// The instruction.
    pub site: Site,
}

/// How something depends on an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// It is in a block of this `:if`, whose condition comes next.
    Branch,
    /// It follows this terminator, or is in a loop with it, and only some invocations may take it.
    Exit {
        /// The `:loop` that the terminator leaves or continues; `None` for a `:return`.
        of: Option<Site>,
    },
    /// It is this instruction's result.
    Value,
    /// It is a variable that this `:store` or `:call` wrote; what was written comes next.
    Stored,
    /// It is a variable that this `:store` or `:call` wrote where control flow is not uniform.
    Assigned,
    /// It is a parameter, or what one points to, and this `:call` passes the argument at this
    /// position for it.
    Argument(u32),
    /// It is the result of this `:call`. An argument comes next, or a step within the callee.
    Result,
    /// It is what this `:return` gives or leaves behind.
    Returned,
}

impl Failure {
    /// The global that the path ends by reading, if what differs is memory.
    pub fn source_global(&self, module: &Module) -> Option<Handle<Global>> {
        let last = self.path.last()?;
        let (function, source) =
            (&module.functions[last.site.function], module.instruction(last.site));
        let root = match (last.kind, source.op) {
            (StepKind::Argument(index), _) => source.operands[index as usize],
            (_, Op::Load) => function.pointer_root(source.operands[0]),
            (_, Op::ImageLoad) => function.handle_root(source.operands[0]),
            _ => return None,
        };
        match root {
            Value::Global(global) => Some(global),
            _ => None,
        }
    }
}
