//! glam's values as numbers with a shader type, and arguments that suit a function.

use clsl_core::execute::Data;
use clsl_core::ir::{Literal, Scalar};
use glam::*;

use crate::Random;

/// A shader type: its components' type, and its arrays' lengths, columns and width, outermost
/// first.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub name: String,
    pub scalar: Scalar,
    pub sizes: Vec<usize>,
}

/// One argument or result.
#[derive(Clone, Debug)]
pub struct Numbers(pub Shape, pub Vec<f64>);

impl Numbers {
    pub fn data(&self) -> Data {
        fn nest(scalar: Scalar, sizes: &[usize], numbers: &[f64]) -> Data {
            let Some((count, inner)) = sizes.split_first() else {
                return Data::Scalar(Literal::nearest(scalar, numbers[0]));
            };
            Data::Parts(
                numbers
                    .chunks(numbers.len() / count)
                    .map(|part| nest(scalar, inner, part))
                    .collect(),
            )
        }
        nest(self.0.scalar, &self.0.sizes, &self.1)
    }
}

pub trait Value: Sized {
    fn shape() -> Shape;
    fn make(numbers: &[f64]) -> Self;
    fn numbers(&self) -> Vec<f64>;
}

macro_rules! scalars {
    ($($ty:ty: $scalar:ident,)+) => {$(
        impl Value for $ty {
            fn shape() -> Shape {
                Shape {
                    name: Scalar::$scalar.to_string(), scalar: Scalar::$scalar, sizes: Vec::new()
                }
            }
            fn make(numbers: &[f64]) -> Self {
                numbers[0] as Self
            }
            fn numbers(&self) -> Vec<f64> {
                vec![*self as f64]
            }
        }
    )+};
}

scalars! { f32: Float, f64: Double, i32: Int, u32: Uint, usize: Int, }

impl Value for bool {
    fn shape() -> Shape {
        Shape { name: ":bool".into(), scalar: Scalar::Bool, sizes: Vec::new() }
    }
    fn make(numbers: &[f64]) -> Self {
        numbers[0] != 0.0
    }
    fn numbers(&self) -> Vec<f64> {
        vec![u8::from(*self).into()]
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn shape() -> Shape {
        let Shape { name, scalar, sizes } = T::shape();
        Shape { name: format!("(:array {name} {N})"), scalar, sizes: [vec![N], sizes].concat() }
    }
    fn make(numbers: &[f64]) -> Self {
        std::array::from_fn(|index| {
            T::make(&numbers[index * numbers.len() / N..][..numbers.len() / N])
        })
    }
    fn numbers(&self) -> Vec<f64> {
        self.iter().flat_map(T::numbers).collect()
    }
}

impl<T: Value> Value for &'static T {
    fn shape() -> Shape {
        T::shape()
    }
    fn make(numbers: &[f64]) -> Self {
        Box::leak(Box::new(T::make(numbers)))
    }
    fn numbers(&self) -> Vec<f64> {
        T::numbers(self)
    }
}

macro_rules! composites {
    ($make:ident; $($ty:ty: $name:literal $array:ty,)+) => {$(
        impl Value for $ty {
            fn shape() -> Shape {
                Shape { name: $name.into(), ..<$array>::shape() }
            }
            fn make(numbers: &[f64]) -> Self {
                composites!(@make $make <$array>::make(numbers))
            }
            fn numbers(&self) -> Vec<f64> {
                composites!(@take $make self $array).numbers()
            }
        }
    )+};
    (@make vector $array:expr) => { Self::from_array($array) };
    (@make matrix $array:expr) => { Self::from_cols_array_2d(&$array) };
    (@take vector $value:ident $array:ty) => { <$array>::from(*$value) };
    (@take matrix $value:ident $array:ty) => { $value.to_cols_array_2d() };
}

composites! { vector;
    Vec2: ":vec2" [f32; 2], Vec3: ":vec3" [f32; 3], Vec4: ":vec4" [f32; 4], Quat: "quat" [f32; 4],
    DVec2: ":dvec2" [f64; 2], DVec3: ":dvec3" [f64; 3], DVec4: ":dvec4" [f64; 4],
    DQuat: "dquat" [f64; 4], IVec2: ":ivec2" [i32; 2], IVec3: ":ivec3" [i32; 3],
    IVec4: ":ivec4" [i32; 4], UVec2: ":uvec2" [u32; 2], UVec3: ":uvec3" [u32; 3],
    UVec4: ":uvec4" [u32; 4], BVec2: ":bvec2" [bool; 2], BVec3: ":bvec3" [bool; 3],
    BVec4: ":bvec4" [bool; 4], BVec4A: ":bvec4" [bool; 4],
}

composites! { matrix;
    Mat2: ":mat2" [[f32; 2]; 2], Mat3: ":mat3" [[f32; 3]; 3], Mat4: ":mat4" [[f32; 4]; 4],
    DMat2: ":dmat2" [[f64; 2]; 2], DMat3: ":dmat3" [[f64; 3]; 3], DMat4: ":dmat4" [[f64; 4]; 4],
    Affine2: "affine2" [[f32; 2]; 3], Affine3: "affine3" [[f32; 3]; 4],
    DAffine2: "daffine2" [[f64; 2]; 3], DAffine3: "daffine3" [[f64; 3]; 4],
}

/// What a function gives, as several values. `None` is zero, and a second value says which it is.
pub trait Results {
    fn results(self) -> Vec<Numbers>;
}

impl<T: Value> Results for T {
    fn results(self) -> Vec<Numbers> {
        vec![Numbers(T::shape(), self.numbers())]
    }
}

impl<A: Value, B: Value> Results for (A, B) {
    fn results(self) -> Vec<Numbers> {
        [self.0.results(), self.1.results()].concat()
    }
}

impl<A: Value, B: Value, C: Value> Results for (A, B, C) {
    fn results(self) -> Vec<Numbers> {
        [(self.0, self.1).results(), self.2.results()].concat()
    }
}

impl<T: Value> Results for Option<T> {
    fn results(self) -> Vec<Numbers> {
        let (found, zeros) = (self.is_some(), vec![0.0; T::shape().sizes.iter().product()]);
        (self.unwrap_or_else(|| T::make(&zeros)), found).results()
    }
}

/// The values that an argument takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Small numbers, with zeros and ties.
    Any,
    /// Also NaNs, infinities, negative zeros and the ends of the integers.
    Wild,
    /// Those, but no zero.
    WildDivisor,
    /// Small, with no zero and no short digits.
    Plain,
    /// Below, and above, all small numbers that are positive.
    Low,
    High,
    /// Between 0 and 1.
    Fraction,
    Index,
    Unit,
    /// A unit vector that is now and then the argument before, or its opposite.
    Along,
    /// A unit vector at a right angle to the argument before.
    Across,
    /// The cross product of the two arguments before.
    Third,
    Zero,
    /// A matrix of a rotation, and one that also scales, may mirror and moves.
    Turn,
    Placed,
    /// A matrix that is far from singular, and one that is that or is zero.
    Regular,
    RegularOrZero,
}

/// Makes one call's arguments, and remembers them.
pub struct Arguments {
    pub random: Random,
    pub round: usize,
    pub made: Vec<Numbers>,
}

impl Arguments {
    pub fn get<T: Value>(&mut self, kind: Kind) -> T {
        let numbers = self.numbers(kind, &T::shape());
        let value = T::make(&numbers);
        self.made.push(Numbers(T::shape(), value.numbers()));
        value
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.random.below(1 << 30) as f64 / f64::from(1 << 30)
    }

    fn number(&mut self, kind: Kind, scalar: Scalar) -> f64 {
        let floats =
            [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 0.0, -1e30, 3e9, 0.5, -1.5, 2.5];
        let integers = [
            -2147483648.0,
            -2147483647.0,
            -1.0,
            1.0,
            65536.0,
            2147483647.0,
            2147483648.0,
            4294967295.0,
        ];
        let is_wild = matches!(kind, Kind::Wild | Kind::WildDivisor) && self.random.below(3) == 0;
        let number = match (kind, scalar) {
            (_, Scalar::Bool) | (Kind::Index, _) => self.random.below(2) as f64,
            (_, Scalar::Int | Scalar::Uint) if is_wild => self.random.pick(&integers),
            _ if is_wild => self.random.pick(&floats),
            (Kind::Any | Kind::Wild, _) if self.round == 0 => 0.0,
            (Kind::Any | Kind::Wild, _) if self.round % 2 == 1 => {
                self.between(-8.0, 8.0).round() / 2.0
            }
            (Kind::Low, _) => self.between(0.25, 1.0),
            (Kind::High, _) => self.between(2.0, 3.0),
            (Kind::Fraction, _) => self.between(0.05, 0.95),
            _ => self.between(1.0, 4.0) * self.random.pick(&[-1.0, 1.0]),
        };
        if scalar == Scalar::Uint { number.abs() } else { number }
    }

    fn numbers(&mut self, kind: Kind, shape: &Shape) -> Vec<f64> {
        let (count, rows) =
            (shape.sizes.iter().product(), shape.sizes.last().copied().unwrap_or(1));
        let mut numbers: Vec<_> = (0..count).map(|_| self.number(kind, shape.scalar)).collect();
        let before = self.made.last().map_or(Vec::new(), |last| last.1.clone());
        match kind {
            Kind::Along if self.round < 2 => {
                before.iter().map(|it| it * [1.0, -1.0][self.round]).collect()
            }
            Kind::Unit | Kind::Along | Kind::Across => {
                if kind == Kind::Across {
                    numbers = DVec3::make(&numbers).cross(DVec3::make(&before)).numbers();
                }
                let length = numbers.iter().map(|it| it * it).sum::<f64>().sqrt();
                numbers.iter().map(|it| it / length).collect()
            }
            Kind::Third => DVec3::make(&self.made[0].1).cross(DVec3::make(&before)).numbers(),
            Kind::Zero => vec![0.0; count],
            Kind::RegularOrZero if self.round == 0 => vec![0.0; count],
            Kind::Regular | Kind::RegularOrZero => {
                (0..rows).for_each(|at| numbers[at * rows + at] *= 16.0);
                numbers
            }
            Kind::Turn | Kind::Placed => {
                let is_flat = rows == 2 || (kind == Kind::Placed && shape.sizes == [3, 3]);
                let [turn, scale, shift] =
                    [0; 3].map(|_| DVec3::make(&self.numbers(Kind::Plain, &DVec3::shape())));
                let scale = if kind == Kind::Placed { scale } else { DVec3::ONE };
                let whole = if is_flat {
                    DMat4::from_mat3(DMat3::from_scale_angle_translation(
                        scale.xy(),
                        turn.x,
                        shift.xy(),
                    ))
                } else {
                    DMat4::from_scale_rotation_translation(
                        scale,
                        DQuat::from_scaled_axis(turn * 0.7),
                        shift,
                    )
                };
                (0..count).map(|at| whole.col(at / rows)[at % rows]).collect()
            }
            _ => numbers,
        }
    }
}
