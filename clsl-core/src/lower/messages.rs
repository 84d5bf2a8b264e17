//! `format` and `assert`, each whole in a branch on `:debugging`, for a pass to take out.

use super::{Flow, Lowerer};

use front::check::Message;
use front::types::{Element, Ty};
use ir::{Detail, Notation, Op, Piece, Type, Value};

/// A message whose values are all scalars.
#[derive(Default)]
struct Flat {
    control: String,
    operands: Vec<Value>,
}

impl Flat {
    fn text(&mut self, text: &str) {
        self.control += &Piece::Text(text.into()).to_string();
    }

    fn piece(&mut self, piece: &Piece, operands: &[Value]) {
        self.control += &piece.to_string();
        self.operands.extend(operands);
    }
}

impl Lowerer<'_> {
    pub(super) fn message(&mut self, message: &Message) -> Flow<()> {
        let debugging = self.e.op(Op::Debugging, []);
        self.when(debugging, |lowerer| match message.test {
            None => lowerer.say(Op::Print, message),
            Some(test) => {
                let holds = lowerer.value(test)?;
                let fails = lowerer.e.op(Op::Not, [holds]);
                lowerer.when(fails, |lowerer| lowerer.say(Op::Fail, message))
            }
        })
    }

    fn say(&mut self, op: Op, message: &Message) -> Flow<()> {
        let (mut flat, mut arguments) = (Flat::default(), message.arguments.iter());
        for piece in &message.pieces {
            if let Piece::Value(notation) = *piece
                && let Some((argument, ty)) = arguments.next()
            {
                let value = self.value(*argument)?;
                self.flatten(value, *ty, notation, &mut flat);
            } else {
                flat.piece(piece, &[]);
            }
        }
        self.e.append(op, Type::Void, &flat.operands, Detail::Text(flat.control.into()));
        Ok(())
    }

    /// Adds `value` as Lisp prints a `ty`.
    fn flatten(&mut self, value: Value, ty: Ty, notation: Notation, into: &mut Flat) {
        let types = self.e.types;
        let (opening, parts): (_, Vec<_>) = match ty {
            Ty::Scalar(Element::Dfloat) => {
                return into.piece(
                    &Piece::Pair(notation),
                    &[0, 1].map(|half| self.e.extract(value, half)),
                );
            }
            Ty::Scalar(element) if element.is_complex() => {
                ("#C(".into(), vec![Ty::Scalar(Element::of(element.scalar())); 2])
            }
            Ty::Scalar(_) | Ty::Enum(_) => return into.piece(&Piece::Value(notation), &[value]),
            Ty::Struct(of) => {
                (format!("#S({}", types[of].name.to_uppercase()), types.parts(ty).collect())
            }
            _ => ("#(".into(), types.parts(ty).collect()),
        };
        into.text(&opening);
        for (index, part) in (0..).zip(parts) {
            match ty {
                Ty::Struct(of) => into
                    .text(&format!(" :{} ", types[of].slots[index as usize].name.to_uppercase())),
                _ => into.text(if index > 0 { " " } else { "" }),
            }
            if let Ty::Vector(Element::Dfloat, _) = ty {
                let halves =
                    [0, 1].map(|half| self.e.build_indexed(Op::Extract, &[value], &[half, index]));
                into.piece(&Piece::Pair(notation), &halves);
            } else {
                let value = self.e.extract(value, index);
                self.flatten(value, part, notation, into);
            }
        }
        into.text(")");
    }
}
