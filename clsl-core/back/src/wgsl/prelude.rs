//! The functions that the printer declares for itself, where the IR has no simpler way to say a
//! thing.
//!
//! In their texts `$T` is the type of the operand, `$R` that of the result, and `$U` the unsigned
//! type of the operand's shape. `$Z` is the uniform that holds zero.

use super::printer::{Identity, Printer, Section, numeric_type};
use crate::text::expression::Expression;
use ir::{Scalar, Type};

const FREXP: &str = "(x: $T) -> $R {
    let parts = frexp(x);
    return $R(parts.fract, parts.exp);
}";

const FLOAT_FROM_BITS: &str = "(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}";

// WGSL lets a driver rearrange arithmetic, which turns the error of a sum into zero. It can't
// rearrange across a change of the bits that it knows nothing of.
const EXACT: &str = "(x: $T) -> $T {
    return bitcast<$T>(bitcast<$U>(x) ^ $U($Z));
}";

impl Printer<'_> {
    /// The name of a function that gives `frexp` of a `subject` as the IR's struct `result`.
    pub(super) fn frexp(&mut self, subject: Type, result: Type) -> String {
        self.declare_function("frexp", FREXP, subject, result)
    }

    fn declare_function(&mut self, name: &str, text: &str, subject: Type, result: Type) -> String {
        let width = subject.shape().map_or(1, |(_, width)| width);
        let subject = numeric_type(subject);
        let text = (text.replace("$T", &subject).replace("$R", &self.ty(result)))
            .replace("$U", &numeric_type(Type::shaped(Scalar::Uint, width)));
        let name = format!("clsl_{name}_{subject}").replace(['-', '<'], "_").replace('>', "");
        self.text.define(Section::Functions, "fn ", &name, &text)
    }

    /// An infinity or a NaN, which no constant expression may give.
    pub(super) fn float_from_bits(&mut self, bits: u64) -> Expression {
        let name = self.declare_function("float-from", FLOAT_FROM_BITS, Type::UINT, Type::FLOAT);
        Expression::call_declared(&name, &[Expression::literal(format!("{bits:#x}u"))])
    }

    /// `value`, a `ty`, kept from being fused with what uses it.
    pub(super) fn exact(&mut self, value: Expression, ty: Type) -> Expression {
        let name = self.declare_exact(ty);
        Expression::call_declared(&name, &[value])
    }

    fn declare_exact(&mut self, ty: Type) -> String {
        if let Some((Scalar::Half, width)) = ty.shape() {
            let singles = Type::shaped(Scalar::Float, width);
            let (inner, singles) = (self.declare_exact(singles), numeric_type(singles));
            let text = format!("(x: $T) -> $T {{\n    return $T({inner}({singles}(x)));\n}}");
            return self.declare_function("exact", &text, ty, ty);
        }
        if let Type::Matrix { scalar, columns, rows } = ty {
            let of_column = self.declare_exact(Type::Vector(scalar, rows));
            let each: Vec<_> = (0..columns).map(|at| format!("{of_column}(m[{at}])")).collect();
            let text = format!("(m: $T) -> $T {{\n    return $T({});\n}}", each.join(", "));
            return self.declare_function("exact", &text, ty, ty);
        }
        let zero = self.resources.zero.map_or_else(String::new, |zero| {
            let (group, number) = (zero.group.index(), zero.number);
            let before = format!("@group({group}) @binding({number}) var<uniform> ");
            // On WebGL2, wgpu refuses a uniform buffer of a smaller type.
            let identity = Identity::Binding(group, number);
            self.text.declare_global(identity, &before, "clsl_zero", ": vec4u;") + ".x"
        });
        self.declare_function("exact", &EXACT.replace("$Z", &zero), ty, ty)
    }
}
