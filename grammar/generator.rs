//! Writes the compiler's tables from Khronos's grammar, so that building clsl reads no JSON.
//!
//! `CLSL_WRITE_TABLES=1 cargo test --test ir grammar` writes them; without the variable, the same
//! test fails if they are stale.

use serde_json::Value as Json;

const HEADER: &str = "//! Written by `grammar/generator.rs` from Khronos's grammar. Do not edit.\n";

/// The extensions that the back end uses, and that no version of SPIR-V holds.
const EXTENSIONS: [&str; 8] = [
    "SPV_KHR_subgroup_uniform_control_flow",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_KHR_fragment_shader_barycentric",
    "SPV_KHR_fragment_shading_rate",
    "SPV_EXT_mesh_shader",
    "SPV_KHR_ray_query",
    "SPV_KHR_ray_tracing",
];

/// The kinds of enumerants that the back end emits and that may need a capability.
const EMITTED_KINDS: [(&str, &str); 9] = [
    ("BuiltIn", "BUILT_INS"),
    ("Capability", "CAPABILITIES"),
    ("Decoration", "DECORATIONS"),
    ("Dim", "DIMENSIONS"),
    ("ExecutionMode", "EXECUTION_MODES"),
    ("ExecutionModel", "EXECUTION_MODELS"),
    ("ImageFormat", "IMAGE_FORMATS"),
    ("ImageOperands", "IMAGE_OPERANDS"),
    ("StorageClass", "STORAGE_CLASSES"),
];

/// Each table's path from the workspace's root, and its text.
pub fn tables() -> [(&'static str, String); 2] {
    let parse = |text| serde_json::from_str::<Json>(text).expect("the vendored grammar is JSON");
    let core = parse(include_str!("spirv.core.grammar.json"));
    let glsl = parse(include_str!("extinst.glsl.std.450.grammar.json"));
    [
        ("clsl-core/back/src/spirv/needs_table.rs", needs(&core, &glsl)),
        ("clsl-core/back/src/spirv/tools/grammar_table.rs", whole(&core, &glsl)),
    ]
}

/// What the back end asks: the needs of whatever some version of SPIR-V has in its core, or one of
/// [`EXTENSIONS`] has.
fn needs(core: &Json, glsl: &Json) -> String {
    let is_extended =
        |entry: &Json| strings(&entry["extensions"]).iter().any(|it| EXTENSIONS.contains(it));
    let kinds = items(&core["operand_kinds"]).iter().filter(|it| it["kind"] == "Capability");
    let capabilities = kinds.flat_map(|it| items(&it["enumerants"])).filter(|it| is_extended(it));
    let added: Vec<_> = capabilities.map(name).collect();
    // Some entries name no extension, but only a capability that one adds.
    let is_ours = |entry: &Json| {
        is_extended(entry) || strings(&entry["capabilities"]).iter().any(|it| added.contains(it))
    };
    let mut lists = vec![("INSTRUCTIONS", &core["instructions"]), ("GLSL", &glsl["instructions"])];
    for (kind, table) in EMITTED_KINDS {
        let found = items(&core["operand_kinds"]).iter().find(|each| each["kind"] == kind);
        lists.push((table, &found.expect("the grammar has the kind")["enumerants"]));
    }
    let mut out = format!("{HEADER}\nuse spirv::Capability::*;\n\nuse super::needs_row::Row;\n");
    for (table, list) in lists {
        out += &format!("\n#[rustfmt::skip]\npub(super) static {table}: &[Row] = &[\n");
        for entry in sorted(list) {
            let minor = match version(&entry["version"], Some((1, 0))) {
                Some((_, minor)) => minor,
                None if is_ours(entry) => u8::MAX,
                None => continue,
            };
            out += &format!(
                "    ({}, {:?}, {minor}, &[{}], &{:?}),\n",
                number(entry),
                name(entry),
                strings(&entry["capabilities"]).join(", "),
                strings(&entry["extensions"]),
            );
        }
        out += "];\n";
    }
    out
}

/// What the tools ask: everything.
fn whole(core: &Json, glsl: &Json) -> String {
    let mut out = format!("{HEADER}\nuse super::grammar_entry::{{Entry, OperandKind, entry}};\n\n");
    let (major, minor) = (&core["major_version"], &core["minor_version"]);
    out += &format!(
        "pub(super) const VERSION: (u8, u8, u8) = ({major}, {minor}, {});\n",
        core["revision"]
    );
    for (table, grammar) in [("INSTRUCTIONS", core), ("GLSL", glsl)] {
        let rows = entries(&grammar["instructions"], "    ");
        out += &format!("\n#[rustfmt::skip]\npub(super) static {table}: &[Entry] = &[\n{rows}];\n");
    }
    out += "\n#[rustfmt::skip]\npub(super) static KINDS: &[OperandKind] = &[\n";
    for kind in items(&core["operand_kinds"]).iter().filter(|kind| kind["enumerants"].is_array()) {
        out += &format!(
            "    OperandKind {{ name: {}, is_mask: {}, enumerants: &[\n{}    ] }},\n",
            kind["kind"],
            kind["category"] == "BitEnum",
            entries(&kind["enumerants"], "        "),
        );
    }
    out + "];\n\n#[rustfmt::skip]\npub(super) static GENERATORS: &[(u32, &str)] = &[\n"
        + &generators()
        + "];\n"
}

/// The registry's tools, by the number that each writes in a module's header.
fn generators() -> String {
    let row = |line: &str| {
        let attribute = |name| line.split_once(&format!(" {name}=\""))?.1.split('"').next();
        let name = [attribute("vendor"), attribute("tool")].into_iter().flatten();
        Some(format!("    ({}, {:?}),\n", attribute("value")?, name.collect::<Vec<_>>().join(" ")))
    };
    let lines = include_str!("spir-v.xml").lines();
    lines.filter(|line| line.trim_start().starts_with("<id ")).filter_map(row).collect()
}

fn entries(list: &Json, indent: &str) -> String {
    let row = |entry: &Json| {
        let operands = items(&entry["operands"]).iter().chain(items(&entry["parameters"]));
        let operands: Vec<_> = operands
            .map(|operand| format!("{}{}", text(&operand["kind"]), text(&operand["quantifier"])))
            .collect();
        let names = [vec![name(entry)], strings(&entry["aliases"])].concat();
        format!(
            "{indent}entry({}, &{names:?}, &{operands:?}, &{:?}, &{:?}, [{:?}, {:?}]),\n",
            number(entry),
            strings(&entry["capabilities"]),
            strings(&entry["extensions"]),
            version(&entry["version"], Some((1, 0))),
            version(&entry["lastVersion"], None),
        )
    };
    sorted(list).into_iter().map(row).collect()
}

fn sorted(list: &Json) -> Vec<&Json> {
    let mut entries: Vec<_> = items(list).iter().collect();
    entries.sort_by_key(|entry| number(entry));
    entries
}

fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(string: &Json) -> &str {
    string.as_str().unwrap_or("")
}

fn strings(list: &Json) -> Vec<&str> {
    items(list).iter().map(text).collect()
}

fn name(entry: &Json) -> &str {
    text(entry.get("opname").unwrap_or(&entry["enumerant"]))
}

/// An opcode or an enumerant's value; a bit's is a string in hexadecimal.
fn number(entry: &Json) -> u64 {
    let number = entry.get("opcode").unwrap_or(&entry["value"]);
    let hexadecimal = || u64::from_str_radix(text(number).strip_prefix("0x")?, 16).ok();
    number.as_u64().or_else(hexadecimal).expect("every entry has a number")
}

/// A version such as "1.4". The grammar writes "None" for what only an extension has.
fn version(field: &Json, default: Option<(u8, u8)>) -> Option<(u8, u8)> {
    let Some(field) = field.as_str() else { return default };
    let (major, minor) = field.split_once('.')?;
    major.parse().ok().zip(minor.parse().ok())
}
