//! A game that is the same with reloading and without. For each `FILE OLD NEW` of its arguments, it
//! makes that edit and waits until its shader holds `NEW`.

use std::time::{Duration, Instant};
use std::{env, fs, thread};

clsl::clsl! {
    use materials::surfaces;

    (define-shader shine :fragment (&uniform (key lamp)) (vec4 (glow key) 0.125))
    (define-program shine :fragment shine)
}

fn main() {
    let shaders = clsl::Reloader::new();
    let holds = |text: &str| shaders.current(shine::PROGRAM).wgsl().unwrap().text.contains(text);
    assert!(holds("0.125") && !shaders.is_stale() && !shaders.recompile().any_changed());

    for [file, old, new] in env::args().skip(1).collect::<Vec<_>>().as_chunks().0 {
        assert!(!holds(new), "the shader holds {new} already");
        fs::write(file, fs::read_to_string(file).unwrap().replace(old, new)).unwrap();
        let start = Instant::now();
        loop {
            let reloaded = shaders.recompile();
            assert_eq!(reloaded.messages().next(), None);
            if reloaded.changed(shine::PROGRAM) {
                break;
            }
            assert!(start.elapsed() < Duration::from_secs(30), "the edit to {file} was missed");
            thread::sleep(Duration::from_millis(1));
        }
        assert!(holds(new), "the shader lacks {new}");
    }
}
