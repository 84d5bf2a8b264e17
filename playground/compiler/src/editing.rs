//! What the editor asks for, answered by the language server's own code.

use std::ops::Range;
use std::sync::Arc;

use clsl_editor::{
    Category, Document, Edit, Encoding, EntityKind, MemoryFiles, Position, Problem, Severity,
    Workspace,
};
use serde_json::{Value, json};

const PATH: &str = "/playground.clsl";

/// A workspace of one file.
pub struct Editing {
    workspace: Workspace,
    document: Arc<Document>,
}

impl Default for Editing {
    fn default() -> Self {
        let mut workspace = Workspace::new(MemoryFiles::default());
        Self { document: workspace.open(PATH.as_ref(), String::new()), workspace }
    }
}

impl Editing {
    /// Makes `text` the file's. If it already is, the last compilation is used again.
    pub fn open(&mut self, text: &str) -> &Self {
        if self.document.text() != text {
            self.document = self.workspace.open(PATH.as_ref(), text.into());
        }
        self
    }

    pub fn analysis(&self) -> Value {
        let problems =
            self.workspace.problems(&self.document).into_iter().map(|it| self.problem(&it));
        let tokens = self.workspace.tokens(&self.document).into_iter().filter_map(|token| {
            Some(json!({ "range": self.range(&token.range), "kind": kind(token.category)? }))
        });
        json!({ "problems": Vec::from_iter(problems), "tokens": Vec::from_iter(tokens) })
    }

    pub fn hover(&self, at: &Value) -> Value {
        let hover = self.workspace.hover(&self.document, self.offset(at));
        hover.map(|it| json!({ "range": self.range(&it.range), "markdown": it.markdown })).into()
    }

    pub fn completions(&self, at: &Value) -> Value {
        let Some(all) = self.workspace.completions(&self.document, self.offset(at)) else {
            return Value::Null;
        };
        let choices = all.choices.iter().map(|it| {
            let kind = kind(it.category);
            json!({ "text": it.text, "kind": kind, "detail": it.detail, "markdown": it.markdown })
        });
        json!({ "range": self.range(&all.range), "choices": Vec::from_iter(choices) })
    }

    /// The call around the cursor, in three parts, of which the second is the parameter there.
    pub fn signature(&self, at: &Value) -> Value {
        let signature = self.workspace.signature(&self.document, self.offset(at));
        let parts = signature.map(|it| {
            let active = it.active.map_or(0..0, |index| it.parameters[index].clone());
            json!([it.label[..active.start], it.label[active.clone()], it.label[active.end..]])
        });
        parts.into()
    }

    pub fn indentation(&self, at: &Value) -> Value {
        self.workspace.indentation(&self.document, self.offset(at)).map(|it| self.edit(&it)).into()
    }

    pub fn format(&self) -> Value {
        match self.workspace.format_edits(&self.document) {
            Ok(edits) => json!({ "edits": Vec::from_iter(edits.iter().map(|it| self.edit(it))) }),
            Err(problem) => json!({ "refusal": problem.text }),
        }
    }

    fn problem(&self, problem: &Problem) -> Value {
        let is_here = problem.location.document.path() == self.document.path();
        json!({
            "range": self.range(if is_here { &problem.location.range } else { &(0..0) }),
            "severity": if problem.severity == Severity::Error { "error" } else { "warning" },
            "text": problem.text,
            "fix": problem.fix.as_ref().map(|it| self.edit(it)),
        })
    }

    fn edit(&self, edit: &Edit) -> Value {
        json!({ "range": self.range(&edit.location.range), "text": edit.text })
    }

    fn range(&self, bytes: &Range<usize>) -> Value {
        let ends = [bytes.start, bytes.end].map(|it| self.document.position(it, Encoding::Utf16));
        json!(ends.map(|it| [it.line, it.column]))
    }

    fn offset(&self, at: &Value) -> usize {
        let [line, column] = [0, 1].map(|index| at[index].as_u64().unwrap_or(0) as usize);
        self.document.offset(Position { line, column }, Encoding::Utf16)
    }
}

/// Rust `text` with its `clsl!` blocks as `clsl fmt` leaves them.
pub fn formatted_rust(text: String) -> String {
    let mut workspace = Workspace::new(MemoryFiles::default());
    let document = workspace.open("/block.rs".as_ref(), text.clone());
    workspace.format(&document).unwrap_or(text)
}

/// The colour of a name, unless it has none or the editor's own lexer knows it.
fn kind(category: Category) -> Option<&'static str> {
    use EntityKind::*;
    Some(match category {
        Category::Form | Category::Defined(Macro | LocalMacro) => "keyword",
        Category::Builtin | Category::Defined(Function | Helper | Derived | LocalFunction) => {
            "function"
        }
        Category::Defined(Shader | Program) => "function",
        Category::Type | Category::Defined(Struct | Alias | Enum) => "type",
        Category::Constant | Category::Defined(Constant | Uniform | Global) => "constant",
        _ => return None,
    })
}
