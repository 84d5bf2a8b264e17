//! Compiles each invocation once, when a test first runs some of it.

use std::ptr;
use std::sync::{Mutex, OnceLock};

use clsl_core::{Compilation, Program};
use clsl_runtime::origin::Origin;

use super::{Error, ErrorKind};
use crate::built::Built;
use crate::locking::lock;

type Cell = &'static OnceLock<Compilation>;

pub fn compilation(origin: &'static Origin) -> &'static Compilation {
    static ALL: Mutex<Vec<(&Origin, Cell)>> = Mutex::new(Vec::new());
    let mut all = lock(&ALL);
    let known = all.iter().find(|(each, _)| ptr::eq(*each, origin)).map(|&(_, cell)| cell);
    let cell = known.unwrap_or_else(|| {
        let cell: Cell = Box::leak(Box::default());
        all.push((origin, cell));
        cell
    });
    drop(all);
    cell.get_or_init(|| Built::new(origin).compile(clsl_core::Goal::Programs, &[]))
}

/// The program `name`, which the build accepted.
pub fn program<'a>(compilation: &'a Compilation, name: &str) -> Result<&'a Program, Error> {
    compilation.program(name).filter(|program| !program.modules.is_empty()).ok_or_else(|| {
        let errors = compilation.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let errors = errors.map(|error| format!("\n{}", error.with_snippets(&compilation.sources)));
        let text = format!("this can't be compiled for the CPU:{}", errors.collect::<String>());
        Error::new(ErrorKind::Unsupported, text)
    })
}
