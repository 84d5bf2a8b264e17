//! Saves pictures.

use std::error::Error;
use std::fs::File;

/// The file that `--png FILE` names, or else one that is named after the example.
#[allow(dead_code, reason = "the examples that can open a window read their own arguments")]
pub fn path(example: &str) -> Result<String, String> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => Ok(format!("{example}.png")),
        [option, path] if option == "--png" => Ok(path.clone()),
        _ => Err(format!("usage: {example} [--png FILE]")),
    }
}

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
