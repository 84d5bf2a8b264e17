//! The derivative of every built-in that takes and gives floats, along each of its arguments.

use std::collections::BTreeSet;

use clsl_core::execute::{Executable, Resources};
use clsl_core::ir::{Derivative, Module, Op, Scalar, Signature as Class, meaning};
use clsl_core::passes::differentiate;
use clsl_core::types::{Element, Ty};
use clsl_front::builtins::{self, Builtin, Signature};

use crate::Random;
use crate::cases::{self, Case, NAMES, Reals, element, real_count, written};

const CALLS: usize = 6;

fn is_inexact(ty: Ty) -> bool {
    ty != Ty::Byte && element(ty) >= Element::Float && element(ty) != Element::Dfloat
}

/// Where an argument's reals are drawn from: inside the function's domain, and away from its poles.
fn range(name: &str, position: usize, signature: &Signature) -> (f64, f64) {
    let is_complex = element(signature.parameters[position]).is_complex();
    match (name, position) {
        ("log", 1) | ("acosh", _) => (1.25, 3.0),
        ("sqrt" | "inverse-sqrt" | "log" | "log2", _) | ("expt", 0) if !is_complex => (0.25, 3.0),
        ("refract", 2) => (0.25, 1.25),
        ("smoothstep", 0) => (-2.0, -0.5),
        ("smoothstep", 1) => (0.5, 2.0),
        ("asin" | "acos" | "atanh" | "tan" | "refract" | "atan" | "tanh", _) => (-0.875, 0.875),
        _ => (-2.0, 2.0),
    }
}

fn argument(random: &mut Random, name: &str, position: usize, signature: &Signature) -> Reals {
    let (ty, (low, high)) = (signature.parameters[position], range(name, position, signature));
    let mut real = || match is_inexact(ty) {
        false => (1 + random.below(3)) as f64,
        true => loop {
            let real = (low + (high - low) * random.below(1 << 20) as f64 / 1_048_576.0) as f32;
            if real.abs() > 0.125 {
                break real.into();
            }
        },
    };
    let mut reals: Reals = (0..real_count(ty)).map(|_| real()).collect();
    if let ("inverse", Ty::Matrix { rows, .. }) = (name, ty) {
        reals.iter_mut().step_by(usize::from(rows) + 1).for_each(|real| *real += 8.0);
    }
    reals
}

/// A weighted sum of the reals of `form`, which is a `ty`.
fn digest(form: &str, ty: Ty) -> String {
    let parts: Vec<_> = match ty {
        Ty::Matrix { element, columns, rows } => {
            let column = |at| digest(&format!("(aref {form} {at})"), Ty::Vector(element, rows));
            (0..columns).map(column).collect()
        }
        Ty::Vector(_, width) => (0..width).map(|at| format!("(aref {form} {at})")).collect(),
        _ if real_count(ty) == 2 => {
            vec![format!("(realpart {form})"), format!("(imagpart {form})")]
        }
        _ => return form.into(),
    };
    let terms =
        parts.iter().zip(["1", "-1/2", "3/4", "5/4"]).map(|(it, by)| format!(" (* {by} {it})"));
    format!("(+{})", terms.collect::<String>())
}

/// `name`, a `ty`, with each of its reals moved at a rate of its own as `h` leaves zero.
fn moved(name: &str, ty: Ty) -> String {
    let h = if element(ty).scalar() == Scalar::Double { "(float h 1d0)" } else { "h" };
    match ty {
        Ty::Scalar(element) if element.is_complex() => {
            format!("(+ {name} (complex {h} (* -3/4 {h})))")
        }
        Ty::Scalar(_) => format!("(+ {name} {h})"),
        _ => {
            let rates = (0..real_count(ty)).map(|at| format!(" (* {}/4 {h})", at * 5 % 7 + 1));
            format!("(+ {name} ({}{}))", &written(ty)[1..], rates.collect::<String>())
        }
    }
}

/// The case of `signature`: a derivative of each inexact result along each inexact argument.
fn cases_of(row: &Builtin, signature: &Signature, random: &mut Random) -> Vec<Case> {
    let inexact =
        |types: &[Ty]| Vec::from_iter((0..types.len()).filter(|&at| is_inexact(types[at])));
    let (count, varied) = (signature.parameters.len(), inexact(&signature.parameters));
    let case = |result: usize| {
        let ty = signature.results[result];
        let along = |&position: &usize| {
            let mut arguments = Vec::from_iter(NAMES[..count].iter().map(ToString::to_string));
            arguments[position] = moved(NAMES[position], signature.parameters[position]);
            let call = format!("(nth-value {result} ({} {}))", row.name, arguments.join(" "));
            format!(" (gradient (lambda (h) (let ((y {call})) {})) 0.0)", digest("y", ty))
        };
        let arguments =
            |_| (0..count).map(|at| argument(random, row.name, at, signature)).collect();
        Case {
            body: format!("(values{})", varied.iter().map(along).collect::<String>()),
            parameters: signature.parameters.clone(),
            results: vec![Ty::Scalar(Element::of(element(ty).scalar())); varied.len()],
            calls: (0..CALLS).map(arguments).collect(),
            tolerance: Box::new(|_, _, _, wanted| 1e-4 * wanted.abs().max(1.0)),
        }
    };
    inexact(&signature.results).into_iter().filter(|_| !varied.is_empty()).map(case).collect()
}

/// The rules treat all widths alike, so these stand for the rest.
fn is_typical(ty: Ty) -> bool {
    match ty {
        Ty::Vector(element, width) => width == 3 && element != Element::Dfloat,
        Ty::Matrix { element, columns, rows } => {
            element == Element::Float && columns.max(rows) == 3
        }
        _ => element(ty) != Element::Dfloat,
    }
}

/// A half is too coarse for differences, and a long integer has no part in a slope.
fn is_covered(signature: &Signature) -> bool {
    let is_sized = |&ty| matches!(element(ty), Element::Half | Element::Int64 | Element::Uint64);
    signature.parameters.iter().all(|&ty| is_typical(ty))
        && !signature.parameters.iter().chain(&signature.results).any(is_sized)
}

#[test]
fn a_derivative_passes_through_halves() {
    let form = "(gradient (lambda (p) (float (* (half 3) (expt (half p) (int64 2))))) 1.5)";
    assert_eq!(crate::evaluate("", form).as_deref(), Ok("9.0 6.75"));
}

fn all_cases() -> Vec<Case> {
    let random = &mut Random(1);
    // SBCL's own `float` would round the step away, and a stage's built-ins have no derivatives.
    let rows = builtins::all().filter(|row| row.stages.len() == clsl::Stage::ALL.len());
    let mut all = Vec::new();
    for row in rows.filter(|row| row.name != "float") {
        for signature in row.signatures().iter().filter(|it| is_covered(it)) {
            all.extend(cases_of(row, signature, random));
        }
    }
    all
}

#[test]
fn each_built_in_agrees_with_central_differences() {
    let all = all_cases();
    println!("{} signatures, {CALLS} calls each", all.len());
    crate::routes::check_on_the_cpu("", &all);
}

/// The operations that `cases` apply to floats, when they only compute their functions' values.
fn operations_of(definitions: &str, cases: &[Case]) -> Vec<Op> {
    let text = cases::shader(definitions, cases, false);
    let text = text
        + "(define-function gradient (f x) \
        (let ((y (funcall f x))) (typecase x (:vec3 (vec3 y)) (t y))))";
    let compilation = crate::compile(&text);
    let module = &compilation.programs[0].modules[0];
    let of_floats = |function: &clsl_core::ir::Function| {
        let is_float = |&it| module.type_of(function, it).scalar().is_some_and(Scalar::is_float);
        let statements = function.statements().filter(|(_, it)| it.operands.iter().any(is_float));
        statements.map(|(_, it)| it.op).collect::<Vec<_>>()
    };
    module.functions.items().iter().flat_map(of_floats).collect()
}

/// The operations that no built-in applies to floats, as IR that computes the `:double` `y` from `x`.
const OF_THE_IR: &[(Op, &str)] = &[
    (Op::Mod, "(a (:multiply x x)) (b (:subtract x (:double 3.0d0))) (y (:mod a b))"),
    (Op::Rem, "(a (:multiply x x)) (b (:subtract x (:double 3.0d0))) (y (:rem a b))"),
    (Op::Insert, "(a (:multiply x x)) (v (:splat :dvec3 x)) (w (:insert v a 1)) (y (:dot v w))"),
    (
        Op::InsertDynamic,
        "(a (:multiply x x)) (v (:splat :dvec3 x)) (i (:convert :int a))
         (w (:insert-dynamic v a i)) (y (:dot v w))",
    ),
];

#[test]
fn each_operation_of_the_ir_alone_agrees_with_central_differences() {
    for (op, body) in OF_THE_IR {
        let mut module: Module = format!(
            "(:module :library
              (:function both ((given :double)) :dvec2
               (x (:vary given)) {body} (slope (:tangent y x (:uint 0)))
               (pair (:construct :dvec2 y slope)) (:return pair))
              (:export both))"
        )
        .parse()
        .unwrap();
        assert!(module.reaches(|it| it.op == *op));
        differentiate(&mut module).unwrap();
        let executable = Executable::new(&module).unwrap();
        let at = |x: f64| {
            let pair = executable.call(module.exports[0], &[x.into()], &Resources::new());
            Vec::from_iter(pair.unwrap().unwrap().scalars().into_iter().map(meaning::number))
        };
        for x in [-1.6, 0.7, 1.5] {
            let (found, wanted) = (at(x)[1], (at(x + 1e-6)[0] - at(x - 1e-6)[0]) / 2e-6);
            assert!((found - wanted).abs() < 1e-7, "{op} at {x}: {found}, not {wanted}");
        }
    }
}

#[test]
fn every_operation_that_has_a_rule_has_a_case() {
    let mut run = BTreeSet::from_iter(operations_of("", &all_cases()));
    run.extend(operations_of(super::forms::DEFINITIONS, &super::forms::gradients()));
    run.extend(OF_THE_IR.iter().map(|it| it.0));
    let has_rule = |op: &&Op| {
        !matches!(op.derivative(), Derivative::Refused | Derivative::Zero)
            && !matches!(op.signature(), Class::Marker(_))
    };
    let missing: Vec<_> = Op::ALL.iter().filter(has_rule).filter(|op| !run.contains(op)).collect();
    assert!(missing.is_empty(), "no case differentiates {missing:?}");
}
