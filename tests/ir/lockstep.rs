//! The executor runs many invocations at once, and gives what running each in turn would.

use clsl_core::execute::{Error, ErrorKind, Executable, Resources};
use clsl_core::ir::meaning::{Bits, componentwise};
use clsl_core::ir::{Op, Scalar};

use crate::fixtures::{bytes, module, numbers};

/// One workgroup whose `body` has `i`, the invocation's index, and `own`, which points to its word.
fn executable(invocations: usize, body: &str) -> Executable {
    let text = format!(
        "(:module :compute (:struct words (all (:array :uint)))
           (:global data :storage words :group 0 :binding 0)
           (:global index :input :uint :built-in :local-invocation-index)
           (:function main () :void (i (:load index)) (own (:access data (:int 0) i)) {body} (:return))
           (:entry-point main :workgroup-size ({invocations} 1 1)))"
    );
    Executable::new(&module(&text)).unwrap()
}

fn run(executable: &Executable, words: &[u32]) -> (Result<(), Error>, Vec<u32>) {
    let resources = Resources::new().with_buffer(0, 0, &bytes(words));
    (executable.dispatch([1; 3], &resources), numbers(&resources.buffer(0, 0).unwrap()))
}

#[test]
fn an_invocation_sees_what_the_earlier_ones_wrote() {
    // Each counts itself in its own word, and from the 20th on in the first word too.
    let counting = executable(
        70,
        "(old (:load own)) (new (:add old (:uint 1))) (:store own new) (late (:greater i (:uint 19)))
         (:if late (:then (p (:access data (:int 0) (:int 0))) (a (:load p)) (b (:add a (:uint 1)))
                          (:store p b) (:exit-if))
                   (:else (:exit-if)))",
    );
    assert_eq!(run(&counting, &[0; 70]), (Ok(()), [vec![51], vec![1; 69]].concat()));
}

#[test]
fn an_invocation_sees_its_own_writes() {
    let doubling = executable(
        32,
        "(a (:load own)) (b (:add a a)) (:store own b) (c (:load own)) (d (:add c i)) (:store own d)",
    );
    assert_eq!(run(&doubling, &[3; 32]), (Ok(()), Vec::from_iter(6..38)));
}

#[test]
fn the_error_is_that_of_the_first_invocation_to_have_one() {
    // The 21st fails at an earlier step than the 10th does.
    let failing = executable(
        32,
        "(a (:subtract i (:uint 20))) (b (:divide (:uint 0) a)) (c (:subtract i (:uint 9)))
         (d (:divide b c)) (e (:add d (:uint 1))) (:store own e)",
    );
    let (outcome, words) = run(&failing, &[0; 32]);
    let error = outcome.unwrap_err();
    let failed = failing.module().instruction(error.site.unwrap());
    assert_eq!((error.kind, failed.name.as_deref()), (ErrorKind::Undefined, Some("d")));
    assert_eq!(words, [vec![1; 9], vec![0; 23]].concat());
}

#[test]
fn what_is_undefined_matters_only_where_an_invocation_reaches_it() {
    let body = |test| {
        format!(
            "(v (:var :uint)) (some (:greater i (:uint 0)))
             (:if some (:then (q (:divide (:uint 64) i)) (:store v q) (:exit-if)) (:else (:exit-if)))
             (:if {test} (:then (r (:load v)) (:store own r) (:exit-if)) (:else (:exit-if)))"
        )
    };
    let quotients = Vec::from_iter((0..32).map(|i| 64u32.checked_div(i).unwrap_or(0)));
    assert_eq!(run(&executable(32, &body("some")), &[0; 32]), (Ok(()), quotients));
    let (unset, _) = run(&executable(32, &body("(:bool t)")), &[0; 32]);
    assert_eq!(unset.unwrap_err().text, "v is read before anything is stored in it");
}

#[test]
fn each_invocation_has_the_whole_limit_on_steps() {
    let mut counting = executable(
        32,
        "(n (:var :uint)) (:store n (:uint 0)) (last (:load own))
         (:loop (:body (:continue))
                (:continuing (a (:load n)) (b (:add a (:uint 1))) (:store n b) (done (:equal b last))
                             (:break-if done)))
         (:store own i)",
    );
    counting.step_limit = 10_000;
    assert_eq!(run(&counting, &[500; 32]), (Ok(()), Vec::from_iter(0..32)));
    let (outcome, _) = run(&counting, &[[500; 16], [0; 16]].concat());
    assert_eq!(outcome.unwrap_err().kind, ErrorKind::Limit);
}

#[test]
fn a_whole_row_is_computed_as_each_of_its_numbers_would_be() {
    use Op::*;
    let floats =
        [0.0, -0.0, 1.5, -3.0, f32::MIN_POSITIVE, f32::INFINITY, f32::NAN].map(f32::to_bits);
    let edges = [&floats[..], &[1, 7, u32::MAX, i32::MAX as u32]].concat();
    let pairs = Vec::from_iter(edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b])));
    let arithmetic = [Add, Subtract, Multiply, Min, Max];
    let tests = [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual];
    for scalar in [Scalar::Float, Scalar::Int, Scalar::Uint] {
        let own = if scalar == Scalar::Float { &[Divide][..] } else { &[Logand, Logior, Logxor] };
        for &op in arithmetic.iter().chain(&tests).chain(own) {
            let read = |it: &str, from| match scalar {
                Scalar::Uint => format!("({it} (:load {from}))"),
                _ => format!("({it}w (:load {from})) ({it} (:bitcast {scalar} {it}w))"),
            };
            let word = match scalar {
                _ if tests.contains(&op) => "(:select r (:uint 1) (:uint 0))",
                Scalar::Uint => "(:add r (:uint 0))",
                _ => "(:bitcast :uint r)",
            };
            let body = format!(
                "(j (:add i (:uint {}))) (other (:access data (:int 0) j)) {} {}
                 (r ({op} a b)) (word {word}) (:store own word)",
                pairs.len(),
                read("a", "own"),
                read("b", "other"),
            );
            let given = [0, 1].map(|side| Vec::from_iter(pairs.iter().map(|it| it[side]))).concat();
            let (outcome, found) = run(&executable(pairs.len(), &body), &given);
            assert_eq!(outcome, Ok(()));
            for (&[a, b], found) in pairs.iter().zip(found) {
                let expected = componentwise(op, scalar).unwrap()(a.into(), b.into(), 0).unwrap();
                let is_nan =
                    |bits: Bits| scalar == Scalar::Float && f32::from_bits(bits as u32).is_nan();
                assert!(
                    expected == Bits::from(found) || is_nan(expected) && is_nan(found.into()),
                    "{op} of the {scalar}s {a:#x} and {b:#x} is {expected:#x}, not {found:#x}"
                );
            }
        }
    }
}
