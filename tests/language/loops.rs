//! The clauses of `loop` in every order that Lisp allows, in shader code and in macros.

use clsl_core::types::Ty;

use crate::cases::{Case, exactly};
use crate::forms::every_pairing;
use crate::{Random, evaluate, generation, sbcl};

/// What binds a variable, which must come before the body. `trail` records the order of effects.
const VARIABLES: &[&str] = &[
    "for j from (note 1 a) downto -2",
    "for k = (note 2 b) then (note 3 (+ k 2))",
    "for e across (vector 5 a 7 b)",
    "for m below 9 by 2",
    "with w = (note 4 b)",
];

/// What may stand among those, and in the body too.
const ANYWHERE: &[&str] =
    &["repeat (note 5 b)", "repeat 3", "initially (note 6 0)", "finally (note 7 i)"];

const BODY: &[&str] = &[
    "do (note 8 i)",
    "sum i into total",
    "count (evenp (note 9 i)) into total",
    "while (< (note 10 i) (+ a 3))",
    "until (= (note 11 i) b)",
    "when (oddp i) do (note 12 i) else sum 2 into total end",
    "if (> i a) count it into total and do (note 13 i) end",
    "unless (> i b) if it do (note 14 i) end end",
    "when (= i (+ a b)) return (note 15 i) end",
];

fn some_of<'c>(random: &mut Random, clauses: &[&'c str], most: usize) -> Vec<&'c str> {
    let mut left = clauses.to_vec();
    (0..random.below(most + 1)).map(|_| left.remove(random.below(left.len()))).collect()
}

/// A form of `a` and `b` that digests a loop's value and all that it did.
fn program(random: &mut Random) -> String {
    let mut clauses = some_of(random, VARIABLES, 2);
    clauses.insert(random.below(clauses.len() + 1), "for i from 0 to 5");
    let mut body = some_of(random, BODY, 3);
    body.insert(random.below(body.len() + 1), "sum 1 into total");
    clauses.extend(body);
    for clause in some_of(random, ANYWHERE, 3) {
        clauses.insert(random.below(clauses.len() + 1), clause);
    }
    format!(
        "(let ((trail 0))
           (flet ((note (mark value) (setf trail (mod (+ (* trail 31) (* mark 7) value) 100003)) \
             value))
             (let ((value (loop {} finally (return total))))
               (+ (* trail 100) value))))",
        clauses.join(" ")
    )
}

#[test]
fn clauses_in_any_order_run_as_in_lisp() {
    let (mut random, count) = generation(0, 120);
    let case = |_| Case {
        body: program(&mut random),
        parameters: vec![Ty::INT; 2],
        results: vec![Ty::INT],
        calls: every_pairing(),
        tolerance: exactly(),
    };
    crate::routes::check_against_lisp("", &Vec::from_iter((0..count).map(case)), 12);
}

#[test]
fn clauses_in_any_order_run_as_in_lisp_at_build_time() {
    let (mut random, count) = generation(1, 400);
    let form = |_| {
        let [a, b] = [(); 2].map(|()| random.below(8) as i32 - 2);
        format!("(let ((a {a}) (b {b})) {})", program(&mut random))
    };
    let forms: Vec<_> = (0..count).map(form).collect();
    let script: String = forms.iter().map(|form| format!("(prin1 {form}) (terpri)\n")).collect();
    let expected = sbcl::run(&format!("(setf sb-ext:*evaluator-mode* :interpret)\n{script}"));
    assert_eq!(expected.len(), forms.len());
    for (form, expected) in forms.iter().zip(expected) {
        assert_eq!(evaluate(&format!("(define-macro m () {form})"), "(m)"), Ok(expected), "{form}");
    }
}
