//! Textures, storage images and render targets in memory.

use clsl_core::execute::{self, Extent, Place, Texel};
use clsl_runtime::ImageFormat;

use super::Error;

/// The texels of a texture or a storage image.
#[derive(Debug)]
pub struct Image(pub(super) execute::Image);

impl Image {
    /// An image of two dimensions, which has `texel(x, y)` at each place.
    pub fn from_fn(
        [width, height]: [u32; 2],
        mut texel: impl FnMut(u32, u32) -> [f32; 4],
    ) -> Result<Self, Error> {
        let texel = |Place { texel: [x, y, _], .. }| texel(x, y).into();
        execute::Image::new(Extent::flat(width, height), texel).map(Self).map_err(given)
    }

    /// An image of any shape and kind of texel, from the bytes that a GPU would be given: tightly
    /// packed, level after level.
    pub fn from_bytes(extent: Extent, format: ImageFormat, bytes: &[u8]) -> Result<Self, Error> {
        execute::Image::from_bytes(extent, format, bytes).map(Self).map_err(given)
    }

    /// Its texels, as [`from_bytes`](Self::from_bytes) takes them.
    pub fn to_bytes(&self, format: ImageFormat) -> Vec<u8> {
        self.0.to_bytes(format)
    }

    /// A texel of the first layer and level, as floats.
    ///
    /// # Panics
    ///
    /// If it has none there.
    #[track_caller]
    pub fn texel(&self, x: u32, y: u32) -> [f32; 4] {
        let [width, height, _] = self.0.extent().size;
        assert!(x < width && y < height, "{x}, {y} is outside an image of {width} by {height}");
        self.0.get(Place { texel: [x, y, 0], ..Place::default() }).unwrap_or_default().floats()
    }
}

/// A copy of `image`.
pub(super) fn copy(image: &execute::Image) -> Result<execute::Image, Error> {
    execute::Image::new(image.extent(), |place| image.get(place).unwrap_or_default()).map_err(given)
}

/// Render targets of one size, with a depth buffer that starts at 1. Rows run from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Canvas {
    pub(super) raw: execute::Canvas,
    size: [u32; 2],
}

impl Canvas {
    /// A canvas of one target, which is cleared to a colour.
    pub fn new(size: [u32; 2], clear: [f32; 4]) -> Result<Self, Error> {
        Self::with_targets(size, &[clear])
    }

    /// A canvas with a target for each of `clears`, for a fragment shader of several values.
    pub fn with_targets(size: [u32; 2], clears: &[[f32; 4]]) -> Result<Self, Error> {
        let clears: Vec<_> = clears.iter().map(|&clear| Texel::from(clear)).collect();
        let raw = execute::Canvas::with_targets(size[0], size[1], &clears).map_err(given)?;
        Ok(Self { raw, size })
    }

    /// A pixel of the first target, as the shader gave it: neither clamped nor rounded.
    ///
    /// # Panics
    ///
    /// If it is outside the canvas.
    #[track_caller]
    pub fn pixel(&self, x: u32, y: u32) -> [f32; 4] {
        self.raw.texel(0, self.index(x, y)).unwrap_or_default().floats()
    }

    /// The depth at a pixel.
    ///
    /// # Panics
    ///
    /// If it is outside the canvas.
    #[track_caller]
    pub fn depth(&self, x: u32, y: u32) -> f32 {
        self.raw.depths()[self.index(x, y)]
    }

    /// The first target's pixels, as a GPU stores them in `format`.
    pub fn to_bytes(&self, format: ImageFormat) -> Vec<u8> {
        self.raw.to_bytes(0, format)
    }

    /// A copy of a target, to read or for the next pass to sample.
    pub fn target(&self, index: usize) -> Result<Image, Error> {
        let missing = || Error::given(format!("the canvas has no target {index}"));
        self.raw.texel(index, 0).ok_or_else(missing)?;
        let (mut texels, [width, height]) = (self.raw.texels(index), self.size);
        let texel = |_| texels.next().unwrap_or_default();
        execute::Image::new(Extent::flat(width, height), texel).map(Image).map_err(given)
    }

    #[track_caller]
    fn index(&self, x: u32, y: u32) -> usize {
        let [width, height] = self.size;
        assert!(x < width && y < height, "{x}, {y} is outside a canvas of {width} by {height}");
        y as usize * width as usize + x as usize
    }
}

fn given(error: execute::Error) -> Error {
    Error::given(error.text)
}
