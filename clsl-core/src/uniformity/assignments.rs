//! Which variables each construct assigns, so that only those are joined where its blocks meet.

use rustc_hash::FxHashMap;

use super::summary::Summaries;
use crate::arena::Handle;
use crate::ir::{Detail, Event, Function, Instruction, Op, Value};

/// The variables that the analysis follows, numbered: the parameters, then the instructions.
pub(super) type Variable = usize;

/// The variable that `pointer` points into, unless that is a global.
pub(super) fn variable(function: &Function, pointer: Value) -> Option<Variable> {
    match function.pointer_root(pointer) {
        Value::Parameter(index) => Some(index as usize),
        Value::Instruction(handle) => Some(function.parameters.len() + handle.index()),
        _ => None,
    }
}

/// The variables that each construct assigns and that outlive it.
pub(super) fn by_construct(
    function: &Function,
    summaries: &Summaries,
) -> FxHashMap<Handle<Instruction>, Vec<Variable>> {
    let mut found = FxHashMap::default();
    let mut depths = vec![0; function.parameters.len() + function.instructions.len()];
    // What the function and each open construct have assigned so far.
    let mut open: Vec<Vec<Variable>> = vec![Vec::new()];
    for event in function.walk() {
        let depth = open.len() - 1;
        match event {
            Event::Instruction(handle) => {
                let Instruction { op, operands, detail, .. } = &function.instructions[handle];
                depths[function.parameters.len() + handle.index()] = depth;
                match *detail {
                    Detail::Blocks(_) => open.push(Vec::new()),
                    Detail::Callee(callee) => {
                        let written = summaries.of(callee).written.iter();
                        open[depth]
                            .extend(written.filter_map(|it| variable(function, operands[it.0])));
                    }
                    _ if *op == Op::Store => open[depth].extend(variable(function, operands[0])),
                    _ => {}
                }
            }
            Event::Middle(_) => {}
            Event::End(construct) => {
                let mut assigned = open.pop().unwrap_or_default();
                assigned.retain(|&variable| depths[variable] < depth);
                assigned.sort_unstable();
                assigned.dedup();
                open[depth - 1].extend(&assigned);
                found.insert(construct, assigned);
            }
        }
    }
    found
}
