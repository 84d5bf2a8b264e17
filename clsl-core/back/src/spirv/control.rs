//! Translates a function's structure: an `:if` or a `:switch` is a selection, a `:loop` is a
//! header, a body, a continue target and a merge block, and the value of each is an `OpPhi` at its
//! merge. Code that nothing reaches is left out, since validators disagree about it.
//!
//! Variables stay in memory. As `OpPhi`s in loop headers they would take up to a tenth fewer words,
//! but NVIDIA's driver crashes on some of those.

use spirv::Op;

use super::instruction::Code;
use super::loops::{leaving_loops, only_leaves, starts_with_test};
use super::words::{Id, Section};
use base::arena::Handle;
use base::few::Few;
use ir::{Block, Cases, Detail, Event, Instruction, OpKind, Type};

/// A construct that is being translated.
struct Open {
    merge: Id,
    /// The labels of its blocks. That of a block left out is `merge`.
    labels: Few<Id>,
    /// How many of its blocks have begun.
    begun: usize,
    /// The label of the block that branches to those.
    header: Id,
    /// A loop's continue target. It is the continuing block itself unless that may leave the
    /// function, which nothing in a continue construct may: then the block is moved into the body.
    latch: Option<Id>,
    kind: Kind,
    /// The value and the parent block of each exit.
    exits: Vec<Id>,
    is_left: bool,
    /// Whether anything reaches its second block.
    reaches_second: bool,
    /// The position of the innermost loop or switch among the open constructs, itself included.
    breakable: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Selection,
    /// A loop whose header is still being written, and will end with its first test for leaving.
    LoopInHeader,
    Loop,
}

impl Open {
    fn new(header: Id, labels: Few<Id>, merge: Id, breakable: usize) -> Self {
        Self {
            merge,
            labels,
            begun: 0,
            header,
            latch: None,
            kind: Kind::Selection,
            exits: Vec::new(),
            is_left: false,
            reaches_second: true,
            breakable,
        }
    }
}

struct Structure<'t, 'm> {
    code: Code<'t, 'm>,
    open: Vec<Open>,
    /// The label of the block being written; `None` in a block that is left out.
    block: Option<Id>,
    /// In code that nothing reaches: how many constructs are open within it.
    dead: Option<usize>,
    /// An `:if` that has been written as one branch, until its end.
    written: Option<Handle<Instruction>>,
    /// Found when a loop may be one of them.
    leaving_loops: Option<Vec<Handle<Instruction>>>,
}

/// Writes the blocks of the function of `code`, from within the one whose label is `entry`.
pub(super) fn translate_body(code: Code, entry: Id) -> Section {
    let (function, block) = (code.function, Some(entry));
    let mut structure =
        Structure { code, open: Vec::new(), block, dead: None, written: None, leaving_loops: None };
    for event in function.walk() {
        structure.event(event);
    }
    structure.code.body
}

impl Structure<'_, '_> {
    fn event(&mut self, event: Event) {
        if let Some(written) = self.written {
            self.written = Some(written).filter(|_| event != Event::End(written));
            return;
        }
        match (event, self.dead) {
            (Event::Instruction(handle), None) => self.instruction(handle),
            (Event::Instruction(handle), Some(depth)) => {
                let opens = self.code.function.instructions[handle].op.kind() == OpKind::Construct;
                self.dead = Some(depth + usize::from(opens));
            }
            (Event::Middle(_), Some(1..)) => {}
            (Event::End(_), Some(depth @ 1..)) => self.dead = Some(depth - 1),
            (Event::Middle(_), _) => self.next_block(),
            (Event::End(handle), _) => self.merge(handle),
        }
    }

    fn next_block(&mut self) {
        self.begin_block();
        let Some(open) = self.open.last() else { return };
        self.dead = (!open.reaches_second).then_some(0);
        if !open.reaches_second {
            self.code.emit(Op::Branch, &[open.latch.unwrap_or(open.header)]);
        }
    }

    fn instruction(&mut self, handle: Handle<Instruction>) {
        let instruction = &self.code.function.instructions[handle];
        self.code.translator.span = instruction.span;
        if self.block.is_some() {
            self.code.mark_line(instruction.span);
        }
        match (instruction.op, &instruction.detail) {
            (ir::Op::If, &Detail::Blocks(blocks)) => match self.leaves_loop(instruction) {
                Some(if_true) => self.leave_loop(handle, if_true),
                None => self.open_if(instruction, blocks),
            },
            (ir::Op::Loop, &Detail::Blocks(blocks)) => self.open_loop(handle, blocks),
            (_, Detail::Cases(cases)) => self.open_switch(instruction, cases),
            (op, _) if op.is_terminator() => self.terminator(instruction),
            _ => self.code.instruction(handle),
        }
    }

    fn label(&mut self, label: Id) {
        self.code.emit(Op::Label, &[label]);
        self.block = Some(label);
    }

    fn enter(&mut self, open: Open) {
        self.open.push(open);
        self.code.translator.limit(self.open.len(), 1023, "nested branches and loops");
        self.begin_block();
    }

    fn begin_block(&mut self) {
        self.block = None;
        let Some(open) = self.open.last_mut() else { return };
        let label = open.labels[open.begun];
        open.begun += 1;
        if label == open.header {
            self.block = Some(label);
        } else if label != open.merge {
            self.label(label);
        }
    }

    /// If `instruction` stands in a loop's body and does nothing but leave that on a condition,
    /// whether it does so when that is true. SPIR-V needs no selection for it.
    fn leaves_loop(&self, instruction: &Instruction) -> Option<bool> {
        self.open.last().filter(|it| it.kind != Kind::Selection && it.latch.is_none())?;
        only_leaves(self.code.function, instruction)
    }

    fn leave_loop(&mut self, handle: Handle<Instruction>, if_true: bool) {
        let condition = self.code.value(self.code.function.instructions[handle].operands[0]);
        let next = self.code.translator.id();
        let Some(open) = self.open.last_mut() else { return };
        if std::mem::replace(&mut open.kind, Kind::Loop) == Kind::LoopInHeader {
            self.code.emit(Op::LoopMerge, &[open.merge, open.labels[1], 0]);
        }
        open.is_left = true;
        let [then, otherwise] = if if_true { [open.merge, next] } else { [next, open.merge] };
        self.code.emit(Op::BranchConditional, &[condition, then, otherwise]);
        self.label(next);
        self.written = Some(handle);
    }

    fn open_if(&mut self, instruction: &Instruction, blocks: [Handle<Block>; 2]) {
        let function = self.code.function;
        let only_exits = |block: Handle<Block>| {
            matches!(function.blocks[block].0[..], [only]
            if function.instructions[only].op == ir::Op::ExitIf)
        };
        let condition = self.code.value(instruction.operands[0]);
        let merge = self.code.translator.id();
        // One block that only exits is left out; the two targets of a branch must differ.
        let left_out = blocks.into_iter().rposition(only_exits);
        let labels = [0, 1]
            .map(|which| if left_out == Some(which) { merge } else { self.code.translator.id() });
        self.code.emit(Op::SelectionMerge, &[merge, 0]);
        self.code.emit(Op::BranchConditional, &[condition, labels[0], labels[1]]);
        let header = self.block.unwrap_or_default();
        let breakable = self.open.last().map_or(0, |outer| outer.breakable);
        self.enter(Open::new(header, labels[..].into(), merge, breakable));
    }

    fn open_switch(&mut self, instruction: &Instruction, cases: &Cases) {
        let selector = self.code.value(instruction.operands[0]);
        let translator = &mut *self.code.translator;
        let (merge, labels) =
            (translator.id(), Few::from_iter(cases.blocks.iter().map(|_| translator.id())));
        let mut operands = vec![selector, labels[cases.keys.len()]];
        for (keys, &label) in cases.keys.iter().zip(&labels) {
            operands.extend(keys.iter().flat_map(|&key| [key as u32, label]));
        }
        translator.limit(operands.len() / 2 - 1, 16_383, "keys of one switch");
        self.code.emit(Op::SelectionMerge, &[merge, 0]);
        self.code.emit(Op::Switch, &operands);
        self.enter(Open::new(self.block.unwrap_or_default(), labels, merge, self.open.len()));
    }

    fn is_leaving(&mut self, handle: Handle<Instruction>, continuing: Handle<Block>) -> bool {
        let function = self.code.function;
        let may_leave = |&each: &Handle<Instruction>| {
            let op = function.instructions[each].op;
            op.kind() == OpKind::Construct || matches!(op, ir::Op::Return | ir::Op::Unreachable)
        };
        function.blocks[continuing].0.iter().any(may_leave)
            && self
                .leaving_loops
                .get_or_insert_with(|| leaving_loops(function))
                .binary_search(&handle)
                .is_ok()
    }

    fn open_loop(&mut self, handle: Handle<Instruction>, [first, second]: [Handle<Block>; 2]) {
        let [header, continuing, merge] = [(); 3].map(|()| self.code.translator.id());
        let latch = self.is_leaving(handle, second).then(|| self.code.translator.id());
        let (kind, body) = match latch.is_none() && starts_with_test(self.code.function, first) {
            true => (Kind::LoopInHeader, header),
            false => (Kind::Loop, self.code.translator.id()),
        };
        self.code.emit(Op::Branch, &[header]);
        self.label(header);
        if let Some(latch) = latch {
            // A switch with one case lets `:continue` jump forwards from any depth.
            let (switch, zero) = (self.code.translator.id(), self.code.translator.uint(0));
            self.code.emit(Op::LoopMerge, &[merge, latch, 0]);
            self.code.emit(Op::Branch, &[switch]);
            self.label(switch);
            self.code.emit(Op::SelectionMerge, &[continuing, 0]);
            self.code.emit(Op::Switch, &[zero, body]);
        } else if kind == Kind::Loop {
            self.code.emit(Op::LoopMerge, &[merge, continuing, 0]);
            self.code.emit(Op::Branch, &[body]);
        }
        let open = Open::new(header, [body, continuing][..].into(), merge, self.open.len());
        self.enter(Open { latch, kind, reaches_second: false, ..open });
    }

    fn terminator(&mut self, instruction: &Instruction) {
        let operands = self.code.values(&instruction.operands);
        let innermost = match (instruction.op, self.open.last()) {
            (ir::Op::Return, _) if operands.is_empty() => return self.code.emit(Op::Return, &[]),
            (ir::Op::Return, _) => return self.code.emit(Op::ReturnValue, &operands),
            (ir::Op::Unreachable, _) | (_, None) => return self.code.emit(Op::Unreachable, &[]),
            (_, Some(innermost)) => innermost,
        };
        let position = match instruction.op {
            ir::Op::ExitIf => self.open.len() - 1,
            _ => innermost.breakable,
        };
        let open = &mut self.open[position];
        if let Some(&carried) = operands.get(usize::from(instruction.op == ir::Op::BreakIf)) {
            open.exits.extend([carried, self.block.unwrap_or(open.header)]);
        }
        open.reaches_second |= instruction.op == ir::Op::Continue;
        open.is_left |= !matches!(instruction.op, ir::Op::Continue | ir::Op::NextIteration);
        let again = open.latch.unwrap_or(open.header);
        match instruction.op {
            _ if self.block.is_none() => {}
            ir::Op::Continue => self.code.emit(Op::Branch, &[open.labels[1]]),
            ir::Op::NextIteration => self.code.emit(Op::Branch, &[again]),
            ir::Op::BreakIf => {
                self.code.emit(Op::BranchConditional, &[operands[0], open.merge, again])
            }
            _ => self.code.emit(Op::Branch, &[open.merge]),
        }
    }

    fn merge(&mut self, handle: Handle<Instruction>) {
        let Some(open) = self.open.pop() else { return };
        if let Some(latch) = open.latch {
            self.label(latch);
            self.code.emit(Op::Branch, &[open.header]);
        }
        self.label(open.merge);
        let ty = self.code.function.instructions[handle].ty;
        self.dead = (!open.is_left).then_some(0);
        if !open.is_left {
            self.code.emit(Op::Unreachable, &[]);
        } else if ty != Type::Void {
            let id = self.code.compute(Op::Phi, ty, &open.exits);
            self.code.define(handle, id);
        }
    }
}
