//! Names that a target would spell alike, or has for its own. Each must stay a thing of its own.

use clsl_core::types::Ty;

use crate::cases::{Case, exactly};
use crate::vulkan::{self, Binding, Resource};
use crate::{Random, compile, generation, spirv_tools, webgpu};

const STEMS: &[&str] = &[
    "sum",
    "σ",
    "größe",
    "数",
    "t1",
    "out",
    "main",
    "compute",
    "var",
    "fn",
    "array",
    "i32",
    "bitcast",
    "select",
    "immediate",
    "workgroup",
    "storage",
    "held",
    "returned",
    "constant-tables",
    "gl-position",
    "texture-2d",
    "kernel",
    "half",
    "--",
    "1st",
];

/// `count` different names, most of which differ only in their marks.
fn names(random: &mut Random, count: usize) -> Vec<String> {
    let (stems, mut names) = ([(); 3].map(|()| random.pick(STEMS)), Vec::new());
    while names.len() < count {
        let before = random.pick(&["", "", "", "*", "+", "%", "_", "__"]);
        let after = random.pick(&["", "", "+", "-", "*", "!", "?", "_", "-2", "_2", "2", "′", "é"]);
        let name = format!("{before}{}{after}", random.pick(&stems));
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

#[test]
fn functions_variables_tables_and_slots_keep_their_own_values() {
    let (mut random, count) = generation(0, 10);
    for _ in 0..count {
        let all = names(&mut random, 16);
        let [functions, variables, tables, slots] = [0, 4, 8, 12].map(|at| &all[at..at + 4]);
        let each = |names: &[String], text: &str| {
            let one = |(n, name): (usize, &String)| {
                text.replace('#', &(n + 2).to_string()).replace('@', name)
            };
            names.iter().enumerate().map(one).collect::<String>()
        };
        let definitions = each(functions, "(define-function @ ((n :int)) (* n #))")
            + &each(tables, "(define-constant @ (vector # 1# 2#))")
            + &format!("(define-struct box {})", each(slots, "(@ :int)"));
        let body = format!(
            "(let ({} (all (make-box {}))) (dotimes (i a) {}) (values (+ {}) (+ {}) (+ {}) (+ \
             {})))",
            each(variables, "(@ #)"),
            each(slots, " :@ (+ a #)"),
            each(variables, "(incf @ #)"),
            each(functions, "(* # (@ a))"),
            each(variables, "(* # @)"),
            each(tables, "(* # (aref @ a))"),
            each(slots, "(* # (box-@ all))"),
        );
        let (parameters, results) = (vec![Ty::INT], vec![Ty::INT; 4]);
        let calls = [0.0, 1.0, 2.0].map(|a| vec![vec![a]]).into();
        let case = Case { body, parameters, results, calls, tolerance: exactly() };
        crate::routes::check_against_lisp(&definitions, &[case], 1);
    }
}

#[test]
fn shared_variables_and_buffers_keep_their_own_values() {
    let (mut random, count) = generation(1, 10);
    for _ in 0..count {
        let all = names(&mut random, 8);
        let (buffers, shared) = all.split_at(4);
        let each = |text: &str| {
            let one = |n: usize| {
                text.replace('#', &(n + 1).to_string())
                    .replace('B', &buffers[n])
                    .replace('S', &shared[n])
            };
            (0..4).map(one).collect::<String>()
        };
        let source = format!(
            "(define-shader s (:compute :workgroup-size (1)) (&uniform {} &shared {}) {} (barrier) \
             {})
             (define-program p :compute s :targets (:vulkan :wgpu))",
            each("(B :int :storage :read-write)"),
            each("(S :int)"),
            each("(setf S #)"),
            each("(setf B S)"),
        );
        let code = compile(&source).programs.remove(0).code.unwrap();
        spirv_tools::assert_valid(code.spirv()[0]);
        let (words, wgsl) = (code.spirv()[0], code.wgsl().unwrap().unwrap());
        for is_vulkan in [true, false] {
            let mut bindings =
                [1, 2, 3, 4].map(|n| Binding::new(1, n, Resource::Storage(vec![0; 4])));
            match is_vulkan {
                true => vulkan::dispatch(words, [1; 3], &mut bindings),
                false => webgpu::dispatch(wgsl, [1; 3], &mut bindings),
            }
            assert_eq!(bindings.map(|it| it.bytes()[0]), [1, 2, 3, 4], "{source}");
        }
    }
}
