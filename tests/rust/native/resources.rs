//! Uniforms and storage buffers.

clsl::clsl! {
    (define-struct lamp (color :vec3) (on :bool))
    (define-struct roll (bias :int) (faces (:array :int)))
    (define-bind-group world :frame (*time* :float :value 2) (*unread* :mat4))
    (define-uniform *gain* :vec2 :value (vector 3 4) :storage :push)
    (define-specialization-constant +twice+ t)
    (define-switch +foggy+ nil)
    (define-uniform *fog* :float)
    (define-uniform *lamps* (:array lamp) :storage :read)
    (define-uniform *key* lamp :storage :read)
    (define-uniform *roll* roll :storage :read)
    (define-uniform *counts* (:array :uint) :storage :read-write)

    (define-function level ()
      (* *time* (y *gain*) (if +twice+ 2.0 1.0) (if +foggy+ *fog* 1.0)))
    (define-function light ((at :int))
      (let ((it (aref *lamps* at)))
        (values (if (lamp-on it) (lamp-color it) (lamp-color *key*)) (length *lamps*))))
    (define-function face ((at :uint))
      (values (+ (roll-bias *roll*) (aref (roll-faces *roll*) at)) (length (roll-faces *roll*))))
    (define-function tally ((at :int)) (incf (aref *counts* at)))
    (define-function peek ((at :int)) (aref *counts* at))
    (define-function reckless ((at :int) (by :int))
      (declare (optimize (safety 0)))
      (let ((row (vector 1 2 3)))
        (setf (aref row at) (ash (truncate at by) at) (aref *counts* at) (uint (mod at by)))
        (+ (aref row by) (int (aref *counts* by)))))
    (declaim (native level light face tally peek reckless))
}

#[test]
fn the_resources_have_a_field_for_each_uniform_in_use() {
    let defaults = native::level::Resources::default();
    assert_eq!(native::level(&defaults), 16.0);
    let given = native::level::Resources { time: 0.5, gain: [0.0, 6.0], twice: false };
    assert_eq!(native::level(&given), 3.0);
}

#[test]
fn buffers_are_borrowed_and_read_zero_out_of_range() {
    let lamps = [Lamp { color: [1.0; 3], on: true }, Lamp { color: [2.0; 3], on: false }];
    let resources =
        native::light::Resources { lamps: &lamps, key: &Lamp { color: [7.0; 3], on: false } };
    let found = [0, 1, 2, -1].map(|at| native::light(at, &resources));
    assert_eq!(found, [1.0, 7.0, 7.0, 7.0].map(|it| ([it; 3], 2)));

    let resources = native::face::Resources { roll: (&Roll { bias: 10 }, &[4, 5, 6]) };
    assert_eq!([2, 3].map(|at| native::face(at, &resources)), [(16, 3), (10, 3)]);
    assert_eq!(native::peek(0, &Default::default()), 0);
}

#[test]
fn a_buffer_is_mutable_only_for_a_function_that_writes_it() {
    let mut counts = [0, u32::MAX];
    let resources = &mut native::tally::Resources { counts: &mut counts };
    assert_eq!([0, 0, 1, 2].map(|at| native::tally(at, resources)), [1, 2, 0, 1]);
    assert_eq!(native::peek(0, &native::peek::Resources { counts: &counts }), 2);
}

#[test]
fn code_without_guards_does_not_panic() {
    let edges = [0, 1, -1, 3, 32, i32::MIN, i32::MAX];
    for (at, by) in edges.into_iter().flat_map(|at| edges.map(|by| (at, by))) {
        native::reckless(at, by, &mut Default::default());
    }
    assert_eq!(native::reckless(1, 1, &mut native::reckless::Resources { counts: &mut [5, 5] }), 2);
}
