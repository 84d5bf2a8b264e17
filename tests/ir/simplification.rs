//! Common subexpressions, dead code, and the variables that SPIR-V holds as values.

use clsl_core::ir::{self, Module, Op};
use clsl_core::passes::{merge_common_subexpressions, remove_dead_code};

use crate::fixtures::{bytes, compute, module, numbers, stage, words};
use crate::spirv_tools::disassemble;
use crate::vulkan::{self, Binding, Resource};

const BUFFERS: &str = "(:struct ints (all (:array :int 8))) (:struct gain (by :int))
     (:global data :storage ints :group 0 :binding 0) (:global block :uniform gain :group 0 :binding 1)";

fn simplified(text: &str) -> Module {
    let mut module = module(text);
    merge_common_subexpressions(&mut module);
    remove_dead_code(&mut module);
    ir::verify(&module).unwrap_or_else(|error| panic!("{error}\n{module}"));
    module
}

fn count(module: &Module, op: Op) -> usize {
    let instructions = module.functions.items().iter().flat_map(|it| it.statements());
    instructions.filter(|(_, it)| it.op == op).count()
}

/// A shader whose `body` has `n`, a number from the buffer, and `p`, which points to it.
fn with_n(body: &str) -> String {
    compute(BUFFERS, &format!("(p (:access data (:int 0) (:int 0))) (n (:load p)) {body}"))
}

/// What `data` holds after a run on the device, if it starts with `first` and then zeros.
fn run(module: &Module, first: i32) -> Vec<i32> {
    let mut bindings = [
        Binding::new(0, 0, Resource::Storage(bytes(&[first, 0, 0, 0, 0, 0, 0, 0]))),
        Binding::new(0, 1, Resource::Uniform(bytes(&[5, 0, 0, 0]))),
    ];
    vulkan::dispatch(&words(module), [1; 3], &mut bindings);
    numbers(bindings[0].bytes())
}

#[test]
fn a_value_is_computed_once_where_the_first_is_in_scope() {
    let module = simplified(&with_n(
        "(%1 (:multiply n n)) (%2 (:less n (:int 4)))
         (:if %2 (:then (%3 (:multiply n n)) (%4 (:negate %3)) (:store p %4) (:exit-if))
                 (:else (%5 (:negate %1)) (%6 (:add %5 n)) (:store p %6) (:exit-if)))
         (%7 (:negate %1)) (%8 (:access data (:int 0) (:int 1))) (:store %8 %7)",
    ));
    assert_eq!([Op::Multiply, Op::Negate].map(|op| count(&module, op)), [1, 3], "{module}");
    assert_eq!([&run(&module, 3)[..2], &run(&module, 5)[..2]], [[-9, -9], [-20, -25]]);
}

#[test]
fn a_uniform_is_read_once_but_a_buffer_each_time() {
    let module = simplified(&with_n(
        "(%1 (:access block (:int 0))) (%2 (:load %1)) (%3 (:add n %2)) (:store p %3)
         (%4 (:access block (:int 0))) (%5 (:load %4)) (%6 (:load p)) (%7 (:add %6 %5)) (:store p %7)",
    ));
    assert_eq!([Op::Load, Op::Access].map(|op| count(&module, op)), [3, 2], "{module}");
    assert_eq!(run(&module, 1)[0], 11);
}

#[test]
fn values_that_differ_in_any_way_stay_apart() {
    let module = simplified(&stage(
        ":fragment",
        "(:global given :input :vec2 :location 0) (:global out :output :vec4 :location 0)",
        "(%1 (:load given)) (%2 (:extract %1 0)) (%3 (:extract %1 1))
         (%4 (:subtract %2 %3)) (%5 (:subtract %3 %2)) (%6 (:subtract %2 %3) :exact t)
         (gap (:subtract %2 %3)) (%7 (:construct :vec4 %4 %5 %6 gap))
         (%8 (:dfdx %7)) (%9 (:dfdx %7)) (%10 (:add %8 %9)) (:store out %10)",
    ));
    assert_eq!([Op::Extract, Op::Subtract, Op::Dfdx].map(|op| count(&module, op)), [2, 4, 2]);
}

#[test]
fn what_nothing_uses_goes_unless_it_reads_a_resource_or_writes() {
    let module = simplified(&with_n(
        "(%1 (:multiply n n)) (%2 (:negate %1)) (%3 (:var :int)) (%4 (:load %3))
         (%5 (:access block (:int 0))) (%6 (:load %5)) (%7 (:atomic-add p (:int 2)))",
    ));
    let ops = [Op::Multiply, Op::Negate, Op::Var, Op::Load, Op::AtomicAdd];
    assert_eq!(ops.map(|op| count(&module, op)), [0, 0, 0, 2, 1], "{module}");
    assert_eq!(run(&module, 1)[0], 3);
}

#[test]
fn a_loop_s_variables_are_values_in_spirv_and_its_test_is_in_its_header() {
    let module = module(&with_n(
        "(i (:var :int)) (sum (:var :int)) (:store i (:int 0)) (:store sum (:int 0))
         (:loop (:body (%1 (:load i)) (%2 (:less %1 n))
                       (:if %2 (:then (:exit-if)) (:else (:exit-loop)))
                       (%3 (:load sum)) (%4 (:add %3 %1)) (:store sum %4) (:continue))
                (:continuing (%5 (:load i)) (%6 (:add %5 (:int 1))) (:store i %6) (:next-iteration)))
         (%7 (:load sum)) (:store p %7)",
    ));
    let text = disassemble(&words(&module));
    let counts = ["OpPhi", "OpTypePointer Function", "OpSelectionMerge"];
    assert_eq!(counts.map(|it| text.matches(it).count()), [2, 0, 0], "{text}");
    assert_eq!([0, 1, 5].map(|n| run(&module, n)[0]), [0, 0, 10]);
}

/// NVIDIA's driver crashes on an `OpPhi` in a loop's header that has one value twice.
#[test]
fn a_loop_s_header_joins_no_value_with_itself() {
    let adding = "(%1 (:load v)) (%2 (:add %1 n)) (:store v %2)";
    let loops = [
        format!("(:body {adding} (:exit-loop)) (:continuing (:next-iteration))"),
        format!(
            "(:body {adding} (%3 (:less n (:int 9)))
                    (:if %3 (:then (:exit-loop)) (:else (:exit-if))) (:continue))
             (:continuing (:return))"
        ),
        format!(
            "(:body {adding} (%3 (:less n (:int 9)))
                    (:if %3 (:then (:exit-loop)) (:else (:exit-if))) (:store v n) (:continue))
             (:continuing (:next-iteration))"
        ),
    ];
    for blocks in loops {
        let module = module(&with_n(&format!(
            "(v (:var :int)) (:store v n) (:loop {blocks}) (%4 (:load v)) (:store p %4)"
        )));
        let text = disassemble(&words(&module));
        assert!(!text.contains("OpPhi") && !text.contains("OpTypePointer Function"), "{text}");
        assert_eq!(run(&module, 4)[0], 8);
    }
}

#[test]
fn a_variable_may_hold_a_constant_that_is_no_index() {
    let module = module(&with_n(
        "(i (:var :int)) (:store i (:int -1)) (%1 (:less n (:int 0)))
         (:if %1 (:then (%2 (:load i)) (%3 (:access data (:int 0) %2)) (:store %3 n) (:exit-if))
                 (:else (:store p (:int 7)) (:exit-if)))",
    ));
    assert_eq!(run(&module, 1)[0], 7);
}

#[test]
fn many_variables_and_exits_take_words_in_proportion() {
    let length = |count: usize| {
        let each = |text: &dyn Fn(usize) -> String| (0..count).map(text).collect::<String>();
        let declarations = each(&|k| format!("(v{k} (:var :int)) (:store v{k} n)"));
        let steps = each(&|k| {
            format!(
                "(a{k} (:load p)) (:store v{k} a{k}) (b{k} (:less a{k} (:int {k})))
                 (:if b{k} (:then (:exit-loop)) (:else (:exit-if)))"
            )
        });
        let uses = each(&|k| format!("(c{k} (:load v{k})) (:store p c{k})"));
        let body = format!("(:loop (:body {steps} (:continue)) (:continuing (:next-iteration)))");
        clsl_core::spirv::translate(&module(&with_n(&format!("{declarations} {body} {uses}"))))
            .unwrap()
            .words
            .len()
    };
    assert!(length(400) < 11 * length(40));
}
