//! The text of each tab that shows generated code.

use clsl_core::Program;
use clsl_core::source::NoFiles;
use clsl_core::spirv::tools::{Ids, disassemble};
use clsl_core::target::{Requirement, Target};

use crate::picture::{HAS_ERRORS, Picture};

/// The text of `view`, or why there is none.
pub fn show(view: &str, picture: &Picture) -> Result<String, String> {
    if view == "expansion" {
        // An expansion is most wanted where something in it is wrong.
        let forms = clsl_tools::expand(picture.own_sources(), Vec::new(), &mut NoFiles).value;
        return Ok(forms.join("\n\n"));
    }
    let (targets, added): (&[_], &[_]) = match view {
        "wgsl" => (&[Target::Wgpu], &[]),
        "glsl" => (&[Target::Gles, Target::OpenGl], &[Requirement::Gles, Requirement::OpenGl]),
        "spirv" => (&[Target::Vulkan], &[]),
        "ir" => (&[], &[]),
        _ => (Target::ALL, &[]),
    };
    let compilation = picture.compile(targets, added).ok_or(HAS_ERRORS)?;
    if let Some(error) = compilation.diagnostics.iter().find(|it| it.is_error()) {
        return Err(error.text.clone());
    }
    if view == "rust" {
        return playground_generator::rust(&compilation);
    }
    let comment = if let "wgsl" | "glsl" = view { "//" } else { ";" };
    let section = |title: &str, text: &str| format!("{comment} {title}\n\n{}\n", text.trim_end());
    let mut sections = Vec::new();
    for program in &compilation.programs {
        let (name, stages) = (&program.interface.name, &program.interface.stages);
        match texts(view, program) {
            Err(refusal) => sections.push(format!("{comment} {name}: {refusal}\n")),
            Ok(texts) if texts.len() != stages.len() => {
                sections.push(section(&format!("The program {name}"), &texts.join("\n")));
            }
            // The fragment shader is of most interest, so it comes first.
            Ok(texts) => {
                sections.extend(stages.iter().zip(texts).rev().map(|((stage, _), text)| {
                    section(&format!("The {} shader of the program {name}", stage.name()), &text)
                }))
            }
        }
    }
    if sections.is_empty() {
        return Err("There is no program, and no fragment shader to make one of.".into());
    }
    Ok(sections.join("\n"))
}

/// One text for each stage of `program`, or one for them all.
fn texts(view: &str, program: &Program) -> Result<Vec<String>, String> {
    let none = "there is no such code for it.";
    let code = program.code.as_ref().ok_or(none);
    match view {
        "wgsl" => Ok(vec![code?.wgsl().ok_or(none)?.map_err(|it| it.text.clone())?.text.clone()]),
        "glsl" => {
            let code = code?;
            let glsl = code.glsl(Target::Gles).filter(Result::is_ok).or(code.glsl(Target::OpenGl));
            Ok(glsl.ok_or(none)?.map_err(|it| it.text.clone())?.texts.clone())
        }
        "spirv" => (code?.spirv().into_iter())
            .map(|words| disassemble(words, Ids::Named).map_err(|error| error.to_string()))
            .collect(),
        _ => Ok(program.modules.iter().map(ToString::to_string).collect()),
    }
}
