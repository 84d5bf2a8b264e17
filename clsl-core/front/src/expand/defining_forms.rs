//! The forms that may stand at the top level, as the reference describes them.

use base::syntax::Datum;

/// Each form that may stand at the top level: its name, its syntax and its documentation.
pub const DEFINING_FORMS: &[(&str, &str, &str)] = &[
    (
        "define-function",
        "name (parameter ...) [documentation] form ...",
        "Defines a function. Each parameter is `(name type)`. A parameter with no type takes the \
         type of its argument at each call. `&optional` and `&key` parameters have default values.",
    ),
    (
        "define-shader",
        "name stage (input ... &uniform uniform ... &shared variable ... &payload variable) \
         [documentation] form ...",
        "Defines the code for [one pipeline stage](stages.md).",
    ),
    (
        "define-program",
        "name [documentation] &key vertex tessellation-control tessellation-evaluation geometry \
         fragment compute task mesh ray-generation miss callable hit-groups recursion-depth \
         clip-space targets switches variants dynamic debug",
        "Links shaders into a [program](stages.md#programs), from which you create a pipeline.",
    ),
    (
        "define-family",
        "name [documentation] &key variants vertex fragment compute ...",
        "Defines a [family](variants.md#families): a program for each listed combination of \
         switches, all fed by one set of Rust types. Its other options are `define-program`'s.",
    ),
    (
        "define-module",
        "name [documentation] &key functions vertex fragment compute group first-binding metadata",
        "Makes [a WGSL module](modules.md) of functions, for your own WGSL to call.",
    ),
    (
        "define-external-function",
        "name ((parameter type) ...) [documentation] &key result wgsl-name uniform-control-flow \
         uniform-result",
        "Declares a function that [your own WGSL supplies](modules.md#calling-your-wgsl), for a \
         module's functions to call.",
    ),
    (
        "define-struct",
        "name [documentation] (slot type &key interpolation sampling format documentation) ...",
        "Defines a struct, along with the functions `make-NAME`, `copy-NAME` and `NAME-SLOT`.",
    ),
    (
        "define-uniform",
        "name type &key group binding value documentation metadata storage format access sampler \
         filterable dynamic capacity attachment",
        "Defines a global uniform, push constant, texture, storage image or storage buffer, which \
         any function can use.",
    ),
    (
        "define-bind-group",
        "name group [documentation] (uniform type &key ...) ...",
        "Defines a bind group of global uniforms, which has the same layout and Rust type in every \
         program. `group` can also be `(group &key dynamic stages)`.",
    ),
    (
        "define-switch",
        "name default [documentation] &key type",
        "Defines a compile-time value that each program can set, with `:switches` or `:variants`. \
         A program keeps only the inputs and uniforms that it still uses with those settings.",
    ),
    (
        "define-specialization-constant",
        "name default [documentation] &key type",
        "Defines a value that the application can set when it creates a pipeline.",
    ),
    (
        "define-constant",
        "name value [documentation] &key type",
        "Defines a value that is computed at build time. It can be used in shader code, macros, \
         types and Rust.",
    ),
    ("define-type-alias", "name type [documentation]", "Defines another name for a type."),
    (
        "define-macro",
        "name lambda-list [documentation] form ...",
        "Defines a macro. Its body is Lisp that runs at build time, and returns shader code or \
         definitions.",
    ),
    (
        "define-enum",
        "name [documentation] member ...",
        "Defines a 32-bit type whose values are the keywords `member ...`, numbered from 0.",
    ),
    (
        "define-flags",
        "name [documentation] member ...",
        "Defines a type whose values are sets of up to 32 keywords. `(name member ...)` makes a \
         set.",
    ),
    (
        "define-shared",
        "name type [documentation]",
        "Defines a variable that the invocations of a workgroup share. Any function can use it. It \
         starts at zero.",
    ),
    (
        "define-variable",
        "name form [documentation] &key type",
        "Defines a global variable of which each invocation has its own copy. It starts as \
         `form`'s value, and `let` binds it dynamically.",
    ),
    (
        "defun",
        "name lambda-list [documentation] form ...",
        "Defines a function of build-time Lisp, for macros and constants to call.",
    ),
    (
        "import",
        "library &key as",
        "Imports the public names of a file, or of a module of the [standard \
         library](standard-library.md). With `:as n` they must be written as `n:name`.",
    ),
    (
        "export",
        "name ...",
        "Makes these names public, and the library's others private. A struct brings its \
         constructor and accessors, and a bind group its members.",
    ),
    (
        "declaim",
        "(option value ...) ...",
        "Sets the default `clip-space` or `targets` for the programs of this library or \
         invocation. `(native function ...)` compiles functions [to Rust](native.md).",
    ),
    (
        "include",
        "path",
        "Includes the definitions in a file. The path is relative to the including file or, in \
         Rust, to the crate's directory.",
    ),
];

/// A definition's form without its body, and its documentation string.
pub fn heading(form: &Datum) -> Option<(Datum, Option<&str>)> {
    let items = form.list().filter(|items| items.get(1).is_some_and(|it| it.symbol().is_some()))?;
    let length = match items[0].symbol()?.name() {
        "define-function" | "define-macro" | "defun" => 3,
        "define-shader" => 4,
        _ => items.len(),
    };
    let is_text = |item: &Datum| item.string().is_some();
    let is_preamble = |(index, item): &(usize, &Datum)| {
        *index < length || is_text(item) || item.operands_of("declare").is_some()
    };
    let text = items.iter().enumerate().take_while(is_preamble).find_map(|(_, it)| it.string());
    let shown = items.iter().take(length);
    let shown = shown.filter(|item| !is_text(item) && item.keyword() != Some("documentation"));
    Some((Datum::list_of(Vec::from_iter(shown.cloned()), form.span), text))
}
