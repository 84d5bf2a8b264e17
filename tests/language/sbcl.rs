//! Asks SBCL. Where there is no SBCL, as on a machine lent only for its GPU, `CLSL_SBCL_ANSWERS`
//! names a folder in which a run with SBCL has left its answers.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use crate::spirv_tools;

/// What SBCL prints as it runs `script`, a line at a time.
pub fn run(script: &str) -> Vec<String> {
    let mut hasher = DefaultHasher::new();
    script.hash(&mut hasher);
    let kept = std::env::var_os("CLSL_SBCL_ANSWERS")
        .map(|folder| PathBuf::from(folder).join(format!("{:016x}", hasher.finish())));
    let output = kept.as_ref().and_then(|path| std::fs::read(path).ok()).unwrap_or_else(|| {
        spirv_tools::run("sbcl", &["--script"], script.as_bytes())
            .unwrap_or_else(|complaint| panic!("SBCL: {complaint:.3000}"))
    });
    kept.into_iter().for_each(|path| std::fs::write(path, &output).unwrap());
    String::from_utf8(output).unwrap().lines().map(String::from).collect()
}
