//! Compiles a verified module to flat code: here its functions and their control flow.

mod memory;
mod values;

use clsl_runtime::PipelineKind;
use rustc_hash::FxHashMap;

use super::Error;
use super::code::{
    At, Code, FIRST_BUFFER, JumpTable, OWN, Operand, Routine, SHARED, Step, meets, pointer,
};
use super::frame::{Frame, MOST_CELLS, too_large};
use base::arena::Handle;
use ir::{
    BuiltIn, Detail, Event, Function, Global, Instruction, Layout, Module, Op, Site, Space, Stage,
    Type, Value,
};

/// Where a value is.
#[derive(Clone, Copy, Default)]
struct Held {
    at: At,
    /// For a pointer into the invocation's own cells: where it points, if that never changes.
    target: Option<At>,
}

/// A construct that is being compiled.
struct Open {
    result: Operand,
    /// The steps that jump to its second block, and to its end.
    to_second: Vec<usize>,
    to_end: Vec<usize>,
    /// Where it starts, and the cost of the code before that.
    start: u32,
    cost_before: u64,
    /// The position of the innermost loop or switch among the open constructs, itself included.
    breakable: usize,
    loops: u32,
    /// A switch's place among the code's `jump_tables`.
    table: Option<usize>,
}

struct Compiler<'m> {
    module: &'m Module,
    frame: Frame<'m>,
    code: Code,
    globals: Vec<Held>,
    placings: FxHashMap<(Type, Layout), u32>,
    /// The steps that running all the code so far once would be charged.
    cost: u64,
    site: Site,
    parameters: Vec<Operand>,
    results: Vec<Held>,
    open: Vec<Open>,
}

/// What `module` uses that only a GPU has, if anything.
fn lack(module: &Module) -> Option<&'static str> {
    let used = module.globals.items().iter().zip(module.used_globals()).filter(|it| it.1);
    let of_global = |global: &Global| match global.ty {
        Type::Array(_) if global.space == Space::Storage => Some("an array of buffers"),
        _ => global.options.attachment.map(|_| "subpass inputs"),
    };
    match module.stage.map(Stage::pipeline) {
        Some(PipelineKind::Mesh) => Some("mesh and task shaders"),
        Some(PipelineKind::RayTracing) => Some("the shaders of a ray-tracing pipeline"),
        _ if module.reaches(|it| it.op == Op::FromAddress) => {
            Some("slices, which are device addresses")
        }
        _ => used.map(|it| it.0).find_map(of_global),
    }
}

pub(super) fn compile(module: &Module) -> Result<Code, Error> {
    if let Some(lack) = lack(module) {
        return Err(Error::given(format!("the executor can't run {lack}")));
    }
    let mut statements = module.functions.iter().flat_map(|(_, function)| function.statements());
    // A lane is told its place in its subgroup by its place among those that run together.
    let meets = statements.any(|(_, each)| meets(each.op))
        || module
            .globals
            .iter()
            .any(|(_, it)| it.options.built_in.is_some_and(BuiltIn::is_of_subgroups));
    let mut compiler = Compiler {
        module,
        frame: Frame::new(module),
        code: Code { meets, routines: vec![None; module.functions.len()], ..Code::default() },
        globals: Vec::new(),
        placings: FxHashMap::default(),
        cost: 0,
        site: Site { function: Handle::new(0), instruction: Handle::new(0) },
        parameters: Vec::new(),
        results: Vec::new(),
        open: Vec::new(),
    };
    compiler.place_globals()?;
    for function in module.callees_first(module.functions.handles()).unwrap_or_default() {
        compiler.routine(function)?;
    }
    Ok(Code { cells: compiler.frame.cells, ..compiler.code })
}

impl<'m> Compiler<'m> {
    fn place_globals(&mut self) -> Result<(), Error> {
        for (_, global) in self.module.globals.iter() {
            let is_own = matches!(global.space, Space::Input | Space::Output | Space::Private);
            let cells = (is_own && global.options.initial.is_none())
                .then(|| self.frame.allocate(global.ty));
            self.code.globals.push(cells.transpose()?);
        }
        self.code.variables = self.frame.cells.len();
        for (handle, global) in self.module.globals.iter() {
            let table =
                global.options.initial.map(|initial| self.frame.constant(initial)).transpose()?;
            let target = table.or(self.code.globals[handle.index()].map(|cells| cells.at));
            let bits = match (target, global.space) {
                (Some(at), _) => pointer(OWN, at),
                (None, Space::Handle) => handle.index() as u64,
                (None, Space::Workgroup) => {
                    let start = self.code.shared_cells;
                    self.code.shared_cells += self.frame.count(global.ty) as usize;
                    pointer(SHARED, start as u32)
                }
                (None, _) => pointer(FIRST_BUFFER + handle.index() as u32, 0),
            };
            self.globals.push(Held { at: self.frame.fixed(bits), target });
        }
        if self.code.shared_cells > MOST_CELLS { Err(too_large()) } else { Ok(()) }
    }

    fn function(&self) -> &'m Function {
        &self.module.functions[self.site.function]
    }

    fn routine(&mut self, handle: Handle<Function>) -> Result<(), Error> {
        self.site.function = handle;
        let function = self.function();
        self.parameters = function
            .parameters
            .iter()
            .map(|it| self.frame.allocate(it.ty))
            .collect::<Result<_, _>>()?;
        self.results = vec![Held::default(); function.instructions.len()];
        let (start, cost_before, result) =
            (self.here(), self.cost, self.frame.allocate(function.result)?);
        for event in function.walk() {
            match event {
                Event::Instruction(instruction) => {
                    self.site.instruction = instruction;
                    self.statement(&function.instructions[instruction], result)?;
                }
                Event::Middle(_) => self.begin_next_block(),
                Event::End(construct) => self.close(function.instructions[construct].op),
            }
        }
        let (cost, parameters) = (self.cost_since(cost_before), self.parameters.clone());
        self.code.routines[handle.index()] = Some(Routine { start, cost, parameters, result });
        Ok(())
    }

    fn here(&self) -> u32 {
        self.code.steps.len() as u32
    }

    fn cost_since(&self, before: u64) -> u32 {
        (self.cost - before + 1).try_into().unwrap_or(u32::MAX)
    }

    fn emit(&mut self, step: Step) {
        self.cost += 1 + u64::from(match step {
            Step::Copy { count, .. }
            | Step::ReadMany { count, .. }
            | Step::Unset { count, .. }
            | Step::Load { count, .. }
            | Step::Store { count, .. } => count / 4,
            Step::LoadBuffer { placing, .. } | Step::StoreBuffer { placing, .. } => {
                self.code.placings[placing as usize].len() as u32
            }
            _ => 0,
        });
        self.code.steps.push(step);
        self.code.sites.push(self.site);
    }

    /// Emits a jump forwards, whose target `land` will set.
    fn jump(&mut self, step: Step) -> usize {
        self.emit(step);
        self.code.steps.len() - 1
    }

    fn copy(&mut self, to: At, from: At, count: u32) {
        if count > 4 {
            self.emit(Step::Copy { to, from, count });
        } else {
            (0..count)
                .for_each(|index| self.emit(Step::Move { to: to + index, from: from + index }));
        }
    }

    /// Points `jumps` at the next step.
    fn land(&mut self, jumps: Vec<usize>) {
        let here = self.here();
        for jump in jumps {
            if let Step::Jump(target) | Step::JumpIf { target, .. } = &mut self.code.steps[jump] {
                *target = here;
            }
        }
    }

    fn held(&mut self, value: Value) -> Result<Held, Error> {
        Ok(match value {
            Value::Constant(constant) => Held { at: self.frame.constant(constant)?, target: None },
            Value::Global(global) => self.globals[global.index()],
            Value::Parameter(index) => {
                Held { at: self.parameters[index as usize].at, target: None }
            }
            Value::Instruction(handle) => self.results[handle.index()],
        })
    }

    fn operand(&mut self, value: Value) -> Result<Operand, Error> {
        let ty = self.module.type_of(self.function(), value);
        Ok(Operand { at: self.held(value)?.at, count: self.frame.count(ty), ty })
    }

    fn statement(&mut self, instruction: &Instruction, returned: Operand) -> Result<(), Error> {
        let operands: Vec<_> =
            instruction.operands.iter().map(|&it| self.operand(it)).collect::<Result<_, _>>()?;
        let at = match instruction.detail {
            Detail::Blocks(_) | Detail::Cases(_) => self.open(instruction, &operands)?,
            Detail::Callee(callee) => self.call(callee, &operands)?,
            _ if instruction.op.is_terminator() => {
                self.exit(instruction.op, &operands, returned);
                return Ok(());
            }
            _ => match self.memory(instruction, &operands)? {
                Some(held) => {
                    self.results[self.site.instruction.index()] = held;
                    return Ok(());
                }
                None => self.value(instruction, &operands)?,
            },
        };
        self.results[self.site.instruction.index()].at = at;
        Ok(())
    }

    fn call(&mut self, callee: Handle<Function>, arguments: &[Operand]) -> Result<At, Error> {
        let Some(routine) = self.code.routines[callee.index()].clone() else { return Ok(0) };
        for (parameter, argument) in routine.parameters.iter().zip(arguments) {
            self.copy(parameter.at, argument.at, argument.count);
        }
        self.emit(Step::Call { target: routine.start, cost: routine.cost });
        let result = self.frame.allocate(routine.result.ty)?;
        self.copy(result.at, routine.result.at, result.count);
        Ok(result.at)
    }

    fn open(&mut self, construct: &Instruction, operands: &[Operand]) -> Result<At, Error> {
        let result = self.frame.allocate(construct.ty)?;
        let (outer, mut loops) = self.open.last().map_or((0, 0), |it| (it.breakable, it.loops));
        let breakable = if construct.op == Op::If { outer } else { self.open.len() };
        let (mut to_second, mut table) = (Vec::new(), None);
        match (&construct.detail, operands) {
            (Detail::Cases(cases), [selector]) => {
                let blocks = cases.keys.iter().enumerate();
                let mut keys: Vec<_> = blocks
                    .flat_map(|(block, keys)| keys.iter().map(move |&key| (key as u32, block)))
                    .collect();
                keys.sort_unstable();
                let index = *table.insert(self.code.jump_tables.len());
                self.emit(Step::Switch { selector: selector.at, table: index as u32 });
                self.code.jump_tables.push(JumpTable { keys, starts: vec![self.here()] });
            }
            (_, [condition]) => {
                let jump = Step::JumpIf { condition: condition.at, is: false, target: 0 };
                to_second.push(self.jump(jump));
            }
            _ if self.code.meets => {
                self.emit(Step::EnterLoop);
                loops += 1;
            }
            _ => {}
        }
        let (start, cost_before, to_end) = (self.here(), self.cost, Vec::new());
        self.open.push(Open {
            result,
            to_second,
            to_end,
            start,
            cost_before,
            breakable,
            loops,
            table,
        });
        Ok(result.at)
    }

    fn begin_next_block(&mut self) {
        let here = self.here();
        let Some(open) = self.open.last_mut() else { return };
        if let Some(table) = open.table {
            self.code.jump_tables[table].starts.push(here);
        }
        let jumps = std::mem::take(&mut open.to_second);
        self.land(jumps);
    }

    fn close(&mut self, op: Op) {
        let Some(open) = self.open.pop() else { return };
        self.land(open.to_end);
        if op == Op::Loop && self.code.meets {
            self.emit(Step::LeaveLoop);
        }
    }

    fn exit(&mut self, op: Op, operands: &[Operand], returned: Operand) {
        let (condition, carried) = operands.split_at(usize::from(op == Op::BreakIf));
        let innermost = self.open.len().wrapping_sub(1);
        let target = match op {
            Op::Unreachable => return self.emit(Step::Unreachable),
            Op::Return => {
                carried.iter().for_each(|value| self.copy(returned.at, value.at, value.count));
                let loops = self.open.last().map_or(0, |open| open.loops);
                return self.emit(Step::Return { loops });
            }
            Op::ExitIf => innermost,
            _ => self.open[innermost].breakable,
        };
        let Open { result, start, cost_before, .. } = self.open[target];
        carried.iter().for_each(|value| self.copy(result.at, value.at, value.count));
        // The last block of an `:if`, and a loop's body, can run on into what follows.
        let in_second = self.open[target].to_second.is_empty();
        let jump = match (op, condition) {
            (Op::ExitIf, _) if in_second => return,
            (Op::Continue, _) if target == innermost => return,
            (Op::NextIteration, _) => None,
            (_, [condition]) => {
                Some(self.jump(Step::JumpIf { condition: condition.at, is: true, target: 0 }))
            }
            _ => Some(self.jump(Step::Jump(0))),
        };
        let open = &mut self.open[target];
        if op == Op::Continue { &mut open.to_second } else { &mut open.to_end }.extend(jump);
        if matches!(op, Op::NextIteration | Op::BreakIf) {
            if self.code.meets {
                self.emit(Step::CountIteration);
            }
            self.emit(Step::Repeat { target: start, cost: self.cost_since(cost_before) });
        }
    }
}
