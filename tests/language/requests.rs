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

#[test]
fn variants_share_a_stage_only_if_their_switches_leave_it_the_same() {
    // The later switches are read only under the earlier, and the last never is.
    let text = "(define-switch +a+ nil) (define-switch +b+ nil) (define-switch +c+ 1)
                (define-switch +unread+ nil)
                (define-shader s (:compute :workgroup-size (1))
                    (&uniform (out (:array :int) :storage :read-write))
                  (setf (aref out 0) (if +a+ (if +b+ (* 10 +c+) 5) 7)))
                (define-family f :compute s :variants ((+unread+ (+c+ 1 2 3) +b+ +a+)))";
    let compilation = compile(Request::new(source("a", text), &mut NoFiles));
    assert_eq!((&compilation.diagnostics[..], compilation.programs.len()), (&[][..], 24));
    for program in &compilation.programs {
        let values = program.interface.variant.as_ref().unwrap().values.iter().map(|it| match it {
            clsl_core::types::Data::Number(number) => *number as i32,
            other => panic!("{other:?}"),
        });
        let expected = match values.collect::<Vec<_>>()[..] {
            [_, c, 1, 1] => 10 * c,
            [_, _, _, 1] => 5,
            _ => 7,
        };
        let resources = Resources::new().with_buffer(1, 1, &[0; 4]);
        Executable::new(&program.modules[0]).unwrap().dispatch([1; 3], &resources).unwrap();
        let name = &program.interface.name;
        assert_eq!(resources.buffer(1, 1).unwrap(), expected.to_le_bytes(), "{name}");
    }
}
