//! Runs cases as native functions, in a program that rustc builds with its overflow checks on.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use clsl_core::diagnostic::Kind;
use clsl_core::ir::{Instruction, Scalar, Signature};
use clsl_core::target::Code;

use crate::cases::{self, Case, NAMES, Reals, Route, stored, written};

const HARNESS: &str = include_str!("native_harness.rs");

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}:\n{:.4000}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// The folder of a build of the runtime with no feature but `native`.
static RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("native");
    let build =
        ["build", "--offline", "-p", "clsl-runtime", "--features", "native", "--target-dir"];
    output(Command::new(env!("CARGO")).args(build).arg(&target));
    target.join("debug")
});

/// The functions of `cases`, each with a native one that takes and gives its stored types.
fn source(definitions: &str, cases: &[Case]) -> String {
    let mut text = format!("{definitions}\n");
    for (n, case) in cases.iter().enumerate() {
        let given = NAMES.iter().zip(&case.parameters);
        let parameters: String =
            given.clone().map(|(name, &ty)| format!("({name} {})", written(stored(ty)))).collect();
        let arguments: String =
            given.map(|(name, &ty)| cases::from_stored(ty, name) + " ").collect();
        let results = case.results.iter().enumerate().map(|(i, &ty)| (format!("r{i} "), ty));
        let (values, names): (String, String) =
            results.map(|(name, ty)| (cases::to_stored(ty, &name), name)).unzip();
        writeln!(
            text,
            "{}(define-function native-{n} ({parameters})
               (multiple-value-bind ({names}) (case-{n} {arguments}) (values {values})))
             (declaim (native native-{n}))",
            cases::function(n, case)
        )
        .unwrap();
    }
    text
}

/// Builds `program`, and gives the numbers that it makes of `arguments`.
fn run(program: &str, arguments: &[f64]) -> Vec<f64> {
    let mut hasher = DefaultHasher::new();
    (program, std::thread::current().name()).hash(&mut hasher);
    let binary = RUNTIME.join(format!("cases_{:x}", hasher.finish()));
    let [source, input] = ["rs", "in"].map(|it| binary.with_extension(it));
    std::fs::write(&source, program).unwrap();
    std::fs::write(&input, clsl::bytemuck::cast_slice(arguments)).unwrap();
    output(
        Command::new("rustc")
            .args(["--edition=2024", "-Ccodegen-units=1", "--extern"])
            .arg(format!("clsl_runtime={}", RUNTIME.join("libclsl_runtime.rlib").display()))
            .args([Path::new("-L"), &RUNTIME.join("deps"), Path::new("-o"), &binary, &source]),
    );
    let bytes = output(Command::new(&binary).arg(&input));
    [binary, source, input].iter().for_each(|it| std::fs::remove_file(it).unwrap());
    bytes.as_chunks().0.iter().map(|&it| f64::from_ne_bytes(it)).collect()
}

fn is_transcendental(instruction: &Instruction) -> bool {
    matches!(instruction.op.signature(), Signature::Same(_, kinds) if kinds.scalars() == [Scalar::Float])
}

/// How the native results of `cases` differ from the bits that were `executed`. A case that calls
/// `libm` is held to what is `expected` instead, within the executor's tolerance.
pub fn failures(
    definitions: &str,
    cases: &[Case],
    executed: &[Vec<Reals>],
    expected: &[Vec<Reals>],
) -> Vec<String> {
    let compilation = crate::try_compile(&source(definitions, cases));
    for error in compilation.diagnostics.iter().filter(|it| it.is_error()) {
        // Rust has no halves, and cases that have them are kept apart from the others.
        if error.text.contains("halves") {
            return Vec::new();
        }
        assert_eq!(error.kind, Kind::Stage, "only what a GPU alone has is refused: {error}");
    }
    let natives = compilation.natives.iter().enumerate().filter(|(_, it)| it.module.is_some());
    let (mut modules, mut calls, mut arguments) = (String::new(), String::new(), Vec::new());
    for (n, native) in natives.clone() {
        let (Some(Code::Rust(rust)), case) = (&native.code, &cases[n]) else {
            panic!("{n} has no code")
        };
        writeln!(
            modules,
            "mod case_{n} {{ use clsl_runtime::native::operations as rt;\n{}
             impl Memory for () {{}}
             pub fn call(it: &mut crate::Tape) {{ crate::Numbers::write(run((), {}), it) }} }}",
            rust.text,
            "crate::Numbers::read(it), ".repeat(case.parameters.len())
        )
        .unwrap();
        write!(calls, "(case_{n}::call, {}), ", case.calls.len()).unwrap();
        let given = case.calls.iter().flat_map(|call| case.parameters.iter().zip(call));
        arguments.extend(given.flat_map(|(&ty, reals)| cases::encode(ty, reals)));
    }
    let program = format!("{HARNESS}{modules}fn main() {{ serve(&[{calls}]) }}");
    let mut numbers = run(&program, &arguments).into_iter();

    let mut failures = Vec::new();
    for (n, native) in natives {
        let case = &cases[n];
        let mut value = |&ty: &_| {
            let count = cases::encode(ty, &vec![0.0; cases::real_count(ty)]).len();
            cases::decode(ty, &Vec::from_iter(numbers.by_ref().take(count)))
        };
        let found: Vec<Reals> =
            case.calls.iter().map(|_| case.results.iter().flat_map(&mut value).collect()).collect();
        if native.module.as_ref().unwrap().reaches(is_transcendental) {
            let far =
                cases::differences(Route::Executor, &cases[n..=n], &[found], &expected[n..=n]);
            failures.extend(far.into_iter().map(|text| text.replacen("Executor", "Native", 1)));
            continue;
        }
        let bits = |reals: &Reals| {
            Vec::from_iter(reals.iter().map(|it| (!it.is_nan()).then_some(it.to_bits())))
        };
        let mut calls = case.calls.iter().zip(found.iter().zip(&executed[n]));
        failures.extend(calls.find(|(_, (a, b))| bits(a) != bits(b)).map(
            |(given, (got, wanted))| {
                format!(
                    "Native: {} of {given:?} gives {got:?}, and the executor {wanted:?}",
                    case.body
                )
            },
        ));
    }
    failures
}
