//! The IR of what not every device has. `tests/features` runs these modules.

use clsl_core::ir::{self, Module, Stage};
use clsl_core::source::{NoFiles, Source};

use crate::fixtures;
use crate::stages::in_stage;
use crate::verifier::refused;

const TESTS: [&str; 8] = [
    include_str!("../features/atomics.rs"),
    include_str!("../features/meshes.rs"),
    include_str!("../features/numbers.rs"),
    include_str!("../features/rasteriser.rs"),
    include_str!("../features/ray_pipelines.rs"),
    include_str!("../features/ray_queries.rs"),
    include_str!("../features/resource_arrays.rs"),
    include_str!("../features/slices.rs"),
];

/// The modules of the `clsl!` in each of those tests.
pub fn modules() -> impl Iterator<Item = Module> {
    TESTS.into_iter().flat_map(|test| {
        let lines = test.lines().skip_while(|line| !line.starts_with("clsl::clsl!")).skip(1);
        let text =
            Vec::from_iter(lines.take_while(|line| !line.starts_with(['}', '"']))).join("\n");
        let roots = vec![Source::new("test.clsl", &text)];
        let compilation = clsl_core::compile(clsl_core::Request::new(roots, &mut NoFiles));
        assert!(!compilation.has_errors() && !compilation.programs.is_empty(), "{text}");
        compilation.programs.into_iter().flat_map(|program| program.modules)
    })
}

#[test]
fn the_external_form_holds_each_module() {
    for module in modules() {
        let (text, words) = (module.to_string(), fixtures::words(&module));
        let read: Module = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
        ir::verify(&read).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(read.to_string(), text);
        assert!(fixtures::words(&read) == words, "{text}");
    }
}

const MESH: &str = "(:global places :output (:array :vec4 3) :built-in :position)
                    (:global corners :output (:array :uvec3 3) :built-in :corners)";

#[test]
fn the_verifier_holds_each_feature_to_its_place() {
    use Stage::*;
    let mesh = |more: &str| format!("{MESH} {more}");
    let handle =
        |ty: &str, options: &str| format!("(:global g :handle {ty} :group 0 :binding 0 {options})");
    let cases = [
        (Vertex, "(:global g :payload :int)".into(), "", "has no :payload"),
        (
            Miss,
            "(:global g :payload :int) (:global h :payload :int)".into(),
            "",
            "one :payload global at most",
        ),
        (Mesh, mesh("(:global g :payload :int)"), "", "has :access :read"),
        (Mesh, String::new(), "", "outputs a :position and :corners"),
        (Mesh, mesh(""), "(a (:load places))", "one whole element at a time"),
        (Mesh, mesh("(:global g :output (:array :int 4) :location 0)"), "", "each of 3 vertices"),
        (
            Vertex,
            "(:global g :output :int :location 0 :per-primitive t)".into(),
            "",
            "is for a mesh output",
        ),
        (Vertex, "(:global g :output :half :location 0)".into(), "", "holds no halves"),
        (Miss, "(:global g :input :int :location 0)".into(), "", "has no input at a :location"),
        (Compute, handle(":subpass-input", ":attachment 0"), "", "in a :fragment module"),
        (Fragment, handle(":subpass-input", ""), "", "has an :attachment"),
        (Compute, handle("(:array (:image2d :r32-float) 2)", ""), "", "needs an :access"),
        (Compute, "(:global g :address :int)".into(), "", "made by :from-address"),
        (Compute, String::new(), "(:set-mesh-counts (:uint 1) (:uint 1))", ":mesh"),
        (Miss, String::new(), "(a (:report-hit (:float 1.0)))", ":intersection"),
        (
            Compute,
            "(:global g :workgroup :float)".into(),
            "(a (:atomic-or g (:float 1.0)))",
            ":atomic-or takes",
        ),
        (Compute, String::new(), "(a (:sin (:half 1.0)))", ":sin takes"),
    ];
    refused(cases.map(|(stage, globals, body, says)| (in_stage(stage, &globals, body, ""), says)));
}
