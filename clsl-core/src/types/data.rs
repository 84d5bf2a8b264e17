//! Constant Lisp data as the value of a type.

use super::{Element, Ty, Types};
use crate::syntax::{Datum, DatumKind, Real};

/// A constant, nested as its type is.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// A real number, which the type holds exactly; for a float pair, the number it stands for.
    Number(f64),
    /// A complex number's two parts, a vector's components, a matrix's columns, an array's
    /// elements or a struct's slots.
    Parts(Vec<Data>),
}

impl Types {
    /// The type that `datum` has with no context: a vector's is an array of what holds all its elements.
    pub(crate) fn type_of_data(&mut self, datum: &Datum) -> Option<Ty> {
        let element = match &datum.kind {
            _ if datum.is("t") || datum.is_nil() => Element::Bool,
            DatumKind::Real(real) if matches!(**real, Real::Double(_)) => Element::Double,
            DatumKind::Real(real) => match real.integer() {
                Some(n) if i32::try_from(n).is_ok() => Element::Int,
                Some(n) => u32::try_from(n).ok().map(|_| Element::Uint)?,
                None => Element::Float,
            },
            DatumKind::Complex(parts) if matches!(parts[0], Real::Double(_)) => {
                Element::DoubleComplex
            }
            DatumKind::Complex(_) => Element::Complex,
            DatumKind::Vector(items) => {
                let types =
                    items.iter().map(|item| self.type_of_data(item)).collect::<Option<Vec<_>>>()?;
                let widest = types.into_iter().max_by_key(|&ty| self.innermost(ty).element())?;
                return Some(self.array(widest, Some(items.len() as u32)));
            }
            _ => return Ty::constructed_by(datum.call()?.0.name()),
        };
        Some(Ty::Scalar(element))
    }

    fn innermost(&self, ty: Ty) -> Ty {
        if let Ty::Array(array) = ty { self.innermost(self[array].element) } else { ty }
    }

    /// `datum` as a `ty`, or how it does not fit. A vector, matrix or array is a sequence, a
    /// matrix column by column, and a struct is a property list of all its slots.
    pub(crate) fn data(&self, datum: &Datum, ty: Ty) -> Result<Data, String> {
        let unfit = |wanted: String| {
            format!("{} is no {}: that is {wanted}.", datum.brief(), self.designator(ty))
        };
        let constructed = constructed(datum, ty);
        let items = match &datum.kind {
            _ if !constructed.is_empty() => &constructed[..],
            DatumKind::List(items) | DatumKind::Vector(items) => &items[..],
            _ => &[],
        };
        let parts: Result<_, _> = match (ty, self.elements(ty)) {
            (Ty::Scalar(element), _) => {
                return scalar(datum, element).map_err(|wanted| unfit(wanted.into()));
            }
            (Ty::Matrix { columns, rows, .. }, Some((column, _)))
                if items.len() == usize::from(columns * rows) =>
            {
                items
                    .chunks(rows.into())
                    .map(|numbers| self.data(&Datum::list_of(numbers, datum.span), column))
                    .collect()
            }
            (_, Some((element, Some(length)))) if items.len() == length as usize => {
                items.iter().map(|item| self.data(item, element)).collect()
            }
            (Ty::Matrix { columns, rows, .. }, _) => {
                Err(unfit(format!("a sequence of {} numbers, column by column", columns * rows)))
            }
            (Ty::Struct(of), _) => {
                let slots = &self[of].slots;
                let value = |name: &str| {
                    items
                        .chunks_exact(2)
                        .find(|pair| pair[0].keyword() == Some(name))
                        .map(|pair| &pair[1])
                };
                let keys = || {
                    slots
                        .iter()
                        .map(|slot| format!(":{} ...", slot.name))
                        .collect::<Vec<_>>()
                        .join(" ")
                };
                let slot = |slot: &super::Slot| match value(&slot.name) {
                    Some(value) if items.len() == 2 * slots.len() => self.data(value, slot.ty),
                    _ => Err(unfit(format!("a property list of its slots, (list {})", keys()))),
                };
                slots.iter().map(slot).collect()
            }
            (_, elements) => Err(unfit(format!(
                "a sequence of {}",
                elements.and_then(|(_, length)| length).unwrap_or(0)
            ))),
        };
        parts.map(Data::Parts)
    }
}

/// The components that `datum` gives a `ty`, if it is a call of that type's constructor.
fn constructed(datum: &Datum, ty: Ty) -> Vec<Datum> {
    let Some((_, parts)) =
        datum.call().filter(|(head, _)| Ty::constructed_by(head.name()) == Some(ty))
    else {
        return Vec::new();
    };
    let spread =
        |part: &Datum| match part.call().and_then(|(head, _)| Ty::constructed_by(head.name())) {
            Some(inner) => constructed(part, inner),
            None => vec![part.clone()],
        };
    let zero = || Datum { kind: Real::from(0).into(), span: datum.span };
    match (&parts.iter().flat_map(spread).collect::<Vec<_>>()[..], ty) {
        ([only], Ty::Vector(_, width)) => vec![only.clone(); width.into()],
        ([only], Ty::Matrix { columns, rows, .. }) => (0..columns * rows)
            .map(|n| if n / rows == n % rows { only.clone() } else { zero() })
            .collect(),
        (components, _) => components.to_vec(),
    }
}

fn scalar(datum: &Datum, element: Element) -> Result<Data, &'static str> {
    let float = |real: Real| {
        let value = if matches!(element, Element::Double | Element::DoubleComplex) {
            real.to_f64()
        } else {
            real.to_f32().into()
        };
        let kept = if element == Element::Pair { real.to_f64() } else { value };
        if value.is_finite() { Ok(Data::Number(kept)) } else { Err("a number below 3.4e38") }
    };
    match (element, &datum.kind) {
        (Element::Bool, _) if datum.is("t") || datum.is_nil() => {
            Ok(Data::Number(datum.is("t").into()))
        }
        (Element::Bool, _) => Err("T or NIL"),
        (Element::Int, _) => datum
            .integer()
            .and_then(|n| i32::try_from(n).ok())
            .map(|n| Data::Number(n.into()))
            .ok_or("an integer of 32 bits"),
        (Element::Uint, _) => datum
            .integer()
            .and_then(|n| u32::try_from(n).ok())
            .map(|n| Data::Number(n.into()))
            .ok_or("an integer from 0 to 4294967295"),
        (_, DatumKind::Complex(parts)) if element.is_complex() => {
            Ok(Data::Parts(vec![float(parts[0])?, float(parts[1])?]))
        }
        (_, DatumKind::Real(real)) if element.is_complex() => {
            Ok(Data::Parts(vec![float(**real)?, Data::Number(0.0)]))
        }
        (_, DatumKind::Real(real)) => float(**real),
        _ => Err("a number"),
    }
}
