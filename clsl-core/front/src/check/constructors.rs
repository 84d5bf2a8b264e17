//! Making vectors, matrices, arrays and structs.

use super::{Checked, Checker, Expr, ExprKind, Step};
use crate::expand::{Callee, MakeArray, Node};
use crate::types::{Component, Struct, Ty};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::Budget;
use base::reporter::counted;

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
            types.push(wanted);
        }
        let components = ty.components_from(&types);
        // A wrong count is told first, since no conversion would mend it.
        let has_only_numbers =
            parts.iter().all(|it| self.likely(it.values.get(0)).shape().is_some());
        if components.is_ok() || !has_only_numbers {
            for (part, &wanted) in parts.iter().zip(&types) {
                self.meet(part.values.get(0), wanted, &at.form, || {
                    format!("here {} takes", name())
                })?;
            }
        }
        let (columns, rows) = ty.grid();
        match components {
            Ok(_) if types == [ty] => Ok(parts.into_iter().next().expect("there is one")),
            Ok(_) if columns == 1 || types == vec![Ty::Vector(element, rows); columns.into()] => {
                Ok(self.build.construct(ty, parts, at))
            }
            Ok(components) => self.matrix(ty, &components, parts, at),
            Err(given) => {
                let needed = usize::from(columns * rows);
                let advice = if given > needed {
                    "To take only some of a vector's components, use SWIZZLE."
                } else {
                    "Add the missing ones, or pass a single scalar to repeat."
                };
                let needed = counted(needed, "component");
                let text = format!("{} takes {needed}, but was given {given}. {advice}", name());
                self.refuse(Kind::Arguments, at, text)
            }
        }
    }

    /// The matrix of `components`, which come from `parts`.
    fn matrix(
        &mut self,
        ty: Ty,
        components: &[Component],
        parts: Vec<Expr>,
        at: &Node,
    ) -> Checked<Expr> {
        let Ty::Matrix { element, rows, .. } = ty else { unreachable!("the caller has a matrix") };
        let scalar = Ty::Scalar(element);
        self.with_prelude(at, |checker, prelude| {
            let places = parts
                .into_iter()
                .map(|part| checker.temporary_place(part, prelude, at))
                .collect::<Checked<Vec<_>>>()?;
            let mut entry = |&component: &Component| {
                let (whole, index) = match component {
                    Component::Of { argument, index } => (places[argument].clone(), index),
                    Component::Constant(n) => return checker.constant(n.into(), scalar, at),
                };
                let part = |place, index: u8, ty| Self::part(place, Step::Part(index.into()), ty);
                let place = match whole.ty {
                    Ty::Matrix { rows, .. } => part(
                        part(whole, index / rows, Ty::Vector(element, rows)),
                        index % rows,
                        scalar,
                    ),
                    Ty::Vector(..) => part(whole, index, scalar),
                    _ => whole,
                };
                checker.read(place, at)
            };
            let column = |components: &[Component]| components.iter().map(&mut entry).collect();
            let columns: Vec<_> =
                components.chunks(rows.into()).map(column).collect::<Checked<_>>()?;
            let vector = |entries| checker.build.construct(Ty::Vector(element, rows), entries, at);
            let columns = columns.into_iter().map(vector).collect();
            Ok(checker.build.construct(ty, columns, at))
        })
    }

    /// The array of `length` values of type `element`.
    pub(super) fn array_type(&mut self, element: Ty, length: u32, at: &Node) -> Checked<Ty> {
        let types = &mut self.types;
        let array = types.array(element, Some(length));
        types.within_limits(array).or_else(|text| self.refuse(Kind::Limit, at, text))
    }

    /// A `ty` of all its `parts`, or an array that is filled with one.
    pub(super) fn composite(&mut self, ty: Ty, parts: Vec<Expr>, at: &Node) -> Checked<Expr> {
        let length = self.types.elements(ty).and_then(|(_, length)| length).unwrap_or(0) as usize;
        if length > limits::CONSTRUCTED_PARTS {
            let text = format!(
                "an array that is not all zeros is built element by element, and this one exceeds \
                 the limit of {} elements. Fill it in a loop, or use a storage buffer.",
                limits::CONSTRUCTED_PARTS
            );
            return self.refuse(Kind::Limit, at, text);
        }
        self.reporter.spend(Budget::Forms, length.saturating_sub(parts.len()), &at.form)?;
        Ok(self.build.construct(ty, parts, at))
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
                "the elements of an array must have the same type: one here is".into()
            })?;
        }
        let array = self.array_type(ty, elements.len() as u32, at)?;
        self.composite(array, elements, at)
    }

    pub(super) fn make_array(&mut self, source: &MakeArray, at: &Node) -> Checked<Expr> {
        let mut lengths = Vec::new();
        for dimension in &self.nodes[source.dimensions] {
            match self
                .value(dimension)?
                .written_integer()
                .and_then(|n| u32::try_from(n).ok())
                .filter(|&n| n > 0)
            {
                Some(length) => lengths.push(length),
                None => {
                    return self.refuse(
                        Kind::Type,
                        dimension,
                        "an array's length must be a positive integer that is known at compile \
                         time: a literal, or computed from literals and LENGTH.",
                    );
                }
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
        let given =
            [source.initial_element, source.initial_contents].map(|it| Some(&self.nodes[it?]));
        match (given[0], given[1], source.element_type) {
            (Some(_), Some(_), _) => self.refuse(
                Kind::Arguments,
                at,
                "MAKE-ARRAY takes :initial-element or :initial-contents, not both.",
            ),
            (None, None, None) => self.refuse(
                Kind::Arguments,
                at,
                "MAKE-ARRAY needs to know the type of its elements: pass :initial-element, \
                 :initial-contents or :element-type.",
            ),
            (None, None, Some(element)) => {
                whole(self, element).map(|ty| Expr::leaf(ExprKind::Zero(ty), ty, at))
            }
            (None, Some(contents), Some(element)) => whole(self, element)
                .and_then(|ty| self.typed(contents, ty, || "these contents must be".into())),
            (None, Some(contents), None) => {
                let value = self.value(contents)?;
                let inner = |ty, _| self.types.elements(ty).map_or(ty, |(element, _)| element);
                let element = lengths.iter().fold(self.likely(value.values.get(0)), inner);
                whole(self, element).and_then(|ty| {
                    self.coerce(value, ty, &contents.form, || "these contents must be".into())
                })
            }
            (Some(initial), None, element) => {
                let value = match element {
                    Some(ty) => self
                        .typed(initial, ty, || "the :element-type is".into())
                        .and_then(|value| self.first_value(value))?,
                    None => self.value(initial)?,
                };
                let types = self.settled(&value).and_then(|element| nest(self, element))?;
                let is_zero = |numbers: Vec<&crate::expand::Number>| {
                    numbers
                        .iter()
                        .flat_map(|number| number.parts())
                        .all(|part| part.to_f64().to_bits() == 0)
                };
                if value.written_numbers(&self.build.exprs).is_some_and(is_zero) {
                    let ty = types[lengths.len()];
                    return Ok(Expr::leaf(ExprKind::Zero(ty), ty, at));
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
            (self.callee_name(Callee::MakeStruct(of)), self.types[of].slots.clone());
        if self.types.is_unsized(Ty::Struct(of)) {
            return self.refuse(
                Kind::Type,
                at,
                format!(
                    "{} ends in a runtime-sized array, so it can exist only in a storage buffer. \
                     Assign its slots there.",
                    self.a(Ty::Struct(of))
                ),
            );
        }
        self.reporter.spend(Budget::Forms, slots.len(), &at.form)?;
        self.note_keywords(arguments, |index, keyword| {
            let slot = slots.iter().find(|slot| *slot.name == *keyword.name())?;
            index.part(slot.span, slot.name.clone())
        });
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
            let mut parts: Vec<_> =
                slots.iter().map(|slot| Expr::leaf(ExprKind::Zero(slot.ty), slot.ty, at)).collect();
            // They run in the order that they are written.
            let in_order = given.is_sorted_by_key(|&(index, _)| index);
            for (&(index, _), value) in given.iter().zip(values) {
                parts[index] = if in_order { value } else { checker.hold(value, prelude, at) };
            }
            Ok(checker.build.construct(Ty::Struct(of), parts, at))
        })
    }
}
