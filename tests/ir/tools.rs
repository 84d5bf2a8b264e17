//! The reader and the disassembler, held to `spirv-as` and `spirv-dis`.

use clsl_core::spirv::tools::{self, Ids, Operand, rspirv};

use crate::fixtures::{Random, module, words};
use crate::spirv_tools;

/// What the back end never writes: other widths, switches, masks, strings and strange floats.
const FOREIGN: &str = r#"
    OpCapability Shader
    OpCapability Int64
    OpCapability Int16
    OpCapability Float16
    OpCapability Float64
    OpExtension "SPV_KHR_non_semantic_info"
    %glsl = OpExtInstImport "GLSL.std.450"
    %notes = OpExtInstImport "NonSemantic.Notes"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %index
    OpExecutionMode %main LocalSize 1 2 3
    %file = OpString "a \"quoted\" \\ café"
    OpSource GLSL 450 %file "one
two"
    OpName %a "twin"
    OpName %b "twin"
    OpName %c "twin"
    OpName %d "é-1"
    OpName %e ""
    OpDecorate %index BuiltIn WorkgroupId
    OpDecorate %spec SpecId 7
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %long = OpTypeInt 64 1
    %short = OpTypeInt 16 1
    %half = OpTypeFloat 16
    %float = OpTypeFloat 32
    %double = OpTypeFloat 64
    %uvec3 = OpTypeVector %uint 3
    %input = OpTypePointer Input %uvec3
    %index = OpVariable %input Input
    %yes = OpConstantTrue %bool
    %three = OpConstant %uint 3
    %again = OpConstant %uint 3
    %array = OpTypeArray %half %three
    %struct = OpTypeStruct %array %long
    %big = OpConstant %long -9007199254740993
    %small = OpConstant %short -2
    %h1 = OpConstant %half -1.5
    %h2 = OpConstant %half 0x1p-24
    %h3 = OpConstant %half 0
    %f1 = OpConstant %float 0.1
    %f2 = OpConstant %float -0.0
    %f3 = OpConstant %float 1e-5
    %f4 = OpConstant %float 1e9
    %f5 = OpConstant %float 123456792
    %f6 = OpConstant %float -0x1p+128
    %f7 = OpConstant %float 0x1.8002p+128
    %f8 = OpConstant %float 0x1.8p-140
    %f9 = OpConstant %float 0.00025
    %d1 = OpConstant %double 3.141592653589793
    %d2 = OpConstant %double 1e300
    %d3 = OpConstant %double 0x1p+1024
    %spec = OpSpecConstant %uint 4
    %sum = OpSpecConstantOp %uint IAdd %spec %three
    %main = OpFunction %void DontInline|Pure %signature
    %entry = OpLabel
    %a = OpLoad %uvec3 %index Volatile|Aligned 4
    %b = OpExtInst %float %glsl FMix %f1 %f2 %f3
    %c = OpExtInst %void %notes 5 %file
    %d = OpCompositeExtract %uint %a 2
    %e = OpIAdd %uint %d %sum
    OpSelectionMerge %end None
    OpSwitch %big %end -1 %end 4294967296 %end
    %end = OpLabel
    OpReturn
    OpFunctionEnd"#;

fn samples() -> Vec<Vec<u32>> {
    let programs = crate::programs::all().into_iter().map(|program| program.module);
    let ours = programs
        .chain([module(crate::form::MISCELLANY)])
        .chain(crate::textures::modules().into_iter().step_by(11));
    let ours = ours.map(|module| clsl_core::spirv::translate(&module).unwrap().words);
    ours.chain([spirv_tools::assemble(FOREIGN)]).collect()
}

#[test]
fn assembly_is_laid_out_and_named_as_spirv_dis_does() {
    // `spirv-dis` prints more digits of a float than it needs.
    let comparable = |line: &str| match line.rsplit_once(' ') {
        Some((head, number)) if head.ends_with("OpConstant %float") => {
            format!("{head} {:?}", number.parse::<f32>().map_err(|_| number))
        }
        Some((head, number)) if head.ends_with("OpConstant %double") => {
            format!("{head} {:?}", number.parse::<f64>().map_err(|_| number))
        }
        // Only newer tools name this instruction, and all of them assemble its number.
        _ => line.replace(" DebugPrintf ", " 1 "),
    };
    for words in samples() {
        let (ours, theirs) =
            (tools::disassemble(&words, Ids::Named).unwrap(), spirv_tools::disassemble(&words));
        assert_eq!(ours.lines().count(), theirs.lines().count(), "{ours}\n{theirs}");
        ours.lines()
            .zip(theirs.lines())
            .for_each(|(ours, theirs)| assert_eq!(comparable(ours), comparable(theirs)));
    }
    let text = tools::disassemble(&spirv_tools::assemble(FOREIGN), Ids::Named).unwrap();
    for shortest in
        ["%float 0.1\n", "%float 1e-05\n", "%float 1e+09\n", "%double 3.141592653589793\n"]
    {
        assert!(text.contains(shortest), "{text}");
    }
}

#[test]
fn raw_assembly_assembles_to_the_same_words() {
    for words in samples() {
        let again = spirv_tools::assemble(&tools::disassemble(&words, Ids::Raw).unwrap());
        // The assembler signs the header as its own.
        assert_eq!((&again[..2], &again[3..]), (&words[..2], &words[3..]));
    }
}

#[test]
fn a_file_of_either_byte_order_is_read() {
    let words = words(&module(crate::form::TRIPLING));
    let swapped: Vec<_> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(tools::read_words(&swapped).unwrap(), words);
    assert_eq!(tools::read_words(&spirv_tools::bytes(&words)).unwrap(), words);
    let header = tools::read_header(&words).unwrap();
    assert_eq!(
        (header.version, header.generator, header.bound, header.schema),
        ((1, 6), 0, words[3], 0)
    );
}

#[test]
fn what_rspirv_builds_is_read_back() {
    use rspirv::binary::Assemble;
    use rspirv::spirv::{AddressingModel, Capability, MemoryModel};
    let mut builder = rspirv::dr::Builder::new();
    builder.capability(Capability::Shader);
    builder.capability(Capability::Int8);
    builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    let byte = builder.type_int(8, 1);
    let words = builder.module().assemble();
    let capabilities: Vec<_> =
        tools::read_capabilities(&words).unwrap().iter().map(|it| it.keyword()).collect();
    assert_eq!(capabilities, ["shader", "int8"]);
    let last = tools::read_instructions(&words).unwrap().pop().unwrap();
    assert_eq!((last.entry.name(), last.result), ("OpTypeInt", Some(byte)));
    assert!(matches!(last.operands[..], [Operand::Number(_, 8), Operand::Number(_, 1)]));
}

#[test]
fn a_module_tells_what_it_requires() {
    let text = crate::fixtures::stage(
        ":fragment",
        "(:struct s (a :double)) (:global block :uniform s :group 0 :binding 0) (:global in :input \
         :float :location 0)",
        "(v (:var s)) (b (:load block)) (:store v b) (x (:interpolate-at-centroid in)) (:dfdx-fine x)",
    );
    let found = tools::requirements(&words(&module(&text))).unwrap();
    let of = |what| found.iter().find(|it| it.what == what).map(|it| (it.capabilities, it.version));
    assert_eq!(of("a 64-bit float"), Some((&["Float64"][..], Some((1, 0)))));
    assert_eq!(of("OpCopyLogical"), Some((&[][..], Some((1, 4)))));
    assert_eq!(of("InterpolateAtCentroid").unwrap().0, ["InterpolationFunction"]);
    assert_eq!(of("OpDPdxFine").unwrap().0, ["DerivativeControl"]);
    assert_eq!(of("OpLoad"), None);
}

#[test]
fn a_truncated_or_garbled_file_is_an_error() {
    let words = spirv_tools::assemble(FOREIGN);
    let complaint = |words: &[u32]| tools::disassemble(words, Ids::Named).unwrap_err().to_string();
    assert!(
        tools::read_words(&spirv_tools::bytes(&words)[..21]).unwrap_err().text.contains("21 bytes")
    );
    assert!(
        complaint(&[]).contains("magic number")
            && complaint(&words[..3]).contains("within its header")
    );
    assert_eq!(complaint(&words[..6]), "at word 5: the module ends within an instruction");
    let with = |tail: &[u32]| complaint(&[&words[..5], tail].concat());
    assert!(with(&[0]).contains("a length of 0") && with(&[0x1_ffff]).contains("opcode 65535"));
    assert!(
        with(&[0x2_0011, 999_999]).contains("for its Capability")
            && with(&[0x3_0011, 1, 1]).contains("too many")
    );
    assert!(
        with(&[0x2_000a, 0x4141_4141]).contains("does not end")
            && with(&[0x2_000a, 0xff]).contains("UTF-8")
    );

    let (random, mut refused) = (&mut Random::default(), 0);
    for _ in 0..1500 {
        let mut garbled = words.clone();
        for _ in 0..random.integer(1, 3) {
            let at = random.bits() as usize % words.len();
            let choices = [
                garbled[at] ^ 1 << random.integer(0, 31),
                random.integer(0, 70) as u32,
                random.bits() as u32,
            ];
            garbled[at] = random.pick(&choices);
        }
        refused += usize::from(tools::disassemble(&garbled, Ids::Named).is_err());
    }
    assert!((300..1500).contains(&refused), "{refused}");
}
