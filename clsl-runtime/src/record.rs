//! Structs that users read and generated code makes.

/// Declares a struct that may gain fields. Generated code can't write such a struct out, so it
/// calls `__of` with the fields in order.
macro_rules! record {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[$field_attribute:meta])* pub $field:ident: $ty:ty,)+
        }
    ) => {
        $(#[$attribute])*
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_attribute])* pub $field: $ty,)+
        }

        impl $name {
            #[doc(hidden)]
            #[allow(clippy::too_many_arguments)]
            pub const fn __of($($field: $ty),+) -> Self {
                Self { $($field),+ }
            }
        }
    };
}

pub(crate) use record;
