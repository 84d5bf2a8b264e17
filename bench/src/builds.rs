//! What `cargo build` takes: from nothing, and after an edit.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{fastest, heading, milliseconds, output};
use crate::shaders::{Twins, gltf};

const BENCH: &str = env!("CARGO_MANIFEST_DIR");

/// A crate of a user's.
struct Game(PathBuf);

impl Game {
    /// Its dependencies are downloaded, and nothing is built.
    fn new(name: &str, dependencies: &str, files: &[(&str, &str)]) -> Self {
        let game = Self(Path::new(BENCH).join("target/games").join(name));
        _ = fs::remove_dir_all(&game.0);
        fs::create_dir_all(game.0.join("src")).unwrap();
        let package = "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]";
        game.write("Cargo.toml", &format!("{package}\n{dependencies}\n"));
        files.iter().for_each(|(name, text)| game.write(name, text));
        game.cargo("fetch");
        game
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).unwrap();
    }

    fn cargo(&self, arguments: &str) {
        let mut cargo = Command::new("cargo");
        output(
            cargo.args(arguments.split(' ')).current_dir(&self.0).env("CARGO_TARGET_DIR", "target"),
        );
    }

    /// The seconds of a build from nothing, and of its critical path.
    fn build_cold(&self) -> [f64; 2] {
        _ = fs::remove_dir_all(self.0.join("target"));
        let seconds = milliseconds(|| self.cargo("build --timings")) / 1e3;
        let report = fs::read_to_string(self.0.join("target/cargo-timings/cargo-timing.html"));
        [seconds, critical_path(&report.unwrap())]
    }
}

/// The longest chain of crates in Cargo's `report`, each of which was the last that the next waited
/// for. A library needs only the metadata of another, which is ready when its front end is.
fn critical_path(report: &str) -> f64 {
    let (_, units) = report.split_once("const UNIT_DATA = ").expect("the report lists its units");
    let mut units = serde_json::Deserializer::from_str(units).into_iter::<Vec<serde_json::Value>>();
    let (mut starts, mut longest) = (HashMap::new(), 0.0);
    // They are in the order that they began.
    for unit in units.next().unwrap().unwrap() {
        let start = starts.get(&unit["i"]).copied().unwrap_or(0.0);
        let whole = unit["duration"].as_f64().unwrap();
        let front = unit["sections"][0][1]["end"].as_f64().unwrap_or(whole);
        for (waiting, seconds) in [("unblocked_units", whole), ("unblocked_rmeta_units", front)] {
            let waiting = unit[waiting].as_array().unwrap().iter();
            starts.extend(waiting.map(|next| (next.clone(), start + seconds)));
        }
        longest = f64::max(longest, start + whole);
    }
    longest
}

/// A `main.rs` that holds `block`, and uses `what`.
fn main_with(block: &str, what: &str) -> String {
    format!("clsl::clsl! {{\n{block}}}\n\nfn main() {{\n    println!(\"{{}}\", {what});\n}}\n")
}

pub fn run() {
    // By git, as users have it: Cargo builds a dependency incrementally if it is by path.
    let checkout = Path::new(BENCH).parent().unwrap();
    let commit = output(Command::new("git").args(["rev-parse", "HEAD"]).current_dir(checkout));
    let (url, commit) = (format!("file://{}", checkout.display()), commit.trim());
    let clsl = format!("[dependencies]\nclsl = {{ git = {url:?}, rev = {commit:?} }}");
    let small = Twins::new(1);
    let uses_all = "all::COMPUTE_SPIRV.len() + all::PROGRAM.name().len()";
    let ours = Game::new("clsl", &clsl, &[("src/main.rs", &main_with(&small.clsl, uses_all))]);
    // What it generates needs wgpu, so that is left unused.
    let script = r#"fn main() {
        let source = include_str!("shader.wgsl");
        let text = wgsl_to_wgpu::create_shader_modules(
            source, Default::default(), wgsl_to_wgpu::demangle_identity
        ).unwrap();
        std::fs::write(std::env::var("OUT_DIR").unwrap() + "/shader.rs", text).unwrap();
    }"#;
    // It takes only groups that are numbered from 0.
    let wgsl = small.wgsl.replace("@group(1)", "@group(0)");
    let files = [("build.rs", script), ("shader.wgsl", &wgsl), ("src/main.rs", "fn main() {}")];
    let theirs = Game::new("wgsl_to_wgpu", "[build-dependencies]\nwgsl_to_wgpu = \"0.19\"", &files);
    let rounds = [(); 3].map(|()| [&ours, &theirs].map(Game::build_cold));
    let least =
        |game: usize, of: usize| rounds.iter().map(|it| it[game][of]).fold(f64::MAX, f64::min);
    heading(
        "A cold build of a crate with one shader, without wgpu",
        &["With", "Seconds", "Over wgsl_to_wgpu's", "Critical path"],
    );
    for (game, name) in ["clsl", "wgsl_to_wgpu"].into_iter().enumerate() {
        let (seconds, path) = (least(game, 0), least(game, 1));
        println!("| {name} | {seconds:.1} | {:.2} | {path:.1} |", seconds / least(1, 0));
    }
    rebuild(&ours, uses_all);
}

/// Times builds of `game` after an edit to one number of its shaders.
fn rebuild(game: &Game, uses_all: &str) {
    // Each has its own binary, and so its own incremental cache.
    fs::create_dir_all(game.0.join("src/bin")).unwrap();
    let edits = std::cell::Cell::new(0);
    let edit = |name: &str, file: &str, text: &str| {
        edits.set(edits.get() + 1);
        assert!(text.contains("0.001"), "{name} has nothing to edit");
        game.write(file, &text.replace("0.001", &format!("0.001{}", edits.get())));
        game.cargo(&format!("build --bin {name}"));
    };
    let large = Twins::new(83).clsl;
    let (full, empty) = (main_with(&large, uses_all), main_with("", "0.001"));
    // The sky's colour, which every variant has.
    let family = gltf::family(gltf::VARIANTS_64).replace("(vec3 0.04 0.04", "(vec3 0.001 0.04");
    let block = "(declaim (clip-space :y-up)) (include \"surface.clsl\") (include \"bloom.clsl\")";
    game.write("bloom.clsl", gltf::BLOOM);
    game.write(
        "src/bin/gltf.rs",
        &main_with(block, "size_of_val(std::hint::black_box(&surface::FAMILY))"),
    );
    let times = fastest(
        10.0,
        [
            &mut || edit("full", "src/bin/full.rs", &full),
            &mut || edit("gltf", "surface.clsl", &family),
            &mut || edit("empty", "src/bin/empty.rs", &empty),
        ],
    );
    heading("A rebuild after an edit", &["The block", "ms", "More than empty"]);
    let lines = format!("{} lines", large.lines().count());
    for (name, time) in [&lines, "The glTF example's, with 64 variants", "Empty"].iter().zip(times)
    {
        println!("| {name} | {time:.0} | {:.0} |", time - times[2]);
    }
}
