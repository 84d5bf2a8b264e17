//! Makes a program of a fragment shader, by adding a vertex shader that covers the picture.

use clsl_core::diagnostic::Diagnostic;
use clsl_core::ir::{Scalar, Space, Stage};
use clsl_core::source::{NoFiles, Source};
use clsl_core::target::{Requirement, Target};
use clsl_core::{Compilation, Goal, Program, Request, compile};
use serde_json::{Value, json};

use crate::reflection;

/// The user's text, with what it takes to draw it.
pub struct Picture<'a> {
    text: &'a str,
    /// The names of the fragment shaders.
    shaders: Vec<String>,
    /// `None` if the text has an error.
    addition: Option<Result<Addition, String>>,
}

/// The definitions that are added to draw one shader.
struct Addition {
    shader: String,
    program: String,
    text: String,
}

pub const HAS_ERRORS: &str = "The code has an error.";

impl<'a> Picture<'a> {
    /// The picture of the fragment shader that is called `chosen`, or else of the last.
    pub fn of(text: &'a str, chosen: &str) -> Self {
        let alone = compile(Request {
            goal: Goal::Shaders(Stage::Fragment),
            targets: &[],
            ..Request::new(sources(&[text]), &mut NoFiles)
        });
        let shader = alone.program(chosen).or(alone.programs.last()).ok_or_else(|| {
            "There is no fragment shader to draw. Add one, such as \
             (define-shader paint :fragment ((uv :vec2)) (vec4 uv 0 1))."
                .to_owned()
        });
        Self {
            text,
            shaders: alone.programs.iter().map(|it| it.interface.name.to_string()).collect(),
            addition: (!alone.has_errors()).then(|| addition(&alone, shader?)),
        }
    }

    /// The user's text alone.
    pub fn own_sources(&self) -> Vec<Source> {
        sources(&[self.text])
    }

    /// Compiles the text, and the added program if there is one. `None` if the text has an error.
    pub fn compile(&self, targets: &[Target], added: &[Requirement]) -> Option<Compilation> {
        let addition = self.addition.as_ref()?.as_ref().map_or("", |it| &it.text);
        let (all, loader) = (sources(&[self.text, addition]), &mut NoFiles);
        Some(compile(Request { targets, added, ..Request::new(all, loader) }))
    }

    /// The code and the reflection that draw the picture on `api`, or why there are none. The reason
    /// is null if it is an error that the editor shows.
    pub fn program(&self, api: &str) -> Value {
        let shader = self.addition.as_ref().and_then(|it| Some(&it.as_ref().ok()?.shader));
        let mut answer = json!({ "shaders": self.shaders, "shader": shader });
        match self.code(api) {
            Ok(program) => answer["program"] = program,
            Err(refusal) => answer["refusal"] = json!(refusal),
        }
        answer
    }

    fn code(&self, api: &str) -> Result<Value, Option<String>> {
        let addition = self.addition.as_ref().ok_or(None)?.as_ref().map_err(String::clone)?;
        let (target, added) = match api {
            "webgpu" => (Target::Wgpu, &[][..]),
            _ => (Target::Gles, &[Requirement::Gles30][..]),
        };
        let compilation = self.compile(&[target], added).ok_or(None)?;
        let refuse =
            |error: &Diagnostic| format!("This shader can't be drawn here: {}", error.text);
        if let Some(error) = compilation.diagnostics.iter().find(|it| it.is_error()) {
            return Err(Some(refuse(error)));
        }
        let program = compilation.program(&addition.program).ok_or(None)?;
        let code = program.code.as_ref().ok_or(None)?;
        let texts = match (code.wgsl(), code.glsl(target)) {
            (Some(wgsl), _) => {
                let wgsl = wgsl.map_err(refuse)?;
                vec![wgsl.browser_text().unwrap_or_else(|| wgsl.text.clone())]
            }
            (_, glsl) => glsl.ok_or(None)?.map_err(refuse)?.texts.clone(),
        };
        let reflection = reflection::of(&compilation.types, &program.interface, code, target);
        Ok(json!({ "texts": texts, "reflection": reflection }))
    }

    /// A call of the macro, with all that a game needs to draw the picture. The code is in a raw
    /// string, where Rust takes Lisp's comments and quotes as they are.
    pub fn block(&self) -> Result<String, String> {
        let addition = self.addition.as_ref().ok_or(HAS_ERRORS)?.as_ref().map_or("", |it| &it.text);
        let code = format!("{}\n\n{addition}", self.text.trim_end());
        let after_quotes = code.split('"').skip(1);
        let longest = after_quotes.map(|it| it.len() - it.trim_start_matches('#').len()).max();
        let hashes = "#".repeat(longest.unwrap_or(0) + 1);
        Ok(format!("clsl::clsl! {{ r{hashes}\"\n{}\n\"{hashes} }}\n", code.trim_end()))
    }
}

fn sources(texts: &[&str]) -> Vec<Source> {
    let named = ["playground.clsl", "picture.clsl"].into_iter().zip(texts);
    named.map(|(name, &text)| Source::new(name, text)).collect()
}

fn addition(compilation: &Compilation, shader: &Program) -> Result<Addition, String> {
    let name = shader.interface.name.to_string();
    let globals = |space| {
        let all = shader.modules.iter().flat_map(|module| module.globals.items());
        all.filter(move |it| it.space == space && it.options.location.is_some())
    };
    let mut outputs = globals(Space::Output).map(|it| it.ty.shape());
    if !matches!((outputs.next(), outputs.next()), (Some(Some((Scalar::Float, 4))), None)) {
        return Err(format!("To be drawn here, {name} must return one :vec4, the colour."));
    }
    for resource in &shader.interface.resources {
        let ty = compilation.types.designator(resource.ty);
        if ty != ":sampler2d" && ty != ":sampler" {
            let name = &resource.name;
            return Err(format!(
                "The only resource that can be supplied here is a :sampler2d, which {name} is not."
            ));
        }
    }
    let inputs = globals(Space::Input).map(|input| match input.ty.shape() {
        Some((Scalar::Float, 1)) => Ok(" (x uv)"),
        Some((Scalar::Float, 2)) => Ok(" uv"),
        Some((Scalar::Float, 3)) => Ok(" (vec3 uv 1)"),
        Some((Scalar::Float, 4)) => Ok(" (vec4 uv 1 1)"),
        _ => Err(format!("To be drawn here, {name} must take only floats and vectors of them.")),
    });
    let inputs = inputs.collect::<Result<String, _>>()?;
    let unused = |name: &str| {
        let mut name = name.to_owned();
        while compilation.outline.iter().any(|(taken, _)| **taken == *name) {
            name += "-2";
        }
        name
    };
    let (vertex, program) = (unused("full-screen"), unused("picture"));
    let text = format!(
        "(define-shader {vertex} :vertex ()
  \"One triangle that covers the target. Draw three vertices, with no vertex buffer.\"
  (let ((uv (vec2 (if (= (vertex-index) 1) 2 0) (if (= (vertex-index) 2) 2 0))))
    (values (vec4 (- (* 2 uv) 1) 0 1){inputs})))

(define-program {program} :vertex {vertex} :fragment {name} :clip-space :y-down)"
    );
    Ok(Addition { shader: name, program, text })
}
