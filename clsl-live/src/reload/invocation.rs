//! The programs of one invocation that a reloader follows, and their last good versions.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};

use clsl_core::diagnostic::Diagnostic;
use clsl_core::{Compilation, ProgramCode};
use clsl_runtime::origin::Origin;
use clsl_runtime::{Reflection, Shader, Wgsl};

use super::Watcher;
use super::edited::Files;
use super::glsl;
use super::refit::refit;
use crate::built::Built;
use crate::locking::lock;

pub struct Invocation {
    built: Built,
    /// The compilation that the Rust was generated from.
    baseline: OnceLock<Compilation>,
    /// Whether the files have differed from the build's.
    is_edited: AtomicBool,
    /// The last good version of each program. It is never held for long.
    programs: Mutex<Vec<&'static Reflection>>,
    /// Held while compiling.
    progress: Mutex<Progress>,
}

struct Progress {
    files: Files,
    /// The last compilation that had no error, once there has been an edit.
    latest: Option<Compilation>,
    /// How many of the programs have been fitted to it.
    fitted: usize,
    /// The messages of the files as they were last read, which are not given again.
    said: Option<Vec<String>>,
}

impl Invocation {
    pub fn start(origin: &'static Origin, watcher: &Watcher) -> Arc<Self> {
        let built = Built::new(origin);
        let files = Files::of(&built, watcher);
        let invocation = Arc::new(Self {
            built,
            baseline: OnceLock::new(),
            is_edited: files.have_changed(watcher).into(),
            programs: Mutex::default(),
            progress: Mutex::new(Progress { files, latest: None, fitted: 0, said: None }),
        });
        // So that the first edit waits for one compilation. Without a thread, it waits for two.
        let early = invocation.clone();
        _ = std::thread::Builder::new().spawn(move || _ = early.baseline());
        invocation
    }

    pub fn origin(&self) -> &'static Origin {
        self.built.origin
    }

    fn baseline(&self) -> &Compilation {
        self.baseline.get_or_init(|| {
            self.built.compile(clsl_core::Goal::Programs, clsl_core::target::Target::ALL)
        })
    }

    /// The last good version of `program`, and whether it has yet to catch up with an edit.
    pub fn follow(&self, program: &'static Reflection) -> (&'static Reflection, bool) {
        let mut programs = lock(&self.programs);
        if let Some(known) = programs.iter().find(|known| known.name() == program.name()) {
            return (known, false);
        }
        programs.push(program);
        (program, self.is_edited.load(SeqCst))
    }

    /// Catches up with the files. It gives the programs that changed, and the new messages.
    pub fn update(&self, watcher: &Watcher) -> (Vec<&'static str>, Vec<String>) {
        let progress = &mut *lock(&self.progress);
        let (mut changed, mut messages) = (Vec::new(), Vec::new());
        let was_read = progress.files.have_changed(watcher);
        if was_read {
            self.is_edited.store(true, SeqCst);
            match progress.files.compile(&self.built, watcher) {
                Ok(edited) => {
                    messages = all_messages(&edited);
                    if !edited.has_errors() {
                        (progress.latest, progress.fitted) = (Some(edited), 0);
                    }
                }
                Err(text) => messages.push(format!("error: {text}")),
            }
        }
        if let Some(latest) = &progress.latest {
            let programs = lock(&self.programs).clone();
            for (index, program) in programs.iter().enumerate().skip(progress.fitted) {
                match refit(self.baseline(), latest, program.name()) {
                    Ok(code) if is_code_of(program, &code) => {}
                    Ok(code) => {
                        let new = with_code(program, code, latest);
                        lock(&self.programs)[index] = new;
                        changed.push(program.name());
                    }
                    Err(refusal) => messages.push(labelled(latest, &refusal)),
                }
            }
            progress.fitted = programs.len();
        }
        if messages.is_empty() && !was_read {
            return (changed, messages);
        }
        let said = progress.said.get_or_insert_with(|| all_messages(self.baseline()));
        let fresh = messages.iter().filter(|message| !said.contains(message)).cloned().collect();
        said.retain(|_| !was_read);
        said.extend(messages);
        (changed, fresh)
    }
}

fn all_messages(compilation: &Compilation) -> Vec<String> {
    compilation.diagnostics.iter().map(|diagnostic| labelled(compilation, diagnostic)).collect()
}

fn labelled(compilation: &Compilation, diagnostic: &Diagnostic) -> String {
    format!("{}: {}", diagnostic.severity.name(), diagnostic.with_snippets(&compilation.sources))
}

fn is_code_of(program: &Reflection, code: &ProgramCode) -> bool {
    let wgsl = program.wgsl().ok().zip(code.wgsl().and_then(Result::ok));
    program.shaders().iter().map(|shader| shader.spirv).eq(code.spirv())
        && wgsl.is_none_or(|(old, new)| old.text == new.text)
        && glsl::is_code_of(program, code)
}

/// `program` with other code. It is never freed, since a program is static data.
fn with_code(program: &Reflection, code: ProgramCode, edited: &Compilation) -> &'static Reflection {
    let stages = edited.program(program.name()).into_iter().flat_map(|it| &it.interface.stages);
    let shaders = program.shaders().iter().zip(stages).zip(code.spirv());
    let shaders = shaders.map(|((&old, (_, name)), words)| {
        Shader::__of(old.stage, name.to_string().leak(), words.to_vec().leak())
    });
    let shaders = shaders.collect::<Vec<_>>().leak();
    let wgsl = program.wgsl().map(|old| match code.wgsl() {
        Some(Ok(new)) => {
            Wgsl::__of(new.text.clone().leak(), old.bindings, old.features, old.tables, new.limits)
        }
        _ => old,
    });
    let [opengl, gles] = glsl::leak(&code);
    let linkage = program.linkage().zip(code.wgsl().and_then(|it| it.ok()?.linkage.as_ref()));
    let linkage = linkage.map(|(old, new)| {
        let externals = new.externals.iter().map(|name| &*name.clone().leak());
        clsl_runtime::Linkage::__of(old.exports, externals.collect::<Vec<_>>().leak(), new.discards)
    });
    Box::leak(Box::new(Reflection { shaders, wgsl, opengl, gles, linkage, ..*program }))
}
