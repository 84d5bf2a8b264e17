//! A texture of each shape with known texels, for the executor and for the device. Include it
//! beside the Vulkan harness: `#[path = "../support/texels.rs"] mod texels;`.

use clsl_core::execute::{self, Address, Comparison, Extent, Filter, Place, Texel};
use clsl_core::ir::{Dimension, ImageFormat, TexelKind, TextureShape};

use super::vulkan::{self, vk};

/// Texels hold integers below this, or for depths, fractions of it.
pub const RANGE: u32 = 64;

pub fn is_cube(shape: TextureShape) -> bool {
    shape.dimension == Dimension::Cube
}

pub fn extent(shape: TextureShape, has_levels: bool) -> Extent {
    let size = match shape.dimension {
        Dimension::D1 | Dimension::Buffer => [8, 1, 1],
        Dimension::D2 | Dimension::Subpass => [8, 4, 1],
        Dimension::D3 => [8, 4, 4],
        Dimension::Cube => [8, 8, 1],
    };
    let layers = if is_cube(shape) { 6 } else { 1 } * if shape.arrayed { 2 } else { 1 };
    Extent {
        size,
        layers,
        levels: if has_levels { 3 } else { 1 },
        samples: if shape.multisampled { 4 } else { 1 },
    }
}

pub fn content(shape: TextureShape, place: Place) -> Texel {
    let Place { texel: [x, y, z], layer, level, sample } = place;
    Texel([0, 7, 14, 21].map(|channel| {
        let value =
            (3 * x + 17 * y + 41 * z + 29 * layer + 53 * (level + sample) + channel) % RANGE;
        match shape.texel {
            _ if shape.shadow => (value as f32 / RANGE as f32).to_bits(),
            TexelKind::Float => (value as f32).to_bits(),
            _ => value,
        }
    }))
}

pub fn widest_format(kind: TexelKind) -> ImageFormat {
    match kind {
        TexelKind::Float => ImageFormat::Rgba32Float,
        TexelKind::Int => ImageFormat::Rgba32Sint,
        TexelKind::Uint => ImageFormat::Rgba32Uint,
    }
}

/// Vulkan's format of the same name.
pub fn vulkan_format(format: ImageFormat) -> vk::Format {
    let (channels, kind) = format.name().split_once('-').unwrap();
    let (letters, size) = channels.split_at(channels.find(char::is_numeric).unwrap());
    let kind = if kind == "float" { "sfloat" } else { kind };
    let name = match channels {
        "rg11b10" => "b10g11r11_ufloat_pack32".into(),
        "rgb10a2" => format!("a2b10g10r10_{kind}_pack32"),
        _ => {
            letters.chars().map(|letter| format!("{letter}{size}")).collect::<String>() + "_" + kind
        }
    };
    (0..185).map(vk::Format::from_raw).find(|it| format!("{it:?}") == name.to_uppercase()).unwrap()
}

/// The image of `content` on the device; a multisampled one is left for a shader to fill.
pub fn device_image(shape: TextureShape, extent: Extent) -> vulkan::Image {
    use vk::ImageViewType as View;
    let view = match (shape.dimension, shape.arrayed) {
        (Dimension::D1 | Dimension::Buffer, false) => View::TYPE_1D,
        (Dimension::D1 | Dimension::Buffer, true) => View::TYPE_1D_ARRAY,
        (Dimension::D2, false) | (Dimension::Subpass, _) => View::TYPE_2D,
        (Dimension::D2, true) => View::TYPE_2D_ARRAY,
        (Dimension::D3, _) => View::TYPE_3D,
        (Dimension::Cube, false) => View::CUBE,
        (Dimension::Cube, true) => View::CUBE_ARRAY,
    };
    let level = |level| {
        let ([width, height, depth], mut texels) = (extent.size_at(level), Vec::new());
        for (layer, z) in (0..extent.layers).flat_map(|layer| (0..depth).map(move |z| (layer, z))) {
            for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
                let Texel(texel) =
                    content(shape, Place { texel: [x, y, z], layer, level, sample: 0 });
                texels.extend(
                    texel[..if shape.shadow { 1 } else { 4 }]
                        .iter()
                        .flat_map(|word| word.to_le_bytes()),
                );
            }
        }
        texels
    };
    let format = if shape.shadow {
        vk::Format::D32_SFLOAT
    } else {
        vulkan_format(widest_format(shape.texel))
    };
    let levels =
        if shape.multisampled { Vec::new() } else { (0..extent.levels).map(level).collect() };
    vulkan::Image {
        format,
        view,
        size: extent.size,
        layers: extent.layers,
        samples: extent.samples,
        levels,
    }
}

pub fn samplers(
    filter: Filter,
    address: Address,
    shadow: bool,
) -> (execute::Sampler, vulkan::Sampler) {
    let compare = shadow.then_some(Comparison::Less);
    let on_device = vulkan::Sampler {
        filter: vk::Filter::from_raw(filter as i32),
        mipmaps: vk::SamplerMipmapMode::from_raw(filter as i32),
        address: vk::SamplerAddressMode::from_raw(address as i32),
        compare: compare.map(|it| vk::CompareOp::from_raw(it as i32)),
    };
    (execute::Sampler { filter, mipmaps: filter, address, compare }, on_device)
}
