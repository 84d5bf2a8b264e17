//! Enums and flags, from Rust to a device and back.

use clsl::wgpu::{BindGroup, ComputePipeline, Storage, Uniforms, Vertices};
use clsl::{Layout, NoMember};

use crate::typed_runs::{bytes, dispatch, points, points_on_vulkan};
use crate::webgpu::gpu;

clsl::clsl! {
    (define-enum blend :opaque :mask :add-light)
    (define-flags maps :normal :metal :glow)
    (define-struct coat (mode blend) (has maps))
    (define-constant +shiny+ (list :mode :mask :has (list :metal :glow)) :type coat)
    (define-switch +usual+ :opaque :type blend)
    (define-specialization-constant +forced+ :mask :type blend)

    (define-shader choose (:compute :workgroup-size (1))
        (&uniform (given coat) (extra maps :value (list :normal))
                  (coats (:array coat 3) :storage :read-write))
      (setf (aref coats 0) (make-coat :mode (coat-mode given) :has (logior extra (coat-has given)))
            (coat-mode (aref coats 1)) +usual+
            (coat-mode (aref coats 2)) +forced+))
    (define-program choosing :compute choose :switches (+usual+ :add-light))

    (define-shader place :vertex ((mode blend) (has maps))
      (values (vec4 (ecase mode (:opaque -0.75) (:mask -0.25) (:add-light 0.25)) 0 0 1) mode has))
    (define-shader show :fragment ((mode blend) (has maps))
      (vec4 (float (uint mode)) (if (logtest has (maps :glow)) 1 0) 0 1))
    (define-program marks :vertex place :fragment show)
}

#[test]
fn members_are_numbered_in_order() {
    assert_eq!([Blend::Opaque, Blend::Mask, Blend::AddLight].map(u32::from), [0, 1, 2]);
    assert_eq!([Maps::NORMAL, Maps::GLOW, Maps::all(), !Maps::METAL].map(u32::from), [1, 4, 7, 5]);
    assert_eq!(SHINY, Coat { mode: Blend::Mask, has: Maps::METAL | Maps::GLOW });
    assert_eq!(Blend::try_from(3), Err(NoMember { name: "blend", number: 3 }));
    assert_eq!(Maps::try_from(8), Err(NoMember { name: "maps", number: 8 }));
}

#[test]
fn blocks_buffers_switches_and_constants_hold_them() {
    let (device, queue) = (&gpu().device, &gpu().queue);
    let material = choosing::Material { given: SHINY, ..Default::default() };
    let (uniforms, coats) = (&Uniforms::new(device, &material), &Storage::zeroed(device).unwrap());
    let group = BindGroup::new(device, choosing::MaterialBindings { uniforms, coats });
    let program = choosing::PROGRAM.with(&choosing::Constants { forced: Blend::AddLight });
    dispatch(&ComputePipeline::new(device, program).unwrap(), &group);
    let plain = Coat { mode: Blend::AddLight, has: Maps::empty() };
    let expected = [Coat { has: Maps::all(), ..SHINY }, plain, plain];
    assert_eq!(coats.read(device, queue).unwrap(), expected);

    queue.write_buffer(coats, 8, bytes(&[9u32]));
    queue.submit([]);
    let error = coats.read(device, queue).unwrap_err().to_string();
    assert!(error.contains("9 is not a value of the type blend"), "{error}");
}

#[test]
fn bytes_that_hold_no_member_are_not_unpacked() {
    let unpacked = |words: [u32; 2]| clsl::unpack_value::<Coat>(Layout::Std430, bytes(&words));
    assert_eq!([[1, 6], [3, 6], [1, 14]].map(unpacked), [Some(SHINY), None, None]);
}

#[test]
fn vertices_carry_them_to_the_fragment_shader() {
    let vertices = [(Blend::Opaque, Maps::GLOW), (Blend::AddLight, Maps::METAL)]
        .map(|(mode, has)| marks::Vertex { mode: mode.into(), has: has.into() });
    let expected = [[0.0, 1.0, 0.0, 1.0], [0.0; 4], [2.0, 0.0, 0.0, 1.0], [0.0; 4]];
    let buffers = marks::VertexBuffers { vertices: &Vertices::new(&gpu().device, &vertices) };
    assert_eq!(points(marks::PROGRAM, (), buffers, [4, 2, 1]), expected);
    assert_eq!(points_on_vulkan(marks::PROGRAM, &mut [], &[bytes(&vertices)], [4, 2, 1]), expected);
}
