//! The manual: its generated page is current, and its examples do what it says.

use std::fmt::Write;
use std::path::Path;

use clsl_core::program::{TopicKind, find_topics, standard_topics};

use crate::{assert_file_holds, evaluate, try_compile};

#[test]
fn the_page_of_built_ins_is_what_the_tables_say() {
    let mut page = String::from(
        "# Forms and built-ins\n\nThis page is generated from the compiler's tables, and `clsl doc NAME` prints the same entries. \
         [The language](language.md) has the rules that they share.\n",
    );
    let mut section = "";
    for topic in standard_topics() {
        let title = match topic.kind {
            TopicKind::DefiningForm => "Definitions",
            TopicKind::SpecialForm => "Special forms",
            TopicKind::Builtin(family) => family,
            _ => continue,
        };
        if std::mem::replace(&mut section, title) != title {
            write!(page, "\n## {title}\n\n| Form | Meaning |\n|---|---|\n").unwrap();
        }
        writeln!(page, "| `{}` | {} |", topic.syntax, topic.text).unwrap();
    }
    assert_file_holds("docs/built-ins.md", &page);
}

/// A `lisp` fence compiles, a `lisp refused` one does not, and in either a line `FORM ; => VALUES`
/// is a form that gives those values.
#[test]
fn every_example_in_the_manual_does_what_it_says() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut count = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let text = std::fs::read_to_string(&page).unwrap();
        for (tag, code) in text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|fence| fence.split_once('\n'))
            .filter(|(tag, _)| tag.starts_with("lisp"))
        {
            let (runs, definitions): (Vec<_>, Vec<_>) =
                code.lines().partition(|line| line.contains("; => "));
            let definitions = definitions.join("\n");
            let compilation = try_compile(&definitions);
            assert_eq!(
                compilation.has_errors(),
                tag == "lisp refused",
                "{}:\n{code}{:#?}",
                page.display(),
                compilation.diagnostics
            );
            for (form, values) in runs.iter().filter_map(|line| line.split_once("; => ")) {
                assert_eq!(
                    evaluate(&definitions, form).as_deref(),
                    Ok(values),
                    "{}: {form}",
                    page.display()
                );
            }
            count += 1;
        }
    }
    assert!(count > 10, "only {count} examples were found");
}

#[test]
fn a_name_finds_its_documentation() {
    let source = clsl_core::source::Source::new(
        "test.clsl",
        "(define-struct ray \"A half line.\" (from :vec3)) (define-function mix ((a :int)) \"Mine.\" a)",
    );
    let topics = [
        clsl_core::program::topics(vec![source], &mut clsl_core::source::NoFiles).answers,
        standard_topics(),
    ]
    .concat();
    let syntax = |name| {
        find_topics(&topics, name)
            .map(|found| found.iter().map(|topic| topic.syntax.clone()).collect::<Vec<_>>())
    };
    assert_eq!(syntax("MIX").unwrap(), ["(define-function mix ((a :int)))", "(mix a b amount)"]);
    assert_eq!(syntax("vec3").unwrap(), [":vec3", "(vec3 &rest parts)"]);
    assert_eq!(syntax("make-ray").unwrap(), ["(make-ray &key from)"]);
    assert_eq!(find_topics(&topics, "ray").unwrap()[0].text, "A half line.");
    assert_eq!(syntax("lerp").unwrap_err(), "nothing is called LERP. clsl calls it MIX.");
}
