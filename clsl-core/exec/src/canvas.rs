//! What the rasteriser draws into.

use super::error::room_for;
use super::{Error, Texel};
use clsl_runtime::sampling::Packing;
use ir::ImageFormat;

/// The longest side of a canvas, which keeps the rasteriser's fixed-point numbers in range.
const LONGEST_SIDE: u32 = 16_384;

/// One or more render targets of the same size, and a depth buffer that starts at 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Canvas {
    pub(super) size: [u32; 2],
    pub(super) targets: usize,
    /// Row by row from the top: each pixel's texel of each target.
    pub(super) texels: Vec<Texel>,
    pub(super) depths: Vec<f32>,
}

impl Canvas {
    /// Creates a canvas with one render target, filled with the colour `clear`.
    pub fn new(width: u32, height: u32, clear: [f32; 4]) -> Result<Self, Error> {
        Self::with_targets(width, height, &[clear.into()])
    }

    /// Creates a canvas with one render target for each colour in `clears`, at locations from 0.
    pub fn with_targets(width: u32, height: u32, clears: &[Texel]) -> Result<Self, Error> {
        if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side))
            || clears.is_empty()
        {
            return Err(Error::given(format!(
                "a canvas needs at least one target, and sides from 1 to {LONGEST_SIDE}"
            )));
        }
        let pixels = width as usize * height as usize;
        let (mut texels, mut depths) = (room_for(pixels * clears.len())?, room_for(pixels)?);
        (0..pixels).for_each(|_| texels.extend_from_slice(clears));
        depths.resize(pixels, 1.0);
        Ok(Self { size: [width, height], targets: clears.len(), texels, depths })
    }

    /// Iterates over a target's texels, row by row from the top. It is empty if there is no such
    /// target.
    pub fn texels(&self, target: usize) -> impl Iterator<Item = Texel> {
        self.texels.chunks(self.targets).filter_map(move |pixel| pixel.get(target).copied())
    }

    /// Returns one texel of a target, by its index in row-major order.
    pub fn texel(&self, target: usize, pixel: usize) -> Option<Texel> {
        self.texels.chunks(self.targets).nth(pixel)?.get(target).copied()
    }

    /// Encodes a target's texels as a GPU would store them in `format`.
    pub fn to_bytes(&self, target: usize, format: ImageFormat) -> Vec<u8> {
        let packing = Packing::of(format);
        let stored = |texel| packing.encode(texel).to_le_bytes().into_iter().take(packing.bytes());
        self.texels(target).flat_map(stored).collect()
    }

    /// The depth buffer, row by row from the top.
    pub fn depths(&self) -> &[f32] {
        &self.depths
    }
}
