//! The tables are what the generator makes of the grammar, and they answer questions about it.

#[path = "../../grammar/generator.rs"]
mod generator;

use clsl_core::spirv::tools::grammar;

#[test]
fn the_committed_tables_are_not_stale() {
    for (path, text) in generator::tables() {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        if std::env::var_os("CLSL_WRITE_TABLES").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let is_fresh = std::fs::read_to_string(&path).unwrap().lines().eq(text.lines());
        assert!(
            is_fresh,
            "{} is stale: run CLSL_WRITE_TABLES=1 cargo test --test ir grammar",
            path.display()
        );
    }
}

#[test]
fn the_grammar_says_what_each_name_needs() {
    assert_eq!(grammar::version(), (1, 6, 4));
    let copy = grammar::instruction("copy-logical").unwrap();
    assert_eq!((copy.name(), copy.number, copy.version), ("OpCopyLogical", 400, Some((1, 4))));
    assert_eq!(grammar::opcode(184).unwrap().keyword(), "f-ord-less-than");
    assert_eq!(
        grammar::instruction("OpAtomicCompareExchangeWeak").unwrap().last_version,
        Some((1, 3))
    );
    let enumerant = |kind, name| grammar::operand_kind(kind).unwrap().enumerant(name).unwrap();
    assert_eq!(enumerant("capability", "shader").capabilities, ["Matrix"]);
    assert_eq!(enumerant("Capability", "RayQueryKHR").extensions, ["SPV_KHR_ray_query"]);
    let numbers = [
        ("execution-model", "gl-compute"),
        ("capability", "float64"),
        ("dim", "2d"),
        ("memory-model", "glsl450"),
    ];
    assert_eq!(numbers.map(|(kind, name)| enumerant(kind, name).number), [5, 10, 1, 1]);
    assert_eq!(grammar::extended_instruction("inverse-sqrt").unwrap().number, 32);
    assert_eq!(grammar::extended_opcode(76).unwrap().capabilities, ["InterpolationFunction"]);
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let complaint = |name| grammar::instruction(name).unwrap_err().text;
    assert_eq!(complaint("fadd"), "no instruction is named fadd; f-add may be meant");
    assert!(complaint("OpAcessChain").ends_with("access-chain may be meant"));
    assert_eq!(complaint("marmalade"), "no instruction is named marmalade");
}
