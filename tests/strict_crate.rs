//! Generated code compiles without a warning in the strictest of crates, of which this is one.
//! Most of it is unused, which must be no warning either.

#![no_std]
#![forbid(unsafe_code, missing_docs, missing_debug_implementations, unused, nonstandard_style)]
#![deny(warnings, rust_2018_idioms, unreachable_pub, trivial_casts, unused_qualifications)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]

// What a crate of its own might call its things.
mod core {}
#[derive(Debug)]
struct Option;
trait Default {}
impl Default for Option {}

use ::clsl as shading;

shading::clsl! {
    (define-struct lamp
      "A docstring is text, not a doctest:

      ```
      panic!()
      ```"
      (colour :vec3) (on :bool) (levels (:array :float 33)))
    (define-struct cell (size :dfloat) (turn :mat2))
    (define-struct cells (all (:array cell)))
    (define-uniform *pi* :float :value 3.1415927 :group :frame)

    (define-shader place :vertex ((corner :vec2) (far :dfloat))
      (values (vec4 corner *pi* (float far)) corner))
    (define-shader shade :fragment
        ((uv :vec2) &uniform (first cell) (grid cells :storage :read) (paper :sampler2d))
      (* (sample paper uv) (float (+ (cell-size first) (cell-size (aref (cells-all grid) 0))))))
    (define-program card :vertex place :fragment shade)

    (define-function many ((a :int) (b :int) (c :int) (d :int) (e :int) (f :int) (g :int) (of cell))
      (values (+ a b c d e f g) of))
    (define-function nothing () (values))
    (define-function generic (x) x)
    (define-uniform *grid* cells :storage :read-write)
    (define-uniform *paper* :sampler2d)
    (define-function busy ((light lamp :inout t) (_unused :vec2) (at :int))
      "A docstring is text here too: ```panic!()```"
      (dotimes (i 3) (case (+ i at) (1 (return)) (2 (setf (lamp-on light) (= *pi* 3.1415927)))))
      (setf (cell-turn (aref (cells-all *grid*) at)) (mat2 (x (sample *paper* (vec2 0)))))
      (loop (when (> at 0) (return (aref (vector 1 2 3) at))) (incf at)))
    (declaim (native many nothing (generic lamp) busy))

    (define-shader sprite :fragment () (vec4 (point-coord) 0 1))
    (define-program sprite :fragment sprite)
}

shading::clsl! {
    pub mod public {
        (define-struct ray (from :vec3))
        (define-constant +steps+ 4)
        (define-function origin ((of ray)) (ray-from of))
        (declaim (native origin))
    }
}

shading::clsl! {
    mod private {
        use public;
        (define-struct hit (by ray))
    }
}

shading::clsl! {
    use crate::private;
    (define-shader trace :fragment (&uniform (last hit)) (vec4 (ray-from (hit-by last)) +steps+))
    (define-program trace :fragment trace)
    (define-function origin-of ((last hit)) (origin (hit-by last)))
}

#[no_implicit_prelude]
mod bare {
    ::clsl::clsl! {
        (define-struct tint (colour :vec4) (on :bool))
        (define-specialization-constant +gain+ 1.0)
        (define-function dimmed ((of tint)) (* (tint-colour of) 1/2))
        (define-shader wash
            :vertex ((at :vec2) &uniform (tint tint) (paper :sampler2d) (by :float :storage :push))
          (* (dimmed tint) (sample paper at :level by) +gain+))
        (define-program wash :vertex wash)
        (define-uniform *tints* (:array tint) :storage :read)
        (define-function washed ((paper :sampler2d) (at :int))
          (* (dimmed (aref *tints* at)) (sample paper (vec2 +gain+))))
        (declaim (native washed))
    }
}

const fn is_ours(_: &impl Default) -> bool {
    true
}

#[test]
fn the_crates_own_names_do_not_reach_generated_code() {
    let frame = <card::Frame as ::core::default::Default>::default();
    assert!(is_ours(&Option));
    assert_eq!(frame.pack_uniforms()[..4], ::core::f32::consts::PI.to_le_bytes());
}
