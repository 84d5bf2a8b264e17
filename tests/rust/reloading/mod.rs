//! Edits to shaders reach a running game, whose buffers and bind groups stay as they are.

pub mod checkout;
mod enums;
mod families;
mod game;
mod modules;

use std::fs;
use std::time::Duration;

use clsl::wgpu::{BindGroup, ComputePipeline, RenderPipeline, Storage, Texture, Uniforms};
use clsl::{Compute, Program, Reloaded, Reloader, Stage};
use wgpu::util::DeviceExt;

use self::checkout::{Checkout, assert_quiet, assert_taken, refusal};
use self::game::{Dial, card, from_files, inline, made, summed, summed_negated, world};
use crate::webgpu;

const OUTER: &str = "shaders/outer.clsl";
const INNER: &str = "shaders/parts/inner.clsl";
const SCALE: &str = "shaders/scale.clsl";
const SPARE: &str = "(setf (aref spare 0) (+ (x *first*) (aref *table* 2)))";

/// What the current `from-files` computes with the types and the layout that were built. At first
/// that is 1 + 20 + 300.
fn result(checkout: &Checkout, program: Program<from_files::Interface>) -> f32 {
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    let dial = Dial { low: 7000.0, high: 300.0 };
    let material = from_files::Material { first: [4e4; 3], table: [5e5; 3], second: 20.0, dial };
    let uniforms = &Uniforms::new(device, &material);
    let [spare, results] = &[(); 2].map(|()| Storage::with_length(device, 1).unwrap());
    let group = BindGroup::new(device, from_files::MaterialBindings { uniforms, spare, results });
    let pipeline = ComputePipeline::new(device, checkout.reloader.current(program)).unwrap();
    pipeline.dispatch(device, queue, &group, [1; 3]).unwrap();
    results.read(device, queue).unwrap()[0]
}

/// What the current `inline` or `made` computes, from the group that `bind` makes of its result.
fn computed<L>(
    checkout: &Checkout,
    program: Program<Compute>,
    bind: impl Fn(&wgpu::Device, &Storage<f32>) -> BindGroup<L>,
) -> f32 {
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    let result = &Storage::zeroed(device).unwrap();
    let pipeline = ComputePipeline::new(device, checkout.reloader.current(program)).unwrap();
    pipeline.dispatch(device, queue, &[&bind(device, result)], [1; 3]).unwrap();
    result.read(device, queue).unwrap()
}

fn number(checkout: &Checkout, program: Program<inline::Interface>) -> f32 {
    computed(checkout, program.erase(), |device, result| {
        BindGroup::new(device, inline::MaterialBindings { result })
    })
}

/// The pixel that the current `card` draws, where `under` is red and `over` is green.
fn pixel(checkout: &Checkout, program: Program<card::Interface>) -> [u8; 4] {
    let webgpu::Gpu { device, queue, .. } = webgpu::plain_gpu();
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let [red, green, target] = [[255, 0, 0, 0], [0, 255, 0, 0], [0; 4]].map(|texel| {
        device.create_texture_with_data(queue, &descriptor, Default::default(), &texel)
    });
    let [red, green] = [red, green].map(|texture| Texture::new(&texture).unwrap());
    let sampler = device.create_sampler(&Default::default());
    let (under, over) = (red.sampled(&sampler), green.sampled(&sampler));
    let material = BindGroup::new(device, card::MaterialBindings { under, over, unused: &red });
    let uniforms = &Uniforms::new(device, &card::Frame::default());
    let frame = BindGroup::new(device, card::FrameBindings { uniforms });
    let turn = [[0.0, 1.0], [-1.0, 0.0]];
    let corners =
        [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|corner| card::Vertex { turn, corner });
    let vertices = &clsl::wgpu::Vertices::new(device, &corners);

    let program = checkout.reloader.current(program);
    let pipeline = RenderPipeline::new(device, program, &[format]).unwrap();
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pipeline.set(&mut pass, (&frame, &material), card::VertexBuffers { vertices }).unwrap();
    pass.draw(0..3, 0..1);
    drop(pass);
    let texel = Storage::<u32>::zeroed(device).unwrap();
    let into = wgpu::TexelCopyBufferInfo { buffer: &texel, layout: Default::default() };
    encoder.copy_texture_to_buffer(target.as_image_copy(), into, target.size());
    queue.submit([encoder.finish()]);
    texel.read(device, queue).unwrap().to_le_bytes()
}

#[test]
fn an_edit_to_a_nested_include_is_taken() {
    let checkout = Checkout::new("nested");
    let (program, other) =
        (checkout.followed(from_files::PROGRAM), checkout.followed(card::PROGRAM));
    assert_eq!(result(&checkout, program), 321.0);
    assert!(!checkout.reloader.is_stale());

    let reloaded = checkout.edit(INNER, "1.0", "2.0");
    assert_taken(&reloaded, program);
    assert!(!reloaded.changed(other));
    assert_eq!(result(&checkout, program), 322.0);
    let spirv = checkout.reloader.current(program).spirv(Stage::Compute).unwrap();
    assert!(
        spirv.contains(&2f32.to_bits()) && !from_files::COMPUTE_SPIRV.contains(&2f32.to_bits())
    );
}

#[test]
fn another_file_of_the_folder_and_a_reading_leave_nothing_stale() {
    let checkout = Checkout::new("unrelated");
    checkout.followed(from_files::PROGRAM);
    checkout.write("shaders/notes.txt", &checkout.read(OUTER));
    std::thread::sleep(Duration::from_millis(200));
    assert!(!checkout.reloader.is_stale());
}

#[test]
fn an_edit_that_leaves_the_code_as_it_is_changes_nothing() {
    let checkout = Checkout::new("comment");
    checkout.followed(from_files::PROGRAM);
    checkout.write(INNER, &(checkout.read(INNER) + "; A comment."));
    assert_quiet(&checkout.recompile_once_stale());
}

#[test]
fn a_mistake_is_said_once_and_the_last_good_version_stays() {
    let checkout = Checkout::new("mistake");
    let program = checkout.followed(from_files::PROGRAM);
    assert_taken(&checkout.edit(INNER, "1.0", "2.0"), program);

    let reloaded = checkout.edit(INNER, "2.0", "(sqroot 9.0)");
    for wanted in ["error: In INNER", "SQROOT", "parts/inner.clsl:1:27", "1 | (define-function"] {
        assert!(refusal(&reloaded).contains(wanted), "{reloaded:#?} lacks {wanted}");
    }
    assert_eq!(result(&checkout, program), 322.0);
    checkout.write(OUTER, &(checkout.read(OUTER) + "; A comment."));
    assert_quiet(&checkout.recompile_once_stale());

    assert_taken(&checkout.edit(INNER, "sqroot", "sqrt"), program);
    assert_eq!(result(&checkout, program), 323.0);
    refusal(&checkout.edit(INNER, "sqrt", "sqroot"));
}

#[test]
fn fewer_uniforms_and_resources_in_another_order_are_read_where_they_were() {
    let checkout = Checkout::new("fewer");
    let program = checkout.followed(from_files::PROGRAM);
    let steps = [
        (SPARE, "", 320.0),
        ("(spare (:array :float) :storage :read-write)", "", 320.0),
        ("(define-uniform *second* :float)", "(define-constant *second* 0.0)", 300.0),
        ("(define-uniform *first* :vec3)", "", 300.0),
        (
            "(dial-high *dial*))))",
            "(dial-low *dial*) (z *first*)))) (define-uniform *first* :vec3)",
            47000.0,
        ),
    ];
    for (step, (old, new, wanted)) in (1u8..).zip(steps) {
        // So that each step changes the code.
        checkout.write(INNER, &format!("(define-function inner () {step}.0)"));
        assert_taken(&checkout.edit(OUTER, old, new), program);
        assert_eq!(
            result(&checkout, program),
            wanted + f32::from(step),
            "after {old} became {new}"
        );
        let current = checkout.reloader.current(program);
        assert_eq!(current.uniforms(), from_files::PROGRAM.uniforms());
        webgpu::check(current.wgsl().unwrap().text);
        crate::spirv::assert_valid(current.spirv(Stage::Compute).unwrap());
    }
}

#[test]
fn a_buffer_that_is_now_only_read_keeps_its_layout() {
    let checkout = Checkout::new("access");
    let program = checkout.followed(from_files::PROGRAM);
    let text = checkout.read(OUTER).replace(SPARE, "").replace("(inner)", "(aref spare 0)");
    checkout.write(OUTER, &text);
    assert_taken(&checkout.reload(), program);
    assert_eq!(result(&checkout, program), 320.0);
}

#[test]
fn a_texture_keeps_its_sampler_when_another_is_dropped() {
    let checkout = Checkout::new("samplers");
    let program = checkout.followed(card::PROGRAM);
    assert_eq!(pixel(&checkout, program), [255, 255, 0, 0]);
    assert_taken(&checkout.edit("game.rs", "(sample under (vec2 0.5))", "(vec4 0 0 1 1)"), program);
    assert_eq!(pixel(&checkout, program), [0, 255, 255, 255]);
}

#[test]
fn a_vertex_input_is_read_where_it_was_when_another_is_dropped() {
    let checkout = Checkout::new("inputs");
    let program = checkout.followed(card::PROGRAM);
    checkout.write("game.rs", &checkout.read("game.rs").replace("(turn :mat2) ", ""));
    assert_taken(&checkout.edit("game.rs", "(* turn corner)", "corner"), program);
    assert_eq!(pixel(&checkout, program), [255, 255, 0, 0]);
}

#[test]
fn variants_keep_their_constants_of_both_kinds_and_may_read_more_of_a_declared_group() {
    let checkout = Checkout::new("constants");
    let programs = [summed::PROGRAM, summed_negated::PROGRAM].map(|each| checkout.followed(each));
    let webgpu::Gpu { device, queue, .. } = webgpu::gpu();
    let (uniforms, sum) =
        (&Uniforms::new(device, &world::Block { unread: 5e4 }), &Storage::zeroed(device).unwrap());
    let group = BindGroup::new(device, world::Bindings { uniforms, sum });
    let sum_of = |program: clsl::Specialized<summed::Interface>| {
        let pipeline = ComputePipeline::new(device, program).unwrap();
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pipeline.set(&mut pass, (&group, &summed::Push { early: [1.0; 3], late: 20.0 })).unwrap();
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        queue.submit([encoder.finish()]);
        sum.read(device, queue).unwrap()
    };
    let sums = || {
        let [plain, negated] = programs.map(|each| checkout.reloader.current(each));
        let constants = summed::Constants { one: 300.0, other: 4000.0 };
        [sum_of(plain.with(&constants)), sum_of(negated.into())]
    };
    assert_eq!(sums(), [4321.0, -21.0]);

    checkout
        .write("game.rs", &checkout.read("game.rs").replace("(early :vec3 :storage :push)", ""));
    let reloaded = checkout.edit("game.rs", "(z early) +one+", "*unread*");
    programs.into_iter().for_each(|each| assert_taken(&reloaded, each));
    assert_eq!(sums(), [54020.0, -50020.0]);
}

#[test]
fn what_no_longer_fits_the_rust_is_refused_by_name() {
    let checkout = Checkout::new("layout");
    let (program, card) =
        (checkout.followed(from_files::PROGRAM), checkout.followed(card::PROGRAM));
    let cases = [
        (OUTER, "*first* :vec3", "*first* :vec4", "*FIRST* was a :vec3, and is now a :vec4"),
        (OUTER, "(:array :float 3)", "(:array :float 4)", "*TABLE* was a (:array :float 3)"),
        (OUTER, "(low :float) (high :float)", "(high :float) (low :float)", "DIAL, whose slots"),
        (OUTER, "(low :float)", "(low :int)", "DIAL, whose LOW was a :float"),
        (OUTER, "(&uniform ", "(&uniform (extra :int)", "EXTRA is new to its :material group"),
        (OUTER, "*second* :float", "*second* :float :group :draw", "*SECOND* is new to its :draw"),
        (OUTER, "spare", "scratch", "SCRATCH is new"),
        (OUTER, ":workgroup-size (1)", ":workgroup-size (2)", ":workgroup-size has changed"),
        (
            OUTER,
            "from-files",
            "renamed",
            "FROM-FILES no longer fits the Rust code that was built: it is no longer",
        ),
        (INNER, "1.0", "(float (sqrt (float *second* 1d0)) 1.0)", "can't express"),
        ("game.rs", "(turn :mat2)", "(turn :mat2) (id :int)", "vertex input ID is new"),
        (
            "game.rs",
            "(turn :mat2)",
            "(turn :mat2 :step :instance)",
            "TURN has a different buffer, step",
        ),
        ("game.rs", "(sample under", "(sample unused", ":fragment shader now uses UNUSED"),
        (
            "game.rs",
            "under (vec2 0.5)",
            "under *shift*",
            ":fragment shader did not use the uniform",
        ),
        ("game.rs", "(+ (sample under", "(values (sample under", "fragment shader's outputs"),
        ("game.rs", ":vertex place :fragment", ":fragment", "stages were :vertex and :fragment"),
    ];
    for (file, old, new, wanted) in cases {
        let text = checkout.read(file);
        let reloaded = checkout.edit(file, old, new);
        assert!(refusal(&reloaded).contains(wanted), "{reloaded:#?} lacks {wanted}");
        checkout.write(file, &text);
        assert_quiet(&checkout.recompile_once_stale());
    }
    assert_eq!((result(&checkout, program), pixel(&checkout, card)), (321.0, [255, 255, 0, 0]));
}

#[test]
fn a_file_that_is_caught_half_written_leaves_the_program_running() {
    let checkout = Checkout::new("half");
    let program = checkout.followed(from_files::PROGRAM);
    let text = checkout.read(OUTER).replace("(inner)", "5");
    for (end, wanted) in [(0, "no longer defined"), (text.len() / 2, "never closed")] {
        checkout.write(OUTER, &text[..end]);
        assert!(refusal(&checkout.reload()).contains(wanted));
        assert_quiet(&checkout.reloader.recompile());
        assert_eq!(result(&checkout, program), 321.0);
    }
    checkout.write(OUTER, &text);
    assert_taken(&checkout.reload(), program);
    assert_eq!(result(&checkout, program), 325.0);
}

#[test]
fn a_file_or_a_folder_may_be_replaced_by_renaming() {
    let checkout = Checkout::new("rename");
    let program = checkout.followed(from_files::PROGRAM);
    let rename = |from, to| fs::rename(checkout.path(from), checkout.path(to)).unwrap();
    for value in [2.0, 3.0] {
        checkout.write("shaders/parts/new", &format!("(define-function inner () {value:?})"));
        rename("shaders/parts/new", INNER);
        assert_taken(&checkout.reload(), program);
        assert_eq!(result(&checkout, program), 320.0 + value);
    }

    rename("shaders/parts", "shaders/old");
    assert!(refusal(&checkout.reload()).contains("parts/inner.clsl, which can't be read"));
    assert_eq!(result(&checkout, program), 323.0);
    checkout.write("shaders/new/inner.clsl", "(define-function inner () 4.0)");
    rename("shaders/new", "shaders/parts");
    assert_taken(&checkout.reload(), program);
    assert_taken(&checkout.edit(INNER, "4.0", "5.0"), program);
    assert_eq!(result(&checkout, program), 325.0);
}

#[test]
fn a_new_include_is_followed_though_its_folder_is_yet_to_be_made() {
    let checkout = Checkout::new("new-include");
    let program = checkout.followed(from_files::PROGRAM);
    checkout.write(INNER, "(include \"../later/on/inner.clsl\")");
    refusal(&checkout.reload());
    checkout.write("shaders/later/on/inner.clsl", "(define-function inner () 6.0)");
    assert_taken(&checkout.reload(), program);
    assert_eq!(result(&checkout, program), 326.0);
}

#[test]
fn an_edit_to_an_imported_file_is_taken() {
    let checkout = Checkout::new("new-import");
    let program = checkout.followed(from_files::PROGRAM);
    checkout.write("shaders/parts/theirs.clsl", "(define-function inner () 2.0)");
    checkout
        .write(INNER, "(import \"theirs.clsl\") (define-function inner () (* 3 (theirs:inner)))");
    assert_taken(&checkout.reload(), program);
    assert_eq!(result(&checkout, program), 326.0);
    assert_taken(&checkout.edit("shaders/parts/theirs.clsl", "2.0", "3.0"), program);
    assert_eq!(result(&checkout, program), 329.0);
}

#[test]
fn inline_tokens_and_raw_strings_are_read_from_the_rust_file() {
    let checkout = Checkout::new("inline");
    let program = checkout.followed(inline::PROGRAM);
    assert_eq!(number(&checkout, program), 23.0);
    assert_taken(&checkout.edit("game.rs", "(scaled 10)", "(scaled /* } */ 20)"), program);
    assert_eq!(number(&checkout, program), 43.0);
    assert_taken(&checkout.edit("game.rs", "#'+", "#'*"), program);
    assert_eq!(number(&checkout, program), 42.0);

    let neighbour = "clsl::clsl! { (define-function new ()) }\nclsl::clsl! { (include";
    checkout
        .write("game.rs", &checkout.read("game.rs").replace("clsl::clsl! { (include", neighbour));
    let reloaded = checkout.edit("game.rs", "(+ (scaled", "(+ (scale");
    assert!(refusal(&reloaded).contains("game.rs:20:23"), "{reloaded:#?}");
    let reloaded = checkout.edit("game.rs", "use scaling;", "use other;");
    assert!(refusal(&reloaded).contains("different `use` items"), "{reloaded:#?}");
    assert_eq!(number(&checkout, program), 42.0);
}

#[test]
fn an_edit_to_a_library_reaches_every_importer_and_its_mistake_is_said_once() {
    let checkout = Checkout::new("library");
    let (inline, made) =
        (checkout.followed(inline::PROGRAM), checkout.followed(made::PROGRAM).erase());
    let bind = |device: &_, result: &_| BindGroup::new(device, made::MaterialBindings { result });
    let numbers = || [number(&checkout, inline), computed(&checkout, made, bind)];
    let assert_both =
        |reloaded: Reloaded| [inline.erase(), made].map(|each| assert_taken(&reloaded, each));
    assert_both(checkout.edit(SCALE, "2.0", "3.0"));
    assert_eq!(numbers(), [33.0, 12.0]);
    assert_both(checkout.edit("game.rs", "(* n +scale+)", "(+ n +scale+)"));
    assert_eq!(numbers(), [16.0, 7.0]);
    assert!(
        refusal(&checkout.edit("game.rs", "(+ n +scale+)", "(+ m +scale+)")).contains("In SCALED")
    );
    assert_eq!(numbers(), [16.0, 7.0]);
}

#[test]
fn a_definition_hides_no_built_in_from_a_library() {
    let checkout = Checkout::new("hiding");
    let program = checkout.followed(inline::PROGRAM);
    let hiding = "(scaled (sinh)) (in-string)))) (define-function sinh () 5.0)";
    assert_taken(&checkout.edit("game.rs", "(scaled 10) (in-string))))", hiding), program);
    assert_eq!(number(&checkout, program), 13.0);
}

#[test]
fn an_edit_from_before_a_program_is_first_asked_for_is_taken() {
    let checkout = Checkout::new("early");
    checkout.write(INNER, "(define-function inner () 8.0)");
    let program = checkout.followed(from_files::PROGRAM);
    assert_taken(&checkout.reloader.recompile(), program);
    assert_eq!(result(&checkout, program), 328.0);
}

#[test]
fn files_that_were_never_there_are_as_they_were_built() {
    let checkout = Checkout::new("absent");
    for file in ["game.rs", OUTER, INNER] {
        fs::remove_file(checkout.path(file)).unwrap();
    }
    let (program, inline) =
        (checkout.followed(from_files::PROGRAM), checkout.followed(inline::PROGRAM));
    assert_quiet(&checkout.reloader.recompile());
    assert_taken(&checkout.edit(SCALE, "2.0", "3.0"), inline);
    checkout.write(INNER, "(define-function inner () 9.0)");
    assert_taken(&checkout.reload(), program);
    assert_eq!((result(&checkout, program), number(&checkout, inline)), (329.0, 33.0));
}

#[test]
fn threads_share_a_reloader_and_one_of_them_hears_of_each_edit() {
    fn assert_shared<T: Send + Sync>() {}
    assert_shared::<(Program<Compute>, Reloader, Reloaded)>();

    let checkout = Checkout::new("threads");
    let (first, second) = (checkout.built(from_files::PROGRAM), checkout.built(inline::PROGRAM));
    let programs = [first.erase(), second.erase()];
    checkout.write(INNER, "(define-function inner () 2.0)");
    checkout.write(SCALE, "(define-constant +scale+ 3.0)");
    let ask = |index: usize| {
        checkout.reloader.current(programs[index % 2]);
        checkout.reloader.recompile()
    };
    let all = std::thread::scope(|scope| {
        [0, 1, 2, 3, 4, 5].map(|index| scope.spawn(move || ask(index))).map(|it| it.join().unwrap())
    });
    let heard = programs.map(|program| all.iter().filter(|each| each.changed(program)).count());
    assert_eq!(heard, [1, 1]);
    assert_eq!((result(&checkout, first), number(&checkout, second)), (322.0, 33.0));
}
