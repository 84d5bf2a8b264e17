//! Follows a function's variables: what each holds, and which ones each construct assigns, so that
//! only those are joined where its blocks meet.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Node, UNIFORM};
use super::summary::Summaries;
use crate::{Detail, Event, Function, Instruction, Op, Value};
use base::arena::Handle;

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

/// What each variable holds, as a node of the graph, with a log of the changes.
///
/// A place where paths meet reads only what has changed since the last path arrived, so that
/// many exits from a loop that assigns many variables take linear time.
pub(super) struct Contents {
    nodes: Vec<Node>,
    changes: Vec<Variable>,
}

impl Contents {
    pub fn new(function: &Function) -> Self {
        let count = function.parameters.len() + function.instructions.len();
        Self { nodes: vec![UNIFORM; count], changes: Vec::new() }
    }

    pub fn get(&self, variable: Variable) -> Node {
        self.nodes[variable]
    }

    pub fn set(&mut self, variable: Variable, node: Node) {
        self.nodes[variable] = node;
        self.changes.push(variable);
    }

    /// How many changes there have been.
    pub fn now(&self) -> usize {
        self.changes.len()
    }

    /// Gives each of the `assigned` variables that has changed `since` what it held at `start`.
    pub fn restore(&mut self, start: &Meeting, assigned: &[Variable], since: usize) {
        for change in since..self.now() {
            if let Ok(position) = assigned.binary_search(&self.changes[change])
                && self.get(assigned[position]) != start.variables[position]
            {
                self.set(assigned[position], start.variables[position]);
            }
        }
    }
}

/// A place where paths meet: the control flow there, and a node for each variable assigned.
#[derive(Clone, Default)]
pub(super) struct Meeting {
    pub control: Node,
    pub variables: Vec<Node>,
    /// How many changes there had been when the last path arrived.
    seen: Option<usize>,
}

impl Meeting {
    pub fn new(graph: &mut Graph, assigned: &[Variable]) -> Self {
        let variables = assigned.iter().map(|_| graph.node(None, &[])).collect();
        Self { control: graph.node(None, &[]), variables, seen: None }
    }

    /// Adds a path, with its control flow and what the `assigned` variables hold on it.
    pub fn arrive(
        &mut self,
        graph: &mut Graph,
        control: Node,
        assigned: &[Variable],
        contents: &Contents,
    ) {
        graph.edge(self.control, control);
        let changed =
            self.seen.replace(contents.changes.len()).map(|seen| &contents.changes[seen..]);
        for variable in changed.filter(|changed| changed.len() < assigned.len()).unwrap_or(assigned)
        {
            if let Ok(position) = assigned.binary_search(variable) {
                graph.edge(self.variables[position], contents.get(*variable));
            }
        }
    }
}

/// The variables that each construct assigns and that outlive it, in order.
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
                    Detail::Blocks(_) | Detail::Cases(_) => open.push(Vec::new()),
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
