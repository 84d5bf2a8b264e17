//! The host's WGSL calls a module by its signatures, so those can't change as the game runs.

use super::checkout::{Checkout, assert_taken, refusal};

clsl::clsl! {
    (define-uniform *near* :float)
    (define-uniform *far* :float)
    (define-external-function density () :result :float)
    (define-function fade ((depth :float)) (* depth (- *far* *near*)))
    (define-module fog :fragment fade :group 2 :first-binding 7)
}

fn checkout(name: &str) -> Checkout {
    Checkout::of(name, "tests/rust/reloading", &["modules.rs"])
}

#[test]
fn an_edited_module_keeps_its_layout_and_reports_what_it_now_needs() {
    let checkout = checkout("module");
    let module = checkout.followed(fog::PROGRAM);
    let body = "(when (< depth 0) (discard)) (* (density) *far*)";
    assert_taken(&checkout.edit("modules.rs", "(* depth (- *far* *near*))", body), module);

    let edited = checkout.reloader.current(module);
    let linkage = edited.linkage().unwrap();
    assert_eq!((linkage.externals, linkage.discards), (&["density"][..], true));
    let text = format!("{} fn density() -> f32 {{ return 1.0; }}", edited.wgsl().unwrap().text);
    let parsed = naga::front::wgsl::parse_str(&text).unwrap();
    let (_, block) = parsed.global_variables.iter().find(|it| it.1.binding.is_some()).unwrap();
    assert_eq!(block.binding, Some(naga::ResourceBinding { group: 2, binding: 7 }));
    let naga::TypeInner::Struct { members, .. } = &parsed.types[block.ty].inner else { panic!() };
    let far = members.iter().find(|it| it.name.as_deref() == Some("far")).unwrap();
    assert_eq!(far.offset as usize, std::mem::size_of::<f32>(), "{text}");
}

#[test]
fn a_signature_or_an_option_of_a_module_may_not_change() {
    for (old, new) in [("((depth :float))", "((depth :vec2))"), (":group 2", ":group 1")] {
        let checkout = checkout("signature");
        checkout.followed(fog::PROGRAM);
        let reloaded = checkout.edit("modules.rs", old, new);
        assert!(refusal(&reloaded).contains("or its options have changed"), "{reloaded:?}");
    }
}
