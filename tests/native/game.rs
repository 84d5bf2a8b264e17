//! A game that calls a native function.

clsl::clsl! {
    (import :noise)
    (define-uniform *tallest-peak* :float :value 8)

    (define-function ground ((at :vec2))
      "The slope of the ground, and its height."
      (gradient (lambda (at) (* *tallest-peak* (gradient-noise at))) at))

    (declaim (native ground))
}

fn main() {
    // At a point of its lattice the noise is 0, and has a slope of the root of 2.
    let ([x, y], height) = native::ground(std::hint::black_box([3.0, 4.0]), &Default::default());
    assert!(height == 0.0 && (x.hypot(y) - 8.0 * 2f32.sqrt()).abs() < 1e-4);
}
