//! Descriptor sets that `clsl::ash` writes from bindings structs, and binds for a program.

use clsl::{Mismatch, ash as typed};

use crate::typed_runs::bytes;
use crate::vulkan::{Rig, Sampler, vk};

clsl::clsl! {
    (define-bind-group clock (:frame :dynamic t) (*seconds* :float))
    (define-switch +mapped+ nil)
    (define-shader gather (:compute :workgroup-size (1))
        (&uniform (gain :float) (bias :float :storage :push) (table :sampler2d) (map :sampler2d)
                  (found (:array :float 5) :storage :read-write :group :pass))
      (setf found (vector *seconds* gain bias (x (fetch table (ivec2 1 0)))
                          (if +mapped+ (x (sample map (vec2 0.5))) -1.0))))
    (define-family gather :compute gather :variants ((+mapped+)))
}

#[test]
fn sets_are_written_from_bindings_and_checked_against_the_variant() {
    // Mesa 22 crashes on a set with an unwritten descriptor, even one that is not read.
    let needs_all = crate::webgpu::gpu().adapter.get_info().driver_info.contains("Mesa 22.");
    for (mapped, has_map) in [(false, needs_all), (true, true), (true, false)] {
        let variant = gather::FAMILY.variant(gather::Switches { mapped }).unwrap();
        let mut rig = Rig::new(&variant);
        let mut times = [0.0f32; 128];
        (times[0], times[64]) = (1.0, 2.0);
        let first = rig.range(bytes(&times)).range(16);
        let clock = rig
            .set(clock::Bindings { uniforms: &typed::DynamicUniforms::from_buffer(first, 256, 2) });
        assert!(clock.at(&[2]).is_none() && clock.at(&[]).is_none());

        let uniforms = &typed::Uniforms::from_buffer(
            rig.range(&gather::Material { gain: 3.0 }.pack_uniforms()),
        );
        let table = &rig.texture(vk::Format::R32_SFLOAT, 2, bytes(&[5.0f32, 6.0]));
        let smooth = rig.job.sampler(Sampler { filter: vk::Filter::LINEAR, ..Default::default() });
        let map = has_map.then(|| table.sampled(&smooth));
        let material = rig.set(gather::MaterialBindings { uniforms, table, map });
        let (found, read) = rig.output(5);
        let pass = rig.set(gather::PassBindings { found: &found });

        let outcome = rig.run(
            variant,
            (&clock.at(&[1]).unwrap(), &material, &pass, &gather::Push { bias: 4.0 }),
        );
        if mapped && !has_map {
            assert!(matches!(outcome, Err(Mismatch::Absent { field: "map", .. })), "{outcome:?}");
        } else {
            assert_eq!(read(&rig), [2.0, 3.0, 4.0, 6.0, if mapped { 5.5 } else { -1.0 }]);
        }
    }
}
