//! Functions for the operations that WGSL lacks. A text declares those that it calls.
//!
//! In their texts `$T` is the type of the first operand, `$R` that of the result, and `$U` and `$B`
//! are the unsigned and the boolean type of the operand's shape.

use super::expression::Expression;
use super::printer::{Identity, Printer, Section, numeric_type, swizzle};
use crate::ir::{Op, Scalar, Type};

const NEGATE: &str = "(x: $T) -> $T {
    return $T() - x;
}";

const FLOAT_MOD: &str = "(x: $T, y: $T) -> $T {
    return x - y * floor(x / y);
}";

// Not %, which wgpu has made an instruction that Vulkan leaves undefined for negative operands.
const INT_REM: &str = "(x: $T, y: $T) -> $T {
    return x - y * (x / y);
}";

const INT_MOD: &str = "(x: $T, y: $T) -> $T {
    let rest = x - y * (x / y);
    return select(rest, rest + y, (rest != $T()) & ((rest ^ y) < $T()));
}";

// By the bits, since a driver may assume that floats are finite.
const IS_NAN: &str = "(x: $T) -> $B {
    return (bitcast<$U>(x) & $U(0x7fffffffu)) > $U(0x7f800000u);
}";

const IS_INF: &str = "(x: $T) -> $B {
    return (bitcast<$U>(x) & $U(0x7fffffffu)) == $U(0x7f800000u);
}";

const ADD_CARRY: &str = "(x: $T, y: $T) -> $R {
    return $R(x + y, $T(x + y < x));
}";

const SUBTRACT_BORROW: &str = "(x: $T, y: $T) -> $R {
    return $R(x - y, $T(x < y));
}";

// Long multiplication of 16-bit halves. Read as unsigned, a negative factor is 2^32 too large,
// which adds the other factor to the high word.
const MULTIPLY_EXTENDED: &str = "(x: $T, y: $T) -> $R {
    let half = $U(16u);
    let mask = $U(0xffffu);
    let a = $U(x);
    let b = $U(y);
    let first = (a >> half) * (b & mask) + (((a & mask) * (b & mask)) >> half);
    let second = (a & mask) * (b >> half) + (first & mask);
    let high = $T((a >> half) * (b >> half) + (first >> half) + (second >> half));
    return $R(x * y, high - select($T(), y, x < $T()) - select($T(), x, y < $T()));
}";

const FREXP: &str = "(x: $T) -> $R {
    let parts = frexp(x);
    return $R(parts.fract, parts.exp);
}";

const INVERSE_2: &str = "(m: $T) -> $T {
    return $T(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0f / determinant(m));
}";

const INVERSE_3: &str = "(m: $T) -> $T {
    let rows = $T(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(rows) * (1.0f / dot(m[0], rows[0]));
}";

// The cofactors, from the 2 x 2 minors of the first two columns and of the last two.
const INVERSE_4: &str = "(m: $T) -> $T {
    let s = cross(m[0].xyz, m[1].xyz);
    let t = cross(m[2].xyz, m[3].xyz);
    let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    let rows = $T(
        vec4f(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
        vec4f(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
        vec4f(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
        vec4f(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)),
    );
    return transpose(rows) * (1.0f / (dot(s, v) + dot(t, u)));
}";

const NORMALIZE: &str = "(x: f32) -> f32 {
    return sign(x);
}";

const REFLECT: &str = "(incident: f32, normal: f32) -> f32 {
    return incident - 2.0f * normal * incident * normal;
}";

const FACE_FORWARD: &str = "(normal: f32, incident: f32, reference: f32) -> f32 {
    return select(-normal, normal, reference * incident < 0.0f);
}";

const REFRACT: &str = "(incident: f32, normal: f32, ratio: f32) -> f32 {
    return refract(vec2f(incident, 0.0f), vec2f(normal, 0.0f), ratio).x;
}";

const FLOAT_FROM_BITS: &str = "(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}";

// WGSL lets a driver rearrange arithmetic, which turns the error of a sum into zero. It can't
// rearrange across a change of the bits that it knows nothing of.
const EXACT: &str = "(x: $T) -> $T {
    return bitcast<$T>(bitcast<$U>(x) ^ $U(clsl_zero));
}";

impl Printer<'_> {
    /// The name of the function for `op`, from a `subject` to a `result`.
    pub(super) fn polyfill(&mut self, op: Op, subject: Type, result: Type) -> String {
        let made;
        let text = match (op, result) {
            (
                Op::Divide | Op::Mod | Op::Rem,
                Type::Vector(scalar @ (Scalar::Int | Scalar::Uint), width),
            ) => {
                made = self.division_by_component(op, scalar, width.into());
                &made
            }
            (Op::Negate, _) => NEGATE,
            (Op::Mod, _) if subject.scalar() == Some(Scalar::Float) => FLOAT_MOD,
            (Op::Mod, _) => INT_MOD,
            (Op::Rem, _) => INT_REM,
            (Op::IsNan, _) => IS_NAN,
            (Op::IsInf, _) => IS_INF,
            (Op::AddCarry, _) => ADD_CARRY,
            (Op::SubtractBorrow, _) => SUBTRACT_BORROW,
            (Op::MultiplyExtended, _) => MULTIPLY_EXTENDED,
            (Op::Frexp, _) => FREXP,
            (Op::Inverse, Type::Matrix { columns: 2, .. }) => INVERSE_2,
            (Op::Inverse, Type::Matrix { columns: 3, .. }) => INVERSE_3,
            (Op::Inverse, _) => INVERSE_4,
            (Op::Normalize, _) => NORMALIZE,
            (Op::Reflect, _) => REFLECT,
            (Op::FaceForward, _) => FACE_FORWARD,
            (Op::Refract, _) => REFRACT,
            (Op::OuterProduct, Type::Matrix { columns, .. }) => {
                let each = (0..columns.into()).map(|at| format!("x * y{}", swizzle(&[at])));
                let each = each.collect::<Vec<_>>().join(", ");
                made = format!("(x: $T, y: vec{columns}f) -> $R {{\n    return $R({each});\n}}");
                &made
            }
            _ => unreachable!("{op} has a spelling of its own, or is refused"),
        };
        self.declare_polyfill(op.name(), text, subject, result)
    }

    /// NVIDIA's driver can give wrong components for an integer vector divided by a constant.
    fn division_by_component(&mut self, op: Op, scalar: Scalar, width: u32) -> String {
        let ty = Type::shaped(scalar, 1);
        let divide = |at| {
            let [x, y] = ["x", "y"].map(|name| format!("{name}{}", swizzle(&[at])));
            match (op, scalar) {
                (Op::Divide, _) => format!("{x} / {y}"),
                (_, Scalar::Uint) => format!("{x} % {y}"),
                _ => format!("{}({x}, {y})", self.polyfill(op, ty, ty)),
            }
        };
        let each: Vec<_> = (0..width).map(divide).collect();
        format!("(x: $T, y: $T) -> $T {{\n    return $T({});\n}}", each.join(", "))
    }

    fn declare_polyfill(&mut self, name: &str, text: &str, subject: Type, result: Type) -> String {
        let width = subject.shape().map_or(1, |(_, width)| width);
        let shaped = |scalar| numeric_type(Type::shaped(scalar, width));
        let subject = numeric_type(subject);
        let text = (text.replace("$T", &subject).replace("$R", &self.ty(result)))
            .replace("$U", &shaped(Scalar::Uint))
            .replace("$B", &shaped(Scalar::Bool));
        let name = format!("clsl_{}_{subject}", name.replace('-', "_"));
        self.text.define(Section::Functions, "fn ", &name, &text)
    }

    /// An infinity or a NaN, which no constant expression may give.
    pub(super) fn float_from_bits(&mut self, bits: u64) -> Expression {
        let name = self.declare_polyfill("float-from", FLOAT_FROM_BITS, Type::UINT, Type::FLOAT);
        Expression::call_declared(&name, &[Expression::literal(format!("{bits:#x}u"))])
    }

    /// `value`, a `ty`, kept from being fused with what uses it.
    pub(super) fn exact(&mut self, value: Expression, ty: Type) -> Expression {
        let name = self.declare_exact(ty);
        Expression::call_declared(&name, &[value])
    }

    fn declare_exact(&mut self, ty: Type) -> String {
        if let Type::Matrix { scalar, columns, rows } = ty {
            let of_column = self.declare_exact(Type::Vector(scalar, rows));
            let each: Vec<_> = (0..columns).map(|at| format!("{of_column}(m[{at}])")).collect();
            let text = format!("(m: $T) -> $T {{\n    return $T({});\n}}", each.join(", "));
            return self.declare_polyfill("exact", &text, ty, ty);
        }
        if let Some(zero) = self.resources.zero {
            let (group, number) = (zero.group.index(), zero.number);
            let before = format!("@group({group}) @binding({number}) var<uniform> ");
            self.text.declare_global(
                Identity::Binding(group, number),
                &before,
                "clsl_zero",
                ": u32;",
            );
        }
        self.declare_polyfill("exact", EXACT, ty, ty)
    }
}
