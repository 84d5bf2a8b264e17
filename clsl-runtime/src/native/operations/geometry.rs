//! The operations that take vectors and matrices whole. Sums run from left to right, as the
//! executor's do. A matrix is an array of columns, and a scalar is a vector of one.

use core::array::from_fn;
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::floats::{double, float};

/// `f32` or `f64`.
pub trait Real:
    Copy
    + PartialOrd
    + From<f32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    const ABS: fn(Self) -> Self;
    const SQRT: fn(Self) -> Self;
}

impl Real for f32 {
    const ABS: fn(Self) -> Self = float::abs;
    const SQRT: fn(Self) -> Self = float::sqrt;
}

impl Real for f64 {
    const ABS: fn(Self) -> Self = double::abs;
    const SQRT: fn(Self) -> Self = double::sqrt;
}

#[inline]
fn sum<T: Real>(count: usize, term: impl Fn(usize) -> T) -> T {
    (1..count).fold(term(0), |sum, at| sum + term(at))
}

#[inline]
pub fn dot<T: Real, const N: usize>(a: [T; N], b: [T; N]) -> T {
    sum(N, |at| a[at] * b[at])
}

#[inline]
pub fn norm<T: Real, const N: usize>(a: [T; N]) -> T {
    if N == 1 { T::ABS(a[0]) } else { T::SQRT(dot(a, a)) }
}

#[inline]
pub fn distance<T: Real, const N: usize>(a: [T; N], b: [T; N]) -> T {
    norm::<T, N>(from_fn(|at| a[at] - b[at]))
}

#[inline]
pub fn normalize<T: Real, const N: usize>(a: [T; N]) -> [T; N] {
    let length = T::SQRT(dot(a, a));
    from_fn(|at| a[at] / length)
}

#[inline]
pub fn reflect<T: Real, const N: usize>(incident: [T; N], normal: [T; N]) -> [T; N] {
    let along = T::from(2.0) * dot(normal, incident);
    from_fn(|at| incident[at] - along * normal[at])
}

#[inline]
pub fn refract<T: Real, const N: usize>(incident: [T; N], normal: [T; N], ratio: T) -> [T; N] {
    let (cosine, zero, one) = (dot(normal, incident), T::from(0.0), T::from(1.0));
    let k = one - ratio * ratio * (one - cosine * cosine);
    if k < zero {
        return [zero; N];
    }
    let along = ratio * cosine + T::SQRT(k);
    from_fn(|at| ratio * incident[at] - along * normal[at])
}

#[inline]
pub fn face_forward<T: Real, const N: usize>(
    normal: [T; N],
    incident: [T; N],
    reference: [T; N],
) -> [T; N] {
    if dot(reference, incident) < T::from(0.0) { normal } else { from_fn(|at| -normal[at]) }
}

#[inline]
pub fn cross<T: Real>([ax, ay, az]: [T; 3], [bx, by, bz]: [T; 3]) -> [T; 3] {
    [ay * bz - by * az, az * bx - bz * ax, ax * by - bx * ay]
}

#[inline]
pub fn matrix_times_scalar<T: Real, const C: usize, const R: usize>(
    matrix: [[T; R]; C],
    scalar: T,
) -> [[T; R]; C] {
    from_fn(|column| from_fn(|row| matrix[column][row] * scalar))
}

#[inline]
pub fn matrix_times_vector<T: Real, const C: usize, const R: usize>(
    matrix: [[T; R]; C],
    vector: [T; C],
) -> [T; R] {
    from_fn(|row| sum(C, |column| matrix[column][row] * vector[column]))
}

#[inline]
pub fn vector_times_matrix<T: Real, const C: usize, const R: usize>(
    vector: [T; R],
    matrix: [[T; R]; C],
) -> [T; C] {
    from_fn(|column| dot(vector, matrix[column]))
}

#[inline]
pub fn matrix_times_matrix<T: Real, const C: usize, const K: usize, const R: usize>(
    a: [[T; R]; K],
    b: [[T; K]; C],
) -> [[T; R]; C] {
    from_fn(|column| matrix_times_vector(a, b[column]))
}

#[inline]
pub fn outer_product<T: Real, const C: usize, const R: usize>(a: [T; R], b: [T; C]) -> [[T; R]; C] {
    from_fn(|column| from_fn(|row| a[row] * b[column]))
}

#[inline]
pub fn transpose<T: Real, const C: usize, const R: usize>(matrix: [[T; R]; C]) -> [[T; C]; R] {
    from_fn(|row| from_fn(|column| matrix[column][row]))
}

/// A square matrix.
pub trait Square<T> {
    /// The determinant of the matrix without one column and one row.
    fn minor(&self, column: usize, row: usize) -> T;
}

impl<T: Real> Square<T> for [[T; 2]; 2] {
    #[inline]
    fn minor(&self, column: usize, row: usize) -> T {
        self[1 - column][1 - row]
    }
}

macro_rules! squares {
    ($($size:literal)*) => {$(
        impl<T: Real> Square<T> for [[T; $size]; $size] {
            #[inline]
            fn minor(&self, column: usize, row: usize) -> T {
                let skip = |at: usize, skipped: usize| at + usize::from(at >= skipped);
                let rest = from_fn(|c| from_fn(|r| self[skip(c, column)][skip(r, row)]));
                determinant::<T, { $size - 1 }>(rest)
            }
        }
    )*};
}

squares!(3 4);

#[inline]
fn signed<T: Real>(parity: usize, value: T) -> T {
    if parity.is_multiple_of(2) { value } else { -value }
}

#[inline]
pub fn determinant<T: Real, const N: usize>(matrix: [[T; N]; N]) -> T
where
    [[T; N]; N]: Square<T>,
{
    sum(N, |row| signed(row, matrix[0][row]) * matrix.minor(0, row))
}

#[inline]
pub fn inverse<T: Real, const N: usize>(matrix: [[T; N]; N]) -> [[T; N]; N]
where
    [[T; N]; N]: Square<T>,
{
    let whole = determinant(matrix);
    from_fn(|column| from_fn(|row| signed(row + column, matrix.minor(row, column)) / whole))
}
