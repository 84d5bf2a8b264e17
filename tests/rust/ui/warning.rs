#![deny(warnings)]

clsl::clsl! {
    (define-shader edges :fragment ((uv :vec2))
      (declare (derivative-uniformity :warning))
      (if (> (x uv) 0.5)
          (vec4 (dfdx uv) 0 1)
          (vec4 0)))
}

fn main() {}
