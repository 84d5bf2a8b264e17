//! Adds the code of derivatives beside that of the values, for every direction at once.
//!
//! A derivative has the type of its value. A variable that has one gets a shadow variable for each
//! direction, and a construct gives its derivatives through variables too. A function is copied,
//! with more parameters and a struct as its result.

use std::rc::Rc;

use base::arena::Handle;
use rustc_hash::FxHashMap;

use super::activity::holds_floats;
use super::analysis::{Analysis, Facts, Instance};
use super::formula::{Evaluator, Formula};
use crate::{Builder, Derivative, Detail, Function, Global, Instruction, Literal, Member, Module};
use crate::{Op, Parameter, Site, Type, Value};

/// A value's derivative in each direction, of which `None` is zero; or a pointer's shadows.
type Tangents = Vec<Option<Value>>;

/// What the functions of one derivative share.
pub(super) struct Shared {
    analysis: Analysis,
    directions: usize,
    shadows: FxHashMap<Value, Tangents>,
    copies: FxHashMap<Instance, Handle<Function>>,
    /// The copies that are declared, and not yet rewritten.
    pending: Vec<Instance>,
    formulas: FxHashMap<Op, Formula>,
    /// The original of each function that has been added.
    pub added: Vec<Handle<Function>>,
}

impl Shared {
    pub fn new(module: &mut Module, analysis: Analysis, directions: usize) -> Self {
        let mut shadows = FxHashMap::default();
        for global in module.globals.handles() {
            if analysis.globals.get(&global.into()).is_some_and(|it| it.is_varied()) {
                let shadow = |_| {
                    let original = module.globals[global].clone();
                    let name = derived(&original.name, module.globals.len());
                    Some(module.add_global(Global { name, ..original }).into())
                };
                shadows.insert(global.into(), (0..directions).map(shadow).collect());
            }
        }
        let (copies, pending, formulas, added) = Default::default();
        Self { analysis, directions, shadows, copies, pending, formulas, added }
    }

    /// Rewrites `scope`, which follows `variable`, and gives the instructions that replace it.
    pub fn scope(
        &mut self,
        module: &mut Module,
        variable: Site,
        facts: &Facts,
        scope: Vec<Handle<Instruction>>,
    ) -> Vec<Handle<Instruction>> {
        let mut rewriter = Rewriter::new(module, variable.function, facts, self);
        rewriter.builder.begin_block();
        rewriter.start(variable.instruction);
        rewriter.finish_block(scope)
    }

    /// Rewrites a function that has been called, and gives it if there was one.
    pub fn next_function(&mut self, module: &mut Module) -> Option<Handle<Function>> {
        let instance = self.pending.pop()?;
        let (copy, facts) =
            (self.copies[&instance], Rc::clone(&self.analysis.instances[&instance]));
        let (directions, body) = (self.directions, module.functions[copy].body);
        let mut rewriter = Rewriter::new(module, copy, &facts, self);
        rewriter.returns_tangents = facts.result.is_varied();
        let mut added = (instance.1.len() as u32..).map(|at| Some(Value::Parameter(at)));
        for (position, _) in (0..).zip(&instance.1).filter(|(_, it)| it.is_varied()) {
            let tangents = added.by_ref().take(directions).collect();
            rewriter.tangents.insert(Value::Parameter(position), tangents);
        }
        rewriter.block(body);
        Some(copy)
    }

    /// The copy of `instance`'s function that also computes derivatives.
    fn copy(&mut self, module: &mut Module, instance: &Instance) -> Handle<Function> {
        if let Some(&known) = self.copies.get(instance) {
            return known;
        }
        let mut copy = module.functions[instance.0].clone();
        copy.name = derived(&copy.name, module.functions.len());
        for (position, _) in instance.1.iter().enumerate().filter(|(_, it)| it.is_varied()) {
            let Parameter { name, ty } = copy.parameters[position].clone();
            let first = copy.parameters.len();
            let added = (first..).map(|at| Parameter { name: derived(&name, at), ty });
            copy.parameters.extend(added.take(self.directions));
        }
        if self.analysis.instances[instance].result.is_varied() {
            let names = ["value", "dx", "dy", "dz", "dw"].into_iter().take(1 + self.directions);
            let members = names.map(|name| Member { name: name.into(), ty: copy.result }).collect();
            copy.result = module.types.add_struct(copy.name.clone(), members);
        }
        let handle = module.functions.add(copy);
        self.copies.insert(instance.clone(), handle);
        self.pending.push(instance.clone());
        self.added.push(instance.0);
        handle
    }
}

/// A name for a derivative of `name`. No name of the language has a space.
fn derived(name: &str, number: usize) -> crate::Name {
    format!("{} d{number}", name.split(' ').next().unwrap_or(name)).into()
}

struct Rewriter<'a> {
    builder: Builder<'a>,
    facts: &'a Facts,
    shared: &'a mut Shared,
    tangents: FxHashMap<Value, Tangents>,
    /// The variables that carry derivatives out of the innermost `:if`, and loop or switch.
    carriers: [Tangents; 2],
    returns_tangents: bool,
}

impl<'a> Rewriter<'a> {
    fn new(
        module: &'a mut Module,
        function: Handle<Function>,
        facts: &'a Facts,
        shared: &'a mut Shared,
    ) -> Self {
        let (builder, tangents) = (Builder::new(module, function), shared.shadows.clone());
        let carriers = Default::default();
        Self { builder, facts, shared, tangents, carriers, returns_tangents: false }
    }

    /// Seeds `variable`. Whatever was assigned before it is constant, so those shadows are zeroed.
    fn start(&mut self, variable: Handle<Instruction>) {
        self.builder.span = self.builder.function().instructions[variable].span;
        let ty = self.builder.type_of(variable.into());
        let one = match ty.scalar() {
            Some(crate::Scalar::Double) => Literal::Double(1.0),
            _ => Literal::Float(1.0),
        };
        let (zero, one) = (self.builder.zero(ty), self.builder.literal(one));
        let seeds = self.each(|it, direction| match ty {
            Type::Vector(..) => {
                Some(it.builder.build_indexed(Op::Insert, &[zero, one], &[direction as u32]))
            }
            _ => Some(one),
        });
        self.tangents.insert(variable.into(), seeds);
        let outer = self.facts.values.iter().filter_map(|(&value, activity)| match value {
            Value::Instruction(it) if activity.is_varied() => Some(it),
            _ => None,
        });
        let mut outer: Vec<_> = outer.filter(|it| !self.facts.variables.contains(it)).collect();
        outer.retain(|&it| self.builder.function().instructions[it].op == Op::Var);
        outer.sort();
        outer.iter().for_each(|&it| self.shadow(it));
        let globals = self.builder.module.globals.handles().map(Value::from);
        for pointer in outer.into_iter().map(Value::from).chain(globals) {
            for shadow in self.tangents.get(&pointer).cloned().into_iter().flatten().flatten() {
                let zero = self.builder.zero(self.pointee(pointer));
                self.builder.build(Op::Store, &[shadow, zero]);
            }
        }
    }

    fn each(&mut self, mut make: impl FnMut(&mut Self, usize) -> Option<Value>) -> Tangents {
        (0..self.shared.directions).map(|direction| make(self, direction)).collect()
    }

    fn pointee(&self, pointer: Value) -> Type {
        let pointer = self.builder.module.types.as_pointer(self.builder.type_of(pointer));
        pointer.map_or(Type::Void, |it| it.pointee)
    }

    fn variables(&mut self, ty: Type) -> Tangents {
        self.each(|it, _| Some(it.builder.build_typed(Op::Var, ty, &[])))
    }

    fn shadow(&mut self, variable: Handle<Instruction>) {
        let shadows = self.variables(self.pointee(variable.into()));
        if let Some(name) = self.builder.function().instructions[variable].name.clone() {
            for (direction, &shadow) in shadows.iter().flatten().enumerate() {
                self.builder.name(shadow, derived(&name, direction));
            }
        }
        self.tangents.insert(variable.into(), shadows);
    }

    fn tangent(&self, value: Value, direction: usize) -> Option<Value> {
        let is_zero = |it: Handle<crate::Constant>| self.builder.module.constants[it].is_zero();
        self.tangents.get(&value)?[direction].filter(|it| !it.constant().is_some_and(is_zero))
    }

    fn tangent_or_zero(&mut self, value: Value, direction: usize) -> Value {
        let ty = self.builder.type_of(value);
        self.tangent(value, direction).unwrap_or_else(|| self.builder.zero(ty))
    }

    /// Stores each derivative of `value` through its pointer.
    fn store(&mut self, pointers: &Tangents, value: Value) {
        for (direction, &pointer) in pointers.iter().flatten().enumerate() {
            let tangent = self.tangent_or_zero(value, direction);
            self.builder.build(Op::Store, &[pointer, tangent]);
        }
    }

    fn block(&mut self, block: Handle<crate::Block>) {
        let old = std::mem::take(&mut self.builder.function_mut().blocks[block].0);
        self.builder.begin_block();
        self.builder.function_mut().blocks[block].0 = self.finish_block(old);
    }

    /// Rewrites `old` into the open block, and closes that.
    fn finish_block(&mut self, old: Vec<Handle<Instruction>>) -> Vec<Handle<Instruction>> {
        old.into_iter().for_each(|handle| self.instruction(handle));
        let built = self.builder.end_block();
        std::mem::take(&mut self.builder.function_mut().blocks[built].0)
    }

    fn instruction(&mut self, handle: Handle<Instruction>) {
        let instruction = self.builder.function().instructions[handle].clone();
        let Instruction { op, ref operands, ref detail, .. } = instruction;
        (self.builder.span, self.builder.exact) = (instruction.span, instruction.exact);
        let is_varied = self.facts.of(handle.into()).is_varied();
        match (op, detail) {
            (Op::Call, _) => return self.call(handle, operands),
            (_, Detail::Blocks(_) | Detail::Cases(_)) => {
                return self.construct(handle, &instruction, is_varied);
            }
            (Op::Tangent, _) => self.answer(handle, operands),
            _ if op.is_terminator() => self.exit(handle, &instruction),
            _ => {}
        }
        self.builder.place(handle);
        let pointers = operands.first().and_then(|it| self.tangents.get(it)).cloned();
        let tangents = match (op, pointers) {
            (Op::Store, Some(pointers)) => return self.store(&pointers, operands[1]),
            (Op::Access, Some(pointers)) => self.again(&instruction, &pointers),
            _ if !is_varied => return,
            (Op::Var, _) => return self.shadow(handle),
            (Op::Load, Some(pointers)) => self.again(&instruction, &pointers),
            _ => self.by_rule(handle, &instruction),
        };
        self.tangents.insert(handle.into(), tangents);
    }

    /// `instruction` once for each of `pointers`, which replaces its first operand.
    fn again(&mut self, instruction: &Instruction, pointers: &Tangents) -> Tangents {
        self.each(|it, direction| {
            let operands = [&[pointers[direction]?], &instruction.operands[1..]].concat();
            Some(it.builder.build(instruction.op, &operands))
        })
    }

    /// Makes a `:tangent` into a marker that only passes its value on.
    fn answer(&mut self, handle: Handle<Instruction>, operands: &[Value]) {
        let direction = self.builder.module.literal(operands[2]).map_or(0, Literal::bits);
        let tangent = self.tangent_or_zero(operands[0], direction as usize);
        let marker = self.builder.instruction_mut(handle);
        (marker.op, marker.operands) = (Op::Vary, [tangent][..].into());
    }

    fn exit(&mut self, handle: Handle<Instruction>, exit: &Instruction) {
        let Some(&value) = exit.operands.get(usize::from(exit.op == Op::BreakIf)) else { return };
        if exit.op != Op::Return {
            self.store(&self.carriers[usize::from(exit.op != Op::ExitIf)].clone(), value);
        } else if self.returns_tangents {
            let tangents = self.each(|it, direction| Some(it.tangent_or_zero(value, direction)));
            let parts: Vec<_> = [value].into_iter().chain(tangents.into_iter().flatten()).collect();
            let all =
                self.builder.build_typed(Op::Construct, self.builder.function().result, &parts);
            self.builder.instruction_mut(handle).operands[0] = all;
        }
    }

    fn construct(&mut self, handle: Handle<Instruction>, construct: &Instruction, is_varied: bool) {
        let carriers = if is_varied { self.variables(construct.ty) } else { Vec::new() };
        let kind = usize::from(construct.op != Op::If);
        let outer = std::mem::replace(&mut self.carriers[kind], carriers);
        construct.detail.blocks().iter().for_each(|&block| self.block(block));
        let carriers = std::mem::replace(&mut self.carriers[kind], outer);
        self.builder.place(handle);
        if is_varied {
            let loaded = self.each(|it, at| Some(it.builder.build(Op::Load, &[carriers[at]?])));
            self.tangents.insert(handle.into(), loaded);
        }
    }

    fn call(&mut self, handle: Handle<Instruction>, operands: &[Value]) {
        let instance = &self.facts.calls[&handle];
        let facts = &self.shared.analysis.instances[instance];
        let gives_tangents = facts.result.is_varied();
        if !gives_tangents && !facts.uses_varied_globals {
            return self.builder.place(handle);
        }
        let (copy, mut arguments) =
            (self.shared.copy(self.builder.module, instance), operands.to_vec());
        for (&argument, _) in operands.iter().zip(&instance.1).filter(|(_, it)| it.is_varied()) {
            let each = 0..self.shared.directions;
            arguments.extend(each.map(|direction| self.tangent_or_zero(argument, direction)));
        }
        let (op, operands, detail) = if gives_tangents {
            let all = self.builder.call(copy, &arguments);
            let tangents = self.each(|it, direction| {
                Some(it.builder.build_indexed(Op::Extract, &[all], &[direction as u32 + 1]))
            });
            self.tangents.insert(handle.into(), tangents);
            (Op::Extract, vec![all], Detail::Indexes(vec![0]))
        } else {
            (Op::Call, arguments, Detail::Callee(copy))
        };
        let call = self.builder.instruction_mut(handle);
        (call.op, call.operands, call.detail) = (op, operands[..].into(), detail);
        self.builder.place(handle);
    }

    fn by_rule(&mut self, handle: Handle<Instruction>, instruction: &Instruction) -> Tangents {
        let Instruction { op, ty, ref operands, ref detail, .. } = *instruction;
        let along = |direction| operands.iter().map(|&it| self.tangent(it, direction)).collect();
        let given: Vec<Tangents> = (0..self.shared.directions).map(along).collect();
        if op.derivative() == Derivative::Linear {
            return self.each(|it, direction| {
                given[direction].iter().flatten().next()?;
                let operand = |&value: &Value| {
                    let is_float =
                        holds_floats(&it.builder.module.types, it.builder.type_of(value));
                    if is_float { it.tangent_or_zero(value, direction) } else { value }
                };
                let operands: Vec<_> = operands.iter().map(operand).collect();
                Some(it.builder.append(op, ty, &operands, detail.clone()))
            });
        }
        let mut evaluator = Evaluator::new(&mut self.builder, instruction, handle.into());
        let Derivative::Formula(text) = op.derivative() else {
            return given.iter().map(|given| evaluator.by_column(given[0]?)).collect();
        };
        let formula = self.shared.formulas.entry(op).or_insert_with(|| Formula::parse(text));
        given.iter().map(|given| evaluator.evaluate(formula, given)).collect()
    }
}
