//! The document, and the buffers and images that it refers to.

use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use gltf::json::validation::Checked;
use gltf::{Document, Gltf, buffer, image};
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

use super::super::model::Picture;
use super::accessors::Buffers;

/// The longest side of a texture that every WebGPU device takes.
const LONGEST_SIDE: u32 = 8192;

/// The document in `bytes`, and a `.glb` file's binary chunk.
pub fn parse(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>), String> {
    if let [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] = *bytes {
        let (said, length) = (u32::from_le_bytes([a, b, c, d]) as usize, bytes.len());
        if !(12..=length).contains(&said) {
            return Err(format!("its header says that it has {said} bytes, but it has {length}"));
        }
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes)
        .map_err(|error| format!("it is damaged, or is not glTF: {error}"))?;

    // An application may add attributes of its own, such as `_BATCHID`.
    let mut json = document.into_json();
    for primitive in json.meshes.iter_mut().flat_map(|it| &mut it.primitives) {
        primitive.attributes.remove(&Checked::Invalid);
    }

    // The crate's own validation misses these, and it panics on them.
    let mut attributes =
        json.meshes.iter().flat_map(|it| &it.primitives).flat_map(|it| &it.attributes);
    if let Some((_, index)) = attributes.find(|it| json.get(*it.1).is_none()) {
        return Err(format!("a mesh refers to accessor {index}, which does not exist"));
    }
    let mut targets = json.animations.iter().flat_map(|it| &it.channels).map(|it| &it.target);
    if targets.any(|it| json.get(it.node).is_none() || it.path == Checked::Invalid) {
        return Err("an animation moves a node or a property that does not exist".into());
    }
    let lacks_source = |it: &gltf::json::Image| match it.buffer_view {
        Some(_) => it.mime_type.is_none(),
        None => it.uri.is_none(),
    };
    if let Some(index) = json.images.iter().position(lacks_source) {
        return Err(format!("image {index} needs a uri, or a bufferView and a mimeType"));
    }
    if !json.asset.version.starts_with("2.") {
        return Err(format!("it is glTF {}, and only version 2 is supported", json.asset.version));
    }
    Ok((Document::from_json(json).map_err(|error| error.to_string())?, blob))
}

pub fn buffers(
    document: &Document,
    mut blob: Option<Vec<u8>>,
    folder: &Path,
) -> Result<Vec<Vec<u8>>, String> {
    let all = document.buffers().map(|buffer| {
        let bytes = match buffer.source() {
            buffer::Source::Bin => blob.take().ok_or("the file has no binary chunk for it".into()),
            buffer::Source::Uri(uri) => fetch(uri, folder),
        };
        bytes.map_err(|why| format!("buffer {}: {why}", buffer.index()))
    });
    all.collect()
}

fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>, String> {
    if let Some((_, text)) = uri.strip_prefix("data:").and_then(|it| it.split_once(";base64,")) {
        let bytes = base64::prelude::BASE64_STANDARD.decode(text);
        return bytes.map_err(|error| format!("its data is not Base64: {error}"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let path = folder.join(&*name);
    if uri.contains(':') || Path::new(&*name).is_absolute() || !path.is_file() {
        return Err(format!("there is no file {name} beside the model"));
    }
    std::fs::read(path).map_err(|error| format!("can't read {name}: {error}"))
}

pub fn picture(image: &gltf::Image, buffers: &Buffers, folder: &Path) -> Result<Picture, String> {
    let bytes = match image.source() {
        image::Source::View { view, .. } => buffers.view(&view)?.to_vec(),
        image::Source::Uri { uri, .. } => fetch(uri, folder)?,
    };
    match bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => {
            png(&bytes).map_err(|why| format!("the PNG can't be read: {why}"))
        }
        [0xff, 0xd8, ..] => jpeg(&bytes).map_err(|why| format!("the JPEG can't be read: {why}")),
        _ => Err("it is neither a PNG nor a JPEG".into()),
    }
}

fn png(bytes: &[u8]) -> Result<Picture, Box<dyn std::error::Error>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let size: [u32; 2] = reader.info().size().into();
    if size.iter().any(|&side| side > LONGEST_SIDE) {
        return Err(
            format!("its size is {size:?}, and a side can be {LONGEST_SIDE} at most").into()
        );
    }
    let mut texels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    if reader.next_frame(&mut texels)?.color_type == png::ColorType::GrayscaleAlpha {
        texels = texels.chunks(2).flat_map(|it| [it[0], it[0], it[0], it[1]]).collect();
    }
    Ok(Picture { size, texels })
}

fn jpeg(bytes: &[u8]) -> Result<Picture, Box<dyn std::error::Error>> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGBA);
    let options =
        options.set_max_width(LONGEST_SIDE as usize).set_max_height(LONGEST_SIDE as usize);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options);
    let texels = decoder.decode()?;
    let (width, height) = decoder.dimensions().ok_or("it has no size")?;
    Ok(Picture { size: [width as u32, height as u32], texels })
}
