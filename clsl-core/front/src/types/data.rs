//! Constant Lisp data as the value of a type.

use std::rc::Rc;

use super::{Component, Element, Ty, Types};
use base::source::Span;
use base::syntax::{Constructed, Datum, DatumKind, Real, Symbols};
use ir::Scalar;

/// A constant, nested as its type is.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// A real number, which the type holds exactly; for a float pair, the number it stands for.
    Number(f64),
    /// An `:int64` or a `:uint64`.
    Long(i128),
    /// A complex number's two parts, a vector's components, a matrix's columns, an array's
    /// elements or a struct's slots.
    Parts(Vec<Data>),
}

impl Types {
    /// The type that `datum` has with no context: a vector's is an array of what holds all its
    /// elements.
    pub fn type_of_data(&mut self, datum: &Datum) -> Option<Ty> {
        let element = match &datum.kind {
            _ if datum.is("t") || datum.is_nil() => Element::Bool,
            DatumKind::Real(real) if matches!(**real, Real::Double(_)) => Element::Double,
            DatumKind::Real(real) => match real.integer() {
                Some(n) if i32::try_from(n).is_ok() => Element::Int,
                Some(n) => u32::try_from(n).ok().map(|_| Element::Uint)?,
                None => Element::Float,
            },
            DatumKind::Complex(parts) if matches!(parts[0], Real::Double(_)) => Element::Dcomplex,
            DatumKind::Complex(_) => Element::Complex,
            DatumKind::Keyword(keyword) => {
                let [only] = self.meant_by(keyword)[..] else { return None };
                return Some(Ty::Enum(only));
            }
            DatumKind::Vector(items) => {
                let types =
                    items.iter().map(|item| self.type_of_data(item)).collect::<Option<Vec<_>>>()?;
                if types.iter().any(|&ty| self.holds_enum(ty))
                    && types.iter().any(|&ty| ty != types[0])
                {
                    return None;
                }
                let widest = types.into_iter().max_by_key(|&ty| self.innermost(ty).element())?;
                return Some(self.array(widest, Some(items.len() as u32)));
            }
            _ => return as_call(datum).map(|(ty, _)| ty),
        };
        Some(Ty::Scalar(element))
    }

    /// `datum`, which is a `ty`, with each matrix in it and each call of a constructor as the value
    /// that shader code sees.
    pub fn as_in_code(&self, datum: &Datum, ty: Ty) -> Result<Datum, String> {
        let items = match &datum.kind {
            DatumKind::Constructed(_) => return Ok(datum.clone()),
            DatumKind::List(items) | DatumKind::Vector(items) => items,
            _ => return Ok(datum.clone()),
        };
        let items: Rc<[_]> = match (ty, as_call(datum)) {
            (Ty::Vector(..) | Ty::Matrix { .. }, Some(_)) => {
                return construct(ty, &components_of(datum)?, datum.span);
            }
            (Ty::Matrix { .. }, None) => {
                let parts = items.iter().flat_map(|column| match &column.kind {
                    DatumKind::List(numbers) | DatumKind::Vector(numbers)
                        if as_call(column).is_none() =>
                    {
                        numbers
                    }
                    _ => std::slice::from_ref(column),
                });
                return construct(ty, &parts.cloned().collect::<Vec<_>>(), datum.span);
            }
            (Ty::Array(array), _) if !matches!(self[array].element, Ty::Scalar(_)) => items
                .iter()
                .map(|item| self.as_in_code(item, self[array].element))
                .collect::<Result<_, _>>()?,
            (Ty::Struct(of), _) => {
                let item = |(position, item): (usize, &Datum)| {
                    let key = items[position - position % 2].keyword();
                    match self[of].slots.iter().find(|slot| Some(&*slot.name) == key) {
                        Some(slot) if position % 2 == 1 => self.as_in_code(item, slot.ty),
                        _ => Ok(item.clone()),
                    }
                };
                items.iter().enumerate().map(item).collect::<Result<_, _>>()?
            }
            _ => return Ok(datum.clone()),
        };
        let kind =
            if datum.list().is_some() { DatumKind::List(items) } else { DatumKind::Vector(items) };
        Ok(Datum { kind, span: datum.span })
    }

    /// The Lisp data that gives `data` as a `ty`, which [`Self::data`] takes back.
    pub fn datum(
        &self,
        data: &Data,
        ty: Ty,
        span: Span,
        symbols: &mut Symbols,
    ) -> Result<Datum, String> {
        let real = |data: &Data| match (data, ty.element().map(Element::scalar)) {
            (Data::Number(number), _) if !number.is_finite() => {
                Err("it is an infinity or a NaN.".to_owned())
            }
            (&Data::Number(number), Some(Scalar::Int | Scalar::Uint)) => {
                Ok(Real::from(number as i128))
            }
            (&Data::Number(number), Some(Scalar::Float | Scalar::Half))
                if ty.element() != Some(Element::Dfloat) =>
            {
                Ok(Real::Single(number as f32))
            }
            (&Data::Number(number), _) => Ok(Real::Double(number)),
            (&Data::Long(integer), _) => Ok(Real::from(integer)),
            (Data::Parts(_), _) => unreachable!("a number has no parts"),
        };
        let keyword = |name: &str, symbols: &mut Symbols| Datum {
            kind: DatumKind::Keyword(symbols.intern(name)),
            span,
        };
        let kind = match (data, ty) {
            (_, Ty::Byte) => return Err("it is a byte specifier.".into()),
            (Data::Number(0.0), Ty::BOOL) => DatumKind::List([].into()),
            (Data::Number(_), Ty::BOOL) => DatumKind::Symbol(symbols.intern("t")),
            (&Data::Number(number), Ty::Enum(of)) => {
                let mut all: Vec<_> =
                    self[of].keywords_of(number as u32).map(|it| keyword(it, symbols)).collect();
                match all.pop_if(|_| !self[of].is_flags) {
                    Some(only) => only.kind,
                    None => DatumKind::List(all.into()),
                }
            }
            (Data::Number(_) | Data::Long(_), _) => real(data)?.into(),
            (Data::Parts(parts), Ty::Scalar(_)) => {
                DatumKind::Complex([real(&parts[0])?, real(&parts[1])?].into())
            }
            (Data::Parts(parts), _) => {
                let parts = parts
                    .iter()
                    .zip(self.parts(ty))
                    .map(|(it, ty)| self.datum(it, ty, span, symbols));
                let parts = parts.collect::<Result<Vec<_>, _>>()?;
                match ty {
                    Ty::Struct(of) => {
                        let slots = self[of].slots.iter().zip(parts);
                        DatumKind::List(
                            slots
                                .flat_map(|(slot, it)| [keyword(&slot.name, symbols), it])
                                .collect(),
                        )
                    }
                    Ty::Array(_) => DatumKind::Vector(parts.into()),
                    _ => return construct(ty, &parts, span),
                }
            }
        };
        Ok(Datum { kind, span })
    }

    fn innermost(&self, ty: Ty) -> Ty {
        if let Ty::Array(array) = ty { self.innermost(self[array].element) } else { ty }
    }

    /// `datum` as a `ty`, or how it does not fit. A vector, matrix or array is a sequence, a
    /// matrix column by column, and a struct is a property list of all its slots.
    pub fn data(&self, datum: &Datum, ty: Ty) -> Result<Data, String> {
        let unfit = |wanted: String| {
            format!("{} is not a valid {}: expected {wanted}.", datum.brief(), self.designator(ty))
        };
        let components;
        let items = match &datum.kind {
            _ if as_call(datum).is_some_and(|(made, _)| made == ty) => {
                components = components_of(datum)?;
                &components[..]
            }
            DatumKind::List(items) | DatumKind::Vector(items) => &items[..],
            _ => &[],
        };
        let parts: Result<_, _> = match (ty, self.elements(ty)) {
            (Ty::Enum(of), _) => {
                return self.enum_data(datum, of).map(|it| Data::Number(it.into()));
            }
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

/// The type and the arguments of a vector or a matrix, or of a call of its constructor.
fn as_call(datum: &Datum) -> Option<(Ty, &[Datum])> {
    let (name, parts) = match &datum.kind {
        DatumKind::Constructed(value) => (&*value.constructor, &value.parts[..]),
        _ => datum.call().map(|(head, parts)| (head.name(), parts))?,
    };
    Some((Ty::constructed_by(name)?, parts))
}

/// The components of such a datum, column by column. Any other is its own one component.
fn components_of(datum: &Datum) -> Result<Vec<Datum>, String> {
    as_call(datum)
        .map_or_else(|| Ok(vec![datum.clone()]), |(ty, parts)| components(ty, parts, datum.span))
}

/// The components that the constructor of `ty` makes of `arguments`, each of the element's kind.
fn components(ty: Ty, arguments: &[Datum], span: Span) -> Result<Vec<Datum>, String> {
    let (element, (columns, rows)) = (ty.element().unwrap_or(Element::Float), ty.grid());
    let name = ty.keyword().unwrap_or_default().to_uppercase();
    let types = arguments.iter().map(|it| as_call(it).map_or(Ty::Scalar(element), |(ty, _)| ty));
    let sources = ty.components_from(&types.collect::<Vec<_>>()).map_err(|given| {
        format!("{name} takes {} components, but was given {given}.", columns * rows)
    })?;
    let given = arguments.iter().map(components_of).collect::<Result<Vec<_>, _>>()?;
    let component = |source| {
        let datum = match source {
            Component::Of { argument, index } => given[argument][usize::from(index)].clone(),
            Component::Constant(n) => Datum { kind: Real::from(i128::from(n)).into(), span },
        };
        let number = match scalar(&datum, element) {
            Ok(Data::Number(number)) => number,
            Ok(Data::Long(_) | Data::Parts(_)) => return Ok(datum),
            Err(wanted) => {
                return Err(format!(
                    "a component of {name} must be {wanted}, not {}.",
                    datum.brief()
                ));
            }
        };
        Ok(match element {
            Element::Half | Element::Float => {
                Datum { kind: Real::Single(number as f32).into(), ..datum }
            }
            Element::Double | Element::Dfloat => {
                Datum { kind: Real::Double(number).into(), ..datum }
            }
            _ => datum,
        })
    };
    sources.into_iter().map(component).collect()
}

/// What the constructor of the vector or matrix `ty` gives at build time.
pub fn construct(ty: Ty, arguments: &[Datum], span: Span) -> Result<Datum, String> {
    let value = |ty: Ty, parts| {
        let constructor = ty.keyword().unwrap_or_default().into();
        Datum { kind: DatumKind::Constructed(Rc::new(Constructed { constructor, parts })), span }
    };
    let components = components(ty, arguments, span)?;
    let Ty::Matrix { element, rows, .. } = ty else { return Ok(value(ty, components)) };
    let column = |numbers: &[Datum]| value(Ty::Vector(element, rows), numbers.into());
    Ok(value(ty, components.chunks(rows.into()).map(column).collect()))
}

fn scalar(datum: &Datum, element: Element) -> Result<Data, &'static str> {
    let float = |real: Real| {
        let value = if matches!(element, Element::Double | Element::Dcomplex) {
            real.to_f64()
        } else {
            real.to_f32().into()
        };
        let kept = if element == Element::Dfloat { real.to_f64() } else { value };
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
        (Element::Int64 | Element::Uint64, _) => {
            let integer = datum.integer().filter(|it| element.scalar().range().contains(it));
            let wanted = match element {
                Element::Int64 => "an integer of 64 bits",
                _ => "an integer from 0 to 18446744073709551615",
            };
            integer.map(Data::Long).ok_or(wanted)
        }
        (Element::Half, DatumKind::Real(real)) => {
            let nearest = ir::meaning::number(ir::Literal::nearest(Scalar::Half, real.to_f64()));
            nearest.is_finite().then_some(Data::Number(nearest)).ok_or("a number up to 65504")
        }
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
