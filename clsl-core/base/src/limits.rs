//! The budgets that keep any input from exhausting the stack, memory or time.

/// How deep forms may nest, counting macro expansions.
pub const NESTING: usize = 200;

/// The bytes of all the sources of one compilation.
pub const SOURCE_BYTES: usize = 16 << 20;

/// The bytes that all `include` forms load, counting a file again for each form that names it.
pub const LOADED_BYTES: usize = 16 * SOURCE_BYTES;

/// The bytes of a name that code defines or binds.
pub const NAME_BYTES: usize = 1_000;

/// The forms of one compilation: as they are read, and again with their macros expanded.
pub const FORMS: usize = 2_000_000;

/// How deep includes may nest.
pub const INCLUDE_DEPTH: usize = 64;

/// The steps that the body of one macro call may take.
pub const MACRO_STEPS: u64 = 1_000_000;

/// The steps that the value of one constant may take, which may be a large table.
pub const CONSTANT_STEPS: u64 = 10 * MACRO_STEPS;

/// The steps of all the Lisp that one compilation runs.
pub const ALL_MACRO_STEPS: u64 = 30 * MACRO_STEPS;

/// About how many scalar operations shader code may do at build time, for all the constants.
pub const COMPUTED_STEPS: u64 = 100_000_000;

/// How many calls of shader code at build time may each be waiting for the next one's value.
pub const COMPUTED_NESTING: usize = 32;

/// How deep the forms of a macro's body may nest as it runs, calls included.
pub const MACRO_DEPTH: usize = 3_000;

/// The forms of one definition, once its macros are expanded.
pub const DEFINITION_FORMS: usize = 500_000;

/// How deep a function's tree may be once local and generic functions stand at their calls. One
/// form may be several levels, as a `cond` is.
pub const CHECKED_NESTING: usize = 1_000;

/// The forms of local and generic functions in one compilation, counted again at each call.
pub const REPEATED_FORMS: usize = 1_000_000;

/// The length of a sequence that `map`, `reduce` and tests such as `every` take.
pub const MAPPED_ELEMENTS: u32 = 256;

/// How deep arrays and structs may nest in a type.
pub const TYPE_DEPTH: u32 = 15;

/// The scalars, vectors and matrices of one type, counting an array's element once.
pub const TYPE_PARTS: u32 = 16_000;

/// The scalars, vectors and matrix columns of one value, counting every element of its arrays.
pub const TYPE_VECTORS: u32 = 1 << 24;

/// The parts that one constructor takes, which a SPIR-V instruction's length bounds.
pub const CONSTRUCTED_PARTS: usize = 65_000;

/// The elements that one of WGSL's array constructors takes.
pub const CONSTRUCTED_ELEMENTS: u32 = 2047;

/// The parameters of one function, as SPIR-V and WGSL both allow.
pub const PARAMETERS: usize = 255;

/// The values that one form gives.
pub const VALUES: usize = 64;

/// The locations of a stage's inputs, or of its outputs.
pub const LOCATIONS: u32 = 64;

/// The bytes of a uniform block. Devices allow from 16 KiB up, and most of them 64 KiB.
pub const UNIFORM_BLOCK_BYTES: u32 = 1 << 20;

/// The bytes of a program's push constants. Vulkan 1.3 promises 128, and most devices have this.
pub const PUSH_BYTES: u32 = clsl_runtime::MOST_PUSH_BYTES as u32;

/// The textures of one array of them.
pub const ARRAYED_TEXTURES: u32 = 1 << 20;

/// The switches of one program's `:variants`, each of which doubles its number.
pub const VARIANT_SWITCHES: usize = 6;

/// The combinations that one family lists.
pub const FAMILY_VARIANTS: usize = 4_096;
/// The highest number that `:binding` gives.
pub const BINDING_NUMBER: u32 = 65_535;
/// The programs of one compilation, counting each variant.
pub const PROGRAMS: usize = 20_000;

/// The instructions of one stage's IR.
pub const STAGE_INSTRUCTIONS: usize = 2_000_000;

/// The instructions of all the stages of one compilation.
pub const INSTRUCTIONS: usize = 5 * STAGE_INSTRUCTIONS;

/// How deep calls, branches and loops may nest, in all, within a function that is differentiated.
pub const DIFFERENTIATED_NESTING: usize = 1_000;

/// The bytes of one value in a native function, which keeps its values on a thread's stack.
pub const NATIVE_VALUE_BYTES: u32 = 1 << 16;

/// The errors that one compilation reports.
pub const ERRORS: usize = 100;

/// The characters of a message, which may quote what a macro made.
pub const MESSAGE_CHARACTERS: usize = 4_000;

/// The stack that a compilation runs on, which holds the deepest recursion that the other limits
/// allow in an unoptimised build. Only the pages that are touched take memory.
pub const STACK_BYTES: usize = 64 << 20;

/// The invocations of one workgroup. Devices allow from 128 to a few thousand.
pub const WORKGROUP_INVOCATIONS: u32 = 4096;

/// The calls of macros at the top level of one compilation, counting those in expansions.
pub const TOP_LEVEL_EXPANSIONS: usize = 10_000;

/// The numbers in one message of `format` or `assert`.
pub const PRINTED_NUMBERS: usize = 64;
