clsl::clsl! {
    (define-function glow ((x :float)) (* x x))
    (define-function glow ((x :float)) x)
    (define-function dim ((x :float)) (sqrrt x))
}

fn main() {}
