//! Textures and storage images, checked once against the type that they are given.

use std::format;
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;

use glow::{HasContext, PixelUnpackData};

use super::objects::Owned;
use super::{Device, Error, Gl, TextureFormat, View};
use crate::formats::Format;
use crate::shapes::{Shape, Texel};
use crate::{Dimension, GlslVersion, Image, Texture, TextureShape};

fn target<S: Shape>() -> u32 {
    match (S::DIMENSION, S::ARRAYED, S::MULTISAMPLED) {
        (Dimension::D1, false, _) => glow::TEXTURE_1D,
        (Dimension::D1, true, _) => glow::TEXTURE_1D_ARRAY,
        (Dimension::D2 | Dimension::Subpass, false, false) => glow::TEXTURE_2D,
        (Dimension::D2 | Dimension::Subpass, true, false) => glow::TEXTURE_2D_ARRAY,
        (Dimension::D2 | Dimension::Subpass, false, true) => glow::TEXTURE_2D_MULTISAMPLE,
        (Dimension::D2 | Dimension::Subpass, true, true) => glow::TEXTURE_2D_MULTISAMPLE_ARRAY,
        (Dimension::D3, ..) => glow::TEXTURE_3D,
        (Dimension::Cube, false, _) => glow::TEXTURE_CUBE_MAP,
        (Dimension::Cube, true, _) => glow::TEXTURE_CUBE_MAP_ARRAY,
        (Dimension::Buffer, ..) => glow::TEXTURE_BUFFER,
    }
}

impl<S: Shape, T: Texel> Texture<S, T, Gl> {
    /// A texture of so many `levels`, whose texels are undefined until they are written or drawn.
    ///
    /// `size` is the width, the height, and the depth or the number of layers: 1 for a flat
    /// texture, and 6 for each cube. One-dimensional and multisampled textures and texel buffers
    /// are made with glow, and taken by [`from_raw`](Self::from_raw).
    pub fn new(
        device: &Device,
        format: impl Into<TextureFormat>,
        size: [u32; 3],
        levels: u32,
    ) -> Result<Self, Error> {
        let (format, target) = (format.into(), target::<S>());
        Self::check(format, size, levels)?;
        let most = device.limit(glow::MAX_TEXTURE_SIZE);
        let [x, y, z] = size.map(|side| Error::at_most("texels along one side", side.into(), most));
        let (x, y, z, internal) = (x?, y?, z?, format.internal_format());
        // SAFETY: the context is current.
        let object = device.checked(|| unsafe {
            let object =
                Owned::new(device, device.create_texture()?, glow::Context::delete_texture);
            device.bind_texture(target, Some(object.raw));
            match target {
                glow::TEXTURE_2D | glow::TEXTURE_CUBE_MAP => {
                    device.tex_storage_2d(target, levels as i32, internal, x, y);
                }
                _ => device.tex_storage_3d(target, levels as i32, internal, x, y, z),
            }
            // With a filter that blends, a texture of integers is incomplete, even as an image.
            device.tex_parameter_i32(target, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            device.tex_parameter_i32(
                target,
                glow::TEXTURE_MIN_FILTER,
                glow::NEAREST_MIPMAP_NEAREST as i32,
            );
            Ok(Rc::new(object))
        })?;
        let view = View { object, target, count: levels, level: 0, storage: Some((format, size)) };
        Ok(Self { view, holds: PhantomData })
    }

    /// A texture of one level, which holds `texels` as [`write`](Self::write) takes them.
    pub fn with_texels(
        device: &Device,
        format: impl Into<TextureFormat>,
        size: [u32; 3],
        texels: &[u8],
    ) -> Result<Self, Error> {
        let texture = Self::new(device, format, size, 1)?;
        texture.write(0, texels).map(|()| texture)
    }

    /// Takes a texture that the game made and will delete, which has `count` levels or samples.
    ///
    /// # Safety
    ///
    /// It is a complete texture of `device`'s, of this shape and kind of texel, and it outlives
    /// its uses.
    pub unsafe fn from_raw(device: &Device, raw: glow::Texture, count: u32) -> Self {
        let object = Rc::new(Owned::new(device, raw, |_, _| ()));
        let view = View { object, target: target::<S>(), count, level: 0, storage: None };
        Self { view, holds: PhantomData }
    }

    fn check(format: TextureFormat, size @ [x, y, z]: [u32; 3], levels: u32) -> Result<(), Error> {
        let layers_fit = match (S::DIMENSION, S::ARRAYED) {
            (Dimension::D2, false) => z == 1,
            (Dimension::Cube, false) => z == 6,
            (Dimension::Cube, true) => z.is_multiple_of(6),
            _ => true,
        };
        let longest = x.max(y).max(if S::DIMENSION == Dimension::D3 { z } else { 1 });
        let (dimension, arrayed, multisampled) = (S::DIMENSION, S::ARRAYED, S::MULTISAMPLED);
        let shape =
            TextureShape { dimension, arrayed, multisampled, shadow: T::SHADOW, texel: T::KIND };
        let name = shape.texture_name();
        if multisampled || matches!(dimension, Dimension::D1 | Dimension::Buffer) {
            return Err(Error::WrongTexture(format!(
                "make a :{name} with glow, and take it with from_raw"
            )));
        }
        let properties = [
            (format.texel_kind() == T::KIND && (format.is_depth() || !T::SHADOW), "format"),
            (!size.contains(&0) && (dimension != Dimension::Cube || x == y), "size"),
            (layers_fit, "number of layers"),
            ((1..=longest.max(1).ilog2() + 1).contains(&levels), "number of levels"),
        ];
        match properties.into_iter().find(|(fits, _)| !fits) {
            None => Ok(()),
            Some((_, property)) => Err(Error::WrongTexture(format!(
                "the texture has the wrong {property} for a :{name}: it is {x} x {y} x {z}, of \
                 {format:?}, with {levels} levels"
            ))),
        }
    }

    /// Replaces a whole `level` with `texels`: row after row from the top, with no padding, and
    /// then layer after layer.
    pub fn write(&self, level: u32, texels: &[u8]) -> Result<(), Error> {
        let View { ref object, target, count, storage, .. } = self.view;
        let (format, [x, y, z]) = storage.ok_or_else(|| {
            Error::WrongTexture("a texture that the game made is written with glow".into())
        })?;
        Error::within(level as usize, 1, count as usize)?;
        let shrunk = |side: u32| (side >> level).max(1);
        let size = [shrunk(x), shrunk(y), if target == glow::TEXTURE_3D { shrunk(z) } else { z }];
        let (_, channels, ty, texel_bytes) = format.row();
        let needed = size.iter().fold(texel_bytes, |bytes, &side| bytes * u64::from(side));
        if texels.len() as u64 != needed {
            let given = texels.len();
            return Err(Error::WrongTexture(format!(
                "level {level} of the texture takes {needed} bytes, and was given {given}"
            )));
        }
        let (gl, [x, y, z], level) = (&object.device, size.map(u32::cast_signed), level as i32);
        let data = |bytes| PixelUnpackData::Slice(Some(bytes));
        // SAFETY: the context is current, and there are as many bytes as the level takes.
        gl.checked(|| unsafe {
            gl.bind_texture(target, Some(object.raw));
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            if matches!(target, glow::TEXTURE_2D | glow::TEXTURE_CUBE_MAP) {
                let first = if z == 6 { glow::TEXTURE_CUBE_MAP_POSITIVE_X } else { target };
                for (face, bytes) in (first..).zip(texels.chunks(texels.len() / z as usize)) {
                    gl.tex_sub_image_2d(face, level, 0, 0, x, y, channels, ty, data(bytes));
                }
            } else {
                gl.tex_sub_image_3d(target, level, 0, 0, 0, x, y, z, channels, ty, data(texels));
            }
            Ok(())
        })
    }
}

impl<S: Shape, F: Format> Image<S, F, Gl> {
    /// One `level` of `texture`, or an error if it has another format. The format of one that the
    /// game made is taken on trust.
    pub fn new<T>(texture: &Texture<S, T, Gl>, level: u32) -> Result<Self, Error> {
        let View { object, count, storage, .. } = &texture.view;
        if !object.device.has(GlslVersion::Es310) {
            return Err(object.device.lacks("storage images"));
        }
        Error::within(level as usize, 1, if S::MULTISAMPLED { 1 } else { *count as usize })?;
        match storage {
            Some((format, _)) if *format != F::FORMAT.into() => Err(Error::WrongTexture(format!(
                "the texture is of {format:?}, and so can't be a storage image of {}",
                F::FORMAT
            ))),
            _ => Ok(Self { view: View { level, ..texture.view.clone() }, holds: PhantomData }),
        }
    }
}

impl<S, T> Deref for Texture<S, T, Gl> {
    type Target = View;

    fn deref(&self) -> &View {
        &self.view
    }
}

impl<S, F> Deref for Image<S, F, Gl> {
    type Target = View;

    fn deref(&self) -> &View {
        &self.view
    }
}
