//! GLSL names for the IR's.
//!
//! Values and functions are in lower case, types and blocks start with a capital, and the
//! printer's own names start with `clsl_`, so the three never meet. None can be one of GLSL's
//! names in mixed case.

use ir::{Dimension, ImageFormat, Scalar, TexelKind, TextureShape, Type};

use crate::text::spelling::{Words, camel_case, set_of, snake_case};

/// WebGL2 takes 1,024 characters, and a suffix may follow.
const LONGEST: usize = 200;

/// The keywords, reserved words and built-in functions of every version, and what the compilers of
/// some drivers add to them.
static RESERVED: Words = Words::new(|| {
    set_of(
        "abs acos acosh active all any asin asinh asm atan atanh atomic_uint attribute barrier \
        bool break buffer case cast ceil centroid clamp class coherent column_major common const \
        continue cos cosh cross default defined degrees demote determinant devicecoherent discard \
        distance do dot double else enum equal exp exp2 extern external false filter fixed flat \
        float floor fma for fract frexp ftransform fwidth goto half highp if in inline inout \
        input int interface invariant inverse inversesqrt isinf isnan layout ldexp length log \
        log2 long lowp main max mediump min mix mod modf namespace noinline noise1 noise2 noise3 \
        noise4 nonprivate noperspective normalize not out output packed partition patch pow \
        precise precision public queuefamilycoherent radians readonly reflect refract resource \
        restrict return round row_major sample sampler shadercallcoherent shared short sign sin \
        sinh sizeof smooth smoothstep sqrt static step struct subgroupcoherent subroutine superp \
        switch tan tanh template texture this transpose true trunc typedef uint uniform union \
        unsigned using varying void volatile while workgroupcoherent writeonly yuv",
    )
});

/// How GLSL's families of numeric types start, less the digit that follows.
const FAMILIES: &[&str] = &[
    "vec", "bvec", "dvec", "fvec", "hvec", "ivec", "uvec", "mat", "dmat", "f", "i", "u", "float",
    "int", "uint",
];

fn is_type(name: &str) -> bool {
    let Some((start, rest)) = name.find(|c: char| c.is_ascii_digit()).map(|at| name.split_at(at))
    else {
        return false;
    };
    // `f16vec2` is a type, and `f2` is not.
    FAMILIES.contains(&start) && (start.len() > 1 || rest.contains("vec") || rest.contains("mat"))
}

/// `name` as that of a variable, a function or a struct's member.
pub(super) fn value(name: &str) -> String {
    let mut name = snake_case(name);
    name.truncate(LONGEST);
    let name = name.trim_end_matches('_');
    if ["gl_", "webgl_", "spirv_"].iter().any(|start| format!("{name}_").starts_with(start)) {
        format!("v_{name}")
    } else if RESERVED.contains(name) || is_type(name) {
        format!("{name}_")
    } else {
        name.into()
    }
}

/// `name` as that of a struct or a block.
pub(super) fn ty(name: &str) -> String {
    let mut name = camel_case(name);
    name.truncate(LONGEST);
    name
}

/// The name of a scalar, vector or matrix type.
pub(super) fn numeric_type(ty: Type) -> String {
    let (scalar, prefix) = match ty.scalar() {
        Some(Scalar::Bool) => ("bool", "b"),
        Some(Scalar::Int) => ("int", "i"),
        Some(Scalar::Uint) => ("uint", "u"),
        Some(Scalar::Float) => ("float", ""),
        Some(Scalar::Double) => ("double", "d"),
        Some(other) => unreachable!("a {other} is refused"),
        None => ("void", ""),
    };
    match ty {
        Type::Vector(_, width) => format!("{prefix}vec{width}"),
        Type::Matrix { columns, rows, .. } if columns == rows => format!("{prefix}mat{rows}"),
        Type::Matrix { columns, rows, .. } => format!("{prefix}mat{columns}x{rows}"),
        _ => scalar.into(),
    }
}

/// The type of a texture or a storage image, whose `stem` is `sampler` or `image`.
pub(super) fn handle_type(shape: TextureShape, stem: &str) -> String {
    let prefix = match shape.texel {
        TexelKind::Float => "",
        TexelKind::Int => "i",
        TexelKind::Uint => "u",
    };
    let dimension = match shape.dimension {
        Dimension::D1 => "1D",
        Dimension::D2 | Dimension::Subpass => "2D",
        Dimension::D3 => "3D",
        Dimension::Cube => "Cube",
        Dimension::Buffer => "Buffer",
    };
    let suffixes = [(shape.multisampled, "MS"), (shape.arrayed, "Array"), (shape.shadow, "Shadow")];
    let suffixes = suffixes.into_iter().filter_map(|(has, suffix)| has.then_some(suffix));
    [prefix, stem, dimension].into_iter().chain(suffixes).collect()
}

/// A storage image's format qualifier.
pub(super) fn image_format(format: ImageFormat) -> String {
    let (channels, kind) = format.name().split_once('-').unwrap_or_default();
    let suffix = match kind {
        "float" => "f",
        "snorm" => "_snorm",
        "sint" => "i",
        "uint" => "ui",
        _ => "",
    };
    match channels {
        "rg11b10" => "r11f_g11f_b10f".into(),
        "rgb10a2" => format!("rgb10_a2{suffix}"),
        _ => format!("{channels}{suffix}"),
    }
}
