clsl::clsl! {
    pub mod sky {
        (include "fog.clsl")
        (define-struct cloud (cover :float) (haze fog))
        (define-function dimmed ((of cloud)) (- 1 (cloud-cover of)))
    }
}

clsl::clsl! {
    use {lights::lamps, sky};

    (define-struct spot (inner-angle :float) (above cloud))
    (define-uniform *time-of-day* :float :group :frame)

    (define-shader place :vertex ((corner :vec2) (a-b :float) (a :float) (b :float))
      // These differ only in their spaces.
      (vec4 corner (- a-b (- a b) -1) (1+ *time-of-day*)))
    (define-shader shade :fragment (&uniform (key spot) (fill lamp) (paper :sampler2d))
      (* (sample paper (vec2 1/2)) (dimmed (spot-above key))))
    r#"(define-function total ((all :vec3)) (reduce #'+ all))"#
    (define-program card :vertex place :fragment shade)
}

mod commented {
    clsl::clsl! {
        ;; Comments of Lisp.  Where one ends, an editor does not tell.
        (define-struct note (pitch :float)) ; Here too.
        (define-struct chord (root note))
    }
}

fn main() {
    let (material, frame) = (card::Material::default(), card::Frame::default());
    let _ = material.key.inner_angle + frame.time_of_day;
    let _ = material.key.above.haze.density;
    let _ = material.fill.power;
    let _ = card::Vertex::default().a_b;
    let _ = commented::Chord::default().root.pitch;
    let _ = (card::FRAGMENT_SPIRV, material.pack_uniforms());
}

#[test]
fn a_clear_sky_dims_nothing() {
    assert_eq!(sky::cpu::dimmed(sky::Cloud::default()), 1.0);
}
