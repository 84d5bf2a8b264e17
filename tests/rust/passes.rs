//! Each pass leaves a module that verifies, and that the executor finds to do what it should.

use clsl_core::execute::{Data, Executable, Inputs, Resources, Slot};
use clsl_core::ir::{BuiltIn, Module};
use clsl_core::passes::{defer_discard, flip_y};

/// The module of `text`, before and after `pass`.
fn before_and_after(text: &str, pass: fn(&mut Module)) -> [Executable; 2] {
    let before: Module = text.parse().unwrap();
    let mut after = before.clone();
    pass(&mut after);
    [before, after]
        .map(|module| Executable::new(&module).unwrap_or_else(|error| panic!("{error}\n{module}")))
}

#[test]
fn flip_y_negates_y_at_every_return() {
    let text = "(:module :vertex
        (:global early :input :int :location 0) (:global place :output :vec4 :built-in :position)
        (:function main () :void
          (:store place (:vec4 1.0 2.0 3.0 4.0))
          (given (:load early)) (leaves (:equal given (:int 1)))
          (:if leaves (:then (:return)) (:else (:exit-if)))
          (y (:access place (:int 1))) (:store y (:float 5.0))
          (:return))
        (:entry-point main))";
    let [_, flipped] = before_and_after(text, flip_y);
    for (early, y) in [(1, -2.0f32), (0, -5.0)] {
        let outputs = flipped.invoke(&Inputs::new().with(0, early), &Resources::new()).unwrap();
        assert_eq!(outputs.get(BuiltIn::Position), Some(&[1.0, y, 3.0, 4.0].into()));
    }
}

#[test]
fn flip_y_negates_y_of_each_vertex_that_a_geometry_shader_emits() {
    let text = "(:module :geometry
        (:global place :output :vec4 :built-in :position)
        (:function emit ((y :float)) :void
          (at (:construct :vec4 (:float 0.0) y (:float 0.0) (:float 1.0)))
          (:store place at) (:emit-vertex) (:return))
        (:function main () :void (:call emit (:float 1.0)) (:call emit (:float 2.0)) (:return))
        (:entry-point main :input :points :output :line-strip :max-vertices 2))";
    let [_, flipped] = before_and_after(text, flip_y);
    let strips = flipped.invoke(&Inputs::new(), &Resources::new()).unwrap().strips;
    let places = strips[0].iter().map(|vertex| vertex[&Slot::from(BuiltIn::Position)].clone());
    assert_eq!(Vec::from_iter(places), [-1.0f32, -2.0].map(|y| Data::from([0.0, y, 0.0, 1.0])));
}

#[test]
fn defer_discard_changes_nothing_that_a_quad_gives_or_writes() {
    let text = "(:module :fragment
        (:struct marks (count :int) (seen (:array :int 4)))
        (:global lane :input :int :location 0 :interpolation :flat)
        (:global drop :input :int :location 1 :interpolation :flat)
        (:global discarded :output :float :location 0)
        (:global marks :storage marks :group 1 :binding 1)
        (:function maybe-discard () :void
          (given (:load drop)) (drops (:equal given (:int 1)))
          (:if drops (:then (:discard) (:exit-if)) (:else (:exit-if)))
          (:return))
        (:function main () :void
          (i (:load lane)) (count (:access marks (:int 0))) (mine (:access marks (:int 1) i))
          (:store mine (:int 1))
          (:call maybe-discard)
          (old (:atomic-add count (:int 1))) (new (:add old (:int 10))) (:store mine new)
          (x (:convert :float i)) (square (:multiply x x)) (slope (:dfdx-fine square))
          (:store discarded slope)
          (:return))
        (:entry-point main))";
    let both = before_and_after(text, defer_discard);
    let written = both[1].module().to_string();
    assert!(written.find("(:discard)") > written.find(":dfdx-fine"), "{written}");

    for dropped in 0..16 {
        let inputs =
            [0, 1, 2, 3].map(|lane| Inputs::new().with(0, lane).with(1, dropped >> lane & 1));
        let [before, after] = both.each_ref().map(|executable| {
            let resources = Resources::new().with_buffer(1, 1, &[0; 20]);
            (executable.quad(&inputs, &resources).unwrap(), resources.buffer(1, 1))
        });
        assert_eq!(before, after, "dropping {dropped:04b} in\n{written}");
    }
}
