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
mod peers;
mod scaling;
mod shaders;

use std::process::ExitCode;

use shaders::Twins;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["compiler"] => compiler::run(&Twins::new(80)),
        ["compiler", folder] => compiler::run(&Twins::read(folder.as_ref())),
        ["words"] => compiler::words(&Twins::new(80)),
        ["words", folder] => compiler::words(&Twins::read(folder.as_ref())),
        ["process", clsl, naga] => {
            compiler::processes(&Twins::new(800), clsl.as_ref(), naga.as_ref())
        }
        ["process", clsl, naga, folder] => {
            compiler::processes(&Twins::read(folder.as_ref()), clsl.as_ref(), naga.as_ref())
        }
        ["variants"] => compiler::variants(),
        ["scaling"] => scaling::run(),
        ["scaling", shape, size] => scaling::run_one(shape, size),
        ["builds"] => builds::run(),
        ["kernels", folder] => gpu::builds::save(folder.as_ref()),
        ["gpu", folder] => gpu::run(folder.as_ref()),
        ["pipelines", folder] => gpu::pipelines::run(folder.as_ref()),
        ["pipelines", folder, build] => gpu::pipelines::run_one(folder.as_ref(), build),
        ["normals"] => gpu::normals::run(),
        ["native"] => native::run(),
        ["packing"] => packing::run(),
        #[cfg(feature = "draws")]
        ["draws"] => draws::run(),
        ["editor", clsl] => editor::run(clsl.as_ref()),
        ["executor"] => executor::run(),
        _ => {
            eprintln!("usage: bench compiler [TWINS] | words [TWINS] | process CLSL NAGA [TWINS]");
            eprintln!("       bench variants | scaling | builds | editor CLSL");
            eprintln!("       bench kernels FOLDER | gpu FOLDER | pipelines FOLDER | normals");
            eprintln!("       bench native | packing | draws | executor");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
