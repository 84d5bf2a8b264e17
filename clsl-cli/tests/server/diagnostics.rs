//! Errors and warnings as one types, and their quick fixes.

use serde_json::json;

use crate::client::{Editor, MESHES, SHADERS, SHADING, list, string};

#[test]
fn a_mistake_is_shown_while_it_is_in_the_buffer() {
    let mut editor = Editor::in_scene();
    editor.replace(MESHES, "(normalize normal)", "(normalize nromal)");
    let [error] = &editor.diagnostics(MESHES)[..] else { panic!("there is not one error") };
    assert_eq!(editor.quoted(MESHES, &error["range"]), "nromal");
    assert_eq!((&error["severity"], &error["code"]), (&json!(1), &json!("undefined")));
    editor.replace(MESHES, "nromal", "normal");
    assert_eq!(editor.underlined(MESHES), [""; 0]);
}

#[test]
fn half_typed_code_hides_no_other_mistake() {
    let mut editor = Editor::on("(define-function f (x)\n  (+ x\n\n(define-function g () lost)");
    let found = editor.diagnostics("a.clsl");
    assert!(string(&found[0]["message"]).contains("never closed"), "{found:#?}");
    assert_eq!(editor.quoted("a.clsl", &found[1]["range"]), "lost");
}

#[test]
fn a_warning_of_unused_code_fades_it() {
    let mut editor = Editor::on("(define-function f () (let ((spare 1)) 2))");
    let found = editor.diagnostics("a.clsl");
    assert_eq!((&found[0]["severity"], &found[0]["tags"]), (&json!(2), &json!([1])));
    assert_eq!(editor.quoted("a.clsl", &found[0]["range"]), "spare");
}

#[test]
fn a_second_definition_points_at_the_first_in_another_file() {
    let mut editor = Editor::in_scene();
    editor.replace(
        crate::client::FILM,
        "(import :color)",
        "(import :color) (define-constant +bones+ 2)",
    );
    let found = editor.diagnostics(crate::client::FILM);
    let related = editor.shown(&found[0]["relatedInformation"][0]["location"]);
    assert!(related.starts_with("meshes.clsl: ") && related.contains("+bones+"), "{related}");
}

#[test]
fn an_unsaved_edit_to_a_library_shows_in_its_users() {
    let mut editor = Editor::in_scene();
    editor.open(MESHES);
    assert_eq!(editor.underlined(MESHES), [""; 0]);
    editor.replace(SHADING, "(define-constant +sunlight+", "(define-constant +daylight+");
    assert_eq!(editor.underlined(MESHES), ["+sunlight+"]);
    editor.close(SHADING);
    assert_eq!(editor.underlined(MESHES), [""; 0]);
}

#[test]
fn a_change_on_the_disk_is_seen_though_the_editor_says_nothing() {
    let mut editor = Editor::in_scene();
    editor.open(MESHES);
    assert_eq!(editor.underlined(MESHES), [""; 0]);
    editor.write(SHADING, &editor.text(SHADING).replace("+sunlight+", "+noon+"));
    assert_eq!(editor.underlined(MESHES), ["+sunlight+"]);
}

#[test]
fn a_closed_file_has_diagnostics_while_its_block_is_open() {
    let mut editor = Editor::in_scene();
    editor.write(MESHES, &editor.text(MESHES).replace("(normalize normal)", "(normalize nromal)"));
    editor.open(SHADERS);
    assert_eq!(editor.underlined(MESHES), ["nromal"]);
    editor.close(SHADERS);
    assert_eq!(editor.underlined(MESHES), [""; 0]);
}

#[test]
fn what_a_required_target_refuses_is_an_error() {
    let mut editor = Editor::on(
        "(define-shader s :fragment () (vec4 (point-coord) 0 1))
         (define-program p :fragment s :targets (:vulkan :wgpu))",
    );
    assert_eq!(editor.underlined("a.clsl"), ["(point-coord)"]);
}

#[test]
fn each_quick_fix_leaves_code_that_compiles() {
    let cases = [
        ("(let ((n (floor x))) |(* x n))", "(let ((n (ffloor x))) (* x n))"),
        ("(let ((sum 0)) |(incf sum x))", "(let ((sum 0.0)) (incf sum x))"),
        ("(|normalise (vec2 x))", "(normalize (vec2 x))"),
        ("(let ((height x)) (+ height |hieght))", "(let ((height x)) (+ height height))"),
        ("(|vec3f x)", "(vec3 x)"),
        ("(|pow x x)", "(expt x x)"),
    ];
    let (mut editor, function) =
        (Editor::on(""), |body: &str| format!("(define-function f ((x :float)) {body})"));
    for (wrong, right) in cases {
        editor.splice("a.clsl", 0..editor.text("a.clsl").len(), &function(&wrong.replace('|', "")));
        let actions = editor.ask("codeAction", "a.clsl", wrong);
        let [fix] = list(&actions) else { panic!("{wrong} has {actions:#}") };
        assert_eq!(fix["kind"], "quickfix");
        editor.apply_all(&fix["edit"]);
        assert_eq!(editor.text("a.clsl"), function(right));
        assert_eq!(editor.underlined("a.clsl"), [""; 0]);
    }
}

#[test]
fn a_byte_order_mark_and_crlf_move_no_diagnostic() {
    let library = "\u{feff};; é\r\n(define-function f ()\r\n  \"💡\r\nlamp\" lost)\r\n";
    let mut editor = Editor::with(&[("a.clsl", "(include \"b.clsl\")"), ("b.clsl", library)]);
    editor.open("a.clsl");
    assert_eq!(editor.underlined("b.clsl"), ["lost"]);
}
