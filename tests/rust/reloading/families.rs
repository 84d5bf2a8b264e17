//! A variant keeps the switches that found it, and reads only what the game had to give it.

use super::checkout::{Checkout, assert_taken, refusal};

clsl::clsl! {
    (define-switch +steps+ 1)
    (define-shader walk (:compute :workgroup-size (1))
        (&uniform (extra :int :storage :read) (found :int :storage :read-write))
      (setf found (if (= +steps+ 2) extra (+ +steps+ 10))))
    (define-family walk :compute walk :variants (((+steps+ 1 2))))
}

#[test]
fn a_variant_is_reloaded_unless_it_would_become_another() {
    let cases = [
        ("switch +steps+ 1", "switch +steps+ 2", "or their defaults, have changed"),
        ("+steps+ 20", "extra 20", "it now reads EXTRA"),
    ];
    for (old, new, reason) in cases {
        let checkout = Checkout::of("families", "tests/rust/reloading", &["families.rs"]);
        let variant = checkout.followed(walk::FAMILY.variant(Default::default()).unwrap());
        assert_taken(&checkout.edit("families.rs", "+steps+ 10", "+steps+ 20"), variant);
        let reloaded = checkout.edit("families.rs", old, new);
        assert!(refusal(&reloaded).contains(reason), "{reloaded:?}");
    }
}
