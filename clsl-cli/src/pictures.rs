//! Reads and writes PNG files. No value is converted to or from sRGB.

use std::fs::File;
use std::io::BufReader;

use clsl_core::runtime::ImageFormat;
use clsl_live::cpu::{Canvas, Image};
use png::{BitDepth, ColorType, Transformations};

/// The most texels of a texture, which takes 16 bytes for each.
const MOST_TEXELS: u64 = 1 << 26;

pub fn decode(file: File) -> Result<Image, String> {
    let mut decoder = png::Decoder::new(BufReader::new(file));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let (width, height) = reader.info().size();
    let size =
        reader.output_buffer_size().filter(|_| u64::from(width) * u64::from(height) <= MOST_TEXELS);
    let mut bytes = vec![0; size.ok_or(format!("it has more than {MOST_TEXELS} pixels"))?];
    let frame = reader.next_frame(&mut bytes).map_err(|error| error.to_string())?;
    let channel = |index: usize| match frame.bit_depth {
        BitDepth::Sixteen => {
            f32::from(u16::from_be_bytes([bytes[2 * index], bytes[2 * index + 1]])) / 65535.0
        }
        _ => f32::from(bytes[index]) / 255.0,
    };
    let texel = |x, y| {
        let first = (y * frame.width + x) as usize * frame.color_type.samples();
        let at = |offset| channel(first + offset);
        match frame.color_type {
            ColorType::Rgba => [at(0), at(1), at(2), at(3)],
            ColorType::Rgb => [at(0), at(1), at(2), 1.0],
            ColorType::GrayscaleAlpha => [at(0), at(0), at(0), at(1)],
            ColorType::Grayscale | ColorType::Indexed => [at(0), at(0), at(0), 1.0],
        }
    };
    Image::from_fn([frame.width, frame.height], texel).map_err(|error| error.to_string())
}

pub fn encode(canvas: &Canvas, [width, height]: [u32; 2]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.to_bytes(ImageFormat::Rgba8Unorm))?;
    writer.finish()?;
    Ok(bytes)
}
