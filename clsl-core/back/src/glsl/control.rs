//! Prints a function's control flow, and the statements of its instructions.

use base::arena::Handle;
use ir::{Block, Cases, Detail, Instruction, Literal, Op, Scalar, Signature, Type, Value};

use super::body::Body;
use super::printer::literal;
use super::statement::{Condition, Statement, falls_through};
use crate::text::expression::Expression;
use crate::text::uses;

/// Where a construct's value goes.
#[derive(Clone, Default)]
enum Destination {
    #[default]
    Nowhere,
    Variable(String),
    /// The function returns it.
    Caller,
}

/// What surrounds a block.
#[derive(Clone, Default)]
struct Context {
    of_if: Destination,
    /// That of the innermost loop or switch.
    of_break: Destination,
    /// Whether the end of the block is the end of a loop's body, so that `continue` is needless.
    ends_iteration: bool,
}

impl<'a> Body<'_, 'a> {
    /// The statements of the function.
    pub(super) fn print(mut self) -> Vec<Statement> {
        self.block(self.function.body, &Context::default());
        match self.function.result {
            Type::Void => _ = self.statements.pop_if(|last| matches!(last, Statement::Jump(_))),
            // Some compilers want a `return` after a loop that only returns, too.
            ty if falls_through(&self.statements) => {
                let zero = self.printer.zero(ty);
                self.jump(format!("return {}", zero.text));
            }
            _ => {}
        }
        self.statements
    }

    fn jump(&mut self, line: impl Into<String>) {
        if falls_through(&self.statements) {
            self.push(Statement::Jump(line.into()));
        }
    }

    fn block(&mut self, block: Handle<Block>, context: &Context) {
        let function = self.function;
        let handles = &function.blocks[block].0;
        for (position, &handle) in handles.iter().enumerate() {
            let instruction = &function.instructions[handle];
            if Some(instruction.op) == self.ends_vertex {
                self.settle();
                let position = self.printer.clip_position();
                self.push(Statement::assign("gl_Position", &position.text));
            }
            match instruction.detail {
                _ if !uses::is_live(instruction.op, self.scheduler.uses(handle)) => {}
                Detail::Blocks(_) | Detail::Cases(_) => {
                    if self.construct(handle, handles[position + 1], context) {
                        break;
                    }
                }
                _ if instruction.op.is_terminator() => self.terminator(instruction, context),
                _ => self.instruction(handle, instruction),
            }
        }
    }

    fn instruction(&mut self, handle: Handle<Instruction>, instruction: &'a Instruction) {
        match instruction.op.signature() {
            Signature::Var
            | Signature::Access
            | Signature::TexelPointer
            | Signature::Load
            | Signature::Store
            | Signature::Atomic(_)
            | Signature::SharedLoad
            | Signature::Nothing => self.memory_operation(handle, instruction),
            Signature::ImageStore => {
                let call = self.texture_operation(instruction);
                self.perform(handle, call);
            }
            Signature::Call => self.call(handle, instruction),
            _ => self.compute(handle, instruction),
        }
    }

    fn call(&mut self, handle: Handle<Instruction>, call: &Instruction) {
        let Detail::Callee(callee) = call.detail else { return };
        let arguments = self.operands(&call.operands);
        let callee = &self.printer.callees[&callee];
        let call = Expression::call_declared(&callee.name, &arguments);
        if callee.is_pure && self.scheduler.uses(handle).count > 0 {
            let call = if callee.is_collective { call.collective() } else { call.volatile() };
            self.define(handle, call);
        } else {
            self.perform(handle, call);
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
        let subject = instruction.operands.first().map(|&subject| self.operand(subject));
        self.settle();
        let uses = self.scheduler.uses(handle);
        let passed_on = match following.op {
            _ if uses.only_nearby() != Some(next) => None,
            Op::ExitIf => Some(outer.of_if.clone()),
            Op::Return if instruction.op == Op::If => Some(Destination::Caller),
            _ => None,
        };
        let finished = passed_on.is_some();
        let destination = passed_on.unwrap_or_else(|| match uses.count {
            0 => Destination::Nowhere,
            _ => {
                let name = self.fresh(instruction.name.as_deref());
                self.declare("", &name, instruction.ty, None);
                self.scheduler.define(handle, Expression::name(name.clone()));
                Destination::Variable(name)
            }
        });

        let blocks = instruction.detail.blocks();
        let breaking = |ends_iteration| Context {
            of_break: destination.clone(),
            ends_iteration,
            ..outer.clone()
        };
        let statement = match (&instruction.detail, subject) {
            (Detail::Cases(cases), Some(selector)) => {
                let mut clauses = self.clauses(instruction, cases, &breaking(false));
                match clauses.pop_if(|_| cases.keys.is_empty()) {
                    Some((_, default)) => Statement::once(default),
                    None => Statement::Switch(selector.text, clauses),
                }
            }
            (_, Some(test)) => {
                let ends_block = following.operands.is_empty()
                    && matches!(following.op, Op::Continue | Op::ExitIf | Op::Unreachable);
                let ends_iteration = outer.ends_iteration && ends_block;
                let inner = Context { ends_iteration, of_if: destination, ..outer.clone() };
                let [then, otherwise] =
                    [0, 1].map(|at| self.nested(|body| body.block(blocks[at], &inner)));
                Statement::branch(self.condition(test), then, otherwise)
            }
            (_, None) => {
                let (inner, outer_continues) =
                    (breaking(true), std::mem::take(&mut self.continues));
                let [body, continuing] =
                    [0, 1].map(|at| self.nested(|body| body.block(blocks[at], &inner)));
                let continues = std::mem::replace(&mut self.continues, outer_continues);
                self.repetition(handle, body, continuing, continues)
            }
        };
        self.push(statement);
        finished
    }

    fn clauses(
        &mut self,
        switch: &Instruction,
        cases: &Cases,
        context: &Context,
    ) -> Vec<(String, Vec<Statement>)> {
        let scalar = self.type_of(switch.operands[0]).scalar().unwrap_or(Scalar::Int);
        let label =
            |&key| format!("case {}:", literal(Literal::from_bits(scalar, key as u64)).text);
        let labels = cases.keys.iter().map(|keys| Vec::from_iter(keys.iter().map(label)).join(" "));
        let clause = |(labels, &block)| {
            let block = self.nested(|body| {
                body.block(block, context);
                body.jump("break");
            });
            (labels, block)
        };
        labels.chain(["default:".into()]).zip(&cases.blocks).map(clause).collect()
    }

    /// The plainest loop of `body` and then `continuing`. `continues` says whether a `continue`
    /// leads from the one to the other.
    fn repetition(
        &mut self,
        handle: Handle<Instruction>,
        mut body: Vec<Statement>,
        mut continuing: Vec<Statement>,
        continues: bool,
    ) -> Statement {
        if !continues && !falls_through(&body) {
            return Statement::once(body);
        }
        if !continues {
            body.append(&mut continuing);
            continuing.extend(take_step(&mut body));
        }
        let (counter, step) = match &continuing[..] {
            [] => (None, String::new()),
            [Statement::Assign { place, text }] => (Some(place.clone()), text.clone()),
            _ => {
                let flag = self.fresh(Some("repeating"));
                let condition = Condition { holds: flag.clone(), fails: format!("!{flag}") };
                body.insert(0, Statement::If(condition, continuing, Vec::new()));
                let (start, step) = (format!("bool {flag} = false"), format!("{flag} = true"));
                return Statement::Loop { start, test: String::new(), step, body };
            }
        };
        let test = match body.first() {
            Some(Statement::If(condition, then, otherwise))
                if otherwise.is_empty() && matches!(&then[..], [only] if only.is_break()) =>
            {
                let test = condition.fails.clone();
                body.remove(0);
                test
            }
            _ => String::new(),
        };
        let start = counter.and_then(|counter| self.take_start(handle, &counter));
        Statement::Loop { start: start.unwrap_or_default(), test, step, body }
    }

    /// Takes out the declaration of `counter`, if it stands just before the loop `handle` and
    /// nothing after the loop needs it.
    fn take_start(&mut self, handle: Handle<Instruction>, counter: &str) -> Option<String> {
        self.variables.get(counter).filter(|&&it| !self.lifetimes.outlives(it, handle))?;
        let is_bare = |it: &Statement| matches!(it, Statement::Declare { has_value: false, .. });
        let position = self.statements.iter().rposition(|it| !is_bare(it))?;
        match &self.statements[position] {
            Statement::Declare { name, text, .. } if name == counter => {
                let text = text.clone();
                self.statements.remove(position);
                Some(text)
            }
            _ => None,
        }
    }

    fn terminator(&mut self, exit: &Instruction, context: &Context) {
        match exit.op {
            Op::ExitIf => self.deliver(exit.operands.first(), &context.of_if),
            Op::ExitLoop | Op::ExitSwitch => {
                self.deliver(exit.operands.first(), &context.of_break);
                self.jump("break");
            }
            Op::BreakIf => {
                let test = self.operand(exit.operands[0]);
                self.settle();
                let leave = self.nested(|body| {
                    body.deliver(exit.operands.get(1), &context.of_break);
                    body.jump("break");
                });
                self.push(Statement::If(self.condition(test), leave, Vec::new()));
            }
            Op::Continue if !context.ends_iteration => {
                self.jump("continue");
                self.continues = true;
            }
            Op::Return if exit.operands.is_empty() => self.jump("return"),
            Op::Return => self.deliver(exit.operands.first(), &Destination::Caller),
            _ => {}
        }
    }

    fn deliver(&mut self, value: Option<&Value>, destination: &Destination) {
        let value = value.filter(|_| !matches!(destination, Destination::Nowhere));
        let Some(value) = value.map(|&value| self.operand(value).text) else { return };
        match destination {
            Destination::Variable(name) => self.push(Statement::assign(name, &value)),
            _ => self.jump(format!("return {value}")),
        }
    }
}

/// Takes out the last statement of a loop's `body`, if it steps a variable by what can be
/// computed outside the body.
fn take_step(body: &mut Vec<Statement>) -> Option<Statement> {
    let Statement::Assign { place, text } = body.last()? else { return None };
    let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let is_needed =
        |it: &Statement| matches!(it, Statement::Declare { name, .. } if words.contains(&&**name));
    let is_step = words[0] == place && !text[place.len()..].starts_with(" = ");
    (is_step && !body.iter().any(is_needed)).then(|| body.pop())?
}
