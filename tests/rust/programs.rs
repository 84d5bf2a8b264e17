//! Compiles shader code as a test runs, and runs it on both targets.

use clsl::bytemuck::{self, Pod};
use clsl::{Group, Stage};
use clsl_core::source::{NoFiles, Source};
use clsl_core::wgsl::Wgsl;
use clsl_core::{Compilation, Program};

use crate::vulkan::{self, Binding, Draw, Resource};
use crate::webgpu;

pub fn compilation(text: &str) -> Compilation {
    clsl_core::compile(clsl_core::Request::new(vec![Source::new("test.clsl", text)], &mut NoFiles))
}

/// The one program of `text`, which must compile.
#[track_caller]
pub fn compile(text: &str) -> Program {
    let mut compilation = compilation(text);
    let errors: Vec<_> = compilation.diagnostics.iter().map(ToString::to_string).collect();
    assert!(!compilation.has_errors(), "{text}\n{}", errors.join("\n"));
    compilation.programs.pop().expect("the text defines a program")
}

#[track_caller]
pub fn wgsl(program: &Program) -> &Wgsl {
    program.code.as_ref().unwrap().wgsl().unwrap().unwrap_or_else(|refusal| panic!("{refusal}"))
}

pub fn material(number: u32, resource: Resource) -> Binding {
    Binding::new(Group::Material.index(), number, resource)
}

pub fn uniforms<T: Pod>(words: &[T]) -> Binding {
    material(0, Resource::Uniform(bytemuck::cast_slice(words).to_vec()))
}

pub fn storage<T: Pod>(number: u32, values: &[T]) -> Binding {
    material(number, Resource::Storage(bytemuck::cast_slice(values).to_vec()))
}

pub fn values<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// What one target made of a program.
pub struct Run {
    /// The target, and for wgpu the WGSL, for a failing test to print.
    pub what: String,
    pub bindings: Vec<Binding>,
    pub targets: Vec<Vec<u8>>,
}

/// Dispatches the program of `text` on Vulkan, then on wgpu.
#[track_caller]
pub fn dispatch(text: &str, workgroups: u32, bindings: &[Binding]) -> [Run; 2] {
    let program = compile(text);
    let mut runs = runs(&program, bindings);
    let words = program.code.as_ref().unwrap().spirv()[0];
    vulkan::dispatch(words, [workgroups, 1, 1], &mut runs[0].bindings);
    webgpu::dispatch(wgsl(&program), [workgroups, 1, 1], &mut runs[1].bindings);
    runs
}

/// Fails the test unless both targets leave `expected` in the last of `bindings`.
#[track_caller]
pub fn assert_computes<T>(text: &str, workgroups: u32, bindings: &[Binding], expected: &[T])
where
    T: Pod + PartialEq + std::fmt::Debug,
{
    for run in dispatch(text, workgroups, bindings) {
        assert_eq!(
            values::<T>(run.bindings.last().unwrap().bytes()),
            expected,
            "{text}\n{}",
            run.what
        );
    }
}

/// Draws the program of `text` on Vulkan, then on wgpu, as `adjust` leaves one triangle of floats.
#[track_caller]
pub fn draw(
    text: &str,
    size: [u32; 2],
    bindings: &[Binding],
    adjust: impl Fn(&mut Draw),
) -> [Run; 2] {
    let program = compile(text);
    let spirv = &program.code.as_ref().unwrap().spirv();
    let mut draw = Draw::new(&[(Stage::Vertex, spirv[0]), (Stage::Fragment, spirv[1])], size);
    adjust(&mut draw);
    let mut runs = runs(&program, bindings);
    runs[0].targets = vulkan::draw(&draw, &mut runs[0].bindings);
    runs[1].targets = webgpu::draw(wgsl(&program), &draw, &mut runs[1].bindings);
    runs
}

#[track_caller]
fn runs(program: &Program, bindings: &[Binding]) -> [Run; 2] {
    ["on Vulkan".into(), format!("on wgpu, as\n{}", wgsl(program).text)].map(|what| Run {
        what,
        bindings: bindings.to_vec(),
        targets: Vec::new(),
    })
}
