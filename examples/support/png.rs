//! Saves pictures.

use std::error::Error;
use std::fs::File;

/// Writes `pixels`, four bytes each and from the top row down, and says so.
pub fn save(path: &str, [width, height]: [u32; 2], pixels: &[u8]) -> Result<(), Box<dyn Error>> {
    let mut encoder = png::Encoder::new(File::create(path)?, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    println!("Wrote {path}.");
    Ok(())
}
