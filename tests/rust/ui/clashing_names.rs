clsl::clsl! {
    (define-struct span (a-b :float) (a_b :float))
    (define-shader sum (:compute :workgroup-size (1))
        (&uniform (gain :float) (uniforms :float :storage :read-write))
      (incf uniforms gain))
    (define-program two-words :compute sum)
    (define-program two_words :compute sum)
}

fn main() {}
