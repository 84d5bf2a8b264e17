//! What rustc shows for each kind of mistake. `TRYBUILD=overwrite` writes the expected text anew.

#[test]
fn each_mistake_is_one_error_at_its_form() {
    trybuild::TestCases::new().compile_fail("tests/rust/ui/*.rs");
}
