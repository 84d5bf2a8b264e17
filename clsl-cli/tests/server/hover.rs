//! Hovers, inlay hints, signatures, colours and the views of generated code.

use serde_json::{Value, json};

use crate::client::{Editor, FILM, MESHES, SHADING, SPARKS, list, offset, string};

fn assert_hovers(editor: &mut Editor, file: &str, cases: &[(&str, &[&str])]) {
    for (place, parts) in cases {
        let hover = editor.ask("hover", file, place);
        let text = hover["contents"]["value"].as_str().unwrap_or_default();
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        assert!(parts.iter().all(|part| words.contains(part)), "{place} shows\n{text}");
    }
}

#[test]
fn a_hover_gives_types_values_and_documentation() {
    let cases: &[(&str, &[&str])] = &[
        ("(* (xy se|en)", &["(seen :vec4)"]),
        ("|(* (xy seen)", &["=> :vec2"]),
        ("(x|y seen)", &["(xy seen) ; => :vec2"]),
        ("(smooth|step 10", &["(smoothstep ", "=> :float", "Types:"]),
        ("(:array :mat4x3 +bo|nes+)", &["(define-constant +bones+ 8)"]),
        ("(* +sun|light+", &["4.0 3.0 2.1", ":vec3"]),
        ("(refl|ected finish", &["(to-eye :vec3)", "=> :vec3", "What the surface sends"]),
        ("(* *world->|sun*", &[":mat4", "To the clip space", "bind group camera"]),
        ("(define-pl|acer place ", &["&body body", "A vertex shader whose BODY"]),
        ("(with-sl|ots", &["Binds names"]),
        ("(to-clip posi|tion)", &["(position :vec3)"]),
        (":mat4|x3", &["4 columns"]),
    ];
    let mut editor = Editor::in_scene();
    assert_hovers(&mut editor, MESHES, cases);
    assert_hovers(&mut editor, SHADING, &[("(te|rm to-eye", &["(term one other) ; => :float"])]);
}

#[test]
fn a_hover_gives_a_structs_offsets_in_both_layouts() {
    let text = "(define-struct s (a :float) (b (:array :float 2)) (c :vec3))
                (define-function f ((it s)) (s-c it))";
    // std140 rounds an array's alignment and stride up to 16 bytes, and std430 does not.
    let (b, c) = ("| b | (:array :float 2) | 16 | 4 |", "| c | :vec3 | 48 | 16 |");
    let cases: &[(&str, &[&str])] =
        &[("(it |s)", &[b, c, "| *size* | | 64 | 32 |"]), ("(s-|c it)", &[c])];
    assert_hovers(&mut Editor::on(text), "a.clsl", cases);
}

#[test]
fn a_hover_works_beside_a_mistake_and_in_a_generic_function() {
    let text = "(define-function twice (x) (* 2 x))
                (define-function f ((v :vec2)) (lost) (floor (x (twice v)) (twice 1.0)))
                (define-function unfinished (";
    let cases: &[(&str, &[&str])] = &[
        ("(twice |v)", &["(v :vec2)"]),
        ("|(floor", &["(values :int :float)"]),
        ("twice (|x)", &[":vec2 or :float"]),
    ];
    assert_hovers(&mut Editor::on(text), "a.clsl", cases);
}

#[test]
fn a_hover_crosses_crates_and_leaves_rust_alone() {
    let (mut editor, file) = (Editor::in_crates(), "game/src/main.rs");
    assert_hovers(&mut editor, file, &[("(gl|ow fill)", &["((of lamp))", "=> :vec3"])]);
    assert_eq!(editor.ask("hover", file, "let la|mp"), Value::Null);
}

#[test]
fn documentation_is_shown_as_text_and_not_as_markup() {
    let text = "(define-function f () \"![a](b) <img> *x*\" 1)";
    assert_hovers(&mut Editor::on(text), "a.clsl", &[("|f ()", &[r"!\[a\](b) \<img\> \*x\*"])]);
}

#[test]
fn a_binding_that_states_no_type_has_a_hint() {
    let mut editor = Editor::in_scene();
    let mut params = editor.params(FILM, 0);
    params["range"]["end"]["line"] = json!(1000);
    let (hints, text) =
        (editor.request("textDocument/inlayHint", params).unwrap(), editor.text(FILM));
    let shown = list(&hints).iter().map(|hint| {
        let name = text[..offset(&text, &hint["position"])].rsplit('(').next().unwrap();
        format!("{name} {}", string(&hint["label"]))
    });
    assert_eq!(Vec::from_iter(shown), ["exposure :float", "texel :ivec2", "color :vec3"]);
}

#[test]
fn signature_help_marks_the_parameter_at_the_cursor() {
    let mut editor = Editor::in_scene();
    editor.replace(
        MESHES,
        "(define-program shadow",
        "(define-function g () (sky (vec3 1) \n(define-program shadow",
    );
    for (file, place, call, active) in [
        (MESHES, "(reflected finish normal |to-eye", "(reflected ", "(to-eye :vec3)"),
        (MESHES, "(sky (vec3 1) |\n", "(sky ", "((blur :float) 0.0)"),
        (MESHES, "(smoothstep 10 40 |(", "(smoothstep ", "x"),
        (SPARKS, ":heat |(mix", "(make-spark ", "(heat :float)"),
        (SPARKS, ":compute |fly", "(define-program ", "compute"),
    ] {
        let help = editor.ask("signatureHelp", file, place);
        let (signature, at) = (&help["signatures"][0], help["activeParameter"].as_u64().unwrap());
        assert!(string(&signature["label"]).starts_with(call), "{place} gives {help:#}");
        assert_eq!(signature["parameters"][at as usize]["label"], active, "at {place}");
    }
}

#[test]
fn semantic_tokens_say_what_each_name_is() {
    let mut editor = Editor::in_scene();
    let (tokens, text) = (editor.ask("semanticTokens/full", MESHES, "|"), editor.text(MESHES));
    let types = list(&editor.offer["semanticTokensProvider"]["legend"]["tokenTypes"]);
    let numbers =
        Vec::from_iter(list(&tokens["data"]).iter().map(|it| it.as_u64().unwrap() as usize));
    let (mut line, mut column, mut shown) = (0, 0, Vec::new());
    for &[down, along, length, kind, _] in numbers.as_chunks().0 {
        (line, column) = (line + down, along + if down == 0 { column } else { 0 });
        let name = &text.lines().nth(line).unwrap()[column..column + length];
        shown.push(format!("{name} {}", string(&types[kind])));
    }
    let wanted = "define-struct keyword, prop struct, placement property, define-placer macro, \
                  reflected function, xy function, haze variable, :vec3 type, 1/2 number, \
                  below keyword";
    for token in wanted.split(", ") {
        assert!(shown.iter().any(|it| it == token), "{token} is not in {shown:?}");
    }
}

fn run_action(editor: &mut Editor, file: &str, place: &str, command: &str) -> String {
    let actions = editor.ask("codeAction", file, place);
    let action = list(&actions).iter().find(|it| it["command"]["command"] == command).unwrap();
    string(&editor.request("workspace/executeCommand", action["command"].clone()).unwrap()).into()
}

#[test]
fn commands_show_an_expansion_and_the_wgsl() {
    let mut editor = Editor::in_scene();
    let expansion = run_action(&mut editor, MESHES, "(define-placer pl|ace ", "clsl.expansion");
    assert!(expansion.starts_with("(define-shader place"), "{expansion}");
    assert!(expansion.contains("(to-clip position)"), "{expansion}");
    let wgsl = run_action(&mut editor, SPARKS, "(define-program foun|tain", "clsl.wgsl");
    assert!(wgsl.contains("@compute") && !wgsl.contains("@vertex"), "{wgsl}");
    assert_eq!(editor.ask("codeAction", SHADING, "(* x |x)"), json!([]));
}

#[test]
fn a_view_is_opened_in_an_editor_that_can_be_asked_to() {
    let mut editor = Editor::uninitialized();
    editor.initialize(json!({ "window": { "showDocument": { "support": true } } }));
    editor.open_as("a.clsl", "(define-macro two () '(+ 1 1)) (define-function f () (two))");
    run_action(&mut editor, "a.clsl", "(tw|o))", "clsl.expansion");
    let request = editor.take(|it| it["method"] == "window/showDocument");
    let file = string(&request["params"]["uri"]).strip_prefix(&editor.uri("")).unwrap();
    assert_eq!(editor.text(file), "(+ 1 1)\n");
}
