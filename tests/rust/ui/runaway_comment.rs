clsl::clsl! {
    (define-function widen ((x :float))
      (incf x 1) ; for the 3" rule
      (incf x 2) ; and the 4" one
      x)
}

fn main() {}
