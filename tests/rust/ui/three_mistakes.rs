clsl::clsl! { r"
(define-function first-of ((v :vec2))
  v[0])
(define-function doubled ((x :float))
  (* 2 (first-of (vec2 x)))
(define-struct lamp (reach :float))
(define-function mixed ((x :float) (i :int))
  (+ x i))
(define-shader glow :fragment (&uniform (it lamp)) (vec4 (lamp-reach it)))
(define-program lit :fragment glow)
" }

fn main() {
    let _ = lit::Material { it: Lamp { reach: 1.0 } };
}
