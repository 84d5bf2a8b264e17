//! The `gltf` example: what it draws, and what it says of a damaged file.

#[path = "../../../examples/gltf/main.rs"]
#[allow(dead_code, clippy::duplicate_mod)]
mod example;
mod files;
mod pictures;
