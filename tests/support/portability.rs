//! The code that programs get only if they ask: GLSL, and SPIR-V for older Vulkan. Include it
//! beside `spirv.rs`, as `spirv_tools`: `#[path = "../support/portability.rs"] mod portability;`.
//!
//! The SPIR-V is validated here. The texts are left where `tests/run` has glslang compile them.

// Each test binary uses its own part.
#![allow(dead_code)]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use clsl_core::ir::{Module, Stage};
use clsl_core::target::{Code, Error, Pipeline, Requirement};
use clsl_core::{Program, ProgramCode, emit};

use super::spirv_tools::assert_valid;

/// `program`'s code for Vulkan 1.1, OpenGL and OpenGL ES. That for Vulkan 1.2 is only validated.
#[track_caller]
pub fn code(program: &Program) -> ProgramCode {
    code_for(program, &[Requirement::Vulkan12]);
    code_for(program, &[Requirement::Vulkan11, Requirement::OpenGl, Requirement::Gles])
}

/// `program`'s code for the targets that are `added`, alone.
#[track_caller]
pub fn code_for(program: &Program, added: &[Requirement]) -> ProgramCode {
    let targets = Vec::from_iter(added.iter().map(|it| it.target()));
    let code = emit(&program.interface, &program.modules, &targets, added, &[]);
    let code = code.unwrap_or_else(|refusal| panic!("{refusal}"));
    code.spirv().into_iter().for_each(assert_valid);
    for glsl in targets.into_iter().filter_map(|target| code.glsl(target)?.ok()) {
        let stages = program.interface.stages.iter().zip(&glsl.texts);
        stages.for_each(|(&(stage, _), text)| leave_for_glslang(stage, text));
    }
    code
}

/// Does the same for a module by itself, which a target may refuse by name.
#[track_caller]
pub fn check_module(module: &Module) {
    use Requirement::{Gles, OpenGl, Vulkan11, Vulkan12};
    for requirement in [Vulkan11, Vulkan12, OpenGl, Gles] {
        let (modules, requirements) = (std::slice::from_ref(module), &[requirement]);
        let pipeline = Pipeline { modules, requirements, ..Pipeline::default() };
        match requirement.target().compile_pipeline(&pipeline).as_deref() {
            Ok([Code::Spirv(binary)]) => assert_valid(&binary.words),
            Ok([Code::Glsl(glsl)]) => leave_for_glslang(module.stage.unwrap(), &glsl.texts[0]),
            Err(Error::Unsupported { .. }) => {}
            other => panic!("{requirement} gives {other:?}"),
        }
    }
}

pub fn leave_for_glslang(stage: Stage, text: &str) {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("glsl");
    let ending = match stage {
        Stage::TessellationControl => "tesc",
        Stage::TessellationEvaluation => "tese",
        other => &other.name()[..4],
    };
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(format!("{:016x}.{ending}", hasher.finish())), text).unwrap();
}
