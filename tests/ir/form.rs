//! The external form, types and their layout, and the table of operations.

use clsl_core::ir::{
    self, Builder, Effect, Global, GlobalOptions, Layout, Lead, Literal, Member, Module, Op,
    OpKind, Parameter, Scalar, Space, Stage, TextureShape, Type, Types, Uniformity, Value,
};
use clsl_core::source::Span;

use crate::fixtures::{compute, module, words};

/// Triples each number of a buffer.
pub const TRIPLING: &str = "\
(:module :compute
 (:struct tallies (counts (:array :uint)))
 (:global at :input :uvec3 :built-in :global-invocation-id)
 (:global heap :storage tallies :group 0 :binding 0)
 (:function main () :void
  (%1 (:load at))
  (%2 (:extract %1 0))
  (%3 (:access heap (:int 0) %2))
  (%4 (:load %3))
  (tripled (:multiply %4 (:uint 3)))
  (:store %3 tripled)
  (:return))
 (:entry-point main :workgroup-size (64 1 1)))";

/// Has every sort of declaration, constant, label and option.
pub const MISCELLANY: &str = r#"(:module :fragment
 (:struct "Odd \"name\"" (a :bool) ("2nd" (:array :dmat2x3 1)))
 (:global uv :input :vec2 :location 0 :interpolation :linear :sampling :centroid)
 (:global %g2 :output :vec4 :location 0 :name "twin")
 (:global %g3 :private (:array :int 2) :initial ((:array :int 2) -1 2147483647) :name "twin")
 (:global paper :handle :usampler2d-ms-array :group 1 :binding 1)
 (:global slate :handle (:iimage3d :rg16-sint) :group 1 :binding 2 :access :write)
 (:function pick ((%1 :float :name "x") (%2 :float :name "x") (out (:pointer :function :float))) :float
  (%3 (:less %1 %2))
  (least (:if %3 :float
   (:then
    (%4 (:add %1 (:float 1e-45)) :name "%1" :exact t)
    (:exit-if %4))
   (:else
    (:store out (:float (:bits 2143289345)))
    (:return (:float -0.0)))))
  (:return least))
 (:function main () :void
  (%1 (:load uv) :name "uv")
  (%2 (:var :float))
  (%3 (:call pick (:float 3.4028235e38) (:float (:bits 4286578688)) %2))
  (%4 (:var "Odd \"name\""))
  (:store %4 ("Odd \"name\"" t (((0.1d0 1d300 -0.0d0) (0.0d0 0.0d0 0.0d0)))))
  (:store %4 ("Odd \"name\"" :zero))
  (%5 (:loop :vec4
   (:body
    (:continue))
   (:continuing
    (%6 (:swizzle %1 1 0 0 1))
    (:break-if (:bool t) %6))))
  (:store %g2 %5)
  (:return))
 (:entry-point main :rounding-mode-rte (:float :double)))"#;

#[test]
fn a_form_that_is_read_is_written_the_same() {
    for text in [TRIPLING, MISCELLANY] {
        assert_eq!(module(text).to_string(), text);
        words(&module(text));
    }
    let read = module(TRIPLING);
    assert_eq!((read.stage, read.options.workgroup_size), (Some(Stage::Compute), Some([64, 1, 1])));
}

#[test]
fn a_small_module_takes_few_words_and_always_the_same() {
    // The specification gives 158 for a module of this shape, with names as long.
    let first = words(&module(TRIPLING));
    assert_eq!(first.len(), 158);
    assert_eq!(words(&module(TRIPLING)), first);
    assert_eq!(words(&module(MISCELLANY)), words(&module(&module(MISCELLANY).to_string())));
}

#[test]
fn what_is_built_is_written_without_the_blocks_that_no_construct_holds() {
    let mut built = Module::new(Stage::Fragment);
    let options = GlobalOptions { location: Some(0), ..GlobalOptions::default() };
    let global = Global {
        name: "grey".into(),
        space: Space::Output,
        ty: Type::FLOAT,
        options,
        span: Span::NONE,
    };
    let grey = built.add_global(global).into();
    let main = built.add_function("main", Vec::new(), Type::Void);
    let step = built.add_function(
        "step",
        vec![Parameter { name: "x".into(), ty: Type::FLOAT }],
        Type::FLOAT,
    );
    built.entry_point = Some(main);

    let b = &mut Builder::new(&mut built, step);
    let (x, zero) = (Value::Parameter(0), b.zero(Type::FLOAT));
    let above = b.build(Op::Greater, &[x, zero]);
    b.begin_block();
    b.exact = true;
    let hoisted = b.at_depth(0, |b| b.build(Op::Add, &[x, x]));
    b.name(hoisted, "twice".into());
    b.name(hoisted, "ignored".into());
    b.build(Op::ExitIf, &[hoisted]);
    b.begin_block();
    b.build(Op::Sin, &[above]);
    b.end_block();
    let then = b.end_block();
    b.begin_block();
    b.build(Op::ExitIf, &[zero]);
    let otherwise = b.end_block();
    let chosen = b.build_if(above, Type::FLOAT, then, otherwise);
    b.build(Op::Return, &[chosen]);
    let b = &mut Builder::new(&mut built, main);
    let half = b.literal(Literal::Float(0.5));
    let result = b.call(step, &[half]);
    b.build(Op::Store, &[grey, result]);
    b.build(Op::Return, &[]);

    ir::verify(&built).unwrap();
    let expected = "(:module :fragment (:global grey :output :float :location 0)
        (:function main () :void (%1 (:call step (:float 0.5))) (:store grey %1) (:return))
        (:function step ((x :float)) :float (%1 (:greater x (:float 0.0))) (twice (:add x x) :exact t)
          (%2 (:if %1 :float (:then (:exit-if twice)) (:else (:exit-if (:float 0.0))))) (:return %2))
        (:entry-point main))";
    assert!(built.to_string().split_whitespace().eq(expected.split_whitespace()), "{built}");
}

#[test]
fn a_malformed_form_is_an_error_that_points_at_its_part() {
    let cases = [
        ("(:module :compute", "", "("),
        ("(:module :pixel)", "one of :vertex", ":pixel"),
        ("(:module :compute) 1", "one form", ""),
        ("(:module :compute (:widget))", "(:struct name", "(:widget)"),
        ("(:module :compute (:struct s (a :vec5)))", "a type", ":vec5"),
        ("(:module :compute (:struct s (a s)))", "a type", "s"),
        (
            "(:module :compute (:struct s (a :int)) (:struct S (a :int)))",
            "not defined already",
            "S",
        ),
        ("(:module :compute (:global g :private :int :colour 1))", ":location", ":colour"),
        ("(:module :compute (:global g :private :int :group -1))", "an integer from 0", "-1"),
        ("(:module :compute (:entry-point main))", "a function's name", "main"),
        (&compute("", "(:frobnicate)"), "an operation", "(:frobnicate)"),
        (&compute("", "(a (:negate b))"), "a label defined earlier", "b"),
        (&compute("", "(a (:negate (:int 1.0)))"), "a :int", "1.0"),
        (&compute("", "(a (:negate (:uint -1)))"), "a :uint", "-1"),
        (&compute("", "(a (:negate (:float 1)))"), "a :float", "1"),
        (&compute("", "(a (:negate (:vec3 1.0 2.0)))"), "each part of a :vec3", "(:vec3 1.0 2.0)"),
        (
            &compute("", "(:if (:bool t) (:else (:exit-if)) (:then (:exit-if)))"),
            "(:then",
            "(:else (:exit-if))",
        ),
        (&compute("", "(:loop)"), "(:body ...)", "(:loop)"),
    ];
    for (text, says, at) in cases {
        let error = text.parse::<Module>().unwrap_err();
        assert!(error.text.contains(says), "{text}\n{error}");
        assert!(text[error.span.range()].starts_with(at), "{text}\n{error}");
    }
}

#[test]
fn types_are_interned_and_laid_out_by_either_rule() {
    let mut types = Types::default();
    let vec3 = Type::Vector(Scalar::Float, 3);
    let members = [("origin", vec3), ("tint", vec3), ("reach", Type::FLOAT)];
    let lamp = types
        .add_struct("lamp", members.map(|(name, ty)| Member { name: name.into(), ty }).to_vec());
    let Type::Struct(lamp) = lamp else { unreachable!() };
    assert_eq!(types.member_offsets(lamp, Layout::Std140), [0, 16, 28]);
    let four = types.array(Type::FLOAT, Some(4));
    assert_eq!(types.array(Type::FLOAT, Some(4)), four);
    assert_eq!([Layout::Std140, Layout::Std430].map(|layout| types.size(four, layout)), [64, 16]);
    let pointer = types.pointer(Space::Storage, Type::FLOAT);
    assert_eq!(
        [vec3, pointer].map(|ty| types.designator(ty)),
        [":vec3", "(:pointer :storage :float)"]
    );
    let shape = TextureShape::from_texture_name("usampler2d-ms-array").unwrap();
    let described = (
        shape.dimension.name(),
        shape.arrayed,
        shape.multisampled,
        shape.shadow,
        shape.texel.name(),
    );
    assert_eq!(described, ("2d", true, true, false, "uint"));
}

#[test]
fn the_table_describes_each_operation() {
    assert_eq!(Op::ALL.len(), 219);
    let kinds = [Op::Add, Op::ExitIf, Op::Loop].map(Op::kind);
    assert_eq!(kinds, [OpKind::Instruction, OpKind::Terminator, OpKind::Construct]);
    let construct = Op::Construct.signature().arguments();
    assert_eq!(
        (construct.lead, construct.operands, construct.indexes),
        (Lead::Type, (1, None), (0, Some(0)))
    );
    assert_eq!(Op::Store.effect(), Effect::Write);
    assert_eq!(Op::Discard.stages(), [Stage::Fragment]);
    assert_eq!(Op::Dfdx.uniformity(), Uniformity::Collective);
    assert!(Op::Multiply.contractible() && !Op::Floor.contractible());
}

#[test]
fn an_exit_knows_the_construct_that_it_leaves() {
    let module = module(
        "(:module :compute
           (:function main () :void (flag (:var :bool)) (test (:load flag))
             (:loop (:body (:if test (:then (:exit-loop)) (:else (:continue))) (:unreachable))
                    (:continuing (:if test (:then (:exit-if)) (:else (:exit-if))) (:break-if test)))
             (:return))
           (:entry-point main :workgroup-size (1 1 1)))",
    );
    let main = &module.functions[module.entry_point.unwrap()];
    let constructs = main.statements().filter(|(_, each)| each.op.kind() == OpKind::Construct);
    let [outer, first, second] = Vec::from_iter(constructs.map(|(handle, _)| handle))[..] else {
        panic!("{module}")
    };
    let exits = main.exits().into_iter().map(|(exit, left)| (main.instructions[exit].op, left));
    let expected =
        [(Op::ExitLoop, outer), (Op::ExitIf, second), (Op::ExitIf, second), (Op::BreakIf, outer)];
    assert_eq!(Vec::from_iter(exits), expected);
    assert_eq!([outer, first, second].map(|each| main.completes(each)), [true, false, true]);
}
