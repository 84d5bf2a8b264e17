clsl::clsl! {
    (define-shader sprite :fragment ()
      (vec4 (point-coord) 0 1))
    (define-program sprite :fragment sprite :targets (:vulkan :wgpu))
}

fn main() {}
