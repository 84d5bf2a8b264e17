//! A library that imports another crate's.

#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]

use lighting::lamps::Lamp;

clsl::clsl! {
    pub mod surfaces {
        use lighting::lamps;
        (define-struct surface (albedo :vec3) (key lamp))
        // The other crate has a file of this name too.
        (include "shaders/common.clsl")
    }
}

/// A surface that takes half of the green of `key`.
#[must_use]
pub const fn under(key: Lamp) -> surfaces::Surface {
    surfaces::Surface { albedo: [1.0, 0.5, 1.0], key }
}
