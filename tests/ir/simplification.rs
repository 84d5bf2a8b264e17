//! Common subexpressions, dead code, and what SPIR-V leaves out.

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
fn a_loop_s_test_for_leaving_needs_no_selection() {
    let module = module(&with_n(
        "(i (:var :int)) (sum (:var :int)) (:store i (:int 0)) (:store sum (:int 0))
         (:loop (:body (%1 (:load i)) (%2 (:less %1 n))
                       (:if %2 (:then (:exit-if)) (:else (:exit-loop)))
                       (%3 (:load sum)) (%4 (:add %3 %1)) (:store sum %4) (:continue))
                (:continuing (%5 (:load i)) (%6 (:add %5 (:int 1))) (:store i %6) (:next-iteration)))
         (%7 (:load sum)) (:store p %7)",
    ));
    let text = disassemble(&words(&module));
    assert!(!text.contains("OpSelectionMerge"), "{text}");
    assert_eq!([0, 1, 5].map(|n| run(&module, n)[0]), [0, 0, 10]);
}

#[test]
fn a_struct_of_a_block_is_copied_only_if_it_is_used_whole() {
    let copies = |more: &str| {
        let body = format!("(%1 (:load block)) (%2 (:extract %1 0)) (:store p %2) {more}");
        let module = module(&with_n(&body));
        assert_eq!(run(&module, 0)[0], 5);
        disassemble(&words(&module)).matches("OpCopyLogical").count()
    };
    assert_eq!(["", "(v (:var gain)) (:store v %1)"].map(copies), [0, 1]);
}
