//! The structs that are one type in shader code, and would be two in Rust.

use clsl_core::Compilation;
use clsl_core::diagnostic::{Diagnostic, Kind};

use super::Imports;

pub fn clashes(compilation: &Compilation, imports: &Imports) -> Vec<Diagnostic> {
    let mut found = Vec::new();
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
