//! A copy of the shaders for one test to edit, with programs that take it for their source.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clsl::origin::{Origin, Part};
use clsl::{Program, Reloaded, Reloader};

const FOLDER: &str = "tests/rust/reloading";
const FILES: [&str; 4] =
    ["game.rs", "shaders/outer.clsl", "shaders/parts/inner.clsl", "shaders/scale.clsl"];

pub struct Checkout {
    root: PathBuf,
    folder: &'static str,
    rust_file: &'static str,
    pub reloader: Reloader,
}

impl Checkout {
    pub fn new(name: &str) -> Self {
        Self::of(name, FOLDER, &FILES)
    }

    /// A copy of the `files` of `folder`, the first of which is the Rust.
    pub fn of(name: &str, folder: &'static str, files: &[&'static str]) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reloading").join(name);
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        let checkout = Self { root, folder, rust_file: files[0], reloader: Reloader::new() };
        for file in files {
            let original = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(file);
            checkout.write(file, &fs::read_to_string(original).unwrap());
        }
        checkout
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(self.folder).join(file)
    }

    /// `program`, as if it had been built here.
    pub fn built<K>(&self, program: Program<K>) -> Program<K> {
        let leak = |path: &Path| &*path.display().to_string().leak();
        let origin = program.origin().unwrap();
        let parts = origin.parts.iter().map(|part| Part {
            folder: leak(&self.root),
            rust_file: part.rust_file.map(|(_, text)| (leak(&self.path(self.rust_file)), text)),
            ..*part
        });
        let parts = parts.collect::<Vec<_>>().leak();
        program.with_origin(Box::leak(Box::new(Origin { parts })))
    }

    /// The same, which the reloader now follows.
    pub fn followed<K>(&self, program: Program<K>) -> Program<K> {
        self.reloader.current(self.built(program))
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    /// Saves `file` with `old` replaced, and reloads.
    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) -> Reloaded {
        let text = self.read(file);
        assert!(text.contains(old), "{file} does not hold {old}");
        self.write(file, &text.replace(old, new));
        self.reload()
    }

    /// Waits for a recompilation that does something.
    #[track_caller]
    pub fn reload(&self) -> Reloaded {
        let start = Instant::now();
        loop {
            let reloaded = self.reloader.recompile();
            if reloaded.any_changed() || reloaded.messages().next().is_some() {
                return reloaded;
            }
            assert!(start.elapsed() < Duration::from_secs(30), "nothing was reloaded");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Waits until a change is seen, and recompiles.
    #[track_caller]
    pub fn recompile_once_stale(&self) -> Reloaded {
        let start = Instant::now();
        while !self.reloader.is_stale() {
            assert!(start.elapsed() < Duration::from_secs(30), "no change was seen");
            std::thread::sleep(Duration::from_millis(1));
        }
        self.reloader.recompile()
    }
}

/// The one message of a reload that changed nothing.
#[track_caller]
pub fn refusal(reloaded: &Reloaded) -> &str {
    match reloaded.messages().collect::<Vec<_>>()[..] {
        [only] if !reloaded.any_changed() => only,
        _ => panic!("this is not one refusal: {reloaded:#?}"),
    }
}

#[track_caller]
pub fn assert_taken<K>(reloaded: &Reloaded, program: Program<K>) {
    assert!(reloaded.changed(program) && reloaded.messages().next().is_none(), "{reloaded:#?}");
}

#[track_caller]
pub fn assert_quiet(reloaded: &Reloaded) {
    assert!(!reloaded.any_changed() && reloaded.messages().next().is_none(), "{reloaded:#?}");
}
