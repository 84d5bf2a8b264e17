//! Definitions, references and symbols.

use serde_json::json;

use crate::client::{Editor, FILM, MESHES, SHADERS, SHADING, SPARKS, VIEW, list, string};

fn assert_definitions(editor: &mut Editor, cases: &[(&str, &str, &str)]) {
    for (file, place, expected) in cases {
        let found = editor.ask("definition", file, place);
        assert!(!found.is_null(), "{place} has no definition");
        assert_eq!(editor.shown(&found), *expected, "from {place}");
    }
}

fn references(editor: &mut Editor, file: &str, place: &str) -> Vec<String> {
    list(&editor.ask("references", file, place)).iter().map(|it| editor.shown(it)).collect()
}

#[test]
fn a_name_leads_to_its_definition() {
    let cases = [
        (MESHES, "(xy se|en)", "meshes.clsl: (let* (([seen]"),
        (MESHES, "(refl|ected finish", "shading.clsl: (define-function [reflected]"),
        (MESHES, "(finish fin|ish))", "shading.clsl: (define-struct [finish]"),
        (MESHES, ":vertex pl|ace ", "meshes.clsl: (define-placer [place]"),
        (MESHES, "(be|nt skin v)", "meshes.clsl: (define-function [bent]"),
        (SPARKS, "(spark-he|at", "sparks.clsl: :vec3) ([heat]"),
        (SPARKS, ":he|at (mix", "sparks.clsl: :vec3) ([heat]"),
        (FILM, "whole-|screen", "view.clsl: (define-shader [whole-screen]"),
        (SHADERS, "fil|m.clsl", "film.clsl: []"),
        (SHADERS, "shading, vi|ew}", "examples/scene/shaders.rs: mod [view]"),
    ];
    assert_definitions(&mut Editor::in_scene(), &cases);
}

#[test]
fn a_name_leads_into_another_crate() {
    let (game, viewer) = ("game/src/main.rs", "viewer/src/main.rs");
    let cases = [
        (game, "(sh|ade wall)", "materials/shaders/common.clsl: (define-function [shade]"),
        (game, "(gai|ned", "lighting/src/lib.rs: r#\"(define-macro [gained]"),
        (viewer, "(bulb la|mp)", "lighting/src/lib.rs: (define-struct [lamp]"),
    ];
    assert_definitions(&mut Editor::in_crates(), &cases);
}

#[test]
fn a_name_of_the_standard_library_leads_to_a_copy_of_its_source() {
    let mut editor = Editor::in_scene();
    let found = editor.ask("definition", FILM, "(tone-map-a|ces");
    assert!(editor.shown(&found).ends_with("color.clsl: (define-function [tone-map-aces]"));
}

#[test]
fn references_cross_files_and_crates() {
    let expected = [
        "meshes.clsl: (values ([to-clip]",
        "sparks.clsl: (values ([to-clip]",
        "view.clsl: (define-function [to-clip]",
    ];
    assert_eq!(references(&mut Editor::in_scene(), VIEW, "to-c|lip"), expected);
    let expected = [
        "game/src/main.rs: wall) ([glow]",
        "lighting/shaders/common.clsl: (define-function [glow]",
        "materials/shaders/common.clsl: of) ([glow]",
        "player/src/main.rs: (vec4 ([glow]",
        "viewer/src/main.rs: (vec4 ([glow]",
    ];
    assert_eq!(references(&mut Editor::in_crates(), "game/src/main.rs", "(gl|ow"), expected);
}

#[test]
fn a_variable_is_told_from_others_of_its_name() {
    let mut editor = Editor::on("(define-function f (x) (+ (let ((x (- x))) (* 2 x)) (x x)))");
    let expected = ["a.clsl: f ([x]", "a.clsl: (- [x]", "a.clsl: (x [x]"];
    assert_eq!(references(&mut editor, "a.clsl", "f (|x)"), expected);
    assert_eq!(list(&editor.ask("documentHighlight", "a.clsl", "2 |x")).len(), 2);
}

#[test]
fn a_file_lists_its_definitions_and_the_workspace_is_searched() {
    let mut editor = Editor::in_scene();
    let symbols = editor.ask("documentSymbol", SHADING, "|");
    let names = |all| Vec::from_iter(list(all).iter().map(|it| string(&it["name"])));
    assert_eq!(names(&symbols)[..4], ["+sunlight+", "finish", "square", "sky"]);
    assert_eq!(names(&symbols[1]["children"]), ["color", "metal", "roughness"]);
    assert_eq!(
        editor.quoted(SHADING, &symbols[2]["range"]),
        "(define-function square (x) (* x x))"
    );
    for (query, expected) in [
        ("plundersun", "meshes.clsl: (define-placer [place-under-sun]"),
        ("roughness", "shading.clsl: ([roughness]"),
        ("*sunward", "view.clsl: ([*sunward*]"),
    ] {
        let found = editor.request("workspace/symbol", json!({ "query": query })).unwrap();
        assert_eq!(
            Vec::from_iter(list(&found).iter().map(|it| editor.shown(&it["location"]))),
            [expected]
        );
    }
}
