//! The language, held to SBCL on the executor, on Vulkan, wgpu and OpenGL, and natively; and its messages.

#[path = "../support/opengl/mod.rs"]
mod opengl;
#[path = "../support/portability.rs"]
mod portability;
#[path = "../support/spirv.rs"]
mod spirv_tools;
#[path = "../support/vulkan/mod.rs"]
mod vulkan;
#[path = "../support/wgpu/mod.rs"]
mod webgpu;

mod browser_route;
mod cases;
mod code;
mod constants;
mod debugging;
mod derivatives;
mod divergence;
mod extremes;
mod forms;
mod fragment_route;
mod fuzzing;
mod glam;
mod guards;
mod limits;
mod loops;
mod macros;
mod messages;
mod names;
mod namespaces;
mod native_route;
mod random;
mod ranges;
mod reader;
mod recovery;
mod reference;
mod requests;
mod routes;
mod sbcl;
mod signatures;
mod standard_library;
mod warnings;
mod wide;

use clsl_core::Compilation;
use clsl_core::source::{NoFiles, Source};
use clsl_fuzz::Random;

/// The source of a generator's choices, and how many programs it is to make. `CLSL_SEED` and
/// `CLSL_PROGRAMS` choose others, and more.
fn generation(stream: u64, count: usize) -> (Random, usize) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<usize>().unwrap());
    let seed = setting("CLSL_SEED").unwrap_or(1) as u64 * 2 + stream;
    (Random(seed), setting("CLSL_PROGRAMS").unwrap_or(count))
}

fn try_compile(text: &str) -> Compilation {
    clsl_core::compile(clsl_core::Request::new(vec![Source::new("test.clsl", text)], &mut NoFiles))
}

/// Compiles `text`, which must have no mistake.
fn compile(text: &str) -> Compilation {
    let compilation = try_compile(text);
    let messages: Vec<_> = compilation.diagnostics.iter().map(ToString::to_string).collect();
    assert!(!compilation.has_errors(), "{}\nin\n{text}", messages.join("\n"));
    compilation
}

/// What `clsl eval` prints for `form`, among `definitions`; or its first error.
fn evaluate(definitions: &str, form: &str) -> Result<String, String> {
    let [roots, forms] = [definitions, form].map(|text| vec![Source::new("test.clsl", text)]);
    let outcome = clsl_tools::evaluate(clsl_core::Input { forms, ..roots.into() }, &mut NoFiles);
    outcome
        .diagnostics
        .iter()
        .find(|diagnostic| diagnostic.is_error())
        .map_or_else(|| Ok(outcome.value.join("\n")), |error| Err(error.to_string()))
}

/// Holds `path`, in the repository, to `text`. With `CLSL_BLESS` set it writes it instead.
fn assert_file_holds(path: &str, text: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("CLSL_BLESS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let held = std::fs::read_to_string(&path).unwrap();
    let differing = held.lines().zip(text.lines()).find(|(old, new)| old != new);
    assert!(
        held == text,
        "{} is stale; CLSL_BLESS=1 rewrites it. First difference: {differing:#?}",
        path.display()
    );
}
