//! Computes each value once: a later instruction that gives the same is replaced by the earlier.
//!
//! Only numbers are shared. A pointer, a texture or a composite stays where its user is, as targets
//! prefer. So does a value with a name, which a reader of the code would look for.

use crate::{Detail, Effect, Event, Function, Instruction, Module, Op, Space, Uniformity, Value};
use base::arena::Handle;

/// Replaces each instruction whose value one before it, in its block or in one around that, has
/// computed already. What only the replaced instructions used is left for
/// [`remove_dead_code`](super::remove_dead_code).
pub fn merge_common_subexpressions(module: &mut Module) {
    for handle in module.functions.handles() {
        if let Some(numbers) = number_values(module, &module.functions[handle]) {
            merge(&mut module.functions[handle], &numbers);
        }
    }
}

/// For each instruction, the first that is known to give the same value, if that is another.
type Numbers = [Option<Handle<Instruction>>];

/// The numbers of the instructions of `function`, if any has one.
fn number_values(module: &Module, function: &Function) -> Option<Box<Numbers>> {
    let mut table = Table::new(function);
    let mut has_repeat = false;
    for event in function.walk() {
        match event {
            Event::Instruction(handle) => {
                let instruction = &function.instructions[handle];
                if is_repeatable(module, function, instruction) {
                    has_repeat |= table.number(handle);
                } else if matches!(instruction.op, Op::If | Op::Loop | Op::Switch) {
                    table.starts.push(table.entries.len());
                }
            }
            Event::Middle(_) => table.forget_block(),
            Event::End(_) => {
                table.forget_block();
                table.starts.pop();
            }
        }
    }
    has_repeat.then_some(table.numbers)
}

/// Whether `instruction` gives the same whenever its operands are the same.
fn is_repeatable(module: &Module, function: &Function, instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Load | Op::Access => match function.pointer_root(instruction.operands[0]) {
            Value::Global(global) => {
                let global = &module.globals[global];
                matches!(global.space, Space::Uniform | Space::Push) || global.is_table()
            }
            _ => false,
        },
        Op::Debugging => false,
        op => {
            instruction.ty.is_numeric()
                && matches!((op.effect(), op.uniformity()), (Effect::None, Uniformity::Operands))
        }
    }
}

fn merge(function: &mut Function, numbers: &Numbers) {
    let is_replaced = |(it, number): (&Instruction, &Option<_>)| {
        number.is_some() && it.ty.is_numeric() && it.name.is_none()
    };
    let replaced =
        Vec::from_iter(function.instructions.items().iter().zip(numbers).map(is_replaced));
    for handle in function.instructions.handles() {
        for operand in function.instructions[handle].operands.iter_mut() {
            if matches!(operand, Value::Instruction(used) if replaced[used.index()]) {
                *operand = numbered(numbers, *operand);
            }
        }
    }
    for block in function.blocks.handles() {
        function.blocks[block].0.retain(|each| !replaced[each.index()]);
    }
}

/// The first value that is known to be the same as `value`.
fn numbered(numbers: &Numbers, value: Value) -> Value {
    if let Value::Instruction(handle) = value
        && let Some(first) = numbers[handle.index()]
    {
        return first.into();
    }
    value
}

/// The values that are in scope, in a hash table whose chains a block's end can undo.
struct Table<'f> {
    function: &'f Function,
    numbers: Box<Numbers>,
    /// The latest of the `entries` for each hash.
    latest: Box<[Option<u32>]>,
    entries: Vec<Entry>,
    /// How many entries there were where each open construct starts.
    starts: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Entry {
    instruction: Handle<Instruction>,
    hash: usize,
    /// The entry before it that has the same hash.
    earlier: Option<u32>,
}

impl<'f> Table<'f> {
    fn new(function: &'f Function) -> Self {
        let count = function.instructions.len();
        let (numbers, latest) = (vec![None; count].into(), vec![None; count | 1].into());
        Self { function, numbers, latest, entries: Vec::with_capacity(count), starts: Vec::new() }
    }

    /// Gives `handle` the number of an instruction in scope, and says so; or else adds it.
    fn number(&mut self, handle: Handle<Instruction>) -> bool {
        let instruction = &self.function.instructions[handle];
        let hash = self.hash(instruction);
        let mut next = self.latest[hash];
        while let Some(position) = next {
            let Entry { instruction: known, earlier, .. } = self.entries[position as usize];
            if self.are_same(&self.function.instructions[known], instruction) {
                self.numbers[handle.index()] = Some(known);
                return true;
            }
            next = earlier;
        }
        let earlier = self.latest[hash].replace(self.entries.len() as u32);
        self.entries.push(Entry { instruction: handle, hash, earlier });
        false
    }

    fn hash(&self, instruction: &Instruction) -> usize {
        // Any large odd number spreads small ones.
        let mix = |hash: u64, part: u64| (hash ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut hash = mix(0, instruction.op as u64);
        for &operand in &instruction.operands {
            let part = match numbered(&self.numbers, operand) {
                Value::Constant(it) => 4 * it.index(),
                Value::Global(it) => 4 * it.index() + 1,
                Value::Parameter(it) => 4 * it as usize + 2,
                Value::Instruction(it) => 4 * it.index() + 3,
            };
            hash = mix(hash, part as u64);
        }
        if let Detail::Indexes(indexes) = &instruction.detail {
            hash = indexes.iter().fold(hash, |hash, &index| mix(hash, index.into()));
        }
        (hash >> 32) as usize % self.latest.len()
    }

    fn are_same(&self, a: &Instruction, b: &Instruction) -> bool {
        let number = |&operand: &Value| numbered(&self.numbers, operand);
        a.op == b.op
            && (a.ty, a.exact, &a.detail) == (b.ty, b.exact, &b.detail)
            && a.operands.iter().map(number).eq(b.operands.iter().map(number))
    }

    /// Takes out what was added in the innermost construct.
    fn forget_block(&mut self) {
        let start = self.starts.last().copied().unwrap_or(0);
        for entry in self.entries[start..].iter().rev() {
            self.latest[entry.hash] = entry.earlier;
        }
        self.entries.truncate(start);
    }
}
