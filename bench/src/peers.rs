//! Each compiler's SPIR-V for a source.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::process::Command;

use clsl::Stage;
use clsl_core::source::{NoFiles, Source};
use clsl_core::target::Target;
use clsl_core::{Compilation, Request, compile};
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use tempfile::TempDir;

use crate::measure::output;

pub type Words = Vec<u32>;

pub fn read_words(path: &Path) -> Words {
    let bytes = std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

fn compiled(text: &str, targets: &[Target]) -> Compilation {
    let compilation = compile(Request {
        targets,
        ..Request::new(vec![Source::new("bench.clsl", text)], &mut NoFiles)
    });
    assert!(!compilation.has_errors(), "{}", compilation.diagnostics[0]);
    compilation
}

/// What the macro has the compiler do: SPIR-V and WGSL.
pub fn clsl_both(text: &str) -> Compilation {
    compiled(text, Target::ALL)
}

/// Each stage of the first program, as `clsl compile` makes them.
pub fn clsl(text: &str) -> Vec<Words> {
    let code = compiled(text, &[Target::Vulkan]).programs.remove(0).code.unwrap();
    code.spirv().into_iter().map(Vec::from).collect()
}

/// Each entry point, in order. `is_checked` turns on the bounds checks that wgpu does, but for
/// those of loops.
pub fn naga(text: &str, is_checked: bool) -> Vec<Words> {
    let mut module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    module.entry_points.iter_mut().for_each(|entry| entry.name = "main".into());
    let facts =
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
    let policy =
        if is_checked { BoundsCheckPolicy::Restrict } else { BoundsCheckPolicy::Unchecked };
    let options = spv::Options {
        lang_version: (1, 6),
        flags: spv::WriterFlags::empty(),
        bounds_check_policies: BoundsCheckPolicies {
            index: policy,
            buffer: policy,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
        force_loop_bounding: false,
        ..Default::default()
    };
    let write = |entry: &naga::EntryPoint| {
        let only = spv::PipelineOptions { shader_stage: entry.stage, entry_point: "main".into() };
        spv::write_vec(&module, &facts, &options, Some(&only)).unwrap()
    };
    module.entry_points.iter().map(write).collect()
}

/// The path of a file in `folder` that has `text`, and this `extension`.
fn source_file(folder: &TempDir, text: &str, extension: &str) -> PathBuf {
    let path = folder.path().join(format!("shader.{extension}"));
    std::fs::write(&path, text).unwrap();
    path
}

pub fn glslang(text: &str, stage: Stage) -> Words {
    let folder = tempfile::tempdir().unwrap();
    let (source, binary) =
        (source_file(&folder, text, &stage.name()[..4]), folder.path().join("spv"));
    let mut command = Command::new("glslangValidator");
    output(command.args(["--target-env", "vulkan1.3", "-o"]).args([&binary, &source]));
    read_words(&binary)
}

/// The function that is named after `stage`, at Slang's default level of optimisation.
///
/// PyPI's package has no `slangc`, so this gives that command's arguments to the library that
/// `SLANG_LIBRARY` names.
pub fn slang(text: &str, stage: Stage) -> Words {
    type Object = *mut c_void;
    type Text = *const c_char;
    type Take = extern "C" fn(Object, *const Text, c_int) -> c_int;
    type Code = extern "C" fn(Object, &mut usize) -> *const u32;
    let path = std::env::var_os("SLANG_LIBRARY").expect("bench/run sets SLANG_LIBRARY");
    let folder = tempfile::tempdir().unwrap();
    let source = source_file(&folder, text, "slang");
    let options = "-target spirv -profile spirv_1_6 -matrix-layout-column-major".split(' ');
    let own = [source.to_str().unwrap(), "-entry", stage.name(), "-stage", stage.name()];
    let arguments: Vec<_> = options.chain(own).map(|it| CString::new(it).unwrap()).collect();
    let arguments: Vec<_> = arguments.iter().map(|it| it.as_ptr()).collect();
    // SAFETY: these are the signatures of Slang's C interface. The library is never unloaded, and
    // its objects are never destroyed.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(path).unwrap()));
        let new_session = library.get::<extern "C" fn(Text) -> Object>(b"spCreateSession").unwrap();
        let new =
            library.get::<extern "C" fn(Object) -> Object>(b"spCreateCompileRequest").unwrap();
        let take = library.get::<Take>(b"spProcessCommandLineArguments").unwrap();
        let compile = library.get::<extern "C" fn(Object) -> c_int>(b"spCompile").unwrap();
        let said = library.get::<extern "C" fn(Object) -> Text>(b"spGetDiagnosticOutput").unwrap();
        let code = library.get::<Code>(b"spGetCompileRequestCode").unwrap();

        let (request, mut bytes) = (new(new_session(std::ptr::null())), 0);
        let is_done = take(request, arguments.as_ptr(), arguments.len() as c_int) >= 0
            && compile(request) >= 0;
        assert!(is_done, "{}", CStr::from_ptr(said(request)).to_string_lossy());
        let words = code(request, &mut bytes);
        assert!(!words.is_null(), "Slang made no code");
        std::slice::from_raw_parts(words, bytes / 4).to_vec()
    }
}

/// How many words `modules` have without their names and their notes on the source.
pub fn stripped_length(modules: &[Words]) -> usize {
    let mut kept = 0;
    for module in modules {
        let mut at = 5;
        kept += at;
        while let Some(first) = module.get(at) {
            let length = (first >> 16) as usize;
            // From OpSourceContinued to OpLine, and OpModuleProcessed.
            kept += if matches!(first & 0xffff, 2..=8 | 330) { 0 } else { length };
            at += length;
        }
    }
    kept
}
