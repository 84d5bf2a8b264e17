clsl::clsl! { r#"
    (define-function smaller-p ((a :vec2) (b :vec2))
      (every #'< a (lenght b)))
"# }

fn main() {}
