//! Views of textures, checked once against the type that they are given.

use std::format;
use std::marker::PhantomData;
use std::ops::{Deref, Range};

use wgpu::{TextureSampleType, TextureUsages};

use super::layouts::view_dimension;
use super::{Error, Image, Texture};
use crate::formats::Format;
use crate::shapes::{Shape, Texel};
use crate::{Binding, BindingKind, Dimension, Reflection, TexelKind, TextureShape};

impl<S: Shape, T: Texel> Texture<S, T> {
    /// Creates a view of the whole of `texture`. Returns an error if its shape, format or usage
    /// does not match.
    pub fn new(texture: &wgpu::Texture) -> Result<Self, Error> {
        Self::part(texture, 0..texture.mip_level_count(), 0..layer_count(texture))
    }

    /// Creates a view of one mip level of `texture`.
    pub fn level(texture: &wgpu::Texture, level: u32) -> Result<Self, Error> {
        Self::part(texture, only(level), 0..layer_count(texture))
    }

    /// Creates a view of one array layer of `texture`, or one face of a cube.
    pub fn layer(texture: &wgpu::Texture, layer: u32) -> Result<Self, Error> {
        Self::part(texture, 0..texture.mip_level_count(), only(layer))
    }

    /// Creates a view of some mip `levels` and array `layers` of `texture`.
    pub fn part(
        texture: &wgpu::Texture,
        levels: Range<u32>,
        layers: Range<u32>,
    ) -> Result<Self, Error> {
        let shape = shape::<S>(T::KIND, T::SHADOW);
        let format = texture.format();
        let aspect = if format.has_depth_aspect() {
            wgpu::TextureAspect::DepthOnly
        } else {
            wgpu::TextureAspect::All
        };
        let fits = match format.sample_type(Some(aspect), None) {
            Some(TextureSampleType::Depth) => T::KIND == TexelKind::Float,
            Some(TextureSampleType::Float { .. }) => T::KIND == TexelKind::Float && !T::SHADOW,
            Some(TextureSampleType::Sint) => T::KIND == TexelKind::Int,
            Some(TextureSampleType::Uint) => T::KIND == TexelKind::Uint,
            None => false,
        };
        let view = view_of(texture, shape, levels, layers)?;
        check(texture, &view, shape, fits, TextureUsages::TEXTURE_BINDING)
            .map_err(|how| wrong(texture, how, shape.texture_name()))?;
        Ok(Self::from_view(texture.create_view(&wgpu::TextureViewDescriptor { aspect, ..view })))
    }

    /// Wraps a view that you created, for example with another format. wgpu checks it when it is
    /// bound.
    pub fn from_view(view: wgpu::TextureView) -> Self {
        Self { view, holds: PhantomData }
    }
}

impl<S: Shape, F: Format> Image<S, F> {
    /// Creates a view of the first mip level of `texture`. Returns an error if its shape, format or
    /// usage does not match.
    pub fn new(texture: &wgpu::Texture) -> Result<Self, Error> {
        Self::level(texture, 0)
    }

    /// Creates a view of one mip level of `texture`.
    pub fn level(texture: &wgpu::Texture, level: u32) -> Result<Self, Error> {
        Self::part(texture, level, 0..layer_count(texture))
    }

    /// Creates a view of one array layer of the first mip level of `texture`.
    pub fn layer(texture: &wgpu::Texture, layer: u32) -> Result<Self, Error> {
        Self::part(texture, 0, only(layer))
    }

    /// Creates a view of some array `layers` of one mip level of `texture`.
    pub fn part(texture: &wgpu::Texture, level: u32, layers: Range<u32>) -> Result<Self, Error> {
        let shape = shape::<S>(F::FORMAT.texel_kind(), false);
        let fits = texture.format() == F::FORMAT.into();
        let view = view_of(texture, shape, only(level), layers)?;
        check(texture, &view, shape, fits, TextureUsages::STORAGE_BINDING).map_err(|how| {
            wrong(texture, how, format_args!("{} of {}", shape.image_name(), F::FORMAT))
        })?;
        Ok(Self::from_view(texture.create_view(&view)))
    }

    /// Wraps a view that you created. wgpu checks it when it is bound.
    pub fn from_view(view: wgpu::TextureView) -> Self {
        Self { view, holds: PhantomData }
    }
}

impl<S, T> Deref for Texture<S, T> {
    type Target = wgpu::TextureView;

    fn deref(&self) -> &wgpu::TextureView {
        &self.view
    }
}

impl<S, F> Deref for Image<S, F> {
    type Target = wgpu::TextureView;

    fn deref(&self) -> &wgpu::TextureView {
        &self.view
    }
}

/// Checks that the format of `view` can be filtered, if `program` filters the texture at `binding`.
pub(super) fn check_filterable(
    device: &wgpu::Device,
    program: &Reflection,
    binding: &Binding,
    view: &wgpu::TextureView,
) -> Result<(), Error> {
    let BindingKind::SeparateTexture { filterable: true, shape } = binding.kind else {
        return Ok(());
    };
    let format = view.texture().format();
    let is_filterable = format.sample_type(None, Some(device.features()))
        == Some(TextureSampleType::Float { filterable: true });
    if is_filterable || shape.shadow || shape.texel != TexelKind::Float {
        return Ok(());
    }
    let mut resources = program.resources().iter();
    let resource = resources.find(|it| (it.group, it.binding) == (binding.group, binding.number));
    Err(Error::WrongTexture(format!(
        "the program {} filters {}, and the device can't filter {format:?}: declare the texture \
         with :filterable nil and give it a sampler that does not filter, or use another format",
        program.name(),
        resource.map_or("a texture", |resource| resource.name),
    )))
}

fn shape<S: Shape>(texel: TexelKind, shadow: bool) -> TextureShape {
    let (dimension, arrayed, multisampled) = (S::DIMENSION, S::ARRAYED, S::MULTISAMPLED);
    TextureShape { dimension, arrayed, multisampled, shadow, texel }
}

fn only(index: u32) -> Range<u32> {
    index..index.saturating_add(1)
}

/// The depth of a 3D texture is not layers.
fn layer_count(texture: &wgpu::Texture) -> u32 {
    if texture.dimension() == wgpu::TextureDimension::D2 {
        texture.depth_or_array_layers()
    } else {
        1
    }
}

/// Describes the view of `levels` and `layers`, if `texture` has them.
fn view_of(
    texture: &wgpu::Texture,
    shape: TextureShape,
    levels: Range<u32>,
    layers: Range<u32>,
) -> Result<wgpu::TextureViewDescriptor<'static>, Error> {
    let ranges = [
        (&levels, texture.mip_level_count(), "mip levels"),
        (&layers, layer_count(texture), "layers"),
    ];
    if let Some((range, count, what)) = ranges.iter().find(|it| it.0.is_empty() || it.0.end > it.1)
    {
        let text = format!("the texture has the {what} 0..{count}, so {range:?} is no view of it");
        return Err(Error::WrongTexture(text));
    }
    Ok(wgpu::TextureViewDescriptor {
        dimension: Some(view_dimension(shape.dimension, shape.arrayed)),
        base_mip_level: levels.start,
        mip_level_count: Some(levels.end - levels.start),
        base_array_layer: layers.start,
        array_layer_count: Some(layers.end - layers.start),
        ..Default::default()
    })
}

/// Which property of `texture` keeps its `view` from being a `shape`, if one does.
fn check(
    texture: &wgpu::Texture,
    view: &wgpu::TextureViewDescriptor,
    shape: TextureShape,
    format_fits: bool,
    usage: TextureUsages,
) -> Result<(), &'static str> {
    let layers = view.array_layer_count.unwrap_or(1);
    let layers_fit = match (shape.dimension, shape.arrayed) {
        (Dimension::D2, false) => layers == 1,
        (Dimension::Cube, false) => layers == 6,
        (Dimension::Cube, true) => layers.is_multiple_of(6),
        _ => true,
    };
    let dimension = view_dimension(shape.dimension, shape.arrayed).compatible_texture_dimension();
    let properties = [
        (texture.dimension() == dimension, "dimension"),
        (layers_fit, "number of layers"),
        (shape.dimension != Dimension::Cube || texture.width() == texture.height(), "size"),
        ((texture.sample_count() > 1) == shape.multisampled, "number of samples"),
        (format_fits, "format"),
        (texture.usage().contains(usage), "usage"),
    ];
    properties.into_iter().find(|(fits, _)| !fits).map_or(Ok(()), |(_, property)| Err(property))
}

fn wrong(texture: &wgpu::Texture, property: &str, wanted: impl std::fmt::Display) -> Error {
    let wgpu::Extent3d { width, height, depth_or_array_layers: depth } = texture.size();
    let (dimension, format, usage) = (texture.dimension(), texture.format(), texture.usage());
    Error::WrongTexture(format!(
        "the texture has the wrong {property} for a :{wanted}: it is {dimension:?}, \
         {width} x {height} x {depth}, of {format:?}, with {usage:?}"
    ))
}
