//! Each rule of the verifier has a module that breaks it.

use clsl_core::Handle;
use clsl_core::ir::{
    self, Builder, Constant, ConstantData, Detail, Member, Module, Op, Scalar, Space, Type, Value,
};

use crate::fixtures::{compute, module, stage};

/// Checks that each module is refused, with a message that holds its words.
#[track_caller]
pub fn refused<'a>(cases: impl IntoIterator<Item = (String, &'a str)>) {
    for (text, says) in cases {
        let read: Module = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
        let Err(error) = ir::verify(&read) else { panic!("accepted:\n{text}") };
        assert!(error.to_string().contains(says), "{text}\nsays: {error}\nnot: {says}");
    }
}

#[test]
fn a_message_names_the_function_and_the_statement_and_says_what_fits() {
    let text = compute("", "(a (:var :int)) (b (:load a)) (%7 (:add b (:float 1.0)))");
    let error = ir::verify(&text.parse().unwrap()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "function main, at (:add b (:float 1.0)): :add takes two scalars or vectors of one type, \
         of numbers, but its operands are (:int :float)"
    );
    assert_eq!(&text[error.span.range()], "(:add b (:float 1.0))");
}

#[test]
fn structs_and_types_are_well_formed() {
    let nested = (1..300).map(|n| format!("(:struct s{n} (a s{}))", n - 1)).collect::<String>();
    let doubled =
        (1..30).map(|n| format!("(:struct s{n} (a s{0}) (b s{0}))", n - 1)).collect::<String>();
    refused(
        [
            ("(:struct s)", "a member or more"),
            ("(:struct s (a :int) (a :int))", "two members are named a"),
            ("(:struct s (a (:array :int)) (b :int))", "only the last may be"),
            ("(:struct s (a (:array :int))) (:struct u (a s))", "of known size"),
            ("(:struct s (a :sampler2d))", "of known size"),
            ("(:struct s (a (:array :int 0)))", "one element or more"),
            ("(:struct s (a (:array (:array :int) 2)))", "of known size"),
            ("(:struct s (a (:array :mat4 4000000000)))", "scalars at most"),
            (&format!("(:struct s0 (a :int)) {nested}"), "nest 255 deep"),
            (&format!("(:struct s0 (a :int)) {doubled}"), "members at most"),
            ("(:global g :handle (:image2d :r32-uint) :group 0 :binding 0)", "read as :float"),
            ("(:global g :private :int :initial (:sampler2d :zero))", "a constant is a value"),
        ]
        .map(|(declarations, says)| (compute(declarations, ""), says)),
    );
}

#[test]
fn push_constants_specializations_and_shared_samplers_are_well_formed() {
    let texture = |name, ty, binding, sampler| {
        format!("(:global {name} :handle {ty} :group 0 :binding {binding} :sampler {sampler})")
    };
    let constant =
        |name| format!("(:global {name} :private :int :initial (:int 1) :specialization 0)");
    let cases = [
        ("(:global g :push :float)".into(), "a struct of numbers"),
        (
            "(:struct s (a :int)) (:global g :push s) (:global h :push s)".into(),
            "one :push global at most",
        ),
        ("(:global g :private :int :specialization 0)".into(), ":specialization does not apply"),
        (
            "(:global g :private :vec2 :initial (:vec2 :zero) :specialization 0)".into(),
            "a boolean or a 32-bit number",
        ),
        (constant("g") + &constant("h"), "another global has this :specialization"),
        (
            "(:global g :handle (:array :sampler-buffer 2) :group 0 :binding 0)".into(),
            "that are no buffers",
        ),
        ("(:struct s (a (:array :sampler2d 2)))".into(), "of known size"),
        (texture("g", ":sampler2d-ms", 0, 1), "only a texture with levels"),
        (texture("g", ":sampler2d", 0, 0), "the binding of this :sampler"),
        (
            texture("g", ":sampler2d", 0, 1) + &texture("h", ":sampler2d", 1, 2),
            "a :sampler has this",
        ),
        (
            texture("g", ":sampler2d", 0, 2) + &texture("h", ":sampler2d-shadow", 1, 2),
            "and not both",
        ),
    ];
    refused(cases.map(|(declarations, says): (String, _)| (compute(&declarations, ""), says)));
    let callee = texture("g", ":sampler2d", 0, 1)
        + "(:function f ((t0 (:pointer :handle :sampler2d))) :void (:return))";
    refused([(compute(&callee, "(:call f g)"), "can't be passed")]);
}

#[test]
fn the_entry_point_has_the_options_of_its_stage() {
    let with = |stage, options| {
        format!(
            "(:module {stage} (:function main () :void (:return)) (:entry-point main {options}))"
        )
    };
    refused([
        ("(:module :vertex)".into(), "no entry point"),
        (
            "(:module :vertex (:function f () :int (:return (:int 0))) (:entry-point f))".into(),
            "returns :void",
        ),
        (
            "(:module :vertex (:function f ((x :int)) :void (:return)) (:entry-point f))".into(),
            "no parameters",
        ),
        (with(":compute", ""), "needs the option :workgroup-size"),
        (with(":compute", ":workgroup-size (1 0 1)"), "1 or more"),
        (with(":compute", ":workgroup-size (65536 65536 1)"), "fewer than 2^32"),
        (with(":vertex", ":domain :quads"), "option of :tessellation-evaluation"),
        (with(":tessellation-control", ""), "needs the option :output-vertices"),
        (with(":tessellation-control", ":output-vertices 33"), "from 1 to 32"),
        (with(":geometry", ":input :points :max-vertices 1"), "needs the option :output"),
        (with(":geometry", ":input :points :output :points :max-vertices 0"), "1 or more"),
        (with(":vertex", ":rounding-mode-rte (:int)"), "lists kinds of float"),
        (with(":vertex", ":signed-zero-inf-nan-preserve (:float :float)"), "each once"),
    ]);
}

#[test]
fn memory_has_the_type_and_the_options_of_its_space() {
    refused(
        [
            ("(:global g :function :int)", "made by :var"),
            ("(:global g :uniform :int :group 0 :binding 0)", "holds a struct of numbers"),
            ("(:global g :storage flags :group 0 :binding 0)", "holds a struct of numbers"),
            ("(:global g :uniform open :group 0 :binding 0)", "only a :storage buffer"),
            ("(:global g :storage open :group 0)", "needs a :group and a :binding"),
            (
                "(:global g :storage open :group 0 :binding 0 :access :write)",
                ":read or :read-write"
            ),
            ("(:global g :storage open :group 0 :binding 0) (:global h :handle :sampler2d :group 0 \
              :binding 0)", "g has this"),
            ("(:global g :handle :int :group 0 :binding 0)", "a sampler or an acceleration"),
            (
                "(:global g :handle :sampler2d :group 0 :binding 0 :access :write)",
                ":access does not apply"
            ),
            ("(:global g :private open)", "of known size"),
            ("(:global g :private :int :location 0)", ":location does not apply"),
            ("(:global g :private :int :initial (:uint 1))", "a constant of its type"),
            ("(:global g :workgroup :int :initial (:int 1))", ":initial does not apply"),
            ("(:global g :input :int :location 0)", "has no input at a :location"),
        ]
        .map(|(global, says)| {
            (
                compute(
                    &format!("(:struct flags (a :bool)) (:struct open (a (:array :int))) {global}"),
                    ""
                ),
                says
            )
        }),
    );
}

#[test]
fn inputs_and_outputs_suit_their_stage() {
    refused(
        [
            (":vertex", "(:global g :workgroup :int)", "only a :compute, :task or :mesh module"),
            (":vertex", "(:global g :input :int)", "either a :location or a :built-in"),
            (
                ":vertex",
                "(:global g :output :vec4 :location 0 :built-in :position)",
                "either a :location",
            ),
            (":vertex", "(:global g :output (:array :int) :location 0)", "of known size"),
            (":vertex", "(:global g :output :bvec2 :location 0)", "not booleans"),
            (":vertex", "(:struct s (a :int)) (:global g :input s :location 0)", "holds no struct"),
            (
                ":vertex",
                "(:global g :input :int :location 0 :interpolation :flat)",
                "between stages",
            ),
            (
                ":vertex",
                "(:global g :output :mat3 :location 1) (:global h :output :int :location 3)",
                "overlap those of g",
            ),
            (
                ":vertex",
                "(:global g :input :int :location 1) (:global h :input :dvec3 :location 0)",
                "overlap those of g",
            ),
            (":vertex", "(:global g :output :mat2 :location 4294967295)", "below 2^32"),
            (":vertex", "(:global g :output :int :location 0 :patch t)", ":patch is for"),
            (
                ":vertex",
                "(:global g :input :vec4 :built-in :position)",
                "valid :input of a :vertex",
            ),
            (":vertex", "(:global g :output :vec3 :built-in :position)", "is a :vec4"),
            (
                ":vertex",
                "(:global g :output :vec4 :built-in :position) (:global h :output :vec4 :built-in \
                 :position)",
                "another global",
            ),
            (":fragment", "(:global g :input :ivec2 :location 0)", "needs :interpolation :flat"),
            (":fragment", "(:global g :output :dvec2 :location 0)", "32-bit numbers"),
            (
                ":tessellation-evaluation",
                "(:global g :input :vec2 :location 0)",
                "each of at most 32 vertices",
            ),
            (
                ":tessellation-evaluation",
                "(:global g :input :vec4 :built-in :position :patch t)",
                "not of the patch",
            ),
        ]
        .map(|(which, globals, says)| (stage(which, globals, ""), says)),
    );
    let geometry = "(:module :geometry (:global g :input (:array :int 3) :location 0)
        (:function main () :void (:return)) (:entry-point main :input :lines :output :points \
          :max-vertices 1))";
    refused([(geometry.into(), "each of 2 vertices")]);
}

#[test]
fn functions_pass_values_and_whole_variables_and_never_recurse() {
    let takes_pointer = "(:function f ((p (:pointer :function :int))) :void (:return))";
    refused(
        [
            (
                "(:function f ((x :sampler2d)) :void (:return))",
                "",
                "the parameter x is a :sampler2d",
            ),
            ("(:function f ((x (:pointer :input :int))) :void (:return))", "", "or a pointer into"),
            (
                "(:function f () (:pointer :function :int) (:unreachable))",
                "",
                "a result is :void or",
            ),
            ("(:function f () :void (:call f) (:return))", "", "may call itself"),
            ("(:function f () :void (:call main) (:return))", "(:call f)", "may call itself"),
            (
                takes_pointer,
                "(:call f)",
                "f takes ((:pointer :function :int)), but the arguments are ()",
            ),
            (
                takes_pointer,
                "(v (:var :ivec2)) (p (:access v (:int 0))) (:call f p)",
                "a whole variable",
            ),
            ("(:function f () :int (:return))", "", ":return must carry a :int"),
            ("(:function f () :void (:return (:int 1)))", "", "must carry no value"),
        ]
        .map(|(function, body, says)| (compute(function, body), says)),
    );
}

#[test]
fn blocks_end_once_and_exits_leave_what_they_are_in() {
    let looping = |body, continuing| format!("(:loop (:body {body}) (:continuing {continuing}))");
    let branch = |then| format!("(:if (:bool t) (:then {then}) (:else (:exit-if)))");
    refused([(
        compute("(:function f () :void)", ""),
        "function f: the body must end in a terminator",
    )]);
    refused(
        [
            ("(:return) (:barrier)".into(), "goes on after its terminator"),
            (branch(""), "its :then block must end in a terminator"),
            (
                branch("(v (:var :int)) (:exit-if)") + "(:store v (:int 1))",
                "v must be defined before",
            ),
            (
                looping("(v (:var :int)) (:continue)", "(:store v (:int 1)) (:break-if (:bool t))"),
                "v must be defined",
            ),
            (branch("(:exit-loop)"), ":exit-loop may only end the :body"),
            (branch("(:continue)"), ":continue may only end"),
            (
                branch(&(looping("(:exit-if)", "(:next-iteration)") + "(:exit-if)")),
                "may only end a block of an :if",
            ),
            (looping("(:next-iteration)", "(:next-iteration)"), "may only end the :continuing"),
            (looping("(:break-if (:bool t))", "(:next-iteration)"), "may only end the :continuing"),
            (looping("(:continue)", "(:exit-loop)"), "may only end the :body"),
            (
                looping("(:continue)", &(branch("(:next-iteration)") + "(:next-iteration)")),
                "may only end the :continuing",
            ),
            (looping("(:continue)", "(:next-iteration)"), "only (:unreachable) may follow"),
            (looping("(:exit-loop (:int 1))", "(:next-iteration)"), "must carry no value"),
            (looping("(:continue)", "(:break-if (:int 1))"), ":break-if takes a :bool"),
            (
                "(:if (:bool t) :int (:then (:exit-if (:int 1))) (:else (:exit-if (:uint 1))))"
                    .into(),
                "must carry a :int",
            ),
            ("(:if (:int 1) (:then (:exit-if)) (:else (:exit-if)))".into(), ":if takes a :bool"),
            ("(:discard)".into(), "belongs to :fragment modules"),
            ("(a (:floor (:float 1.5)) :exact t)".into(), "may be exact"),
        ]
        .map(|(body, says): (String, _)| (compute("", &body), says)),
    );
}

const MEMORY: &str = "(:struct s (n :uint) (f :float))
    (:global id :input :uint :built-in :local-invocation-index)
    (:global block :uniform s :group 0 :binding 0) (:global kept :storage s :group 0 :binding 1 \
      :access :read)
    (:global table :private :uint :initial (:uint 1))
    (:global seen :handle (:image1d :r32-float) :group 0 :binding 2 :access :read)
    (:global drawn :handle (:image1d :r32-float) :group 0 :binding 3 :access :write)
    (:global flat :handle :sampler2d :group 0 :binding 4) (:global cube :handle :sampler-cube \
      :group 0 :binding 5)
    (:function set ((p (:pointer :private :uint))) :void (:store p (:uint 0)) (:return))
    (:function look ((p (:pointer :handle (:image1d :r32-float)))) :void
      (i (:load p)) (c (:image-load i (:int 0))) (:return))
    (:function relay ((p (:pointer :handle (:image1d :r32-float)))) :void (:call look p) \
      (:return))";

#[test]
fn only_what_may_be_written_is_written() {
    module(&compute(MEMORY, "(:call relay seen)"));
    refused(
        [
            ("(:store id (:uint 1))", ":input memory may only be read"),
            (
                "(p (:access block (:int 0))) (:store p (:uint 1))",
                ":uniform memory may only be read",
            ),
            ("(p (:access kept (:int 0))) (:store p (:uint 1))", "kept, whose :access is :read"),
            (
                "(p (:access kept (:int 0))) (a (:atomic-add p (:uint 1)))",
                "kept, whose :access is :read",
            ),
            ("(:store table (:uint 1))", "a table"),
            ("(:call set table)", "a table"),
            ("(i (:load seen)) (:image-store i (:int 0) (:vec4 :zero))", "it writes seen"),
            ("(:call relay drawn)", "it reads drawn, whose :access is :write"),
        ]
        .map(|(body, says)| (compute(MEMORY, body), says)),
    );
    let coordinate = "(:global g :input :vec4 :built-in :fragment-coord)";
    refused([(
        stage(":fragment", coordinate, "(a (:interpolate-at-centroid g))"),
        "only an input at a :location",
    )]);
}

#[test]
fn operands_have_the_types_that_their_operation_takes() {
    let instructions = [
        "(:abs (:uint 1))",
        "(:sin (:double 1.0d0))",
        "(:add (:mat2 :zero) (:mat2 :zero))",
        "(:mix (:mat2 :zero) (:mat2 :zero) (:mat2 :zero))",
        "(:refract (:mat2 :zero) (:mat2 :zero) (:float 1.0))",
        "(:select (:bool t) (s :zero) (s :zero))",
        "(:select (:bool t) (:mat2 :zero) (:mat2 :zero))",
        "(:shift-left (:int 1) (:uint 1))",
        "(:matrix-times-vector (:mat2x3 :zero) (:vec3 :zero))",
        "(:construct s (:uint 1))",
        "(:construct (:array :int) (:int 1))",
        "(:extract (:vec2 :zero) 2)",
        "(:swizzle (:vec2 :zero) 0)",
        "(:convert :int (:int 1))",
        "(:bitcast :double (:int 1))",
        "(:var :sampler2d)",
        "(:load (:int 1))",
        "(:store table (:int 1))",
        "(:access block index)",
        "(:access block (:int 2))",
        "(:array-length kept)",
        "(:atomic-add table (:uint 1))",
        "(:sample-level flat (:vec2 :zero) (:float 0.0))",
        "(:sample-level texture (:vec3 :zero) (:float 0.0))",
        "(:sample-level texture (:vec2 :zero) (:float 0.0) offset)",
        "(:sample-level round (:vec3 :zero) (:float 0.0) (:ivec3 1 1 1))",
        "(:sample-compare-level texture (:vec2 :zero) (:float 0.0) (:float 0.0))",
        "(:gather texture (:vec2 :zero) (:int 4))",
        "(:fetch round (:ivec3 :zero) (:int 0))",
        "(:texture-size texture)",
        "(:texture-samples texture)",
        "(:barrier (:int 1))",
    ];
    for instruction in instructions {
        let body = format!(
            "(index (:load id)) (signed (:convert :int index)) (offset (:splat :ivec2 signed))
             (texture (:load flat)) (round (:load cube)) {instruction}"
        );
        let op = instruction[1..].split(' ').next().unwrap();
        refused([(compute(MEMORY, &body), &*format!("{op} takes"))]);
    }
}

/// The external form can't say these; a pass that edits a module can.
#[test]
fn a_module_holds_only_its_own_handles_each_in_one_place() {
    type Edit = fn(&mut Module);
    fn main(module: &mut Module) -> &mut ir::Function {
        &mut module.functions[Handle::new(0)]
    }
    fn nth(module: &mut Module, index: usize) -> &mut ir::Instruction {
        &mut main(module).instructions[Handle::new(index)]
    }
    let cases: [(Edit, &str); 13] = [
        (|it| nth(it, 0).operands[0] = Value::Global(Handle::new(9)), "? must be defined"),
        (|it| nth(it, 0).operands[0] = Value::Parameter(0), "must be defined"),
        (|it| nth(it, 0).operands[0] = Value::Instruction(Handle::new(0)), "must be defined"),
        (|it| nth(it, 0).ty = Type::INT, ":load gives a :bool here"),
        (|it| nth(it, 0).ty = Type::Array(Handle::new(9)), "not one of this module's"),
        (|it| nth(it, 0).ty = Type::Vector(Scalar::Int, 5), "there is no type :ivec5"),
        (
            |it| nth(it, 3).detail = Detail::Blocks([Handle::new(1), Handle::new(0)]),
            "nothing else holds",
        ),
        (|it| main(it).blocks[Handle::new(0)].0.insert(0, Handle::new(0)), "in only one place"),
        (|it| main(it).blocks[Handle::new(0)].0.insert(0, Handle::new(99)), "not this function's"),
        (|it| it.globals[Handle::new(0)].space = Space::Workgroup, "keeps its space and type"),
        (
            |it| {
                _ = it
                    .constants
                    .intern(Constant { ty: Type::INT, data: ConstantData::Parts(vec![]) })
            },
            "a constant is",
        ),
        (
            |it| {
                let twin = it.add_function("main", Vec::new(), Type::Void);
                Builder::new(it, twin).build(Op::Return, &[]);
            },
            "another function has this name",
        ),
        (
            |it| {
                (0..2).for_each(|_| {
                    _ = it.types.add_struct("s", vec![Member { name: "a".into(), ty: Type::INT }])
                })
            },
            "another struct has this name",
        ),
    ];
    let sound = module(&compute(
        "(:global g :private :bool)",
        "(c (:load g)) (:if c (:then (:exit-if)) (:else (:exit-if)))",
    ));
    for (edit, says) in cases {
        let mut edited = sound.clone();
        edit(&mut edited);
        let error = ir::verify(&edited).expect_err(says).to_string();
        assert!(error.contains(says), "{error}\nnot: {says}");
        let refusal = clsl_core::spirv::translate(&edited).unwrap_err();
        assert!(matches!(refusal, clsl_core::target::Error::Internal { ir, .. }
                if ir.starts_with("(:module")));
    }
}

#[test]
fn only_a_hosted_module_calls_external_functions() {
    let hosted = |declarations: &str, call: &str| {
        format!(
            "(:module :fragment {declarations}
               (:function f ((x :float)) :float (y {call}) (:return y))
               (:export f))"
        )
    };
    let call = r#"(:external "lamp" :float x)"#;
    assert!(module(&hosted("", call)).is_hosted());
    refused([
        (compute("", r#"(:external "lamp" :void)"#), "exports and no entry point"),
        (hosted("", call).replace(":fragment", ":library"), "exports and no entry point"),
        (hosted("", r#"(:external "lamp(); //" :float x)"#), "a name in ASCII"),
        (hosted("", r#"(:external-workgroup "lamp" :float x)"#), "belongs to :compute modules"),
        (hosted("(:global uv :input :vec2 :location 0)", call), "has no inputs or outputs"),
    ]);
}
