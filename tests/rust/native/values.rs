//! Each kind of parameter and result.

use clsl::packed::Unorm8;

clsl::clsl! {
    (import :sdf)
    (define-enum ground :rock :sand :snow)
    (define-flags marks :wet :lit)
    (define-struct cell (height :float) (kind ground) (marks marks) (open :bvec2))
    (define-struct patch (cells (:array cell 2)) (turn :mat2) (far :dfvec2) (spin :complex))
    (define-struct painted (color :vec4 :format :unorm8x4) (layer :uint :format :uint32))
    (define-variable *calls* 10)

    (define-function weathered ((land patch) (by :float))
      (dotimes (i 2)
        (with-slots (height kind marks open) (aref (patch-cells land) i)
          (decf height by)
          (setf kind (if (eq kind :rock) :sand :snow) marks (logior marks (marks :wet)) open (yx open))))
      (mulf (patch-far land) 3)
      (mulf (patch-spin land) (complex 0.0 1.0))
      (values land (transpose (patch-turn land)) (plusp by)))
    (define-function darker ((it painted))
      (make-painted :color (* 1/2 (painted-color it)) :layer (1+ (painted-layer it))))
    (define-function command ((count :uint)) (make-dispatch-indirect :x count :y 1 :z 2))
    (define-function tick () (incf *calls*))
    (define-function ticks (&optional ((more :int) 1)) (+ (tick) (tick) more))
    (define-function nothing () (values))
    (define-function type ((self :int) (+ :int) (resources :int)) (- self + resources))
    (define-function halve (x) (/ x 2.0))

    (define-function erode ((land patch :inout t) (at :int) (total :float :inout t))
      (with-slots (height open) (aref (patch-cells land) at)
        (incf total height)
        (setf height 0 (y open) (not (x open))))
      (setf (y (aref (patch-turn land) at)) 9 (aref (patch-far land) at) (dfloat 0.001))
      total)
    (define-function running-sums ((numbers (:array :int) :inout t))
      (loop for i from 1 below (length numbers) do (incf (aref numbers i) (aref numbers (1- i)))))
    (define-function total (numbers) (loop for n across numbers sum n))

    (declaim (native weathered darker command ticks nothing type erode running-sums)
             (native (halve :float) (halve :vec2 :as halve-both) (total (:array :float)))
             (native (sphere-distance :vec2)))
}

fn land() -> Patch {
    let rock = Cell { height: 3.0, kind: Ground::Rock, marks: Marks::LIT, open: [true, false] };
    Patch {
        cells: [rock, Cell { height: 5.0, kind: Ground::Sand, ..Cell::default() }],
        turn: [[1.0, 2.0], [3.0, 4.0]],
        far: [6_371_000.125, 1e10 + 1.0],
        spin: [1.0, 2.0],
    }
}

#[test]
fn structs_arrays_and_enums_cross_as_they_do_for_the_executor() {
    let (after, turn, is_lower) = native::weathered(land(), 0.5);
    assert_eq!((after, turn, is_lower), cpu::weathered(land(), 0.5));
    let marks = Marks::LIT | Marks::WET;
    assert_eq!(
        after.cells[0],
        Cell { height: 2.5, kind: Ground::Sand, marks, open: [false, true] }
    );
    assert_eq!((after.far, after.spin), ([19_113_000.375, 3e10 + 3.0], [-2.0, 1.0]));
    assert_eq!(native::command(7), clsl::DispatchIndirect { x: 7, y: 1, z: 2 });
}

#[test]
fn a_slot_with_a_format_keeps_its_packed_type() {
    let it = Painted { color: [200, 100, 0, 254].map(Unorm8), layer: 1 };
    let darker = Painted { color: [100, 50, 0, 127].map(Unorm8), layer: 2 };
    assert_eq!(native::darker(it), darker);
}

#[test]
fn each_call_has_its_own_variables_and_the_default_arguments() {
    assert_eq!([native::ticks(), native::ticks()], [24, 24]);
    native::nothing();
    assert_eq!(native::r#type(10, 2, 3), 5);
}

#[test]
fn a_generic_function_has_the_types_that_are_named() {
    assert_eq!((native::halve(3.0), native::halve_both([1.0, 4.0])), (1.5, [0.5, 2.0]));
    assert_eq!((native::total(&[1.0, 2.5]), native::total(&[])), (3.5, 0.0));
    assert_eq!(native::sphere_distance([3.0, 4.0], 1.0), 4.0);
}

#[test]
fn an_inout_parameter_is_a_mutable_reference() {
    let (mut changed, mut total) = (land(), 1.0);
    assert_eq!(native::erode(&mut changed, 1, &mut total), 6.0);
    let mut expected = land();
    (expected.cells[1].height, expected.cells[1].open[1]) = (0.0, true);
    (expected.turn[1][1], expected.far[1]) = (9.0, 0.001f32.into());
    assert_eq!((changed, total), (expected, 6.0));

    assert_eq!(native::erode(&mut changed, -1, &mut total), 6.0);
    assert_eq!(changed, expected, "a write out of range does nothing");

    let mut numbers = [1, 2, 3, i32::MAX];
    native::running_sums(&mut numbers);
    assert_eq!(numbers, [1, 3, 6, i32::MIN + 5]);
}

mod with_glam {
    use glam::{Affine3A, Mat4, Vec3};

    clsl::clsl! {
        pub mod bodies {
            #![glam]
            (define-struct body (place :vec3) (poses (:array :mat4 2)))
            (define-function moved ((it body) (by :mat4x3))
              (setf (body-place it) (* by (vec4 (body-place it) 1)))
              (values it (body-place it) by))
            (declaim (native moved))
        }
    }

    clsl::clsl! {
        use bodies;
        (define-function lift ((it body :inout t) (by :vec2))
          (incf (y (body-place it)) (x by))
          (setf (y (aref (aref (body-poses it) 1) 3)) (y by)))
        (declaim (native lift))
    }

    #[test]
    fn glams_types_cross_even_in_the_struct_of_a_library() {
        let body = bodies::Body { place: Vec3::X, poses: [Mat4::IDENTITY; 2] };
        let shift = Affine3A::from_translation(Vec3::Z);
        let (mut moved, place, by) = bodies::native::moved(body, shift);
        assert_eq!((moved.place, place, by), (Vec3::new(1.0, 0.0, 1.0), place, shift));
        native::lift(&mut moved, [2.0, 3.0]);
        assert_eq!(moved.place, Vec3::new(1.0, 2.0, 1.0));
        assert_eq!(moved.poses, [Mat4::IDENTITY, Mat4::from_translation(3.0 * Vec3::Y)]);
    }
}

#[test]
fn an_invocation_in_a_function_body_has_native_functions() {
    clsl::clsl! {
        (define-struct pair (first :int) (second :int))
        (define-function swapped ((it pair)) (make-pair :first (pair-second it) :second (pair-first it)))
        (declaim (native swapped))
    }
    assert_eq!(native::swapped(Pair { first: 1, second: 2 }), Pair { first: 2, second: 1 });
}
