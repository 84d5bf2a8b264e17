//! Seeded random programs over the special forms and the types. SBCL, the executor, Vulkan and wgpu
//! must agree exactly, and the executor must never trap.
//!
//! Every float in them is a small whole number, so no rounding can tell the routes apart.

use clsl_core::types::Ty;

use crate::Random;
use crate::cases::{Case, exactly};
use crate::forms::every_pairing;

/// Each type, by the letter that a template has for it: its designator, the variable that every
/// program has, that variable's first value, and what keeps an assigned value `_` small.
const TYPES: &[(char, &str, &str, &str, &str)] = &[
    ('i', ":int", "n", "(- a b)", "(rem _ 50)"),
    ('u', ":uint", "u", "(uint (abs a))", "(rem _ 50)"),
    ('f', ":float", "f", "(float b)", "(rem _ 32)"),
    ('t', ":bool", "flag", "(< a b)", "_"),
    ('v', ":vec3", "v", "(vec3 (float a) 2 (float b))", "(rem _ 32)"),
    ('w', ":ivec2", "iv", "(ivec2 b a)", "(rem _ 50)"),
    ('m', ":mat2", "m", "(mat2 1 (float a) 2 3)", "(tame-matrix _)"),
    ('z', ":complex", "q", "(complex (float a) 1)", "(tame-complex _)"),
    ('p', ":dfloat", "p", "(dfloat b)", "(dfloat (rem (int _) 50))"),
    ('r', "(:array :int 3)", "row", "(vector a 2 b)", "_"),
    ('s', "thing", "it", "(make-thing :count a :way (vec3 1) :row (vector 1 b 3))", "_"),
    ('e', "side", "hand", "(the side (if (< a b) :left :right))", "_"),
    ('k', "marks", "seen", "(marks :green)", "_"),
    ('d', ":double", "big", "(float a 1d0)", "(rem _ 32)"),
    ('h', ":half", "tiny", "(half b)", "(rem _ 12)"),
    ('l', ":int64", "vast", "(* (int64 a) 3000000007)", "(rem _ 40000000003)"),
];

/// The letters of the types that some routes lack.
const RARE: &str = "dhl";

const DEFINITIONS: &str = "
(define-struct thing (count :int) (way :vec3) (row (:array :int 3)))
(define-function tame-matrix ((m :mat2)) (mat2 (rem (aref m 0) 8) (rem (aref m 1) 8)))
(define-function tame-complex ((z :complex)) (complex (rem (realpart z) 8) (rem (imagpart z) 8)))
(define-function either (test p q) (when test (return-from either p)) q)
(define-function again (step start) (funcall step (funcall step start)))
(define-function put ((place :inout t) new) (shiftf place new))
(define-function mingle ((p :int :inout t) (q :int :inout t)) (setf p (rem (+ p q 1) 50) q (rem (* \
  2 q) 50)) p)
(define-variable *mood* 0)
(define-function cheer ((by :int)) (setf *mood* (rem (+ *mood* by) 50)))
(define-enum side :left :middle :right)
(define-flags marks :red :green :blue)
(define-macro in-turn (&rest forms) `(progn ,@forms))";

/// The forms that give each type. In a template `$i` is a form of that type, `%i` the same kept
/// small, `@i` a place, and `!` a statement; `T` stands for the type being made. `#T` names a
/// variable, whose scope runs from `?` to `/` or the end. `[` and `]` bound the block that `^`
/// leaves.
const FORMS: &[(char, &[&str])] = &[
    (
        'i',
        &[
            "(+ $i $i)",
            "(- $i 3 $i)",
            "(* %i %i)",
            "(max $i $i)",
            "(logxor $i $i)",
            "(mod $i $i)",
            "(values (round $i $i))",
            "(nth-value 1 (ceiling $i $i))",
            "(ash %i (rem $i 5))",
            "(ldb (byte 3 (mod $i 40)) $i)",
            "(int $u)",
            "(values (floor $f))",
            "(int $p)",
            "(aref $r $i)",
            "(y $w)",
            "(thing-count $s)",
            "(incf @i (rem $i 8))",
            "(multiple-value-call #'+ (truncate $i 3) $i)",
            "(setf (ldb (byte 2 1) @i) $i)",
            "(values (truncate $d))",
            "(int (rem $l 50))",
            "(values (round $h))",
            "(aref $r (- $l (* (int64 a) 3000000007)))",
            "(reduce #'- $r :from-end t)",
            "(loop for j from (rem $i 3) to 2 when $t sum %i)",
            "(loop for j across (copy-seq $r) maximize (- j $i))",
            "(loop for j from (rem $i 3) below (min $i 4) sum (aref $r j))",
            "(loop for j from (mod $i 4) above -1 for k across (copy-seq $r) sum (aref $r (- 2 \
             j)))",
            "(let ((j $i)) (if (< -1 j (mod $i 5)) (aref $r j) (mod $i j)))",
            "(aref $r (- (logand $i 3) (mod $i 2)))",
            "(mingle @i @i)",
            "(cheer %i)",
            "(ecase $e (:left $i) ((:middle :right) $i))",
            "(int $k)",
            "(gcd %i %i)",
            "(or (position (rem $i 3) (copy-seq $r) :start (mod $i 3)) $i)",
            "(let ((j (find-if #'evenp (copy-seq $r) :from-end t))) (if j j $i))",
            "(count-if (lambda (k) ! (> k $i)) (copy-seq $r))",
            "(loop for j below 3 sum %i when $t do (loop-finish))",
        ],
    ),
    (
        'u',
        &[
            "(+ $u $u)",
            "(uint (abs $i))",
            "(logand $u $u)",
            "(isqrt $u)",
            "(rem $u $u)",
            "(logcount $u)",
            "(ash %u (- (rem $u 4) (rem $u 5)))",
            "(logxor $u (ash 1 (rem $u 6)))",
        ],
    ),
    (
        'f',
        &[
            "(+ $f $f 1)",
            "(* %f %f)",
            "(min $f $f)",
            "(float $i)",
            "(aref $v $i)",
            "(dot %v %v)",
            "(realpart $z)",
            "(float $p)",
            "(x (aref $m $i))",
            "(decf @f (rem $f 8))",
            "(clamp $f $f $f)",
            "(values (ffloor $f 4))",
            "(* %f (if $t 2 -1))",
            "(float $d 1.0)",
            "(float $h)",
            "(step $f $f)",
            "(saturate $f)",
            "(let ((j %f)) (mulf j %f))",
        ],
    ),
    (
        't',
        &[
            "(< $i $i)",
            "(<= $f $f $f)",
            "(/= $u $u)",
            "(and $t $t)",
            "(or $t $t $t)",
            "(not $t)",
            "(evenp $i)",
            "(< $l $l)",
            "(>= $h $h)",
            "(> $p $p)",
            "(= $z $z)",
            "(every #'< $v $v)",
            "(some (lambda (k) ! (> k $i)) (copy-seq $r))",
            "(when $t $t)",
            "(eq $t $t)",
            "(eq $e $e)",
            "(logtest $k $k)",
        ],
    ),
    (
        'v',
        &[
            "(+ $v $f)",
            "(* %f %v)",
            "(vec3 $f (float $w))",
            "(swizzle $v :zxx)",
            "(zyx $v)",
            "(cross %v %v)",
            "(thing-way $s)",
            "(map :vec3 (lambda (k) (+ (float k) $f)) (copy-seq $r))",
        ],
    ),
    ('w', &["(- $w $w)", "(ivec2 $i $i)", "(mod $w $i)", "(int (* %m (float %w)))"]),
    ('m', &["(* %m %m)", "(+ $m $m)", "(transpose $m)", "(mat2 $f $v)"]),
    ('z', &["(* %z %z)", "(- $f $z)", "(complex $f $f)", "(conjugate $z)"]),
    ('p', &["(+ $p $p)", "(dfloat $i)", "(abs $p)", "(y (dfvec2 $p $p))"]),
    (
        'r',
        &[
            "(vector %i %i %i)",
            "(make-array 3 :initial-element %i)",
            "(thing-row $s)",
            "(copy-seq $r)",
            "(fill (copy-seq $r) %i :end (mod $i 4))",
        ],
    ),
    ('s', &["(make-thing :row $r :count %i :way %v)", "(copy-thing $s)"]),
    ('e', &["(the side :middle)", "(if $t :left $e)", "(case $e (:left $e) (t :left))"]),
    ('k', &["(marks :red :blue)", "(logxor $k $k)", "(logandc2 $k (marks :green))"]),
    ('d', &["(+ $d $d)", "(* %d %d)", "(float $i 1d0)", "(max $d $d)"]),
    (
        'h',
        &["(- $h $h)", "(* %h %h)", "(half %i)", "(min $h $h)", "(dot (hvec2 %h 1) (hvec2 2 %h))"],
    ),
    (
        'l',
        &[
            "(+ $l $l)",
            "(* %l (int64 %i))",
            "(ash %l (rem $i 20))",
            "(mod $l $l)",
            "(logxor $l $l)",
            "(values (round $l (int64 $i)))",
            "(int64 (uint64 (abs $l)))",
            "(y (i64vec2 $l $l))",
        ],
    ),
    (
        'T',
        &[
            "(if $t $T $T)",
            "(progn ! $T)",
            "(in-turn ! ! $T)",
            "(prog1 $T !)",
            "(setf @T %T)",
            "(cond ($t $T) ($t ! $T) (t $T))",
            "(case $i (0 $T) ((1 -1 3) $T) (otherwise $T))",
            "(let ((#T %T)) ? ! $T)",
            "(let* ((j %i) (#T %T)) (declare (ignorable j)) ? ! $T)",
            "(multiple-value-bind (j #T) (values $f %T) (declare (ignore j)) ? $T)",
            "(multiple-value-prog1 (values $T $i) !)",
            "(flet ((g (#T) ? $T /)) (g (g %T)))",
            "(labels ((h () ! $T)) ! (h))",
            "(funcall (lambda (#T) ? ! $T /) %T)",
            "(block out [ ! ! $T ])",
            "(block out [ (dotimes (i (mod $i 3)) (incf n i) ! !) $T ])",
            "(either $t $T $T)",
            "(symbol-macrolet ((here @T)) (setq here %T) here)",
            "(macrolet ((later (p q) `(progn ,q ,p))) (later $T !))",
            "(locally (declare (optimize (safety 1))) (the &T $T))",
            "(shiftf @T %T)",
            "(put @T %T)",
            "(flet ((g ((#T :inout t)) ? ! (setf #T %T) /)) (g @T))",
            "(let ((*mood* %i)) ! $T)",
            "(ecase (mod $i 2) (0 $T) (1 $T))",
            "(do ((j 0 (1+ j)) (#T %T ? %T)) ((> j 1) $T) !)",
            "(do* ((j 2 (1- j))) ((zerop j) $T) !)",
            "(again (lambda (#T) ? ! %T /) %T)",
            "(let ((start %T)) (loop repeat 2 for #T = start then ? %T do ! finally (return $T)))",
        ],
    ),
    (
        '!',
        &[
            "(setf @T %T)",
            "(setf @i %i @f %f)",
            "(when $t ! !)",
            "(unless $t !)",
            "(let ((j (* 2 %i))) (dotimes (i (mod $i 5)) (incf j i) (when (evenp j) (return)) !))",
            "(dotimes (i (mod $i 3)) ! (when $t (return)) !)",
            "(let ((k 0)) (loop (when (> (incf k) 2) (return)) !))",
            "(setf (values @i @T) (values %i %T))",
            "(and $t !)",
            "(psetf @T %T @i %i)",
            "(rotatef @T @T)",
            "(multiple-value-setq (a b) (floor %i 3))",
            "(with-slots (count (heading way)) it (setf count %i) (incf (y heading)))",
            "(setf (swizzle v :zx) (float %w))",
            "(when $t ^)",
            "(when $t ^)",
        ],
    ),
];

const PLACES: &[(char, &[&str])] = &[
    (
        'i',
        &[
            "a",
            "b",
            "(aref row $i)",
            "(aref iv $i)",
            "(aref (thing-row it) $i)",
            "(slot-value it 'count)",
            "*mood*",
        ],
    ),
    ('f', &["(z v)", "(aref v $i)", "(aref (aref m $i) $i)", "(x (thing-way it))"]),
    ('v', &["(thing-way it)", "(swizzle v :yzx)", "(zxy v)"]),
    ('r', &["(thing-row it)"]),
];

struct Generator {
    random: Random,
    /// Those of [`RARE`] that it may use.
    rare: &'static str,
    /// The type of each block `out` around here.
    blocks: Vec<char>,
    /// The types of the variables `local-T` that are in scope.
    locals: Vec<char>,
}

fn row(letter: char) -> (char, &'static str, &'static str, &'static str, &'static str) {
    *TYPES.iter().find(|row| row.0 == letter).unwrap()
}

fn templates(table: &[(char, &'static [&'static str])], letter: char) -> &'static [&'static str] {
    table.iter().find(|row| row.0 == letter).map_or(&[], |row| row.1)
}

impl Generator {
    fn lacks(&self, letter: char) -> bool {
        RARE.contains(letter) && !self.rare.contains(letter)
    }

    fn letters(&self) -> Vec<char> {
        TYPES.iter().map(|row| row.0).filter(|&letter| !self.lacks(letter)).collect()
    }

    fn any_type(&mut self) -> char {
        self.random.pick(&self.letters())
    }

    fn variable(&mut self, letter: char) -> String {
        if self.locals.contains(&letter) && self.random.below(2) == 0 {
            format!("local-{letter}")
        } else {
            row(letter).2.into()
        }
    }

    fn form(&mut self, letter: char, depth: usize) -> String {
        if depth == 0 {
            return self.variable(letter);
        }
        let table = if self.random.below(5) < 2 { 'T' } else { letter };
        let mut usable = templates(FORMS, table).to_vec();
        usable.retain(|it| !self.lacks('h') || !(it.contains("$h") || it.contains("$l")));
        match self.random.pick(&usable) {
            template if template.contains("$d") && self.lacks('d') => self.variable(letter),
            template => self.fill(template, letter, depth - 1),
        }
    }

    fn fill(&mut self, template: &str, own: char, depth: usize) -> String {
        let (mut text, mut characters, scope) =
            (String::new(), template.chars().peekable(), self.locals.len());
        while let Some(c) = characters.next() {
            let is_marker =
                "$%@#&".contains(c) && characters.peek().is_some_and(char::is_ascii_alphabetic);
            let letter = if is_marker {
                characters.next().map(|letter| if letter == 'T' { own } else { letter })
            } else {
                None
            };
            match (c, letter) {
                ('$', Some(letter)) => text += &self.form(letter, depth),
                ('%', Some(letter)) => {
                    text += &row(letter).4.replace('_', &self.form(letter, depth))
                }
                ('@', Some(letter)) => {
                    match self.random.pick(&[templates(PLACES, letter), &[""]].concat()) {
                        "" => text += &self.variable(letter),
                        place => text += &self.fill(place, own, depth.saturating_sub(1)),
                    }
                }
                ('#', Some(letter)) => text += &format!("local-{letter}"),
                ('&', Some(letter)) => text += row(letter).1,
                ('?', _) => self.locals.push(own),
                ('/', _) if text.ends_with(' ') => self.locals.truncate(scope),
                ('[', _) => self.blocks.push(own),
                (']', _) => _ = self.blocks.pop(),
                ('!', _) if depth == 0 => text += "(incf n)",
                ('!', _) => {
                    let (template, letter) =
                        (self.random.pick(templates(FORMS, '!')), self.any_type());
                    text += &self.fill(template, letter, depth - 1);
                }
                ('^', _) => match self.blocks.last() {
                    Some(&letter) => {
                        text += &format!("(return-from out {})", self.form(letter, depth))
                    }
                    None => text += "(decf n)",
                },
                _ => text.push(c),
            }
        }
        self.locals.truncate(scope);
        text
    }

    /// Gives four forms' values, then a digest of every variable.
    fn program(&mut self) -> String {
        let rows = self.letters().into_iter().map(row);
        let variables: String = rows.map(|row| format!("({} {})", row.2, row.3)).collect();
        let digest =
            "(+ a (* 3 b) (* 5 n) (* 7 (int u)) (if flag 11 0) (* 13 (x iv)) (y iv) (* 17 (int p)) \
             (* 19 (aref row 0)) (* 23 (aref row 1))
                       (aref row 2) (* 31 *mood*) (if (eq hand :left) 37 0) (* 41 (int seen)) (* \
                         29 (thing-count it)) (aref (thing-row it) 1)
                       (int (+ f (dot v (vec3 2 3 5)) (x (thing-way it)) (x (* m (vec2 7 1))) (y \
                         (aref m 1)) (imagpart q))))";
        let last = match self.rare {
            "" => "$f",
            "d" => "(float $d 1.0)",
            _ => "(+ (float $h) (float (rem $l 1009)) (float tiny) (float (rem vast 997)))",
        };
        format!(
            "(let ((*mood* 0) {variables})\n  (values {} {digest}))",
            self.fill(&format!("(block out [ ! ! ! $i ]) $v {last}"), 'i', 3)
        )
    }
}

/// Whether `body` changes a copy to no purpose, which is rightly refused.
fn loses_a_write(body: &str) -> bool {
    let function = format!("{DEFINITIONS} (define-function f ((a :int) (b :int)) {body})");
    crate::try_compile(&function).diagnostics.iter().any(|it| it.text.contains("change is lost"))
}

fn check(rare: &'static str, count: usize) {
    let (random, count) = crate::generation(rare.len() as u64, count);
    let mut generator = Generator { random, rare, blocks: Vec::new(), locals: Vec::new() };
    let results = [Ty::INT, Ty::VEC3, Ty::FLOAT, Ty::INT];
    let case = |body| Case {
        body,
        parameters: vec![Ty::INT; 2],
        results: results.into(),
        calls: every_pairing(),
        tolerance: exactly(),
    };
    let bodies = (0..count).map(|_| generator.program()).filter(|body| !loses_a_write(body));
    let programs: Vec<_> = bodies.map(case).collect();
    assert!(programs.len() * 4 >= count * 3, "only {} of {count} are accepted", programs.len());
    crate::routes::check_against_lisp(DEFINITIONS, &programs, 2);
}

#[test]
fn random_programs_agree_on_every_route() {
    check("", 80);
}

#[test]
fn random_programs_with_doubles_agree_on_every_route_that_has_them() {
    check("d", 40);
}

#[test]
fn random_programs_with_halves_and_long_integers_agree_on_every_route_that_has_them() {
    check("hl", 30);
}
