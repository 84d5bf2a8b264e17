//! The rules of a function's blocks and instructions. Types, globals and the signatures of
//! functions have been checked.

use std::mem;

use super::errors::{at, in_function};
use super::memory::Uses;
use super::types::TypeFacts;
use crate::form::Writer;
use crate::typing::{Typed, result_type};
use crate::{
    Block, Detail, Divergence, Error, Event, Function, Instruction, Module, Op, OpKind, Scalar,
    Site, Stage, Team, Type, Value,
};
use base::arena::Handle;

pub(super) fn check(
    module: &Module,
    facts: &TypeFacts,
    uses: &mut Uses,
    handle: Handle<Function>,
) -> Result<(), Error> {
    let function = &module.functions[handle];
    let mut body = Body {
        module,
        facts,
        function,
        states: vec![State::Unseen; function.instructions.len()],
        held: vec![false; function.blocks.len()],
        in_scope: Vec::with_capacity(function.instructions.len()),
        open: Vec::new(),
        completes: true,
    };
    body.check_block(function.body, "the body").map_err(|text| in_function(function, text))?;
    for event in function.walk() {
        match event {
            Event::Instruction(instruction) => body
                .check_instruction(instruction)
                .and_then(|()| uses.check(handle, &function.instructions[instruction]))
                .map_err(|text| at(module, Site { function: handle, instruction }, text))?,
            Event::Middle(_) => body.end_block(),
            Event::End(construct) => {
                body.end_block();
                body.completes = body.open.pop().is_some_and(|open| open.left);
                body.define(construct);
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    InScope,
    OutOfScope,
}

/// A construct around the instruction being checked.
struct Open {
    op: Op,
    ty: Type,
    in_second_block: bool,
    /// Whether an exit leaves it.
    left: bool,
    /// How many values were in scope before it.
    scope: usize,
    /// The position of the innermost loop or switch among the open constructs, itself included.
    breakable: Option<usize>,
}

struct Body<'m> {
    module: &'m Module,
    facts: &'m TypeFacts<'m>,
    function: &'m Function,
    states: Vec<State>,
    held: Vec<bool>,
    in_scope: Vec<Handle<Instruction>>,
    open: Vec<Open>,
    /// Whether the statement before can complete.
    completes: bool,
}

impl Body<'_> {
    fn check_block(&mut self, block: Handle<Block>, what: &str) -> Result<(), String> {
        if self.held.get_mut(block.index()).is_none_or(|held| mem::replace(held, true)) {
            return Err(format!("{what} must be a block of this function that nothing else holds"));
        }
        let statements = &self.function.blocks[block].0;
        let mut ended = false;
        for &handle in statements {
            let Some(instruction) = self.function.instructions.get(handle) else {
                return Err(format!("{what} holds an instruction that is not this function's"));
            };
            if ended {
                return Err(format!(
                    "{what} goes on after its terminator, with {}",
                    instruction.op
                ));
            }
            ended = instruction.op.is_terminator();
        }
        if !ended {
            return Err(format!("{what} must end in a terminator, such as (:return)"));
        }
        Ok(())
    }

    fn define(&mut self, handle: Handle<Instruction>) {
        self.states[handle.index()] = State::InScope;
        self.in_scope.push(handle);
    }

    fn end_block(&mut self) {
        let Some(open) = self.open.last_mut() else { return };
        open.in_second_block = true;
        for handle in self.in_scope.drain(open.scope..) {
            self.states[handle.index()] = State::OutOfScope;
        }
    }

    fn check_instruction(&mut self, handle: Handle<Instruction>) -> Result<(), String> {
        let instruction = &self.function.instructions[handle];
        let Instruction { op, ty, .. } = *instruction;
        if mem::replace(&mut self.states[handle.index()], State::OutOfScope) != State::Unseen {
            return Err("an instruction may appear in only one place".into());
        }
        if let crate::Signature::Marker(_) = op.signature() {
            return Err(format!("passes::differentiate must have removed {op}"));
        }
        if !mem::replace(&mut self.completes, true) && op != Op::Unreachable {
            return Err(
                "nothing exits the construct before it, so only (:unreachable) may follow".into()
            );
        }
        for &operand in &instruction.operands {
            self.check_defined(operand)?;
        }
        self.check_types(instruction)?;
        if op.stages().len() < Stage::ALL.len()
            && !self.module.stage.is_some_and(|it| op.stages().contains(&it))
        {
            let (stages, stage) =
                (op.stages().iter().map(|it| it.to_string()), self.module.stage_name());
            let stages = stages.collect::<Vec<_>>().join(" and ");
            return Err(format!("{op} belongs to {stages} modules, and this one is :{stage}"));
        }
        if op.signature() == crate::Signature::External && !self.module.is_hosted() {
            return Err(format!(
                "{op} belongs to modules with a stage, exports and no entry point"
            ));
        }
        if instruction.exact && !(op.contractible() && ty.scalar().is_some_and(Scalar::is_float)) {
            return Err("only arithmetic and conversions that give floats may be exact".into());
        }
        if instruction.divergence != Divergence::Error
            && !matches!(op.team(), Some(Team::Quad | Team::Subgroup))
        {
            return Err("only the operations of a quad or a subgroup take :divergence".into());
        }
        if op.kind() == OpKind::Construct {
            for (position, &block) in instruction.detail.blocks().iter().enumerate() {
                let what = match (op, position) {
                    (Op::If, 0) => "its :then block",
                    (Op::If, _) => "its :else block",
                    (Op::Loop, 0) => "its :body",
                    (Op::Loop, _) => "its :continuing block",
                    _ => "each of its cases",
                };
                self.check_block(block, what)?;
            }
            let breakable = if op == Op::If { self.breakable() } else { Some(self.open.len()) };
            let scope = self.in_scope.len();
            self.open.push(Open { op, ty, in_second_block: false, left: false, scope, breakable });
        } else if op.is_terminator() {
            self.check_exit(instruction)?;
        } else {
            self.define(handle);
        }
        Ok(())
    }

    fn check_defined(&self, operand: Value) -> Result<(), String> {
        let defined = match operand {
            Value::Constant(constant) => constant.index() < self.module.constants.len(),
            Value::Global(global) => global.index() < self.module.globals.len(),
            Value::Parameter(index) => (index as usize) < self.function.parameters.len(),
            Value::Instruction(maker) => self.states.get(maker.index()) == Some(&State::InScope),
        };
        if defined {
            return Ok(());
        }
        let mut writer = Writer::new(self.module);
        writer.enter(self.function);
        let operand = writer.operand(operand);
        Err(format!("{operand} must be defined before it is used, in this block or one around it"))
    }

    fn check_types(&self, instruction: &Instruction) -> Result<(), String> {
        let (types, Instruction { op, ty, .. }) = (&self.module.types, instruction);
        self.facts.check(*ty)?;
        let expected = match result_type(self.module, self.function, instruction) {
            Some(Typed::Value(result)) if result == *ty => return Ok(()),
            Some(Typed::Pointer(result)) if types.as_pointer(*ty) == Some(result) => return Ok(()),
            Some(Typed::Value(result)) => types.designator(result),
            Some(Typed::Pointer(to)) => {
                format!("(:pointer {} {})", to.space, types.designator(to.pointee))
            }
            None => return Err(self.mismatch(instruction)),
        };
        Err(format!("{op} gives a {expected} here, not a {}", types.designator(*ty)))
    }

    fn mismatch(&self, instruction: &Instruction) -> String {
        let list = |types: &mut dyn Iterator<Item = Type>| {
            let names: Vec<_> = types.map(|ty| self.module.types.designator(ty)).collect();
            format!("({})", names.join(" "))
        };
        let Instruction { op, operands, detail, .. } = instruction;
        let given = list(&mut operands.iter().map(|&it| self.module.type_of(self.function, it)));
        if let Detail::Callee(callee) = detail
            && let Some(callee) = self.module.functions.get(*callee)
        {
            let taken = list(&mut callee.parameters.iter().map(|parameter| parameter.ty));
            return format!("{} takes {taken}, but the arguments are {given}", callee.name);
        }
        format!("{op} takes {}, but its operands are {given}", op.signature())
    }

    fn breakable(&self) -> Option<usize> {
        self.open.last()?.breakable
    }

    fn check_exit(&mut self, instruction: &Instruction) -> Result<(), String> {
        let (op, innermost) = (instruction.op, self.open.len().checked_sub(1));
        let target = match op {
            Op::Unreachable => return Ok(()),
            Op::Return => {
                return self.check_carried(op, &instruction.operands, self.function.result);
            }
            Op::ExitIf => {
                innermost.filter(|&at| self.open[at].op == Op::If).ok_or("a block of an :if")
            }
            Op::ExitSwitch => self
                .breakable()
                .filter(|&at| self.open[at].op == Op::Switch)
                .ok_or("a case of a :switch, or a block of an :if in it"),
            Op::ExitLoop | Op::Continue => self
                .breakable()
                .filter(|&at| self.open[at].op == Op::Loop && !self.open[at].in_second_block)
                .ok_or("the :body of a :loop, or a block of an :if in it"),
            _ => innermost
                .filter(|&at| self.open[at].op == Op::Loop && self.open[at].in_second_block)
                .ok_or("the :continuing block of a :loop"),
        };
        let target = target.map_err(|place| format!("{op} may only end {place}"))?;
        if matches!(op, Op::Continue | Op::NextIteration) {
            return Ok(());
        }
        self.open[target].left = true;
        let carried = &instruction.operands[usize::from(op == Op::BreakIf)..];
        self.check_carried(op, carried, self.open[target].ty)
    }

    fn check_carried(&self, op: Op, carried: &[Value], expected: Type) -> Result<(), String> {
        let found = carried.first().map(|&value| self.module.type_of(self.function, value));
        if found == Some(expected).filter(|&ty| ty != Type::Void) {
            return Ok(());
        }
        Err(match expected {
            Type::Void => format!("{op} must carry no value here"),
            _ => format!("{op} must carry a {} here", self.module.types.designator(expected)),
        })
    }
}
