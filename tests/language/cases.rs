//! Runs bodies of shader code as Lisp and on the executor, and compares what a route gives.
//!
//! Arguments come from a buffer, so that nothing folds away. Many cases share one shader.

use std::fmt::Write;

use clsl_base::syntax::Real;
use clsl_core::Compilation;
use clsl_core::execute::{Executable, Resources};
use clsl_core::ir::{self, Layout, Literal, Scalar, Space, Type};
use clsl_core::types::{Element, Ty, Types};

use crate::{compile, fragment_route, sbcl};

/// The names of a case's parameters.
pub const NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// A scalar, vector or matrix as its reals: a complex number has two, and a float pair one. No
/// double holds an integer of 64 bits, so that has its low word and its high word.
pub type Reals = Vec<f64>;

pub struct Case {
    pub body: String,
    pub parameters: Vec<Ty>,
    pub results: Vec<Ty>,
    /// The arguments of each call. Every case of a batch has as many calls.
    pub calls: Vec<Vec<Reals>>,
    pub tolerance: Tolerance,
}

/// How far a float may be from Lisp's, on a route. It is given the arguments and Lisp's value.
pub type Tolerance = Box<dyn Fn(Route, Element, &[Reals], f64) -> f64>;

pub fn exactly() -> Tolerance {
    Box::new(|_, _, _, _| 0.0)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Executor,
    Vulkan,
    /// Its own SPIR-V, on a device that is opened as that version.
    Vulkan11,
    Wgpu,
    OpenGl,
    /// In a fragment shader.
    Gles30,
}

pub fn element(ty: Ty) -> Element {
    ty.element().unwrap_or(Element::Uint)
}

pub fn is_long(ty: Ty) -> bool {
    matches!(element(ty), Element::Int64 | Element::Uint64)
}

/// The reals of an integer of 64 bits.
pub fn words_of(long: i128) -> [f64; 2] {
    [long as u32, (long >> 32) as u32].map(f64::from)
}

/// How many reals a `ty` has.
pub fn real_count(ty: Ty) -> usize {
    match ty {
        Ty::Matrix { columns, rows, .. } => usize::from(columns * rows),
        Ty::Vector(element, width) => usize::from(width) * real_count(Ty::Scalar(element)),
        _ if ty == Ty::Byte || element(ty).is_complex() || is_long(ty) => 2,
        _ => 1,
    }
}

pub fn written(ty: Ty) -> String {
    Types::default().designator(ty)
}

/// The reals that SBCL computes, for each call of each of `cases`. They may use `definitions`.
pub fn by_lisp(definitions: &str, cases: &[Case]) -> Vec<Vec<Reals>> {
    let mut script = format!("{}\n{definitions}\n", include_str!("shader.lisp"));
    for case in cases {
        let kinds = case.results.iter().map(|&ty| match element(ty) {
            _ if ty == Ty::Byte => ":byte".into(),
            Element::Float | Element::Double | Element::Dfloat => ":real".into(),
            Element::Dcomplex => ":complex".into(),
            other => written(Ty::Scalar(other)),
        });
        let pairs = if case.parameters.iter().any(|&ty| element(ty) == Element::Dfloat) {
            "t"
        } else {
            "nil"
        };
        let call = |arguments: &Vec<Reals>| {
            format!(
                "({})",
                case.parameters
                    .iter()
                    .zip(arguments)
                    .map(|(&ty, reals)| in_lisp(ty, reals))
                    .collect::<Vec<_>>()
                    .join(" ")
            )
        };
        let (names, calls) = (
            NAMES[..case.parameters.len()].join(" "),
            case.calls.iter().map(call).collect::<String>(),
        );
        writeln!(
            script,
            "(answer (lambda ({names}) {}) '({}) {pairs} '({calls}))",
            case.body,
            kinds.collect::<Vec<_>>().join(" ")
        )
        .unwrap();
    }
    let mut lines = sbcl::run(&script).into_iter();
    let mut answer = || {
        lines
            .next()
            .expect("SBCL answers every call")
            .split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect()
    };
    cases.iter().map(|case| case.calls.iter().map(|_| answer()).collect()).collect()
}

pub fn assert_none(failures: &[String]) {
    assert!(
        failures.is_empty(),
        "{} failures, of which:\n{}",
        failures.len(),
        failures[..failures.len().min(40)].join("\n")
    );
}

fn in_lisp(ty: Ty, reals: &[f64]) -> String {
    let each =
        |ty, count| reals.chunks(count).map(|part| in_lisp(ty, part)).collect::<Vec<_>>().join(" ");
    match (ty, element(ty)) {
        (Ty::Byte, _) => format!("#.(byte {})", each(Ty::UINT, 1)),
        (Ty::Matrix { rows, .. }, element) => {
            format!("#({})", each(Ty::Vector(element, rows), rows.into()))
        }
        (Ty::Vector(..), element) => {
            format!("#({})", each(Ty::Scalar(element), real_count(Ty::Scalar(element))))
        }
        (_, Element::Uint64) => ((reals[1] as u64) << 32 | reals[0] as u64).to_string(),
        (_, Element::Int64) => ((reals[1] as i64) << 32 | reals[0] as i64).to_string(),
        (_, Element::Bool) => if reals[0] == 0.0 { "nil" } else { "t" }.into(),
        (_, Element::Int | Element::Uint | Element::Dfloat) => {
            Real::Rational(Real::Double(reals[0]).exact().unwrap()).to_string()
        }
        (_, Element::Float | Element::Half) => Real::Single(reals[0] as f32).to_string(),
        (_, Element::Double) => Real::Double(reals[0]).to_string(),
        (_, complex) => format!("#c({})", each(Ty::Scalar(Element::of(complex.scalar())), 1)),
    }
}

/// The type that a buffer holds for a `ty`.
pub fn stored(ty: Ty) -> Ty {
    match ty {
        Ty::Byte => Ty::Vector(Element::Int, 2),
        Ty::BOOL => Ty::INT,
        other => other,
    }
}

/// The `ty` that `form` holds in its [`stored`] type.
pub fn from_stored(ty: Ty, form: &str) -> String {
    match ty {
        Ty::BOOL => format!("(plusp {form})"),
        Ty::Byte => format!("(byte (x {form}) (y {form}))"),
        _ => form.into(),
    }
}

/// `form`, which is a `ty`, in its [`stored`] type.
pub fn to_stored(ty: Ty, form: &str) -> String {
    match ty {
        Ty::BOOL => format!("(if {form} 1 0)"),
        Ty::Byte => format!("(ivec2 (byte-size {form}) (byte-position {form}))"),
        _ => form.into(),
    }
}

/// The definition of the function `case-N`.
pub fn function(n: usize, case: &Case) -> String {
    let parameter = |(name, &ty): (&&str, &Ty)| match ty {
        Ty::Byte => format!("{name} "),
        _ => format!("({name} {})", written(ty)),
    };
    let parameters: String = NAMES.iter().zip(&case.parameters).map(parameter).collect();
    format!("(define-function case-{n} ({parameters})\n  {})\n", case.body)
}

/// A shader with a struct for each case, of its arguments and results, and one invocation for each
/// call. A fragment shader's structs have only the arguments.
pub fn shader(definitions: &str, cases: &[Case], in_fragments: bool) -> String {
    let mut columns = 0..;
    let (mut text, mut slots, mut calls) = (definitions.to_owned(), String::new(), String::new());
    for (n, case) in cases.iter().enumerate() {
        let declared = |prefix, types: &[Ty]| {
            types
                .iter()
                .enumerate()
                .map(|(i, &ty)| format!(" ({prefix}{i} {})", written(stored(ty))))
                .collect::<String>()
        };
        let argument = |(i, &ty): (usize, &Ty)| {
            from_stored(ty, &format!("(call-{n}-p{i} (aref (calls-c{n} data) n))"))
        };
        let result = |(i, &ty): (usize, &Ty)| {
            let value = to_stored(ty, &format!("r{i}"));
            if !in_fragments {
                return format!(" (call-{n}-r{i} (aref (calls-c{n} data) n)) {value}");
            }
            let words = fragment_route::words(&value, stored(ty)).into_iter().zip(&mut columns);
            words
                .map(|(form, column)| format!(" word (if (= column {column}) {form} word)"))
                .collect()
        };
        let names: String = (0..case.results.len()).map(|i| format!("r{i} ")).collect();
        let arguments: String = case.parameters.iter().enumerate().map(argument).collect();
        let stores: String = case.results.iter().enumerate().map(result).collect();
        writeln!(
            text,
            "\n(define-struct call-{n}{}{})",
            declared("p", &case.parameters),
            if in_fragments { " (end :int)".into() } else { declared("r", &case.results) }
        )
        .unwrap();
        text += &function(n, case);
        write!(slots, " (c{n} (:array call-{n} {}))", case.calls.len()).unwrap();
        writeln!(
            calls,
            "    (multiple-value-bind ({names}) (case-{n} {arguments}) (setf{stores}))"
        )
        .unwrap();
    }
    if in_fragments {
        return format!("{text}(define-struct calls{slots})\n{}", fragment_route::stages(&calls));
    }
    format!(
        "{text}(define-struct calls{slots})
(define-shader each-call (:compute :workgroup-size (1)) (&uniform (data calls :storage :read-write))
  (declare (optimize (safety 0)))
  (let ((n (x (global-invocation-id))))\n{calls}))
(define-program all :compute each-call)"
    )
}

/// The offset and type of each scalar of a `ty` at `start`.
fn scalars(
    types: &ir::Types,
    (ty, layout): (Type, Layout),
    start: u32,
    into: &mut Vec<(usize, Scalar)>,
) {
    let count = 0..types.part_count(ty).unwrap_or(0);
    let offsets: Vec<_> = match ty {
        Type::Scalar(Scalar::Int64 | Scalar::Uint64) => {
            return into.extend([start, start + 4].map(|it| (it as usize, Scalar::Uint)));
        }
        Type::Scalar(scalar) => return into.push((start as usize, scalar)),
        Type::Struct(of) => types.member_offsets(of, layout),
        Type::Vector(scalar, _) => count.map(|index| index * scalar.size()).collect(),
        _ => {
            let stride = types.stride(ty, layout);
            count.map(|index| index * stride).collect()
        }
    };
    (0..).zip(offsets).for_each(|(index, offset)| {
        scalars(types, (types.part(ty, index).unwrap(), layout), start + offset, into)
    });
}

/// The scalars that hold `reals`: for float pairs, the high parts and then the low.
pub fn encode(ty: Ty, reals: &[f64]) -> Vec<f64> {
    if element(ty) != Element::Dfloat {
        return reals.to_vec();
    }
    let (highs, lows): (Reals, Reals) = reals
        .iter()
        .map(|&real| clsl::dfloat_parts(real))
        .map(|(high, low)| (f64::from(high), f64::from(low)))
        .unzip();
    [highs, lows].concat()
}

/// The reals of a `ty` that `scalars` hold.
pub fn decode(ty: Ty, scalars: &[f64]) -> Reals {
    let count = real_count(ty);
    (0..count).map(|at| scalars[at..].iter().step_by(count).sum()).collect()
}

/// The offset and type of each scalar of each result, by case and then by call.
pub type Places = Vec<Vec<(usize, Scalar)>>;

/// The bytes of `module`'s buffer in `space`, with the arguments in them, and the places between
/// those.
pub fn lay_out(module: &ir::Module, space: Space, cases: &[Case]) -> (Vec<u8>, Places) {
    let layout = space.layout().unwrap();
    let (_, buffer) = module.globals.iter().find(|(_, global)| global.space == space).unwrap();
    let (mut places, mut given) =
        (Vec::new(), vec![0xcd; module.types.size(buffer.ty, layout) as usize]);
    scalars(&module.types, (buffer.ty, layout), 0, &mut places);
    let (mut places, mut results) = (places.into_iter(), Vec::new());
    for (case, arguments) in
        cases.iter().flat_map(|case| case.calls.iter().map(move |call| (case, call)))
    {
        for (real, (offset, scalar)) in case
            .parameters
            .iter()
            .zip(arguments)
            .flat_map(|(&ty, reals)| encode(ty, reals))
            .zip(&mut places)
        {
            let bits = match scalar {
                Scalar::Float => (real as f32).to_bits().into(),
                Scalar::Double => real.to_bits(),
                Scalar::Half => clsl::packed::Float16::new(real as f32).0.into(),
                _ => real as i64 as u64,
            };
            given[offset..][..scalar.size() as usize]
                .copy_from_slice(&bits.to_le_bytes()[..scalar.size() as usize]);
        }
        let after = if space == Space::Storage { &case.results[..] } else { &[Ty::INT] };
        results.extend(after.iter().map(|&ty| {
            places.by_ref().take(encode(ty, &vec![0.0; real_count(ty)]).len()).collect::<Vec<_>>()
        }));
    }
    (given, results)
}

/// Cases that are compiled together, and the buffer that has their arguments.
pub struct Batch {
    pub compilation: Compilation,
    pub given: Vec<u8>,
    pub results: Places,
    pub workgroups: [u32; 3],
}

impl Batch {
    pub fn new(definitions: &str, cases: &[Case]) -> Self {
        let compilation = compile(&shader(definitions, cases, false));
        let (given, results) = lay_out(&compilation.programs[0].modules[0], Space::Storage, cases);
        Self { compilation, given, results, workgroups: [cases[0].calls.len() as u32, 1, 1] }
    }

    /// The buffer, once the executor has run every call.
    pub fn execute(&self) -> Vec<u8> {
        let resources = Resources::new().with_buffer(1, 1, &self.given);
        let executable = Executable::new(&self.compilation.programs[0].modules[0]);
        if let Err(error) = executable.and_then(|it| it.dispatch(self.workgroups, &resources)) {
            panic!(
                "the executor stopped: {error}, at {}",
                self.compilation.sources.text(error.span)
            );
        }
        resources.buffer(1, 1).unwrap()
    }

    /// The reals that `bytes` hold as the results of each call of each of `cases`.
    pub fn read(&self, cases: &[Case], bytes: &[u8]) -> Vec<Vec<Reals>> {
        let read = |&(offset, scalar): &(usize, Scalar)| {
            let bytes = bytes[offset..][..scalar.size() as usize].iter().rev();
            let bits = bytes.fold(0, |high, &byte| high << 8 | u64::from(byte));
            ir::meaning::number(Literal::from_bits(scalar, bits))
        };
        let mut results = self.results.iter();
        let mut call = |case: &Case| {
            let mut got = Vec::new();
            for (&ty, places) in case.results.iter().zip(&mut results) {
                got.extend(decode(ty, &places.iter().map(read).collect::<Reals>()));
            }
            got
        };
        cases.iter().map(|case| case.calls.iter().map(|_| call(case)).collect()).collect()
    }
}

/// For each of `cases`, the first call whose reals are not within its tolerance of `expected`.
pub fn differences(
    route: Route,
    cases: &[Case],
    found: &[Vec<Reals>],
    expected: &[Vec<Reals>],
) -> Vec<String> {
    let first = |(case, (found, expected)): (&Case, (&Vec<Reals>, &Vec<Reals>))| {
        let elements = case.results.iter().flat_map(|&ty| vec![element(ty); real_count(ty)]);
        let mut calls = case.calls.iter().zip(found.iter().zip(expected));
        let (arguments, (got, expected)) = calls.find(|(arguments, (got, expected))| {
            let agrees = |(element, (&got, &wanted)): (Element, (&f64, &f64))| {
                let allowed = match element < Element::Half {
                    true => 0.0,
                    false => (case.tolerance)(route, element, arguments, wanted),
                };
                got == wanted
                    || (got - wanted).abs() <= allowed
                    || (got.is_nan() && wanted.is_nan())
            };
            got.len() != expected.len()
                || !elements.clone().zip(got.iter().zip(*expected)).all(agrees)
        })?;
        let (body, types) =
            (&case.body, Vec::from_iter(case.parameters.iter().map(|&ty| written(ty))));
        Some(format!(
            "{route:?}: {body} of {types:?} {arguments:?} gives {got:?}, not {expected:?}"
        ))
    };
    cases.iter().zip(found.iter().zip(expected)).filter_map(first).collect()
}
