//! Cuts a case down to what its fault needs.

use std::time::{Duration, Instant};

use crate::tree::Tree;
use crate::{Fault, Target};

/// The smallest case with a fault of the same kind that is found within `time`, and that fault.
pub fn shrink(target: Target, case: &[u8], fault: Fault, time: Duration) -> (Vec<u8>, Fault) {
    let (start, kind) = (Instant::now(), fault.kind());
    let mut best = (case.to_vec(), fault);
    let mut keeps = |smaller: Vec<u8>| {
        let fault = (start.elapsed() < time).then(|| target.check(&smaller).err()).flatten();
        fault.filter(|fault| fault.kind() == kind).map(|fault| best = (smaller, fault)).is_some()
    };
    match target {
        Target::Reader => shrink_bytes(case.to_vec(), &mut keeps),
        _ => shrink_tree(Tree::of_forms(&String::from_utf8_lossy(case)), &mut keeps),
    }
    best
}

fn shrink_bytes(mut bytes: Vec<u8>, keeps: &mut impl FnMut(Vec<u8>) -> bool) {
    for width in [256, 64, 16, 8, 4, 3, 2, 1, 2, 1] {
        for start in (0..bytes.len()).rev() {
            let Some(rest) = bytes.get(start + width..) else { continue };
            let smaller = [&bytes[..start], rest].concat();
            if keeps(smaller.clone()) {
                bytes = smaller;
            }
        }
    }
}

/// Drops each part in turn, from the outermost, or puts one of its own parts in its place.
fn shrink_tree(mut tree: Tree, keeps: &mut impl FnMut(Vec<u8>) -> bool) {
    let mut next = 0;
    while let Some(path) = tree.paths().get(next) {
        let stand_ins = tree.at(path).items().iter().skip(1).cloned().map(Some);
        let smaller = [None].into_iter().chain(stand_ins).find_map(|stand_in| {
            let mut smaller = tree.clone();
            let (items, index) = smaller.around(path);
            items.splice(index..=index, stand_in);
            keeps(smaller.forms_text().into()).then_some(smaller)
        });
        match smaller {
            Some(smaller) => tree = smaller,
            None => next += 1,
        }
    }
}
