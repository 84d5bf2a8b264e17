//! Floats of every magnitude, beside the executor.

clsl::clsl! {
    (define-function transcendental ((x :float) (y :float))
      (vector (exp x) (exp2 x) (log x) (log2 x) (sin x) (cos x) (tan x) (asin x) (acos x) (atan x)
              (atan x y) (expt (abs x) y)))
    (define-function exact ((x :float) (y :float))
      (vector (ffloor x) (fceiling x) (ftruncate x) (fround x) (min x y) (max x y) (clamp x y 1)
              (mod x y) (rem x y) (sqrt x) (inverse-sqrt x) (signum x) (fma x y x) (mix x y x)
              (smoothstep 0 y x) (decode-float x) (float (int x)) (norm (vec2 x y))))
    (define-function doubles ((x :double))
      (vector (ffloor x) (fceiling x) (ftruncate x) (fround x) (decode-float x) (sqrt x)))
    (declaim (native transcendental exact doubles))
}

/// Pairs of the floats at which arithmetic goes wrong, and then of random ones.
fn pairs() -> impl Iterator<Item = (f32, f32)> {
    let edges =
        [0.0, 1e-45, 0.3, 0.5, 1.0, 1.5, 2.5, 8_388_607.5, 8_388_609.0, f32::MAX, f32::INFINITY];
    let edges: Vec<f32> = edges.into_iter().flat_map(|it| [it, -it]).chain([f32::NAN]).collect();
    let mut random = clsl_fuzz::Random(1);
    let mut any = move |scale: f32| (random.below(1 << 24) as f32 / 8_388_608.0 - 1.0) * scale;
    let random = [1.0, 10.0, 1e4].into_iter().cycle().map(move |scale| (any(scale), any(4.0)));
    let all = Vec::from_iter(edges.iter().flat_map(|&x| edges.iter().map(move |&y| (x, y))));
    all.into_iter().chain(random.take(1500))
}

/// How many floats apart two results are. All NaNs count as one.
fn distance((a, b): (f32, f32)) -> u32 {
    if a.is_nan() && b.is_nan() { 0 } else { a.to_bits().abs_diff(b.to_bits()) }
}

#[test]
fn transcendental_functions_are_within_two_places_of_the_executors() {
    for (x, y) in pairs() {
        let (found, wanted) = (native::transcendental(x, y), cpu::transcendental(x, y));
        let is_near = found.into_iter().zip(wanted).all(|both| distance(both) <= 2);
        assert!(is_near, "{x}, {y}: {found:?}, not {wanted:?}");
    }
}

#[test]
fn other_functions_give_the_executors_bits() {
    for (x, y) in pairs() {
        let (found, wanted) = (native::exact(x, y), cpu::exact(x, y));
        let is_same = found.into_iter().zip(wanted).all(|both| distance(both) == 0);
        assert!(is_same, "{x}, {y}: {found:?}, not {wanted:?}");

        let wide = f64::from(x) * 536_870_912.0 + f64::from(y);
        let bits = |all: [f64; 6]| all.map(|it| (!it.is_nan()).then_some(it.to_bits()));
        assert_eq!(bits(native::doubles(wide)), bits(cpu::doubles(wide)), "{wide}");
    }
}
