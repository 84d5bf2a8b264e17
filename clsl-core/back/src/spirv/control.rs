//! Translates a function's structure: an `:if` or a `:switch` is a selection, a `:loop` is a
//! header, a body, a continue target and a merge block, and the value of each is an `OpPhi` at its
//! merge. Code that nothing reaches is left out, since validators disagree about it.

use std::ops::Range;

use spirv::Op;

use super::instruction::Code;
use super::loops::{leaving_loops, only_leaves, starts_with_test};
use super::promotion::Variable;
use super::variables::Edges;
use super::words::{Id, Section};
use base::arena::Handle;
use base::few::Few;
use ir::{Block, Cases, Detail, Event, Instruction, OpKind, Type};

/// A construct that is being translated.
#[derive(Default)]
struct Open {
    merge: Id,
    /// The labels of its blocks. That of a block left out is `merge`.
    labels: Few<Id>,
    /// How many of its blocks have begun.
    begun: usize,
    /// The label of the block that branches to those.
    header: Id,
    /// The value and the parent block of each exit.
    exits: Vec<Id>,
    /// The promoted variables that it assigns, what they held before it, and on each exit.
    variables: Few<Variable>,
    before: Vec<Id>,
    to_merge: Edges,
    /// The position of the innermost loop or switch among the open constructs, itself included.
    breakable: usize,
    passes: Option<Passes>,
}

/// What only a loop has.
#[derive(Default)]
struct Passes {
    /// Its continue target. It is the continuing block itself unless that may leave the function,
    /// which nothing in a continue construct may: then the block is moved into the body.
    latch: Option<Id>,
    /// Whether its header is still being written, and ends with the first test for leaving.
    is_in_header: bool,
    to_continuing: Edges,
    /// The words of the header's `OpPhi`s; and the back edge's block and values, once it is met.
    phis: Range<usize>,
    back: Option<(Id, Vec<Id>)>,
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
        self.dead = None;
        match &open.passes {
            None => self.code.hold(&open.variables, &open.before),
            Some(passes) if passes.to_continuing.is_empty() => {
                self.dead = Some(0);
                self.code.emit(Op::Branch, &[passes.latch.unwrap_or(open.header)]);
            }
            Some(passes) => self.code.join(&passes.to_continuing, &open.variables),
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
                None => self.open_if(handle, blocks),
            },
            (ir::Op::Loop, &Detail::Blocks(blocks)) => self.open_loop(handle, blocks),
            (_, Detail::Cases(cases)) => self.open_switch(handle, cases),
            (op, _) if op.is_terminator() => self.terminator(instruction),
            _ => self.code.instruction(handle),
        }
    }

    fn label(&mut self, label: Id) {
        self.code.emit(Op::Label, &[label]);
        self.block = Some(label);
    }

    /// Opens the `:if` or the `:switch` at `handle`, whose branch has just ended the block.
    fn enter(&mut self, handle: Handle<Instruction>, open: Open) {
        let (variables, header) = (self.code.promotion.assigned_in(handle), self.block);
        let (before, header) = (self.code.held(&variables), header.unwrap_or_default());
        self.push(Open { variables, before, header, ..open });
    }

    fn push(&mut self, open: Open) {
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
        let Open { passes: Some(Passes { latch: None, .. }), .. } = self.open.last()? else {
            return None;
        };
        only_leaves(self.code.function, instruction)
    }

    fn leave_loop(&mut self, handle: Handle<Instruction>, if_true: bool) {
        let condition = self.code.value(self.code.function.instructions[handle].operands[0]);
        let (next, parent) = (self.code.translator.id(), self.block.unwrap_or_default());
        let Some(open) = self.open.last_mut() else { return };
        self.code.add_edge(&mut open.to_merge, parent, &open.variables);
        if open.passes.as_mut().is_some_and(|it| std::mem::take(&mut it.is_in_header)) {
            self.code.emit(Op::LoopMerge, &[open.merge, open.labels[1], 0]);
        }
        let [then, otherwise] = if if_true { [open.merge, next] } else { [next, open.merge] };
        self.code.emit(Op::BranchConditional, &[condition, then, otherwise]);
        self.label(next);
        self.written = Some(handle);
    }

    fn open_if(&mut self, handle: Handle<Instruction>, blocks: [Handle<Block>; 2]) {
        let function = self.code.function;
        let instruction = &function.instructions[handle];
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
        let breakable = self.open.last().map_or(0, |outer| outer.breakable);
        self.enter(handle, Open { labels: labels[..].into(), merge, breakable, ..Open::default() });
    }

    fn open_switch(&mut self, handle: Handle<Instruction>, cases: &Cases) {
        let selector = self.code.value(self.code.function.instructions[handle].operands[0]);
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
        self.enter(handle, Open { labels, merge, breakable: self.open.len(), ..Open::default() });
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
        let is_in_header = latch.is_none() && starts_with_test(self.code.function, first);
        let body = if is_in_header { header } else { self.code.translator.id() };
        let (variables, parent) = (self.code.promotion.assigned_in(handle), self.block);
        self.code.emit(Op::Branch, &[header]);
        self.label(header);
        let carried = if self.code.promotion.may_repeat(handle) { &variables[..] } else { &[] };
        let phis = self.code.begin_passes(carried, parent.unwrap_or_default());
        if let Some(latch) = latch {
            // A switch with one case lets `:continue` jump forwards from any depth.
            let (switch, zero) = (self.code.translator.id(), self.code.translator.uint(0));
            self.code.emit(Op::LoopMerge, &[merge, latch, 0]);
            self.code.emit(Op::Branch, &[switch]);
            self.label(switch);
            self.code.emit(Op::SelectionMerge, &[continuing, 0]);
            self.code.emit(Op::Switch, &[zero, body]);
        } else if !is_in_header {
            self.code.emit(Op::LoopMerge, &[merge, continuing, 0]);
            self.code.emit(Op::Branch, &[body]);
        }
        let passes = Some(Passes { latch, is_in_header, phis, ..Passes::default() });
        let (labels, breakable) = ([body, continuing][..].into(), self.open.len());
        self.push(Open { header, labels, merge, breakable, variables, passes, ..Open::default() });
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
        let (parent, mut again) = (self.block.unwrap_or(open.header), open.header);
        if let Some(&carried) = operands.get(usize::from(instruction.op == ir::Op::BreakIf)) {
            open.exits.extend([carried, parent]);
        }
        if !matches!(instruction.op, ir::Op::Continue | ir::Op::NextIteration) {
            self.code.add_edge(&mut open.to_merge, parent, &open.variables);
        }
        match (instruction.op, &mut open.passes) {
            (ir::Op::Continue, Some(passes)) => {
                self.code.add_edge(&mut passes.to_continuing, parent, &open.variables);
            }
            (ir::Op::NextIteration | ir::Op::BreakIf, Some(passes)) => {
                again = passes.latch.unwrap_or(again);
                passes.back = Some((parent, self.code.held(&open.variables)));
            }
            _ => {}
        }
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
        if let Some(Passes { latch, phis, back, .. }) = &open.passes {
            let back = back.as_ref().map(|(last, held)| (latch.unwrap_or(*last), &held[..]));
            self.code.end_passes(phis.clone(), back);
            if let &Some(latch) = latch {
                self.label(latch);
                self.code.emit(Op::Branch, &[open.header]);
            }
        }
        self.label(open.merge);
        self.dead = open.to_merge.is_empty().then_some(0);
        if open.to_merge.is_empty() {
            return self.code.emit(Op::Unreachable, &[]);
        }
        self.code.join(&open.to_merge, &open.variables);
        let ty = self.code.function.instructions[handle].ty;
        if ty != Type::Void {
            let id = self.code.compute(Op::Phi, ty, &open.exits);
            self.code.define(handle, id);
        }
    }
}
