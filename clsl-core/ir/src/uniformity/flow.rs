//! Builds a function's graph by WGSL's rules, following control flow and the function's variables.

use rustc_hash::FxHashMap;

use super::assignments::{self, Contents, Meeting, Variable, variable};
use super::graph::{Graph, Node, UNIFORM, VARYING};
use super::rules::{Rules, Scope};
use super::summary::{Analysis, Input, Outcome, Requirement, Summaries};
use super::{Kind, Need, Step, StepKind};
use crate::{
    Detail, Event, Function, Instruction, Module, Op, Site, Space, Type, Uniformity, Value,
};
use base::arena::Handle;
use base::diagnostic::Severity;

/// A construct around the instruction being analysed.
struct Open {
    site: Site,
    assigned: Vec<Variable>,
    /// The control flow outside it.
    outside: Node,
    /// The start of each of its blocks, but for a loop's continuing block.
    start: Meeting,
    continuing: Option<Meeting>,
    end: Meeting,
    result: Node,
    /// The exits within it that go to a loop or a switch around it, or to itself if it is one.
    jumps: Vec<Node>,
    returns: Vec<Node>,
    /// Whether a `:continue` reaches a loop's continuing block.
    repeats: bool,
    /// How many changes of variables there had been when its current block began.
    block_began: usize,
    /// The position of the innermost loop or switch among the open constructs, itself included.
    breakable: Option<usize>,
}

struct Flow<'a> {
    module: &'a Module,
    handle: Handle<Function>,
    function: &'a Function,
    scope: Scope,
    rules: Rules,
    summaries: &'a Summaries,
    severity: &'a dyn Fn(Site) -> Option<Severity>,
    out: Analysis,
    assigned: FxHashMap<Handle<Instruction>, Vec<Variable>>,
    control: Node,
    parameters: Vec<Node>,
    results: Vec<Node>,
    contents: Contents,
    /// What each pointer parameter points to at the start, and at the end.
    pointees: Vec<(usize, Node, Node)>,
    open: Vec<Open>,
}

pub(super) fn analyse(
    module: &Module,
    handle: Handle<Function>,
    scope: Scope,
    rules: Rules,
    summaries: &Summaries,
    severity: &dyn Fn(Site) -> Option<Severity>,
) -> Analysis {
    let function = &module.functions[handle];
    let mut graph = Graph::new();
    let (control, result) = (graph.node(None, &[]), graph.node(None, &[]));
    let mut inputs = vec![(Input::ControlFlow, control)];
    let mut contents = Contents::new(function);
    let (mut parameters, mut pointees) = (Vec::new(), Vec::new());
    // The host's code may pass anything.
    let is_open = module.is_hosted() && module.exports.contains(&handle);
    for (index, parameter) in function.parameters.iter().enumerate() {
        let node = graph.node(None, if is_open { &[VARYING] } else { &[] });
        // A pointer is to a whole variable, and so is itself the same in every invocation.
        if matches!(parameter.ty, Type::Pointer(_)) {
            contents.set(index, node);
            pointees.push((index, node, graph.node(None, &[])));
            inputs.push((Input::Contents(index as u32), node));
            parameters.push(UNIFORM);
        } else {
            inputs.push((Input::Argument(index as u32), node));
            parameters.push(node);
        }
    }
    let (requirements, written, continuations) = Default::default();
    let mut flow = Flow {
        module,
        handle,
        function,
        scope,
        rules,
        summaries,
        severity,
        out: Analysis { graph, inputs, requirements, result, written, continuations },
        assigned: assignments::by_construct(function, summaries),
        control,
        parameters,
        results: vec![UNIFORM; function.instructions.len()],
        contents,
        pointees,
        open: Vec::new(),
    };
    for event in function.walk() {
        match event {
            Event::Instruction(instruction) => flow.instruction(instruction),
            Event::Middle(_) => flow.start_block(false),
            Event::End(construct) => flow.close(construct),
        }
    }
    flow.out
}

impl Flow<'_> {
    fn step(&mut self, kind: StepKind, site: Site, depends_on: &[Node]) -> Node {
        self.out.graph.node(Some(Step { kind, site }), depends_on)
    }

    fn join(&mut self, nodes: &[Node]) -> Node {
        self.out.graph.node(None, nodes)
    }

    fn value(&self, value: Value) -> Node {
        match value {
            Value::Parameter(index) => self.parameters[index as usize],
            Value::Instruction(handle) => self.results[handle.index()],
            Value::Constant(_) | Value::Global(_) => UNIFORM,
        }
    }

    /// What the variable that `pointer` points into holds.
    fn held(&self, pointer: Value) -> Node {
        let root = self.function.pointer_root(pointer);
        let space = self.module.types.as_pointer(self.module.type_of(self.function, root));
        match root {
            Value::Global(global)
                if self.rules.varies(self.module, self.scope, &self.module.globals[global]) =>
            {
                VARYING
            }
            _ if space.is_some_and(|to| {
                matches!(to.space, Space::Workgroup | Space::WritableAddress)
            }) =>
            {
                VARYING
            }
            _ => variable(self.function, root)
                .map_or(UNIFORM, |variable| self.contents.get(variable)),
        }
    }

    fn require(&mut self, site: Site, need: Need, node: Node) {
        let kind = if need == Need::ControlFlow { Kind::ControlFlow } else { Kind::Stored };
        let requirement =
            |severity| Requirement { node, site, severity, need, kind, inherited: None };
        self.out.requirements.extend((self.severity)(site).map(requirement));
    }

    fn instruction(&mut self, handle: Handle<Instruction>) {
        let site = Site { function: self.handle, instruction: handle };
        let Instruction { op, ty, ref operands, ref detail, .. } =
            self.function.instructions[handle];
        match *detail {
            Detail::Blocks(_) | Detail::Cases(_) => return self.open(site, op, operands),
            Detail::Callee(callee) => return self.call(site, callee, operands),
            _ if op.is_terminator() => return self.exit(site, op, operands),
            _ if op == Op::Store => return self.store(site, operands[0], operands[1]),
            _ => {}
        }
        let mut is_agreed = false;
        if let Some(team) = op.team().filter(|_| self.rules != Rules::Polling) {
            if self.rules.scope(team) == Some(self.scope) {
                if op == Op::WorkgroupUniformLoad {
                    self.require(site, Need::Place, self.value(operands[0]));
                }
                if op == Op::SetMeshCounts {
                    let counts = self.join(&[self.value(operands[0]), self.value(operands[1])]);
                    self.require(site, Need::Counts, counts);
                }
                self.require(site, Need::ControlFlow, self.control);
            }
            // What a workgroup agrees on, each of its subgroups does too.
            is_agreed = op.uniformity() == Uniformity::Agreed && Scope::of(team) <= self.scope;
            if is_agreed && self.rules.sees_agreement(team) {
                return;
            }
        }
        let own = match op.uniformity() {
            _ if is_agreed || ty.is_handle() => UNIFORM,
            Uniformity::Operands => UNIFORM,
            Uniformity::Memory if op == Op::Load => self.held(operands[0]),
            Uniformity::Memory => self.held(self.function.handle_root(operands[0])),
            _ if self.rules == Rules::Polling && !op.is_atomic() => UNIFORM,
            Uniformity::Varying | Uniformity::Collective | Uniformity::Agreed => VARYING,
        };
        if own != UNIFORM || operands.iter().any(|&operand| self.value(operand) != UNIFORM) {
            let node = self.step(StepKind::Value, site, &[own]);
            for &operand in operands {
                self.out.graph.edge(node, self.value(operand));
            }
            self.results[handle.index()] = node;
        }
    }

    fn store(&mut self, site: Site, pointer: Value, value: Value) {
        let (root, stored) =
            (self.function.pointer_root(pointer), [self.value(value), self.value(pointer)]);
        if let Some(variable) = variable(self.function, root) {
            let kept = if root == pointer { UNIFORM } else { self.contents.get(variable) };
            let written = self.step(StepKind::Stored, site, &stored);
            self.assign(site, variable, &[written, kept]);
        } else if matches!(root, Value::Global(global) if self.module.globals[global].is_of_patch())
        {
            let stored = self.join(&stored);
            self.require(site, Need::ControlFlow, self.control);
            self.require(site, Need::Stored, stored);
        }
    }

    fn assign(&mut self, site: Site, variable: Variable, from: &[Node]) {
        let (contents, when) =
            (self.join(from), self.step(StepKind::Assigned, site, &[self.control]));
        self.out.graph.edge(contents, when);
        self.contents.set(variable, contents);
    }

    fn call(&mut self, site: Site, callee: Handle<Function>, arguments: &[Value]) {
        let summary = self.summaries.of(callee);
        let mut passed = Vec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            // The callee took its pointers to be distinct, so one that is written under another
            // name may hold anything.
            let aliased =
                |(other, _): &(usize, _)| *other != index && arguments[*other] == argument;
            let node = match self.module.type_of(self.function, argument) {
                Type::Pointer(_) if summary.written.iter().any(aliased) => VARYING,
                Type::Pointer(_) => self.held(argument),
                _ => self.value(argument),
            };
            passed.push(self.step(StepKind::Argument(index as u32), site, &[node]));
        }
        for &demand in &summary.demands {
            let (node, kind) = match self.summaries.demands[demand].input {
                Input::ControlFlow => (self.control, Kind::ControlFlow),
                Input::Argument(index) => (passed[index as usize], Kind::Argument),
                Input::Contents(index) => (passed[index as usize], Kind::Contents),
            };
            let inner = self.summaries.demands[demand].requirement;
            let inherited = Some(demand);
            self.out.requirements.push(Requirement { node, site, kind, inherited, ..inner });
        }
        let outcome = |flow: &mut Self, kind, Outcome { varying, inputs }: &Outcome| {
            let node = flow.step(kind, site, &[]);
            for &input in inputs {
                if let Input::Argument(index) | Input::Contents(index) = input {
                    flow.out.graph.edge(node, passed[index as usize]);
                }
            }
            if let Some(inner) = *varying {
                flow.out.graph.edge(node, VARYING);
                flow.out.continuations.insert(node, (callee, inner));
            }
            node
        };
        self.results[site.instruction.index()] = outcome(self, StepKind::Result, &summary.result);
        for (index, written) in &summary.written {
            if let Some(variable) = variable(self.function, arguments[*index]) {
                let written = outcome(self, StepKind::Stored, written);
                self.assign(site, variable, &[written]);
            }
        }
    }

    /// The one operand, if there is any, chooses among the construct's blocks.
    fn open(&mut self, site: Site, op: Op, operands: &[Value]) {
        let assigned = self.assigned.remove(&site.instruction).unwrap_or_default();
        let graph = &mut self.out.graph;
        let (mut start, end) = (Meeting::new(graph, &assigned), Meeting::new(graph, &assigned));
        let continuing = (op == Op::Loop).then(|| Meeting::new(graph, &assigned));
        start.arrive(graph, self.control, &assigned, &self.contents);
        if let [condition] = *operands {
            let branch = self.step(StepKind::Branch, site, &[self.value(condition)]);
            self.out.graph.edge(start.control, branch);
        }
        let breakable = match op {
            Op::If => self.open.last().and_then(|outer| outer.breakable),
            _ => Some(self.open.len()),
        };
        let result = self.step(StepKind::Value, site, &[]);
        self.open.push(Open {
            site,
            assigned,
            outside: self.control,
            start,
            continuing,
            end,
            result,
            jumps: Vec::new(),
            returns: Vec::new(),
            repeats: false,
            block_began: 0,
            breakable,
        });
        self.start_block(true);
    }

    fn start_block(&mut self, is_first: bool) {
        let Some(open) = self.open.last_mut() else { return };
        let start = open.continuing.as_ref().filter(|_| !is_first).unwrap_or(&open.start);
        self.control = start.control;
        if is_first || open.continuing.is_some() {
            for (&variable, &node) in open.assigned.iter().zip(&start.variables) {
                self.contents.set(variable, node);
            }
        } else {
            self.contents.restore(&open.start, &open.assigned, open.block_began);
        }
        open.block_began = self.contents.now();
    }

    fn exit(&mut self, site: Site, op: Op, operands: &[Value]) {
        let innermost = self.open.len().wrapping_sub(1);
        let target = match op {
            Op::Unreachable => return,
            Op::Return => return self.returns(site, operands.first().copied()),
            Op::ExitIf => innermost,
            _ => self.open[innermost].breakable.unwrap_or(innermost),
        };
        let (condition, carried) = operands.split_at(usize::from(op == Op::BreakIf));
        let mut control = self.control;
        if !matches!(op, Op::ExitIf | Op::NextIteration) {
            let condition = condition.first().map_or(UNIFORM, |&condition| self.value(condition));
            let kind = StepKind::Exit { of: Some(self.open[target].site) };
            control = self.step(kind, site, &[control, condition]);
            if op != Op::Continue || target != innermost {
                self.open[innermost].jumps.push(control);
            }
        }
        let carried = carried.first().map_or(UNIFORM, |&value| self.value(value));
        let (open, graph) = (&mut self.open[target], &mut self.out.graph);
        if let (Op::Continue, Some(continuing)) = (op, &mut open.continuing) {
            open.repeats = true;
            // Every exit of a loop that repeats bears on its start, and so on what follows here.
            continuing.arrive(graph, open.start.control, &open.assigned, &self.contents);
        }
        if matches!(op, Op::NextIteration | Op::BreakIf) {
            open.start.arrive(graph, self.control, &open.assigned, &self.contents);
        }
        if matches!(op, Op::ExitIf | Op::ExitLoop | Op::ExitSwitch | Op::BreakIf) {
            open.end.arrive(graph, UNIFORM, &open.assigned, &self.contents);
            graph.edge(open.result, carried);
            graph.edge(open.result, control);
        }
    }

    fn returns(&mut self, site: Site, value: Option<Value>) {
        if let Some(value) = value {
            let given = self.step(StepKind::Returned, site, &[self.value(value), self.control]);
            self.out.graph.edge(self.out.result, given);
        }
        for (index, start, end) in self.pointees.clone() {
            let left = self.step(StepKind::Returned, site, &[self.contents.get(index)]);
            self.out.graph.edge(end, left);
            if self.contents.get(index) != start && !self.out.written.contains(&(index, end)) {
                self.out.written.push((index, end));
            }
        }
        let exit = self.step(StepKind::Exit { of: None }, site, &[self.control]);
        if let Some(open) = self.open.last_mut() {
            open.returns.push(exit);
        }
    }

    /// After a construct, control flow is as it was before, but for the exits that pass its end.
    fn close(&mut self, construct: Handle<Instruction>) {
        let Some(mut open) = self.open.pop() else { return };
        if open.breakable == Some(self.open.len()) {
            let jumps = std::mem::take(&mut open.jumps);
            for &exit in jumps.iter().chain(&open.returns).filter(|_| open.repeats) {
                self.out.graph.edge(open.start.control, exit);
            }
            if matches!(self.rules, Rules::Wgsl { .. }) && !open.returns.is_empty() {
                open.returns.extend(jumps);
            }
            if self.rules == Rules::Polling && open.repeats {
                self.require(open.site, Need::ControlFlow, open.start.control);
            }
        }
        let passing =
            [open.jumps, open.returns].map(|exits| (!exits.is_empty()).then(|| self.join(&exits)));
        self.control = match passing {
            [None, None] => open.outside,
            [jumps, returns] => {
                self.join(&[open.outside, jumps.unwrap_or(UNIFORM), returns.unwrap_or(UNIFORM)])
            }
        };
        if let Some(outer) = self.open.last_mut() {
            outer.jumps.extend(passing[0]);
            outer.returns.extend(passing[1]);
        }
        for (variable, node) in open.assigned.into_iter().zip(open.end.variables) {
            self.contents.set(variable, node);
        }
        self.results[construct.index()] = open.result;
    }
}
