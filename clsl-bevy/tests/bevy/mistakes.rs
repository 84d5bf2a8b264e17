//! What a user is told, while the shader is built and while the game runs.

use bevy::prelude::*;
use clsl_bevy::ClslPlugin;
use clsl_core::source::{NoFiles, Source};
use clsl_core::{Import, Input, Library, Request, compile};

use crate::game::{Game, front_view};
use crate::log;

/// The errors of `code`, as the macro would report them.
fn errors(code: &str) -> Vec<String> {
    let library = Source::new("library.clsl", include_str!("../../src/shaders/library.clsl"));
    let (name, sources) = ("bevy".into(), vec![library]);
    let input = Input {
        libraries: vec![Library { name, sources, imports: Vec::new(), is_refused: false }],
        imports: vec![Import { library: 0, alias: None }],
        sources: vec![Source::new("game.clsl", code)],
        ..Input::default()
    };
    let compilation = compile(Request::new(input, &mut NoFiles));
    compilation.diagnostics.iter().map(|it| it.text.clone()).collect()
}

#[test]
fn each_mistake_in_a_definition_is_one_error_that_names_it() {
    for (code, expected) in [
        ("(define-material m (:surface (uvw) (surface)))", "UVW is not an input of this :SURFACE"),
        ("(define-material m (:surface (uvw) (surface)))", "tangent, uv-b, view-direction"),
        ("(define-material m (:surface (roughness) (surface)))", "ROUGHNESS is not an input"),
        ("(define-material m (:displace (front-facing) (vec3 0)))", "FRONT-FACING is not an"),
        ("(define-ui-material m (:color (normal) (vec4 1)))", "NORMAL is not an input"),
        ("(define-material m (:surface ((uv :vec2)) (surface)))", "List plain names"),
        ("(define-material m (:color () (vec4 1)))", "starts with :SURFACE or :DISPLACE"),
        ("(define-post-process m (:displace () 1) (:color () 1))", "starts with :COLOR"),
        ("(define-material m (:surface () (surface)) (:surface () (surface)))", "two :SURFACE"),
        ("(define-material-2d m)", "M needs a clause (:COLOR"),
        ("(define-material m (:surface))", "write (:SURFACE (input ...) form ...)"),
        ("(define-material m (:surface () (vec4 1)))", "surface"),
        ("(define-material m (:surface () (surface :roughnes 1)))", ":roughness"),
        ("(define-material m (:displace (position) (discard) position))", "only for fragment"),
        (
            "(define-material m (:surface () (surface :base-color (screen-color 0))))",
            "SCREEN-COLOR",
        ),
        (
            "(define-uniform *t* :sampler2d)
             (define-material-2d m (:color (uv) (if (< (x uv) 1/2) (sample *t* uv) (vec4 1))))",
            "needs uniform control flow",
        ),
    ] {
        let errors = errors(code);
        let says = |error: &String| error.to_lowercase().contains(&expected.to_lowercase());
        assert!(matches!(&errors[..], [only] if says(only)), "{code} gave {errors:#?}");
    }
}

#[test]
fn what_is_the_same_for_a_whole_draw_may_choose_whether_to_sample() {
    let code = "(define-uniform *t* :sampler2d)
        (define-material-2d m (:color (uv time) (if (< time 1) (sample *t* uv) (vec4 1))))";
    assert_eq!(errors(code), [""; 0]);
}

clsl_bevy::clsl! {
    (define-uniform *sky* :sampler-cube)
    (define-material brushed (:surface (tangent) (surface :base-color (abs tangent))))
    (define-material mirror (:surface (normal) (surface :base-color (sample *sky* normal))))
}

#[test]
fn a_missing_attribute_or_a_wrong_image_is_named_and_the_rest_is_drawn() {
    let logged = [
        log::expect("Mesh is missing requested attribute: Vertex_Tangent"),
        log::expect("brushed asks for the input tangent, so a mesh that has no Vertex_Tangent"),
        log::expect("*sky* of mirror needs an image whose view is Cube, and this one's is D2"),
    ];
    let game = &mut Game::new((ClslPlugin::<Brushed>::default(), ClslPlugin::<Mirror>::default()));
    game.exact_camera(front_view());
    let card = Mesh::from(Rectangle::new(0.5, 2.0));
    let with_tangents = card
        .clone()
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, vec![[0.0, 1.0, 0.0, 1.0]; 4]);
    let column = |index: f32| Transform::from_xyz(0.5 * index - 0.75, 0.0, 0.0);
    let (brushed, sky) = (Brushed { unlit: true, ..default() }, game.add(Image::default()));
    game.mesh(card.clone(), brushed.clone(), column(0.0));
    game.mesh(with_tangents, brushed, column(1.0));
    game.mesh(card.clone(), Mirror { sky, unlit: true, ..default() }, column(2.0));
    game.mesh(card, Mirror { unlit: true, ..default() }, column(3.0));
    let colors = [Vec3::ZERO, Vec3::Y, Vec3::ZERO, Vec3::ONE];
    game.picture().assert_is(|at| colors[(4.0 * at.x) as usize]);
    assert_eq!(logged.map(|is_logged| is_logged()), [true; 3]);
}
