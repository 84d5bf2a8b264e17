//! Making vectors, matrices, arrays and structs.

use super::{Checked, Checker, Expr, ExprKind, Step};
use crate::arena::Handle;
use crate::diagnostic::Kind;
use crate::expand::{Callee, MakeArray, Node};
use crate::limits;
use crate::reporter::Budget;
use crate::reporter::counted;
use crate::types::{Element, Struct, Ty};

impl Checker<'_> {
    /// A call of the constructor of the vector or matrix `ty`.
    pub(super) fn construct(&mut self, ty: Ty, parts: Vec<Expr>, at: &Node) -> Checked<Expr> {
        let element = ty.element().expect("a constructor's type has components");
        let name = || ty.keyword().unwrap_or_default().to_uppercase();
        let mut types = Vec::new();
        for part in &parts {
            let slot = part.values.get(0);
            let wanted = match self.known(slot) {
                Some(whole @ Ty::Matrix { .. })
                    if parts.len() == 1 && matches!(ty, Ty::Matrix { .. }) =>
                {
                    whole.with_element(element)
                }
                Some(Ty::Vector(_, width)) => Ty::Vector(element, width),
                _ => Ty::Scalar(element),
            };
            self.meet(slot, wanted, &at.form, || format!("here {} takes", name()))?;
            types.push(wanted);
        }
        let given: usize =
            types.iter().map(|ty| ty.shape().map_or(0, |(_, width)| usize::from(width))).sum();
        let (columns, rows) = match ty {
            Ty::Matrix { columns, rows, .. } => (columns, rows),
            _ => (1, ty.shape().map_or(1, |(_, width)| width)),
        };
        let needed = usize::from(columns * rows);
        match types[..] {
            [only] if only == ty => Ok(parts.into_iter().next().expect("there is one")),
            _ if columns == 1 && (given == 1 || given == needed) => {
                Ok(Expr::construct(ty, parts, at))
            }
            _ if types == vec![Ty::Vector(element, rows); columns.into()] => {
                Ok(Expr::construct(ty, parts, at))
            }
            [Ty::Scalar(_) | Ty::Matrix { .. }] => self.matrix(ty, element, parts, at),
            _ if given == needed => self.matrix(ty, element, parts, at),
            _ => {
                let advice = if given > needed {
                    "SWIZZLE takes some of a vector's."
                } else {
                    "Add the missing ones, or give one scalar alone."
                };
                self.refuse(
                    Kind::Arguments,
                    at,
                    format!(
                        "{} takes {}, and these are {given}. {advice}",
                        name(),
                        counted(needed, "component")
                    ),
                )
            }
        }
    }

    /// A matrix of a scalar for its diagonal, of another matrix's corner with the identity
    /// around it, or of its components, column by column.
    fn matrix(&mut self, ty: Ty, element: Element, parts: Vec<Expr>, at: &Node) -> Checked<Expr> {
        let (Ty::Matrix { columns, rows, .. }, scalar) = (ty, Ty::Scalar(element)) else {
            unreachable!("the caller has a matrix")
        };
        self.with_prelude(at, |checker, prelude| {
            let places = parts
                .into_iter()
                .map(|part| checker.temporary_place(part, prelude, at))
                .collect::<Checked<Vec<_>>>()?;
            let components = |place: &super::Place| match place.ty {
                Ty::Vector(_, width) => (0..width.into())
                    .map(|index| Self::part(place.clone(), Step::Part(index), scalar))
                    .collect(),
                _ => vec![place.clone()],
            };
            let flat: Vec<_> = places.iter().flat_map(components).collect();
            let mut entry = |column: u8, row: u8| match flat[0].ty {
                Ty::Matrix { columns, rows, .. } if column < columns && row < rows => {
                    let column = Self::part(
                        flat[0].clone(),
                        Step::Part(column.into()),
                        Ty::Vector(element, rows),
                    );
                    checker.read(Self::part(column, Step::Part(row.into()), scalar), at)
                }
                Ty::Matrix { .. } => checker.constant((column == row).into(), scalar, at),
                _ if flat.len() > 1 => {
                    checker.read(flat[usize::from(column * rows + row)].clone(), at)
                }
                _ if column == row => checker.read(flat[0].clone(), at),
                _ => checker.constant(0, scalar, at),
            };
            let column = |column| {
                Ok(Expr::construct(
                    Ty::Vector(element, rows),
                    (0..rows).map(|row| entry(column, row)).collect::<Checked<_>>()?,
                    at,
                ))
            };
            Ok(Expr::construct(ty, (0..columns).map(column).collect::<Checked<_>>()?, at))
        })
    }

    /// The array of `length` values of type `element`.
    pub(super) fn array_type(&mut self, element: Ty, length: u32, at: &Node) -> Checked<Ty> {
        let types = &mut self.expander.definitions.types;
        let array = types.array(element, Some(length));
        types.within_limits(array).or_else(|text| self.refuse(Kind::Limit, at, text))
    }

    /// A `ty` of all its `parts`, or an array that is filled with one.
    pub(super) fn composite(&mut self, ty: Ty, parts: Vec<Expr>, at: &Node) -> Checked<Expr> {
        let length = self.types().elements(ty).and_then(|(_, length)| length).unwrap_or(0) as usize;
        if length > limits::CONSTRUCTED_PARTS {
            let text = format!(
                "an array that is not all zeros is written out, and this one is past the limit of {} elements. Fill it in a loop, or use a storage buffer.",
                limits::CONSTRUCTED_PARTS
            );
            return self.refuse(Kind::Limit, at, text);
        }
        self.expander.reporter.spend(
            Budget::Forms,
            length.saturating_sub(parts.len()),
            &at.form,
        )?;
        Ok(Expr::construct(ty, parts, at))
    }

    pub(super) fn vector(&mut self, arguments: &[Node], at: &Node) -> Checked<Expr> {
        let elements = self.operands(arguments, at)?;
        self.array_of(elements, at)
    }

    /// The array of `elements`, of which there is one at least.
    pub(super) fn array_of(&mut self, elements: Vec<Expr>, at: &Node) -> Checked<Expr> {
        let slots: Vec<_> = elements.iter().map(|element| element.values.get(0)).collect();
        let ty = self.common_type(&slots)?;
        for slot in slots {
            self.meet(slot, ty, &at.form, || {
                "the elements of an array have one type: one here is".into()
            })?;
        }
        let array = self.array_type(ty, elements.len() as u32, at)?;
        self.composite(array, elements, at)
    }

    pub(super) fn make_array(&mut self, source: &MakeArray, at: &Node) -> Checked<Expr> {
        let mut lengths = Vec::new();
        for dimension in &source.dimensions {
            match self.value(dimension)?.written_integer().and_then(|n| u32::try_from(n).ok()).filter(|&n| n > 0) {
                Some(length) => lengths.push(length),
                None => return self.refuse(Kind::Type, dimension, "an array's length is a positive integer that is written, or computed from written numbers and LENGTH."),
            }
        }
        // From the innermost array out.
        let nest = |checker: &mut Self, element| {
            lengths.iter().rev().try_fold(vec![element], |mut types, &length| {
                types.push(checker.array_type(types[types.len() - 1], length, at)?);
                Checked::Ok(types)
            })
        };
        let whole =
            |checker: &mut Self, element| nest(checker, element).map(|types| types[lengths.len()]);
        match (&source.initial_element, &source.initial_contents, source.element_type) {
            (Some(_), Some(_), _) => self.refuse(Kind::Arguments, at, "MAKE-ARRAY takes :initial-element or :initial-contents, not both."),
            (None, None, None) => self.refuse(Kind::Arguments, at, "MAKE-ARRAY needs to know its elements' type: give :initial-element, :initial-contents or :element-type."),
            (None, None, Some(element)) => whole(self, element).map(|ty| Expr::computing(ty, Vec::new(), at, |_| ExprKind::Zero(ty))),
            (None, Some(contents), Some(element)) => whole(self, element).and_then(|ty| self.typed(contents, ty, || "these contents are to be".into())),
            (None, Some(contents), None) => {
                let value = self.value(contents)?;
                let inner = |ty, _| self.types().elements(ty).map_or(ty, |(element, _)| element);
                let element = lengths.iter().fold(self.likely(value.values.get(0)), inner);
                whole(self, element).and_then(|ty| self.coerce(value, ty, &contents.form, || "these contents are to be".into()))
            }
            (Some(initial), None, element) => {
                let value = match element {
                    Some(ty) => self.typed(initial, ty, || "the :element-type is".into()).and_then(|value| self.first_value(value))?,
                    None => self.value(initial)?,
                };
                let types = self.settled(&value).and_then(|element| nest(self, element))?;
                let is_zero = |numbers: Vec<&crate::expand::Number>| numbers.iter().flat_map(|number| number.parts()).all(|part| part.to_f64().to_bits() == 0);
                if value.written_numbers().is_some_and(is_zero) {
                    let ty = types[lengths.len()];
                    return Ok(Expr::computing(ty, Vec::new(), at, |_| ExprKind::Zero(ty)));
                }
                types[1..].iter().try_fold(value, |inner, &ty| self.composite(ty, vec![inner], at))
            }
        }
    }

    /// A slot that is left out is zero.
    pub(super) fn make_struct(
        &mut self,
        of: Handle<Struct>,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        let (name, slots) =
            (self.callee_name(Callee::MakeStruct(of)), self.types()[of].slots.clone());
        if self.types().is_unsized(Ty::Struct(of)) {
            return self.refuse(Kind::Type, at, format!("{} ends in an array with no length, so only a storage buffer holds one. Assign its slots there.", self.a(Ty::Struct(of))));
        }
        self.expander.reporter.spend(Budget::Forms, slots.len(), &at.form)?;
        let given = self.keyword_arguments(
            &name,
            &slots.iter().map(|slot| &*slot.name).collect::<Vec<_>>(),
            arguments,
        )?;
        let values =
            self.each(given.iter().map(|&(_, value)| value), at, |checker, position, value| {
                let slot = &slots[given[position].0];
                checker
                    .typed(value, slot.ty, || format!("the slot {} is", slot.name.to_uppercase()))
            })?;
        self.with_prelude(at, |checker, prelude| {
            let mut parts: Vec<_> = slots
                .iter()
                .map(|slot| Expr::computing(slot.ty, Vec::new(), at, |_| ExprKind::Zero(slot.ty)))
                .collect();
            // They run in the order that they are written.
            let in_order = given.is_sorted_by_key(|&(index, _)| index);
            for (&(index, _), value) in given.iter().zip(values) {
                parts[index] = if in_order { value } else { checker.hold(value, prelude, at) };
            }
            Ok(Expr::construct(Ty::Struct(of), parts, at))
        })
    }
}
