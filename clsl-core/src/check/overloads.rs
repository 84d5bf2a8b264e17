//! Chooses the signature of a built-in that a call's arguments fit.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::literals::Elements;
use super::{Checked, Checker, Expr, Slot};
use crate::builtins::{Builtin, Calling, Constraint, Signature};
use crate::expand::Node;
use crate::types::Ty;

/// What matters of an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Argument {
    Known(Ty),
    Written(Elements),
}

/// What has been worked out about the built-ins called so far, each known by its row's address.
#[derive(Default)]
pub(super) struct Overloads {
    arities: FxHashMap<*const Builtin, RangeInclusive<usize>>,
    signatures: FxHashMap<*const Builtin, Rc<[Rc<Signature>]>>,
    chosen: FxHashMap<(*const Builtin, Vec<Argument>), Option<Rc<Signature>>>,
}

impl Overloads {
    pub fn arity(&mut self, row: &'static Builtin) -> &RangeInclusive<usize> {
        self.arities.entry(row).or_insert_with(|| {
            let words = || row.lambda_list.split_whitespace();
            let required = words().take_while(|word| !word.starts_with('&')).count();
            let is_open = words().any(|word| matches!(word, "&rest" | "&key"));
            required..=if is_open {
                usize::MAX
            } else {
                words().filter(|word| !word.starts_with('&')).count()
            }
        })
    }

    pub fn signatures(&mut self, row: &'static Builtin) -> Rc<[Rc<Signature>]> {
        self.signatures
            .entry(row)
            .or_insert_with(|| row.signatures().into_iter().map(Rc::new).collect())
            .clone()
    }

    /// The first signature whose parameters the arguments suit.
    fn choose(&mut self, row: &'static Builtin, arguments: Vec<Argument>) -> Option<Rc<Signature>> {
        let key = (std::ptr::from_ref(row), arguments);
        if let Some(known) = self.chosen.get(&key) {
            return known.clone();
        }
        let chosen = self.first(row, &key.1, Elements::has);
        self.chosen.insert(key, chosen.clone());
        chosen
    }

    fn first(
        &mut self,
        row: &'static Builtin,
        arguments: &[Argument],
        suits: impl Fn(Elements, crate::types::Element) -> bool,
    ) -> Option<Rc<Signature>> {
        let fits = |(argument, parameter): (&Argument, &Ty)| match (*argument, *parameter) {
            (Argument::Known(ty), _) => ty == *parameter,
            (Argument::Written(elements), Ty::Scalar(element)) => {
                *parameter != Ty::BOOL && suits(elements, element)
            }
            (Argument::Written(_), _) => false,
        };
        let takes = |signature: &&Rc<Signature>| {
            signature.parameters.len() == arguments.len()
                && arguments.iter().zip(&signature.parameters).all(fits)
        };
        self.signatures(row).iter().find(takes).cloned()
    }
}

impl Checker<'_> {
    fn arguments(&self, slots: &[Slot]) -> Vec<Argument> {
        let argument = |&slot| match (slot, self.known(slot)) {
            (Slot::Pending(pending), None) => Argument::Written(self.literals.suits(pending)),
            (_, known) => Argument::Known(known.unwrap_or(Ty::BOOL)),
        };
        slots.iter().map(argument).collect()
    }

    /// The signature that values of exactly these types have.
    pub(super) fn signature_of(
        &mut self,
        row: &'static Builtin,
        types: &[Ty],
    ) -> Option<Rc<Signature>> {
        self.overloads.choose(row, types.iter().copied().map(Argument::Known).collect())
    }

    fn is_written_integer(&self, slot: Slot) -> bool {
        matches!(slot, Slot::Pending(pending) if self.known(slot).is_none() && self.literals.are_integers(pending))
    }

    /// The signature of integers for written integers alone, whether or not it holds them. They are
    /// no floats where integers would do, since Lisp's answer is exact.
    fn integral(
        &mut self,
        row: &'static Builtin,
        slots: &[Slot],
        arguments: &[Argument],
    ) -> Option<Rc<Signature>> {
        let is_conversion = matches!(row.calling, Calling::Conversion);
        if is_conversion || !slots.iter().all(|&slot| self.is_written_integer(slot)) {
            return None;
        }
        let holding = self
            .overloads
            .first(row, arguments, |suits, element| element.is_integer() && suits.has(element));
        holding.or_else(|| {
            self.overloads
                .first(row, arguments, |_, element| element.is_integer())
                .filter(|_| row.calling != Calling::Power)
        })
    }

    /// Whether written integers here would have to be floats for a result that in Lisp is rational.
    fn may_give_a_ratio(&self, row: &Builtin, slots: &[Slot]) -> bool {
        match (row.calling, row.constraint) {
            (Calling::Power, _) => {
                self.is_written_integer(slots[0]) && self.likely(slots[1]) == Ty::INT
            }
            (Calling::Reduce, Constraint::Divisor(_)) => {
                slots.iter().all(|&slot| self.is_written_integer(slot))
            }
            _ => false,
        }
    }

    /// The signature for `operands`, whose written numbers get their types from it.
    pub(super) fn resolve(
        &mut self,
        row: &'static Builtin,
        operands: &[Expr],
        at: &Node,
    ) -> Checked<Rc<Signature>> {
        let slots: Vec<_> = operands.iter().map(|operand| operand.values.get(0)).collect();
        let arguments = self.arguments(&slots);
        let integral = self.integral(row, &slots, &arguments);
        if integral.is_none() && self.may_give_a_ratio(row, &slots) {
            return self.refuse_arguments(row, operands, &vec![Ty::INT; slots.len()], at);
        }
        let signature = match integral.or_else(|| self.overloads.choose(row, arguments.clone())) {
            Some(signature) => signature,
            None => {
                let types: Vec<_> = slots.iter().map(|&slot| self.likely(slot)).collect();
                // A signature that only a written number fails to fit: the error below names that number.
                match self
                    .overloads
                    .first(row, &arguments, |_, _| true)
                    .filter(|_| (row.advice)(&types).is_none() && row.calling != Calling::Power)
                {
                    Some(signature) => signature,
                    None => return self.refuse_arguments(row, operands, &types, at),
                }
            }
        };
        for (&slot, &parameter) in slots.iter().zip(&signature.parameters) {
            self.meet(slot, parameter, &at.form, || format!("{} takes", row.name.to_uppercase()))?;
        }
        Ok(signature)
    }
}
