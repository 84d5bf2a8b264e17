//! The operations on integers.

macro_rules! of_either_sign {
    ($T:ty) => {
        functions! {
            add(a: $T, b: $T) -> $T = a.wrapping_add(b);
            subtract(a: $T, b: $T) -> $T = a.wrapping_sub(b);
            multiply(a: $T, b: $T) -> $T = a.wrapping_mul(b);
            divide(a: $T, b: $T) -> $T = a.checked_div(b).unwrap_or(a);
            rem(a: $T, b: $T) -> $T = a.checked_rem(b).unwrap_or(0);
            negate(a: $T) -> $T = a.wrapping_neg();
            min(a: $T, b: $T) -> $T = if b < a { b } else { a };
            max(a: $T, b: $T) -> $T = if b > a { b } else { a };
            clamp(x: $T, low: $T, high: $T) -> $T = min(max(x, low), high);
            shift_left(a: $T, count: $T) -> $T = a.wrapping_shl(count as u32);
            shift_right(a: $T, count: $T) -> $T = a.wrapping_shr(count as u32);
        }
    };
}

macro_rules! of_signed {
    ($T:ty) => {
        of_either_sign!($T);
        functions! {
            r#mod(a: $T, b: $T) -> $T = match rem(a, b) {
                remainder if remainder != 0 && (remainder ^ b) < 0 => remainder.wrapping_add(b),
                remainder => remainder,
            };
            abs(a: $T) -> $T = a.wrapping_abs();
            sign(a: $T) -> $T = a.signum();
        }
    };
}

macro_rules! of_words {
    ($T:ty, $Wide:ty) => {
        functions! {
            bit_count(a: $T) -> $T = a.count_ones() as $T;
            bit_reverse(a: $T) -> $T = a.reverse_bits();
            find_lsb(a: $T) -> $T = if a == 0 { !0 } else { a.trailing_zeros() as $T };
            multiply_extended(a: $T, b: $T) -> ($T, $T) =
                (a.wrapping_mul(b), ((a as $Wide * b as $Wide) >> 32) as $T);
            to_words(a: $T) -> [u32; 1] = [a as u32];
            from_words(words: [u32; 1]) -> $T = words[0] as $T;
        }
    };
}

pub mod int64 {
    of_signed!(i64);
}

pub mod uint64 {
    of_either_sign!(u64);

    functions! {
        r#mod(a: u64, b: u64) -> u64 = rem(a, b);
    }
}

pub mod int {
    of_signed!(i32);
    of_words!(i32, i64);

    functions! {
        find_msb(a: i32) -> i32 = 31 - (a ^ (a >> 31)).leading_zeros() as i32;
    }
}

pub mod uint {
    use crate::Channel;

    of_either_sign!(u32);
    of_words!(u32, u64);

    functions! {
        r#mod(a: u32, b: u32) -> u32 = rem(a, b);
        find_msb(a: u32) -> u32 = 31u32.wrapping_sub(a.leading_zeros());
        add_carry(a: u32, b: u32) -> (u32, u32) = (add(a, b), (add(a, b) < a).into());
        subtract_borrow(a: u32, b: u32) -> (u32, u32) = (subtract(a, b), (a < b).into());
        unpack_unorm_4x8(word: u32) -> [f32; 4] = unpack(Channel::Unorm, word);
        unpack_snorm_4x8(word: u32) -> [f32; 4] = unpack(Channel::Snorm, word);
        unpack_unorm_2x16(word: u32) -> [f32; 2] = unpack(Channel::Unorm, word);
        unpack_snorm_2x16(word: u32) -> [f32; 2] = unpack(Channel::Snorm, word);
        unpack_half_2x16(word: u32) -> [f32; 2] = unpack(Channel::Float, word);
    }

    #[inline]
    fn unpack<const N: usize>(channel: Channel, word: u32) -> [f32; N] {
        let size = 32 / N as u32;
        let field = |at: usize| word >> (size * at as u32) & ((1 << size) - 1);
        core::array::from_fn(|at| f32::from_bits(channel.decode(size, field(at))))
    }
}
