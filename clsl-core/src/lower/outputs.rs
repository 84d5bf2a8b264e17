//! The built-in outputs that a shader sets. Each is kept in a variable that starts as what the
//! pipeline would take without it, and is copied out with the other outputs. So a path that does
//! not set one is defined, and a geometry shader's lasts from one vertex to the next.

use super::Lowerer;
use super::location::Location;
use super::state::Settable;
use ir::{BuiltIn, DepthChange, GlobalOptions, Literal, Op, Scalar, Space, Stage, Value};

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
            let options = &self.e.module.options;
            let in_mesh = if built_in.is_of_primitives() {
                options.max_primitives
            } else {
                options.max_vertices
            };
            let whole =
                self.for_vertices(ty, in_mesh.filter(|_| self.e.module.stage == Some(Stage::Mesh)));
            let output = self.e.built_in(built_in, Space::Output, whole);
            let name = format!("given-{}", built_in.name());
            let variable =
                self.global(&name, Space::Private, ty, GlobalOptions::default(), form.span);
            self.shared.settable.push(Settable { built_in, variable, output, span: form.span });
            let start = match built_in {
                BuiltIn::FragmentDepth => self.own_depth(),
                BuiltIn::SampleMask => self.e.literal(Literal::Uint(u32::MAX)),
                BuiltIn::PointSize => self.e.literal(Literal::Float(1.0)),
                _ => self.e.zero(built_in.ty().0),
            };
            self.store_settable(built_in, &vec![start; count]);
            self.shared.unset_outputs.push(built_in);
        }
        self.e.span = outer;
    }

    /// The depth that the fragment has unless the shader sets one.
    fn own_depth(&mut self) -> Value {
        let position = self.e.input(BuiltIn::FragmentCoord);
        self.e.extract(position, 2)
    }

    pub(super) fn set_output(&mut self, built_in: BuiltIn, values: &[Value]) {
        self.shared.unset_outputs.retain(|&unset| unset != built_in);
        let held = match (built_in, self.e.module.options.depth) {
            (BuiltIn::Layer | BuiltIn::ViewportIndex, _) => self.e.bitcast(values[0], Scalar::Int),
            (BuiltIn::ShadingRate, _) => {
                let (side, one) = (self.e.with(Op::Min, values[0], 4), self.e.number(values[0], 1));
                let logarithms = self.e.op(Op::ShiftRight, [side, one]);
                let [width, height] = [0, 1].map(|axis| self.e.extract(logarithms, axis));
                let width = self.e.with(Op::ShiftLeft, width, 2);
                self.e.op(Op::Logior, [width, height])
            }
            (BuiltIn::FragmentDepth, Some(change)) if self.e.guarded => {
                let own = self.own_depth();
                self.e.op(
                    if change == DepthChange::Greater { Op::Max } else { Op::Min },
                    [values[0], own],
                )
            }
            _ => return self.store_settable(built_in, values),
        };
        self.store_settable(built_in, &[held]);
    }

    fn store_settable(&mut self, built_in: BuiltIn, values: &[Value]) {
        let found = self.shared.settable.iter().find(|settable| settable.built_in == built_in);
        let whole = Location::at(&self.e, found.expect("the checker notes each output").variable);
        for (index, &value) in (0..).zip(values) {
            let is_array = built_in.ty().1.is_some();
            let part =
                if is_array { whole.clone().part(&mut self.e, index) } else { whole.clone() };
            part.store(&mut self.e, value);
        }
    }

    /// Copies out those that are `wanted`, to the element of each at `index` if there is one.
    pub(super) fn write_settable(
        &mut self,
        wanted: impl Fn(BuiltIn) -> bool,
        index: Option<Value>,
    ) {
        let outer = self.e.span;
        for Settable { built_in, variable, output, span } in self.shared.settable.clone() {
            if wanted(built_in) {
                self.e.span = span;
                let value = self.e.op(Op::Load, [variable]);
                let pointer = index.map_or(output, |index| self.e.op(Op::Access, [output, index]));
                self.e.op(Op::Store, [pointer, value]);
            }
        }
        self.e.span = outer;
    }
}
