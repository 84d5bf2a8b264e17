//! Measures clsl beside its peers. `bench/run` builds and runs this.

mod builds;
mod compiler;
#[cfg(feature = "draws")]
mod draws;
mod editor;
mod executor;
mod gpu;
mod measure;
mod native;
mod packing;
mod scaling;
mod shaders;

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["compiler"] => compiler::run(&shaders::Twins::new(80)),
        ["compiler", folder] => compiler::run(&shaders::Twins::read(folder.as_ref())),
        ["scaling"] => scaling::run(),
        ["scaling", shape, size] => scaling::run_one(shape, size),
        ["builds"] => builds::run(),
        ["gpu"] => gpu::run(None),
        ["gpu", "save", folder] => gpu::save(folder.as_ref()),
        ["gpu", "time", folder] => gpu::run(Some(folder.as_ref())),
        ["normals"] => gpu::normals::run(),
        ["native"] => native::run(),
        ["packing"] => packing::run(),
        #[cfg(feature = "draws")]
        ["draws"] => draws::run(),
        ["editor", clsl] => editor::run(clsl.as_ref()),
        ["executor"] => executor::run(),
        _ => {
            eprintln!("usage: bench compiler [FOLDER] | scaling | builds | editor CLSL");
            eprintln!("       bench gpu [save FOLDER | time FOLDER] | normals");
            eprintln!("       bench native | packing | draws | executor");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
