//! A program's module: its code, `PROGRAM`, and the structs that feed it. Also a bind group's.

use clsl_core::diagnostic::Diagnostic;
use clsl_core::runtime::{EntryPoint, Group};
use clsl_core::target::Target;
use clsl_core::wgsl::Wgsl;
use clsl_core::{Interface, Program, ProgramCode};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::bindings::{GroupPlan, Samplers};
use super::reflection::Texts;
use super::{Generator, documentation};

/// The name of the constant that holds a stage's code for `target`.
fn code_name(shader: EntryPoint, target: Target) -> Ident {
    let language = match target {
        Target::OpenGl => "GLSL",
        Target::Gles => "ESSL",
        _ => "SPIRV",
    };
    format_ident!("{}_{language}", shader.to_string().to_uppercase())
}

/// The targets that a program has GLSL for.
pub(super) fn glsl_targets(interface: &Interface) -> impl Iterator<Item = Target> {
    let is_named =
        |&target: &Target| interface.required_targets.iter().any(|it| it.target() == target);
    [Target::OpenGl, Target::Gles].into_iter().filter(is_named)
}

/// The text of each stage for `target`; none beside an error.
#[cfg(feature = "glsl")]
fn glsl_texts(program: &Program, target: Target) -> &[String] {
    program.code.as_ref().and_then(|code| code.glsl(target)?.ok()).map_or(&[], |glsl| &glsl.texts)
}

#[cfg(not(feature = "glsl"))]
fn glsl_texts(_: &Program, _: Target) -> &[String] {
    &[]
}

/// The name of the struct of a group's uniform block, in a program's module.
pub fn block_name(group: Group) -> Ident {
    format_ident!("{}", format!("{group:?}"))
}

impl Generator<'_> {
    pub(super) fn program(&mut self, program: &Program, name: &Ident) -> TokenStream {
        let (interface, clsl) = (&program.interface, self.clsl);
        let items = self.module(name, |this| {
            let texts = this.texts(program);
            this.add(code_constants(interface, &texts));
            if let Err(reason) = this.wgsl_of(program) {
                let (text, documentation) = no_wgsl(interface, &reason);
                this.add(quote! {
                    #[doc = #documentation]
                    #[deprecated(note = #text)]
                    pub const WGSL: #clsl::NoWgsl = #clsl::NoWgsl;
                });
            }
            let name = format_ident!("REFLECTION");
            let parameters = this.interface(interface, &[(program, name.clone())]);
            this.reflection(program, &name, &texts, &parameters);
        });
        let origin = self.with_origin();
        let fallback = format!("The shader program {}.", documentation::plain(&interface.name));
        let documentation = documentation::attribute(interface.documentation.as_deref(), &fallback);
        quote! {
            #documentation
            pub mod #name {
                /// The program's code, and all that a pipeline needs to know of it.
                pub const PROGRAM: #clsl::Program<Interface> =
                    #clsl::Program::new(&REFLECTION) #origin;

                #items
            }
        }
    }

    /// Stores the code of `program`, apart from any stage that another has too.
    pub(super) fn texts(&mut self, program: &Program) -> Texts {
        let stages = 0..program.interface.stages.len();
        let modules = program.code.as_ref().map(ProgramCode::spirv).unwrap_or_default();
        let spirv =
            stages.clone().map(|at| self.words(modules.get(at).copied().unwrap_or_default()));
        let spirv = spirv.collect();
        let wgsl = self.wgsl_of(program).ok().map(|wgsl| wgsl.map_or("", |it| &it.text));
        let mut store =
            |text: &str| self.add_static(quote!(str), text.as_bytes(), |_| quote!(#text));
        let glsl = glsl_targets(&program.interface).map(|target| {
            let text = |index| glsl_texts(program, target).get(index).map_or("", String::as_str);
            (target, stages.clone().map(|index| store(text(index))).collect())
        });
        Texts { spirv, glsl: glsl.collect(), wgsl: wgsl.map(store) }
    }

    /// The WGSL of `program`, or why it has none. It is `Ok(None)` beside an error.
    pub(super) fn wgsl_of<'p>(&self, program: &'p Program) -> Result<Option<&'p Wgsl>, String> {
        let wgsl = program.code.as_ref().and_then(ProgramCode::wgsl).transpose();
        wgsl.map_err(|refusal| self.reason(refusal))
    }

    /// The module of a declared bind group, which the compiler gives as a program with no stages.
    pub(super) fn bind_group(&mut self, group: &Program, name: &Ident) -> TokenStream {
        let (interface, clsl) = (&group.interface, self.clsl);
        let items = self.module(name, |this| {
            let reflection = format_ident!("REFLECTION");
            let plan = GroupPlan {
                group: interface.groups().next().unwrap_or(Group::Material),
                names: ["Block", "Bindings", "Layout"].map(|it| format_ident!("{it}")),
                samplers: Samplers::of(&this.wgsl_of(group)),
                optional: Vec::new(),
                reflection: &reflection,
            };
            this.group(interface, &plan);
            let texts = Texts { wgsl: Some(quote!("")), ..Texts::default() };
            this.reflection(group, &reflection, &texts, &[]);
        });
        let fallback = format!(
            "The bind group {}, declared in shader code.",
            documentation::plain(&interface.name)
        );
        let documentation = documentation::attribute(interface.documentation.as_deref(), &fallback);
        quote! {
            #documentation
            pub mod #name {
                /// The group's uniforms and bindings, as those of a program with no stages.
                pub const LAYOUT: &#clsl::Reflection = &REFLECTION;

                #items
            }
        }
    }

    /// Why a program has no WGSL, with the form and where it is.
    fn reason(&self, refusal: &Diagnostic) -> String {
        let sources = &self.compilation.sources;
        let at = sources.position(refusal.span).map(|position| format!("\n  at {position}"));
        let form = refusal.form.as_ref().map(|form| format!("\n  in: {form}"));
        [Some(refusal.text.clone()), form, at].into_iter().flatten().collect()
    }
}

/// The message for using the WGSL of a program that has none, and the same as documentation.
pub(super) fn no_wgsl(interface: &Interface, reason: &str) -> (String, String) {
    let text = format!("{} has no WGSL: {reason}", interface.name.to_uppercase());
    (text.clone(), documentation::plain(&text))
}

/// The constants that name a program's code.
fn code_constants(interface: &Interface, texts: &Texts) -> TokenStream {
    let mut items = TokenStream::new();
    let entry_points = EntryPoint::all(interface.stages.iter().map(|it| it.0));
    for (index, (stage, (_, shader))) in entry_points.zip(&interface.stages).enumerate() {
        let (name, spirv) = (code_name(stage, Target::Vulkan), &texts.spirv[index]);
        let shader = documentation::plain(shader);
        let documentation = format!("The SPIR-V of {shader}, whose entry point is `main`.");
        items.extend(quote!(#[doc = #documentation] pub const #name: &[u32] = #spirv;));
        for (target, all) in &texts.glsl {
            let (name, text) = (code_name(stage, *target), &all[index]);
            let api = if *target == Target::Gles { "OpenGL ES and WebGL2" } else { "OpenGL" };
            let documentation = format!("The GLSL of {shader}, for {api}.");
            items.extend(quote!(#[doc = #documentation] pub const #name: &str = #text;));
        }
    }
    items.extend(texts.wgsl.as_ref().map(|text| {
        quote! {
            /// All the stages as WGSL. Each entry point is named as its stage is.
            pub const WGSL: &str = #text;
        }
    }));
    items
}
