clsl::clsl! {
    pub mod lamps {
        (define-struct lamp (color :vec3) (power :float))
    }
}

clsl::clsl! {
    use self::lamps;
    (include "shaders/glow.clsl")
}

fn main() {}
