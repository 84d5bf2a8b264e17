//! What a task shader launches, and what a mesh shader outputs.

use super::{Callback, Checked, Checker, Emitted, Expr, ExprKind, Mesh, Slot, Values, Variable};
use crate::expand::{FunctionKind, Node};
use crate::types::{Element, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, all_of};
use base::syntax::Datum;
use ir::{OutputPrimitive, Stage};

impl Checker<'_> {
    /// Checks the value of a task shader, whose body ends in `last`.
    pub(super) fn check_launch(&mut self, values: &Values, last: &Datum) -> Refusable<()> {
        let count = values.get(0);
        let ty = match self.known(count) {
            Some(ty @ (Ty::INT | Ty::Vector(Element::Uint, 2..=3))) => ty,
            _ => Ty::UINT,
        };
        self.meet(count, ty, last, || {
            "the value of a task shader is how many mesh workgroups to launch: a :uvec2, a :uvec3 \
             or"
            .into()
        })
    }

    pub(super) fn mesh_outputs(&mut self, name: &Datum) -> Refusable<Vec<Ty>> {
        let all = self.mesh.as_ref().map(|it| [&it.of_vertices[..], &it.of_primitives].concat());
        all.ok_or_else(|| {
            let text = "this mesh shader never calls EMIT-MESH, so it would draw nothing.";
            self.error(Kind::Interface, name, text)
        })
    }

    pub(super) fn emit_mesh(&mut self, arguments: &[Node], at: &Node) -> Checked<Expr> {
        let is_in_shader = self.frame.activations[0].source.kind == FunctionKind::Shader;
        let shader = self.shader.map(|it| &self.definitions.shaders[it]);
        let Some(shader) = shader.filter(|it| is_in_shader && it.stage == Stage::Mesh) else {
            let text = "EMIT-MESH ends a mesh shader, so it must be in the body of one. A function \
                        can compute the values of a vertex or a primitive for it.";
            return self.refuse(Kind::Stage, at, text);
        };
        let corners = shader.options.output.map_or(3, OutputPrimitive::corners);
        let counts = self.each(&arguments[..2], at, |checker, _, it| checker.mesh_count(it))?;
        let position = (Ty::VEC4, "the first value of a vertex is its position in clip space,");
        let indices = (
            Ty::shaped(Element::Uint, corners),
            "the first value of a primitive has the index of each of its vertices,",
        );
        let (vertex, of_vertices) = self.mesh_function(&arguments[2], false, position)?;
        let (primitive, of_primitives) = self.mesh_function(&arguments[3], true, indices)?;
        if let Some(other) =
            self.mesh.replace(Emitted { of_vertices, of_primitives, span: at.form.span })
        {
            let text = "a mesh shader has one EMIT-MESH. Choose its counts and its values with IF.";
            let label = (other.span, "the other is here");
            return Err(self
                .reporter
                .error_beside(Kind::Interface, &at.form, text.into(), label)
                .into());
        }
        self.frame.uses.has_effects = true;
        let counts = [0, 1].map(|which| self.build.add(counts[which].clone()));
        let mesh = Mesh { counts, functions: [vertex, primitive] };
        Ok(Expr::new(ExprKind::EmitMesh(mesh.into()), Values::Never, at))
    }

    /// A count of 64 bits becomes the nearest of 32, so that a negative one stays so.
    fn mesh_count(&mut self, node: &Node) -> Checked<Expr> {
        let count = self.integer(node, "a count is")?;
        Ok(match self.likely(count.values.get(0)) {
            Ty::INT | Ty::UINT => count,
            Ty::Scalar(Element::Int64) => self.narrowed(count, Ty::INT, node),
            _ => self.narrowed(count, Ty::UINT, node),
        })
    }

    /// Calls the function `node` on an index. It must return, and set only its own kind of outputs.
    fn confined_call(
        &mut self,
        node: &Node,
        of_primitives: bool,
    ) -> Checked<(Handle<Variable>, Expr)> {
        let blocks = self.frame.returned.len();
        let returned = std::mem::replace(&mut self.frame.returned, vec![None; blocks]);
        let outputs = std::mem::take(&mut self.frame.uses.outputs);
        let call = self.call_back(node, Ty::UINT);
        let leaves = self.frame.returned.splice(..blocks, returned).any(|it| it.is_some());
        let set = std::mem::replace(&mut self.frame.uses.outputs, outputs);
        let call = call?;
        if leaves {
            let text = "this function must return to EMIT-MESH, or the rest of the mesh would be \
                        undefined. To drop a primitive, call SET-CULLED.";
            return self.refuse(Kind::Interface, node, text);
        }
        for (built_in, count, form) in set {
            if built_in.is_of_primitives() != of_primitives {
                let owner = if of_primitives { "vertex" } else { "primitive" };
                let text = format!(
                    "in a mesh shader each {owner} has its own, so set this in the {owner} \
                     function of EMIT-MESH."
                );
                return Err(self.error(Kind::Stage, &form, text).into());
            }
            self.note_output(built_in, count, &form);
        }
        Ok(call)
    }

    /// The call of the function `node` on an index, and the types of its values after the `first`.
    fn mesh_function(
        &mut self,
        node: &Node,
        of_primitives: bool,
        (first, what): (Ty, &str),
    ) -> Checked<(Callback, Vec<Ty>)> {
        let (argument, body) = self.confined_call(node, of_primitives)?;
        let position = if body.values.is_never() { Slot::Nil } else { body.values.get(0) };
        self.meet(position, first, &node.form, || String::from(what))?;
        let others = body.values.slots()[1..].iter();
        let types = all_of(
            others.map(|&slot| self.settle(slot).and_then(|ty| self.passable(ty, &node.form))),
        )?;
        Ok((Callback { argument, body: self.build.add(body) }, types))
    }
}
