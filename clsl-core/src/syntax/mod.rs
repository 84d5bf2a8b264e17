//! Lisp's syntax: datums, the reader and the printer. It knows nothing of what forms mean.

mod atom;
mod datum;
mod includes;
mod number;
mod printer;
mod reader;
mod symbol;

pub use datum::{Constructed, Datum, DatumKind};
pub(crate) use includes::{Forms, read_all};
pub use number::{ArithmeticError, Ratio, Real, Rounding};
pub use reader::{Reading, read};
pub(crate) use symbol::upper_case;
pub use symbol::{Symbol, Symbols};
