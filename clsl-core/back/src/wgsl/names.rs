//! WGSL names for the IR's.
//!
//! Values and functions are in lower case, types start with a capital, and the printer's own
//! functions start with `clsl_`, so the three never meet.

use crate::text::spelling::{Words, camel_case, set_of, snake_case};

/// What nothing may be called: WGSL's keywords and reserved words.
static KEYWORDS: Words = Words::new(|| {
    set_of(
        "NULL Self abstract active alias alignas alignof as asm asm_fragment \
    async attribute auto await become binding_array break case cast catch class co_await \
    co_return co_yield coherent column_major common compile compile_fragment concept const \
    const_assert const_cast consteval constexpr constinit continue continuing crate debugger \
    decltype default delete demote demote_to_helper diagnostic discard do dynamic_cast else \
    enable enum explicit export extends extern external fallthrough false filter final finally \
    fn for friend from fxgroup get goto groupshared highp if impl implements import inline \
    instanceof interface layout let loop lowp macro macro_rules match mediump meta mod module \
    move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent \
    noncoherent noperspective null nullptr of operator override package packoffset partition \
    pass patch pixelfragment precise precision premerge priv protected pub public readonly ref \
    regardless register reinterpret_cast require requires resource restrict return self set \
    shared sizeof smooth snorm static static_assert static_cast std struct subroutine super \
    switch target template this thread_local throw trait true try type typedef typeid typename \
    typeof union unless unorm unsafe unsized use using var varying virtual volatile wgsl where \
    while with writeonly yield",
    )
});

/// What only a struct's member may be called, since anything else would hide WGSL's own.
static PREDECLARED: Words = Words::new(|| {
    set_of(
        "abs acos acosh all any array asin asinh atan atan2 atanh atomic bitcast bool ceil clamp \
         cos cosh cross degrees determinant distance dot dpdx dpdy exp exp2 f16 f32 f64 floor fma \
         fract frexp function fwidth i16 i32 i64 immediate ldexp length log log2 max min mix modf \
         normalize pow private ptr radians read read_write reflect refract round sampler \
         sampler_comparison saturate select sign sin sinh smoothstep sqrt step storage tan tanh \
         transpose trunc u16 u32 u64 uniform workgroup write RayDesc RayIntersection ray_query \
         acceleration_structure",
    )
});

/// How WGSL's families of types, texel formats and packings start.
const FAMILIES: &[&str] = &[
    "vec2",
    "vec3",
    "vec4",
    "mat2x",
    "mat3x",
    "mat4x",
    "texture_1d",
    "texture_2d",
    "texture_3d",
    "texture_cube",
    "texture_depth",
    "texture_external",
    "texture_multisampled",
    "texture_storage",
    "bgra8",
    "r8",
    "r64",
    "r16",
    "r32",
    "rg8",
    "rg11",
    "rg16",
    "rg32",
    "rgb10",
    "rgba8",
    "rgba16",
    "rgba32",
    "pack2x",
    "pack4x",
    "unpack2x",
    "unpack4x",
];

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(name)
}

fn escaped(name: String, clashes: bool) -> String {
    if clashes || KEYWORDS.contains(&*name) { name + "_" } else { name }
}

/// `name` as that of a struct's member.
pub(super) fn member(name: &str) -> String {
    escaped(snake_case(name), false)
}

/// `name` as that of a variable or a function.
pub(super) fn value(name: &str) -> String {
    let name = snake_case(name);
    let clashes = PREDECLARED.contains(&*name) || is_in_a_family(&name);
    escaped(name, clashes)
}

fn is_in_a_family(name: &str) -> bool {
    // Each family has a digit or an underscore.
    !name.bytes().all(|byte| byte >= b'a') && FAMILIES.iter().any(|start| name.starts_with(start))
}

/// `name` as that of a struct.
pub(super) fn ty(name: &str) -> String {
    let name = camel_case(name);
    let clashes = PREDECLARED.contains(&*name);
    escaped(name, clashes)
}
