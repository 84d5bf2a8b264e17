//! How a number is stored in few bits: in a texel, a vertex attribute or a packed word.

/// How one channel of a texel or a vertex attribute is encoded.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// A signed float of 32 or 16 bits, or an unsigned float of 11 or 10 bits.
    Float,
    Unorm,
    Snorm,
    Int,
    Uint,
}

impl Channel {
    /// Encodes the `bits` of a 32-bit shader value as a field of `size` bits. A float is rounded to
    /// the nearest value, with ties to even. An integer keeps its low bits.
    #[inline]
    pub const fn encode(self, size: u32, bits: u32) -> u32 {
        let (value, mask) = (f32::from_bits(bits), u32::MAX >> (32 - size));
        mask & match self {
            Self::Float if size < 32 => narrow(value, size),
            Self::Unorm => nearest((value.clamp(0.0, 1.0) * mask as f32) as f64) as u32,
            Self::Snorm => {
                nearest((value.clamp(-1.0, 1.0) * (mask / 2) as f32) as f64) as i32 as u32
            }
            _ => bits,
        }
    }

    /// Decodes a `field` of `size` bits to the bits of the 32-bit value that a shader reads.
    #[inline]
    pub const fn decode(self, size: u32, field: u32) -> u32 {
        let (signed, mask) =
            ((field << (32 - size)) as i32 >> (32 - size), u32::MAX >> (32 - size));
        match self {
            Self::Float if size < 32 => widen(field, size).to_bits(),
            Self::Unorm => (field as f32 / mask as f32).to_bits(),
            Self::Snorm => (signed as f32 / (mask / 2) as f32).max(-1.0).to_bits(),
            Self::Int => signed as u32,
            _ => field,
        }
    }
}

/// The bits of a small float's fraction. Its exponent has five, and only a half has a sign.
const fn fraction_bits(size: u32) -> u32 {
    if size == 16 { 10 } else { size - 5 }
}

const fn narrow(value: f32, size: u32) -> u32 {
    let fraction = fraction_bits(size);
    let infinity = 31 << fraction;
    if value.is_nan() {
        return infinity | 1 << (fraction - 1);
    }
    if size < 16 && value.is_sign_negative() {
        return 0;
    }
    let exponent = match (value.to_bits() >> 23 & 0xff) as i32 - 127 {
        ..-14 => -14,
        17.. => 16,
        exponent => exponent,
    };
    let units = nearest(value.abs() as f64 * power_of_two(fraction as i32 - exponent));
    // The leading 1 of a normal number carries into the exponent, which is why that is one low.
    let magnitude = (((exponent + 14) as u32) << fraction).saturating_add(units as u32);
    value.to_bits() >> 31 << 15 | if magnitude < infinity { magnitude } else { infinity }
}

const fn widen(field: u32, size: u32) -> f32 {
    let fraction = fraction_bits(size);
    let (exponent, units) = ((field >> fraction & 31) as i32, field & ((1 << fraction) - 1));
    let unit = power_of_two(exponent - 15 - fraction as i32);
    let magnitude = match exponent {
        0 => (units as f64 * 2.0 * unit) as f32,
        31 if units == 0 => f32::INFINITY,
        31 => f32::NAN,
        _ => ((units | 1 << fraction) as f64 * unit) as f32,
    };
    if field >> 15 == 1 { -magnitude } else { magnitude }
}

const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// The nearest whole number, the even one for a half. Adding so much leaves no bit for a fraction.
pub(crate) const fn nearest(number: f64) -> f64 {
    const LARGE: f64 = (3u64 << 51) as f64;
    number + LARGE - LARGE
}
