//! Source text as people save it, and text that is no source at all.

use crate::{Random, compile, evaluate, spirv_tools, try_compile};

const CLEAN: &str = "(define-struct étoile (glow :vec3))
(define-shader sky :fragment ((uv :vec2) &uniform (star étoile))
  \"Two
lines.\"
  (if (some #'minusp uv) (vec4 (étoile-glow star) 1/2) (vec4 1.0e-1)))
(define-program sky :fragment sky)
";

#[test]
fn every_way_to_save_a_file_gives_the_same_words() {
    let words = |text: &str| compile(text).programs[0].code.as_ref().unwrap().spirv.clone();
    for variant in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        format!("; old\r{}", CLEAN.replace('\n', "\r")),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace("\n(", "\n\u{c}\n("),
        CLEAN.to_uppercase(),
        CLEAN.trim_end().into(),
        format!("#| outer #| inner |# ) |# // it's (\n; \"\n{CLEAN}"),
        format!(
            "(defpackage #:sky (:use #:cl #:clsl)) (in-package :sky) #+sbcl (sb-ext:gc) #-(or sbcl ccl) {CLEAN}"
        ),
        CLEAN.replace("(define-", "(clsl:define-").replace("(if", "(cl::if").replace("uv", "|UV|"),
        CLEAN
            .replace("#'minusp", "(function minusp)")
            .replace("1/2", "#x1/2")
            .replace("1.0e-1", ".1f0"),
        CLEAN.replace("#'minusp", "minusp"),
    ] {
        assert_eq!(words(&variant), words(CLEAN), "{variant}");
    }
}

#[test]
fn a_position_counts_lines_and_characters() {
    for (text, expected) in
        [("\u{feff}(é é)", (1, 1)), ("\r\n\r\n  (define-function é () missing)", (3, 25))]
    {
        let compilation = try_compile(text);
        let position = compilation.sources.position(compilation.diagnostics[0].span).unwrap();
        assert_eq!((position.line, position.column), expected);
    }
}

#[test]
fn what_can_not_be_seen_is_named() {
    assert_eq!(
        evaluate("", "(+\u{200b} 1)").unwrap_err(),
        "the invisible character U+200B stands here: delete it."
    );
    assert_eq!(
        evaluate("", "(\0+\0").unwrap_err(),
        "the text holds a NUL, as UTF-16 does: save it as UTF-8."
    );
}

/// Swaps, drops and repeats the tokens of valid code. `CLSL_SEED` and `CLSL_PROGRAMS` choose others, and more.
#[test]
fn damaged_code_is_refused_or_valid() {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<usize>().unwrap());
    let mut random = Random(setting("CLSL_SEED").unwrap_or(1) as u64);
    let forms = include_str!("forms.clsl").split("\n(exactly ").collect::<Vec<_>>();
    let tokens = |text: &str| -> Vec<String> {
        let code: Vec<_> = text.lines().filter(|line| !line.starts_with(';')).collect();
        code.join(" ")
            .replace('(', " ( ")
            .replace(')', " ) ")
            .replace("#' ", "#'")
            .split_whitespace()
            .map(String::from)
            .collect()
    };
    let vocabulary: Vec<_> = tokens(&forms.join(" "))
        .into_iter()
        .filter(|token| !"()#'`,@".contains(&**token))
        .collect();
    for _ in 0..setting("CLSL_PROGRAMS").unwrap_or(400) {
        let mut body = tokens(random.pick(&forms[1..forms.len() - 1]));
        body.drain(..=body.iter().position(|token| token == ")").unwrap());
        for _ in 0..=random.below(2) {
            let (at, other) = (random.below(body.len()), random.below(body.len()));
            match (&*body[at], random.below(4)) {
                ("(" | ")", 0) => body.insert(at, random.pick(&vocabulary)),
                ("(" | ")", _) => body.swap(at, at.saturating_sub(1)),
                (_, 0) => _ = body.remove(at),
                (_, 1) if !"()".contains(&body[other]) => body[at] = body[other].clone(),
                _ => body[at] = random.pick(&vocabulary),
            }
        }
        let body = body.join(" ").replace("# (", "#(").replace("' (", "'(");
        let text = format!(
            "{} (define-function f ((a :int) (b :int)) {body} (define-shader s :fragment ((a :int)) (f a 1) 1) (define-program p :fragment s)",
            forms[0]
        );
        let compilation = std::panic::catch_unwind(|| try_compile(&text))
            .unwrap_or_else(|_| panic!("it panicked on {body}"));
        let bug = compilation
            .diagnostics
            .iter()
            .find(|error| error.kind == clsl_core::diagnostic::Kind::Internal);
        assert!(bug.is_none(), "{body}: {:.600}", bug.unwrap().text);
        if let Some(code) = compilation.program("p").and_then(|program| program.code.as_ref()) {
            assert_eq!(spirv_tools::validate(&code.spirv[0]), Ok(()), "{body}");
        }
    }
}
