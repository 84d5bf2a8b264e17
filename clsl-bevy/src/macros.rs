//! Turns clsl's description of each program into a struct that Bevy can use.

/// Compiles shader code as `clsl::clsl!` does, with Bevy's vectors and with the
/// [library](crate::library::bevy) that defines materials.
///
/// Each material, post-processing pass and compute program becomes a struct, named in Rust's style,
/// with a field for each uniform that it reads:
///
/// | In shader code | In Rust |
/// |---|---|
/// | `(define-color *tint*)` | `Color` |
/// | A number, a vector, a matrix, a struct, an enum or an array | The same, with Bevy's vectors |
/// | A texture, a sampler or a storage image | `Handle<Image>` |
/// | A storage buffer | [`Buffer`](crate::Buffer) |
///
/// A function that asks for an input which its kind does not have is a compile error:
///
/// ```compile_fail
/// clsl_bevy::clsl! { (define-ui-material bar (:color (normal) (vec4 normal 1))) }
/// ```
#[macro_export]
macro_rules! clsl {
    ($($code:tt)*) => {
        $crate::runtime::clsl! {
            #![glam($crate::__private::math)]
            #![for_each_program($crate::__program)]
            use $crate::library::bevy;
            $($code)*
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __program {
    (module [bevy = ":material"] $($rest:tt)*) => { $crate::__material! { $($rest)* } };
    (module [bevy = ":extension"] $($rest:tt)*) => { $crate::__extension! { $($rest)* } };
    (module [bevy = ":material-2d"] $($rest:tt)*) => { $crate::__material_2d! { $($rest)* } };
    (module [bevy = ":ui-material"] $($rest:tt)*) => { $crate::__ui_material! { $($rest)* } };
    (module [bevy = ":post-process"] $name:ident $($rest:tt)*) => {
        $crate::__struct! {
            Component, install_post_process,
            {} $name $($rest)*
        }
    };
    (compute [] $name:ident $module:ident $($rest:tt)*) => {
        $crate::__struct! {
            Component, install_compute,
            {} $name $module $($rest)*
        }
        impl $crate::ComputeProgram for $name {}
        const _: () = $crate::__private::require_wgsl(&$module::PROGRAM);
    };
    ($($other:tt)*) => {};
}

/// The struct, with the fields `$own` after the program's.
#[doc(hidden)]
#[macro_export]
macro_rules! __struct {
    (
        $($derive:ident)+, $($install:ident)::+,
        { $($(#[$own_doc:meta])* $own:ident: $own_type:ty = $own_default:expr,)* }
        $name:ident $module:ident [$(#[$doc:meta])*]
        blocks { $($block:ident {
            $($(#[$field_doc:meta])* $field:ident $metadata:tt: $type:ty,)*
        })* }
        resources { $($(#[$resource_doc:meta])* $resource:ident $written:literal: $kind:tt,)* }
        others { $($other:ident)* }
    ) => {
        $(::core::compile_error!(::core::concat!(
            "clsl-bevy can't bind the `", ::core::stringify!($other), "` of ",
            ::core::stringify!($module), ": use plain uniforms instead"
        ));)*

        $(#[$doc])*
        #[derive($($crate::__private::bevy::prelude::$derive,)+ ::core::clone::Clone)]
        #[derive(::core::fmt::Debug)]
        pub struct $name {
            $($($(#[$field_doc])* pub $field: $crate::__uniform!($metadata type $type),)*)*
            $($(#[$resource_doc])* pub $resource: $crate::__resource!($resource $kind),)*
            $($(#[$own_doc])* pub $own: $own_type,)*
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                Self {
                    $($($field: $crate::__uniform!(
                        $metadata from <$module::$block>::default().$field
                    ),)*)*
                    $($resource: ::core::default::Default::default(),)*
                    $($own: $own_default,)*
                }
            }
        }

        impl $crate::ClslProgram for $name {
            fn program() -> &'static $crate::runtime::Reflection {
                $crate::__private::current($module::PROGRAM)
            }

            fn values(&self) -> $crate::__private::Values {
                $crate::__private::Values::default()
                    $(.with_block(&$module::$block {
                        $($field: $crate::__uniform!($metadata to self.$field),)*
                    }))*
                    $(.with_resource($written, &self.$resource))*
            }

            fn install(app: &mut $crate::__private::bevy::prelude::App) {
                $crate::__private::$($install)::+::<Self>(app);
            }
        }
    };
}

/// A field's type, or its value from or to the uniform block's.
#[doc(hidden)]
#[macro_export]
macro_rules! __uniform {
    ([color = "t" $($more:tt)*] type $type:ty) => { $crate::__private::bevy::color::Color };
    ([color = "t" $($more:tt)*] from $value:expr) => {{
        let [red, green, blue, alpha] = $value.to_array();
        $crate::__private::bevy::color::Color::linear_rgba(red, green, blue, alpha)
    }};
    ([color = "t" $($more:tt)*] to $value:expr) => {
        $crate::__private::bevy::color::ColorToComponents::to_vec4($value.to_linear())
    };
    ([$key:tt = $text:tt $($more:tt)*] $($rest:tt)*) => {
        $crate::__uniform!([$($more)*] $($rest)*)
    };
    ([] type $type:ty) => { $type };
    ([] $direction:ident $value:expr) => { $value };
}

/// A resource's type.
#[doc(hidden)]
#[macro_export]
macro_rules! __resource {
    ($name:ident (buffer $type:ty)) => { $crate::Buffer<$type> };
    ($name:ident (array $length:literal)) => {
        ::core::compile_error!(::core::concat!(
            "clsl-bevy can't bind ", ::core::stringify!($name), ", an array of resources: use one \
             buffer, or one texture with layers, such as a :sampler2d-array"
        ))
    };
    ($name:ident (acceleration_structure)) => {
        ::core::compile_error!(::core::concat!(
            "clsl-bevy can't bind ", ::core::stringify!($name), ", an acceleration structure"
        ))
    };
    ($name:ident $image:tt) => {
        $crate::__private::bevy::asset::Handle<$crate::__private::bevy::image::Image>
    };
}
