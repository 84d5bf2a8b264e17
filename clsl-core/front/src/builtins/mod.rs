//! The built-in functions: one file a family, one row a built-in.
//!
//! A row holds all that is known of its function: lambda list, documentation, signatures and
//! lowering. The checker, the reference and the tests of every signature all read the rows.

mod arithmetic;
mod bits;
mod comparison;
mod complex;
mod composites;
mod conversion;
pub(crate) mod derivatives;
mod division;
mod emitter;
mod facts;
mod floats;
mod foreign_names;
mod geometry;
pub mod glam;
mod hyperbolic;
mod lowering;
mod parity;
mod range_analysis;
mod ranges;
mod rasteriser;
mod rays;
mod rounding;
mod row;
mod signature;
mod stages;
mod subgroups;
pub mod textures;
mod transcendental;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub(crate) use composites::VALUES;
pub(crate) use conversion::narrowing;
pub use emitter::{Declarations, Emitter, Wanted};
pub use facts::Facts;
pub use foreign_names::{advice_for_name, equivalent_name};
pub use lowering::{Library, Lowering};
pub use row::Builtin;
pub use row::{Calling, Constraint, Quantifier, Special, Waiting};
pub use signature::Signature;

/// The built-ins by family, each family with its title.
pub static FAMILIES: &[(&str, &[Builtin])] = &[
    ("Arithmetic", arithmetic::ROWS),
    ("Division and rounding", rounding::ROWS),
    ("Comparisons and predicates", comparison::ROWS),
    ("Conversions", conversion::ROWS),
    ("Powers, logarithms and trigonometry", transcendental::ROWS),
    ("The parts of floats", floats::ROWS),
    ("Complex numbers", complex::ROWS),
    ("Bits", bits::ROWS),
    ("Vectors and matrices", geometry::ROWS),
    ("Composites and sequences", composites::ROWS),
    ("Automatic derivatives", derivatives::ROWS),
    ("Textures and storage images", textures::ROWS),
    ("Stages, derivatives, barriers and atomics", stages::ROWS),
    ("Views, layers and meshes", rasteriser::ROWS),
    ("Subgroups", subgroups::ROWS),
    ("Rays", rays::ROWS),
];

/// Every built-in that shader code may call. The constructors of vectors and matrices, which have
/// their types' names, are not rows.
pub fn all() -> impl Iterator<Item = &'static Builtin> {
    FAMILIES.iter().flat_map(|(_, rows)| *rows)
}

/// The built-ins that only the library's own code may call.
pub fn internal() -> impl Iterator<Item = &'static Builtin> {
    conversion::PAIR_PARTS.iter()
}

/// The built-in called `name`.
pub fn find(name: &str) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Builtin>> =
        LazyLock::new(|| all().map(|row| (row.name, row)).collect());
    BY_NAME.get(name).copied()
}

/// The built-in called `name`, which the compiler itself asks for.
pub(crate) fn named(name: &str) -> &'static Builtin {
    find(name).unwrap_or_else(|| unreachable!("there is no built-in {name}"))
}
