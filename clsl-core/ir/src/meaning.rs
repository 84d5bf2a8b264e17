//! What the operations that work component by component compute. The builder folds by these
//! definitions and the executor runs by them.
//!
//! Basic arithmetic is IEEE's. A transcendental function is computed in `f64` and rounded once.

use clsl_runtime::packed::Float16;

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
    i64: |bits| bits as i64, |value| value as Bits;
    u64: |bits| bits, |value| value;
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

/// A half, held in a single. Rounding a single's sum, product, quotient or square root of halves
/// gives exactly the half's.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Half(f32);

impl Cell for Half {
    fn read(bits: Bits) -> Self {
        Self(Float16(bits as u16).get())
    }

    fn bits(self) -> Bits {
        Float16::new(self.0).0.into()
    }
}

/// What [`of`] is for halves, whose body computes a single.
macro_rules! of_halves {
    (|$($operand:ident),+| $body:expr) => {
        of!(Half, |$($operand),+| {
            $(let $operand = $operand.0;)+
            Half($body)
        })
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
            Op::ShiftLeft => of!($ty, |a, count| a.checked_shl(count.try_into().ok()?)?),
            Op::ShiftRight => of!($ty, |a, count| a.checked_shr(count.try_into().ok()?)?),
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

macro_rules! signed {
    ($ty:ty, $op:expr) => {
        match $op {
            Op::Mod => of!($ty, |a, b| match a.checked_rem(b)? {
                remainder if remainder != 0 && (remainder ^ b) < 0 => remainder + b,
                remainder => remainder,
            }),
            Op::Abs => of!($ty, |a| a.wrapping_abs()),
            Op::Sign => of!($ty, |a| a.signum()),
            op => integers!($ty, op),
        }
    };
}

macro_rules! floats {
    ($ty:ty, $op:expr) => {
        match $op {
            Op::AtomicLoad => of!($ty, |old| old),
            Op::AtomicExchange | Op::AtomicStore => of!($ty, |_old, new| new),
            Op::Add | Op::AtomicAdd => of!($ty, |a, b| a + b),
            Op::Subtract | Op::AtomicSubtract => of!($ty, |a, b| a - b),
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
            Op::Min | Op::AtomicMin => of!($ty, |a, b| least(a, b)),
            Op::Max | Op::AtomicMax => of!($ty, |a, b| greatest(a, b)),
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
        (Scalar::Int, Op::FindMsb) => of!(i32, |a| 31 - (a ^ (a >> 31)).leading_zeros() as i32),
        (Scalar::Int, _) => signed!(i32, op),
        (Scalar::Int64, _) => signed!(i64, op),
        (Scalar::Uint64, _) => integers!(u64, op),
        (Scalar::Half, _) => return halves(op),
        (Scalar::Uint, _) => integers!(u32, op),
        (Scalar::Float, _) => match transcendental(op) {
            Some(function) => function,
            None => floats!(f32, op),
        },
        (Scalar::Double, _) => floats!(f64, op),
    })
}

fn halves(op: Op) -> Option<Component> {
    fn rounded(number: f32) -> f32 {
        Float16::new(number).get()
    }
    Some(match op {
        Op::Add => of_halves!(|a, b| a + b),
        Op::Subtract => of_halves!(|a, b| a - b),
        Op::Multiply | Op::VectorTimesScalar => of_halves!(|a, b| a * b),
        Op::Divide => of_halves!(|a, b| a / b),
        Op::Mod => of_halves!(|a, b| a - rounded(b * rounded(a / b).floor())),
        Op::Rem => of_halves!(|a, b| a - rounded(b * rounded(a / b).trunc())),
        Op::Negate => of_halves!(|a| -a),
        Op::Abs => of_halves!(|a| a.abs()),
        Op::Sign => of_halves!(|a| if a == 0.0 { a } else { a.signum() }),
        Op::Min => of_halves!(|a, b| least(a, b)),
        Op::Max => of_halves!(|a, b| greatest(a, b)),
        Op::Clamp => of_halves!(|x, low, high| least(greatest(x, low), high)),
        op => comparisons!(Half, op),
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

/// What `:convert` computes. A float that an integer can't hold, once truncated, is undefined. An
/// integer keeps its low bits, and is extended by its own sign.
pub fn conversion(from: Scalar, to: Scalar) -> Component {
    fn whole<T: TryFrom<i128>>(x: f64) -> Option<T> {
        (!x.is_nan()).then(|| (x as i128).try_into().ok())?
    }
    macro_rules! of_integer {
        ($ty:ty) => {
            match to {
                Scalar::Bool => of!($ty, |a| a != 0),
                Scalar::Int | Scalar::Uint => of!($ty, |a| a as u32),
                Scalar::Int64 | Scalar::Uint64 => of!($ty, |a| a as u64),
                Scalar::Half => of!($ty, |a| Half(a as f32)),
                Scalar::Float => of!($ty, |a| a as f32),
                Scalar::Double => of!($ty, |a| a as f64),
            }
        };
    }
    macro_rules! of_float {
        ($ty:ty, |$a:ident| $double:expr) => {
            match to {
                Scalar::Bool => of!($ty, |$a| $double != 0.0),
                Scalar::Int => of!($ty, |$a| whole::<i32>($double)?),
                Scalar::Uint => of!($ty, |$a| whole::<u32>($double)?),
                Scalar::Int64 => of!($ty, |$a| whole::<i64>($double)?),
                Scalar::Uint64 => of!($ty, |$a| whole::<u64>($double)?),
                Scalar::Half => of!($ty, |$a| Literal::nearest(Scalar::Half, $double).bits()),
                Scalar::Float => of!($ty, |$a| $double as f32),
                Scalar::Double => of!($ty, |$a| $double),
            }
        };
    }
    match from {
        Scalar::Int => of_integer!(i32),
        Scalar::Bool | Scalar::Uint => of_integer!(u32),
        Scalar::Int64 => of_integer!(i64),
        Scalar::Uint64 => of_integer!(u64),
        Scalar::Half => of_float!(Half, |a| f64::from(a.0)),
        Scalar::Float => of_float!(f32, |a| f64::from(a)),
        Scalar::Double => of_float!(f64, |a| a),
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

/// The number that `literal` is. It is exact but for integers past 2^53.
pub fn number(literal: Literal) -> f64 {
    match literal {
        Literal::Bool(value) => u8::from(value).into(),
        Literal::Int(value) => value.into(),
        Literal::Uint(value) => value.into(),
        Literal::Float(value) => value.into(),
        Literal::Double(value) => value,
        Literal::Half(bits) => Float16(bits).get().into(),
        Literal::Int64(value) => value as f64,
        Literal::Uint64(value) => value as f64,
    }
}
