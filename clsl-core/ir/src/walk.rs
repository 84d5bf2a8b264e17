//! Walks of a function's blocks and of a module's calls. Neither recurses, so no depth of nesting
//! and no chain of calls can overflow the stack, and both end on a module that is not verified.

use super::{Block, Detail, Function, Instruction, Module, Op, Value};
use base::arena::Handle;

/// Identifies one instruction in a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    /// The function that it is in.
    pub function: Handle<Function>,
    /// The instruction.
    pub instruction: Handle<Instruction>,
}

/// One item produced by a [`Walk`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// An instruction. After a construct come the instructions of its first block.
    Instruction(Handle<Instruction>),
    /// The end of one of a construct's blocks. The instructions of its next block follow.
    Middle(Handle<Instruction>),
    /// The end of a construct.
    End(Handle<Instruction>),
}

/// The instructions of a block and of the blocks inside it, in the order that they are written.
pub struct Walk<'f> {
    function: &'f Function,
    instructions: &'f [Instruction],
    rest: &'f [Handle<Instruction>],
    open: Vec<Open<'f>>,
    entered: Vec<bool>,
}

struct Open<'f> {
    construct: Handle<Instruction>,
    later_blocks: &'f [Handle<Block>],
    after: &'f [Handle<Instruction>],
}

impl<'f> Walk<'f> {
    /// The instructions of `block`; none if it is missing, or was entered before.
    fn enter(&mut self, block: Handle<Block>) -> &'f [Handle<Instruction>] {
        match self.entered.get_mut(block.index()) {
            Some(entered) if !*entered => {
                *entered = true;
                &self.function.blocks[block].0
            }
            _ => &[],
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        if let [handle, rest @ ..] = self.rest {
            self.rest = rest;
            if handle.index() >= self.instructions.len() {
                return None;
            }
            if let [first, later_blocks @ ..] = self.instructions[handle.index()].detail.blocks() {
                self.open.push(Open { construct: *handle, later_blocks, after: rest });
                self.rest = self.enter(*first);
            }
            return Some(Event::Instruction(*handle));
        }
        let open = self.open.last_mut()?;
        let construct = open.construct;
        if let Some(&next) = open.later_blocks.split_off_first() {
            self.rest = self.enter(next);
            return Some(Event::Middle(construct));
        }
        self.rest = self.open.pop()?.after;
        Some(Event::End(construct))
    }
}

impl Function {
    /// Walks the whole function. Blocks that no construct refers to are not visited.
    pub fn walk(&self) -> Walk<'_> {
        let entered = vec![false; self.blocks.len()];
        let (instructions, open) = (self.instructions.items(), Vec::with_capacity(8));
        let mut walk = Walk { function: self, instructions, rest: &[], open, entered };
        walk.rest = walk.enter(self.body);
        walk
    }

    /// Iterates over the instructions that [`walk`](Self::walk) visits.
    pub fn statements(&self) -> impl Iterator<Item = (Handle<Instruction>, &Instruction)> {
        self.walk().filter_map(|event| match event {
            Event::Instruction(handle) => Some((handle, &self.instructions[handle])),
            _ => None,
        })
    }

    /// Returns whether `test` is true for any instruction that was ever added, even one that is in
    /// no block now. It is much quicker than a walk, and usually shows that none is needed.
    pub fn may_have(&self, test: &dyn Fn(&Instruction) -> bool) -> bool {
        let mut rest = self.instructions.items();
        while let [instruction, later @ ..] = rest {
            if test(instruction) {
                return true;
            }
            rest = later;
        }
        false
    }

    /// Each terminator that leaves a construct, with that construct.
    #[doc(alias = "terminator-target")]
    pub fn exits(&self) -> Vec<(Handle<Instruction>, Handle<Instruction>)> {
        let (mut exits, mut ifs, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for event in self.walk() {
            let (Event::Instruction(handle) | Event::Middle(handle) | Event::End(handle)) = event;
            let op = self.instructions[handle].op;
            let open = if matches!(op, Op::If | Op::ExitIf) { &mut ifs } else { &mut others };
            match (event, op) {
                (Event::Instruction(_), Op::If | Op::Loop | Op::Switch) => open.push(handle),
                (Event::End(_), _) => _ = open.pop(),
                (_, Op::ExitIf | Op::ExitLoop | Op::ExitSwitch | Op::BreakIf) => {
                    exits.extend(open.last().map(|&construct| (handle, construct)));
                }
                _ => {}
            }
        }
        exits
    }

    /// Whether some exit leaves `construct`. If none does, only `:unreachable` may follow it.
    #[doc(alias = "construct-completes-p")]
    pub fn completes(&self, construct: Handle<Instruction>) -> bool {
        self.exits().iter().any(|&(_, left)| left == construct)
    }
}

impl Module {
    /// The instruction at `site`.
    pub fn instruction(&self, site: Site) -> &Instruction {
        &self.functions[site.function].instructions[site.instruction]
    }

    /// Returns whether `test` is true for any reachable instruction.
    pub fn reaches(&self, test: impl Fn(&Instruction) -> bool) -> bool {
        // So that the body is compiled once, and not for each caller.
        self.reaches_any(&test)
    }

    fn reaches_any(&self, test: &dyn Fn(&Instruction) -> bool) -> bool {
        self.functions.items().iter().any(|function| function.may_have(test))
            && self.reached_functions().into_iter().any(|function| {
                let function = &self.functions[function];
                function.may_have(test) && function.statements().any(|(_, each)| test(each))
            })
    }

    /// Returns, for each global by index, whether reachable code uses it.
    pub fn used_globals(&self) -> Vec<bool> {
        let mut used = vec![false; self.globals.len()];
        for function in self.reached_functions() {
            for operand in
                self.functions[function].statements().flat_map(|(_, each)| &each.operands)
            {
                if let Value::Global(global) = operand {
                    used[global.index()] = true;
                }
            }
        }
        used
    }

    /// The entry point, the exports and the functions that they reach, each after those it calls.
    pub fn reached_functions(&self) -> Vec<Handle<Function>> {
        self.callees_first(self.entry_point.into_iter().chain(self.exports.iter().copied()))
            .unwrap_or_default()
    }

    /// Returns `roots` and the functions that they reach, each after those that it calls. If there
    /// is recursion, returns a recursive call as the error.
    pub fn callees_first(
        &self,
        roots: impl IntoIterator<Item = Handle<Function>>,
    ) -> Result<Vec<Handle<Function>>, Site> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            New,
            Open,
            Done,
        }
        let calls = |function: Handle<Function>| {
            let (mut calls, caller) = (Vec::new(), &self.functions[function]);
            if caller.may_have(&|each| matches!(each.op, Op::Call)) {
                for event in caller.walk() {
                    if let Event::Instruction(instruction) = event
                        && let Detail::Callee(callee) = caller.instructions[instruction].detail
                    {
                        calls.push((instruction, callee));
                    }
                }
            }
            (function, calls.into_iter())
        };
        let mut marks = vec![Mark::New; self.functions.len()];
        let mut order = Vec::new();
        for root in roots {
            if marks.get(root.index()) != Some(&Mark::New) {
                continue;
            }
            marks[root.index()] = Mark::Open;
            let mut open = vec![calls(root)];
            while let Some(&mut (function, ref mut rest)) = open.last_mut() {
                let Some((instruction, callee)) = rest.next() else {
                    marks[function.index()] = Mark::Done;
                    order.push(function);
                    open.pop();
                    continue;
                };
                match marks.get(callee.index()) {
                    Some(Mark::Open) => return Err(Site { function, instruction }),
                    Some(Mark::New) => {
                        marks[callee.index()] = Mark::Open;
                        open.push(calls(callee));
                    }
                    _ => {}
                }
            }
        }
        Ok(order)
    }
}
