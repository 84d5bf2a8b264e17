//! Runs cases on the executor, on each target and natively.

use clsl::Feature;
use clsl_core::ir::{self, Space};
use clsl_core::target::{Requirement, Target};

use crate::cases::{self, Batch, Case, Places, Reals, Route, lay_out, shader};
use crate::vulkan::{self, Binding, Resource};
use crate::{
    browser_route, compile, fragment_route, native_route, opengl, portability, spirv_tools, webgpu,
};

/// Holds `cases` to what SBCL computes. They may use `definitions`.
pub fn check_against_lisp(definitions: &str, cases: &[Case], batch: usize) {
    check_on(true, definitions, cases, batch);
}

/// The same, with or without the routes of OpenGL.
pub fn check_on(on_opengl: bool, definitions: &str, cases: &[Case], batch: usize) {
    let expected = cases::by_lisp(definitions, cases);
    cases::assert_none(&in_batches(on_opengl, definitions, cases, &expected, batch));
}

/// The same on the CPU alone, for cases that add nothing to what a target sees.
pub fn check_on_the_cpu(definitions: &str, cases: &[Case]) {
    let (expected, batch) = (cases::by_lisp(definitions, cases), Batch::new(definitions, cases));
    let found = batch.read(cases, &batch.execute());
    cases::assert_none(&cases::differences(Route::Executor, cases, &found, &expected));
    cases::assert_none(&native_route::failures(definitions, cases, &found, &expected));
}

/// How each route's results differ from `expected`, which has each call's reals for each case.
pub fn failures(definitions: &str, cases: &[Case], expected: &[Vec<Reals>]) -> Vec<String> {
    in_batches(true, definitions, cases, expected, cases.len())
}

fn in_batches(
    on_opengl: bool,
    definitions: &str,
    cases: &[Case],
    expected: &[Vec<Reals>],
    batch: usize,
) -> Vec<String> {
    let (mut failures, mut executed) = (Vec::new(), Vec::new());
    for (cases, expected) in cases.chunks(batch).zip(expected.chunks(batch)) {
        for (route, found) in results(on_opengl, definitions, cases, expected) {
            failures.extend(cases::differences(route, cases, &found, expected));
            if route == Route::Executor {
                executed.extend(found);
            }
        }
    }
    [failures, native_route::failures(definitions, cases, &executed, expected)].concat()
}

/// Runs `cases` on OpenGL ES 3.0, and writes what they give at the `results` of `bytes`.
fn run_in_fragments(
    definitions: &str,
    cases: &[Case],
    expected: &[Vec<Reals>],
    results: &Places,
    bytes: &mut [u8],
) {
    let compilation = compile(&shader(definitions, cases, true));
    let program = compilation.program("all").unwrap();
    fragment_route::check_for_webgl2(program.code.as_ref().unwrap().wgsl().unwrap().unwrap());
    let (block, _) = lay_out(&program.modules[1], Space::Uniform, cases);
    let (calls, words) = (cases[0].calls.len(), results.concat().len() / cases[0].calls.len());
    let code = portability::code_for(program, &[Requirement::Gles30]);
    let glsl = code.glsl(Target::Gles).unwrap().unwrap();
    let size = [words as u32, calls as u32];
    browser_route::leave_glsl(glsl, (&block, size), results, cases, expected);
    let picture = fragment_route::run(glsl, block, size);
    let (mut results, mut rows) =
        (results.iter(), Vec::from_iter(picture.chunks(4 * words).map(|row| row.chunks(4))));
    for case in cases {
        for row in &mut rows {
            for (&(offset, _), word) in results.by_ref().take(case.results.len()).flatten().zip(row)
            {
                bytes[offset..][..4].copy_from_slice(word);
            }
        }
    }
}

/// What each call of each of `cases` gives, on the executor and on each device. A browser
/// runs them later, so it is left what is `expected`.
fn results(
    on_opengl: bool,
    definitions: &str,
    cases: &[Case],
    expected: &[Vec<Reals>],
) -> Vec<(Route, Vec<Vec<Reals>>)> {
    let batch = Batch::new(definitions, cases);
    let (program, given, workgroups) =
        (&batch.compilation.programs[0], &batch.given, batch.workgroups);
    let (module, code) = (&program.modules[0], program.code.as_ref().unwrap());
    spirv_tools::assert_valid(code.spirv()[0]);
    let on = |dispatch: &dyn Fn(&mut [Binding])| {
        let mut bindings = [Binding::new(1, 1, Resource::Storage(given.clone()))];
        dispatch(&mut bindings);
        bindings[0].bytes().to_vec()
    };
    let read = |routes: Vec<(Route, Vec<u8>)>| {
        routes.into_iter().map(|(route, bytes)| (route, batch.read(cases, &bytes))).collect()
    };
    let mut routes = vec![
        (Route::Executor, batch.execute()),
        (Route::Vulkan, on(&|bindings| vulkan::dispatch(code.spirv()[0], workgroups, bindings))),
    ];
    match code.wgsl().unwrap() {
        Ok(wgsl) => {
            browser_route::leave_wgsl(wgsl, &batch, cases, expected);
            routes.push((Route::Wgpu, on(&|bindings| webgpu::dispatch(wgsl, workgroups, bindings))))
        }
        Err(refusal) => assert!(
            refusal.text.contains("double"),
            "only doubles keep these cases from WGSL: {refusal}"
        ),
    }
    // OpenGL has neither of these, and older Vulkan spells them no differently.
    if code.features().iter().any(|it| matches!(it, Feature::Float16 | Feature::Int64)) {
        return read(routes);
    }
    let other = portability::code_for(program, &[Requirement::Vulkan11, Requirement::OpenGl]);
    let on_old_device = |bindings: &mut _| vulkan::dispatch(other.spirv()[0], workgroups, bindings);
    routes.push((Route::Vulkan11, vulkan::as_vulkan_1_1(|| on(&on_old_device))));
    if on_opengl {
        let glsl = other.glsl(Target::OpenGl).unwrap().unwrap();
        routes.push((Route::OpenGl, on(&|bindings| opengl::dispatch(glsl, workgroups, bindings))));
        // OpenGL ES has no doubles, and a fragment shader has no workgroup to wait for.
        if code.wgsl().unwrap().is_ok() && !module.reaches(|it| it.op == ir::Op::Barrier) {
            let mut bytes = given.clone();
            run_in_fragments(definitions, cases, expected, &batch.results, &mut bytes);
            routes.push((Route::Gles30, bytes));
        }
    }
    read(routes)
}
