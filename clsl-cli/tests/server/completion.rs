//! Completion offers what is in scope and fits, and nothing else.

use serde_json::Value;

use crate::client::{Editor, MESHES, list, string};

/// Each case is what is typed at the end of `file`, what must be offered, and what must not.
fn assert_offers(editor: &mut Editor, file: &str, cases: &[(&str, &str, &str)]) {
    let end = editor.text(file).len();
    for (typed, wanted, unwanted) in cases {
        editor.splice(file, end..editor.text(file).len(), &format!("\n{}", typed.replace('|', "")));
        let found = editor.ask("completion", file, &format!("\n{typed}"));
        let labels = Vec::from_iter(list(&found["items"]).iter().map(|it| string(&it["label"])));
        for (names, is_offered) in [(wanted, true), (unwanted, false)] {
            for name in names.split_whitespace() {
                assert_eq!(labels.contains(&name), is_offered, "{name} at {typed}, of {labels:?}");
            }
        }
    }
}

#[test]
fn completion_knows_the_scope() {
    let cases = [
        (
            "(define-function f (a) (let ((b 1)) (let ((c 2)) c) (+ b |",
            "a b *eye* +bones+ +pi+",
            "c haze sky",
        ),
        ("(define-function f (a) (let ((b |)) b))", "a", "b"),
        (
            "(define-function f () (flet ((near ())) (n|",
            "near normalize sky when",
            "*eye* define-struct",
        ),
        ("(define-function f ((it finish)) (fin| it))", "finish-metal make-spark", "it"),
        ("(define-function f () (shading:|", "shading:sky", ""),
        ("(define-function f () (vec3-|", "vec3-length", "mat4-inverse"),
        ("(define-placer mine (here way) (values |))", "here way", "haze"),
        ("(define-function f () (loop for i |", "below sum", ""),
        ("(defun f (items) (map|", "mapcar", ""),
        ("(define-macro m (first-one) `(+ ,|", "first-one", ""),
        ("(export |", "bent prop +bones+", ""),
        ("(def|", "define-shader define-placer", "sky when"),
    ];
    assert_offers(&mut Editor::in_scene(), MESHES, &cases);
}

#[test]
fn completion_knows_keywords_types_and_options() {
    let cases = [
        ("(define-function f () (make-spark :heat 1 :|", ":position :velocity", ":vec3 :metal"),
        ("(define-function f () (sample *shadow-map* (vec2 0) :|))", ":compare", ":vec3"),
        (
            "(define-function g (&key (gain 1)) gain) (define-function f () (g :| 1))",
            ":gain",
            ":vec3",
        ),
        (
            "(define-enum blend :opaque :add) (define-function f ((b blend)) (eq b :|",
            ":opaque :add",
            "",
        ),
        ("(define-function f ((a |", ":vec3 :sampler2d finish spark", "sky *eye*"),
        ("(define-struct s (a (:array :|", ":vec3", ":vertex"),
        ("(define-shader s :|", ":vertex :compute", ":vec3"),
        ("(define-program p :|", ":vertex :clip-space", ":vec3"),
        ("(define-program p :vertex |", "place whole-screen", "sky"),
        ("(define-uniform *u* :float :group :|", ":frame :draw", ":vec3"),
        ("(define-shader s (:compute :|))", ":workgroup-size", ":vec3"),
        ("(define-shader s :vertex (&|", "&uniform &shared", ""),
        ("(define-function f (a &|", "&optional &key", "&uniform"),
        ("(import :|", ":noise :sdf", ":vec3"),
    ];
    assert_offers(&mut Editor::in_scene(), MESHES, &cases);
}

#[test]
fn completion_in_a_block_offers_only_what_a_library_exports() {
    let mut editor = Editor::in_crates();
    let text = "clsl::clsl! { use wood::noise; (define-function f () (ha)) }\nfn main() {}";
    editor.open_as("game/src/main.rs", text);
    let found = editor.ask("completion", "game/src/main.rs", "(ha|)");
    let item = |name| list(&found["items"]).iter().find(|it| it["label"] == name);
    assert_eq!(item("salt"), None);
    let hash = item("hash").unwrap();
    assert_eq!(hash["detail"], "(hash (x :float))");
    assert_eq!(editor.quoted("game/src/main.rs", &hash["textEdit"]["range"]), "ha");
    assert_eq!(editor.ask("completion", "game/src/main.rs", "fn ma|in"), Value::Null);
}

#[test]
fn nothing_is_offered_in_a_comment_or_a_string() {
    let mut editor = Editor::on("(define-function f () \"no (s\" 1) ; no (t");
    for place in ["(s|", "(t|"] {
        assert_eq!(editor.ask("completion", "a.clsl", place), Value::Null);
    }
}
