clsl::clsl! {
    (define-function slope ((x :float)) (fwidth x))
    (define-constant +one+ 1)
}

fn main() {
    cpu::slope(1.0);
}
