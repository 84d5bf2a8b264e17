//! Answers each request by asking the editor library.

use std::sync::Arc;

use clsl_editor::{Document, Encoding, Problem};
use lsp_server::ErrorCode;
use lsp_types::{self as lsp, CodeAction, CodeActionKind, TextDocumentPositionParams};
use serde_json::{Value, json};

use super::capabilities::VIEWS;
use super::conversions::{completion_kind, documentation, markdown};
use super::session::{Refusal, Session, parsed};
use super::uris::uri_of;

type Answer = Result<Value, Refusal>;

/// Most requests are about a document, and many about a position or a range in it.
struct Subject {
    document: Arc<Document>,
    params: Value,
}

impl Session {
    pub fn answer(&mut self, method: &str, params: Value) -> Answer {
        let answer: fn(&Self, &Subject) -> Answer = match method {
            "workspace/symbol" => return self.search(parsed(params)?),
            "workspace/executeCommand" => return self.execute(parsed(params)?),
            "textDocument/hover" => Self::hover,
            "textDocument/completion" => Self::completion,
            "textDocument/signatureHelp" => Self::signature,
            "textDocument/definition" => Self::definition,
            "textDocument/references" => Self::references,
            "textDocument/documentHighlight" => Self::highlights,
            "textDocument/prepareRename" => Self::prepare_rename,
            "textDocument/rename" => Self::rename,
            "textDocument/documentSymbol" => Self::symbols,
            "textDocument/inlayHint" => Self::hints,
            "textDocument/semanticTokens/full" => Self::tokens,
            "textDocument/codeAction" => Self::actions,
            "textDocument/formatting" => |session, it| session.formatting(it, None),
            "textDocument/rangeFormatting" => {
                |session, it| session.formatting(it, parsed(it.params["range"].clone())?)
            }
            "textDocument/onTypeFormatting" => Self::indentation,
            _ => return Err(Refusal(ErrorCode::MethodNotFound, format!("{method} is not known."))),
        };
        // These reach files that are not open, which may have changed unseen.
        if matches!(method, "textDocument/references" | "textDocument/rename") {
            self.workspace.rescan();
            self.invalidate();
        }
        answer(self, &self.subject(params)?)
    }

    fn subject(&self, params: Value) -> Result<Subject, Refusal> {
        let identifier: lsp::TextDocumentIdentifier = parsed(params["textDocument"].clone())?;
        Ok(Subject { document: self.document(&identifier.uri)?, params })
    }

    fn cursor(&self, subject: &Subject) -> Result<usize, Refusal> {
        Ok(self.offset(&subject.document, parsed(subject.params["position"].clone())?))
    }

    fn selection(&self, subject: &Subject) -> Result<std::ops::Range<usize>, Refusal> {
        Ok(self.bytes(&subject.document, parsed(subject.params["range"].clone())?))
    }

    fn hover(&self, it: &Subject) -> Answer {
        let hover = self.workspace.hover(&it.document, self.cursor(it)?);
        Ok(json!(hover.map(|hover| lsp::Hover {
            contents: lsp::Contents::MarkupContent(markdown(hover.markdown)),
            range: Some(self.range(&it.document, &hover.range)),
        })))
    }

    fn completion(&self, it: &Subject) -> Answer {
        let Some(found) = self.workspace.completions(&it.document, self.cursor(it)?) else {
            return Ok(Value::Null);
        };
        let range = self.range(&it.document, &found.range);
        let item = |(rank, choice): (usize, clsl_editor::Completion)| {
            let edit = lsp::TextEdit { range, new_text: choice.text.clone() };
            lsp::CompletionItem {
                label: choice.text,
                kind: Some(completion_kind(choice.category)),
                detail: choice.detail,
                documentation: documentation(choice.markdown),
                sort_text: Some(format!("{rank:06}")),
                text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(edit)),
                ..Default::default()
            }
        };
        let items = found.choices.into_iter().enumerate().map(item).collect();
        Ok(json!(lsp::CompletionList {
            is_incomplete: found.is_partial,
            items,
            ..Default::default()
        }))
    }

    fn signature(&self, it: &Subject) -> Answer {
        let Some(found) = self.workspace.signature(&it.document, self.cursor(it)?) else {
            return Ok(Value::Null);
        };
        let support = "/textDocument/signatureHelp/signatureInformation/parameterInformation";
        let has_offsets = self.client.can(&format!("{support}/labelOffsetSupport"));
        let column = |at: usize| Encoding::Utf16.length(&found.label[..at]) as u32;
        let parameter = |bytes: &std::ops::Range<usize>| lsp::ParameterInformation {
            label: match has_offsets {
                true => {
                    lsp::ParameterInformationLabel::Tuple((column(bytes.start), column(bytes.end)))
                }
                false => lsp::ParameterInformationLabel::String(found.label[bytes.clone()].into()),
            },
            documentation: None,
        };
        // A number past the last parameter marks none.
        let active = found.active.unwrap_or(found.parameters.len()) as u32;
        let signature = lsp::SignatureInformation {
            parameters: Some(found.parameters.iter().map(parameter).collect()),
            label: found.label,
            documentation: documentation(found.markdown),
            active_parameter: None,
        };
        Ok(json!(lsp::SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter: Some(lsp::ActiveParameter::Int(active)),
        }))
    }

    fn definition(&self, it: &Subject) -> Answer {
        let found = self.workspace.definition(&it.document, self.cursor(it)?);
        Ok(json!(found.map(|location| self.location(&location))))
    }

    fn references(&self, it: &Subject) -> Answer {
        let with_definition = it.params["context"]["includeDeclaration"] == true;
        let found = self.workspace.references(&it.document, self.cursor(it)?, with_definition);
        Ok(found.iter().map(|location| json!(self.location(location))).collect())
    }

    fn highlights(&self, it: &Subject) -> Answer {
        let found = self.workspace.occurrences(&it.document, self.cursor(it)?);
        let ranges = found.iter().map(|location| self.location(location).range);
        // Nothing, rather than an empty list, lets the editor ask rust-analyzer.
        let all = Vec::from_iter(ranges.map(|range| lsp::DocumentHighlight { range, kind: None }));
        Ok(json!((!all.is_empty()).then_some(all)))
    }

    fn prepare_rename(&self, it: &Subject) -> Answer {
        let bytes = self.workspace.renamed_at(&it.document, self.cursor(it)?)?;
        Ok(json!(bytes.map(|bytes| self.range(&it.document, &bytes))))
    }

    fn rename(&self, it: &Subject) -> Answer {
        let (offset, new) = (self.cursor(it)?, parsed::<String>(it.params["newName"].clone())?);
        if !it.document.has_code_at(offset) {
            return Ok(Value::Null);
        }
        Ok(json!(self.workspace_edit(&self.workspace.rename(&it.document, offset, &new)?)))
    }

    fn symbols(&self, it: &Subject) -> Answer {
        let is_nested =
            self.client.can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport");
        let symbols = self.workspace.symbols(&it.document);
        let each = symbols.iter().map(|symbol| match is_nested {
            true => json!(self.document_symbol(symbol)),
            false => json!(self.symbol_information(symbol)),
        });
        Ok(each.collect())
    }

    fn search(&self, params: lsp::WorkspaceSymbolParams) -> Answer {
        let found = self.workspace.search(&params.query);
        Ok(found.iter().map(|symbol| json!(self.symbol_information(symbol))).collect())
    }

    fn hints(&self, it: &Subject) -> Answer {
        let hint = |hint: clsl_editor::Hint| lsp::InlayHint {
            position: self.position(&it.document, hint.offset),
            label: lsp::Label::String(hint.text),
            kind: Some(lsp::InlayHintKind::Type),
            text_edits: None,
            tooltip: None,
            padding_left: Some(true),
            padding_right: None,
            data: None,
        };
        let hints = self.workspace.hints(&it.document, self.selection(it)?);
        Ok(json!(Vec::from_iter(hints.into_iter().map(hint))))
    }

    fn tokens(&self, it: &Subject) -> Answer {
        Ok(json!(self.semantic_tokens(&it.document, &self.workspace.tokens(&it.document))))
    }

    fn actions(&self, it: &Subject) -> Answer {
        let (document, bytes) = (&it.document, self.selection(it)?);
        if !document.has_code_at(bytes.start) {
            return Ok(json!([]));
        }
        let touches = |place: &clsl_editor::Location| {
            place.document.path() == document.path()
                && place.range.start <= bytes.end
                && bytes.start <= place.range.end
        };
        let fix = |problem: Problem| {
            let edit = problem
                .fix
                .clone()
                .filter(|it| touches(&problem.location) || touches(&it.location))?;
            let old = &edit.location.document.text()[edit.location.range.clone()];
            Some(CodeAction {
                title: format!("Replace {old} with {}", edit.text),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![self.diagnostic(&problem)]),
                is_preferred: Some(true),
                edit: Some(self.workspace_edit(&[edit])),
                ..Default::default()
            })
        };
        let mut all = Vec::from_iter(self.workspace.problems(document).into_iter().filter_map(fix));
        let views = self.workspace.views_at(document, bytes.start);
        for (_, command, title, _) in VIEWS.into_iter().filter(|it| views.contains(&it.0)) {
            let (file, start) = (&it.params["textDocument"], &it.params["range"]["start"]);
            let place = json!({ "textDocument": file, "position": start });
            let command = lsp::Command {
                title: title.into(),
                tooltip: None,
                command: command.into(),
                arguments: Some(vec![place]),
            };
            let kind = Some(CodeActionKind::Source);
            all.push(CodeAction {
                title: title.into(),
                kind,
                command: Some(command),
                ..Default::default()
            });
        }
        let edits =
            document.is_rust().then(|| self.workspace.format_edits(document).ok()).flatten();
        all.extend(edits.filter(|edits| !edits.is_empty()).map(|edits| CodeAction {
            title: "Format the clsl! blocks".into(),
            kind: Some(CodeActionKind::Custom("source.format.clsl".into())),
            edit: Some(self.workspace_edit(&edits)),
            ..Default::default()
        }));
        if let Some(only) = it.params["context"]["only"].as_array() {
            all.retain(|action| {
                let kind = format!("{}.", json!(action.kind).as_str().unwrap_or_default());
                only.iter().filter_map(Value::as_str).any(|it| kind.starts_with(&format!("{it}.")))
            });
        }
        Ok(json!(all))
    }

    /// A file with a syntax error, which its diagnostics show, is left as it is.
    fn formatting(&self, it: &Subject, range: Option<lsp::Range>) -> Answer {
        let Ok(edits) = self.workspace.format_edits(&it.document) else { return Ok(Value::Null) };
        let is_selected = |edit: &lsp::TextEdit| {
            let line = edit.range.start.line;
            range.is_none_or(|it| {
                it.start.line <= line && (line, 0) < (it.end.line, it.end.character)
            })
        };
        Ok(json!(Vec::from_iter(edits.iter().map(|edit| self.text_edit(edit)).filter(is_selected))))
    }

    fn indentation(&self, it: &Subject) -> Answer {
        let edit = self.workspace.indentation(&it.document, self.cursor(it)?);
        Ok(json!(edit.map(|edit| [self.text_edit(&edit)])))
    }

    /// Returns the text of a view, and opens it in the editor if that can be asked.
    fn execute(&self, params: lsp::ExecuteCommandParams) -> Answer {
        let Some((view, _, _, name)) = VIEWS.into_iter().find(|it| it.1 == params.command) else {
            return Err(Refusal(
                ErrorCode::InvalidParams,
                format!("{} is not known.", params.command),
            ));
        };
        let place = params.arguments.into_iter().flatten().next().unwrap_or_default();
        let TextDocumentPositionParams { text_document, position } = parsed(place)?;
        let document = self.document(&text_document.uri)?;
        let text = self.workspace.show(view, &document, self.offset(&document, position))?;
        if self.client.can("/window/showDocument/support") {
            let path = self.scratch_file(name.as_ref(), &text);
            let path =
                path.map_err(|error| format!("a temporary file can't be written: {error}."))?;
            self.ask("window/showDocument", json!({ "uri": uri_of(&path), "takeFocus": true }));
        }
        Ok(json!(text))
    }
}
