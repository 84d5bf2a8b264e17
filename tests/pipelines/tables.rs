//! Constant arrays that are too large for a target to write out, and arrays of push constants.

use clsl::BindingKind;
use clsl_core::ir::{Op, Space, Value};

use crate::runs::{On, Pipeline, code, program_of, storage};

#[test]
fn a_table_of_any_size_is_read_on_every_target() {
    for length in [500_u32, 1024, 4096, 70_000] {
        let pipeline = Pipeline::new(
            On::Both,
            &format!(
                "(define-struct entry (way :vec3) (odd :bool) (count :int))
                 (define-constant +sums+ (coerce (loop for i below {length} collect (* i 7)) 'vector))
                 (define-constant +entries+
                   (loop for i below 600 collect (list :way (list i 0.5 (- i)) :odd (oddp i) :count (- i)))
                   :type (:array entry 600))
                 (define-shader compute (:compute :workgroup-size (4)) (&uniform (all (:array :int) :storage :read-write))
                   (let* ((i (aref all (local-invocation-index))) (entry (aref +entries+ (mod i 600))))
                     (setf (aref all (local-invocation-index))
                           (+ (aref +sums+ i) (int (* 2 (y (entry-way entry)))) (int (z (entry-way entry)))
                              (if (entry-odd entry) 1000 (entry-count entry))))))"
            ),
        );
        let wgsl = code(&pipeline.program).wgsl.as_ref().unwrap();
        assert!(wgsl.bindings.iter().any(|it| it.kind == BindingKind::Tables), "{length}");
        let indexes = [0, 333, length as i32 - 1, length as i32];
        let expected = indexes.map(|i| {
            let (sum, entry) = (if i < length as i32 { 7 * i } else { 0 }, i % 600);
            sum + 1 - entry + if entry % 2 == 1 { 1000 } else { -entry }
        });
        for run in pipeline.dispatch([1; 3], &[storage("all", &indexes)]) {
            run.assert_holds("all", &expected);
        }
    }
}

/// VUID-RuntimeSpirv-None-04745: an index into push constants must be the same in all invocations.
#[test]
fn push_constants_are_never_indexed_by_what_is_computed() {
    for (ty, read) in [
        ("(:array :vec2 4)", "(vec4 (aref pushed (vertex-index)) 0 1)"),
        (":vec4", "(vec4 (aref pushed (vertex-index)))"),
        (":mat4", "(aref pushed (vertex-index))"),
        ("(:array :vec4 2)", "(vec4 (aref (aref pushed 1) (vertex-index)))"),
    ] {
        let program = program_of(&format!(
            "(define-shader vertex :vertex (&uniform (pushed {ty} :storage :push)) {read})"
        ));
        let module = &program.modules[0];
        let mut accesses = 0;
        for function in module.functions.items() {
            for (_, access) in function.statements().filter(|(_, it)| it.op == Op::Access) {
                if module.types.as_pointer(access.ty).is_some_and(|to| to.space == Space::Push) {
                    assert!(
                        access.operands[1..].iter().all(|it| matches!(it, Value::Constant(_))),
                        "{module}"
                    );
                    accesses += 1;
                }
            }
        }
        assert!(accesses > 0, "{module}");
    }
}
