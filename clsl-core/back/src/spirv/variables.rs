//! The values of promoted variables as a function is written, and the `OpPhi`s that join them.
//!
//! The result of a promoted `:var` is the id of what it holds now, or 0 until it is stored to.

use spirv::Op;

use super::instruction::Code;
use super::promotion::Variable;
use super::words::Id;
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
    /// `parent`. Returns where the back edge of each is to be written.
    pub fn begin_passes(&mut self, variables: &[Variable], parent: Id) -> Vec<usize> {
        let mut gaps = Vec::with_capacity(variables.len());
        for &variable in variables {
            let first = self.or_zero(variable, self.results[variable.index()]);
            self.phi(variable, &[first, parent, first, 0]);
            gaps.push(self.body.0.len() - 2);
        }
        gaps
    }

    /// Fills those `gaps` with the edge from `parent`. Its values are `held`, if it is ever taken.
    pub fn end_passes(&mut self, gaps: &[usize], parent: Id, held: Option<&[Id]>) {
        for (position, &gap) in gaps.iter().enumerate() {
            let id = held.map_or(self.body.0[gap], |held| held[position]);
            self.body.0[gap..gap + 2].copy_from_slice(&[id, parent]);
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
