//! What a run reads and writes besides its inputs and outputs.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::buffer::Buffer;
use super::{Scene, Textures};

/// The buffers, push constants, textures and storage images that a run can access.
pub struct Resources<'t> {
    pub(super) buffers: FxHashMap<(u32, u32), Buffer>,
    pub(super) pushed: Option<Buffer>,
    pub(super) scenes: FxHashMap<(u32, u32), &'t Scene>,
    /// Held during each atomic operation on a buffer or an image.
    pub(super) atomics: Mutex<()>,
    pub(super) textures: &'t dyn Textures,
    pub(super) printed: Mutex<String>,
}

struct NoTextures;

impl Textures for NoTextures {}

impl Default for Resources<'_> {
    fn default() -> Self {
        Self {
            buffers: FxHashMap::default(),
            pushed: None,
            scenes: FxHashMap::default(),
            atomics: Mutex::default(),
            textures: &NoTextures,
            printed: Mutex::default(),
        }
    }
}

impl<'t> Resources<'t> {
    /// Creates an empty set of resources.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds a uniform block (in std140 layout) or a storage buffer (in std430 layout). An odd byte
    /// at the end is dropped.
    #[must_use]
    pub fn with_buffer(mut self, group: u32, binding: u32, bytes: &[u8]) -> Self {
        self.buffers.insert((group, binding), Buffer::new(bytes));
        self
    }

    /// Binds `scene` as an acceleration structure.
    #[must_use]
    pub fn with_scene(mut self, group: u32, binding: u32, scene: &'t Scene) -> Self {
        self.scenes.insert((group, binding), scene);
        self
    }

    /// Sets the push constants, which are in std430 layout.
    #[must_use]
    pub fn with_push_constants(self, bytes: &[u8]) -> Self {
        Self { pushed: Some(Buffer::new(bytes)), ..self }
    }

    /// Uses `textures` for all reads and writes of textures and storage images.
    #[must_use]
    pub fn with_textures(self, textures: &'t dyn Textures) -> Self {
        Self { textures, ..self }
    }

    /// Returns the current contents of a buffer.
    pub fn buffer(&self, group: u32, binding: u32) -> Option<Vec<u8>> {
        self.buffers.get(&(group, binding)).map(Buffer::bytes)
    }

    /// Returns the text that `:print` has written since the last call.
    pub fn take_printed(&self) -> String {
        std::mem::take(&mut self.printed.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
