//! What a run reads and writes besides its inputs and outputs.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Textures;

/// Buffers, by group and binding, and whoever answers for textures and storage images.
pub struct Resources<'t> {
    /// Atomic, so that workgroups on several threads can share them.
    buffers: FxHashMap<(u32, u32), Vec<AtomicU32>>,
    pub(super) pushed: Option<Vec<AtomicU32>>,
    pub(super) textures: &'t dyn Textures,
    pub(super) printed: Mutex<String>,
}

fn words(bytes: &[u8]) -> Vec<AtomicU32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).into()).collect()
}

struct NoTextures;

impl Textures for NoTextures {}

impl Default for Resources<'_> {
    fn default() -> Self {
        Self {
            buffers: FxHashMap::default(),
            pushed: None,
            textures: &NoTextures,
            printed: Mutex::default(),
        }
    }
}

impl<'t> Resources<'t> {
    /// No buffers and no textures.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds a uniform block, laid out by std140, or a storage buffer, laid out by std430. Bytes
    /// past the last whole word are dropped.
    #[must_use]
    pub fn with_buffer(mut self, group: u32, binding: u32, bytes: &[u8]) -> Self {
        self.buffers.insert((group, binding), words(bytes));
        self
    }

    /// Sets the push constants, laid out by std430.
    #[must_use]
    pub fn with_push_constants(self, bytes: &[u8]) -> Self {
        Self { pushed: Some(words(bytes)), ..self }
    }

    /// Has `textures` answer for every texture and storage image.
    #[must_use]
    pub fn with_textures(self, textures: &'t dyn Textures) -> Self {
        Self { textures, ..self }
    }

    /// What a buffer holds now.
    pub fn buffer(&self, group: u32, binding: u32) -> Option<Vec<u8>> {
        Some(
            self.words(group, binding)?
                .iter()
                .flat_map(|word| word.load(Relaxed).to_le_bytes())
                .collect(),
        )
    }

    /// What `:print` has written since this was last asked.
    pub fn take_printed(&self) -> String {
        std::mem::take(&mut self.printed.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn words(&self, group: u32, binding: u32) -> Option<&[AtomicU32]> {
        self.buffers.get(&(group, binding)).map(Vec::as_slice)
    }
}
