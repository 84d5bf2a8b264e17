//! A guard is left out where the ranges of integers prove it needless, and nowhere else.
//! `forms.clsl` and the random programs hold what such code computes to Lisp.

use clsl_core::ir::{Function, Module, Op, Value};

use crate::code::count;
use crate::compile;

fn module(body: &str, safety: u8) -> Module {
    let text = format!(
        "(define-struct lamp (color :vec3) (reach :float))
         (define-shader s (:compute :workgroup-size (8 4))
             (&uniform (given :ivec2) (row (:array :int 8)) (lamps (:array lamp 4))
                       (all (:array :int) :storage :read-write) (others (:array :int) :storage \
                         :read)
                       (out :int :storage :read-write))
           (declare (optimize (safety {safety})))
           (let ((n (x given)) (u (uint (y given))) (sum 0))
             (setf out (block nil {body}))))
         (define-program p :compute s)"
    );
    compile(&text).programs.remove(0).modules.remove(0)
}

/// How many operands in `module` are results of `op`.
fn uses(module: &Module, op: Op) -> usize {
    let of_function = |function: &Function| {
        let operands = function.statements().flat_map(|(_, it)| &it.operands);
        let is_result =
            |it: &&_| matches!(it, Value::Instruction(it) if function.instructions[*it].op == op);
        operands.filter(is_result).count()
    };
    module.functions.items().iter().map(of_function).sum()
}

/// Holds each body to the number of `op`s that it has more than at `(safety 0)`.
fn check(op: Op, rows: &[(&str, usize)]) {
    for &(body, guards) in rows {
        let [safe, bare] = [1, 0].map(|safety| module(body, safety));
        assert_eq!(count(&safe, op) - count(&bare, op), guards, "{body}");
        // A guard may share the test that the body makes itself.
        assert_eq!(uses(&safe, op) > uses(&bare, op), guards > 0, "{body}");
    }
}

#[test]
fn arithmetic_keeps_an_index_in_range() {
    check(
        Op::Less,
        &[
            ("(aref row (mod n 7))", 0),
            ("(aref row (mod n 9))", 1),
            ("(aref row (rem n 7))", 1),
            ("(aref row (rem u 8))", 0),
            ("(aref row (ldb (byte 3 5) n))", 0),
            ("(aref row (ldb (byte 4 5) n))", 1),
            ("(aref row (ash u -29))", 0),
            ("(aref row (ash n -29))", 1),
            ("(aref row (1+ (* 2 (logand n 3))))", 0),
            ("(aref row (+ 2 (* 2 (logand n 3))))", 1),
            ("(aref row (max 0 (min n 7)))", 0),
            ("(aref row (min n 7))", 1),
            ("(aref row (abs (rem n 8)))", 0),
            ("(aref row (min (abs n) 7))", 1),
            ("(aref row (if (plusp n) 7 0))", 0),
            ("(aref row (x (local-invocation-id)))", 0),
            ("(aref row (+ 4 (y (local-invocation-id))))", 0),
            ("(aref row (+ 4 (x (local-invocation-id))))", 1),
            ("(aref row (floor (local-invocation-index) 4))", 0),
            ("(aref row (floor (local-invocation-index) 3))", 1),
            ("(aref row (x (global-invocation-id)))", 1),
        ],
    );
}

#[test]
fn a_test_keeps_an_index_in_range_where_it_holds() {
    check(
        Op::Less,
        &[
            ("(if (< u 8) (aref row u) 0)", 0),
            ("(if (<= u 8) (aref row u) 0)", 1),
            ("(if (<= u 7) 0 (aref row u))", 1),
            ("(if (< n 8) (aref row n) 0)", 1),
            ("(if (< -1 n 8) (aref row n) 0)", 0),
            ("(if (or (minusp n) (> n 7)) 0 (aref row n))", 0),
            ("(if (and (minusp n) (> n 7)) 0 (aref row n))", 1),
            ("(if (< u (length all)) (aref all u) 0)", 0),
            ("(if (< u (length all)) (aref others u) 0)", 1),
            ("(if (< u (length all)) (aref all (1+ u)) 0)", 1),
            ("(if (< n (int (length all))) (aref all n) 0)", 1),
            ("(when (>= u (length all)) (return 0)) (aref all u)", 0),
            ("(when (>= u (length all)) (incf sum)) (aref all u)", 1),
            ("(when (plusp n) (when (>= u 8) (return 0))) (aref row u)", 1),
            ("(when (< u 8) (incf u) (incf sum (aref row u))) sum", 1),
        ],
    );
}

#[test]
fn a_counter_keeps_an_index_in_range() {
    check(
        Op::Less,
        &[
            ("(dotimes (i (length all) sum) (incf sum (aref all i)))", 0),
            ("(dotimes (i (int (length all)) sum) (incf sum (aref all i)))", 0),
            ("(dotimes (i (length all) (aref all i)) (incf sum))", 1),
            ("(dotimes (i (min u (length all) ) sum) (incf sum (aref all i)))", 0),
            ("(dotimes (i (max u (length all)) sum) (incf sum (aref all i)))", 1),
            ("(dotimes (i (min n 8) sum) (incf sum (aref row i)))", 0),
            ("(loop for k across all sum k)", 0),
            ("(loop for k across row sum k)", 0),
            ("(loop for i from -4 to 3 sum (aref row (+ i 4)))", 0),
            ("(loop for i from -5 to 3 sum (aref row (+ i 4)))", 1),
            ("(loop for i from 7 downto 0 by 2 sum (aref row i))", 0),
            ("(loop for i from 8 downto 0 sum (aref row i))", 1),
            ("(loop for i from n below 8 sum (aref row i))", 1),
            ("(loop for i below 8 do (decf i n) sum (aref row i))", 1),
            ("(loop for i below 8 finally (return (aref row i)))", 1),
        ],
    );
}

#[test]
fn an_index_is_tested_once() {
    check(
        Op::Less,
        &[
            ("(incf (aref all n) (aref all n))", 1),
            ("(+ (aref all n) (aref others n))", 2),
            ("(when (plusp u) (incf sum (aref all n))) (aref all n)", 2),
        ],
    );
}

#[test]
fn a_divisor_or_a_shift_that_is_safe_has_no_guard() {
    check(
        Op::Select,
        &[
            ("(rem 100 n)", 1),
            ("(rem n (1+ (logand n 15)))", 0),
            ("(if (plusp n) (rem 100 n) 0)", 0),
            ("(if (minusp n) (rem 100 n) 0)", 0),
            ("(if (minusp n) (rem (y given) n) 0)", 1),
            ("(ash 1 (logand n 31))", 0),
            ("(ash 1 (logand n 32))", 1),
            ("(loop for i below 4 sum (int (ldb (byte 8 (* 8 i)) u)))", 0),
            ("(loop for i to 4 sum (int (ldb (byte 8 (* 8 i)) u)))", 1),
        ],
    );
    check(Op::Max, &[("(int (mod 100 u))", 1), ("(if (zerop u) 0 (int (mod 100 u)))", 0)]);
}

#[test]
fn a_loop_has_a_flag_and_a_test_for_wrapping_only_where_it_needs_them() {
    // Its variables are the counter, the total, and the flag if there is one.
    for (body, variables, tests) in [
        ("(loop for i below n sum i)", 2, 0),
        ("(loop for i from 1 below 100 by 7 sum i)", 2, 0),
        ("(loop for i below n by 2 sum i)", 2, 1),
        ("(loop for i below n do (incf i) sum i)", 2, 1),
        ("(loop while (plusp n) for i below n sum i)", 3, 1),
    ] {
        let module = module(body, 1);
        let found = (count(&module, Op::Var), count(&module, Op::LessEqual));
        assert_eq!(found, (variables, tests), "{body}");
    }
}

#[test]
fn a_struct_of_an_array_with_a_length_is_loaded_outside_any_branch() {
    let module = module("(let ((lamp (aref lamps n))) (int (lamp-reach lamp)))", 1);
    let main = &module.functions[module.entry_point.unwrap()];
    let outermost = main.blocks[main.body].0.iter().map(|&each| main.instructions[each].op);
    assert_eq!(outermost.filter(|&op| op == Op::Load).count(), count(&module, Op::Load));
}
