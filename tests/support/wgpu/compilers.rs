//! Holds WGSL to the compilers that it meets on other platforms.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use naga::back::pipeline_constants::process_overrides;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// The signs of what is wgpu's own, which no browser has.
const WGPU_ONLY: [&str; 9] = [
    "enable wgpu_",
    "i64",
    "u64",
    "atomic<f32>",
    "textureAtomic",
    "(view_index)",
    "(draw_index)",
    "(barycentric",
    "_equal)",
];

/// Fails the test unless naga accepts `text`, and writes Metal and HLSL from it. Also leaves it
/// where `tests/run` has Tint compile it.
#[track_caller]
pub fn check(text: &str) {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wgsl");
    std::fs::create_dir_all(&folder).unwrap();
    if !WGPU_ONLY.iter().any(|word| text.contains(word)) {
        std::fs::write(folder.join(format!("{:016x}.wgsl", hasher.finish())), for_tint(text))
            .unwrap();
    }

    if let Err(complaint) = translate(text) {
        panic!("naga refuses this WGSL:\n{text}\n{complaint}");
    }
}

/// Tint wants a directive for subgroups that naga refuses, and lacks wgpu's early tests.
fn for_tint(text: &str) -> String {
    let has_subgroups =
        ["@builtin(subgroup_", "@builtin(num_subgroups"].iter().any(|it| text.contains(it))
            || text.split("subgroup").skip(1).any(|rest| rest.starts_with(char::is_uppercase));
    let directive = if has_subgroups { "enable subgroups;\n" } else { "" };
    directive.to_owned() + &text.replace("@early_depth_test(force)", "")
}

fn translate(text: &str) -> Result<(), String> {
    let module = naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
    let facts = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| error.emit_to_string(text))?;

    let (module, facts) = process_overrides(&module, &facts, None, &Default::default())
        .map_err(|error| error.to_string())?;

    let options = msl::Options { lang_version: (3, 1), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &facts, &options, &Default::default())
        .map_err(|error| format!("Metal: {error}"))?;
    for entry_point in metal.entry_point_names {
        entry_point.map_err(|error| format!("Metal: {error}"))?;
    }

    let options =
        hlsl::Options { immediates_target: Some(Default::default()), ..Default::default() };
    let pipeline = Default::default();
    let written =
        hlsl::Writer::new(String::new(), &options, &pipeline).write(&module, &facts, None);
    for entry_point in written.map_err(|error| format!("HLSL: {error}"))?.entry_point_names {
        entry_point.map_err(|error| format!("HLSL: {error}"))?;
    }
    Ok(())
}
