//! The clashes between libraries that the compiler, which sees one set of definitions, can't.

use clsl_core::diagnostic::{Diagnostic, Kind};
use clsl_core::program::Compilation;

use super::Imports;

pub fn clashes(compilation: &Compilation, imports: &Imports) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    // Such a definition would change what the library's functions compute.
    for (name, span) in &compilation.hiding.definitions {
        let uses = |names: &[String]| names.iter().any(|used| **used == **name);
        if let Some(library) = imports.libraries().find(|library| uses(&library.standard)) {
            let (name, library) = (name.to_uppercase(), &library.name);
            let text = format!(
                "{name} would hide the built-in of that name from the library `{library}`, which \
                 uses it: rename this definition."
            );
            found.push(Diagnostic::error(Kind::Duplicate, *span, text));
        }
    }
    // A file is read once, so the compiler finds one struct where Rust has two.
    for (_, of) in compilation.types.structs.iter().filter(|_| !compilation.has_errors()) {
        let mut owners = (imports.libraries())
            .filter(|library| library.structs.iter().any(|known| *known.name == *of.name));
        if let (Some(one), Some(other)) = (owners.next(), owners.next()) {
            let (name, one, other) = (of.name.to_uppercase(), &one.name, &other.name);
            let text = format!(
                "the libraries `{one}` and `{other}` both define {name} here, so it is two types \
                 in Rust: move it to a library that both import."
            );
            found.push(Diagnostic::error(Kind::Duplicate, of.span, text));
        }
    }
    found
}
