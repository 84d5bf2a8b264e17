//! The Lisp that runs macro bodies, against SBCL.

use clsl_base::syntax::{self, Symbols};
use clsl_core::Handle;
use clsl_core::source::{NoFiles, Source};

use crate::{evaluate, sbcl};

const FORMS: &str = include_str!("build_time.lisp");

/// What `clsl expand` prints of `form`, or its error.
fn expansion(definitions: &str, form: &str) -> Result<String, String> {
    let [roots, forms] = [definitions, form].map(|text| vec![Source::new("test.clsl", text)]);
    let outcome = clsl_tools::expand(roots, forms, &mut NoFiles);
    outcome
        .diagnostics
        .first()
        .map_or_else(|| Ok(outcome.value.join("\n")), |error| Err(error.text.clone()))
}

/// The value of `form` at build time, as `prin1` prints it.
fn at_build_time(form: &str) -> Result<String, String> {
    let message =
        expansion(&format!("(define-macro m () (error \"~s\" {form}))"), "(m)").unwrap_err();
    message.strip_prefix("the macro M refuses this call: ").map(String::from).ok_or(message.clone())
}

#[test]
fn macro_bodies_compute_what_sbcl_does() {
    let reading = syntax::read(FORMS, Handle::new(0), &mut Symbols::default());
    let forms: Vec<_> = reading.datums.iter().map(|form| &FORMS[form.span.range()]).collect();
    let script: String = forms.iter().map(|form| format!("(prin1 {form}) (terpri)\n")).collect();
    let expected = sbcl::run(&format!(
        "(setf *print-pretty* nil sb-ext:*evaluator-mode* :interpret)\n{script}"
    ));
    assert_eq!((reading.errors, expected.len()), (vec![], forms.len()));
    for (form, expected) in forms.iter().zip(expected) {
        assert_eq!(at_build_time(form), Ok(expected), "{form}");
    }
}

#[test]
fn a_mistake_in_a_macro_body_is_named() {
    for (form, expected) in [
        (
            "(open \"file\")",
            "Common Lisp's OPEN is missing from the Lisp that runs macros. FLET and LABELS define a macro's own functions.",
        ),
        ("(normalize 1)", "the Lisp that runs macros has no function NORMALIZE."),
        (
            "(vec3 0 'x 0)",
            "a component of VEC3 is a number, not X. A call of VEC3 in shader code belongs under a backquote.",
        ),
        ("(vec3 1 2)", "VEC3 takes 3 components, and these are 2."),
        (
            "(let ((v 1)) (declare (special v)) v)",
            "the Lisp that runs macros has no SPECIAL variables: pass the value as an argument.",
        ),
        ("(let ((*print-base* 16)) 1)", "has no *PRINT-BASE*, so to bind it would change nothing."),
        ("(format nil \"~99999a\" 1)", "99999 is too large for a format directive."),
        ("(format nil \"~0^\")", "the Lisp that runs macros has no such parameter 1 of ~^."),
        ("(format nil \"~)\")", "~) closes nothing."),
        (
            "(format nil \"~{~}\" \"~a\" nil)",
            "the Lisp that runs macros needs the body of ~{ in the format string itself.",
        ),
        ("(car 1)", "1 is not a list."),
        ("(car 1 2)", "CAR does not take 2 arguments."),
        ("(1 2)", "1 names no function."),
        ("(list . 1)", "a form has no dot in it."),
        ("(let ((t 1)) 1)", "T can't name a variable."),
        ("(if)", "this form does not have the shape that Lisp gives it."),
        ("(return 1)", "no block of that name is around it."),
        ("(sqrt -1)", "SQRT has no real result for -1."),
        ("(ldb 1 1)", "1 is not a byte specifier."),
        ("(format nil \"~:p\" 1)", "no argument is left for ~p."),
        ("(mod 1 0)", "this divides by zero."),
        ("(elt '(1) 1)", "the index 1 is out of range."),
        ("(subseq '(1) 0 2)", "0 to 2 is not within a sequence of 1."),
        ("(make-array 2 :initial-contents '(1))", "the contents are not 2 long."),
        ("(setf nowhere 1)", "NOWHERE is no variable at build time."),
        ("(setf (length '(1)) 1)", "is not a place that the Lisp that runs macros can assign."),
        ("(typep 1 'stream)", "the Lisp that runs macros has no type STREAM."),
        ("`,@'(1)", ",@ splices into a list, and there is none around it."),
        (
            "(format t \"x\")",
            "a macro has no streams: (format nil ...) gives a string, and ERROR shows one.",
        ),
        ("(format nil \"~\")", "the format string ends in a tilde."),
        ("(format nil \"~5,,,'*a\" 1)", "the Lisp that runs macros has no such parameter 4 of ~a."),
        ("(format nil \"~a\")", "no argument is left for ~a."),
        ("(format nil \"~{\" nil)", "~{ is never closed by ~}."),
        (
            "(format nil \"~r\" 1)",
            "the Lisp that runs macros has no format directive ~r. It has ~a ~s ~d ~b ~x ~f ~p ~:p ~% ~& ~~ ~{ ~^ and ~(.",
        ),
        ("(destructuring-bind (a &rest) '(1) a)", "&REST has no variable after it."),
        ("(destructuring-bind (&maybe a) '(1) a)", "&MAYBE is no lambda list keyword."),
        ("(destructuring-bind (&key ((1 a))) nil a)", "(1 A) names no keyword."),
        (
            "(loop for x)",
            "after its variable, FOR takes from, to, below, downto, above, by, in, on, across or =.",
        ),
        ("(loop for x in)", "LOOP ends in the middle of a clause."),
        ("(loop for x to 1 below 2)", "this FOR clause says BELOW of a bound that it has already."),
        (
            "(loop forever)",
            "FOREVER starts no LOOP clause that clsl has here. The clauses are for, with, repeat, while, until, do, when, unless, if, return, always, never, thereis, collect, append, sum, count, maximize, minimize, initially and finally.",
        ),
        (
            &format!("(loop {} do (f))", "when t ".repeat(300)),
            "LOOP's clauses nest deeper than the limit of 200.",
        ),
        ("(let ((ring (list 1))) (setf (cdr ring) ring) (length ring))", "runs past the limit"),
        (
            "(let ((text \"ab\")) (loop (setf text (format nil \"~a~a\" text text))))",
            "runs past the limit",
        ),
        ("(make-list 1000000000000)", "runs past the limit"),
        ("(make-list 100000 :initial-element (format nil \"~60000a\" 1))", "runs past the limit"),
        (&format!("(loop (lambda () {}))", "1 ".repeat(20_000)), "runs past the limit"),
        (&format!("(loop (progn {}))", "(declare) ".repeat(20_000)), "runs past the limit"),
        (&format!("(let* ((z 1) {}) (loop (1+ z)))", "a ".repeat(50_000)), "runs past the limit"),
    ] {
        let message = at_build_time(form).unwrap_err();
        assert!(message.contains(expected), "{form}: {message}");
    }
    assert_eq!(at_build_time("(assert (= 1 2))").unwrap(), "(= 1 2) does not hold.");
}

#[test]
fn macros_define_things_in_any_order() {
    let definitions = "
        (define-function sum () (+ (scaled-by-2 1) (scaled-by-3 10)))
        (define-scaler 2)
        (define-scaler 3)
        (define-definer define-scaler scaled-by *)
        (define-macro define-definer (name stem operator)
          ~(define-macro ,name (n)
             ~(define-function ,(intern (format nil \"~a-~d\" ',stem n)) ((k :int)) (,',operator k ,n))))";
    assert_eq!(evaluate(definitions, "(sum)").unwrap(), "32");
}

#[test]
fn a_gensym_captures_nothing() {
    let definitions = "(define-macro with-one (form) (let ((one (make-symbol \"ONE\"))) `(let ((,one 1)) (+ ,one ,form))))";
    assert_eq!(evaluate(definitions, "(let ((one 10)) (with-one one))").unwrap(), "11");
}

#[test]
fn an_expansion_is_shown_whole() {
    let definitions = "(define-macro square (form) `(expt ,form 2))
                       (define-macro both (&whole whole &rest forms) `(+ ,(length whole) ,@forms))
                       (define-function f ((k :int)) (both (square k) (flet ((square (n) n)) (square k))))";
    assert_eq!(expansion(definitions, "(square (square free))").unwrap(), "(expt (expt free 2) 2)");
    let shown = expansion(definitions, "").unwrap();
    assert_eq!(
        shown.split_whitespace().collect::<Vec<_>>().join(" "),
        "(define-function f ((k :int)) (+ 3 (expt k 2) (flet ((square (n) n)) (square k))))"
    );
}

#[test]
fn a_vector_or_a_matrix_is_at_build_time_what_it_is_in_code() {
    let constants = "(define-constant +up+ (vec3 10 20 30))
                     (define-constant +cut+ (mat3x2 (mat2x3 1 2 3 4 5 6)))
                     (define-constant +flat+ '(1 2 3 4) :type :mat2)
                     (define-constant +quoted+ '(vec4 (vec2 1) 2 3))
                     (define-constant +ways+ (vector +up+ (vec3 1)))";
    // By the manual: a matrix is its columns, and one that is filled out has the identity around it.
    for (form, expected) in [
        ("(length +up+)", "3"),
        ("(elt +up+ 1)", "20.0"),
        ("(reduce #'+ +up+)", "60.0"),
        ("(length +cut+)", "3"),
        ("(aref (aref +cut+ 1) 1)", "5.0"),
        ("(aref (aref +cut+ 2) 0)", "0.0"),
        ("(length +flat+)", "2"),
        ("(aref (aref +flat+ 1) 0)", "3.0"),
        ("(aref +quoted+ 2)", "2.0"),
        ("(aref (aref +ways+ 0) 2)", "30.0"),
        ("(aref (aref (mat3 (mat2 7)) 2) 2)", "1.0"),
        ("(aref (ivec4 (ivec2 1 2) 3 4) 1)", "2"),
    ] {
        let definitions = format!("{constants} (define-macro early () {form})");
        for form in [form, "(early)"] {
            assert_eq!(evaluate(&definitions, form).as_deref(), Ok(expected), "{definitions}");
        }
    }
    let whole = format!("{constants} (define-macro early () `(* 2 ,(aref +ways+ 0)))");
    assert_eq!(evaluate(&whole, "(z (early))").unwrap(), "60.0");
}

#[test]
fn a_constant_is_one_to_constantp() {
    let definitions =
        "(define-constant +n+ 1) (define-macro known (form) (if (constantp form) 1 0))";
    assert_eq!(evaluate(definitions, "(+ (* 10 (known +n+)) (known n))").unwrap(), "10");
}

#[test]
fn loop_makes_a_large_table() {
    let table = "(define-constant +t+ (coerce (loop for i below 131072 collect (mod (* i 7) 1009)) 'vector))";
    let last = evaluate(table, "(let ((i 131071)) (aref +t+ i))").unwrap();
    assert_eq!(last, (131_071 * 7 % 1009).to_string());
}
