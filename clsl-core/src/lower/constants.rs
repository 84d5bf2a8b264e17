//! Written numbers and constant data, as the IR's constants.

use super::Lowerer;
use base::syntax::Real;
use front::check::Slot;
use front::expand::{Constant, Number};
use front::types::{Data, Element, Ty};
use ir::{Literal, Scalar, Value};

impl Lowerer<'_> {
    pub(super) fn zero(&mut self, ty: Ty) -> Value {
        let ty = self.e.ir_type(ty);
        self.e.zero(ty)
    }

    /// `number`, in the type that the checker decided for its `slot`.
    pub(super) fn number(&mut self, number: &Number, slot: Slot) -> Value {
        self.scalar(number.parts(), self.analysis.type_of(slot).element().unwrap_or(Element::Int))
    }

    /// The number of `keyword`, in the enum that the checker decided for its `slot`.
    pub(super) fn member(&mut self, keyword: &str, slot: Slot) -> Value {
        let Ty::Enum(of) = self.analysis.type_of(slot) else {
            unreachable!("a keyword has an enum")
        };
        let number = self.e.types.member(of, keyword).expect("it is one that has the keyword");
        self.e.literal(Literal::Uint(number))
    }

    /// The `element` of a real, or of a complex number's two parts.
    fn scalar(&mut self, parts: &[Real], element: Element) -> Value {
        let literal = |real: Real| match element.scalar() {
            Scalar::Float => Literal::Float(real.to_f32()),
            Scalar::Double => Literal::Double(real.to_f64()),
            Scalar::Half => Literal::nearest(Scalar::Half, real.to_f64()),
            integer => {
                Literal::from_bits(integer, real.integer().unwrap_or(real.to_f64() as i128) as u64)
            }
        };
        let two = match element {
            Element::Dfloat => parts[0].as_pair().map(Literal::Float),
            _ if element.is_complex() => {
                [parts[0], parts.get(1).copied().unwrap_or(0.into())].map(literal)
            }
            _ => return self.e.literal(literal(parts[0])),
        };
        let (two, ty) = (two.map(|part| self.e.literal(part)), self.e.ir_type(Ty::Scalar(element)));
        self.e.construct(ty, &two)
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Value {
        let address = std::ptr::from_ref(constant);
        if let Some(&known) = self.shared.constants.get(&address) {
            return known;
        }
        let value = self.data(&constant.data, constant.ty);
        self.shared.constants.insert(address, value);
        value
    }

    pub(super) fn data(&mut self, data: &Data, ty: Ty) -> Value {
        let real =
            |data: &Data| Real::Double(if let Data::Number(number) = data { *number } else { 0.0 });
        match (data, ty) {
            (Data::Parts(parts), Ty::Scalar(element)) => {
                self.scalar(&parts.iter().map(real).collect::<Vec<_>>(), element)
            }
            (&Data::Long(integer), _) => {
                self.scalar(&[integer.into()], ty.element().unwrap_or(Element::Int64))
            }
            (Data::Number(_), _) => {
                self.scalar(&[real(data)], ty.element().unwrap_or(Element::Int))
            }
            (Data::Parts(parts), _) => {
                let parts: Vec<_> = parts
                    .iter()
                    .zip(self.e.types.parts(ty))
                    .map(|(part, ty)| self.data(part, ty))
                    .collect();
                self.construct(ty, &parts)
            }
        }
    }
}
