//! The values of promoted variables as a function is written, and the `OpPhi`s that join them.
//!
//! The result of a promoted `:var` is the id of what it holds now, or 0 until it is stored to.

use std::ops::Range;

use spirv::Op;

use super::instruction::Code;
use super::promotion::Variable;
use super::words::{Id, Section};
use base::arena::Handle;
use ir::{Instruction, Type, Value};

/// The edges into one block, and what some variables hold on each.
#[derive(Default)]
pub(super) struct Edges {
    parents: Vec<Id>,
    /// By edge, and then by variable.
    held: Vec<Id>,
}

impl Edges {
    pub fn is_empty(&self) -> bool {
        self.parents.is_empty()
    }
}

impl Code<'_, '_> {
    /// Translates `instruction` if it declares, loads or stores a promoted variable.
    pub fn use_promoted(&mut self, handle: Handle<Instruction>, instruction: &Instruction) -> bool {
        match (instruction.op, &instruction.operands[..]) {
            (ir::Op::Var, _) if self.promotion.has(handle) => self.results[handle.index()] = 0,
            (ir::Op::Store, &[Value::Instruction(variable), value])
                if self.promotion.has(variable) =>
            {
                self.results[variable.index()] = self.value(value);
            }
            (ir::Op::Load, &[Value::Instruction(variable)]) if self.promotion.has(variable) => {
                let held = self.or_zero(variable, self.results[variable.index()]);
                // It may be an index out of range, which SPIR-V allows only if it is computed.
                let may_index = matches!(instruction.ty, Type::Scalar(it) if it.is_integer());
                self.results[handle.index()] = match may_index && self.translator.is_declared(held)
                {
                    true => self.compute(Op::CopyObject, instruction.ty, &[held]),
                    false => held,
                };
            }
            _ => return false,
        }
        true
    }

    /// What `variables` hold now.
    pub fn held(&self, variables: &[Variable]) -> Vec<Id> {
        variables.iter().map(|it| self.results[it.index()]).collect()
    }

    /// Has `variables` hold what they did when [`Self::held`] gave `ids`.
    pub fn hold(&mut self, variables: &[Variable], ids: &[Id]) {
        for (variable, &id) in variables.iter().zip(ids) {
            self.results[variable.index()] = id;
        }
    }

    /// Adds to `edges` the one that leaves `parent` now.
    pub fn add_edge(&self, edges: &mut Edges, parent: Id, variables: &[Variable]) {
        edges.parents.push(parent);
        for variable in variables {
            edges.held.push(self.results[variable.index()]);
        }
    }

    /// At the start of the block that `edges` lead to, gives `variables` what each edge brings.
    pub fn join(&mut self, edges: &Edges, variables: &[Variable]) {
        for (position, &variable) in variables.iter().enumerate() {
            let (mut operands, first) = (Vec::new(), edges.held[position]);
            let brought = || edges.held[position..].iter().step_by(variables.len());
            self.results[variable.index()] = first;
            if brought().any(|&id| id != first) {
                for (&id, &parent) in brought().zip(&edges.parents) {
                    operands.extend_from_slice(&[self.or_zero(variable, id), parent]);
                }
                self.phi(variable, &operands);
            }
        }
    }

    /// At the start of a loop's header, gives each of `variables` an `OpPhi` of what it holds after
    /// `parent`. Returns where their words are, which lack the back edge until [`Self::end_passes`].
    pub fn begin_passes(&mut self, variables: &[Variable], parent: Id) -> Range<usize> {
        let start = self.body.0.len();
        for &variable in variables {
            let first = self.or_zero(variable, self.results[variable.index()]);
            self.phi(variable, &[first, parent]);
        }
        start..self.body.0.len()
    }

    /// Completes the `phis` of a header with the `back` edge, if that is ever taken: its block, and
    /// what each variable holds there.
    ///
    /// One that the loop leaves as it was becomes a copy, since NVIDIA's driver crashes on a
    /// header's `OpPhi` that has one value twice.
    pub fn end_passes(&mut self, phis: Range<usize>, back: Option<(Id, &[Id])>) {
        let (mut joined, mut copies) = (Section::default(), Section::default());
        for (position, &[_, ty, id, first, parent]) in
            self.body.0[phis.clone()].as_chunks().0.iter().enumerate()
        {
            match back.map(|(last, held)| (last, held[position])) {
                Some((last, held)) if held != first && held != id => {
                    joined.add(Op::Phi, &[ty, id, first, parent], &[held, last]);
                }
                _ => copies.add(Op::CopyObject, &[ty, id, first], &[]),
            }
        }
        if !phis.is_empty() {
            self.body.0.splice(phis, [joined.0, copies.0].concat());
        }
    }

    fn phi(&mut self, variable: Variable, operands: &[Id]) {
        let id = self.compute(Op::Phi, self.type_held(variable), operands);
        self.define(variable, id);
    }

    /// `id`, unless nothing has been stored in `variable`, when any value will do.
    fn or_zero(&mut self, variable: Variable, id: Id) -> Id {
        if id == 0 { self.translator.null(self.type_held(variable)) } else { id }
    }

    fn type_held(&self, variable: Variable) -> Type {
        let pointer = self.function.instructions[variable].ty;
        self.translator.module.types.as_pointer(pointer).map_or(pointer, |to| to.pointee)
    }
}
