//! The code that the compiler makes of a part of a document.

use clsl_core::index::EntityKind;
use clsl_core::source::Span;

use crate::analysis::{Analysis, Reader};
use crate::document::Document;
use crate::format::reindented;
use crate::workspace::Workspace;

/// Something that can be shown for a place in a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// What the innermost macro call there expands to.
    Expansion,
    /// The WGSL of the programs that are defined there, or that have the shader which is.
    Wgsl,
}

impl Workspace {
    /// The views that there are for `offset`.
    pub fn views_at(&self, document: &Document, offset: usize) -> Vec<View> {
        let Some((analysis, region)) = self.analysis_at(document, offset) else {
            return Vec::new();
        };
        let calls = region.tree.list_around(offset).into_iter().flat_map(|list| list.ancestors());
        let heads = calls.filter_map(|call| call.child(0));
        let mut meanings = heads.flat_map(|head| analysis.meanings(document, head));
        let is_in_macro = meanings.any(|it| {
            let kind = analysis.index.entities[it.entity].kind;
            !it.is_definition && matches!(kind, EntityKind::Macro | EntityKind::LocalMacro)
        });
        let span = analysis.span(document, offset..offset);
        let has_programs = span.is_some_and(|span| !programs_at(&analysis, span).is_empty());
        let all = [(View::Expansion, is_in_macro), (View::Wgsl, has_programs)];
        all.into_iter().filter_map(|(view, has)| has.then_some(view)).collect()
    }

    /// The text of `view` for `offset`, or why there is none. Outside any program or shader, the
    /// WGSL is that of all the compilation's programs.
    pub fn show(&self, view: View, document: &Document, offset: usize) -> Result<String, String> {
        let nothing = "there is no shader code here.";
        let (analysis, _) = self.analysis_at(document, offset).ok_or(nothing)?;
        let span = analysis.span(document, offset..offset).ok_or(nothing)?;
        if view == View::Expansion {
            let (input, mut reader) = Reader::of(&analysis.plan, &self.documents);
            let code = clsl_tools::expand_at(input, span, &mut reader);
            return Ok(reindented(code.ok_or("no macro call here has been expanded.")? + "\n"));
        }
        let mut programs = programs_at(&analysis, span);
        if programs.is_empty() {
            programs.extend(&analysis.compilation.programs);
        }
        let text = |program: &clsl_core::Program| {
            let name = program.interface.name.escape_debug();
            match program.code.as_ref().and_then(|code| code.wgsl()) {
                Some(Ok(wgsl)) => Ok(format!("// The program {name}\n\n{}", wgsl.text)),
                Some(Err(refusal)) => Err(format!("{name} has no WGSL: {}", refusal.text)),
                None => Err(format!("{name} has no WGSL until its errors are mended.")),
            }
        };
        let texts = Vec::from_iter(programs.into_iter().map(text));
        match texts.first() {
            None => Err("there is no program here, or it has an error.".into()),
            Some(Err(why)) if texts.iter().all(Result::is_err) => Err(why.clone()),
            _ => {
                let shown =
                    texts.into_iter().map(|it| it.unwrap_or_else(|why| format!("// {why}\n")));
                Ok(Vec::from_iter(shown).join("\n"))
            }
        }
    }
}

fn programs_at(analysis: &Analysis, span: Span) -> Vec<&clsl_core::Program> {
    let around = analysis.index.entities.items().iter().filter(|it| it.form.contains(span));
    let around = Vec::from_iter(around);
    let is_here = |program: &&clsl_core::Program| {
        around.iter().any(|it| match it.kind {
            EntityKind::Program => it.form.contains(program.interface.span),
            EntityKind::Shader => program.interface.stages.iter().any(|(_, name)| *name == it.name),
            _ => false,
        })
    };
    analysis.compilation.programs.iter().filter(is_here).collect()
}
