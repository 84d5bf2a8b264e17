//! A texture that is read through a sampler which is bound apart from it.

use clsl_core::ir::{self, Module};

use crate::fixtures::{bytes, compute, module, numbers, words};
use crate::vulkan::{self, Binding, Image, Resource, Sampler, vk};

fn text(options: &str) -> String {
    compute(
        &format!(
            "(:struct pair (own :vec4) (given :vec4))
             (:global found :storage pair :group 0 :binding 0)
             (:global map :handle :sampler2d :group 0 :binding 1 {options})
             (:global smooth :handle :sampler :group 0 :binding 2)"
        ),
        "(texture (:load map)) (sampler (:load smooth)) (both (:with-sampler texture sampler))
         (own (:sample-level texture (:vec2 0.375 0.5) (:float 0.0)))
         (given (:sample-level both (:vec2 0.375 0.5) (:float 0.0)))
         (value (:construct pair own given)) (:store found value)",
    )
}

pub fn paired() -> Module {
    module(&text(""))
}

#[test]
fn a_given_sampler_takes_the_place_of_the_textures_own() {
    let image = Image::flat(vk::Format::R32_SFLOAT, [2, 1], bytes(&[1.0f32, 5.0]));
    let smooth = Sampler { filter: vk::Filter::LINEAR, ..Default::default() };
    // Vulkan lets a shader take only the sampler of a combined descriptor.
    let mut bindings = [
        Binding::new(0, 0, Resource::Storage(vec![0; 32])),
        Binding::new(0, 1, Resource::Texture(image.clone(), Sampler::default())),
        Binding::new(0, 2, Resource::Texture(image, smooth)),
    ];
    vulkan::dispatch(&words(&paired()), [1; 3], &mut bindings);
    let found = numbers::<f32>(bindings[0].bytes());
    assert_eq!([found[0], found[4]], [1.0, 2.0]);
}

#[test]
fn a_separate_texture_is_not_sampled_by_itself() {
    let refusal = ir::verify(&text(":separate t").parse().unwrap()).unwrap_err().to_string();
    assert!(refusal.contains("sampled only through :with-sampler"), "{refusal}");
}
