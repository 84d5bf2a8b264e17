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
    /// `datum` as a `ty`, or how it does not fit. A vector, matrix or array is a sequence, a
    /// matrix column by column, and a struct is a property list of all its slots.
    pub(crate) fn data(&self, datum: &Datum, ty: Ty) -> Result<Data, String> {
        let unfit = |wanted: String| {
            format!("{} is no {}: that is {wanted}.", datum.brief(), self.designator(ty))
        };
        let items = match &datum.kind {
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
        (_, &DatumKind::Real(real)) if element.is_complex() => {
            Ok(Data::Parts(vec![float(real)?, Data::Number(0.0)]))
        }
        (_, &DatumKind::Real(real)) => float(real),
        _ => Err("a number"),
    }
}
