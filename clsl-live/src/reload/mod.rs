//! Follows edits to the source of programs, and compiles them again.

mod blocks;
mod edited;
mod fit;
#[cfg_attr(not(feature = "glsl"), path = "no_glsl.rs")]
mod glsl;
mod invocation;
mod refit;
mod watcher;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::{fmt, ptr, thread};

use clsl_runtime::Program;
use clsl_runtime::origin::Origin;
pub use watcher::Watcher;

use self::invocation::Invocation;
use crate::locking::lock;

/// Watches the source of shader programs, and recompiles them while the application runs.
///
/// A new version is accepted only if it fits the Rust types and layouts that were built, so buffers
/// and bind groups stay valid and only the pipeline must be created again. One reloader can serve
/// any number of programs and threads. Without the `reload` feature, the same methods exist but do
/// nothing.
///
/// ```
/// clsl::clsl! {
///     (define-shader white :fragment () (vec4 1))
///     (define-program white :fragment white)
/// }
///
/// let shaders = clsl::Reloader::new();
/// let mut program = shaders.current(white::PROGRAM);
///
/// // Once per frame:
/// let reloaded = shaders.recompile();
/// reloaded.messages().for_each(|message| eprintln!("{message}"));
/// if reloaded.changed(white::PROGRAM) {
///     program = shaders.current(white::PROGRAM); // Create the pipeline again from this.
/// }
/// ```
pub struct Reloader {
    is_stale: Arc<AtomicBool>,
    watcher: Watcher,
    invocations: Mutex<Vec<Arc<Invocation>>>,
}

impl Reloader {
    /// Creates a reloader that is not yet watching any program.
    pub fn new() -> Self {
        let is_stale = Arc::new(AtomicBool::new(false));
        let flag = is_stale.clone();
        let watcher = Watcher::new(move || flag.store(true, Ordering::Release));
        Self { is_stale, watcher, invocations: Mutex::default() }
    }

    /// Returns the last good version of `program`, without waiting for a compilation. The first
    /// call for a program starts watching its files.
    pub fn current<K>(&self, program: Program<K>) -> Program<K> {
        let Some(origin) = program.origin() else { return program };
        let mut all = lock(&self.invocations);
        let known = all.iter().find(|each| ptr::eq(each.origin(), origin)).cloned();
        let invocation = known.unwrap_or_else(|| {
            all.push(Invocation::start(origin, &self.watcher));
            all[all.len() - 1].clone()
        });
        drop(all);
        let (reflection, is_due) = invocation.follow(program.reflection());
        if is_due {
            self.is_stale.store(true, Ordering::Release);
        }
        Program::new(reflection).with_origin(origin)
    }

    /// Returns whether a watched file has changed since the last call of
    /// [`recompile`](Self::recompile). It costs one atomic load.
    #[doc(alias = "program-stale-p")]
    pub fn is_stale(&self) -> bool {
        self.is_stale.load(Ordering::Acquire)
    }

    /// Compiles whatever has changed, using one thread per `clsl!` invocation, and waits for the
    /// results. If nothing has changed it costs one atomic load, so you can call it every frame.
    #[doc(alias = "recompile-program")]
    pub fn recompile(&self) -> Reloaded {
        let mut reloaded = Reloaded { programs: Vec::new(), messages: Vec::new() };
        if !self.is_stale() || !self.is_stale.swap(false, Ordering::AcqRel) {
            return reloaded;
        }
        let invocations = lock(&self.invocations).clone();
        thread::scope(|scope| {
            let start = |each| scope.spawn(move || Invocation::update(each, &self.watcher));
            let running: Vec<_> = invocations.iter().map(|each| start(&**each)).collect();
            for (invocation, thread) in invocations.iter().zip(running) {
                let crashed = |_| (Vec::new(), vec![format!("error: {CRASHED}")]);
                let (names, messages) = thread.join().unwrap_or_else(crashed);
                reloaded.programs.extend(names.into_iter().map(|name| (invocation.origin(), name)));
                // Each importer of a library finds its mistake.
                for message in messages {
                    if !reloaded.messages.contains(&message) {
                        reloaded.messages.push(message);
                    }
                }
            }
        });
        let failures = self.watcher.take_failures().into_iter();
        reloaded.messages.extend(failures.map(|text| format!("error: {text}")));
        reloaded
    }
}

const CRASHED: &str = "the compiler panicked, which is a bug in clsl. Please report it.";

impl Default for Reloader {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Reloader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reloader").field("is_stale", &self.is_stale()).finish_non_exhaustive()
    }
}

/// The result of one call of [`Reloader::recompile`].
#[must_use = "it holds any errors, and says which pipelines to create again"]
pub struct Reloaded {
    programs: Vec<(&'static Origin, &'static str)>,
    messages: Vec<String>,
}

impl Reloaded {
    /// Returns whether `program` has new code, which [`Reloader::current`] now returns.
    pub fn changed<K>(&self, program: Program<K>) -> bool {
        self.programs.iter().any(|&(origin, name)| {
            name == program.name() && program.origin().is_some_and(|its| ptr::eq(its, origin))
        })
    }

    /// Returns whether any program has new code.
    pub fn any_changed(&self) -> bool {
        !self.programs.is_empty()
    }

    /// Returns the new errors and warnings, each formatted for printing.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.messages.iter().map(String::as_str)
    }
}

impl fmt::Debug for Reloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changed: Vec<_> = self.programs.iter().map(|(_, name)| name).collect();
        f.debug_struct("Reloaded")
            .field("changed", &changed)
            .field("messages", &self.messages)
            .finish()
    }
}
