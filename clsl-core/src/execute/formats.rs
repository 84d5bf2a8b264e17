//! How texels, and packed floats, are stored in bits.

use super::Texel;
use crate::ir::{ImageFormat, TexelKind};

/// How one channel is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    /// Of 32 or 16 bits, or without a sign of 11 or 10.
    Float,
    Unorm,
    Snorm,
    Int,
    Uint,
}

impl Channel {
    /// The field of `size` bits for the shader's 32 `bits`: the nearest that it holds, a half going
    /// to the even neighbour. An integer keeps its low bits.
    pub fn encode(self, size: u32, bits: u32) -> u32 {
        let (value, mask) = (f32::from_bits(bits), u32::MAX >> (32 - size));
        mask & match self {
            Self::Float if size < 32 => narrow(value, size),
            Self::Unorm => (value.clamp(0.0, 1.0) * mask as f32).round_ties_even() as u32,
            Self::Snorm => {
                (value.clamp(-1.0, 1.0) * (mask / 2) as f32).round_ties_even() as i32 as u32
            }
            _ => bits,
        }
    }

    pub fn decode(self, size: u32, field: u32) -> u32 {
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
fn fraction_bits(size: u32) -> u32 {
    size.min(15) - 5
}

fn narrow(value: f32, size: u32) -> u32 {
    let fraction = fraction_bits(size);
    let infinity = 31 << fraction;
    if value.is_nan() {
        return infinity | 1 << (fraction - 1);
    }
    if size < 16 && value.is_sign_negative() {
        return 0;
    }
    let exponent = ((value.to_bits() >> 23 & 0xff) as i32 - 127).clamp(-14, 16);
    let units =
        (f64::from(value.abs()) * power_of_two(fraction as i32 - exponent)).round_ties_even();
    // The leading 1 of a normal number carries into the exponent, which is why that is one low.
    let magnitude = (((exponent + 14) as u32) << fraction).saturating_add(units as u32);
    value.to_bits() >> 31 << 15 | magnitude.min(infinity)
}

fn widen(field: u32, size: u32) -> f32 {
    let fraction = fraction_bits(size);
    let (exponent, units) = ((field >> fraction & 31) as i32, field & ((1 << fraction) - 1));
    let scaled = |units: u32, exponent| {
        (f64::from(units) * power_of_two(exponent - 15 - fraction as i32)) as f32
    };
    let magnitude = match exponent {
        0 => scaled(units, 1),
        31 if units == 0 => f32::INFINITY,
        31 => f32::NAN,
        _ => scaled(units | 1 << fraction, exponent),
    };
    if field >> 15 == 1 { -magnitude } else { magnitude }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// A format's channels: how they are stored, and the size of each, red's lowest in memory.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    channel: Channel,
    sizes: [u32; 4],
}

impl Packing {
    /// A format's name says all of it, as `rg16-snorm` does.
    pub fn of(format: ImageFormat) -> Self {
        let (channels, kind) = format.name().split_once('-').unwrap_or_default();
        let channel = match (format.texel_kind(), kind) {
            (TexelKind::Int, _) => Channel::Int,
            (TexelKind::Uint, _) => Channel::Uint,
            (_, "unorm") => Channel::Unorm,
            (_, "snorm") => Channel::Snorm,
            _ => Channel::Float,
        };
        let mut sizes = [0; 4];
        let mut rest = channels;
        for size in sizes.iter_mut().take(channels.matches(char::is_alphabetic).count()) {
            rest = &rest.trim_start_matches(char::is_numeric)[1..];
            let mut numbers =
                rest.split(char::is_alphabetic).filter_map(|digits| digits.parse().ok());
            *size = numbers.next().unwrap_or(32);
        }
        Self { channel, sizes }
    }

    pub fn bytes(self) -> usize {
        self.sizes.iter().sum::<u32>() as usize / 8
    }

    pub fn encode(self, texel: Texel) -> u128 {
        let channels = self.sizes.into_iter().zip(texel.0).filter(|&(size, _)| size > 0);
        channels.rev().fold(0, |high, (size, bits)| {
            high << size | u128::from(self.channel.encode(size, bits))
        })
    }

    /// Channels that the format lacks read as 0, and alpha as 1.
    pub fn decode(self, mut bits: u128) -> Texel {
        let is_integer = matches!(self.channel, Channel::Int | Channel::Uint);
        let mut texel = [0, 0, 0, if is_integer { 1 } else { 1f32.to_bits() }];
        for (component, size) in texel.iter_mut().zip(self.sizes).filter(|&(_, size)| size > 0) {
            *component = self.channel.decode(size, (bits & ((1 << size) - 1)) as u32);
            bits >>= size;
        }
        Texel(texel)
    }
}
