//! Prints literal numbers as SPIR-V assembly has them.

use super::Number;

/// How many digits a float is printed with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Digits {
    /// The fewest that read back as it.
    Fewest,
    /// As many as any float of its width may need, which is how `spirv-dis` names a constant.
    Enough,
}

pub(super) fn print(number: Number, bits: u64, digits: Digits) -> String {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    match (number, digits) {
        (Number::Unsigned(_), _) => bits.to_string(),
        (Number::Signed(33..), _) => (bits as i64).to_string(),
        (Number::Signed(_), _) => (bits as i32).to_string(),
        (Number::Float(32), _) if !single.is_normal() && single != 0.0 => hexadecimal(bits, 8, 23),
        (Number::Float(64), _) if !double.is_normal() && double != 0.0 => hexadecimal(bits, 11, 52),
        (Number::Float(32), Digits::Fewest) => general(&format!("{single:e}"), 9),
        (Number::Float(32), Digits::Enough) => general(&format!("{single:.8e}"), 9),
        (Number::Float(64), Digits::Fewest) => general(&format!("{double:e}"), 17),
        (Number::Float(64), Digits::Enough) => general(&format!("{double:.16e}"), 17),
        (Number::Float(_), _) => hexadecimal(bits, 5, 10),
    }
}

/// Lays Rust's `scientific` notation out as C's `%g` of this `precision` would.
fn general(scientific: &str, precision: i32) -> String {
    let (significand, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    let (sign, exponent) =
        (if significand.starts_with('-') { "-" } else { "" }, exponent.parse().unwrap_or(0));
    let digits = significand.replace(['-', '.'], "");
    let pointed = |digits: &str, whole: usize| {
        let padded = format!("{digits:0<whole$}");
        let text = format!("{sign}{}.{}", &padded[..whole], padded[whole..].trim_end_matches('0'));
        text.trim_end_matches('.').to_string()
    };
    match exponent {
        -4..0 => pointed(&("0".repeat(-exponent as usize) + &digits), 1),
        0.. if exponent < precision => pointed(&digits, exponent as usize + 1),
        _ => format!("{}e{exponent:+03}", pointed(&digits, 1)),
    }
}

/// A float with so many bits of exponent and of fraction, such as `0x1.8p+128`.
fn hexadecimal(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 { "-" } else { "" };
    let biased = (bits >> fraction_bits & ((1 << exponent_bits) - 1)) as i32;
    // The fraction, at the top of the word.
    let (mut fraction, mut exponent) =
        (bits << (64 - fraction_bits), biased - (1 << (exponent_bits - 1)) + 1);
    if biased == 0 {
        if fraction == 0 {
            return format!("{sign}0x0p+0");
        }
        exponent -= fraction.leading_zeros() as i32;
        fraction <<= fraction.leading_zeros() + 1;
    }
    let significand = format!("1.{fraction:016x}");
    format!("{sign}0x{}p{exponent:+}", significand.trim_end_matches('0').trim_end_matches('.'))
}
