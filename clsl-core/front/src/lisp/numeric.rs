//! Lisp's functions of reals. Macro bodies call them, and the checker computes with them where
//! every argument is written, so the two agree.

use std::cmp::Ordering;

use base::syntax::{ArithmeticError, Real, Rounding};

/// What a function gives.
pub enum Answer {
    Reals(Vec<Real>),
    Truth(bool),
}

/// Why it gives nothing.
pub enum Fault {
    Arithmetic(ArithmeticError),
    /// The arguments are too many, too few, of the wrong kind, or have no real result.
    Domain,
}

impl From<ArithmeticError> for Fault {
    fn from(error: ArithmeticError) -> Self {
        Self::Arithmetic(error)
    }
}

type Outcome = Result<Answer, Fault>;

pub type Function = fn(&[Real]) -> Outcome;

/// The function called `name`.
pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "+" => |a| reduce(a, 0, Real::plus),
        "*" => |a| reduce(a, 1, Real::times),
        "-" => {
            |a| if let [only] = a { one(only.negated()) } else { reduce_from_first(a, Real::minus) }
        }
        "/" => |a| {
            if let [only] = a {
                one(Real::from(1).over(*only)?)
            } else {
                reduce_from_first(a, Real::over)
            }
        },
        "1+" => |a| one(only(a)?.plus(1.into())?),
        "1-" => |a| one(only(a)?.minus(1.into())?),
        "min" => {
            |a| reduce_from_first(a, |a, b| Ok(a.unified(b)[usize::from(b.compare(a).is_lt())]))
        }
        "max" => {
            |a| reduce_from_first(a, |a, b| Ok(a.unified(b)[usize::from(b.compare(a).is_gt())]))
        }
        "abs" => |a| one(only(a)?.abs()),
        "signum" => |a| {
            one(if only(a)?.sign().is_eq() {
                a[0]
            } else {
                Real::from(a[0].sign() as i128).unified(a[0])[0]
            })
        },
        "floor" => |a| whole(divide(a, Rounding::Floor)?),
        "ceiling" => |a| whole(divide(a, Rounding::Ceiling)?),
        "truncate" => |a| whole(divide(a, Rounding::Truncate)?),
        "round" => |a| whole(divide(a, Rounding::Round)?),
        "ffloor" => |a| floated(a, Rounding::Floor),
        "fceiling" => |a| floated(a, Rounding::Ceiling),
        "ftruncate" => |a| floated(a, Rounding::Truncate),
        "fround" => |a| floated(a, Rounding::Round),
        "mod" => |a| one(divide(&two(a)?, Rounding::Floor)?.1),
        "rem" => |a| one(divide(&two(a)?, Rounding::Truncate)?.1),
        "float" => float,
        "expt" => expt,
        "isqrt" => |a| one(integer(only(a)?)?.checked_isqrt().ok_or(Fault::Domain)?.into()),
        "sqrt" => |a| irrational(a, f64::sqrt),
        "exp" => |a| irrational(a, f64::exp),
        "log" => |a| {
            if a.len() == 2 {
                irrational_of_two(a, |x, base| x.log2() / base.log2())
            } else {
                irrational(a, f64::ln)
            }
        },
        "sin" => |a| irrational(a, f64::sin),
        "cos" => |a| irrational(a, f64::cos),
        "tan" => |a| irrational(a, f64::tan),
        "asin" => |a| irrational(a, f64::asin),
        "acos" => |a| irrational(a, f64::acos),
        "atan" => |a| {
            if a.len() == 2 { irrational_of_two(a, f64::atan2) } else { irrational(a, f64::atan) }
        },
        "sinh" => |a| irrational(a, f64::sinh),
        "cosh" => |a| irrational(a, f64::cosh),
        "tanh" => |a| irrational(a, f64::tanh),
        "asinh" => |a| irrational(a, f64::asinh),
        "acosh" => |a| irrational(a, f64::acosh),
        "atanh" => |a| irrational(a, f64::atanh),
        "=" => |a| neighbours(a, Ordering::is_eq),
        "<" => |a| neighbours(a, Ordering::is_lt),
        "<=" => |a| neighbours(a, Ordering::is_le),
        ">" => |a| neighbours(a, Ordering::is_gt),
        ">=" => |a| neighbours(a, Ordering::is_ge),
        "/=" => distinct,
        "zerop" => |a| Ok(Answer::Truth(only(a)?.sign().is_eq())),
        "plusp" => |a| Ok(Answer::Truth(only(a)?.sign().is_gt())),
        "minusp" => |a| Ok(Answer::Truth(only(a)?.sign().is_lt())),
        "evenp" => |a| Ok(Answer::Truth(integer(only(a)?)? % 2 == 0)),
        "oddp" => |a| Ok(Answer::Truth(integer(only(a)?)? % 2 != 0)),
        "logand" => |a| bits(a, -1, |a, b| a & b),
        "logior" => |a| bits(a, 0, |a, b| a | b),
        "logxor" => |a| bits(a, 0, |a, b| a ^ b),
        "logeqv" => |a| bits(a, -1, |a, b| !(a ^ b)),
        "lognand" => |a| bits_of_two(a, |a, b| !(a & b)),
        "lognor" => |a| bits_of_two(a, |a, b| !(a | b)),
        "logandc1" => |a| bits_of_two(a, |a, b| !a & b),
        "logandc2" => |a| bits_of_two(a, |a, b| a & !b),
        "logorc1" => |a| bits_of_two(a, |a, b| !a | b),
        "logorc2" => |a| bits_of_two(a, |a, b| a | !b),
        "lognot" => |a| one((!integer(only(a)?)?).into()),
        "logcount" => |a| one(i128::from(magnitude_bits(only(a)?)?.count_ones()).into()),
        "integer-length" => {
            |a| one(i128::from(i128::BITS - magnitude_bits(only(a)?)?.leading_zeros()).into())
        }
        "logbitp" => |a| match integers(a)? {
            [index, n] if index >= 0 => Ok(Answer::Truth(n >> index.min(127) & 1 == 1)),
            _ => Err(Fault::Domain),
        },
        "logtest" => |a| integers(a).map(|[a, b]| Answer::Truth(a & b != 0)),
        "ash" => |a| match integers(a)? {
            [n, count] if count <= 0 || n == 0 => one((n >> count.unsigned_abs().min(127)).into()),
            [n, count] => one(Real::from(2).power(count)?.times(n.into())?),
        },
        "gcd" => |a| bits(a, 0, gcd),
        "lcm" => |a| {
            let step = |least: Real, &next: &Real| {
                let [a, b] = integers(&[least, next])?;
                Ok::<_, Fault>(Real::from(a / gcd(a, b).max(1)).times(next)?.abs())
            };
            one(a.iter().try_fold(1.into(), step)?)
        },
        "numerator" => |a| {
            if let Real::Rational(ratio) = only(a)? {
                one(ratio.numerator().into())
            } else {
                Err(Fault::Domain)
            }
        },
        "denominator" => |a| {
            if let Real::Rational(ratio) = only(a)? {
                one(ratio.denominator().into())
            } else {
                Err(Fault::Domain)
            }
        },
        "rational" => |a| one(Real::Rational(only(a)?.exact().ok_or(ArithmeticError::Overflow)?)),
        _ => return None,
    })
}

/// The function called `name` that takes a byte specifier, as its size and then its position.
pub fn find_of_bytes(name: &str) -> Option<Function> {
    Some(match name {
        "ldb" => |a| field(a).and_then(|(mask, position, n)| one(((n & mask) >> position).into())),
        "ldb-test" => |a| field(a).map(|(mask, _, n)| Answer::Truth(n & mask != 0)),
        "mask-field" => |a| field(a).and_then(|(mask, _, n)| one((n & mask).into())),
        "dpb" => |a| {
            field(&a[1..]).and_then(|(mask, position, n)| {
                one((n & !mask | integer(a[0])? << position & mask).into())
            })
        },
        "deposit-field" => |a| {
            field(&a[1..]).and_then(|(mask, _, n)| one((n & !mask | integer(a[0])? & mask).into()))
        },
        _ => return None,
    })
}

/// The mask and the position of a byte that 128 bits hold, and the integer after it.
fn field(arguments: &[Real]) -> Result<(i128, i128, i128), Fault> {
    let [size, position, n] = *arguments else { return Err(Fault::Domain) };
    let [size, position] = integers(&[size, position])?;
    if !(0..64).contains(&size) || !(0..64).contains(&position) {
        return Err(Fault::Domain);
    }
    Ok((((1 << size) - 1) << position, position, integer(n)?))
}

/// Lisp's constants that are numbers.
pub const CONSTANTS: &[(&str, Real)] = &[
    ("pi", Real::Double(std::f64::consts::PI)),
    ("most-positive-single-float", Real::Single(f32::MAX)),
    ("most-negative-single-float", Real::Single(f32::MIN)),
    ("least-positive-normalized-single-float", Real::Single(f32::MIN_POSITIVE)),
    ("single-float-epsilon", Real::Single((f32::EPSILON / 2.0).next_up())),
    ("most-positive-double-float", Real::Double(f64::MAX)),
    ("most-negative-double-float", Real::Double(f64::MIN)),
    ("least-positive-normalized-double-float", Real::Double(f64::MIN_POSITIVE)),
    ("double-float-epsilon", Real::Double((f64::EPSILON / 2.0).next_up())),
];

/// The constant called `name`.
pub fn constant(name: &str) -> Option<Real> {
    CONSTANTS.iter().find(|(each, _)| *each == name).map(|&(_, value)| value)
}

/// Lisp's constant called `name`, or one of clsl's own, whose name a program may take for itself.
pub fn any_constant(name: &str) -> Option<Real> {
    OWN_CONSTANTS.iter().chain(CONSTANTS).find(|(each, _)| *each == name).map(|&(_, value)| value)
}

/// The names that [`any_constant`] knows.
pub fn constant_names() -> impl Iterator<Item = &'static str> {
    OWN_CONSTANTS.iter().chain(CONSTANTS).map(|&(name, _)| name)
}

const OWN_CONSTANTS: &[(&str, Real)] =
    &[("+pi+", Real::Single(std::f32::consts::PI)), ("+tau+", Real::Single(std::f32::consts::TAU))];

fn one(real: Real) -> Outcome {
    Ok(Answer::Reals(vec![real]))
}

fn only(arguments: &[Real]) -> Result<Real, Fault> {
    if let [only] = arguments { Ok(*only) } else { Err(Fault::Domain) }
}

fn two(arguments: &[Real]) -> Result<[Real; 2], Fault> {
    arguments.try_into().map_err(|_| Fault::Domain)
}

fn integer(real: Real) -> Result<i128, Fault> {
    real.integer().ok_or(Fault::Domain)
}

fn integers(arguments: &[Real]) -> Result<[i128; 2], Fault> {
    let [a, b] = two(arguments)?;
    Ok([integer(a)?, integer(b)?])
}

type Step = fn(Real, Real) -> Result<Real, ArithmeticError>;

fn reduce(arguments: &[Real], identity: i128, step: Step) -> Outcome {
    if arguments.is_empty() { one(identity.into()) } else { reduce_from_first(arguments, step) }
}

fn reduce_from_first(arguments: &[Real], step: Step) -> Outcome {
    let (first, rest) = arguments.split_first().ok_or(Fault::Domain)?;
    one(rest.iter().try_fold(*first, |result, next| step(result, *next))?)
}

fn divide(arguments: &[Real], rounding: Rounding) -> Result<(i128, Real), Fault> {
    let [number, divisor] =
        if let [number] = arguments { [*number, 1.into()] } else { two(arguments)? };
    // A float's quotient may need more than 128 bits, which is no mistake in shader code.
    number.divide(divisor, rounding).map_err(|error| match error {
        ArithmeticError::Overflow if !number.unified(divisor)[0].is_rational() => Fault::Domain,
        other => other.into(),
    })
}

fn whole((quotient, remainder): (i128, Real)) -> Outcome {
    Ok(Answer::Reals(vec![quotient.into(), remainder]))
}

/// A quotient of zero has the sign that the division gave it.
fn floated(arguments: &[Real], rounding: Rounding) -> Outcome {
    let (quotient, remainder) = divide(arguments, rounding)?;
    let sign: f64 = arguments.iter().map(|real| real.to_f64().signum()).product();
    Ok(Answer::Reals(vec![remainder.float_like((quotient as f64).copysign(sign))?, remainder]))
}

fn float(arguments: &[Real]) -> Outcome {
    match *arguments {
        [number @ Real::Double(_)] | [number, Real::Double(_)] => {
            one(Real::Double(number.to_f64()))
        }
        [number] | [number, Real::Single(_)] => {
            one(Real::Single(0.0).float_like(number.to_f32().into())?)
        }
        _ => Err(Fault::Domain),
    }
}

fn expt(arguments: &[Real]) -> Outcome {
    let [base, power] = two(arguments)?;
    match power.integer() {
        Some(power) => one(base.power(power)?),
        None => irrational_of_two(arguments, f64::powf),
    }
}

fn irrational(arguments: &[Real], function: fn(f64) -> f64) -> Outcome {
    let number = only(arguments)?;
    one(number.float_like(function(number.to_f64())).map_err(|_| Fault::Domain)?)
}

fn irrational_of_two(arguments: &[Real], function: fn(f64, f64) -> f64) -> Outcome {
    let [a, b] = two(arguments)?;
    one(a.unified(b)[0].float_like(function(a.to_f64(), b.to_f64())).map_err(|_| Fault::Domain)?)
}

fn neighbours(arguments: &[Real], holds: fn(Ordering) -> bool) -> Outcome {
    arguments.first().ok_or(Fault::Domain)?;
    Ok(Answer::Truth(arguments.windows(2).all(|pair| holds(pair[0].compare(pair[1])))))
}

fn distinct(arguments: &[Real]) -> Outcome {
    let mut sorted = arguments.to_vec();
    sorted.sort_by(|a, b| a.compare(*b));
    neighbours(&sorted, Ordering::is_ne)
}

fn bits(arguments: &[Real], identity: i128, step: fn(i128, i128) -> i128) -> Outcome {
    one(arguments
        .iter()
        .try_fold(identity, |result, next| integer(*next).map(|next| step(result, next)))?
        .into())
}

fn bits_of_two(arguments: &[Real], step: fn(i128, i128) -> i128) -> Outcome {
    integers(arguments).and_then(|[a, b]| one(step(a, b).into()))
}

/// The bits that differ from the sign.
fn magnitude_bits(real: Real) -> Result<i128, Fault> {
    integer(real).map(|n| if n < 0 { !n } else { n })
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.saturating_abs() } else { gcd(b, a.wrapping_rem(b)) }
}
