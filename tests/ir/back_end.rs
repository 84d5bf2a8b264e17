//! The choices that the SPIR-V back end makes, what it refuses, and the targets.

use clsl_core::ir::Op;
use clsl_core::spirv::{self, Capability, Profile};
use clsl_core::target::{Code, Error, Target};

use crate::fixtures::{compute, module, stage, words};
use crate::form::TRIPLING;
use crate::spirv_tools;

fn assembly(text: &str) -> String {
    spirv_tools::disassemble(&words(&module(text)))
}

#[test]
fn no_remainder_of_signed_numbers_is_left_to_the_driver() {
    let signed =
        crate::arithmetic::CASES.iter().filter(|case| matches!(case.op, Op::Mod | Op::Rem));
    let text = spirv_tools::disassemble(&words(
        &crate::batch::Batch::new(&signed.cloned().collect::<Vec<_>>()).module,
    ));
    assert!(
        text.contains("OpSDiv")
            && ["OpSMod", "OpSRem", "OpFMod", "OpFRem"].iter().all(|op| !text.contains(op))
    );
}

#[test]
fn exact_instructions_may_not_be_contracted() {
    let text = assembly(&compute(
        "(:global g :private :float)",
        "(x (:load g)) (loose (:add x x)) (tight (:multiply x x) :exact t) (left (:mod x x) :exact \
         t)",
    ));
    let decorated: Vec<_> = text.lines().filter(|line| line.ends_with("NoContraction")).collect();
    assert!(
        decorated.len() == 4 && decorated[0].contains("%tight") && decorated[3].contains("%left"),
        "{text}"
    );
}

#[test]
fn a_module_declares_what_its_entry_point_reaches() {
    let text = assembly(&stage(
        ":fragment",
        "(:global idle :input :vec2 :location 0) (:global unread :private :double) (:global used \
         :private :int)
         (:function uncalled () :void (:load unread) (:return)) (:function called () :void (:load \
           used) (:discard) (:return))",
        "(:call called)",
    ));
    assert!(text.contains("OpEntryPoint Fragment %main \"main\" %idle %used\n"), "{text}");
    let capabilities: Vec<_> =
        text.lines().filter_map(|line| line.trim().strip_prefix("OpCapability ")).collect();
    assert_eq!(capabilities, ["Shader", "DemoteToHelperInvocation"]);
}

#[test]
fn a_long_array_costs_no_more_words_than_a_short_one() {
    let size = |length| {
        let globals = format!("(:global shared :workgroup (:array :vec4 {length}))");
        words(&module(&compute(
            &globals,
            &format!("(:store shared ((:array :vec4 {length}) :zero))"),
        )))
        .len()
    };
    assert_eq!(size(4096), size(2));
}

#[test]
fn written_buffers_are_coherent_only_where_a_barrier_orders_them() {
    let globals = "(:struct s (n :int)) (:global kept :storage s :group 0 :binding 0 :access :read)
                   (:global changed :storage s :group 0 :binding 1)";
    let text = |barrier: &str| {
        assembly(&compute(globals, &format!("(a (:load kept)) (:store changed a) {barrier}")))
    };
    assert!(
        text("").contains("%kept NonWritable")
            && !text("(:memory-barrier-shared)").contains("Coherent")
    );
    assert!(
        text("(:barrier)").contains("%changed Coherent")
            && !text("(:barrier)").contains("%kept Coherent")
    );
}

#[test]
fn a_barrier_orders_buffers_only_if_it_may_follow_a_use_of_one() {
    let globals = "(:struct s (n :int)) (:global changed :storage s :group 0 :binding 1)
                   (:function wait () :void (:barrier) (:return))
                   (:function read () :void (a (:load changed)) (:return))
                   (:function wait-and-read () :void (:call wait) (:call read) (:return))";
    let repeat =
        |body| format!("(:loop (:body {body} (:continue)) (:continuing (:break-if (:bool t))))");
    for (body, is_ordered) in [
        ("(:barrier) (a (:load changed))".into(), false),
        ("(a (:load changed)) (:barrier)".into(), true),
        ("(p (:access changed (:int 0))) (:barrier) (a (:load p))".into(), true),
        ("(:call wait) (:call wait-and-read) (:call read)".into(), false),
        ("(:call read) (:call wait)".into(), true),
        ("(:call wait-and-read) (:call wait-and-read)".into(), true),
        (repeat("(:barrier)") + &repeat("(:call read)"), false),
        (repeat("(:barrier) (a (:load changed))"), true),
        (repeat("(:call wait-and-read)"), true),
    ] {
        let text = assembly(&compute(globals, &body));
        // Acquire and release, of workgroup memory and perhaps of buffers.
        let semantics = if is_ordered { "%uint_328" } else { "%uint_264" };
        let mut barriers = text.lines().filter(|line| line.contains("OpControlBarrier")).peekable();
        assert!(barriers.peek().is_some() && barriers.all(|it| it.ends_with(semantics)), "{text}");
        assert_eq!(text.contains("Coherent"), is_ordered, "{body}");
    }
}

#[test]
fn what_a_profile_does_not_allow_is_refused_by_name_at_its_form() {
    let text = stage(":fragment", "", "(v (:var :dvec2)) (:discard)");
    let translate = |profile| spirv::translate_verified(&module(&text), &profile);
    let refusal = |profile| match translate(profile) {
        Err(Error::Unsupported { feature, span }) => (feature, text[span.range()].to_string()),
        other => panic!("{other:?}"),
    };
    let capabilities =
        &[Capability::Matrix, Capability::Shader, Capability::DemoteToHelperInvocation];
    let expected = ("a double, which needs the capability Float64".into(), "(:var :dvec2)".into());
    assert_eq!(refusal(Profile { capabilities, ..Profile::VULKAN }), expected);

    let older = Profile { minor_version: 5, ..Profile::VULKAN };
    let (feature, form) = refusal(older);
    assert!(
        feature.ends_with("SPIR-V 1.6 or SPV_EXT_demote_to_helper_invocation")
            && form == "(:discard)",
        "{feature}"
    );
    let extended =
        translate(Profile { extensions: &["SPV_EXT_demote_to_helper_invocation"], ..older })
            .unwrap();
    spirv_tools::run(
        "spirv-val",
        &["--target-env", "vulkan1.2", "-"],
        &spirv_tools::bytes(&extended.words),
    )
    .unwrap();
}

#[test]
fn what_is_past_a_limit_of_spirv_is_refused() {
    let parameters: String = (0..256).map(|n| format!("(p{n} :int)")).collect();
    let members: String = (0..16_384).map(|n| format!("(m{n} :int)")).collect();
    let cases = [
        (
            compute(
                &format!("(:function f ({parameters}) :void (:return))"),
                &format!("(:call f {})", "(:int 0)".repeat(256)),
            ),
            "255 parameters",
        ),
        (compute(&format!("(:struct s {members})"), "(:var s)"), "16383 members"),
        (
            compute(
                "",
                &format!(
                    "(v (:var (:array :int 65533))) (:store v ((:array :int 65533) {}))",
                    "1 ".repeat(65_533)
                ),
            ),
            "operands",
        ),
    ];
    for (text, says) in cases {
        let refusal = spirv::translate(&text.parse().unwrap());
        assert!(
            matches!(&refusal, Err(Error::Unsupported { feature, .. }) if feature.contains(says)),
            "{says}"
        );
    }
}

#[test]
fn any_name_makes_a_valid_module() {
    let long = "é".repeat(200_000);
    let text = assembly(&compute(
        "",
        &format!("(%1 (:var :int) :name \"x{long}\") (%2 (:var :int) :name \"a\0b\")"),
    ));
    assert!(text.contains("OpName %a \"a\"") && text.contains("\"xé"), "{text}");
}

#[test]
fn targets_are_found_by_name() {
    let code = |name| Target::find(name).unwrap().compile(&module(TRIPLING)).unwrap();
    assert!(
        matches!(code(":VULKAN"), Code::Spirv(binary) if binary.words == words(&module(TRIPLING)))
    );
    assert!(code("vulkan").disassemble().unwrap().contains("%tripled = OpIMul %uint"));
    assert!(code("wgpu").disassemble().unwrap().contains("@compute"));
    assert!(code("opengl").disassemble().unwrap().starts_with("#version 450 core"));
    assert!(code("gles").disassemble().unwrap().starts_with("#version 310 es"));
    let unknown = Target::find("metal").unwrap_err().to_string();
    assert_eq!(
        unknown,
        "there is no target metal; the targets are :vulkan, :wgpu, :opengl, :gles and :rust"
    );
}
