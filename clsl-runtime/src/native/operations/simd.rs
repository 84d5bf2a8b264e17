//! Arithmetic on `:vec4`s, and on matrices whose columns they are. Left to itself, the optimiser
//! often groups their components badly. Each lane's result is that of the scalar code.

use core::array::from_fn;

type Vec4 = [f32; 4];

macro_rules! lanewise {
    ($($name:ident $operator:tt $sse:ident;)*) => {$(
        #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
        #[allow(unsafe_code)]
        #[inline(always)]
        pub fn $name(a: Vec4, b: Vec4) -> Vec4 {
            use bytemuck::must_cast;
            // SAFETY: the intrinsic needs only SSE, which the whole build may use.
            must_cast(unsafe { core::arch::x86_64::$sse(must_cast(a), must_cast(b)) })
        }

        #[cfg(not(all(target_arch = "x86_64", target_feature = "sse")))]
        #[inline(always)]
        pub fn $name(a: Vec4, b: Vec4) -> Vec4 {
            [a[0] $operator b[0], a[1] $operator b[1], a[2] $operator b[2], a[3] $operator b[3]]
        }
    )*};
}

lanewise! {
    add + _mm_add_ps;
    subtract - _mm_sub_ps;
    multiply * _mm_mul_ps;
    divide / _mm_div_ps;
}

#[inline(always)]
pub fn vector_times_scalar(a: Vec4, scalar: f32) -> Vec4 {
    multiply(a, [scalar; 4])
}

#[inline]
pub fn matrix_times_scalar<const C: usize>(matrix: [Vec4; C], scalar: f32) -> [Vec4; C] {
    from_fn(|column| vector_times_scalar(matrix[column], scalar))
}

#[inline]
pub fn matrix_times_vector<const C: usize>(matrix: [Vec4; C], vector: [f32; C]) -> Vec4 {
    let term = |column: usize| vector_times_scalar(matrix[column], vector[column]);
    (1..C).fold(term(0), |sum, column| add(sum, term(column)))
}

#[inline]
pub fn matrix_times_matrix<const C: usize, const K: usize>(
    a: [Vec4; K],
    b: [[f32; K]; C],
) -> [Vec4; C] {
    from_fn(|column| matrix_times_vector(a, b[column]))
}
