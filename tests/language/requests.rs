//! What `compile` can be asked for, beside every program on every target.

use clsl_core::execute::{Data, Executable, Resources};
use clsl_core::ir::Literal;
use clsl_core::source::{NoFiles, Source, Span};
use clsl_core::target::Target;
use clsl_core::{Goal, Handle, Input, Library, Request, compile};

fn source(name: &str, text: &str) -> Vec<Source> {
    vec![Source::new(name, text)]
}

#[test]
fn only_the_targets_that_are_asked_for_are_run() {
    let text = "(define-shader s :fragment (&uniform (d :double)) (vec4 (float d 1.0)))
                (define-program p :fragment s :targets (:vulkan :wgpu))";
    let for_these =
        |targets| compile(Request { targets, ..Request::new(source("a", text), &mut NoFiles) });
    let mut vulkan = for_these(&[Target::Vulkan]);
    assert_eq!(vulkan.diagnostics, []);
    let code = vulkan.programs.remove(0).code.unwrap();
    assert_eq!((code.spirv().len(), code.wgsl()), (1, None));
    assert!(for_these(&[Target::Wgpu]).diagnostics[0].text.contains("can't express doubles"));
}

#[test]
fn a_function_is_exported_from_a_module_of_no_stage() {
    let text = "(define-uniform *unread* :float) (define-uniform *gain* :int :storage :push)
                (define-function thrice ((n :int)) (* 3 n))
                (define-function gained ((n :int)) (* *gain* n))";
    let program = |name: &str| {
        let goal = Goal::Function(name.into());
        compile(Request { goal, ..Request::new(source("a", text), &mut NoFiles) })
            .programs
            .remove(0)
    };
    let gained = program("gained");
    assert_eq!(Vec::from_iter(gained.interface.uniforms().map(|it| &*it.name)), ["*gain*"]);

    let module: clsl_core::ir::Module = program("thrice").modules[0].to_string().parse().unwrap();
    assert_eq!((module.stage, module.entry_point), (None, None));
    let executable = Executable::new(&module).unwrap();
    let result = executable.call(module.exports[0], &[Literal::Int(14).into()], &Resources::new());
    assert_eq!(result.unwrap(), Some(Data::from(Literal::Int(42))));
    assert!(Target::Vulkan.compile(&module).unwrap_err().to_string().contains("no stage"));
}

#[test]
fn the_index_gives_the_definition_and_the_type_at_a_span() {
    let text = "(define-struct lamp (reach :float)) (define-uniform *lamp* lamp)
                (define-function scaled ((size :vec2)) (* size (lamp-reach *lamp*)))
                (define-function broken ((n :uint))
                  (flet ((twice (m) (* 2 m))) (scaled (vec2 0.5)) (twice n) missing))";
    let compilation =
        compile(Request { wants_index: true, ..Request::new(source("a", text), &mut NoFiles) });
    let index = compilation.index.as_ref().unwrap();
    let at = |rest: &str| {
        let start = text.rfind(rest).unwrap() as u32;
        Span { source: Handle::new(0), start, end: start + 1 }
    };
    for (usage, definition) in [
        ("lamp)\n", "lamp (reach"),
        ("size (lamp", "size :vec2"),
        ("lamp-reach", "reach :float"),
        ("*lamp*)", "*lamp* lamp"),
        ("scaled (vec2", "scaled ((size"),
        ("twice n", "twice (m)"),
    ] {
        let found = index.definition_at(at(usage)).map(|span| span.start);
        assert_eq!(found, Some(at(definition).start), "{usage}");
    }
    assert_eq!(index.definition_at(at("missing")), None);
    for (form, ty) in
        [("(* size", ":vec2"), ("(lamp-reach", ":float"), ("2 m", ":uint"), ("(twice n", ":uint")]
    {
        assert_eq!(
            compilation.types.designator(index.types_at(at(form)).unwrap()[0]),
            ty,
            "{form}"
        );
    }
}

#[test]
fn what_a_library_has_reported_is_not_reported_again() {
    let sources = source(
        "theirs",
        r#"(include "missing") (define-function f () [) (define-function g () (h))"#,
    );
    let libraries = vec![Library { sources, is_refused: true, ..Library::default() }];
    let own = source("own", "(define-function user ((i :int)) (f) (lost) (+ i 0.5))");
    let compilation = compile(Request::new(Input { libraries, ..own.into() }, &mut NoFiles));
    assert_eq!(
        Vec::from_iter(compilation.diagnostics.iter().map(|it| it.kind.name())),
        ["literal"]
    );
}
