//! `clsl fmt` and `clsl completions`.

use std::fs;

use super::Folder;

const FLAT: &str = "(define-function f (x)\nx)\n";
const INDENTED: &str = "(define-function f (x)\n  x)\n";

#[test]
fn check_names_the_line_and_changes_nothing() {
    let folder = Folder::with("fmt-check", &[("a.clsl", FLAT), ("b.clsl", INDENTED)]);
    let outcome = folder.run("fmt --check a.clsl b.clsl");
    assert_eq!((outcome.code, &*folder.read("a.clsl")), (1, FLAT.as_bytes()));
    assert!(outcome.err.contains("a.clsl is not formatted, from line 2"), "{}", outcome.err);
    assert_eq!(folder.run("fmt --check b.clsl").code, 0);
}

#[test]
fn a_file_that_cannot_be_formatted_is_left_and_the_others_are_done() {
    let left =
        [("open.clsl", "(f\nx"), ("script.py", "if a:\n    b\n"), ("open.rs", "clsl! {\n(f)")];
    let folder = Folder::with("fmt-errors", &[&left[..], &[("a.clsl", FLAT)]].concat());
    fs::write(folder.0.join("latin.clsl"), b"(f\n\"\xe9\")").unwrap();
    let outcome = folder.run("fmt open.clsl script.py open.rs latin.clsl absent.clsl a.clsl");
    assert_eq!((outcome.code, &*folder.read("a.clsl")), (1, INDENTED.as_bytes()));
    for part in [
        "open.clsl:1:1",
        "script.py is left",
        "block is never closed",
        "line 2 is not UTF-8",
        "absent.clsl",
    ] {
        assert!(outcome.err.contains(part), "{part} is not in\n{}", outcome.err);
    }
    left.iter().for_each(|(name, text)| assert_eq!(folder.read(name), text.as_bytes()));
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_by_renaming_and_keeps_its_mode_and_its_symbolic_link() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    let folder = Folder::with("fmt-rename", &[("a.clsl", FLAT)]);
    let (file, link) = (folder.0.join("a.clsl"), folder.0.join("link.clsl"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let formatted = || (folder.run("fmt link.clsl").code, fs::metadata(&file).unwrap()).1;
    let (before, after, again) = (fs::metadata(&file).unwrap(), formatted(), formatted());
    assert_eq!(folder.read("a.clsl"), INDENTED.as_bytes());
    assert!(link.is_symlink() && before.ino() != after.ino() && after.ino() == again.ino());
    assert_eq!((after.mode() & 0o777, folder.list("").len()), (0o640, 2));
}

#[test]
fn completions_know_the_subcommands_and_their_options() {
    let folder = Folder::with("completions", &[("empty", "")]);
    for shell in ["bash", "zsh", "fish"] {
        let outcome = folder.run(&format!("completions {shell}"));
        assert!(outcome.code == 0 && ["lsp", "out-dir"].iter().all(|it| outcome.out.contains(it)));
    }
    let script = folder.run("completions bash").out
        + "COMP_WORDS=(clsl fmt --c) COMP_CWORD=2; _clsl clsl --c fmt; echo $COMPREPLY";
    let outcome = Folder::finish(std::process::Command::new("bash").args(["-c", &script]));
    assert_eq!(outcome.out, "--check\n");
}
