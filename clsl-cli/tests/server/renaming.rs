//! Renaming changes every use and nothing else, or is refused.

use serde_json::{Value, json};

use crate::client::{Editor, MESHES, SHADING, SPARKS, string};

/// The files that have changed, or the refusal.
fn rename(editor: &mut Editor, file: &str, place: &str, new: &str) -> Result<Vec<String>, Value> {
    let mut params = editor.at(file, place);
    params["newName"] = json!(new);
    let edit = editor.request("textDocument/rename", params)?;
    Ok(editor.apply_all(&edit))
}

#[test]
fn a_function_of_a_library_is_renamed_in_its_users() {
    let mut editor = Editor::in_scene();
    let before = [SHADING, SPARKS].map(|file| editor.text(file));
    assert_eq!(rename(&mut editor, SPARKS, "(squ|are (max", "sq").unwrap(), [SHADING, SPARKS]);
    for (file, before) in [SHADING, SPARKS].into_iter().zip(before) {
        let expected = before.replace("(square ", "(sq ").replace("function square", "function sq");
        assert_eq!(editor.text(file), expected);
        assert_eq!(editor.underlined(file), [""; 0]);
    }
}

#[test]
fn a_function_is_renamed_in_the_templates_of_macros() {
    let mut editor = Editor::in_scene();
    rename(&mut editor, MESHES, "function be|nt", "posed").unwrap();
    assert!(editor.text(MESHES).contains("(posed skin v)"));
}

#[test]
fn a_struct_and_its_accessors_are_renamed_across_crates() {
    let mut editor = Editor::in_crates();
    let changed = rename(&mut editor, "game/src/main.rs", "(fill la|mp)", "bulb").unwrap();
    assert_eq!(changed.len(), 6, "{changed:?}");
    assert!(
        editor.text("lighting/shaders/common.clsl").contains("(bulb-colour of) (bulb-power of)")
    );
    assert!(editor.text("game/src/main.rs").contains("let lamp = Lamp"));
    for file in changed {
        assert_eq!(editor.underlined(&file), [""; 0], "in {file}");
    }
}

#[test]
fn a_name_that_two_libraries_have_is_renamed_in_one() {
    let mut editor = Editor::in_crates();
    let changed = rename(&mut editor, "wood/src/lib.rs", "function ha|sh", "scatter").unwrap();
    assert!(!changed.contains(&"marble/src/lib.rs".into()), "{changed:?}");
    assert!(!editor.text("wood/src/lib.rs").contains("hash"));
    for file in changed {
        assert_eq!(editor.underlined(&file), [""; 0], "in {file}");
    }
}

#[test]
fn each_kind_of_name_is_renamed_wherever_it_is_written() {
    // A `$` stands for the old name, and then for the new.
    let cases = [
        "(define-struct s (|$ :float)) (define-function f () (s-$ (make-s :$ 1)))",
        "(define-struct s (|$ :float)) (define-function f ((v s)) (slot-value v '$))",
        "(define-struct s (|$ :float)) (define-uniform *u* s :value (list :$ 1))",
        "(define-struct |$ (a :float)) (define-function f () ($-a (copy-$ (make-$))))",
        "(define-enum e :|$ :b) (define-function f ((v e)) (ecase v (:$ (eq v :$)) (:b t)))",
        "(define-function g (&key ((|$ :int) 1)) $) (define-function f () (g :$ 2))",
        "(define-function |$ (x) (return-from $ x)) (define-function f () (funcall #'$ 1))",
        "(define-constant |$ 2) (define-constant b (* 2 $)) (define-struct s (a (:array :int $)))",
        "(define-switch |$ t) (define-shader s :fragment () (vec4 (if $ 1 0)))
         (define-program p :fragment s :variants ($))",
        "(defun |$ (n) (1+ n)) (define-macro m (a) ($ a)) (define-function f () (m 1))",
        "(define-function f () (loop for |$ below 3 sum $))",
        "(define-function f (|$) (declare (ignore $)) 1)",
    ];
    let mut editor = Editor::on("");
    for case in cases {
        let (place, new) = (case.replace('$', "old"), case.replace('$', "fresh").replace('|', ""));
        editor.splice("a.clsl", 0..editor.text("a.clsl").len(), &place.replace('|', ""));
        assert_eq!(editor.underlined("a.clsl"), [""; 0], "in {case}");
        assert_eq!(rename(&mut editor, "a.clsl", &place, "fresh").err(), None, "in {case}");
        assert_eq!(editor.text("a.clsl"), new);
    }
}

#[test]
fn with_slots_keeps_the_name_that_is_not_renamed() {
    let text = "(define-struct s (a :float)) (define-function f ((v s)) (with-slots (a) v (- a)))";
    for (place, expected) in [("(|a :float)", "((a b)) v (- a)"), ("(- |a)", "((b a)) v (- b)")] {
        let mut editor = Editor::on(text);
        rename(&mut editor, "a.clsl", place, "b").unwrap();
        assert!(editor.text("a.clsl").contains(expected), "{}", editor.text("a.clsl"));
    }
}

#[test]
fn a_renaming_that_would_change_the_program_is_refused() {
    let mut editor = Editor::on(
        "(define-function f ((a :int)) (let ((b 2)) (+ a a b)))
         (define-function g ((c :float)) (cos c))",
    );
    for (place, new, why) in [
        ("((|b 2", "a", "change what a name refers to"),
        ("|f ((a", "g", "would cause an error"),
        ("|f ((a", "cos", "that would"),
        ("|f ((a", "two words", "is not a name"),
        ("|f ((a", "1.5", "is not a name"),
        ("(c|os c)", "sine", "not a name that shader code defines"),
    ] {
        let refusal = rename(&mut editor, "a.clsl", place, new).unwrap_err();
        assert!(string(&refusal["message"]).contains(why), "{new} gives {refusal}");
    }
}

#[test]
fn an_accessor_offers_its_slot_for_renaming() {
    let mut editor = Editor::in_scene();
    let range = editor.ask("prepareRename", SPARKS, "(sp|ark-heat");
    assert_eq!(editor.quoted(SPARKS, &range), "heat");
}
