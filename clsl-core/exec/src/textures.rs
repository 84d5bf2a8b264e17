//! What the executor asks about textures and storage images.

use clsl_runtime::sampling::{Extent, Place, Sample, Texel};
use ir::TextureShape;

/// Identifies a texture or a storage image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The bind group.
    pub group: u32,
    /// The binding number within the group.
    pub binding: u32,
    /// The index in an array of textures, or 0 if it is not in an array.
    pub element: u32,
    /// The shape that the shader declares.
    pub shape: TextureShape,
    /// The group, binding and array index of the sampler that the shader gives with `:sampler`.
    /// `None` stands for the texture's own.
    pub sampler: Option<[u32; 3]>,
}

fn unanswered<T>() -> Result<T, String> {
    Err("no texture is bound there".into())
}

/// Provides the textures and storage images for a run. [`Images`](super::Images) is an
/// implementation that keeps them in memory.
///
/// Methods may be called from several threads at once. An error's text should say what is wrong
/// with the binding.
pub trait Textures: Sync {
    /// How large it is.
    fn extent(&self, _: Binding) -> Result<Extent, String> {
        unanswered()
    }

    /// The filtered texel; with a depth to compare, the share that passes, as the first component.
    fn sample(&self, _: Binding, _: &Sample) -> Result<Texel, String> {
        unanswered()
    }

    /// One component, or the comparison, of the four texels that a linear filter reads in level 0.
    fn gather(&self, _: Binding, _: &Sample, _component: usize) -> Result<Texel, String> {
        unanswered()
    }

    /// The level that a read would use, and its level of detail before that is clamped.
    fn level_of_detail(&self, _: Binding, _: &Sample) -> Result<[f32; 2], String> {
        unanswered()
    }

    /// A texel of a texture or a storage image, at a place within its extent.
    fn load(&self, _: Binding, _: Place) -> Result<Texel, String> {
        unanswered()
    }

    /// Writes a texel, already rounded to the image's format, at a place within its extent.
    fn store(&self, _: Binding, _: Place, _: Texel) -> Result<(), String> {
        unanswered()
    }
}
