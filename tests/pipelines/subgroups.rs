//! Subgroups. A device splits a workgroup as it likes, so each invocation says where it is, and
//! what it should have got is worked out from that.

use clsl::{Feature, WgpuFeature};
use clsl_core::execute::{Executable, Resources};

use crate::runs::{On, Pipeline, Run, code, compilation, program_of, storage};

const INVOCATIONS: usize = 64;

/// The invocations that take part, in order: each one's number in the subgroup, and its `n`.
type Team = [(i64, i64)];

/// A form of `n`, and what it gives the invocation at a position of its team.
type Case = (&'static str, fn(&Team, usize) -> i64);

fn values(team: &Team) -> impl Iterator<Item = i64> {
    team.iter().map(|member| member.1)
}

fn of(team: &Team, number: i64) -> i64 {
    team.iter().find(|member| member.0 == number).map_or(0, |member| member.1)
}

fn product(team: &Team) -> i64 {
    values(team).fold(1, i64::wrapping_mul)
}

fn ballot(team: &Team, word: i64) -> i64 {
    team.iter().filter(|it| it.1 > 0 && it.0 / 32 == word).map(|it| 1 << (it.0 % 32)).sum()
}

const CASES: [Case; 32] = [
    ("(if (subgroup-first-p) 1 0)", |_, me| (me == 0).into()),
    ("(if (subgroup-every (> n -9)) 1 0)", |team, _| values(team).all(|n| n > -9).into()),
    ("(if (subgroup-some (= n 7)) 1 0)", |team, _| values(team).any(|n| n == 7).into()),
    ("(x (subgroup-ballot (plusp n)))", |team, _| ballot(team, 0)),
    ("(y (subgroup-ballot (plusp n)))", |team, _| ballot(team, 1)),
    ("(subgroup-broadcast n)", |team, _| team[0].1),
    ("(subgroup-broadcast n 2)", |team, _| of(team, 2)),
    ("(subgroup-broadcast n (1+ (subgroup-invocation-id)))", |team, _| of(team, team[0].0 + 1)),
    ("(subgroup-shuffle n (logxor (subgroup-invocation-id) 1))", |team, me| {
        of(team, team[me].0 ^ 1)
    }),
    ("(y (subgroup-shuffle (vec2 0 (float n)) n))", |team, me| of(team, team[me].1)),
    ("(subgroup-shuffle n 129)", |_, _| 0),
    ("(quad-swap-horizontal n)", |team, me| of(team, team[me].0 ^ 1)),
    ("(quad-swap-vertical (float n))", |team, me| of(team, team[me].0 ^ 2)),
    ("(y (quad-swap-diagonal (ivec2 0 n)))", |team, me| of(team, team[me].0 ^ 3)),
    ("(quad-broadcast n 2)", |team, me| of(team, team[me].0 & !3 | 2)),
    ("(quad-broadcast n (mod n 4))", |team, me| of(team, team[me].0 & !3 | team[me].1 & 3)),
    ("(quad-broadcast n (+ 4 (abs n)))", |_, _| 0),
    ("(subgroup-sum n)", |team, _| values(team).sum()),
    ("(z (subgroup-sum (vec3 1 2 (float n))))", |team, _| values(team).sum()),
    ("(subgroup-product n)", |team, _| product(team)),
    ("(subgroup-min n)", |team, _| values(team).min().unwrap()),
    ("(subgroup-min (uint n))", |team, _| values(team).map(|n| n as u32).min().unwrap().into()),
    ("(subgroup-max n)", |team, _| values(team).max().unwrap()),
    ("(subgroup-max (float n))", |team, _| values(team).max().unwrap()),
    ("(subgroup-logand (logior n 4))", |team, _| values(team).fold(-1, |all, n| all & (n | 4))),
    ("(subgroup-logior (abs n))", |team, _| values(team).fold(0, |all, n| all | n.abs())),
    ("(subgroup-logxor n)", |team, _| values(team).fold(0, |all, n| all ^ n)),
    ("(subgroup-inclusive-sum n)", |team, me| values(&team[..=me]).sum()),
    ("(subgroup-exclusive-sum (float n))", |team, me| values(&team[..me]).sum()),
    ("(subgroup-inclusive-product n)", |team, me| product(&team[..=me])),
    ("(subgroup-exclusive-product n)", |team, me| product(&team[..me])),
    ("(subgroup-exclusive-product (float (signum n)))", |team, me| {
        values(&team[..me]).map(i64::signum).product()
    }),
];

/// Runs each case where `test` holds of `n`, on each target and on the executor in three sizes.
fn assert_cases(test: &str, takes_part: fn(i64) -> bool) {
    let forms: String = CASES.iter().map(|case| format!("(int {})\n", case.0)).collect();
    let shaders = format!(
        "(define-shader compute (:compute :workgroup-size ({INVOCATIONS}))
             (&uniform (numbers (:array :int) :storage :read) (places (:array :uvec4) :storage \
               :read-write)
                       (seen (:array (:array :int {})) :storage :read-write))
           (declare (subgroup-uniformity :off))
           (let* ((me (local-invocation-index)) (n (aref numbers me)))
             (setf (aref places me) (uvec4 (subgroup-id) (subgroup-invocation-id) (subgroup-size) \
               (subgroup-count)))
             (when {test} (setf (aref seen me) (vector {forms})))))",
        CASES.len()
    );
    let numbers: Vec<i32> =
        (0..INVOCATIONS as i32).map(|it| (it * it * 7 + it * 4) % 19 - 9).collect();
    let given = [
        storage("numbers", &numbers),
        storage("places", &[[0u32; 4]; INVOCATIONS]),
        storage("seen", &[[0; CASES.len()]; INVOCATIONS]),
    ];
    let check = |run: &Run| {
        let (places, seen) =
            (run.read::<[u32; 4]>("places"), run.read::<[i32; CASES.len()]>("seen"));
        let groups = places.iter().map(|place| place[0] + 1).max().unwrap();
        assert!(
            places.iter().all(|it| it[1] < it[2] && it[3] == groups),
            "{places:?} {}",
            run.what
        );
        for me in (0..INVOCATIONS).filter(|&me| takes_part(numbers[me].into())) {
            let members =
                places.iter().zip(&numbers).filter(|(place, _)| place[0] == places[me][0]);
            let mut team =
                Vec::from_iter(members.map(|(place, &n)| (i64::from(place[1]), i64::from(n))));
            team.retain(|member| takes_part(member.1));
            team.sort();
            let position = team.iter().position(|member| member.0 == places[me][1].into()).unwrap();
            for ((form, meaning), found) in CASES.iter().zip(seen[me]) {
                assert_eq!(
                    found,
                    meaning(&team, position) as i32,
                    "{form} at {position} of {team:?} {}",
                    run.what
                );
            }
        }
    };
    let pipeline = Pipeline::new(On::Both, &shaders);
    pipeline.dispatch([1; 3], &given).iter().for_each(check);
    for size in [4, 128] {
        let run = pipeline.execute(&given, |executable, resources| {
            let mut executable = executable.clone();
            executable.subgroup_size = size;
            executable.dispatch([1; 3], resources).unwrap();
        });
        assert_eq!(
            run.read::<[u32; 4]>("places")[5],
            [5 / size, 5 % size, size, 64u32.div_ceil(size)]
        );
        check(&run);
    }
}

#[test]
fn each_operation_combines_the_values_of_a_subgroup() {
    assert_cases("(< n 1000)", |_| true);
}

#[test]
fn in_a_branch_those_that_take_it_take_part() {
    assert_cases("(/= 0 (mod n 3))", |n| n % 3 != 0);
}

#[test]
fn on_the_executor_a_subgroup_is_together_again_after_a_loop_and_at_a_barrier() {
    let program = program_of(
        "(define-function company () (declare (subgroup-uniformity :off)) (subgroup-sum (uint 1)))
         (define-shader compute (:compute :workgroup-size (8))
             (&uniform (seen (:array :uvec2) :storage :read-write) &shared (total :uint))
           (let ((me (local-invocation-index)) (met (uint 0)))
             (dotimes (round (* 20 (subgroup-invocation-id))) (incf met (company)))
             (when (= (subgroup-id) 1) (atomic-incf total (company)))
             (barrier)
             (setf (aref seen me) (uvec2 met (+ total (company))))))",
    );
    let mut executable = Executable::new(&program.modules[0]).unwrap();
    executable.subgroup_size = 4;
    let resources = Resources::new().with_buffer(1, 1, &[0; 64]);
    executable.dispatch([1; 3], &resources).unwrap();
    let expected = [0, 60, 100, 120, 0, 60, 100, 120].map(|met| [met, 20]);
    assert_eq!(crate::runs::values::<[u32; 2]>(&resources.buffer(1, 1).unwrap()), expected);
}

#[test]
fn a_workgroup_of_three_dimensions_keeps_its_ids_beside_a_subgroups() {
    let pipeline = Pipeline::new(
        On::Both,
        "(define-function along ((axis :uint)) (aref (global-invocation-id) axis))
         (define-shader compute (:compute :workgroup-size (4 3 2))
             (&uniform (seen (:array (:array :uvec4 2)) :storage :read-write))
           (let ((me (+ (along 0) (* 8 (+ (along 1) (* 6 (along 2)))))))
             (setf (aref seen me)
                   (vector (uvec4 (local-invocation-id) (local-invocation-index))
                           (uvec4 (workgroup-size) (if (< (subgroup-invocation-id) \
                             (subgroup-size)) 1 0))))))",
    );
    let expected = (0..192).map(|me| {
        let [x, y, z] = [me % 4, me / 8 % 3, me / 48 % 2];
        [[x, y, z, x + 4 * y + 12 * z], [4, 3, 2, 1]]
    });
    let expected: Vec<_> = expected.collect();
    for run in pipeline.dispatch([2; 3], &[storage("seen", &[[0u32; 8]; 192])]) {
        assert_eq!(run.read::<[[u32; 4]; 2]>("seen"), expected, "{}", run.what);
    }
}

#[test]
fn the_fragments_of_a_subgroup_agree() {
    let pipeline = Pipeline::new(
        On::Both,
        "(define-shader fragment :fragment ()
           (let ((across (x (fragment-coord))))
             (vec4 (subgroup-max across) (subgroup-min across) across
                   (if (< (subgroup-invocation-id) (subgroup-size)) 1 0))))",
    );
    let code = code(&pipeline.program);
    assert_eq!(code.features(), [Feature::SubgroupArithmetic, Feature::FragmentSubgroups]);
    assert_eq!(code.wgsl().unwrap().unwrap().features, [WgpuFeature::Subgroup]);
    for run in pipeline.draw([4, 4], &[], |_| ()) {
        let texels = run.target::<[f32; 4]>(0);
        assert!(texels.iter().any(|[most, least, ..]| least < most), "{}", run.what);
        for [most, least, own, is_numbered] in texels {
            assert!(least <= own && own <= most && is_numbered == 1.0, "{}", run.what);
        }
    }
}

#[test]
fn the_analysis_knows_what_a_subgroup_and_a_workgroup_agree_on() {
    let accepts = |body: &str| {
        let text = format!(
            "(define-function total ((n :uint)) (subgroup-sum n))
             (define-shader s (:compute :workgroup-size (8)) (&shared (flags (:array :uint 8)))
               (let ((me (local-invocation-index))) (declare (ignorable me)) {body}))"
        );
        let diagnostics = compilation(&text).diagnostics;
        assert!(diagnostics.iter().all(|it| it.kind.name() == "uniformity"), "{diagnostics:?}");
        diagnostics.is_empty()
    };
    // Each test, and whether it is the same over a subgroup and over a workgroup.
    let tests = [
        ("(plusp me)", false, false),
        ("(plusp (subgroup-invocation-id))", false, false),
        ("(subgroup-first-p)", false, false),
        ("(plusp (quad-broadcast me 0))", false, false),
        ("(plusp (subgroup-inclusive-sum me))", false, false),
        ("(plusp (subgroup-shuffle me me))", false, false),
        ("(plusp (atomic-load (aref flags 0)))", false, false),
        ("(subgroup-some (plusp me))", true, false),
        ("(plusp (total me))", true, false),
        ("(plusp (subgroup-broadcast me 1))", true, false),
        ("(plusp (subgroup-id))", true, false),
        ("(> (subgroup-size) (subgroup-count))", true, true),
        ("(plusp (workgroup-uniform-load (aref flags (x (workgroup-id)))))", true, true),
    ];
    for (test, over_subgroup, over_workgroup) in tests {
        assert_eq!(accepts(&format!("(when {test} (total me))")), over_subgroup, "{test}");
        assert_eq!(accepts(&format!("(when {test} (barrier))")), over_workgroup, "{test}");
    }
    assert!(!accepts("(and (plusp me) (subgroup-some t))"));
    assert!(!accepts("(workgroup-uniform-load (aref flags (logand me 7)))"));
    assert!(!accepts("(when (plusp me) (workgroup-uniform-load (aref flags 0)))"));
}
