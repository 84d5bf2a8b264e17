//! A new built-in of stages or textures needs a test that runs it.

use clsl_front::builtins::FAMILIES;

/// The tests that run what they compile.
const RUNNING: [&str; 12] = [
    include_str!("../features/meshes.rs"),
    include_str!("../features/rasteriser.rs"),
    include_str!("../features/ray_pipelines.rs"),
    include_str!("../features/ray_queries.rs"),
    include_str!("fragments.rs"),
    include_str!("geometry.rs"),
    include_str!("images.rs"),
    include_str!("outputs.rs"),
    include_str!("subgroups.rs"),
    include_str!("tessellation.rs"),
    include_str!("textures.rs"),
    include_str!("workgroups.rs"),
];

#[test]
fn every_built_in_of_stages_and_textures_is_called_in_a_test_that_runs() {
    let text = RUNNING.concat();
    for title in [
        "Textures and storage images",
        "Stages, derivatives, barriers and atomics",
        "Views, layers and meshes",
        "Subgroups",
        "Rays",
    ] {
        let (_, rows) = FAMILIES.iter().find(|family| family.0 == title).expect("it is a family");
        let is_called = |name| [' ', ')'].iter().any(|end| text.contains(&format!("({name}{end}")));
        let missing =
            Vec::from_iter(rows.iter().map(|row| row.name).filter(|&name| !is_called(name)));
        assert_eq!(missing, [""; 0], "these have no case");
    }
}
