//! The command, as a user calls it.

#[path = "command/fmt.rs"]
mod fmt;
#[path = "command/render.rs"]
mod render;
#[path = "command/repl.rs"]
mod repl;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

const CARD: &str = r#"
(define-struct lamp (colour :vec3) (reach (:array :float 2)))
(define-uniform *key* lamp :group :frame :documentation "The \"key\" light."
  :value (list :colour (vector 1 1 0.5) :reach (list 2 3)))
(define-shader place :vertex ((corner :vec2)) (values (vec4 corner 0 1) corner))
(define-shader shade :fragment ((uv :vec2) &uniform (paper :sampler2d))
  (* (sample paper uv) (vec4 (lamp-colour *key*) 1)))
(define-program two-words :vertex place :fragment shade)
"#;

const MISTAKE: &str = "(define-function f ((n :int))\n  (/ n 3))\n";

/// An empty folder, but for `files`.
struct Folder(PathBuf);

struct Outcome {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(name: &str, files: &[(&str, &str)]) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("command").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        for (name, text) in files {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), text).unwrap();
        }
        Self(folder)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clsl"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        Self::finish(&mut self.command(arguments))
    }

    fn finish(command: &mut Command) -> Outcome {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|at| at.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }
}

#[test]
fn check_is_silent_of_good_code_and_shows_a_mistake_in_its_line() {
    let folder = Folder::with("check", &[("card.clsl", CARD), ("bad.clsl", MISTAKE)]);
    let good = folder.run("check card.clsl");
    assert_eq!((good.code, &*good.out, &*good.err), (0, "", ""));
    let bad = folder.run("check card.clsl bad.clsl");
    assert_eq!((bad.code, &*bad.out), (1, ""));
    for part in ["error: In F:", "bad.clsl:2:3", "2 |   (/ n 3))", "  |   ^^^^^^^"] {
        assert!(bad.err.contains(part), "{part} is not in\n{}", bad.err);
    }
}

#[test]
fn json_has_one_object_a_line_and_an_include_is_relative_to_its_file() {
    let files = [
        ("a/main.clsl", "(include \"b/bad.clsl\") (include \"../a/b/bad.clsl\")"),
        ("a/b/bad.clsl", MISTAKE),
    ];
    let outcome =
        Folder::with("json", &files).run("check --message-format json a/main.clsl a/b/bad.clsl");
    let objects: Vec<Value> = outcome.out.lines().map(|line| line.parse().unwrap()).collect();
    let [error] = &objects[..] else { panic!("{}", outcome.out) };
    let place = json!([error["severity"], error["file"], error["line"], error["column"]]);
    assert_eq!((outcome.code, place), (1, json!(["error", "a/b/bad.clsl", 2, 3])));
    assert!(error["message"].as_str().unwrap().starts_with("In F:"), "{error}");
}

#[test]
fn a_mistake_is_at_its_line_and_column_however_the_file_was_saved() {
    for (line_end, mark) in [("\r\n", "\u{feff}"), ("\r", ""), ("\n", "")] {
        let text =
            format!("{mark}(define-function f () é)\n\u{c}\n{MISTAKE}").replace('\n', line_end);
        let files = [
            ("main.clsl", "(include \"my shaders/café 1.clsl\")"),
            ("my shaders/café 1.clsl", &text),
        ];
        let folder = Folder::with("saved", &files);
        let shown = folder.run("check main.clsl").err;
        let objects = folder.run("check --message-format json main.clsl").out;
        for (line, column) in [(1, 23), (3, 18)] {
            assert!(shown.contains(&format!("my shaders/café 1.clsl:{line}:{column}")), "{shown}");
            assert!(objects.contains(&format!("\"column\":{column},")), "{objects}");
            assert!(objects.contains(&format!("\"line\":{line},")), "{objects}");
        }
    }
}

#[test]
fn a_missing_file_or_a_cycle_is_named_with_its_includer() {
    let files = [
        ("a.clsl", "(include \"sub/b.clsl\")"),
        ("sub/b.clsl", "(include \"gone.clsl\") (include \"../a.clsl\")"),
    ];
    let shown = Folder::with("includes", &files).run("check a.clsl").err;
    for part in [
        "sub/b.clsl includes gone.clsl",
        "a.clsl, which includes sub/b.clsl, which includes a.clsl",
    ] {
        assert!(shown.contains(part), "{part} is not in\n{shown}");
    }
}

#[test]
fn any_text_stays_a_string_in_json() {
    let text = "*/ \" \\ \0 \n ``` \u{2028} \"}";
    let quoted = text.replace('\\', "\\\\").replace('"', "\\\"");
    let source = format!(
        "(define-shader |{quoted}| :fragment () 1) (define-program p \"{quoted}\" :fragment \
         |{quoted}|)"
    );
    let folder = Folder::with("text", &[("a.clsl", &source)]);
    assert_eq!(folder.run("compile a.clsl").code, 0);
    let reflection: Value = serde_json::from_slice(&folder.read("p.json")).unwrap();
    assert_eq!(reflection["documentation"], text);
}

#[test]
fn an_unreadable_file_exits_1_and_a_wrong_call_2() {
    let folder = Folder::with("unreadable", &[("card.clsl", CARD)]);
    fs::write(folder.0.join("latin.clsl"), b"\n; caf\xe9").unwrap();
    fs::write(folder.0.join("wide.clsl"), b"\xff\xfe(\0)\0").unwrap();
    let outcome = folder.run("check missing.clsl latin.clsl wide.clsl .");
    assert_eq!(outcome.code, 1);
    for part in [
        "missing.clsl can't be read",
        "line 2 is not UTF-8",
        "line 1 is not UTF-8",
        ". can't be read",
    ] {
        assert!(outcome.err.contains(part), "{part} is not in\n{}", outcome.err);
    }
    for call in ["check", "compile card.clsl --target metal", "ir card.clsl --stage pixel", "run"] {
        assert_eq!(folder.run(call).code, 2, "{call}");
    }
}

#[test]
fn compile_writes_each_targets_code_and_reflection() {
    let folder = Folder::with("compile", &[("card.clsl", CARD)]);
    assert_eq!(folder.run("compile card.clsl --target vulkan --out-dir out/v").code, 0);
    assert_eq!(
        folder.list("out/v"),
        ["two-words.fragment.spv", "two-words.json", "two-words.vertex.spv"]
    );
    assert_eq!(folder.read("out/v/two-words.vertex.spv")[..8], [3, 2, 0x23, 7, 0, 6, 1, 0]);
    assert_eq!(folder.run("compile card.clsl --target wgpu --out-dir out/w").code, 0);
    assert_eq!(folder.list("out/w"), ["two-words.json", "two-words.wgsl"]);

    let [vulkan, wgpu]: [Value; 2] = ["v", "w"].map(|at| {
        serde_json::from_slice(&folder.read(&format!("out/{at}/two-words.json"))).unwrap()
    });
    assert_eq!(
        (&vulkan["format_version"], &vulkan["vertex_buffers"][0]["stride"]),
        (&json!(1), &json!(8))
    );
    let key = &vulkan["uniform_blocks"][0]["uniforms"][0];
    assert_eq!(key["documentation"], "The \"key\" light.");
    assert_eq!(key["value"], json!([[1.0, 1.0, 0.5], [2.0, 3.0]]));
    assert_eq!(
        json!([key["size"], key["slots"][1]["offset"], key["slots"][1]["stride"]]),
        json!([48, 16, 16])
    );
    let kinds = |of: &Value| {
        Value::from_iter(of["bindings"].as_array().unwrap().iter().map(|at| at["kind"].clone()))
    };
    assert_eq!(kinds(&vulkan), json!(["uniform-block", "texture"]));
    assert_eq!(kinds(&wgpu), json!(["uniform-block", "separate-texture", "sampler"]));
}

#[test]
fn a_run_that_fails_writes_nothing() {
    let sprite = "(define-shader s :fragment () (vec4 (point-coord) 0 1)) (define-program sprite \
                  :fragment s)";
    let escape = "(define-shader e :fragment () (vec4 1)) (define-program ../escape :fragment e)";
    let files = [
        ("card.clsl", CARD),
        ("sprite.clsl", sprite),
        ("escape.clsl", escape),
        ("twin.clsl", "(define-program #:two-words :vertex place)"),
        ("out/two-words.wgsl", "earlier"),
        ("out/two-words.json/in-the-way", ""),
    ];
    let folder = Folder::with("fails", &files);
    for (more, complaint) in [
        (" sprite.clsl", "POINT-COORD"),
        (" escape.clsl", "can't contain '/'"),
        (" twin.clsl", "another program's"),
        ("", "can't be written"),
    ] {
        let outcome = folder.run(&format!("compile card.clsl{more} --target wgpu --out-dir out"));
        assert!(outcome.code == 1 && outcome.err.contains(complaint), "{}", outcome.err);
        assert_eq!(folder.list("out"), ["two-words.json", "two-words.wgsl"]);
        assert_eq!(folder.read("out/two-words.wgsl"), b"earlier");
    }
    assert_eq!(folder.list("."), ["card.clsl", "escape.clsl", "out", "sprite.clsl", "twin.clsl"]);
}

#[test]
fn ir_prints_a_module_that_reads_back() {
    let folder = Folder::with("ir", &[("card.clsl", CARD)]);
    let outcome = folder.run("ir card.clsl --program TWO-WORDS --stage fragment");
    let module: clsl_core::ir::Module = outcome.out.parse().unwrap();
    assert_eq!(module.stage, Some(clsl_core::ir::Stage::Fragment));
    let none = folder.run("ir card.clsl --stage compute");
    assert!(none.code == 1 && none.err.contains("two-words :vertex"), "{}", none.err);
}

#[test]
fn disassemble_prints_a_stage_as_it_prints_its_file_and_refuses_half_of_one() {
    let folder = Folder::with("disassemble", &[("card.clsl", CARD)]);
    assert_eq!(folder.run("compile card.clsl").code, 0);
    let of_file = folder.run("disassemble two-words.vertex.spv").out;
    assert!(of_file.contains("OpEntryPoint Vertex %"), "{of_file}");
    assert_eq!(
        folder.run("disassemble card.clsl --stage vertex").out,
        format!("; two-words :vertex\n{of_file}")
    );
    assert!(!folder.run("disassemble --raw-ids two-words.vertex.spv").out.contains("%float"));

    fs::write(folder.0.join("half.spv"), &folder.read("two-words.vertex.spv")[..32]).unwrap();
    let half = folder.run("disassemble half.spv");
    assert!(half.code == 1 && half.err.contains("half.spv can't be read"), "{}", half.err);
}

#[test]
fn the_json_describes_the_code_that_lies_beside_it() {
    let folder = Folder::with("stale", &[("card.clsl", CARD), ("out/notes.wgsl", "")]);
    assert_eq!(folder.run("compile card.clsl --out-dir out").code, 0);
    let first = folder.list("out");
    let other = folder.run("compile card.clsl --target wgpu --out-dir out");
    assert!(other.code == 1 && other.err.contains("a separate --out-dir"), "{}", other.err);
    assert_eq!(folder.list("out"), first);

    fs::write(folder.0.join("card.clsl"), CARD.replace(" :fragment shade)", ")")).unwrap();
    assert_eq!(folder.run("compile card.clsl --out-dir out").code, 0);
    assert_eq!(folder.list("out"), ["notes.wgsl", "two-words.json", "two-words.vertex.spv"]);
}

#[test]
fn a_browser_gets_its_own_text_and_a_large_table_its_words() {
    let source = "(define-constant +all+ (coerce (loop for i below 4096 collect i) 'vector))
        (define-shader s (:compute :workgroup-size (8)) (&uniform (n :int :storage :read-write))
          (setf n (subgroup-sum (aref +all+ n))))
        (define-program p :compute s)";
    let folder = Folder::with("browser", &[("p.clsl", source)]);
    assert_eq!(folder.run("compile p.clsl --target wgpu").code, 0);
    assert_eq!(
        folder.read("p.browser.wgsl"),
        [&b"enable subgroups;\n"[..], &folder.read("p.wgsl")].concat()
    );
    let json: Value = serde_json::from_slice(&folder.read("p.json")).unwrap();
    let tables =
        json["bindings"].as_array().unwrap().iter().find(|it| it["kind"] == "tables").unwrap();
    assert_eq!(tables["words"], json!(Vec::from_iter(0..4096)));

    fs::write(folder.0.join("p.clsl"), source.replace("subgroup-sum", "abs")).unwrap();
    assert_eq!(folder.run("compile p.clsl --target wgpu").code, 0);
    assert_eq!(folder.list("."), ["p.clsl", "p.json", "p.wgsl"]);
}

/// Runs `script` in a shell, where `$0` is the command.
#[cfg(unix)]
fn in_a_shell(folder: &Folder, script: &str) -> Outcome {
    let mut shell = Command::new("sh");
    Folder::finish(shell.args(["-c", script, env!("CARGO_BIN_EXE_clsl")]).current_dir(&folder.0))
}

#[test]
#[cfg(unix)]
fn what_a_killed_run_left_is_in_no_later_one_s_way() {
    let folder = Folder::with("leftover", &[("card.clsl", CARD)]);
    let outcome = in_a_shell(&folder, r#"touch .clsl-$$-0.tmp; exec "$0" compile card.clsl"#);
    assert_eq!(outcome.code, 0, "{}", outcome.err);
}

/// Fails unless ten times the `size` takes less than thirty times as long, where a square would
/// take a hundred. `prepare` gives what is to be timed.
fn assert_grows_in_step<F: Fn() -> Outcome>(size: usize, prepare: impl Fn(usize) -> F) {
    let [small, large] = [size, 10 * size].map(|size| {
        let run = prepare(size);
        let time = |_| {
            let (start, outcome) = (std::time::Instant::now(), run());
            assert_eq!(outcome.code, 0, "{}", outcome.err);
            start.elapsed()
        };
        (0..2).map(time).min().unwrap()
    });
    assert!(large < 30 * small, "{small:?}, and then {large:?}");
}

#[test]
fn many_files_with_an_include_take_time_in_step_with_their_number() {
    assert_grows_in_step(400, |count| {
        let file = |n| {
            (
                format!("{n}.clsl"),
                format!("(include \"common.clsl\") (define-function f{n} () (one))"),
            )
        };
        let files: Vec<_> = (0..count).map(file).collect();
        let mut all: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
        let arguments = all.iter().fold("check".to_owned(), |all, (name, _)| all + " " + name);
        all.push(("common.clsl", "(define-function one () 1)"));
        let folder = Folder::with("many-files", &all);
        move || folder.run(&arguments)
    });
}

#[test]
fn a_second_place_and_a_replacement_are_shown() {
    let text = "(define-function glow () 1)\n(define-function glow () 2)\n(define-function f () \
                (sqrrt 2))";
    let folder = Folder::with("labels", &[("a.clsl", text)]);
    let shown = folder.run("check a.clsl").err;
    for part in
        ["---- the first definition is here", "^^^^", "help: write this instead", "(sqrt 2)"]
    {
        assert!(shown.contains(part), "{shown}");
    }
    let printed = folder.run("check a.clsl --message-format json").out;
    let all: Vec<serde_json::Value> = printed.lines().map(|line| line.parse().unwrap()).collect();
    let place =
        |it: &serde_json::Value| json!([it["text"], it["line"], it["column"], it["end_column"]]);
    assert_eq!(place(&all[0]["labels"][0]), json!(["the first definition is here", 1, 18, 22]));
    assert_eq!(place(&all[1]["replacement"]), json!(["sqrt", 3, 24, 29]));
}

#[test]
fn compile_writes_glsl_and_where_opengl_binds_each_thing() {
    let folder = Folder::with("glsl", &[("card.clsl", CARD)]);
    for (target, ending, version) in [("opengl", "glsl", "450 core"), ("gles", "essl", "300 es")] {
        assert_eq!(
            folder.run(&format!("compile card.clsl --target {target} --out-dir {target}")).code,
            0
        );
        let [fragment, vertex] =
            ["fragment", "vertex"].map(|it| format!("two-words.{it}.{ending}"));
        assert_eq!(folder.list(target), [&fragment, "two-words.json", &vertex]);
        let text = String::from_utf8(folder.read(&format!("{target}/{fragment}"))).unwrap();
        assert!(text.starts_with(&format!("#version {version}\n")), "{text}");

        let json: Value =
            serde_json::from_slice(&folder.read(&format!("{target}/two-words.json"))).unwrap();
        assert_eq!((&json["target"], &json["glsl"]["version"]), (&json!(target), &json!(version)));
        let slots = json["glsl"]["slots"].as_array().unwrap();
        let places = slots.iter().map(|slot| json!([slot["kind"], slot["binding"], slot["index"]]));
        assert_eq!(Value::from_iter(places), json!([["uniform-block", 0, 0], ["texture", 1, 0]]));
        assert!(slots.iter().all(|slot| text.contains(slot["name"].as_str().unwrap())), "{text}");
    }
}

#[test]
fn the_reflection_lists_an_enums_members_wherever_it_is_the_type() {
    let code = "(define-enum blend :opaque :mask) (define-flags maps :normal :metal)
        (define-specialization-constant +mode+ :mask :type blend)
        (define-shader v :vertex ((mode blend) &uniform (all (:array maps 2)))
          (vec4 (float (+ (uint mode) (uint +mode+) (uint (aref all 1))))))
        (define-program p :vertex v)";
    let folder = Folder::with("enums", &[("p.clsl", code)]);
    assert_eq!(folder.run("compile p.clsl").err, "");
    let json: Value = serde_json::from_slice(&folder.read("p.json")).unwrap();
    let blend =
        json!([false, [{ "name": "opaque", "number": 0 }, { "name": "mask", "number": 1 }]]);
    let maps = json!([true, [{ "name": "normal", "number": 1 }, { "name": "metal", "number": 2 }]]);
    for (ty, expected) in [
        (&json["vertex_inputs"][0], &blend),
        (&json["specialization_constants"][0], &blend),
        (&json["uniform_blocks"][0]["uniforms"][0]["element"], &maps),
    ] {
        assert_eq!(&json!([ty["is_flags"], ty["members"]]), expected);
    }
}

#[test]
fn what_glsl_es_lacks_is_refused_at_its_form() {
    let code = |targets: &str| {
        format!(
            "(define-shader s :fragment (&uniform (map :sampler2d) (far :double))
               (gather map (vec2 0)))
             (define-program p :fragment s {targets})"
        )
    };
    let (free, demanding) = (code("").replace("(far :double)", ""), code(":targets (:gles-3.0)"));
    let wide = code("").replace("(vec2 0)", "(vec2 (float far 1.0))");
    let files = [("free.clsl", &*free), ("demanding.clsl", &demanding), ("wide.clsl", &wide)];
    let folder = Folder::with("es", &files);
    assert_eq!(folder.run("compile free.clsl --target gles").code, 0);
    assert!(folder.read("p.fragment.essl").starts_with(b"#version 310 es\n"));
    for (call, facts) in [
        ("check demanding.clsl", ["demanding.clsl:2:", "GATHER, for which GLSL ES 3.10 is needed"]),
        ("compile wide.clsl --target gles", ["wide.clsl:2:", ":gles target can't express doubles"]),
    ] {
        let refused = folder.run(call);
        assert!(
            refused.code == 1 && facts.iter().all(|it| refused.err.contains(it)),
            "{}",
            refused.err
        );
    }
}

#[test]
fn spir_v_is_for_the_older_of_the_commands_version_of_vulkan_and_the_programs() {
    let own = CARD.replace(":fragment shade)", ":fragment shade :targets (:vulkan-1.2))");
    let folder = Folder::with("versions", &[("card.clsl", CARD), ("own.clsl", &own)]);
    for (arguments, version, spirv_minor) in [
        ("card.clsl --vulkan-version 1.1", "1.1", 3),
        ("card.clsl --vulkan-version 1.2", "1.2", 5),
        ("card.clsl --vulkan-version 1.3", "1.3", 6),
        ("own.clsl", "1.2", 5),
        ("own.clsl --vulkan-version 1.3", "1.2", 5),
        ("own.clsl --vulkan-version 1.1", "1.1", 3),
    ] {
        assert_eq!(folder.run(&format!("compile {arguments}")).code, 0);
        let json: Value = serde_json::from_slice(&folder.read("two-words.json")).unwrap();
        assert_eq!(json["vulkan_version"], version, "{arguments}");
        assert_eq!(folder.read("two-words.vertex.spv")[5], spirv_minor, "{arguments}");
    }
    for wrong in ["--vulkan-version 1.0", "--vulkan-version 1.1 --target wgpu"] {
        let refused = folder.run(&format!("compile card.clsl {wrong}"));
        assert!(refused.code == 2 && refused.err.contains("--vulkan-version"), "{}", refused.err);
    }
}

#[test]
fn a_module_is_written_for_wgpu_alone() {
    let fog = "(define-uniform *reach* :float)
        (define-external-function density ((at :vec3)) :result :float)
        (define-function fade ((at :vec3)) (values (* *reach* (density at)) t))
        (define-module thin-fog :fragment fade :group 2 :first-binding 8)";
    let folder = Folder::with("module", &[("fog.clsl", fog), ("card.clsl", CARD)]);
    assert_eq!(folder.run("compile fog.clsl --target wgpu --out-dir out").code, 0);
    assert_eq!(folder.list("out"), ["thin-fog.json", "thin-fog.wgsl"]);
    let text = String::from_utf8(folder.read("out/thin-fog.wgsl")).unwrap();
    for part in ["@group(2) @binding(8)", "fn thin_fog_fade(at: vec3f)", "density(at)"] {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
    let json: Value = serde_json::from_slice(&folder.read("out/thin-fog.json")).unwrap();
    let function = json!({
        "name": "fade", "wgsl_name": "thin_fog_fade", "stage": "fragment",
        "parameters": [{ "name": "at", "type": ":vec3" }], "results": [":float", ":bool"],
    });
    let module = json!({
        "functions": [function], "externals": ["density"], "discards": false, "metadata": {},
    });
    assert_eq!((&json["module"], &json["bindings"][0]["binding"]), (&module, &json!(8)));

    let alone = folder.run("compile fog.clsl --out-dir spirv");
    assert!(alone.code == 1 && alone.err.contains("add --target wgpu"), "{}", alone.err);
    assert_eq!(folder.run("compile fog.clsl card.clsl --out-dir spirv").code, 0);
    assert!(folder.list("spirv").iter().all(|name| name.starts_with("two-words")));
    assert!(folder.run("ir fog.clsl").out.contains("(:external \"density\" :float at)"));
    assert_eq!(folder.run("disassemble fog.clsl card.clsl").code, 0);
}
