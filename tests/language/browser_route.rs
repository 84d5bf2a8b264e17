//! Writes batches of cases to the folder that `CLSL_BROWSER_CASES` names, if it is set.
//!
//! `tests/browser/cases.test.ts` runs them in Chromium. Each file has the code, the bytes of the
//! arguments, and for each result its place, Lisp's value and the tolerance.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use clsl_core::glsl::Glsl;
use clsl_core::ir::Scalar;
use clsl_core::runtime::BindingKind;
use clsl_core::types::Element;
use clsl_core::wgsl::Wgsl;
use serde_json::{Value, json};

use crate::cases::{Batch, Case, Places, Reals, Route, element, real_count, written};

fn folder() -> Option<PathBuf> {
    std::env::var_os("CLSL_BROWSER_CASES").map(PathBuf::from)
}

/// Leaves a compute shader for WebGPU. Its results are in the buffer that has the arguments.
pub fn leave_wgsl(wgsl: &Wgsl, batch: &Batch, cases: &[Case], expected: &[Vec<Reals>]) {
    // The browser's device has no optional features.
    let Some(folder) = folder().filter(|_| wgsl.features.is_empty()) else { return };
    let buffers = wgsl.bindings.iter().map(|binding| {
        let bytes = match binding.kind {
            BindingKind::Zero => &[0; 16],
            BindingKind::Tables => clsl::bytemuck::cast_slice(&wgsl.tables),
            _ => &batch.given[..],
        };
        json!({
            "group": binding.group.index(),
            "binding": binding.number,
            "kind": match binding.kind {
                BindingKind::Zero => "uniform",
                BindingKind::StorageBuffer(access) if access.writes() => "storage",
                _ => "read-only-storage",
            },
            "bytes": BASE64_STANDARD.encode(bytes),
        })
    });
    let job = json!({
        "api": "webgpu",
        "text": wgsl.text,
        "buffers": Vec::from_iter(buffers),
        "workgroups": batch.workgroups[0],
    });
    leave(folder, job, checks(Route::Wgpu, cases, &batch.results, expected));
}

/// Leaves a program of `fragment_route` for WebGL2, whose results are a picture of `size`.
pub fn leave_glsl(
    glsl: &Glsl,
    (block, size): (&[u8], [u32; 2]),
    results: &Places,
    cases: &[Case],
    expected: &[Vec<Reals>],
) {
    let Some(folder) = folder() else { return };
    let (mut results, mut places, mut first) = (results.iter(), Places::new(), 0);
    for case in cases {
        let mut column = first;
        for row in 0..size[1] as usize {
            column = first;
            for scalars in results.by_ref().take(case.results.len()) {
                let pixels = row * size[0] as usize + column..;
                places.push(scalars.iter().zip(pixels).map(|(it, at)| (4 * at, it.1)).collect());
                column += scalars.len();
            }
        }
        first = column;
    }
    let job = json!({
        "api": "webgl2",
        "texts": glsl.texts,
        "block": BASE64_STANDARD.encode(block),
        "size": size,
    });
    leave(folder, job, checks(Route::Gles30, cases, &places, expected));
}

fn checks(route: Route, cases: &[Case], places: &Places, expected: &[Vec<Reals>]) -> Value {
    let mut places = places.iter();
    let all = cases.iter().zip(expected).map(|(case, expected)| {
        let calls = case.calls.iter().zip(expected).map(|(arguments, expected)| {
            let (mut expected, mut reals) = (expected.iter(), Vec::new());
            for (&ty, scalars) in case.results.iter().zip(&mut places) {
                for (at, &wanted) in expected.by_ref().take(real_count(ty)).enumerate() {
                    let allowed = match element(ty) < Element::Float {
                        true => 0.0,
                        false => (case.tolerance)(route, element(ty), arguments, wanted),
                    };
                    // A float pair is the sum of two.
                    let parts = scalars[at..].iter().step_by(real_count(ty));
                    let offsets = Vec::from_iter(parts.map(|it| it.0));
                    // JSON has no infinities or NaNs.
                    let numbers = [wanted, allowed].map(|it| format!("{it:?}"));
                    reals.push(json!([view(scalars[at].1), offsets, numbers[0], numbers[1]]));
                }
            }
            json!({ "arguments": format!("{arguments:?}"), "reals": reals })
        });
        let types = Vec::from_iter(case.parameters.iter().map(|&ty| written(ty))).join(" ");
        json!({ "body": case.body, "types": types, "calls": Vec::from_iter(calls) })
    });
    all.collect()
}

/// The end of the name of the method of JavaScript's `DataView` that reads a `scalar`.
fn view(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Float => "Float32",
        Scalar::Int => "Int32",
        _ => "Uint32",
    }
}

fn leave(folder: PathBuf, mut job: Value, cases: Value) {
    job["test"] = std::thread::current().name().into();
    job["cases"] = cases;
    let (text, mut hasher) = (job.to_string(), DefaultHasher::new());
    text.hash(&mut hasher);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(format!("{:016x}.json", hasher.finish())), text).unwrap();
}
