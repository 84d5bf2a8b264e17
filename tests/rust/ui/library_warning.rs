#![deny(warnings)]

clsl::clsl! {
    mod edges {
        (define-shader edges :fragment ((uv :vec2))
          (declare (derivative-uniformity :warning))
          (if (> (x uv) 0.5) (vec4 (dfdx uv) 0 1) (vec4 0)))
    }
}

clsl::clsl! {
    use crate::edges;
    (define-program outline :fragment edges)
}

fn main() {}
