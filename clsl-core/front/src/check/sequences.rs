//! `length`, `map`, and tests such as `every`. The function is inlined once for each position.

use std::ops::Range;

use super::{Binding, Checked, Checker, Closure, Expr, ExprKind, Place, Root, Step};
use crate::builtins::{Builtin, Calling, Lowering, Quantifier};
use crate::expand::{Callee, Node, NodeKind, Number};
use crate::types::{Element, Ty};
use base::diagnostic::Kind;
use base::limits;
use ir::Op;

/// The sequences of a call, which are read where they are as `aref` reads them, and the length of
/// the shortest.
struct Sequences {
    places: Vec<(Place, Ty)>,
    length: u32,
}

impl Checker<'_> {
    pub(super) fn length(&mut self, sequence: &Node, at: &Node) -> Checked<Expr> {
        let mut prelude = Vec::new();
        let place = self.place(sequence, &mut prelude)?;
        let place = self.through_slice(place, &mut prelude, at)?;
        // Code for several types has reason to ask.
        let is_generic = self.frame.inlined > 0;
        if matches!(place.ty, Ty::Vector(Element::Float | Element::Double, _)) && !is_generic {
            self.frame.vector_lengths.insert(at.form.span);
        }
        let length = match self.sequence(place.ty, "LENGTH", at)?.1 {
            Some(length) => self.number(Number::from(i128::from(length)), true, at),
            None if matches!(place.root, Root::Slice(..)) || self.selects_buffer(&place) => {
                let length = Expr::leaf(ExprKind::Length(place), Ty::UINT, at);
                return Ok(self.build.after(prelude, length, at));
            }
            None => Expr::leaf(ExprKind::Length(place), Ty::UINT, at),
        };
        Ok(self.build.after_effects(prelude, length, at))
    }

    /// Whether `place` is in one of an array of buffers.
    fn selects_buffer(&self, place: &Place) -> bool {
        let Root::Uniform(uniform) = place.root else { return false };
        self.types.handles(self.uniform(uniform).shape.ty).is_some()
    }

    fn sequences(
        &mut self,
        function: &str,
        nodes: &[Node],
        prelude: &mut Vec<Expr>,
        at: &Node,
    ) -> Checked<Sequences> {
        let mut sequences = Sequences { places: Vec::new(), length: u32::MAX };
        for node in nodes {
            let place = self.place(node, prelude)?;
            self.whole_value(&place, node)?;
            let (element, length) = self.sequence(place.ty, function, node)?;
            sequences.places.push((place, element));
            sequences.length = sequences.length.min(length.unwrap_or(0));
        }
        if sequences.length > limits::MAPPED_ELEMENTS {
            let text = format!(
                "{function} is unrolled for each element, and there are more here than the limit \
                 of {}. Use DOTIMES.",
                limits::MAPPED_ELEMENTS
            );
            return self.refuse(Kind::Limit, at, text);
        }
        Ok(sequences)
    }

    /// The call of `callee` on the elements at `index`.
    fn call_at(
        &mut self,
        callee: Closure,
        sequences: &Sequences,
        index: u32,
        at: &Node,
    ) -> Checked<Expr> {
        let element = |(place, ty): &(Place, Ty)| {
            self.stand_in(Binding::Place(Self::part(place.clone(), Step::Part(index), *ty)), at)
        };
        let arguments: Vec<_> = sequences.places.iter().map(element).collect();
        self.deeper(at, |checker| checker.call(callee, &arguments, at))
    }

    fn at_each(&mut self, callee: Closure, sequences: &Sequences, at: &Node) -> Checked<Vec<Expr>> {
        (0..sequences.length).map(|index| self.call_at(callee, sequences, index, at)).collect()
    }

    /// A predicate's booleans by one operation on whole vectors, where it has one.
    fn all_at_once(
        &mut self,
        callee: Closure,
        sequences: &Sequences,
        at: &Node,
    ) -> Checked<Option<Expr>> {
        let Callee::Builtin(row) = callee.callee else { return Ok(None) };
        let (types, elements): (Vec<_>, Vec<_>) =
            sequences.places.iter().map(|(place, element)| (place.ty, *element)).unzip();
        let is_predicate =
            matches!(row.calling, Calling::Predicate | Calling::Neighbours | Calling::AllPairs);
        let (Ty::Vector(element, width), true) =
            (types[0], is_predicate && types.iter().all(|&ty| ty == types[0]))
        else {
            return Ok(None);
        };
        let Some(signature) =
            self.signature_of(row, &elements).filter(|_| element != Element::Dfloat)
        else {
            return Ok(None);
        };
        let operands = sequences
            .places
            .iter()
            .map(|(place, _)| self.read(place.clone(), at))
            .collect::<Checked<_>>()?;
        Ok(Some(self.build.computing(Ty::Vector(Element::Bool, width), operands, at, |operands| {
            ExprKind::Operation(signature.lowering, operands)
        })))
    }

    pub(super) fn quantify(
        &mut self,
        row: &Builtin,
        Quantifier { decisive, gives }: Quantifier,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let (name, callee) = (row.name.to_uppercase(), self.function(&arguments[0])?);
        let operation = |checker: &mut Self, op, operand| {
            checker.build.computing(Ty::BOOL, vec![operand], at, |operands| {
                ExprKind::Operation(Lowering::Op(op), operands)
            })
        };
        self.with_prelude(at, |checker, prelude| {
            let sequences = checker.sequences(&name, &arguments[1..], prelude, at)?;
            let combined = match checker.all_at_once(callee, &sequences, at)? {
                Some(booleans) => {
                    operation(checker, if decisive { Op::Any } else { Op::All }, booleans)
                }
                None => {
                    let results = checker.at_each(callee, &sequences, at)?.into_iter();
                    let tests = results.map(|result| {
                        checker.coerce(result, Ty::BOOL, &arguments[0].form, || {
                            format!("the result of the function passed to {name} is")
                        })
                    });
                    tests
                        .collect::<Checked<_>>()
                        .map(|tests| checker.build.logic(decisive, tests, at))?
                }
            };
            Ok(if gives == decisive { combined } else { operation(checker, Op::Not, combined) })
        })
    }

    pub(super) fn reduce_sequence(&mut self, arguments: &[Node], at: &Node) -> Checked<Expr> {
        let callee = self.function(&arguments[0])?;
        let known = ["initial-value", "from-end", "key", "start", "end"];
        let keywords = self.keyword_arguments("REDUCE", &known, &arguments[2..])?;
        let [initial, from_end, key, start, end] = [0, 1, 2, 3, 4].map(|wanted| {
            keywords.iter().find(|&&(key, _)| key == wanted).map(|&(_, value)| value)
        });
        let [key, end] = [key, end].map(|it| it.filter(|it| !matches!(it.kind, NodeKind::Nil)));
        let key = key.map(|key| self.function(key)).transpose()?;
        if let Some(flag) =
            from_end.filter(|flag| !matches!(flag.kind, NodeKind::True | NodeKind::Nil))
        {
            return self.refuse(Kind::Arguments, flag, ":from-end must be a literal T or NIL.");
        }
        let from_end = from_end.is_some_and(|flag| matches!(flag.kind, NodeKind::True));
        self.with_prelude(at, |checker, prelude| {
            let sequences = checker.sequences("REDUCE", &arguments[1..2], prelude, at)?;
            let (place, ty) = &sequences.places[0];
            let mut indexes: Vec<_> =
                checker.bounded(sequences.length, [start, end], at)?.collect();
            if from_end {
                indexes.reverse();
            }
            let mut total = initial.map(|value| checker.value(value)).transpose()?;
            for index in indexes {
                let held = total.map(|total| checker.hold(total, prelude, at));
                let item = match key {
                    Some(key) => {
                        let call = checker.call_at(key, &sequences, index, at)?;
                        let value = checker.first_value(call)?;
                        checker.hold(value, prelude, at)
                    }
                    None => checker.read(Self::part(place.clone(), Step::Part(index), *ty), at)?,
                };
                let Some(held) = held else {
                    total = Some(item);
                    continue;
                };
                let mut operands =
                    [held, item].map(|leaf| checker.stand_in(Binding::Leaf(leaf), at));
                operands.rotate_left(from_end.into());
                let call = checker.deeper(at, |checker| checker.call(callee, &operands, at))?;
                total = Some(checker.first_value(call)?);
            }
            Ok(total.expect("the bounds hold an element"))
        })
    }

    /// The indexes from a call's `:start` below its `:end`, in a sequence of `length`.
    fn bounded(
        &mut self,
        length: u32,
        [start, end]: [Option<&Node>; 2],
        at: &Node,
    ) -> Checked<Range<u32>> {
        let mut bound = |node: Option<&Node>, default: u32| {
            node.map_or(Ok(Some(default.into())), |node| {
                self.value(node).map(|it| it.written_integer())
            })
        };
        if let (Some(start), Some(end)) = (bound(start, 0)?, bound(end, length)?)
            && 0 <= start
            && start < end
            && end <= length.into()
        {
            return Ok(start as u32..end as u32);
        }
        let text = format!(
            ":start and :end must be constant integers from 0 to {length}, with at least one \
             element between them. For bounds that are computed at run time, use LOOP."
        );
        self.refuse(Kind::Range, at, text)
    }

    pub(super) fn map(&mut self, ty: Option<Ty>, operands: &[Node], at: &Node) -> Checked<Expr> {
        let callee = self.function(&operands[0])?;
        self.with_prelude(at, |checker, prelude| {
            let sequences = checker.sequences("MAP", &operands[1..], prelude, at)?;
            let Some(ty) = ty else {
                let results = checker.at_each(callee, &sequences, at)?.into_iter();
                let elements =
                    results.map(|result| checker.first_value(result)).collect::<Checked<_>>()?;
                return checker.array_of(elements, at);
            };
            let Some((element, _)) =
                checker.types.elements(ty).filter(|&(_, length)| length == Some(sequences.length))
            else {
                let text = format!(
                    "MAP produces {} results here, so its type must be a vector or an array of \
                     that length, not {}.",
                    sequences.length,
                    checker.a(ty)
                );
                return checker.refuse(Kind::Type, at, text);
            };
            if element == Ty::BOOL
                && matches!(ty, Ty::Vector(..))
                && let Some(booleans) = checker.all_at_once(callee, &sequences, at)?
            {
                return Ok(booleans);
            }
            let (results, owner) =
                (checker.at_each(callee, &sequences, at)?.into_iter(), checker.a(ty));
            let parts = results.map(|result| {
                checker.coerce(result, element, &operands[0].form, || {
                    format!("an element of {owner} is")
                })
            });
            parts.collect::<Checked<_>>().map(|parts| checker.build.construct(ty, parts, at))
        })
    }
}
