//! How texels are stored in bits.

use super::Texel;
use crate::{Channel, ImageFormat, TexelKind};

/// A format's channels: how they are stored, and the size of each, red's lowest in memory.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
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

    /// The size of a texel.
    pub fn bytes(self) -> usize {
        self.sizes.iter().sum::<u32>() as usize / 8
    }

    /// The bits that hold `texel`.
    pub fn encode(self, texel: Texel) -> u128 {
        let channels = self.sizes.into_iter().zip(texel.0).filter(|&(size, _)| size > 0);
        channels.rev().fold(0, |high, (size, bits)| {
            high << size | u128::from(self.channel.encode(size, bits))
        })
    }

    /// The texel that `bytes` hold.
    pub fn read(self, bytes: &[u8]) -> Texel {
        self.decode(bytes.iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte)))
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
