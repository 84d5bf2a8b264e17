//! `bindgen MODULE FOLDER` does what `wasm-bindgen --target web` does, and is quicker to build.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.omit_default_module_path(false).demangle(false);
    Ok(bindgen.generate(folder)?)
}
