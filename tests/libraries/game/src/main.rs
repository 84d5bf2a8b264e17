//! Imports both libraries, passes one `Lamp` through all three crates, and prints what it draws.

#![deny(warnings)]

mod draw;

use lighting::lamps::Lamp;

clsl::clsl! {
    use materials::surfaces;
    use ::lighting::lamps;

    (define-shader paint :fragment (&uniform (wall surface) (fill lamp))
      (vec4 (+ (shade wall) (glow fill)) (gained *ambient*)))
    (define-program scene :vertex cover :fragment paint)
}

fn main() {
    let lamp = Lamp { colour: [0.8, 0.8, 0.4], power: 0.5 };
    let material =
        scene::Material { wall: materials::under(lamp), fill: lamp, ..Default::default() };
    println!("{:?}", draw::pixel(&scene::PROGRAM, &material.pack_uniforms()));
}
