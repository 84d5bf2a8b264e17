clsl::clsl! { mod one { (define-function glow ((x :float)) (sin x)) } }
clsl::clsl! { mod other { (define-function glow ((x :float)) x) } }

// With the importer's own definition.
clsl::clsl! {
    use crate::one;
    (define-macro glow () 1)
}

// Between two libraries, which importers of this one don't repeat.
clsl::clsl! { mod both { use crate::{one, other}; } }
clsl::clsl! { use crate::both; }

// With a built-in that a library uses.
clsl::clsl! {
    use crate::one;
    (define-function sin ((x :int)) x)
}

fn main() {}
