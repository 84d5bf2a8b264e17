//! The shaders.

clsl::clsl! {
    #![glam]

    (declaim (clip-space :y-up))
    (include "examples/gltf/shaders/surface.clsl")
    (include "examples/gltf/shaders/bloom.clsl")
}
