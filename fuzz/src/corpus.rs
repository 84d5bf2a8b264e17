//! The seeds: the shader code and modules in the repository's tests, examples and manual, each cut
//! down to one program and what that needs.

use std::path::{Path, PathBuf};

use clsl_core::ir::Stage;
use clsl_core::source::{NoFiles, Source};
use clsl_core::types::{Ty, Types};
use front::builtins;

use crate::random::Random;
use crate::tree::Tree;

/// A longer seed costs more than it finds.
const SEED_BYTES: usize = 5_000;

/// Those that can be a program alone.
const STAGES: [Stage; 3] = [Stage::Fragment, Stage::Compute, Stage::Vertex];

/// The parameters that `mistakes.clsl` expects.
const PARAMETERS: &str = "(i :int) (u :uint) (x :float) (d :double) (p :dfloat) (z :complex) \
    (b :bool) (v :vec3) (m :mat3) (row (:array :int 4)) (lamp lamp) (tex :sampler2d)";

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).expect("the repository can be read")
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).expect("the repository can be read");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let within = |path: PathBuf| match path.extension().and_then(|it| it.to_str()) {
        _ if path.is_symlink() || path.ends_with("target") || path.ends_with("node_modules") => {
            Vec::new()
        }
        _ if path.is_dir() => files(&path),
        Some("rs" | "md" | "clsl") if !path.ends_with("mistakes.clsl") => vec![path],
        _ => Vec::new(),
    };
    paths.into_iter().flat_map(within).collect()
}

/// `text` with a number for each `{name}` of a format string, which a change may then mend.
fn with_holes_filled(text: &str) -> String {
    let mut parts = text.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| match part.split_once('}') {
        Some((name, rest)) if !name.contains(char::is_whitespace) => text + "2" + rest,
        _ => text + "{" + part,
    })
}

/// The forms that start with one of `openings`, in any text, such as Rust's strings.
fn forms_in(text: &str, openings: &[&str]) -> Vec<Tree> {
    let text = with_holes_filled(&text.replace("\\\"", "\"").replace("\\\n", "\n"));
    let (mut rest, mut forms) = (&*text, Vec::new());
    while let Some(start) = rest.find('(') {
        rest = &rest[start..];
        let mut after = rest;
        let form = (openings.iter().any(|opening| rest.starts_with(opening)))
            .then(|| Tree::read(&mut after))
            .flatten();
        // Braces are Rust's, after a form that never closes.
        match form.filter(|form| !form.to_string().contains(['{', '}'])) {
            Some(form) => {
                forms.push(form);
                rest = after;
            }
            None => rest = &rest[1..],
        }
    }
    forms
}

fn forms_of_each_file(openings: &[&str]) -> Vec<Vec<Tree>> {
    let paths = ["tests", "examples", "docs"].iter().flat_map(|it| files(&root().join(it)));
    paths.map(|path| forms_in(&read(path), openings)).collect()
}

/// Sources, each as the list of its forms. Some have a mistake.
pub fn sources() -> Vec<Tree> {
    let mut texts = Vec::new();
    for forms in forms_of_each_file(&["(define-", "(exactly ", "(nearly "]) {
        texts.extend((0..forms.len()).filter_map(|index| seed_of(&forms, index)));
    }
    texts.extend(builtin_calls());
    texts.extend(read("tests/language/mistakes.clsl").lines().filter_map(mistake));
    let lisp = Tree::of_forms(&read("tests/language/build_time.lisp"));
    texts.extend(lisp.items().iter().map(|form| {
        format!("(define-macro m (&rest xs) (length (format nil \"~s\" {form})))")
            + &program_around(Stage::Fragment, "(m 1 (2 3))", &[], &[":int".into()])
    }));
    texts.iter().filter(|text| text.len() < SEED_BYTES).map(|text| Tree::of_forms(text)).collect()
}

/// The modules that are written out, and those of `most` sources.
pub fn modules(random: &mut Random, most: usize) -> Vec<Tree> {
    let mut texts: Vec<_> =
        forms_of_each_file(&["(:module "]).concat().iter().map(Tree::to_string).collect();
    let mut sources = sources();
    for _ in 0..most.min(sources.len()) {
        let text = sources.swap_remove(random.below(sources.len())).forms_text();
        let compilation = clsl_core::compile(clsl_core::Request::new(
            vec![Source::new("seed", text)],
            &mut NoFiles,
        ));
        let modules = compilation.programs.iter().flat_map(|program| &program.modules);
        texts.extend(modules.map(ToString::to_string));
    }
    texts.iter().filter(|text| text.len() < SEED_BYTES).map(|text| Tree::of_forms(text)).collect()
}

/// A source that compiles the form at `index` to code, if it is of a sort that has code.
fn seed_of(forms: &[Tree], index: usize) -> Option<String> {
    let form = &forms[index];
    let own = match (form.word(0), form.items()) {
        ("define-program" | "define-bind-group" | "define-module", _) => form.to_string(),
        ("define-shader", _) => {
            // The stages before it, as far as they are written in order.
            let mut stages = vec![form];
            for earlier in forms[..index].iter().rev().filter(|it| it.word(0) == "define-shader") {
                match (stage_rank(earlier), stage_rank(stages[0])) {
                    (Some(before), Some(after)) if before < after => stages.insert(0, earlier),
                    _ => break,
                }
            }
            let named =
                stages.iter().map(|shader| format!(" {} {}", stage(shader), shader.word(1)));
            format!("(define-program seed{})", named.collect::<String>())
        }
        ("exactly" | "nearly", [_, _, results, body]) => {
            let results: Vec<_> = results.items().iter().map(Tree::to_string).collect();
            format!("(define-function subject ((a :int) (b :int)) {body})")
                + &program_around(
                    STAGES[index % 3],
                    "(subject a0 a1)",
                    &[":int".into(), ":int".into()],
                    &results,
                )
        }
        _ => return None,
    };
    Some(with_what_it_names(own, forms, index))
}

fn stage(shader: &Tree) -> &str {
    shader.items().get(2).and_then(|stage| stage.atoms().first().copied()).unwrap_or_default()
}

fn stage_rank(shader: &Tree) -> Option<usize> {
    [":vertex", ":tessellation-control", ":tessellation-evaluation", ":geometry", ":fragment"]
        .iter()
        .position(|each| *each == stage(shader))
}

/// `text`, after the definitions that it needs: of several of one name, the nearest to `index`.
fn with_what_it_names(text: String, forms: &[Tree], index: usize) -> String {
    let mut nearest: Vec<_> = (forms.iter().enumerate())
        .filter(|(_, form)| form.word(0).starts_with("define-") && form.word(0) != "define-program")
        .filter(|&(at, form)| at != index || form.word(0) == "define-shader")
        .collect();
    nearest.sort_by_key(|&(at, _)| (at > index, at.abs_diff(index)));
    let own = Tree::of_forms(&text);
    let (mut names, mut taken) = (own.atoms(), Vec::<&Tree>::new());
    while let Some(name) = names.pop() {
        let name = name.trim_start_matches(['#', '\'', ',']);
        let defines = |form: &&Tree| match form.word(0) {
            "define-struct" => name.trim_start_matches("make-").starts_with(form.word(1)),
            _ => name == form.word(1),
        };
        if !taken.iter().any(defines)
            && let Some(form) = nearest.iter().map(|&(_, form)| form).find(defines)
        {
            taken.push(form);
            names.extend(form.atoms());
        }
    }
    taken.iter().map(|form| format!("{form}\n")).chain([text]).collect()
}

/// A program that stores the values of `call`, whose variables `a0` and so on have `parameters`.
fn program_around(stage: Stage, call: &str, parameters: &[String], results: &[String]) -> String {
    let each = |types: &[String], show: &dyn Fn(usize, &str) -> String| -> String {
        types.iter().enumerate().map(|(index, ty)| show(index, ty)).collect()
    };
    let (heading, value) = match stage {
        Stage::Compute => ("(:compute :workgroup-size (4 2))".into(), ""),
        _ => (stage.to_string(), "(vec4 1)"),
    };
    format!(
        "(define-shader s {heading} (&uniform {}{}) (multiple-value-bind ({}) {call} {}) {value})
         (define-program p {stage} s)",
        each(parameters, &|index, ty| format!("(a{index} {ty}) ")),
        each(results, &|index, ty| format!("(r{index} {ty} :storage :read-write) ")),
        each(results, &|index, _| format!("v{index} ")),
        each(results, &|index, _| format!("(setf r{index} v{index}) ")),
    )
}

/// A call of each built-in, in each of its [`STAGES`], with a different signature in each.
fn builtin_calls() -> Vec<String> {
    let spelt = |types: &[Ty]| -> Vec<_> {
        types.iter().map(|&ty| Types::default().designator(ty)).collect()
    };
    let mut texts = Vec::new();
    for row in builtins::all() {
        let signatures = row.signatures();
        let stages = STAGES.into_iter().filter(|stage| row.stages.contains(stage));
        let spread = signatures.iter().step_by(signatures.len() / 3 + 1).cycle();
        for (stage, signature) in stages.zip(spread) {
            let arguments: String =
                (0..signature.parameters.len()).map(|index| format!(" a{index}")).collect();
            let (parameters, results) = (spelt(&signature.parameters), spelt(&signature.results));
            texts.push(program_around(
                stage,
                &format!("({}{arguments})", row.name),
                &parameters,
                &results,
            ));
        }
    }
    texts
}

/// A line of `mistakes.clsl`, which is often one change away from code that nothing else has.
fn mistake(line: &str) -> Option<String> {
    match line.strip_prefix("> ") {
        Some(whole) => Some(whole.into()),
        None => line.starts_with('(').then(|| {
            let used = Tree::of_forms(line);
            let all = Tree::of_forms(PARAMETERS);
            let parameters = all.items().iter().filter(|it| used.atoms().contains(&it.word(0)));
            let (mut uniforms, mut names) = (String::new(), String::new());
            for parameter in parameters {
                uniforms += &parameter.to_string();
                names += &format!(" {}", parameter.word(0));
            }
            format!(
                "(define-struct lamp (color :vec3) (reach :float))
                 (define-function subject ({uniforms}) {line})
                 (define-shader s :fragment (&uniform {uniforms}) (subject{names}))
                 (define-program p :fragment s)"
            )
        }),
    }
}
