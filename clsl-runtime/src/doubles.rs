//! Doubles and float pairs as vertex buffers hold them.

/// The float pair nearest `number`: the float nearest it, and the float nearest what that misses.
pub const fn dfloat_parts(number: f64) -> (f32, f32) {
    let high = number as f32;
    // An infinity less itself would put a NaN in the low part.
    (high, if high.is_finite() { (number - high as f64) as f32 } else { 0.0 })
}

/// A `:dfloat` for a `Vertex`: the high part, then the low.
pub const fn vertex_dfloat(number: f64) -> [f32; 2] {
    let (high, low) = dfloat_parts(number);
    [high, low]
}

/// A `:dfvec2` to `:dfvec4` for a `Vertex`: the high parts, then the low.
pub fn vertex_dfvec<const N: usize>(vector: [f64; N]) -> [[f32; N]; 2] {
    let parts = vector.map(dfloat_parts);
    [parts.map(|(high, _)| high), parts.map(|(_, low)| low)]
}

/// A `:double` for a `Vertex`: its low word, then its high.
pub const fn vertex_double(number: f64) -> [u32; 2] {
    let bits = number.to_bits();
    [bits as u32, (bits >> 32) as u32]
}

/// A `:dvec2` to `:dvec4`, a `:dcomplex` or a column of a `:dmat` for a `Vertex`.
pub fn vertex_dvec<const N: usize>(vector: [f64; N]) -> [[u32; 2]; N] {
    vector.map(vertex_double)
}
