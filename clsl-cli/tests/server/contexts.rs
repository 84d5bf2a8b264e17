//! A file is checked as the build checks it, with no configuration.

use crate::client::{Editor, files_in, string};

const LIBRARY: &str = "clsl::clsl! { pub mod lamps { (define-constant +watts+ 60) } }";

fn assert_all_clean(files: &[(String, String)]) {
    let mut editor = Editor::with(files);
    let has_code = |(name, text): &&(String, String)| {
        name.ends_with(".clsl") || (name.ends_with(".rs") && text.contains("clsl!"))
    };
    let names = Vec::from_iter(files.iter().filter(has_code).map(|(name, _)| name));
    assert!(names.len() > 5);
    for name in names {
        editor.open(name);
        assert_eq!(
            editor.diagnostics(name),
            [(); 0].map(|()| serde_json::Value::Null),
            "in {name}"
        );
    }
}

#[test]
fn no_example_has_a_diagnostic() {
    assert_all_clean(&[files_in("", "examples"), files_in("", "Cargo.toml")].concat());
}

#[test]
fn no_file_of_a_workspace_of_libraries_has_a_diagnostic() {
    assert_all_clean(&files_in("tests/libraries", ""));
}

#[test]
fn a_block_has_diagnostics_in_its_tokens_and_its_raw_strings() {
    let (mut editor, file) = (Editor::in_crates(), "lighting/src/lib.rs");
    editor.replace(file, "(power :float)", "/* 💡 */ (power :flot)");
    assert_eq!(editor.underlined(file), [":flot"]);
    editor.replace(file, ":flot", ":float");
    editor.replace(file, "r#\"", "r#\"(define-function f () lost) ");
    assert_eq!(editor.underlined(file), ["lost"]);
}

#[test]
fn a_file_sees_what_its_includer_defines() {
    let files = [
        ("all.clsl", "(define-constant +a+ 1) (include \"parts/b.clsl\")"),
        ("parts/b.clsl", "(define-function b () +a+)"),
    ];
    let mut editor = Editor::with(&files);
    editor.open("parts/b.clsl");
    assert_eq!(editor.underlined("parts/b.clsl"), [""; 0]);
    editor.replace("all.clsl", "include", "import");
    assert_eq!(editor.underlined("parts/b.clsl"), ["+a+"]);
}

#[test]
fn a_use_is_followed_through_modules_renamings_and_globs() {
    let mut editor = Editor::with(&[
        ("Cargo.toml", "[package]\nname = 'my-game'"),
        ("src/lib.rs", "#[path = \"elsewhere.rs\"] mod gpu; mod draw; pub use gpu::inner::*;"),
        ("src/elsewhere.rs", &format!("pub mod inner {{ {LIBRARY} }}")),
        ("src/draw/mod.rs", ""),
        ("examples/demo.rs", ""),
    ]);
    let cases = [
        ("src/draw/mod.rs", "", "use crate::gpu::inner::lamps;", "+watts+"),
        ("src/draw/mod.rs", "", "use super::lamps as l;", "l:+watts+"),
        ("src/draw/mod.rs", "use crate::gpu::inner as i;", "use i::{lamps};", "lamps:+watts+"),
        ("examples/demo.rs", "", "use my_game::lamps;", "+watts+"),
    ];
    for (file, rust, item, name) in cases {
        let text =
            format!("{rust} clsl::clsl! {{ {item} (define-function f () (+ {name} lost)) }}");
        editor.splice(file, 0..editor.text(file).len(), &text);
        assert_eq!(editor.underlined(file), ["lost"], "with {item}");
    }
}

#[test]
fn a_library_is_found_in_a_crate_that_cargo_has_downloaded() {
    let lock = "[[package]]\nname = 'lights'\nversion = '1.2.0'\nsource = 'registry+index'";
    let mut editor = Editor::with(&[
        ("Cargo.toml", "[package]\nname = 'game'\n[dependencies]\nl = { package = 'lights' }"),
        ("Cargo.lock", lock),
        ("src/main.rs", "clsl::clsl! { use l::lamps; (define-function f () (+ +watts+ lost)) }"),
        (".cargo/registry/src/index/lights-1.2.0/Cargo.toml", "[package]\nname = 'lights'"),
        (".cargo/registry/src/index/lights-1.2.0/src/lib.rs", LIBRARY),
    ]);
    editor.open("src/main.rs");
    assert_eq!(editor.underlined("src/main.rs"), ["lost"]);
    let refusal =
        editor.request("textDocument/prepareRename", editor.at("src/main.rs", "+wa|tts+"));
    assert!(string(&refusal.unwrap_err()["message"]).contains("outside this workspace"));
}

#[test]
fn a_library_that_is_not_found_gives_one_warning_and_no_false_errors() {
    let text = "clsl::clsl! { use made::by_a_macro; (define-function f () (theirs +a+)) }";
    let mut editor = Editor::with(&[("main.rs", text)]);
    editor.open("main.rs");
    assert_eq!(editor.underlined("main.rs"), ["by_a_macro"]);
}

#[test]
fn libraries_that_import_each_other_do_not_hang_the_server() {
    let text = "pub use self::{a::*, b::*};
        clsl::clsl! { pub mod a { use super::b; } }
        clsl::clsl! { pub mod b { use super::a; (define-function f ((x :flot)) x) } }";
    let mut editor = Editor::with(&[("lib.rs", text)]);
    editor.open("lib.rs");
    assert!(!editor.ask("documentSymbol", "lib.rs", "|").is_null());
}
