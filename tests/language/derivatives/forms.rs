//! Derivatives through each kind of code, on every route.

use clsl_core::types::Ty;

use crate::cases::{Case, Route, Tolerance};

pub const DEFINITIONS: &str = "
(define-struct hit (reach :float) (kind :int) (way :vec3))
(define-struct pose (bones (:array :vec2 3)) (turn :mat2))
(define-variable *total* 0.0)
(define-function ball ((p :vec3) (radius :float)) (- (norm p) radius))
(define-function nearer ((p hit) (q hit)) (if (< (hit-reach p) (hit-reach q)) p q))
(define-function scene ((p :vec3))
  (nearer (make-hit :reach (ball p 0.5) :kind 1 :way (normalize p))
          (make-hit :reach (* 3 (y p) (z p)) :kind 2 :way (vec3 0 1 0))))
(define-function both ((s :float)) (values (sin s) 7 (* s s)))
(define-function tally ((s :float)) (setf *total* (+ (* *total* 0.5) (* s s))) (values))
(define-function stretch ((place :inout t) by) (setf place (* place by)))
(define-function newton ((n :float))
  (let ((guess n))
    (dotimes (i 30 guess)
      (let ((next (/ (+ guess (/ n guess)) 2)))
        (when (= i 8) (return-from newton next))
        (setf guess next)))))
(define-function steepness ((p :vec2)) (norm (gradient (lambda (q) (* (sin (x q)) (y q) (y q))) p)))";

/// Functions of the `:vec3` `p`. They see the `:float` `b` too.
const FUNCTIONS: &[&str] = &[
    "(ball p b)",
    "(let ((it (scene p))) (+ (hit-reach it) (* (float (hit-kind it)) (z (hit-way it)))))",
    "(multiple-value-bind (s n q) (both (x p)) (+ (* s (float n)) (* q (y p))))",
    "(let ((*total* b)) (tally (x p)) (tally b) (tally (* (y p) (z p))) *total*)",
    "(let ((v p)) (stretch (y v) (x v)) (stretch v (z p)) (dot v (vec3 1 2 3)))",
    "(newton (+ 1 (dot p p)))",
    "(let ((sum 0.0)) (dotimes (i 4 sum) (setf sum (+ (* sum (z p)) (aref p i)))))",
    "(let ((v p) (i (if (< b 0) 0 2))) (setf (aref v i) (* b (y p))) (norm v))",
    "(let ((row (make-array 4 :initial-element b)))
       (dotimes (i 3) (setf (aref row (1+ i)) (* (aref row i) (aref p i))))
       (reduce #'+ row))",
    "(let ((it (make-pose :bones (vector (xy p) (zx p) (vec2 b)) :turn (mat2 (x p) 1 b (z p)))))
       (dotimes (i 3) (setf (aref (pose-bones it) i) (* (pose-turn it) (aref (pose-bones it) i))))
       (dot (aref (pose-bones it) 0) (+ (aref (pose-bones it) 1) (aref (pose-bones it) 2))))",
    "(case (floor (* 2 (x p))) (0 (* (y p) (y p))) ((1 -1) (exp (z p))) (t b))",
    "(block out (dotimes (i 3) (dotimes (j 3)
       (when (> (* (aref p i) (aref p j)) 0.3) (return-from out (* (aref p i) (aref p j) b)))))
       (z p))",
    "(let ((z (complex (x p) (y p))) (c (complex (z p) b)))
       (dotimes (i 2) (setf z (+ (* z z) c))) (+ (abs z) (imagpart (/ (exp c) z))))",
    "(determinant (mat3 p (cross p (vec3 b 1 2)) (* p p)))",
    "(flet ((wave (s) (* b (sin (+ s (z p)))))) (* (wave (x p)) (wave (y p))))",
    "(let ((k (x p))) (setf k b) (when (> (y p) 0) (setf k (* k (y p)))) (* k (z p)))",
    // Where a formula chooses a constant, or meets a zero.
    "(phase (complex (+ 2 (x p)) (- (y p) (y a))))",
    "(imagpart (sqrt (complex (+ 2 (x p)) (- (y a) (y p)))))",
    "(realpart (expt (complex 2 b) (complex (- (x p) (x a)) (- (y p) (y a)))))",
    "(+ (expt (+ 2 b) (- (x p) (x a))) (sinh (- (- (y p) (y a)))))",
    "(scale-float (- (x p) (x a)) (if (< b 0) 3 -2))",
    "(+ (sqrt (max 0 (- (x p) 5))) (norm (max (- p 5) 0)) (y p))",
    "(determinant (mat2 (x p) (y p) (x a) (y a)))",
];

/// Derivatives of other shapes, and of derivatives. Each has the types of its values.
const OTHERS: &[(&[&str], &str)] = &[
    (&["float", "float"], "(gradient #'sin b)"),
    (&["vec3", "float"], "(gradient #'ball a 2.0)"),
    (&["mat3", "vec3"], "(jacobian #'normalize a)"),
    (&["mat3x2", "vec2"], "(jacobian (lambda (p) (* (xy p) (z p))) a)"),
    (&["vec3"], "(values (jacobian (lambda (s) (* a (sin s))) b))"),
    (&["vec2"], "(values (gradient #'steepness (xy a)))"),
    (&["mat3"], "(values (jacobian (lambda (p) (gradient #'ball p b)) a))"),
    (&["float"], "(values (gradient (lambda (s) (gradient #'newton s)) (+ 2 b)))"),
    // The inner derivative is not one with respect to the outer variable.
    (
        &["float"],
        "(values (gradient (lambda (s) (* s (gradient (lambda (u) (* (+ s u) u)) s))) b))",
    ),
    (
        &["float"],
        "(values (gradient (lambda (s) (gradient (lambda (u) (sqrt (1+ (* u u)))) s)) 0))",
    ),
    (
        &["vec3"],
        "(let ((p a)) (dotimes (i 3 p) (decf p (* 0.1 (gradient (lambda (q) (dot q (* q p))) p)))))",
    ),
];

/// A GPU's sine may be 2^-11 off. Nested differences lose digits themselves.
pub fn tolerance() -> Tolerance {
    Box::new(|route, _, _, wanted| {
        wanted.abs().max(1.0) * if route == Route::Executor { 1e-4 } else { 2e-3 }
    })
}

/// A case of the `:vec3` `a` and the `:float` `b`, each from -1 to 1.
pub fn case(body: String, results: Vec<Ty>) -> Case {
    let mut random = crate::Random(7);
    let mut real = || (random.below(1 << 20) as f64 / 524_288.0) - 1.0;
    let calls = (0..8).map(|_| vec![vec![real(), real(), real()], vec![real()]]).collect();
    Case { body, parameters: vec![Ty::VEC3, Ty::FLOAT], results, calls, tolerance: tolerance() }
}

pub fn gradients() -> Vec<Case> {
    let gradient = |body| format!("(values (gradient (lambda (p) {body}) a))");
    FUNCTIONS.iter().map(|it| case(gradient(it), vec![Ty::VEC3])).collect()
}

#[test]
fn derivatives_pass_through_every_kind_of_code() {
    crate::routes::check_against_lisp(DEFINITIONS, &gradients(), FUNCTIONS.len());
}

#[test]
fn derivatives_have_every_shape_and_nest() {
    let of = |&(types, body): &(&[&str], &str)| {
        case(body.into(), types.iter().map(|name| Ty::from_keyword(name).unwrap()).collect())
    };
    crate::routes::check_against_lisp(DEFINITIONS, &Vec::from_iter(OTHERS.iter().map(of)), 16);
}
