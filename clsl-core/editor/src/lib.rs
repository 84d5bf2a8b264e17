//! What an editor needs for clsl: diagnostics, hover, completion, navigation and formatting.
//!
//! It does no I/O and knows no protocol, so it also runs in a browser. A [`Workspace`] gets its
//! files through the [`Files`] trait, and each place in a file is an offset in bytes, which
//! [`Document`] converts to and from a line and a column.
//!
//! ```
//! use clsl_editor::{MemoryFiles, Workspace};
//!
//! let mut workspace = Workspace::new(MemoryFiles::default());
//! let text = "(define-function twice ((x :float))\n(* 2 y))";
//! let document = workspace.open("/twice.clsl".as_ref(), text.into());
//!
//! let problems = workspace.problems(&document);
//! assert_eq!(&text[problems[0].location.range.clone()], "y");
//! assert!(workspace.format(&document).unwrap().ends_with("\n  (* 2 y))\n"));
//! ```

mod analysis;
mod document;
mod features;
mod files;
mod format;
mod lines;
mod project;
mod tree;
mod workspace;

pub use clsl_core::diagnostic::{Kind, Severity};
pub use clsl_core::index::EntityKind;
pub use document::{Document, Edit, Location};
pub use features::*;
pub use files::{Files, MemoryFiles};
pub use lines::{Encoding, Position};
pub use workspace::Workspace;
