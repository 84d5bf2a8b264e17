//! Options for the WebAssembly linker.

fn main() {
    // The compiler has no thread of its own here, so this is all the room that its locals get.
    println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 32 << 20);
    println!("cargo::rustc-link-arg-cdylib=--compress-relocations");
}
