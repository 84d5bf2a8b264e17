//! The operations on `:float` and `:double` that work component by component.

macro_rules! of_either_width {
    ($T:ty) => {
        type Math = libm::Libm<$T>;

        /// From here up, every number is whole.
        const WHOLE: $T = (1u64 << (<$T>::MANTISSA_DIGITS - 1)) as $T;

        functions! {
            r#mod(a: $T, b: $T) -> $T = a - b * floor(a / b);
            rem(a: $T, b: $T) -> $T = a - b * truncate(a / b);
            abs(a: $T) -> $T = a.abs();
            sign(a: $T) -> $T = if a == 0.0 { a } else { a.signum() };
            // Rust's own `min` and `max` may give either of two zeros.
            min(a: $T, b: $T) -> $T = if b < a || a.is_nan() { b } else { a };
            max(a: $T, b: $T) -> $T = if b > a || a.is_nan() { b } else { a };
            clamp(x: $T, low: $T, high: $T) -> $T = min(max(x, low), high);
            // These have no branch and no call, so a loop of them can be vectorised.
            round(a: $T) -> $T =
                if a.abs() < WHOLE { (a.abs() + WHOLE - WHOLE).copysign(a) } else { a };
            floor(a: $T) -> $T = round(a) - if round(a) > a { 1.0 } else { 0.0 };
            ceiling(a: $T) -> $T = -floor(-a);
            truncate(a: $T) -> $T = floor(a.abs()).copysign(a);
            sqrt(a: $T) -> $T = Math::sqrt(a);
            inverse_sqrt(a: $T) -> $T = (1.0 / libm::sqrt(a.into())) as $T;
            fma(a: $T, b: $T, c: $T) -> $T = Math::fma(a, b, c);
            mix(x: $T, y: $T, share: $T) -> $T = x * (1.0 - share) + y * share;
            smoothstep(low: $T, high: $T, x: $T) -> $T = {
                let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            };
            frexp(a: $T) -> ($T, i32) = Math::frexp(a);
            is_nan(a: $T) -> bool = a.is_nan();
            is_inf(a: $T) -> bool = a.is_infinite();
        }
    };
}

pub mod float {
    use crate::Channel;

    of_either_width!(f32);

    pub use libm::{
        acosf as acos, acoshf as acosh, asinf as asin, asinhf as asinh, atan2f as atan2,
        atanf as atan, atanhf as atanh, cosf as cos, coshf as cosh, exp2f as exp2, expf as exp,
        log2f as log2, logf as log, powf as power, sincosf as sin_cos, sinf as sin, sinhf as sinh,
        tanf as tan, tanhf as tanh,
    };

    functions! {
        to_words(a: f32) -> [u32; 1] = [a.to_bits()];
        from_words(words: [u32; 1]) -> f32 = f32::from_bits(words[0]);
        pack_unorm_4x8(numbers: [f32; 4]) -> u32 = pack(Channel::Unorm, numbers);
        pack_snorm_4x8(numbers: [f32; 4]) -> u32 = pack(Channel::Snorm, numbers);
        pack_unorm_2x16(numbers: [f32; 2]) -> u32 = pack(Channel::Unorm, numbers);
        pack_snorm_2x16(numbers: [f32; 2]) -> u32 = pack(Channel::Snorm, numbers);
        pack_half_2x16(numbers: [f32; 2]) -> u32 = pack(Channel::Float, numbers);
    }

    #[inline]
    fn pack<const N: usize>(channel: Channel, numbers: [f32; N]) -> u32 {
        let size = 32 / N as u32;
        numbers.iter().rev().fold(0, |high, it| high << size | channel.encode(size, it.to_bits()))
    }
}

pub mod double {
    of_either_width!(f64);

    functions! {
        to_words(a: f64) -> [u32; 2] = crate::vertex_double(a);
        from_words(words: [u32; 2]) -> f64 =
            f64::from_bits(u64::from(words[1]) << 32 | u64::from(words[0]));
    }
}
