//! Modules from their external form, and values as the bytes of buffers.

use clsl_core::ir::{self, Module};
use clsl_core::runtime::bytemuck::{self, Pod};

use crate::spirv_tools;

/// The verified module of `text`, which must also survive being written and read again.
#[track_caller]
pub fn module(text: &str) -> Module {
    let module: Module = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
    ir::verify(&module).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let written = module.to_string();
    let again: Module = written.parse().unwrap_or_else(|error| panic!("{error}\n{written}"));
    assert_eq!(again.to_string(), written);
    module
}

/// The text of a compute module of one invocation, whose `main` is `body` and a return.
pub fn compute(declarations: &str, body: &str) -> String {
    format!(
        "(:module :compute {declarations}
           (:function main () :void {body} (:return))
           (:entry-point main :workgroup-size (1 1 1)))"
    )
}

/// The same of a stage without options.
pub fn stage(stage: &str, declarations: &str, body: &str) -> String {
    format!(
        "(:module {stage} {declarations}
           (:function main () :void {body} (:return))
           (:entry-point main))"
    )
}

/// The module's SPIR-V, which `spirv-val` must accept.
#[track_caller]
pub fn words(module: &Module) -> Vec<u32> {
    let words = clsl_core::spirv::translate(module).unwrap_or_else(|error| panic!("{error}")).words;
    spirv_tools::assert_valid(&words);
    words
}

pub fn bytes<T: Pod>(values: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}

pub fn numbers<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}
