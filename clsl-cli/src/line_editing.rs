//! Reads forms from a terminal, with editing, history and completion; or from a pipe.

use std::io::{self, BufRead, IsTerminal};

use clsl_tools::Listener;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor, Helper};

pub enum Lines {
    Terminal(Box<Editor<Lisp, DefaultHistory>>),
    Pipe,
}

impl Lines {
    pub fn new() -> Result<Self, ReadlineError> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe);
        }
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
        let mut editor = Editor::with_config(config.build())?;
        let standard = clsl_tools::standard_topics().into_iter().map(|topic| topic.name).collect();
        editor.set_helper(Some(Lisp { standard, defined: Vec::new() }));
        Ok(Self::Terminal(Box::new(editor)))
    }

    /// The next lines that close all they open; `None` at the end. `defined` are names to complete.
    pub fn next<'n>(
        &mut self,
        defined: impl Iterator<Item = &'n str>,
    ) -> Result<Option<String>, ReadlineError> {
        let Self::Terminal(editor) = self else {
            let mut text = String::new();
            while io::stdin().lock().read_line(&mut text)? > 0 && !Listener::is_complete(&text) {}
            return Ok(Some(text).filter(|text| !text.is_empty()));
        };
        if let Some(lisp) = editor.helper_mut() {
            lisp.defined = defined.map(String::from).collect();
        }
        match editor.readline("clsl> ") {
            Ok(text) => Ok(Some(text)),
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

pub struct Lisp {
    standard: Vec<String>,
    defined: Vec<String>,
}

impl Completer for Lisp {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let word = line[..at].rsplit(|c: char| c.is_whitespace() || "()'`,".contains(c)).next();
        let (word, all) = (word.unwrap_or_default(), self.standard.iter().chain(&self.defined));
        let start = word.to_lowercase();
        let mut names: Vec<_> = all.filter(|name| name.starts_with(&start)).cloned().collect();
        names.sort();
        names.dedup();
        Ok((at - word.len(), names))
    }
}

impl Validator for Lisp {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(match Listener::is_complete(context.input()) {
            true => ValidationResult::Valid(None),
            false => ValidationResult::Incomplete,
        })
    }
}

impl Hinter for Lisp {
    type Hint = String;
}

impl Highlighter for Lisp {}

impl Helper for Lisp {}
