//! OpenGL's buffers, textures and samplers without their types. Each goes with its last clone.

use std::rc::Rc;
use std::vec;
use std::vec::Vec;

use glow::HasContext;

use super::{Device, Error, TextureFormat};

/// OpenGL, as the [`Backend`](crate::Backend) of typed resources.
#[derive(Clone, Debug)]
pub enum Gl {}

impl crate::Backend for Gl {
    type Buffer = Buffer;
    type View = View;
    type Sampler = Sampler;
    type AccelerationStructure = core::convert::Infallible;
    type Group = Group;

    fn has(group: &Group, binding: u32) -> bool {
        group.items(binding).is_some()
    }
}

/// One resource, or one texture of an array.
#[derive(Clone, Debug)]
pub(super) enum Item {
    Buffer(Buffer),
    /// A buffer of several values, and the one that is chosen.
    Window(crate::Windows<Gl>, usize),
    View(View, Option<Sampler>),
}

/// The resources of one group, by their binding numbers.
#[derive(Clone, Debug)]
pub struct Group(pub(super) Vec<(u32, Vec<Item>)>);

impl Group {
    pub(super) fn items(&self, binding: u32) -> Option<&[Item]> {
        let at = self.0.binary_search_by_key(&binding, |entry| entry.0).ok()?;
        Some(&self.0[at].1)
    }
}

/// An object, and the function that deletes it.
#[derive(Debug)]
pub(super) struct Owned<T: Copy> {
    pub device: Device,
    pub raw: T,
    delete: unsafe fn(&glow::Context, T),
}

impl<T: Copy> Owned<T> {
    pub fn new(device: &Device, raw: T, delete: unsafe fn(&glow::Context, T)) -> Self {
        Self { device: device.clone(), raw, delete }
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the context is current, and nothing else deletes the object.
        unsafe { (self.delete)(&self.device, self.raw) };
    }
}

/// A buffer.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub(super) object: Rc<Owned<glow::Buffer>>,
    pub(super) size: usize,
}

impl Buffer {
    /// A buffer of `bytes`, which is left bound to `target`.
    pub(super) fn new(device: &Device, target: u32, bytes: &[u8]) -> Result<Self, Error> {
        Error::at_most("bytes of one buffer", bytes.len() as u64, u64::MAX)?;
        // SAFETY: the context is current.
        device.checked(|| unsafe {
            let object = Owned::new(device, device.create_buffer()?, glow::Context::delete_buffer);
            device.bind_buffer(target, Some(object.raw));
            device.buffer_data_u8_slice(target, bytes, glow::DYNAMIC_DRAW);
            Ok(Self { object: Rc::new(object), size: bytes.len() })
        })
    }

    /// A buffer of `size` bytes, which `pack` fills, if that is within `limit`.
    pub(super) fn packed(
        device: &Device,
        (size, limit): (usize, u64),
        pack: impl FnOnce(&mut [u8]),
    ) -> Result<Self, Error> {
        Error::at_most("bytes of one buffer", size as u64, limit)?;
        let mut bytes = vec![0; size];
        pack(&mut bytes);
        Self::new(device, glow::COPY_WRITE_BUFFER, &bytes)
    }

    /// Replaces `size` bytes from `offset` on, which are in the buffer, with what `pack` gives.
    pub(super) fn overwrite(&self, offset: usize, size: usize, pack: impl FnOnce(&mut [u8])) {
        let (gl, mut bytes) = (&self.object.device, vec![0; size]);
        pack(&mut bytes);
        // SAFETY: the context is current.
        unsafe {
            gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(self.raw()));
            gl.buffer_sub_data_u8_slice(glow::COPY_WRITE_BUFFER, offset as i32, &bytes);
        }
    }

    /// What it holds once the commands so far have run.
    pub(super) fn bytes(&self) -> Result<Vec<u8>, Error> {
        let (gl, target) = (&self.object.device, glow::COPY_READ_BUFFER);
        // SAFETY: the context is current, and a mapping has the size that was asked for.
        gl.checked(|| unsafe {
            let mut bytes = vec![0; self.size];
            gl.bind_buffer(target, Some(self.raw()));
            // WebGL can't map a buffer, and OpenGL ES can't do anything else.
            if cfg!(target_family = "wasm") {
                gl.get_buffer_sub_data(target, 0, &mut bytes);
                return Ok(bytes);
            }
            let mapped = gl.map_buffer_range(target, 0, self.size as i32, glow::MAP_READ_BIT);
            if mapped.is_null() {
                return Err("the buffer can't be mapped".into());
            }
            bytes.copy_from_slice(std::slice::from_raw_parts(mapped, self.size));
            gl.unmap_buffer(target);
            Ok(bytes)
        })
    }

    /// glow's name for it.
    pub fn raw(&self) -> glow::Buffer {
        self.object.raw
    }
}

/// A texture, or one level of it as a storage image.
#[derive(Clone, Debug)]
pub struct View {
    pub(super) object: Rc<Owned<glow::Texture>>,
    pub(super) target: u32,
    /// How many levels or samples it has.
    pub(super) count: u32,
    /// The level of a storage image.
    pub(super) level: u32,
    /// Its format and extent, unless the game made it.
    pub(super) storage: Option<(TextureFormat, [u32; 3])>,
}

impl View {
    /// glow's name for the texture.
    pub fn raw(&self) -> glow::Texture {
        self.object.raw
    }
}

/// A sampler.
#[derive(Clone, Debug)]
pub struct Sampler(pub(super) Rc<Owned<glow::Sampler>>);

impl Sampler {
    /// glow's name for it, with which to set what its options do not.
    pub fn raw(&self) -> glow::Sampler {
        self.0.raw
    }
}
