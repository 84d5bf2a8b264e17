//! The editor library's values, as the protocol's.

use std::collections::HashMap;
use std::ops::Range;

use clsl_editor::{Category, Document, Edit, EntityKind, Location, Position, Symbol, Token};
use lsp_types::{self as lsp, CompletionItemKind, SymbolKind};

use super::capabilities::{TOKEN_MODIFIERS, TOKEN_TYPES};
use super::session::Session;

impl Session {
    pub fn offset(&self, document: &Document, position: lsp::Position) -> usize {
        let (line, column) = (position.line as usize, position.character as usize);
        document.offset(Position { line, column }, self.encoding)
    }

    pub fn bytes(&self, document: &Document, range: lsp::Range) -> Range<usize> {
        let [start, end] = [range.start, range.end].map(|at| self.offset(document, at));
        start.min(end)..start.max(end)
    }

    pub fn position(&self, document: &Document, offset: usize) -> lsp::Position {
        let Position { line, column } = document.position(offset, self.encoding);
        lsp::Position { line: line as u32, character: column as u32 }
    }

    pub fn range(&self, document: &Document, bytes: &Range<usize>) -> lsp::Range {
        let [start, end] = [bytes.start, bytes.end].map(|at| self.position(document, at));
        lsp::Range { start, end }
    }

    pub fn location(&self, Location { document, range }: &Location) -> lsp::Location {
        lsp::Location { uri: self.uri(document), range: self.range(document, range) }
    }

    pub fn text_edit(&self, Edit { location, text }: &Edit) -> lsp::TextEdit {
        let range = self.range(&location.document, &location.range);
        lsp::TextEdit { range, new_text: text.clone() }
    }

    pub fn workspace_edit(&self, edits: &[Edit]) -> lsp::WorkspaceEdit {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for edit in edits {
            changes
                .entry(self.uri(&edit.location.document))
                .or_default()
                .push(self.text_edit(edit));
        }
        lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() }
    }

    #[expect(deprecated, reason = "the field must be given")]
    pub fn document_symbol(&self, symbol: &Symbol) -> lsp::DocumentSymbol {
        let Location { document, range } = &symbol.location;
        lsp::DocumentSymbol {
            name: symbol.name.clone(),
            detail: symbol.detail.clone(),
            kind: symbol_kind(symbol.kind),
            tags: None,
            deprecated: None,
            range: self.range(document, &symbol.form),
            selection_range: self.range(document, range),
            children: Some(symbol.parts.iter().map(|part| self.document_symbol(part)).collect()),
        }
    }

    #[expect(deprecated, reason = "the field must be given")]
    pub fn symbol_information(&self, symbol: &Symbol) -> lsp::SymbolInformation {
        let (name, kind) = (symbol.name.clone(), symbol_kind(symbol.kind));
        lsp::SymbolInformation {
            deprecated: None,
            location: self.location(&symbol.location),
            base_symbol_information: lsp::BaseSymbolInformation {
                name,
                kind,
                tags: None,
                container_name: None,
            },
        }
    }

    /// Each token is placed relative to the one before.
    pub fn semantic_tokens(&self, document: &Document, tokens: &[Token]) -> lsp::SemanticTokens {
        let mut last = lsp::Position::default();
        let each = |token: &Token| {
            let start = self.position(document, token.range.start);
            let (kind, modifiers) = token_kind(token.category);
            let has = |name: &&str| {
                modifiers.contains(name) || (*name == "declaration" && token.is_definition)
            };
            let bits = TOKEN_MODIFIERS.iter().enumerate().filter(|(_, name)| has(name));
            let delta_line = start.line - last.line;
            let delta_start = start.character - if delta_line == 0 { last.character } else { 0 };
            last = start;
            lsp::SemanticToken {
                delta_line,
                delta_start,
                length: self.encoding.length(&document.text()[token.range.clone()]) as u32,
                token_type: TOKEN_TYPES.iter().position(|it| *it == kind).unwrap_or(0) as u32,
                token_modifiers_bitset: bits.map(|(bit, _)| 1 << bit).sum(),
            }
        };
        lsp::SemanticTokens { result_id: None, data: tokens.iter().map(each).collect() }
    }
}

pub fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

pub fn documentation(text: String) -> Option<lsp::Documentation> {
    (!text.is_empty()).then(|| lsp::Documentation::MarkupContent(markdown(text)))
}

fn symbol_kind(kind: EntityKind) -> SymbolKind {
    use EntityKind::*;
    match kind {
        Function | Helper | Derived | LocalFunction | Shader => SymbolKind::Function,
        Macro | LocalMacro => SymbolKind::Operator,
        Program | BindGroup => SymbolKind::Module,
        Struct => SymbolKind::Struct,
        Slot => SymbolKind::Field,
        Alias => SymbolKind::Class,
        Enum => SymbolKind::Enum,
        Member => SymbolKind::EnumMember,
        Constant => SymbolKind::Constant,
        Uniform | Global | Variable | Block => SymbolKind::Variable,
    }
}

pub fn completion_kind(category: Category) -> CompletionItemKind {
    match token_kind(category) {
        ("keyword" | "macro", _) => CompletionItemKind::Keyword,
        ("function", _) => CompletionItemKind::Function,
        ("type", _) => CompletionItemKind::Class,
        ("struct", _) => CompletionItemKind::Struct,
        ("enum", _) => CompletionItemKind::Enum,
        ("enumMember", _) => CompletionItemKind::EnumMember,
        ("property", _) => CompletionItemKind::Property,
        ("namespace", _) => CompletionItemKind::Module,
        (_, ["readonly", ..]) => CompletionItemKind::Constant,
        _ => CompletionItemKind::Variable,
    }
}

/// One of [`TOKEN_TYPES`], and some of [`TOKEN_MODIFIERS`].
fn token_kind(category: Category) -> (&'static str, &'static [&'static str]) {
    use EntityKind::*;
    match category {
        Category::Form => ("keyword", &[]),
        Category::Builtin => ("function", &["defaultLibrary"]),
        Category::Constant => ("variable", &["readonly", "defaultLibrary"]),
        Category::Type => ("type", &["defaultLibrary"]),
        Category::Keyword | Category::Defined(Slot) => ("property", &[]),
        Category::Number => ("number", &[]),
        Category::Defined(Function | Helper | Derived | LocalFunction | Shader) => {
            ("function", &[])
        }
        Category::Defined(Macro | LocalMacro) => ("macro", &[]),
        Category::Defined(Program | BindGroup) => ("namespace", &[]),
        Category::Defined(Struct) => ("struct", &[]),
        Category::Defined(Alias) => ("type", &[]),
        Category::Defined(Enum) => ("enum", &[]),
        Category::Defined(Member) => ("enumMember", &[]),
        Category::Defined(Constant) => ("variable", &["readonly"]),
        Category::Defined(Uniform | Global) => ("variable", &["static"]),
        Category::Defined(Variable | Block) => ("variable", &[]),
    }
}
