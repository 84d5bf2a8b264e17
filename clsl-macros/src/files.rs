//! Reads the files that `include` forms name, and tells Cargo of them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clsl_core::limits::SOURCE_BYTES;
use clsl_core::source::{Loader, Source};
use proc_macro2::TokenStream;
use quote::quote;

pub struct Files {
    /// The folder of the crate's manifest.
    root: PathBuf,
    /// The whole path of each file that was read, by its source's name.
    read: BTreeMap<String, PathBuf>,
}

impl Files {
    pub fn of_this_crate() -> Self {
        let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(".".into()));
        Self { root: root.canonicalize().unwrap_or(root), read: BTreeMap::new() }
    }

    /// Items that make rustc list the files as inputs, so that an edit to one rebuilds the crate.
    pub fn dependencies(&self) -> TokenStream {
        let paths = self.read.values().filter_map(|path| path.to_str());
        quote! { #(const _: &[u8] = ::core::include_bytes!(#paths);)* }
    }
}

impl Loader for Files {
    fn load(&mut self, path: &str, includer: &Source) -> Result<Source, String> {
        let file = includer.included_at.and_then(|_| self.read.get(&includer.name));
        let folder = file.and_then(|file| file.parent()).unwrap_or(&self.root);
        let hint =
            if file.is_some() { "." } else { ". Paths start from the folder of Cargo.toml." };
        let path = folder.join(path).canonicalize().map_err(|error| format!("{error}{hint}"))?;
        // Relative, so that what is built does not depend on where.
        let name = path.strip_prefix(&self.root).unwrap_or(&path).display().to_string();
        let text = read(&path)?;
        self.read.insert(name.clone(), path);
        Ok(Source::new(name, text))
    }
}

fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("{error}."))?;
    Source::decode(bytes)
}
