//! The built-in outputs that a shader sets. Each is kept in a variable that starts as what the
//! pipeline would take without it, and is copied out with the other outputs. So a path that does
//! not set one is defined, and a geometry shader's lasts from one vertex to the next.

use super::Lowerer;
use super::location::Location;
use super::state::Settable;
use ir::{BuiltIn, GlobalOptions, Literal, Op, Space, Value};

impl Lowerer<'_> {
    pub(super) fn declare_settable(&mut self) {
        let outer = self.e.span;
        for &(built_in, count, ref form) in &self.function.uses.outputs {
            if self.shared.omitted_outputs.contains(&built_in) {
                continue;
            }
            self.e.span = form.span;
            let ty = match built_in.ty() {
                (element, Some(_)) => self.e.module.types.array(element, Some(count as u32)),
                (ty, None) => ty,
            };
            let output = self.e.built_in(built_in, Space::Output, ty);
            let name = format!("given-{}", built_in.name());
            let variable =
                self.global(&name, Space::Private, ty, GlobalOptions::default(), form.span);
            self.shared.settable.push(Settable { built_in, variable, output, span: form.span });
            let start = match built_in {
                BuiltIn::FragmentDepth => {
                    let position = self.e.input(BuiltIn::FragmentCoord);
                    self.e.extract(position, 2)
                }
                BuiltIn::SampleMask => self.e.literal(Literal::Uint(u32::MAX)),
                BuiltIn::PointSize => self.e.literal(Literal::Float(1.0)),
                _ => self.e.literal(Literal::Float(0.0)),
            };
            self.set_output(built_in, &vec![start; count]);
            self.shared.unset_outputs.push(built_in);
        }
        self.e.span = outer;
    }

    pub(super) fn set_output(&mut self, built_in: BuiltIn, values: &[Value]) {
        self.shared.unset_outputs.retain(|&unset| unset != built_in);
        let found = self.shared.settable.iter().find(|settable| settable.built_in == built_in);
        let whole = Location::at(&self.e, found.expect("the checker notes each output").variable);
        for (index, &value) in (0..).zip(values) {
            let is_array = built_in.ty().1.is_some();
            let part =
                if is_array { whole.clone().part(&mut self.e, index) } else { whole.clone() };
            part.store(&mut self.e, value);
        }
    }

    pub(super) fn write_settable(&mut self) {
        let outer = self.e.span;
        for Settable { variable, output, span, .. } in self.shared.settable.clone() {
            self.e.span = span;
            let value = self.e.op(Op::Load, [variable]);
            self.e.op(Op::Store, [output, value]);
        }
        self.e.span = outer;
    }
}
