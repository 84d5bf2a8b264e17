//! A context, and the programs that it links.

use std::ops::Deref;

use clsl_core::glsl::Glsl;
use clsl_core::runtime::{BindingKind, GlslUniform, GlslVersion, Stage};
use glow::HasContext;

use super::headless::Headless;

const ADVICE: &str =
    "run the tests with tests/run, or install libegl1, libegl-mesa0 and libgl1-mesa-dri";

pub struct Gl {
    functions: glow::Context,
    pub headless: Headless,
    pub is_es: bool,
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.functions
    }
}

/// Whether the driver has every extension that `glsl` requires.
pub fn has_extensions(glsl: &Glsl) -> bool {
    glsl.extensions.is_empty() || {
        let gl = Gl::new(glsl.version.is_es());
        glsl.extensions.iter().all(|&name| gl.supported_extensions().contains(name))
    }
}

impl Gl {
    pub fn new(is_es: bool) -> Self {
        let headless = Headless::new(is_es).unwrap_or_else(|error| panic!("{error}: {ADVICE}"));
        // SAFETY: the context is current.
        let functions =
            unsafe { glow::Context::from_loader_function(|name| headless.address(name)) };
        Self { functions, headless, is_es }
    }

    #[track_caller]
    pub fn assert_no_error(&self) {
        // SAFETY: the context is current.
        assert_eq!(unsafe { self.get_error() }, glow::NO_ERROR, "OpenGL reports an error");
    }

    /// Links `glsl`, whose texts are of `stages`, and makes it current.
    pub(super) fn link(&self, glsl: &Glsl, stages: &[Stage]) -> glow::Program {
        use glow::*;
        let kind = |stage| match stage {
            Stage::Vertex => VERTEX_SHADER,
            Stage::TessellationControl => TESS_CONTROL_SHADER,
            Stage::TessellationEvaluation => TESS_EVALUATION_SHADER,
            Stage::Geometry => GEOMETRY_SHADER,
            Stage::Fragment => FRAGMENT_SHADER,
            _ => COMPUTE_SHADER,
        };
        let blank = format!("#version {}\nvoid main() {{}}", glsl.version.directive());
        let blank = (self.is_es && stages == [Stage::Vertex]).then_some((&Stage::Fragment, &blank));
        // SAFETY: the context is current, and all that is named was made on it.
        unsafe {
            let program = self.create_program().unwrap();
            for (&stage, text) in stages.iter().zip(&glsl.texts).chain(blank) {
                let shader = self.create_shader(kind(stage)).unwrap();
                self.shader_source(shader, text);
                self.compile_shader(shader);
                assert!(
                    self.get_shader_compile_status(shader),
                    "{text}\n{}",
                    self.get_shader_info_log(shader)
                );
                self.attach_shader(program, shader);
            }
            self.link_program(program);
            let is_linked = self.get_program_link_status(program);
            assert!(is_linked, "{}\n{}", glsl.texts.join("\n"), self.get_program_info_log(program));
            self.use_program(Some(program));
            if glsl.version == GlslVersion::Es300 {
                self.bind_by_name(program, glsl);
            }
            program
        }
    }

    fn bind_by_name(&self, program: glow::Program, glsl: &Glsl) {
        for slot in &glsl.slots {
            let Some(name) = &slot.name else { continue };
            // SAFETY: the context and the program are current.
            unsafe {
                match slot.binding.filter(|it| it.kind != BindingKind::UniformBlock) {
                    Some(textures) => {
                        let units = Vec::from_iter(
                            (slot.index as i32..).take(textures.count.unwrap_or(1) as usize),
                        );
                        self.uniform_1_i32_slice(
                            self.get_uniform_location(program, name).as_ref(),
                            &units,
                        );
                    }
                    None => {
                        if let Some(block) = self.get_uniform_block_index(program, name) {
                            self.uniform_block_binding(program, block, slot.index);
                        }
                    }
                }
            }
        }
    }

    pub(super) fn location(
        &self,
        program: glow::Program,
        uniform: GlslUniform,
    ) -> Option<glow::UniformLocation> {
        // SAFETY: the context is current, and the program was made on it.
        unsafe { self.get_uniform_location(program, uniform.variable()) }
    }
}
