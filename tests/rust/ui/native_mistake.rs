clsl::clsl! {
    (define-uniform *scale* :float)
    (define-function height ((at :vec2)) (* *scale* (z at)))
    (declaim (native height))
}

fn main() {
    let resources = native::height::Resources { scale: 2.0 };
    native::height([0.0; 2], &resources);
    println!("{}", native::height([0.0; 2], &resources).abs() + 1.0);
}
