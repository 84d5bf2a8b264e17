//! `format` and `assert`. Most builds leave them out, so nothing in one may have an effect.

use super::{Checked, Checker, Expr, ExprKind, Message, Slot, Values};
use crate::expand::{self, Node};
use crate::types::{Ty, Types};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use ir::Piece;

/// How many scalars a `ty` has. It saturates.
fn scalars(types: &Types, ty: Ty) -> usize {
    match types.elements(ty) {
        Some((element, length)) => {
            scalars(types, element).saturating_mul(length.unwrap_or(0) as usize)
        }
        None => types
            .parts(ty)
            .fold(0, |sum: usize, slot| sum.saturating_add(scalars(types, slot)))
            .max(1),
    }
}

impl Checker<'_> {
    pub(super) fn message(&mut self, source: &expand::Message, at: &Node) -> Checked<Expr> {
        let outside = (self.frame.variables.len(), self.frame.returned.len());
        let outer = (
            self.frame.outside_message.replace(outside),
            std::mem::take(&mut self.frame.uses.has_effects),
        );
        let test = source.test.map(|test| self.test(&self.nodes[test]));
        let arguments = self.message_arguments(source, at);
        let has_effects = self.frame.uses.has_effects;
        (self.frame.outside_message, self.frame.uses.has_effects) = outer;
        let message = Message {
            test: test.transpose()?.map(|test| self.build.add(test)),
            pieces: source.pieces.clone(),
            arguments: arguments?,
        };
        if has_effects {
            return self.refuse_effect_in_message(at);
        }
        Ok(Expr::new(ExprKind::Message(Box::new(message)), Values::One(Slot::Nil), at))
    }

    fn message_arguments(
        &mut self,
        source: &expand::Message,
        at: &Node,
    ) -> Checked<Vec<(Handle<Expr>, Ty)>> {
        let notation =
            |piece: &Piece| if let Piece::Value(notation) = *piece { Some(notation) } else { None };
        let (notations, mut types) =
            (Vec::from_iter(source.pieces.iter().filter_map(notation)), Vec::new());
        let values =
            self.each(&self.nodes[source.arguments], at, |checker, position, argument| {
                let (notation, value) = (notations[position], checker.value(argument)?);
                let ty = checker.settled(&value)?;
                let is_unsuited = |part: Ty| {
                    matches!(part, Ty::Byte | Ty::Slice(..))
                        || part.element().is_some_and(|it| !notation.suits(it.scalar()))
                };
                if checker.types.any(ty, &is_unsuited) {
                    let (directive, ty) = (Piece::Value(notation), checker.a(ty));
                    let text = format!(
                        "{directive} can't print {ty}. ~f takes floats, ~x and ~b take integers, \
                         and ~a takes any numbers and booleans."
                    );
                    return checker.refuse(Kind::Type, argument, text);
                }
                types.push(ty);
                Ok(value)
            })?;
        if types.iter().fold(0, |sum: usize, &ty| sum.saturating_add(scalars(&self.types, ty)))
            > limits::PRINTED_NUMBERS
        {
            let text = format!(
                "this message has more numbers than the limit of {}. Print them in a loop.",
                limits::PRINTED_NUMBERS
            );
            return self.refuse(Kind::Limit, at, text);
        }
        Ok(self.build.add_all(values).handles().zip(types).collect())
    }

    pub(super) fn refuse_effect_in_message<T>(&mut self, at: &Node) -> Checked<T> {
        let text = "FORMAT and ASSERT are removed from GPU code, so their arguments may not \
                    assign, write to memory, wait at a barrier or return. Do that first, and bind \
                    the result with LET.";
        self.refuse(Kind::Unsupported, at, text)
    }
}
