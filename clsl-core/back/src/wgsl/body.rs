//! Prints a function's body: its control flow, and the statements of its instructions.

use rustc_hash::FxHashMap;

use super::names;
use super::place::Reference;
use super::printer::Printer;
use super::statement::{Statement, falls_through};
use super::support::is_memory_barrier;
use crate::text::expression::Expression;
use crate::text::namer::Namer;
use crate::text::scheduler::Scheduler;
use crate::text::uses;
use base::arena::Handle;
use ir::{
    Block, Cases, Detail, Function, Global, Instruction, Literal, Op, Scalar, Signature, Space,
    Type, Value,
};

/// Where a construct's value goes.
#[derive(Clone)]
enum Destination {
    Nowhere,
    Variable(String),
    /// The function returns it.
    Caller,
}

/// What surrounds a block.
#[derive(Clone)]
struct Context {
    of_if: Destination,
    /// That of the innermost loop or switch.
    of_break: Destination,
    /// Whether the end of the block is the end of a loop's body, so that `continue` is needless.
    ends_iteration: bool,
    /// Whether nothing of the function runs after the block.
    is_outermost: bool,
}

impl Context {
    /// That of a loop or a switch in a block of `outer`.
    fn within(outer: &Self) -> Self {
        Self { ends_iteration: false, is_outermost: false, ..outer.clone() }
    }
}

/// Prints one function.
pub(super) struct Body<'p, 'a> {
    pub printer: &'p mut Printer<'a>,
    pub function: &'a Function,
    pub scope: Namer,
    pub parameters: Vec<String>,
    /// The stage's inputs and outputs, as this function names them.
    pub interface: FxHashMap<Handle<Global>, Reference>,
    /// What a `:return` without a value returns: the entry point's outputs.
    pub outputs: Option<String>,
    /// What a ray query was last asked, and its answer, for as long as that holds and is in scope.
    pub last_hit: Option<((Op, Value), Expression)>,
    scheduler: Scheduler<'a>,
    places: FxHashMap<Handle<Instruction>, Reference>,
    statements: Vec<Statement>,
    temporaries: u32,
    /// Whether the innermost loop has a `break` so far.
    breaks: bool,
}

impl<'p, 'a> Body<'p, 'a> {
    /// `scope` holds the names outside the function that it must not hide.
    pub fn new(printer: &'p mut Printer<'a>, function: &'a Function, mut scope: Namer) -> Self {
        let parameters = function.parameters.iter();
        let parameters = parameters.map(|each| scope.fresh(&names::value(&each.name))).collect();
        Self {
            printer,
            function,
            scope,
            parameters,
            interface: FxHashMap::default(),
            outputs: None,
            last_hit: None,
            scheduler: Scheduler::new(function),
            places: FxHashMap::default(),
            statements: Vec::new(),
            temporaries: 0,
            breaks: false,
        }
    }

    /// Prints the function's body after what has been emitted, and gives all the statements.
    pub fn finish(mut self) -> Vec<Statement> {
        let nowhere = || Destination::Nowhere;
        let context = Context {
            of_if: nowhere(),
            of_break: nowhere(),
            ends_iteration: false,
            is_outermost: true,
        };
        self.block(self.function.body, &context);
        // WGSL wants a `return` after a loop that only returns, too.
        let result = match self.function.result {
            Type::Void => self.outputs.clone(),
            ty => Some(self.printer.ty(ty) + "()"),
        };
        match (result, self.statements.last()) {
            (Some(result), _) if falls_through(&self.statements) => {
                self.jump(format!("return {result}"))
            }
            (None, Some(Statement::Jump(_))) => drop(self.statements.pop()),
            _ => {}
        }
        self.statements
    }

    pub fn push(&mut self, statement: Statement) {
        self.statements.push(statement);
    }

    pub fn emit(&mut self, line: String) {
        self.push(Statement::Simple(line));
    }

    fn jump(&mut self, line: impl Into<String>) {
        self.push(Statement::Jump(line.into()));
    }

    /// The statements that `print` emits.
    pub fn nested(&mut self, print: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.statements);
        print(self);
        self.last_hit = None;
        std::mem::replace(&mut self.statements, outer)
    }

    pub fn fresh(&mut self, name: Option<&str>) -> String {
        let name = name.map(names::value).unwrap_or_else(|| {
            self.temporaries += 1;
            format!("t{}", self.temporaries)
        });
        self.scope.fresh(&name)
    }

    /// Declares a variable of zeros.
    pub fn variable(&mut self, name: Option<&str>, ty: Type) -> String {
        let (name, ty) = (self.fresh(name), self.printer.ty(ty));
        self.emit(format!("var {name}: {ty}"));
        name
    }

    /// Evaluates `value` here, under a name.
    pub fn bind(&mut self, value: Expression, name: Option<&str>) -> Expression {
        let name = self.fresh(name);
        self.emit(format!("let {name} = {}", value.text));
        Expression::name(name)
    }

    /// `value` as an expression that may be written several times, and after a write.
    pub fn repeatable(&mut self, value: Expression) -> Expression {
        if value.cheap { value } else { self.bind(value, None) }
    }

    /// `value` as an expression that WGSL does not evaluate as the shader is made, when it would
    /// refuse an overflow or a NaN.
    pub fn at_run_time(&mut self, value: Expression) -> Expression {
        if !value.constant {
            return value;
        }
        let name = self.fresh(None);
        self.emit(format!("var {name} = {}", value.text));
        Expression::name(name)
    }

    /// Evaluates the volatile results that still wait for their use.
    pub fn settle(&mut self) {
        self.last_hit = None;
        for (handle, value) in self.scheduler.take_unsettled() {
            let named = self.bind(value, None);
            self.scheduler.define(handle, named);
        }
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.printer.module.type_of(self.function, value)
    }

    /// The expression of an operand, which each of its uses asks for once.
    pub fn operand(&mut self, value: Value) -> Expression {
        let known = match value {
            Value::Constant(constant) => Some(self.printer.constant(constant)),
            Value::Parameter(at) => Some(Expression::name(self.parameters[at as usize].clone())),
            Value::Instruction(handle) => self.scheduler.take(handle),
            Value::Global(_) => None,
        };
        known.expect("a verified module defines each value before its use")
    }

    pub fn operands(&mut self, values: &[Value]) -> Vec<Expression> {
        let mut operands = Vec::with_capacity(values.len());
        for &value in values {
            operands.push(self.operand(value));
        }
        operands
    }

    /// What `pointer` points to.
    pub fn place(&self, pointer: Value) -> Reference {
        let known = match pointer {
            Value::Global(at) => self.interface.get(&at).or_else(|| self.printer.globals.get(&at)),
            Value::Instruction(handle) => self.places.get(&handle),
            Value::Constant(_) | Value::Parameter(_) => None,
        };
        known.cloned().expect("a pointer is a global, a variable or a part of one")
    }

    fn define(&mut self, handle: Handle<Instruction>, value: Expression) {
        let Instruction { name, ty, .. } = &self.function.instructions[handle];
        // WGSL binds no texture to a name, and an input needs no second one.
        let is_called = |name| value.may_be_a_name() && value.text == names::value(name);
        let name = name.as_deref().filter(|&name| !ty.is_handle() && !is_called(name));
        let is_inline = name.is_none() && self.scheduler.may_inline(handle, &value);
        let value = if is_inline { value } else { self.bind(value, name) };
        self.scheduler.define(handle, value);
    }

    /// Writes `call`, which has an effect, here.
    fn perform(&mut self, handle: Handle<Instruction>, call: Expression) {
        self.settle();
        if self.scheduler.uses(handle).count == 0 {
            self.emit(call.text);
        } else {
            let name = self.function.instructions[handle].name.as_deref();
            let value = self.bind(call, name);
            self.scheduler.define(handle, value);
        }
    }

    fn block(&mut self, block: Handle<Block>, context: &Context) {
        let function = self.function;
        let handles = &function.blocks[block].0;
        for (position, &handle) in handles.iter().enumerate() {
            let instruction = &function.instructions[handle];
            match instruction.detail {
                _ if !uses::is_live(instruction.op, self.scheduler.uses(handle)) => {}
                Detail::Blocks(_) | Detail::Cases(_) => {
                    let next = handles[position + 1];
                    if self.construct(handle, next, context) {
                        break;
                    }
                }
                _ if instruction.op.is_terminator() => self.terminator(instruction, context),
                _ => self.instruction(handle, instruction),
            }
        }
    }

    /// Prints a construct, and says whether that did the work of `next` too.
    fn construct(
        &mut self,
        handle: Handle<Instruction>,
        next: Handle<Instruction>,
        outer: &Context,
    ) -> bool {
        let (instruction, following) =
            (&self.function.instructions[handle], &self.function.instructions[next]);
        let condition = instruction.operands.first().map(|&condition| self.operand(condition));
        self.settle();
        let uses = self.scheduler.uses(handle);
        let passed_on = match following.op {
            _ if uses.only_nearby() != Some(next) => None,
            Op::ExitIf => Some(outer.of_if.clone()),
            // A loop may end in its continuing block, where WGSL allows no `return`. And if a
            // branch that returns is not uniform, neither is what follows the branches around it.
            Op::Return if instruction.op == Op::If && outer.is_outermost => {
                Some(Destination::Caller)
            }
            _ => None,
        };
        let finished = passed_on.is_some();
        let destination = passed_on.unwrap_or_else(|| match uses.count {
            0 => Destination::Nowhere,
            _ => {
                let name = self.variable(instruction.name.as_deref(), instruction.ty);
                let value = Expression::name(name.clone());
                self.scheduler.define(handle, value);
                Destination::Variable(name)
            }
        });

        let blocks = instruction.detail.blocks();
        let statement = match (&instruction.detail, condition) {
            (Detail::Cases(cases), Some(selector)) => {
                let inner = Context { of_break: destination, ..Context::within(outer) };
                self.switch(instruction, selector, cases, &inner)
            }
            (_, Some(condition)) => {
                let ends_block = following.operands.is_empty()
                    && matches!(following.op, Op::Continue | Op::ExitIf | Op::Unreachable);
                let inner = Context {
                    ends_iteration: outer.ends_iteration && ends_block,
                    is_outermost: matches!(destination, Destination::Caller),
                    of_if: destination,
                    ..outer.clone()
                };
                let [then, otherwise] =
                    [0, 1].map(|at| self.nested(|body| body.block(blocks[at], &inner)));
                Statement::branch(condition, then, otherwise)
            }
            (_, None) => {
                let inner = Context {
                    of_break: destination,
                    ends_iteration: true,
                    ..Context::within(outer)
                };
                let outer_breaks = std::mem::take(&mut self.breaks);
                let body = self.nested(|body| body.block(blocks[0], &inner));
                let mut continuing = self.nested(|body| body.block(blocks[1], &inner));
                // WGSL refuses a loop that it can tell never ends.
                if !std::mem::replace(&mut self.breaks, outer_breaks) {
                    continuing.push(Statement::Simple("break if false".into()));
                }
                Statement::Loop(body, continuing)
            }
        };
        self.push(statement);
        finished
    }

    fn switch(
        &mut self,
        switch: &Instruction,
        selector: Expression,
        cases: &Cases,
        context: &Context,
    ) -> Statement {
        let scalar = self.type_of(switch.operands[0]).scalar().unwrap_or(Scalar::Int);
        let mut clauses = Vec::new();
        for (position, &block) in cases.blocks.iter().enumerate() {
            let head = cases.keys.get(position).map_or("default".into(), |keys| {
                let key = |&key| self.printer.literal(Literal::from_bits(scalar, key as u64)).text;
                format!("case {}", keys.iter().map(key).collect::<Vec<_>>().join(", "))
            });
            let mut block = self.nested(|body| body.block(block, context));
            block.pop_if(|last| matches!(last, Statement::Jump(jump) if jump == "break"));
            clauses.push((head, block));
        }
        Statement::Switch(selector, clauses)
    }

    fn terminator(&mut self, exit: &Instruction, context: &Context) {
        match exit.op {
            Op::ExitIf => self.deliver(exit.operands.first(), &context.of_if),
            Op::ExitLoop | Op::ExitSwitch => {
                self.deliver(exit.operands.first(), &context.of_break);
                self.jump("break");
                self.breaks |= exit.op == Op::ExitLoop;
            }
            Op::BreakIf => {
                let condition = self.operand(exit.operands[0]);
                self.deliver(exit.operands.get(1), &context.of_break);
                self.emit(format!("break if {}", condition.text));
                self.breaks = true;
            }
            Op::Continue if !context.ends_iteration => self.jump("continue"),
            Op::Return => match (exit.operands.first(), &self.outputs) {
                (None, Some(outputs)) => self.jump(format!("return {outputs}")),
                (None, None) => self.jump("return"),
                (value, _) => self.deliver(value, &Destination::Caller),
            },
            _ => {}
        }
    }

    fn deliver(&mut self, value: Option<&Value>, destination: &Destination) {
        let value = value.filter(|_| !matches!(destination, Destination::Nowhere));
        let Some(value) = value.map(|&value| self.operand(value).text) else { return };
        match destination {
            Destination::Variable(name) => self.emit(format!("{name} = {value}")),
            _ => self.jump(format!("return {value}")),
        }
    }

    /// Whether the variable `var` is declared by the `:store` that first uses it.
    fn declaring_store(&self, var: Handle<Instruction>) -> Option<Handle<Instruction>> {
        let instructions = &self.function.instructions;
        let first = self.scheduler.uses(var).first_nearby?;
        (instructions[var].op == Op::Var && instructions[first].op == Op::Store).then_some(first)
    }

    fn instruction(&mut self, handle: Handle<Instruction>, instruction: &'a Instruction) {
        let Instruction { op, operands, name, .. } = instruction;
        match op.signature() {
            Signature::Var => {
                let pointer = self.printer.module.types.as_pointer(instruction.ty);
                let ty = pointer.map_or(Type::Void, |pointer| pointer.pointee);
                let name = match self.declaring_store(handle) {
                    Some(_) => self.fresh(name.as_deref()),
                    None => self.variable(name.as_deref(), ty),
                };
                self.places.insert(handle, Reference::variable(name, ty));
            }
            Signature::Access => {
                // WGSL binds no texture to a name, so its place is written at each use.
                let pointer = self.printer.module.types.as_pointer(instruction.ty);
                let repeated = self.scheduler.uses(handle).only_nearby().is_none()
                    || pointer.is_some_and(|to| to.space == Space::Handle);
                let place = self.access(instruction, repeated);
                self.places.insert(handle, place);
            }
            Signature::Load => {
                let place = self.place(operands[0]);
                let mut value = self.load(&place);
                // An index that was written into the place may be costly.
                value.cheap &= !place.text.contains([' ', '(']);
                self.define(handle, value);
            }
            Signature::Store => {
                let (mut place, value) = (self.place(operands[0]), self.operand(operands[1]));
                self.settle();
                if matches!(operands[0], Value::Instruction(var)
                    if self.declaring_store(var) == Some(handle))
                {
                    place.text.insert_str(0, "var ");
                }
                self.store(&place, value);
            }
            Signature::TexelPointer => {
                let place = self.texel(instruction);
                self.places.insert(handle, place);
            }
            Signature::Atomic(_) if *op == Op::AtomicCompareExchange => {
                let value = self.compare_exchange(instruction);
                self.scheduler.define(handle, value);
            }
            Signature::Atomic(_) => {
                let call = self.atomic(instruction);
                self.perform(handle, call);
            }
            Signature::SharedLoad => {
                let place = self.place(operands[0]);
                self.settle();
                let value = self.load_together(&place);
                self.scheduler.define(handle, value);
            }
            Signature::ImageStore => {
                let call = self.texture_operation(instruction);
                self.perform(handle, call);
            }
            Signature::MeshCounts => self.set_mesh_counts(instruction),
            Signature::HitPart => {
                let value = self.hit_part(instruction);
                self.define(handle, value);
            }
            signature if signature.takes_query() => {
                let call = self.query_operation(instruction);
                self.perform(handle, call);
            }
            Signature::TraceRay => {
                let value = self.trace_ray(instruction);
                self.scheduler.define(handle, value);
            }
            Signature::Call => self.call(handle, instruction),
            Signature::External => {
                let Detail::Text(name) = &instruction.detail else { return };
                let arguments = self.operands(operands);
                self.perform(handle, Expression::call_declared(name, &arguments));
            }
            Signature::Nothing => self.signal(*op),
            _ => {
                let value = self.compute(instruction);
                self.define(handle, value);
            }
        }
    }

    fn call(&mut self, handle: Handle<Instruction>, call: &Instruction) {
        let Detail::Callee(callee) = call.detail else { return };
        let mut arguments = self.operands(&call.operands);
        let callee = &self.printer.callees[&callee];
        let inputs = callee.inputs.iter().map(|input| self.interface[input].text.clone());
        arguments.extend(inputs.map(Expression::name));
        let call = Expression::call_declared(&callee.name, &arguments);
        if callee.pure && self.scheduler.uses(handle).count > 0 {
            self.define(handle, call.volatile());
        } else {
            self.perform(handle, call);
        }
    }

    /// Prints a discard or a barrier.
    fn signal(&mut self, op: Op) {
        self.settle();
        if op == Op::Discard {
            self.emit("discard".into());
        } else if !is_memory_barrier(op) {
            let others =
                [(Space::Storage, "storageBarrier()"), (Space::Handle, "textureBarrier()")];
            for (space, barrier) in others {
                if self.printer.resources.communicates_through(space) {
                    self.emit(barrier.into());
                }
            }
            self.emit("workgroupBarrier()".into());
        }
    }
}
