//! The formatter's rules, and its properties on the project's own code with the layout scrambled.

use std::path::Path;

use base::source::Span;
use base::syntax::{Datum, Symbols, read};
use clsl_editor::{MemoryFiles, Workspace};
use fastrand::Rng;

fn format_with(others: &[(&str, &str)], name: &str, text: &str) -> Result<String, String> {
    let files = others.iter().map(|&(name, text)| (name.into(), text.into()));
    let mut workspace = Workspace::new(MemoryFiles(files.collect()));
    let document = workspace.open(name.as_ref(), text.into());
    workspace.format(&document).map_err(|problem| problem.text)
}

fn format(text: &str) -> String {
    format_with(&[], "/a.clsl", text).unwrap()
}

fn flattened(text: &str) -> String {
    text.split_inclusive('\n').map(|line| line.trim_start_matches(' ')).collect()
}

fn assert_layout(expected: &str) {
    let found = format(&flattened(expected));
    assert!(found == expected, "expected\n{expected}\nfound\n{found}");
}

#[test]
fn a_definitions_heading_goes_further_in_than_its_body() {
    assert_layout(
        r#"
(define-shader fly (:compute
                    :workgroup-size (64))
    ((a :int)
     &uniform (b :float)
              (c :float))
  "Documentation."
  (f a
     b))
(define-function f (a
                    b)
  a)
(define-struct s
  (a :float
     :documentation "A."))
(define-constant +table+
  (vector 1
          2))
(define-program p :vertex v
  :fragment f)
(export a
        b)
"#,
    );
}

#[test]
fn a_keyword_clause_of_a_defining_macro_has_a_body() {
    assert_layout(
        "
(define-material m
  (:surface (uv)
    (case uv
      (:near (f 1)
             (g 2)))))
",
    );
}

#[test]
fn a_macro_is_indented_by_its_body_parameter() {
    assert_layout(
        "
(define-macro repeat (n (a b) &body body) n)
(define-macro sum-of (&rest all) all)
(define-function with-alpha (a b) a)
(repeat 3
    (i j)
  (sum-of 1
          2)
  (with-derivative a
                   b)
  (with-alpha 1
              2)
  (macrolet ((each (x &body body)
               x))
    (each 1
      2)))
",
    );
}

#[test]
fn a_macro_of_an_imported_library_counts_too() {
    let others = [
        ("/Cargo.toml", "[package]\nname = 'game'"),
        (
            "/src/lib.rs",
            r#"clsl! { mod m { (define-macro each (x &body b) x) } }
                           clsl! { use crate::m as n; (include "a.clsl") }"#,
        ),
    ];
    assert_eq!(format_with(&others, "/a.clsl", "(n:each 1\n2)\n").unwrap(), "(n:each 1\n  2)\n");
}

#[test]
fn a_loops_clauses_line_up() {
    assert_layout(
        "
(loop for sum below 9
      for j = (f sum)
        then 2
      when (oddp j)
        sum j
        and count t
      else
        do (g)
           (h)
      finally (return 1))
(loop
  repeat 2
  do (g))
",
    );
}

#[test]
fn comments_strings_and_spellings_are_kept() {
    let text = "(f #xFF  1.50\n;;; Heading\n;; Own line.  \n\n\n#'G)";
    assert_eq!(format(text), "(f #xFF  1.50\n;;; Heading\n   ;; Own line.\n\n\n   #'G)\n");
    let text = "(f \"a \n  b\" #| c \n  d |#)\n";
    assert_eq!(format(text), text);
    assert_eq!(format("(f a\nb) ; One,\n   ; two.\n"), "(f a\n   b) ; One,\n      ; two.\n");
}

#[test]
fn a_comment_keeps_the_formatter_out_of_a_form() {
    let text = ";; clsl fmt: skip\n(mat2  1 0\n      -1 1)\n";
    assert_eq!(format(&format!("{text}(f\n      a)\n")), format!("{text}(f\n a)\n"));
}

#[test]
fn line_endings_and_a_byte_order_mark_are_kept() {
    assert_eq!(
        format("\u{feff}(when a \r\n\tb\r\n\r\nc)"),
        "\u{feff}(when a\r\n  b\r\n\r\n  c)\r\n"
    );
    assert_eq!(format("(when a ; c\rb)\r"), "(when a ; c\r  b)\r");
    assert_eq!(format("(漢字 a\nb)\n"), "(漢字 a\n      b)\n");
}

#[test]
fn only_the_blocks_of_a_rust_file_change() {
    let rust = |block: &str| {
        let other = "// clsl! { (a\n//b) }\nconst  A: &str = \"clsl! { (a\nb) }\";  \n";
        format!("{other}fn  f() {{\n    clsl::clsl! {{\n{block}    }}\n  other! {{ (a\nb) }} }}")
    };
    let block = r##"        #![derive(
            Hash,
        )]
        /// A library.
        pub mod m {
            use crate::{
                a, b,
            };
            (when a // It's so.
              b)
            r#"
                (when 'a
                  b)
            "#
        }
"##;
    assert_eq!(format_with(&[], "/a.rs", &rust(&flattened(block))).unwrap(), rust(block));
}

#[test]
fn a_raw_string_beside_the_brace_is_indented_as_the_block_would_be() {
    let text = "clsl! { r#\"\n    (when 'a\n      b)\n\"# }\n";
    assert_eq!(format_with(&[], "/a.rs", &flattened(text)).unwrap(), text);
}

#[test]
fn a_block_that_macro_rules_fills_in_is_left_as_it_is() {
    let text = "macro_rules! m { ($($a:path)?) => { clsl! { $(use $a;)?\n(f\n$a) } } }";
    assert_eq!(format_with(&[], "/a.rs", text).unwrap(), text);
}

#[test]
fn an_unknown_form_that_holds_definitions_has_a_body() {
    assert_layout("(for-types (a b\n            c)\n  (define-constant +a+ 1))\n");
}

#[test]
fn a_syntax_error_or_too_deep_a_form_is_refused() {
    let deep = "(".repeat(100_000) + &")".repeat(100_000);
    for (text, why) in
        [("(a", "never closed"), ("(a))", "parenthesis"), ("\"a", "never closed"), (&deep, "limit")]
    {
        let refusal = format_with(&[], "/a.clsl", text).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
}

/// The name and the text of each file under `folder` that has shader code.
fn corpus(folder: &Path) -> Vec<(String, String)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let read = |entry: walkdir::DirEntry| {
        let (name, text) =
            (entry.file_name().to_str()?, std::fs::read_to_string(entry.path()).ok()?);
        let has_code =
            name.ends_with(".clsl") || (name.ends_with(".rs") && text.contains("clsl! {"));
        has_code.then(|| (format!("/{name}"), text))
    };
    entries.map(Result::unwrap).filter_map(read).collect()
}

/// `text` with other whitespace and comments in place of some of its spaces.
fn scrambled(text: &str, random: &mut Rng) -> String {
    let gaps =
        ["\n", "\n\n", "  ", " \n\t", "\r\n   ", " ; (é\n", "\n;;; )\n", " // a\n", " #| (\n|# "];
    let is_rust = text.contains("clsl! {");
    let line = |line: &str| {
        // A line break would end a comment, and a quote in a comment would end a string.
        let is_plain = !line.contains([';', '"']) && !line.contains("//");
        let gaps = if is_rust { &gaps[..5] } else { &gaps[..] };
        let mut word = |word: &str| match word.strip_suffix(' ') {
            Some(word) if is_plain && random.u8(..8) == 0 => {
                format!("{word}{}", random.choice(gaps).unwrap())
            }
            _ => word.into(),
        };
        String::from_iter(line.split_inclusive(' ').map(&mut word))
    };
    text.split_inclusive('\n').map(line).collect()
}

fn datums(text: &str) -> Vec<String> {
    let reading = read(text, Span::NONE.source, &mut Symbols::default());
    assert_eq!(reading.errors, []);
    reading.datums.iter().map(Datum::source_text).collect()
}

#[test]
fn formatting_is_idempotent_and_reads_back_the_same() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["examples", "bench/kernels", "clsl-core/base/src", "clsl-core/front/src"];
    let files = folders.map(|folder| corpus(&checkout.join(folder))).concat();
    assert!(files.len() > 30);
    let seed = std::env::var("CLSL_SEED").map_or(1, |it| it.parse().expect("a number"));
    let mut random = Rng::with_seed(seed);
    for (name, original) in files.iter().cycle().take(4 * files.len()) {
        let text = scrambled(original, &mut random);
        let format =
            |text: &str| format_with(&[], name, text).unwrap_or_else(|why| panic!("{why}\n{text}"));
        let once = format(&text);
        assert!(format(&once) == once, "{name} changes again:\n{once}");
        assert!(text.lines().map(str::trim).eq(once.lines().map(str::trim)), "{name}:\n{text}");
        assert_eq!(text.matches("\r\n").count(), once.matches("\r\n").count());
        if name.ends_with(".clsl") {
            assert_eq!(datums(&text), datums(&once));
        }
    }
}
