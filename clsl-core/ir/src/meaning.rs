//! What the operations that work component by component compute. The builder folds by these
//! definitions and the executor runs by them.
//!
//! Basic arithmetic is IEEE's. A transcendental function is computed in `f64` and rounded once.

use super::{Literal, Op, Scalar};

/// The bits of one scalar, extended with zeros, as [`Literal::bits`] gives them.
pub type Bits = u64;

/// One component of a result, from those of up to three operands; `None` where it is undefined.
pub type Component = fn(Bits, Bits, Bits) -> Option<Bits>;

/// A Rust type that stands for a [`Scalar`].
pub trait Cell: Copy {
    /// The value of these bits.
    fn read(bits: Bits) -> Self;
    /// The bits of this value.
    fn bits(self) -> Bits;
}

macro_rules! cells {
    ($($ty:ty: |$bits:ident| $read:expr, |$value:ident| $write:expr;)+) => {$(
        impl Cell for $ty {
            #[inline(always)]
            fn read($bits: Bits) -> Self {
                $read
            }

            #[inline(always)]
            fn bits(self) -> Bits {
                let $value = self;
                $write
            }
        }
    )+};
}

cells! {
    bool: |bits| bits != 0, |value| value as Bits;
    i32: |bits| bits as i32, |value| value as u32 as Bits;
    u32: |bits| bits as u32, |value| value as Bits;
    f32: |bits| f32::from_bits(bits as u32), |value| value.to_bits() as Bits;
    f64: |bits| f64::from_bits(bits), |value| value.to_bits();
}

/// A [`Component`] of operands of type `$ty`. Its body may give up with `?`.
macro_rules! of {
    ($ty:ty, |$a:ident| $body:expr) => {
        of!($ty, |$a, _b, _c| $body)
    };
    ($ty:ty, |$a:ident, $b:ident| $body:expr) => {
        of!($ty, |$a, $b, _c| $body)
    };
    ($ty:ty, |$a:ident, $b:ident, $c:ident| $body:expr) => {
        |a, b, c| {
            let ($a, $b, $c) = (<$ty>::read(a), <$ty>::read(b), <$ty>::read(c));
            Some(Cell::bits($body))
        }
    };
}

macro_rules! comparisons {
    ($ty:ty, $op:expr) => {
        match $op {
            Op::Equal => of!($ty, |a, b| a == b),
            Op::NotEqual => of!($ty, |a, b| a != b),
            Op::Less => of!($ty, |a, b| a < b),
            Op::LessEqual => of!($ty, |a, b| a <= b),
            Op::Greater => of!($ty, |a, b| a > b),
            Op::GreaterEqual => of!($ty, |a, b| a >= b),
            _ => return None,
        }
    };
}

macro_rules! integers {
    ($ty:ty, $op:expr) => {
        match $op {
            Op::Add | Op::AtomicAdd => of!($ty, |a, b| a.wrapping_add(b)),
            Op::Subtract | Op::AtomicSubtract => of!($ty, |a, b| a.wrapping_sub(b)),
            Op::Multiply => of!($ty, |a, b| a.wrapping_mul(b)),
            Op::Divide => of!($ty, |a, b| a.checked_div(b)?),
            Op::Rem | Op::Mod => of!($ty, |a, b| a.checked_rem(b)?),
            Op::Negate => of!($ty, |a| a.wrapping_neg()),
            Op::Logand | Op::AtomicAnd => of!($ty, |a, b| a & b),
            Op::Logior | Op::AtomicOr => of!($ty, |a, b| a | b),
            Op::Logxor | Op::AtomicXor => of!($ty, |a, b| a ^ b),
            Op::Lognot => of!($ty, |a| !a),
            Op::ShiftLeft => of!($ty, |a, count| a.checked_shl(count as u32)?),
            Op::ShiftRight => of!($ty, |a, count| a.checked_shr(count as u32)?),
            Op::BitCount => of!($ty, |a| a.count_ones()),
            Op::FindMsb => of!($ty, |a| 31 - a.leading_zeros() as i32),
            Op::FindLsb => of!($ty, |a| if a == 0 { u32::MAX } else { a.trailing_zeros() }),
            Op::BitReverse => of!($ty, |a| a.reverse_bits()),
            Op::Min | Op::AtomicMin => of!($ty, |a, b| a.min(b)),
            Op::Max | Op::AtomicMax => of!($ty, |a, b| a.max(b)),
            Op::Clamp => of!($ty, |x, low, high| x.max(low).min(high)),
            Op::AtomicLoad => of!($ty, |old| old),
            Op::AtomicExchange | Op::AtomicStore => of!($ty, |_old, new| new),
            Op::AtomicCompareExchange => {
                of!($ty, |old, expected, new| if old == expected { new } else { old })
            }
            op => comparisons!($ty, op),
        }
    };
}

macro_rules! floats {
    ($ty:ty, $op:expr) => {
        match $op {
            Op::Add => of!($ty, |a, b| a + b),
            Op::Subtract => of!($ty, |a, b| a - b),
            Op::Multiply | Op::VectorTimesScalar | Op::MatrixTimesScalar => of!($ty, |a, b| a * b),
            Op::Divide => of!($ty, |a, b| a / b),
            // Both Lisp and Vulkan define these by a rounded quotient, not as IEEE's remainder.
            Op::Mod => of!($ty, |a, b| a - b * (a / b).floor()),
            Op::Rem => of!($ty, |a, b| a - b * (a / b).trunc()),
            Op::Negate => of!($ty, |a| -a),
            Op::Abs => of!($ty, |a| a.abs()),
            Op::Floor => of!($ty, |a| a.floor()),
            Op::Ceiling => of!($ty, |a| a.ceil()),
            Op::Truncate => of!($ty, |a| a.trunc()),
            Op::Round => of!($ty, |a| a.round_ties_even()),
            Op::Sqrt => of!($ty, |a| a.sqrt()),
            Op::InverseSqrt => of!($ty, |a| (1.0 / f64::from(a).sqrt()) as $ty),
            Op::Fma => of!($ty, |a, b, c| a.mul_add(b, c)),
            Op::Mix => of!($ty, |x, y, share| x * (1.0 - share) + y * share),
            Op::Smoothstep => of!($ty, |low, high, x| {
                let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            }),
            Op::Sign => of!($ty, |a| if a == 0.0 { a } else { a.signum() }),
            Op::IsNan => of!($ty, |a| a.is_nan()),
            Op::IsInf => of!($ty, |a| a.is_infinite()),
            Op::Min => of!($ty, |a, b| least(a, b)),
            Op::Max => of!($ty, |a, b| greatest(a, b)),
            Op::Clamp => of!($ty, |x, low, high| least(greatest(x, low), high)),
            op => comparisons!($ty, op),
        }
    };
}

/// Of two zeros this gives the first, where Rust's `min` may give either. A NaN yields to a number.
fn least<T: PartialOrd>(a: T, b: T) -> T {
    if b < a || a.partial_cmp(&a).is_none() { b } else { a }
}

/// The counterpart of [`least`].
fn greatest<T: PartialOrd>(a: T, b: T) -> T {
    if b > a || a.partial_cmp(&a).is_none() { b } else { a }
}

/// What `op` computes of components of type `scalar`, if it works component by component. Of an
/// atomic operation: what it stores, from what was held and its values.
pub fn componentwise(op: Op, scalar: Scalar) -> Option<Component> {
    Some(match (scalar, op) {
        (Scalar::Bool, Op::And | Op::All) => of!(bool, |a, b| a & b),
        (Scalar::Bool, Op::Or | Op::Any) => of!(bool, |a, b| a | b),
        (Scalar::Bool, Op::Not) => of!(bool, |a| !a),
        (Scalar::Bool, Op::Equal) => of!(bool, |a, b| a == b),
        (Scalar::Bool, Op::NotEqual) => of!(bool, |a, b| a != b),
        (Scalar::Bool, _) => return None,
        (Scalar::Int, Op::Mod) => of!(i32, |a, b| match a.checked_rem(b)? {
            remainder if remainder != 0 && (remainder ^ b) < 0 => remainder + b,
            remainder => remainder,
        }),
        (Scalar::Int, Op::Abs) => of!(i32, |a| a.wrapping_abs()),
        (Scalar::Int, Op::Sign) => of!(i32, |a| a.signum()),
        (Scalar::Int, Op::FindMsb) => of!(i32, |a| 31 - (a ^ (a >> 31)).leading_zeros() as i32),
        (Scalar::Int, _) => integers!(i32, op),
        (Scalar::Uint, _) => integers!(u32, op),
        (Scalar::Float, _) => match transcendental(op) {
            Some(function) => function,
            None => floats!(f32, op),
        },
        (Scalar::Double, _) => floats!(f64, op),
    })
}

fn transcendental(op: Op) -> Option<Component> {
    macro_rules! rounded {
        ($function:ident) => {
            of!(f32, |a| f64::from(a).$function() as f32)
        };
    }
    Some(match op {
        Op::Exp => rounded!(exp),
        Op::Exp2 => rounded!(exp2),
        Op::Log => rounded!(ln),
        Op::Log2 => rounded!(log2),
        Op::Sin => rounded!(sin),
        Op::Cos => rounded!(cos),
        Op::Tan => rounded!(tan),
        Op::Asin => rounded!(asin),
        Op::Acos => rounded!(acos),
        Op::Atan => rounded!(atan),
        Op::Sinh => rounded!(sinh),
        Op::Cosh => rounded!(cosh),
        Op::Tanh => rounded!(tanh),
        Op::Asinh => rounded!(asinh),
        Op::Acosh => rounded!(acosh),
        Op::Atanh => rounded!(atanh),
        Op::Power => of!(f32, |a, b| f64::from(a).powf(b.into()) as f32),
        Op::Atan2 => of!(f32, |y, x| f64::from(y).atan2(x.into()) as f32),
        _ => return None,
    })
}

/// What `:convert` computes. A float that an integer can't hold, once truncated, is undefined.
pub fn conversion(from: Scalar, to: Scalar) -> Component {
    fn int(x: f64) -> Option<i32> {
        (x > -2_147_483_649.0 && x < 2_147_483_648.0).then_some(x as i32)
    }
    fn uint(x: f64) -> Option<u32> {
        (x > -1.0 && x < 4_294_967_296.0).then_some(x as u32)
    }
    match (from, to) {
        (Scalar::Int, Scalar::Float) => of!(i32, |a| a as f32),
        (Scalar::Int, Scalar::Double) => of!(i32, |a| f64::from(a)),
        (Scalar::Uint, Scalar::Float) => of!(u32, |a| a as f32),
        (Scalar::Uint, Scalar::Double) => of!(u32, |a| f64::from(a)),
        (Scalar::Float, Scalar::Int) => of!(f32, |a| int(a.into())?),
        (Scalar::Float, Scalar::Uint) => of!(f32, |a| uint(a.into())?),
        (Scalar::Float, Scalar::Double) => of!(f32, |a| f64::from(a)),
        (Scalar::Double, Scalar::Int) => of!(f64, |a| int(a)?),
        (Scalar::Double, Scalar::Uint) => of!(f64, |a| uint(a)?),
        (Scalar::Double, Scalar::Float) => of!(f64, |a| a as f32),
        _ => |bits, _, _| Some(bits),
    }
}

/// What `:bitcast` computes: the same words, of which a double has two, the low one first.
pub fn bitcast(from: Scalar, to: Scalar, components: &[Bits], result: &mut [Bits]) {
    for (index, cell) in result.iter_mut().enumerate() {
        *cell = match (from.size(), to.size()) {
            (8, 4) => components[index / 2] >> (index % 2 * 32) & 0xffff_ffff,
            (4, 8) => components[2 * index] | components[2 * index + 1] << 32,
            _ => components[index],
        };
    }
}

/// The number that `literal` is. A double holds every one exactly.
pub fn number(literal: Literal) -> f64 {
    match literal {
        Literal::Bool(value) => u8::from(value).into(),
        Literal::Int(value) => value.into(),
        Literal::Uint(value) => value.into(),
        Literal::Float(value) => value.into(),
        Literal::Double(value) => value,
    }
}
