//! Has a struct of `lighting` in its own types, though it does not depend on that crate. It
//! knows clsl by another name than its libraries do.

#![deny(warnings)]

shading::clsl! {
    use materials::surfaces;
    (define-shader show :fragment (&uniform (bulb lamp)) (vec4 (glow bulb) 1))
    (define-program preview :vertex cover :fragment show)
}

fn main() {
    let mut material = preview::Material::default();
    material.bulb.power = 7.0;
    assert_eq!(materials::under(material.bulb).key, material.bulb);
    assert_eq!(material.pack_uniforms()[12..16], 7f32.to_le_bytes());
}
