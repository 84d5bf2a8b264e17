//! The budgets that keep any input from exhausting the stack, memory or time.

/// How deep forms may nest, counting macro expansions and the bodies of local functions.
pub const NESTING: usize = 200;

/// The bytes of all the sources of one compilation.
pub const SOURCE_BYTES: usize = 16 << 20;

/// How deep includes may nest.
pub const INCLUDE_DEPTH: usize = 64;

/// The steps that the body of one macro call may take.
pub const MACRO_STEPS: u64 = 2_000_000;

/// How deep a macro's body may call its own functions.
pub const MACRO_DEPTH: usize = 400;

/// The forms of one definition, once its macros are expanded and its local functions inlined.
pub const DEFINITION_FORMS: usize = 500_000;

/// How deep arrays and structs may nest in a type.
pub const TYPE_DEPTH: u32 = 15;

/// The scalars, vectors and matrices of one type, counting an array's element once.
pub const TYPE_PARTS: u32 = 16_000;

/// The size of a type in bytes, laid out by std140.
pub const TYPE_BYTES: u32 = 1 << 30;

/// The parts that one constructor takes, which a SPIR-V instruction's length bounds.
pub const CONSTRUCTED_PARTS: usize = 65_000;

/// The parameters of one function, as SPIR-V and WGSL both allow.
pub const PARAMETERS: usize = 255;

/// The values that one form gives.
pub const VALUES: usize = 64;

/// The locations of a stage's inputs, or of its outputs.
pub const LOCATIONS: u32 = 64;

/// The errors that one compilation reports.
pub const ERRORS: usize = 100;
