//! The workgroups that a task shader launches, and the outputs of a mesh shader.

use super::{Diverged, Flow, Lowerer};
use front::builtins::Wanted;
use front::check::{Callback, Mesh};
use ir::{BuiltIn, Literal, Op, Scalar, Space, Type, Value};

/// The most mesh workgroups along one axis, and in all, that every device lets a task launch.
const MOST_ALONG_AN_AXIS: u32 = 65_535;
const MOST_IN_ALL: u32 = 1 << 22;

impl Lowerer<'_> {
    /// An `:int` or `:uint`s as `:uint`s from 0 to `most`.
    fn count_up_to(&mut self, count: Value, most: u32) -> Value {
        let count = if self.e.is_signed(count) { self.e.with(Op::Max, count, 0) } else { count };
        let count = self.e.bitcast(count, Scalar::Uint);
        self.e.with(Op::Min, count, most)
    }

    /// The three counts of workgroups for a task shader's value. Too many in all are none.
    pub(super) fn launch(&mut self, value: Value) -> Value {
        let (sides, one) =
            (self.count_up_to(value, MOST_ALONG_AN_AXIS), self.e.literal(Literal::Uint(1)));
        let (ty, width) = (Type::Vector(Scalar::Uint, 3), self.e.shape(sides).1);
        let all = match width {
            3 => sides,
            _ => self.e.construct(ty, &[sides, one, one][..4 - usize::from(width)]),
        };
        if width == 1 {
            return all;
        }
        let [x, y, z] = [0, 1, 2].map(|axis| self.e.extract(all, axis));
        let (layer, layers) = (self.e.op(Op::Multiply, [x, y]), self.e.with(Op::Max, z, 1));
        let most = self.e.literal(Literal::Uint(MOST_IN_ALL));
        let room = self.e.op(Op::Divide, [most, layers]);
        let fits = self.e.op(Op::LessEqual, [layer, room]);
        self.e.or_else(fits, all, 0)
    }

    pub(super) fn emit_mesh(&mut self, mesh: &Mesh) -> Flow<Diverged> {
        let options = &self.e.module.options;
        let most = [options.max_vertices, options.max_primitives].map(|it| it.unwrap_or(0));
        let counts = [self.value(mesh.counts[0])?, self.value(mesh.counts[1])?];
        let [vertices, primitives] =
            [0, 1].map(|which| self.count_up_to(counts[which], most[which]));
        let has_vertices = self.e.with(Op::Greater, vertices, 0);
        let primitives = self.e.or_else(has_vertices, primitives, 0);
        self.e.op(Op::SetMeshCounts, [vertices, primitives]);

        // What is set for one vertex or primitive must not reach the next of the same invocation.
        let variables: Vec<_> = self.shared.settable.iter().map(|it| it.variable).collect();
        let starts: Vec<_> =
            variables.into_iter().map(|it| [it, self.e.op(Op::Load, [it])]).collect();

        let outputs = self.shared.interface.outputs.clone();
        self.share_out(
            vertices,
            mesh.functions[0],
            (outputs.len(), &starts),
            |lowerer, index, values| {
                lowerer.write_settable(|it| !it.is_of_primitives(), Some(index));
                lowerer.write_leaves(outputs, &values, Some(index));
            },
        )?;
        let outputs = self.shared.interface.primitive_outputs.clone();
        self.share_out(
            primitives,
            mesh.functions[1],
            (outputs.len(), &starts),
            |lowerer, index, mut values| {
                lowerer.write_settable(
                    |it| it.is_of_primitives() && it != BuiltIn::Culled,
                    Some(index),
                );
                values[0] = lowerer.cull(index, values[0], vertices);
                if lowerer.shared.interface.passes_primitive_id {
                    let id = lowerer.e.bitcast(index, Scalar::Int);
                    lowerer.write_of_primitive(BuiltIn::PrimitiveId, index, id);
                }
                lowerer.write_leaves(outputs, &values, Some(index));
            },
        )?;
        Ok(self.diverge(Op::Return, &[]))
    }

    /// Calls `function` on each index below `count`, in one invocation or another, and has its
    /// first so many values written. Each variable of `starts` first gets the value beside it.
    fn share_out(
        &mut self,
        count: Value,
        function: Callback,
        (values, starts): (usize, &[[Value; 2]]),
        write: impl FnOnce(&mut Self, Value, Vec<Value>),
    ) -> Flow<()> {
        let invocations: u32 = self.e.module.options.workgroup_size.iter().flatten().product();
        let first = self.e.input(BuiltIn::LocalInvocationIndex);
        let counter = self.memory(function.argument, first);
        let next = |lowerer: &mut Self| {
            let index = lowerer.e.op(Op::Load, [counter]);
            (lowerer.e.op(Op::Less, [index, count]), index)
        };
        self.repeat_while(next, |lowerer, index| {
            let later = lowerer.e.with(Op::Add, index, invocations);
            lowerer.e.op(Op::Store, [counter, later]);
            starts.iter().for_each(|&start| _ = lowerer.e.op(Op::Store, start));
            lowerer.bind(function.argument, index);
            let values = lowerer.values(function.body, Wanted::at(0..values))?;
            write(lowerer, index, values.to_vec());
            Ok(())
        })
    }

    /// Drops the primitive at `index` if the shader has culled it, or if its `corners` are not all
    /// among so many `vertices`. Gives corners that are: a line or a triangle is dropped by giving
    /// it no size.
    fn cull(&mut self, index: Value, mut corners: Value, vertices: Value) -> Value {
        let own = self.shared.settable.iter().find(|it| it.built_in == BuiltIn::Culled);
        let mut reasons = Vec::from_iter(own.map(|it| self.e.op(Op::Load, [it.variable])));
        if self.e.guarded {
            let count = self.e.shape(corners).1;
            let limits = self.e.splat(vertices, count);
            let exist = self.e.op(Op::Less, [corners, limits]);
            let is_whole = self.e.all(exist);
            reasons.extend((count == 1).then(|| self.e.op(Op::Not, [is_whole])));
            corners = self.e.or_else(is_whole, corners, 0);
        }
        // Only constants are stored, because lavapipe fails to compile a store of any other flag.
        let [kept, dropped] = [false, true].map(|it| self.e.literal(Literal::Bool(it)));
        if let Some(is_culled) = reasons.into_iter().reduce(|a, b| self.e.op(Op::Or, [a, b])) {
            let flag = self.write_of_primitive(BuiltIn::Culled, index, kept);
            self.e.only_if(Some(is_culled), |e| {
                e.op(Op::Store, [flag, dropped]);
                None
            });
        }
        corners
    }

    /// Returns where `value` is stored.
    fn write_of_primitive(&mut self, built_in: BuiltIn, index: Value, value: Value) -> Value {
        let ty = self.for_vertices(built_in.ty().0, self.e.module.options.max_primitives);
        let all = self.e.built_in(built_in, Space::Output, ty);
        let own = self.e.op(Op::Access, [all, index]);
        self.e.op(Op::Store, [own, value]);
        own
    }
}
