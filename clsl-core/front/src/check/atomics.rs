//! The atomic functions, on places in memory that invocations share and on texels.

use super::{Binding, Checked, Checker, Expr, ExprKind, Place, Root};
use crate::builtins::textures::{Role, TextureFunction};
use crate::builtins::{Builtin, Calling, Special};
use crate::expand::{Callee, Node, NodeKind, UniformKind};
use crate::types::{Element, Ty};
use base::arena::Arena;
use base::diagnostic::Kind;
use ir::{Access, Op, Signature};

impl Checker<'_> {
    pub(super) fn atomic(
        &mut self,
        row: &Builtin,
        op: Op,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let name = row.name.to_uppercase();
        if let Some(load) = texel(&arguments[0], self.nodes) {
            return self.texel_atomic((&name, op), load, &arguments[1..], at);
        }
        self.with_prelude(at, |checker, prelude| {
            let place = checker.place(&arguments[0], prelude)?;
            if matches!(place.ty, Ty::Image(_)) {
                let text = format!(
                    "{name} takes a texel of the image, as in ({} (image-load image texel) ...).",
                    row.name
                );
                return checker.refuse(Kind::Place, at, text);
            }
            let is_common = match place.root {
                Root::Uniform(uniform) => {
                    matches!(checker.uniform(uniform).shape.kind, UniformKind::Buffer(_))
                }
                Root::Slice(..) => true,
                other => checker.is_workgroup_memory(other),
            };
            if !is_common {
                let advice = match checker.shader.map(|it| checker.definitions.shaders[it].stage) {
                    Some(ir::Stage::Task) => {
                        "For a payload, work in a shared variable and copy it."
                    }
                    _ => "For a local variable, use INCF or SETF.",
                };
                let text = format!(
                    "{name} works only on memory that invocations share: a storage buffer, or a \
                     shared variable. {advice}"
                );
                return checker.refuse(Kind::Place, at, text);
            }
            checker.check_atomic_type((&name, op), place.ty, at)?;
            checker.assignable(&place, &arguments[0])?;
            let values = checker.atomic_values((&name, op), place.ty, &arguments[1..], at)?;
            if op == Op::AtomicLoad {
                checker.mark_read(&place);
            }
            let ty = place.ty.into();
            Ok(Expr::new(ExprKind::Atomic(op, place, checker.build.add_all(values)), ty, at))
        })
    }

    fn check_atomic_type(&mut self, (name, op): (&str, Op), ty: Ty, at: &Node) -> Checked<()> {
        let takes_floats = matches!(op.signature(), Signature::Atomic(it) if it.takes_floats());
        if ty.is_integer() || ty == Ty::FLOAT && takes_floats {
            return Ok(());
        }
        let wanted = if takes_floats { "an integer or a :float" } else { "an integer" };
        self.refuse(Kind::Type, at, format!("{name} works on {wanted}, not {}.", self.a(ty)))
    }

    fn atomic_values(
        &mut self,
        (name, op): (&str, Op),
        ty: Ty,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Vec<Expr>> {
        let mut values = self.each(arguments, at, |checker, _, argument| {
            checker.typed(argument, ty, || format!("the place of {name} holds"))
        })?;
        if op != Op::AtomicLoad && values.is_empty() {
            values.push(self.constant(1, ty, at)?);
        }
        Ok(values)
    }

    /// `load` has the arguments of the `image-load` that names the texel.
    fn texel_atomic(
        &mut self,
        atomic @ (name, op): (&str, Op),
        load: &[Node],
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let row = crate::builtins::named("image-load");
        self.count_arguments(row, load.len(), at)?;
        self.with_prelude(at, |checker, prelude| {
            let subject = checker.static_or_element(&load[0], prelude)?;
            let read = checker.call_on(subject.clone(), (row, TextureFunction::Load), load, at)?;
            let (Some(Binding::Place(image)), ExprKind::Texture(_, _, mut given)) =
                (subject, read.kind)
            else {
                unreachable!("only a storage image is loaded from")
            };
            let ty = checker.texel_type(&image, name, at)?;
            checker.check_atomic_type(atomic, ty, at)?;
            let is_multisampled = matches!(image.ty, Ty::Image(shape) if shape.multisampled);
            given.sort_by_key(|&(role, _)| role != Role::Coordinates);
            let mut operands =
                Vec::from_iter(given.iter().map(|it| checker.build.exprs[it.1].clone()));
            if is_multisampled && operands.len() == 1 {
                operands.push(checker.constant(0, Ty::INT, at)?);
            }
            operands.extend(checker.atomic_values(atomic, ty, arguments, at)?);
            checker.frame.uses.has_effects = true;
            let kind = ExprKind::TexelAtomic(op, image, checker.build.add_all(operands));
            Ok(Expr::new(kind, ty.into(), at))
        })
    }

    /// The type of the one channel of `image`, if atomics can change it.
    fn texel_type(&mut self, image: &Place, function: &str, at: &Node) -> Checked<Ty> {
        let (Root::Uniform(uniform), Ty::Image(shape)) = (image.root, image.ty) else {
            // A function that is checked by itself may be given any image.
            let Ty::Image(shape) = image.ty else { unreachable!("it has been loaded from") };
            return Ok(Ty::Scalar(Element::of(shape.texel.into())));
        };
        match self.uniform(uniform).shape.kind {
            UniformKind::Image(format, Access::ReadWrite) if format.has_atomics() => {
                Ok(Ty::Scalar(Element::of(shape.texel.into())))
            }
            _ => {
                let text = format!(
                    "{function} needs an image that has :access :read-write, and the :format \
                     :r32-uint, :r32-sint or :r32-float. Declare {} so.",
                    self.uniform(uniform).name
                );
                self.refuse(Kind::Place, at, text)
            }
        }
    }
}

/// The arguments of the `image-load` that `node` is, or takes the first component of.
fn texel<'n>(node: &Node, nodes: &'n Arena<Node>) -> Option<&'n [Node]> {
    let NodeKind::Call(Callee::Builtin(row), arguments) = node.kind else { return None };
    match (row.calling, &nodes[arguments]) {
        (Calling::Special(Special::Texture(TextureFunction::Load)), all) => Some(all),
        (Calling::Special(Special::Component(0)), [whole]) => texel(whole, nodes),
        _ => None,
    }
}
