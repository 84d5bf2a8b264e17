//! Keeps the server's files the same as the client's.

use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, TextDocumentContentChangeEvent as Change, Uri,
};
use serde_json::{Value, json};

use super::session::{Buffer, Refusal, Session, parsed};
use super::uris::path_of;

impl Session {
    pub fn notice(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            "initialized" => {
                let registrations = self.client.registrations();
                if !registrations.is_empty() {
                    self.ask(
                        "client/registerCapability",
                        json!({ "registrations": registrations }),
                    );
                }
                return Ok(());
            }
            "textDocument/didOpen" => self.open(parsed(params)?),
            "textDocument/didChange" => self.change(parsed(params)?)?,
            "textDocument/didClose" => self.close(parsed(params)?)?,
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.workspace.rescan(),
            "workspace/didChangeWorkspaceFolders" => self.change_folders(parsed(params)?),
            _ => return Ok(()),
        }
        self.invalidate();
        // With nothing left to check, nothing else would withdraw the last diagnostics.
        if self.buffers.is_empty() {
            self.publish();
        }
        Ok(())
    }

    /// Looks for changes that the client has not told of.
    pub fn poll(&mut self) {
        if self.workspace.poll() {
            self.invalidate();
        }
    }

    fn take(&mut self, uri: &Uri) -> Result<Buffer, Refusal> {
        let position = self.buffers.iter().position(|buffer| buffer.uri == *uri);
        Ok(position.and_then(|at| self.buffers.remove(at)).ok_or(format!("{uri} is not open."))?)
    }

    fn open(&mut self, params: DidOpenTextDocumentParams) {
        let lsp_types::TextDocumentItem { uri, version, text, .. } = params.text_document;
        _ = self.take(&uri);
        self.workspace.rescan();
        let document = self.workspace.open(&path_of(uri.as_ref()), text);
        self.buffers.push_front(Buffer { uri, version, document, problems: None });
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) -> Result<(), Refusal> {
        let mut buffer = self.take(&params.text_document.text_document_identifier.uri)?;
        for change in params.content_changes {
            let old = &buffer.document;
            buffer.document = match change {
                Change::TextDocumentContentChangePartial(it) => {
                    old.edited(self.bytes(old, it.range), &it.text)
                }
                Change::TextDocumentContentChangeWholeDocument(it) => {
                    old.edited(0..old.text().len(), &it.text)
                }
            };
        }
        buffer.version = params.text_document.version;
        self.workspace.update(buffer.document.clone());
        self.buffers.push_front(buffer);
        Ok(())
    }

    fn close(&mut self, params: DidCloseTextDocumentParams) -> Result<(), Refusal> {
        let closed = self.take(&params.text_document.uri)?;
        self.workspace.close(&closed.document);
        // The same file may be open under another name.
        if let Some(other) = self.buffer(&closed.document) {
            self.workspace.update(other.document.clone());
        }
        Ok(())
    }

    fn change_folders(&mut self, params: DidChangeWorkspaceFoldersParams) {
        let path = |folder: &lsp_types::WorkspaceFolder| path_of(folder.uri.as_ref());
        self.folders.retain(|folder| params.event.removed.iter().all(|it| path(it) != *folder));
        self.folders.extend(params.event.added.iter().map(path));
        self.workspace.set_folders(&self.folders);
    }
}
