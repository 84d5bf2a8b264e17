//! Prints a function: its control flow, and the statements of its instructions.
//!
//! Rust's blocks have values and labels, so each construct of the IR is one expression.

use base::arena::Handle;
use ir::{Block, Detail, Function, Global, Instruction, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::output::Step;
use super::printer::{CONTEXT, Printer};
use crate::text::expression::Expression;
use crate::text::scheduler::Scheduler;
use crate::text::spelling::snake_case;
use crate::text::uses;

/// Deeper blocks are indented no further, so that the text grows in step with the code.
const DEEPEST_INDENT: usize = 24;

/// What a pointer points to.
#[derive(Clone)]
pub(super) enum Place {
    /// A variable or a table, or a part of one.
    Own(Expression),
    /// What the caller owns, with the index of each [`Step::Element`].
    Lent(Handle<Global>, Vec<Step>, Vec<Expression>),
}

/// What surrounds a block.
#[derive(Clone, Copy, Default)]
struct Context {
    /// Whether the value of the innermost `:if` is used.
    wants_if: bool,
    /// Likewise for the innermost loop or switch.
    wants_break: bool,
    /// The number in the labels of that loop or switch.
    label: usize,
}

/// Prints one function.
pub(super) struct Body<'p, 'm> {
    pub printer: &'p mut Printer<'m>,
    pub function: &'m Function,
    pub places: FxHashMap<Handle<Instruction>, Place>,
    scheduler: Scheduler<'m>,
    text: String,
    depth: usize,
    names: usize,
}

impl<'p, 'm> Body<'p, 'm> {
    pub fn print(printer: &'p mut Printer<'m>, handle: Handle<Function>) -> String {
        let function = &printer.module.functions[handle];
        let (scheduler, names) = (Scheduler::new(function), function.parameters.len());
        let (places, text) = Default::default();
        let mut body = Self { printer, function, places, scheduler, text, depth: 0, names };
        let declared = function.parameters.iter().enumerate();
        let declared = declared
            .map(|(at, it)| format!(", {}: {}", body.parameter(at), body.printer.ty(it.ty)));
        let head = format!(
            "\n#[inline]\nfn {}({CONTEXT}{}) -> {} {{",
            body.printer.function_name(handle),
            declared.collect::<String>(),
            body.printer.ty(function.result),
        );
        body.block(&head, function.body, Context::default());
        body.line("}");
        body.text
    }

    fn parameter(&self, at: usize) -> String {
        format!("{}_{at}", snake_case(&self.function.parameters[at].name))
    }

    pub fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("    ", self.depth.min(DEEPEST_INDENT)));
        self.text.extend([line, "\n"]);
    }

    pub fn fresh(&mut self, name: Option<&str>) -> String {
        self.names += 1;
        format!("{}_{}", name.map_or("t".into(), snake_case), self.names)
    }

    /// Evaluates `value` here, under a name.
    fn bind(&mut self, value: Expression, name: Option<&str>) -> Expression {
        let name = self.fresh(name);
        self.line(&format!("let {name} = {};", value.text));
        Expression::name(name)
    }

    /// `value` as an expression that may be written several times, and after a write.
    pub fn repeatable(&mut self, value: Expression) -> Expression {
        if value.cheap { value } else { self.bind(value, None) }
    }

    /// Evaluates the reads of memory that still wait for their use.
    pub fn settle(&mut self) {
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
            Value::Parameter(at) => Some(Expression::name(self.parameter(at as usize))),
            Value::Instruction(handle) => self.scheduler.take(handle),
            Value::Global(_) => None,
        };
        known.expect("a verified module defines each value before its use")
    }

    pub fn operands(&mut self, values: &[Value]) -> Vec<Expression> {
        values.iter().map(|&value| self.operand(value)).collect()
    }

    pub fn define(&mut self, handle: Handle<Instruction>, mut value: Expression) {
        if !self.scheduler.may_inline(handle, &value) {
            value = self.bind(value, self.function.instructions[handle].name.as_deref());
        }
        self.scheduler.define(handle, value);
    }

    /// Prints `head`, which opens a brace, and then `block`.
    fn block(&mut self, head: &str, block: Handle<Block>, context: Context) {
        self.line(head);
        self.depth += 1;
        let mut angles = self.paired_angles(block);
        for &handle in &self.function.blocks[block].0 {
            let instruction = &self.function.instructions[handle];
            match instruction.detail {
                _ if !uses::is_live(instruction.op, self.scheduler.uses(handle)) => {}
                Detail::Blocks(_) | Detail::Cases(_) => self.construct(handle, context),
                Detail::Callee(callee) => self.call(handle, callee),
                _ if instruction.op.is_terminator() => self.terminator(instruction, context),
                _ if self.memory(handle, instruction) => {}
                _ if matches!(instruction.op, Op::Sin | Op::Cos)
                    && angles.contains_key(&instruction.operands[0]) =>
                {
                    let angle = instruction.operands[0];
                    let both = angles.entry(angle).or_default();
                    let both = both.get_or_insert_with(|| self.sine_and_cosine(angle));
                    self.define(handle, both[usize::from(instruction.op == Op::Cos)].clone());
                }
                _ => {
                    let value = self.compute(instruction);
                    self.define(handle, value);
                }
            }
        }
        self.depth -= 1;
    }

    /// Each value of which `block` takes both the sine and the cosine, with room for those.
    fn paired_angles(&self, block: Handle<Block>) -> FxHashMap<Value, Option<[Expression; 2]>> {
        let angles = |op: Op| {
            let used = self.function.blocks[block]
                .0
                .iter()
                .filter(|&&it| self.scheduler.uses(it).count > 0);
            let all = used.map(|&it| &self.function.instructions[it]);
            all.filter(move |it| it.op == op).map(|it| it.operands[0])
        };
        let of_sines: FxHashSet<_> = angles(Op::Sin).collect();
        angles(Op::Cos).filter(|it| of_sines.contains(it)).map(|it| (it, None)).collect()
    }

    /// What starts the statement of a construct or a call: a `let`, if its value is used.
    fn destination(&mut self, handle: Handle<Instruction>) -> String {
        self.settle();
        if self.scheduler.uses(handle).count == 0 {
            return String::new();
        }
        let Instruction { name, ty, .. } = &self.function.instructions[handle];
        let name = self.fresh(name.as_deref());
        self.scheduler.define(handle, Expression::name(name.clone()));
        format!("let {name}: {} = ", self.printer.ty(*ty))
    }

    fn call(&mut self, handle: Handle<Instruction>, callee: Handle<Function>) {
        let mut arguments = self.operands(&self.function.instructions[handle].operands);
        arguments.insert(0, Expression::name("cx".into()));
        let call = Expression::call(&self.printer.function_name(callee), &arguments);
        let start = self.destination(handle);
        self.line(&format!("{start}{};", call.text));
    }

    fn construct(&mut self, handle: Handle<Instruction>, outer: Context) {
        let Instruction { operands, detail, .. } = &self.function.instructions[handle];
        let subject = operands.first().map(|&it| self.operand(it).text);
        let (start, blocks) = (self.destination(handle), detail.blocks());
        let label = handle.index();
        let breaking = Context { wants_break: !start.is_empty(), label, ..outer };
        match (detail, subject) {
            (Detail::Cases(cases), Some(selector)) => {
                self.line(&format!("{start}'exit_{label}: {{ match {selector} {{"));
                self.depth += 1;
                for (position, &block) in blocks.iter().enumerate() {
                    let pattern = cases.keys.get(position).map_or("_".into(), |keys| {
                        keys.iter().map(i64::to_string).collect::<Vec<_>>().join(" | ")
                    });
                    self.block(&format!("{pattern} => {{"), block, breaking);
                    self.line("}");
                }
                self.depth -= 1;
                self.line("} };");
            }
            (_, Some(condition)) => {
                let inner = Context { wants_if: !start.is_empty(), ..outer };
                self.block(&format!("{start}if {condition} {{"), blocks[0], inner);
                self.block("} else {", blocks[1], inner);
                self.line("};");
            }
            (_, None) => {
                self.block(
                    &format!("{start}'exit_{label}: loop {{ 'body_{label}: {{"),
                    blocks[0],
                    breaking,
                );
                self.block("};", blocks[1], breaking);
                self.line("};");
            }
        }
    }

    fn terminator(&mut self, exit: &Instruction, context: Context) {
        let mut value = |position: usize, is_wanted: bool| {
            let value = exit.operands.get(position).filter(|_| is_wanted);
            value.map_or("()".into(), |&value| self.operand(value).text)
        };
        let label = context.label;
        let line = match exit.op {
            Op::ExitIf if context.wants_if => value(0, true),
            Op::ExitLoop | Op::ExitSwitch => {
                format!("break 'exit_{label} {};", value(0, context.wants_break))
            }
            Op::BreakIf => {
                format!(
                    "if {} {{ break 'exit_{label} {}; }}",
                    value(0, true),
                    value(1, context.wants_break)
                )
            }
            Op::Continue => format!("break 'body_{label};"),
            Op::Return => format!("return {};", value(0, true)),
            // Unlike `unreachable!`, this brings in no code that panics.
            Op::Unreachable => format!("return {};", self.printer.zero(self.function.result)),
            _ => return,
        };
        self.line(&line);
    }
}
