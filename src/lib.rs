//! A shading language with the syntax and semantics of Common Lisp, compiled to SPIR-V, WGSL and
//! GLSL while your crate builds.
//!
//! Start with the [`clsl!`] macro, which turns shader code into Rust items. The rest of this crate
//! supports those items: [`Reflection`] describes a compiled program, and functions such as
//! [`pack_slice`] convert between Rust values and buffer contents. The manual, in the repository's
//! `docs` directory, has a tutorial and describes the language.
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `wgpu` | The `wgpu` module: typed pipelines, bind groups and buffers |
//! | `ash` | The `ash` module: Vulkan layouts, shader stages and device features |
//! | `glsl` | GLSL, for programs whose `:targets` name `:opengl` or `:gles` |
//! | `glow` | `glsl`, and the `glow` module: typed pipelines and buffers for OpenGL |
//! | `native` | Shader functions as plain Rust functions, and the `native` module of textures for them |
//! | `reload` | A working [`Reloader`], which recompiles shaders as you edit them |
//! | `cpu` | The `cpu` module, which runs shaders in tests without a GPU |

#![no_std]

#[cfg(any(not(feature = "reload"), target_family = "wasm"))]
mod inert;

#[cfg(feature = "cpu")]
pub use clsl_live::cpu;
#[cfg(all(feature = "reload", not(target_family = "wasm")))]
pub use clsl_live::{Reloaded, Reloader};
// The features choose among macros, so that one build of them serves the host and the target.
#[cfg(not(any(feature = "cpu", feature = "reload")))]
#[doc(hidden)]
pub use clsl_macros::expand as __expand;
#[cfg(feature = "cpu")]
#[doc(hidden)]
pub use clsl_macros::expand_with_calls as __expand;
#[cfg(all(feature = "reload", not(feature = "cpu")))]
#[doc(hidden)]
pub use clsl_macros::expand_with_source as __expand;
pub use clsl_runtime::*;
#[cfg(any(not(feature = "reload"), target_family = "wasm"))]
pub use inert::{Reloaded, Reloader};

/// Compiles shader code, and generates a Rust struct for each `define-struct` and a module for each
/// `define-program`. A mistake in the shader code is a compile error that points at it.
///
/// ```
/// clsl::clsl! {
///     (define-struct lamp (direction :vec3) (power :float))
///
///     (define-shader place :vertex ((corner :vec2) (normal :vec3))
///       (values (vec4 corner 0 1) normal))
///
///     (define-shader shade :fragment ((normal :vec3) &uniform (key lamp))
///       (vec4 (* (lamp-power key) (max 0 (dot normal (lamp-direction key))))))
///
///     (define-program lit-card :vertex place :fragment shade)
/// }
///
/// let corner = lit_card::Vertex { corner: [0.0, 1.0], normal: [0.0, 0.0, 1.0] };
/// assert_eq!(clsl::bytemuck::bytes_of(&corner).len(), 20);
///
/// let key = Lamp { direction: [0.0, 0.0, 1.0], power: 2.0 };
/// let bytes: [u8; 16] = lit_card::Material { key }.pack_uniforms();
/// assert_eq!(bytes[12..], 2.0f32.to_le_bytes());
///
/// let words: &[u32] = lit_card::FRAGMENT_SPIRV;
/// assert!(lit_card::WGSL.contains("@vertex") && !words.is_empty());
/// ```
///
/// You can pass shader code in three ways, and mix them in one invocation:
///
/// | Form | Syntax allowed |
/// |---|---|
/// | `clsl! { (define-... ) }` | Whatever Rust's lexer accepts |
/// | `clsl! { (include "shaders/sky.clsl") }` | All of Lisp's. The path is relative to the crate |
/// | `clsl! { r#"(define-... )"# }` | All of Lisp's |
///
/// In the first form, write `(function <)` for `#'<`, `(quote (a b))` for `'(a b)`, `~` for a
/// backquote and `//` for comments. Always call the macro with braces, because rustfmt reformats
/// code inside a macro's parentheses.
///
/// Code in a `mod` is a library, which other invocations can import, from any crate:
///
/// ```
/// clsl::clsl! {
///     pub mod lighting { (define-struct lamp (power :float)) }
/// }
/// clsl::clsl! {
///     use lighting;
///     (define-struct room (key lamp))
/// }
///
/// let room = Room { key: lighting::Lamp { power: 2.0 } };
/// ```
#[macro_export]
macro_rules! clsl {
    ($($code:tt)*) => {
        $crate::__expand! { $crate $($code)* }
    };
}

/// Runs the manual's examples as doctests.
#[cfg(all(doctest, feature = "wgpu"))]
#[doc = concat!(
    include_str!("../docs/rust-api.md"),
    include_str!("../docs/compute.md"),
    include_str!("../docs/libraries.md"),
    include_str!("../docs/bindings.md"),
    include_str!("../docs/bindless.md"),
    include_str!("../docs/meshes.md"),
    include_str!("../docs/variants.md"),
    include_str!("../docs/modules.md"),
)]
struct Manual;

#[cfg(all(doctest, feature = "wgpu"))]
#[doc = include_str!("../docs/reloading.md")]
struct ExampleOfReloading;

#[cfg(all(doctest, feature = "glow"))]
#[doc = include_str!("../docs/opengl.md")]
struct ExampleOfOpenGl;

#[cfg(all(doctest, feature = "native"))]
#[doc = include_str!("../docs/native.md")]
struct ExamplesOfNativeFunctions;

#[cfg(all(doctest, feature = "cpu"))]
#[doc = concat!(include_str!("../docs/testing.md"), include_str!("../docs/rays.md"))]
struct ExamplesOfTesting;

#[cfg(doctest)]
#[doc = concat!(include_str!("../docs/ir.md"), include_str!("../docs/executor.md"))]
struct ExamplesOfTheIrPages;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ExampleOfTheReadme;
